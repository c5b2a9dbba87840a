"""A key for each occurrence of a file, by which a decision finds it again after edits."""

import re
from collections import Counter
from collections.abc import Sequence

from trimtab.change.edits import fingerprint
from trimtab.change.occurrences.search import Span, lowered
from trimtab.change.occurrences.subject import Subject
from trimtab.stack.matches.wordlists import any_of

_REACH = 2000


class OccurrenceKeys:
    """A key is of the line's text, of which such line it is, and of which name on it.

    Old and new names count alike, so that rewriting one occurrence keeps the keys of its neighbours.
    """

    def __init__(self, subject: Subject) -> None:
        names = list(map(lowered, (*subject.names, *subject.new_names)))
        self._names = re.compile(any_of({*names, *(name.replace("-", " ") for name in names)}))

    def of(self, content: str, spans: Sequence[Span]) -> list[str]:
        content = lowered(content)
        seen: Counter[str] = Counter()
        lines: dict[int, str] = {}
        for found in self._names.finditer(content):
            first, last = _line_around(content, found.start())
            if first not in lines:
                masked = " ".join(self._names.sub("\0", content[first:last]).split())
                mark = fingerprint(masked.encode(errors="replace"))
                seen[mark] += 1
                lines[first] = f"{mark}.{seen[mark]}"
        keys = []
        for start, _ in spans:
            first, _ = _line_around(content, start)
            keys.append(f"{lines.get(first, '')}.{len(self._names.findall(content, first, start)) + 1}")
        return keys


def _line_around(content: str, position: int) -> Span:
    """A very long line counts in pieces, so that a minified file does not take quadratic time."""
    floor = position - position % _REACH
    first = content.rfind("\n", max(0, floor - _REACH), position) + 1
    if not first and position > 2 * _REACH:
        return floor, floor + _REACH
    last = content.find("\n", position, first + 4 * _REACH)
    return first, last if last >= 0 else first + 4 * _REACH
