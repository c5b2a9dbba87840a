"""The part of the app that looks after its theme, its stylesheets and ASCII drawing."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textual.app import App
from textual.filter import LineFilter

from trimtab.app_model.preferences import Preferences
from trimtab_tui import themes
from trimtab_tui.shell.ascii import AsciiFilter

_STYLES = Path(__file__).parents[1] / "styles"


class Styled(App[None], inherit_bindings=False):
    """Parsing styles is slow, so the first frame has only its own screen's, parsed once."""

    def __init__(self, preferences: Preferences, screen: str, **options: Any) -> None:
        self._ascii: list[LineFilter] = []
        first = [path for name in ("base", screen) if (path := _STYLES / f"{name}.tcss").exists()]
        super().__init__(css_path=list(first), **options)
        self._unread = sorted(set(_STYLES.glob("*.tcss")).difference(first))
        self.animation_level = "none"
        self._settling = True
        self.ansi_theme_dark, self.ansi_theme_light = themes.DARK_TONES, themes.LIGHT_TONES
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        self.theme = (themes.LIGHT if preferences.theme == "light" else themes.DARK).name
        self.stylesheet.set_variables(self.get_css_variables())
        if preferences.ascii:
            self._ascii = [AsciiFilter()]

    def read_styles(self) -> None:
        """Read the other stylesheets, before a second screen or a dialog is mounted."""
        self.stylesheet.read_all(list(self._unread))
        self._unread = []

    def refresh_css(self, animate: bool = True) -> None:
        # Setting the first theme asks for this twice, when there is nothing yet to refresh.
        if not self._settling:
            super().refresh_css(animate)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def action_theme(self) -> None:
        self._settling = False
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name
