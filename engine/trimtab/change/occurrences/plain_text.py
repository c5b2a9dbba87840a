"""Read a hit of a plain text, such as a model's or a tool's name."""

import re

from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import Reading
from trimtab.change.occurrences.search import WordFinder
from trimtab.change.occurrences.subject import Subject


def read_text(hit: Hit, subject: Subject, finder: WordFinder) -> Reading:
    exact = hit.written in subject.names
    scalar = hit.file.scalar_at(hit.start)
    if finder.file_ending.match(hit.after) or hit.after.startswith("/") or hit.file.is_link:
        return Reading("leave", "it is a part of a path or file name")
    if scalar and scalar.keys == ("name",):
        return Reading("leave", "it is an asset's own name")
    new = re.compile(rf"(?<![\w.-]){re.escape(subject.text)}(?![\w-]|\.\w)")
    if exact and subject.text.casefold() != hit.written.casefold() and new.search(hit.line):
        return Reading("ask", "its line has the new word too, as a list of choices would")
    if not hit.written.isalpha():
        if exact:
            return Reading("rewrite", "it is the whole text, as written")
        return Reading("ask", "it is in another letter case")
    if not exact:
        return Reading("leave", "it is a plain word in another letter case")
    is_value = scalar is not None and hit.written in (
        item.strip().partition("(")[0] for item in scalar.value.split(",")
    )
    is_value = is_value or (hit.previous == "model" and hit.gap.strip() in (":", "="))
    if is_value or (hit.marked and "`" in hit.opening) or hit.following.lower() in ("tool", "model"):
        return Reading("rewrite", "it is a key's value, or is marked as a name")
    return Reading("ask", "it is a plain word, and nothing proves that the name is meant")
