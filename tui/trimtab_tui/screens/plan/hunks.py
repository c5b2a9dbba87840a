"""Changed lines in a narrow panel."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.text import Text

from trimtab.app_model.plan import Hunk
from trimtab.words import one_line
from trimtab_tui import tones

_CONTEXT_WORDS = 6


def shortened(path: str, width: int) -> str:
    """A path without as many of its first folders as it takes to fit."""
    parts = path.split("/")
    tails = (path, *("/".join(["…", *parts[first:]]) for first in range(1, len(parts))))
    return next((tail for tail in tails if len(tail) <= width), f"…{path[1 - max(2, width) :]}")


def file_lines(path: str, hunks: Sequence[Hunk], width: int) -> Iterator[Text]:
    whole = hunks[0].what
    if whole:
        yield tones.text((shortened(path, width - len(whole) - 3), tones.MUTED), f" ({whole})")
    for hunk in hunks[bool(whole) :]:
        if not whole:
            yield tones.text((shortened(f"{path}:{hunk.line}", width), tones.MUTED))
        removed, added = hunk.removed, hunk.added
        if len(removed) == len(added):
            removed, added = zip(*map(_around, removed, added), strict=True)
        for sign, tone, lines in (("-", tones.BAD, removed), ("+", tones.GOOD, added)):
            for line in lines:
                folded = textwrap.wrap(one_line(line.strip()), max(1, width - 2), break_on_hyphens=False)
                yield tones.text((f"{sign} " + "\n  ".join(folded), tone))


def _around(old: str, new: str) -> tuple[str, str]:
    """Two versions of a line, cut to the words around what differs. A paragraph is often one line."""
    before, after = old.split(), new.split()
    head = max(0, _shared(before, after) - _CONTEXT_WORDS)
    tail = max(0, _shared(before[head:][::-1], after[head:][::-1]) - _CONTEXT_WORDS)

    def cut(words: list[str]) -> str:
        kept = words[head : len(words) - tail]
        if head:
            kept.insert(0, "…")
        if tail:
            kept.append("…")
        return " ".join(kept)

    return cut(before), cut(after)


def _shared(one: list[str], other: list[str]) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
