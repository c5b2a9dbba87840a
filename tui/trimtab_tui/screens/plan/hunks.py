"""Changed lines in a narrow panel."""

import re
from collections.abc import Iterator, Sequence

from rich import get_console
from rich.text import Text

from trimtab.app_model.plan import Hunk
from trimtab.words import one_line
from trimtab_tui import tones

_CONTEXT = 12
_MARKED = "bold underline"
_WORD = re.compile(r"[A-Za-z0-9_-]+|\s+|.")


def shortened(path: str, width: int) -> str:
    """A path without as many of its first folders as it takes to fit. Of the last, it keeps what it can."""
    parts = path.split("/")
    tails = (path, *("/".join(["…", *parts[first:]]) for first in range(1, len(parts) - 1)))
    return next((tail for tail in tails if len(tail) <= width), f"…{path[1 - max(2, width) :]}")


def file_lines(path: str, hunks: Sequence[Hunk], width: int) -> Iterator[Text]:
    whole = hunks[0].what
    if whole:
        yield tones.text((shortened(path, width - len(whole) - 3), tones.MUTED), f" ({whole})")
    for hunk in hunks[bool(whole) :]:
        if not whole:
            yield tones.text((shortened(f"{path}:{hunk.line}", width), tones.MUTED))
        removed, added = (
            [tones.text(one_line(line.strip())) for line in side] for side in (hunk.removed, hunk.added)
        )
        if len(removed) == len(added):
            pairs = [_around(old.plain, new.plain) for old, new in zip(removed, added, strict=True)]
            removed, added = [old for old, _ in pairs], [new for _, new in pairs]
        for sign, tone, lines in (("-", tones.BAD, removed), ("+", tones.GOOD, added)):
            for line in lines:
                for number, part in enumerate(line.wrap(get_console(), max(2, width - 2))):
                    part.rstrip()
                    folded = tones.text("  " if number else f"{sign} ", part)
                    folded.stylize_before(tone)
                    yield folded


def _around(old: str, new: str) -> tuple[Text, Text]:
    """Two versions of a line, cut to the words around the marked change. A paragraph is often one line."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])

    def cut(words: list[str]) -> Text:
        start, end = max(0, head - _CONTEXT), len(words) - tail
        return tones.text(
            ("…" if start else "") + "".join(words[start:head]),
            ("".join(words[head:end]), _MARKED),
            "".join(words[end : end + _CONTEXT]) + ("…" if tail > _CONTEXT else ""),
        )

    return cut(before), cut(after)


def _shared(one: list[str], other: list[str]) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
