"""A line of cells on a number scale: what the charts are drawn on."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text

from trimtab_tui import tones


class ColumnScale:
    """Puts numbers into columns, with all the given ones in view."""

    def __init__(self, values: Iterable[float], width: int) -> None:
        known = list(values)
        self.low, self.high, self.width = min(known), max(known), max(width, 3)

    def column(self, value: float) -> int:
        span = self.high / 2 - self.low / 2
        return round(((value / 2 - self.low / 2) / span if span else 0.5) * (self.width - 1))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


class CanvasLine:
    """One line. What is drawn later covers what was drawn before."""

    def __init__(self, scale: ColumnScale) -> None:
        self._scale = scale
        self._cells = [(" ", "")] * scale.width

    def span(self, start: float, end: float, mark: str, tone: str = "") -> None:
        first, last = sorted((self._scale.column(start), self._scale.column(end)))
        self._cells[first : last + 1] = [(mark, tone)] * (last - first + 1)

    def point(self, value: float, mark: str, tone: str = "") -> None:
        if self._scale.holds(value):
            self.span(value, value, mark, tone)

    def label(self, value: float, words: str, tone: str = tones.MUTED) -> None:
        """Words under a value, unless they would touch others."""
        start = min(max(self._scale.column(value) - len(words) // 2, 0), self._scale.width - len(words))
        around = self._cells[max(start - 1, 0) : start + len(words) + 1]
        if start >= 0 and self._scale.holds(value) and all(cell == (" ", "") for cell in around):
            self._cells[start : start + len(words)] = [(character, tone) for character in words]

    @property
    def text(self) -> Text:
        return tones.text(*self._cells)


def line(*parts: str | Text | tuple[str, str]) -> Text:
    """A line of a drawing, which must not be wrapped."""
    drawn = tones.text(*parts)
    drawn.no_wrap = True
    return drawn


def widest(texts: Iterable[str], most: int) -> int:
    return max(1, min(most, max(map(cell_len, texts), default=0)))
