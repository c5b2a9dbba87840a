"""The marks on one row of a chart. Positions run from 0 to 1, so a track fits any width."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Axis = tuple[tuple[float, str], ...]
"""Positions with their labels."""

_CELLS = 21
# Room for a label between two ticks, as a share of the track.
_LABEL_ROOM = 0.22


class Mark(NamedTuple):
    """An `alarm` is where something changes. It differs in shape or fill, and not in colour alone."""

    shape: Literal["rail", "bar", "span", "rule", "stop", "dot", "diamond"]
    start: float
    end: float = 0
    alarm: bool = False


Track = tuple[Mark, ...]
RAIL = Mark("rail", 0, 1)
_GLYPHS = {
    "rail": "··",
    "bar": "█▒",
    "span": "━━",
    "rule": "│┊",
    "stop": "┃┃",
    "dot": "●○",
    "diamond": "◆◇",
}


class TrackScale:
    """From the least to the greatest of some values."""

    def __init__(self, values: Iterable[float]) -> None:
        finite = [value for value in values if math.isfinite(value)] or [0]
        self.low, self.high = min(finite), max(finite)

    def __call__(self, value: float) -> float:
        # Halved, so that the distance between two huge values stays finite.
        width = self.high / 2 - self.low / 2
        share = (value / 2 - self.low / 2) / width if width else 0.5
        return 0.5 if math.isnan(share) else min(1, max(0, share))

    def axis(self, label: Callable[[float], str], *inner: float) -> Axis:
        """These values and then the two ends, each if its label has room."""
        ticks: dict[float, str] = {}
        for value in (*inner, self.low, self.high):
            if all(abs(self(value) - taken) >= _LABEL_ROOM for taken in ticks):
                ticks[self(value)] = label(value)
        return tuple(sorted(ticks.items()))


def as_text(track: Track) -> str:
    """The track in characters; later marks cover earlier ones."""
    cells = [" "] * _CELLS
    for mark in track:
        if mark.shape != "bar" or mark.end > mark.start:
            first, last = (round(at * (_CELLS - 1)) for at in (mark.start, max(mark.start, mark.end)))
            cells[first : last + 1] = _GLYPHS[mark.shape][mark.alarm] * (last - first + 1)
    return "".join(cells)
