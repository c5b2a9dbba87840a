"""The line that names the views of a result."""

from collections.abc import Callable, Sequence

from textual import events

from trimtab_tui import tones
from trimtab_tui.screens.studies.canvas import line
from trimtab_tui.widgets.page import Page


class ViewTabs(Page):
    """A click on a name opens that view."""

    def __init__(self, chosen: Callable[[str], None]) -> None:
        super().__init__(id="views", classes="fit")
        self._chosen = chosen
        self._name_at: list[str] = []

    def offer(self, names: Sequence[str], current: str, query: str) -> None:
        tabs = [(f"[{n}] ", tones.HEADING) if n == current else (f" {n}  ", tones.MUTED) for n in names]
        self._name_at = [name for name, (words, _) in zip(names, tabs, strict=True) for _ in words]
        self.write([line(*tabs, (f"  /{query}" if query else "", tones.ACCENT))])

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot is not None and 0 <= spot.x - self._margin < len(self._name_at):
            self._chosen(self._name_at[spot.x - self._margin])
