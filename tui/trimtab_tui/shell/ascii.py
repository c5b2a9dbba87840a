"""Draw with ASCII only, for a terminal that cannot show more."""

import unicodedata
from functools import cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LOOKALIKES = {
    "-": "─╌┄┈−–—╴╶",
    "=": "━═▬≈",
    "|": "│┃║▐▕▏┥┝╵╷",
    "#": "█▉▊▋▌▓■▇▆▅◼▀▄",
    ":": "▒▍▎▃╎┆┊",
    ".": "·░…▁▂∙⋯",
    "*": "●•◆★◉✎",
    "o": "○◇☆◦□∅",
    ">": "▸▶►›→≥⇒»▷↔⇄",
    "<": "◂◀‹←≤«◁",
    "^": "↑▲△",
    "v": "↓▼▽✓✔√",
    "x": "✗✘×╳",
    "/": "÷╱",
    "\\": "╲",
    "~": "±",
    '"': "“”",
    "'": "‘’",
    "t": "τ",
    "r": "ρ",
    "L": "λ",
    "s": "σ",
    "S": "Σ",
    "P": "Π",
    "d": "Δ",
    "@": "↻↺⟳",
}
# One character would change what these say, so they take the space beside them too.
_SPELLED = {"← →": "<->", "≥ ": ">=", "≤ ": "<=", " ±": "+-"}
_PLAIN = {drawn: plain for plain, drawings in _LOOKALIKES.items() for drawn in drawings}


@cache
def _plain(character: str) -> str:
    """A stand-in that is just as wide, so that columns stay in line."""
    letter = unicodedata.normalize("NFKD", character)[0]
    stand_in = _PLAIN.get(character) or (
        "+" if "─" <= character <= "╿" else letter if letter.isascii() else "?"
    )
    return stand_in * cell_len(character)


def _plain_text(text: str) -> str:
    for sign, spelled in _SPELLED.items():
        text = text.replace(sign, spelled)
    return "".join(map(_plain, text))


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.text.isascii() else segment._replace(text=_plain_text(segment.text))
            for segment in segments
        ]
