"""A line of text as the cells that Textual draws. Rich's own rendering takes most of a frame for a page."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix

from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual.strip import Strip

from trimtab.words import one_line
from trimtab_tui import tones


def strip_of(left: str, line: Text, right: str, width: int, base: Style) -> Strip:
    """The line, cut or padded to the width, between the cursor's marker and the scroll bar."""
    if line.cell_len > width:
        line = tones.cell(line, width)
    padding = " " * (width - line.cell_len)
    parts = [(left, (tones.ACCENT,)), *_parts(line), (padding, (line.style,)), (right, (tones.MUTED,))]
    # Each change of style costs some 40 bytes, so spaces take their neighbour's where that looks the same.
    segments: list[tuple[str, Style]] = []
    for text, names in parts:
        style = _combined(base, names)
        if text and segments:
            before, its_style = segments[-1]
            alike = _on_spaces(style) == _on_spaces(its_style)
            if style is its_style or (alike and (text.isspace() or before.isspace())):
                segments[-1] = before + text, its_style if text.isspace() else style
                continue
        if text:
            segments.append((text, style))
    strip = Strip([Segment(one_line(text), style) for text, style in segments])
    return strip.adjust_cell_length(len(left) + width + len(right), base)


def _parts(line: Text) -> Iterator[tuple[str, tuple[StyleType, ...]]]:
    plain, spans = line.plain, line.spans
    cuts = sorted({0, len(plain), *(at for span in spans for at in span[:2])})
    for start, end in pairwise(cuts):
        yield (
            plain[start:end],
            (line.style, *(span.style for span in spans if span.start <= start < span.end)),
        )


@lru_cache(maxsize=1024)
def _combined(base: Style, names: tuple[StyleType, ...]) -> Style:
    return Style.combine([base, *(Style.parse(name) if isinstance(name, str) else name for name in names)])


@lru_cache(maxsize=1024)
def _on_spaces(style: Style) -> object:
    """What shows of a style where there is no letter."""
    return style if style.reverse or style.underline or style.strike else style.bgcolor


def changed_span(old: Strip, new: Strip) -> tuple[int, int]:
    """From the first to past the last cell in which two lines differ."""
    before, after = list(old), list(new)
    start = _shared(before, after, 1)
    return start, max(start + 1, new.cell_length - _shared(before, after, -1))


def _shared(first: Sequence[Segment], second: Sequence[Segment], direction: int) -> int:
    """How many cells are the same, from the left or from the right."""
    cells = 0
    for one, other in zip(first[::direction], second[::direction], strict=False):
        if one.style != other.style:
            break
        if one.text != other.text:
            same = commonprefix([one.text[::direction], other.text[::direction]])  # noqa: RUF071
            # Beyond ASCII, the next character may join the last.
            return cells + (len(same) if one.text.isascii() and other.text.isascii() else 0)
        cells += one.cell_length
    return cells
