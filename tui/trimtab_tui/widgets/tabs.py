"""The line of tabs over a screen's sections."""

from collections.abc import Callable, Sequence

from textual import events

from trimtab_tui import tones
from trimtab_tui.widgets.page import Page


class Tabs(Page):
    """`chosen` hears the index of the tab that was clicked."""

    def __init__(self, chosen: Callable[[int], None], *, id: str | None = None) -> None:
        super().__init__(id=id, classes="fit")
        self._chosen = chosen
        self._tab_at: list[int] = []

    def offer(self, labels: Sequence[str], current: int, query: str) -> None:
        """Any filter is shown after the tabs."""
        tabs = [
            (f"[{label}] ", tones.HEADING) if at == current else (f" {label}  ", tones.MUTED)
            for at, label in enumerate(labels)
        ]
        self._tab_at = [at for at, (words, _) in enumerate(tabs) for _ in words]
        line = tones.text(*tabs, (f"  /{query}" if query else "", tones.ACCENT))
        self.write(lambda width: [tones.cell(line, width)])

    def on_click(self, event: events.Click) -> None:
        position = event.get_content_offset(self)
        if position is not None and 0 <= position.x - self._margin < len(self._tab_at):
            self._chosen(self._tab_at[position.x - self._margin])
