"""The frame round a list or a text: its title, its tabs, and how far through it the person is."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.widget import Widget

from trimtab.words import one_line
from trimtab_tui import tones

# A corner, a piece of line and a space stand on each side of a label.
_LABEL_MARGIN = 3


class Panel(Widget):
    """The first child that can take the focus gives the position. An `auto` height is the children's."""

    ALLOW_MAXIMIZE = True

    def __init__(
        self, title: str, *children: Widget, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(*children, id=id, classes=classes)
        self.counted = next((child for child in children if child.can_focus), None)
        self._title, self._note, self._position = title, "", ""
        self._tabs: Sequence[str] = ()
        self._current = 0
        self._chosen: Callable[[int], object] = lambda index: None
        self._tab_at: list[int] = []
        self._labels = Text(), Text()
        self._relabel()

    def entitle(self, title: str) -> None:
        """With tabs, the title follows them."""
        self._title = title
        self._relabel()

    def offer(self, tabs: Sequence[str], current: int, chosen: Callable[[int], object]) -> None:
        """Show tabs in the top border. `chosen` hears the index of one that is clicked."""
        self._tabs, self._current, self._chosen = tabs, current, chosen
        self._relabel()

    def note(self, words: str) -> None:
        """A few words in the bottom border, before the position."""
        if words != self._note:
            self._note = words
            self._relabel()

    def show_position(self, position: str) -> None:
        if position != self._position:
            self._position = position
            self._relabel()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return sum(child.get_content_height(container, viewport, width) for child in self.displayed_children)

    @property
    def _has_relative_children_height(self) -> bool:
        # Else Textual stretches an `auto` panel whose child fills it.
        return False

    def on_resize(self) -> None:
        self._relabel()

    def on_click(self, event: events.Click) -> None:
        at = event.screen_x - self.region.x - _LABEL_MARGIN
        if event.screen_y == self.region.y and 0 <= at < len(self._tab_at):
            self._chosen(self._tab_at[at])

    def _top(self, room: float) -> Text:
        tabs = {
            at: (f"[{one_line(tab)}]", tones.HEADING) if at == self._current else (f" {tab} ", tones.MUTED)
            for at, tab in enumerate(self._tabs)
        }
        if tabs and sum(cell_len(words) for words, _ in tabs.values()) > room:
            tabs = {self._current: tabs[self._current]}
        self._tab_at = [at for at, (words, _) in tabs.items() for _ in range(cell_len(words))]
        return tones.text(*tabs.values(), " " if tabs and self._title else "", one_line(self._title))

    def _relabel(self) -> None:
        width, height = self.outer_size
        room = width - 2 * _LABEL_MARGIN if width else float("inf")
        bottom = " · ".join(filter(None, (self._note, self._position)))
        before = self._labels
        self._labels = self._top(room), tones.text(bottom if cell_len(bottom) <= room else self._position)
        # Textual's own setters repaint the whole panel, which is many kilobytes for each key.
        for side, y, old, new in zip(
            ("title", "subtitle"), (-1, height - 2), before, self._labels, strict=True
        ):
            if old != new:
                setattr(self, f"_border_{side}", Content.from_rich_text(new) if new else None)
                span = min(width, max(old.cell_len, new.cell_len) + 2 * _LABEL_MARGIN)
                self.refresh(Region(-1 if side == "title" else width - 1 - span, y, span, 1))
