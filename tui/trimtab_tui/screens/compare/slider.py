"""The slider of a question: A on the left, B on the right, equal in the middle."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from trimtab.words import one_line
from trimtab_tui import tones

SIDE_TONES = (tones.ACCENT, tones.OTHER)
LETTERS = ("A", "B")

_MARGIN = 6
_WIDEST_STEP = 6


class Slider(NamedTuple):
    """`side` is 0 for A and 1 for B. It has no `strength` until the person gives one."""

    side: int = 0
    strength: int | None = None

    @classmethod
    def at(cls, position: int) -> "Slider":
        return cls(int(position > 0), abs(position) + 1)

    @property
    def position(self) -> int:
        """Steps from the middle, negative towards A."""
        return ((self.strength or 1) - 1) * (1 if self.side else -1)

    @property
    def prefers(self) -> int | None:
        return self.side if self.position else None

    def moved(self, steps: int, strongest: int) -> "Slider":
        return Slider.at(max(1 - strongest, min(self.position + steps, strongest - 1)))

    def turned(self, side: int) -> "Slider":
        """To this side, as far out as it was, and at least one step."""
        return Slider(side, max(self.strength or 1, 2))


def _step(strongest: int, width: int) -> int:
    return max(1, min((width - 2 * _MARGIN) // (2 * strongest - 2), _WIDEST_STEP))


def position_at(x: int, strongest: int, width: int) -> int:
    """The position under a column of the drawing."""
    return round((x - width // 2) / _step(strongest, width))


def drawn(slider: Slider, scale: Sequence[str], width: int) -> list[Text]:
    """The track with its numbers, and the scale's words under it."""
    reach, step, middle = len(scale) - 1, _step(len(scale), width), width // 2
    numbers = ("─" * (step - 1)).join(str(abs(at) + 1) for at in range(-reach, reach + 1))
    track = tones.text(
        " " * max(0, middle - reach * step - 3),
        ("A  ", f"bold {SIDE_TONES[0]}"),
        (numbers, tones.MUTED),
        ("  B", f"bold {SIDE_TONES[1]}"),
    )
    if slider.strength:
        centre = track.plain.index("1")
        here = centre + slider.position * step
        tone = SIDE_TONES[slider.side] if slider.position else ""
        start, end = sorted((centre, here))
        lit = track[start:end].plain.replace("─", "━")
        track = tones.text(track[:start], (lit, tone), track[end:])
        knob = (f"[{slider.strength}]", f"bold reverse {tone}")
        track = tones.text(track[: here - 1], knob, track[here + 2 :])
    return [tones.cell(track, width), tones.cell(_words(scale, step, width), width, tones.MUTED)]


def _words(scale: Sequence[str], step: int, width: int) -> str:
    """The words of the odd values under their numbers, or of every other one where they would touch."""
    reach = len(scale) - 1
    for stride in (2, 4, reach):
        line = ""
        for at in sorted({sign * at for at in range(0, reach + 1, stride) for sign in (-1, 1)}):
            word = one_line(scale[abs(at)])
            space = width // 2 + at * step - cell_len(word) // 2 - cell_len(line)
            if space < 1:
                break
            line += " " * space + word
        else:
            return line
    return ""
