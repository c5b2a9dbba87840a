"""The words that differ between the lines that went and those that came."""

import re
from collections.abc import Sequence

from trimtab.checks.changes.edit_script import replacements
from trimtab.rules.schema.review import PatchRules

Span = tuple[int, int]

# Chinese, Japanese and Thai have no spaces, so each of their characters stands for a word.
_WORD = re.compile(r"[^\W\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff]+|[ \t]+|.", re.DOTALL)


def changed_words(
    old: Sequence[str], new: Sequence[str], rules: PatchRules
) -> tuple[list[list[Span]], list[list[Span]]]:
    """For each line of both sides. They are compared as a whole, so a reflowed paragraph has few."""
    if not (old and new):
        return [[] for _ in old], [[] for _ in new]
    was, now = (
        [(row, word) for row, line in enumerate(side) for word in _WORD.finditer(f"{line}\n")]
        for side in (old, new)
    )
    found = replacements([word[0] for _, word in was], [word[0] for _, word in now], rules.max_word_edits)
    return (
        _spans(old, [was[at] for replaced in found for at in replaced.old], rules),
        _spans(new, [now[at] for replaced in found for at in replaced.new], rules),
    )


def _spans(
    lines: Sequence[str], words: list[tuple[int, re.Match[str]]], rules: PatchRules
) -> list[list[Span]]:
    spans: list[list[Span]] = [[] for _ in lines]
    for row, word in words:
        start, end = word.span()
        if word[0] == "\n":
            continue
        if spans[row] and not lines[row][spans[row][-1][1] : start].strip():
            start = spans[row].pop()[0]
        spans[row].append((start, end))
    # Where nearly all is new, marks would only point at the few words that match by chance.
    return [
        marks if sum(end - start for start, end in marks) <= rules.marked_up_to * len(line) else []
        for line, marks in zip(lines, spans, strict=True)
    ]


def differing_part(old: str, new: str) -> tuple[str, str]:
    """Two lines without the words that both begin and end with."""
    was, now = _WORD.findall(old), _WORD.findall(new)
    start = _shared(was, now)
    end = _shared(was[start:][::-1], now[start:][::-1])
    return "".join(was[start : len(was) - end]), "".join(now[start : len(now) - end])


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
