"""The dark and the light theme, each with its shades for the tones."""

from rich.terminal_theme import TerminalTheme
from textual.theme import Theme

_Colour = tuple[int, int, int]


def _rgb(colour: str) -> _Colour:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def _pair(name: str, *, dark: bool, colours: str, tones: str) -> tuple[Theme, TerminalTheme]:
    background, surface, cursor, border, muted, foreground = colours.split()
    red, green, yellow, blue, magenta, cyan = hues = tones.split()
    theme = Theme(
        name=name,
        dark=dark,
        primary=cyan,
        secondary=blue,
        accent=magenta,
        success=green,
        warning=yellow,
        error=red,
        background=background,
        foreground=foreground,
        surface=surface,
        panel=cursor,
        variables={"border": cyan, "border-blurred": border},
    )
    normal, bright = [background, *hues, foreground], [muted, *hues, foreground]
    return theme, TerminalTheme(
        _rgb(background), _rgb(foreground), [*map(_rgb, normal)], [*map(_rgb, bright)]
    )


DARK, DARK_TONES = _pair(
    "trimtab-dark",
    dark=True,
    colours="#11161d #1b232e #26374a #3a4859 #8493a6 #dbe2ea",
    tones="#f2777a #7fd08a #eec170 #7aa7f0 #c9a0f0 #5cc8d7",
)
LIGHT, LIGHT_TONES = _pair(
    "trimtab-light",
    dark=False,
    colours="#fcfcfa #eceff1 #d5e6f0 #b4bec8 #5d6b7a #1f2933",
    tones="#c0272d #1d7a34 #8f5f00 #2458b8 #7d3cb5 #0a7285",
)
