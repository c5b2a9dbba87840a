"""The one line-API list: it draws only the rows in view, and repaints only the cells that changed."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from trimtab_tui import tones
from trimtab_tui.widgets.panel import Panel
from trimtab_tui.widgets.strips import changed_span, strip_of

Row = Callable[[int, int], Text]
"""From a row's index and the width, its line."""

_WHEEL_ROWS = 3


class Pressed(Message):
    """A click that stands for a key."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key


class Failed(Message):
    """Drawing went wrong; the shell shows the error and goes on."""

    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.error = error


class Lines(Widget, can_focus=True):
    """Rows of any number under a fixed header, with a cursor. `on_move` hears where it goes."""

    COMPONENT_CLASSES = {"lines--cursor"}  # noqa: RUF012
    ALLOW_SELECT = False
    scopes: tuple[str, ...] = ("list",)
    has_cursor = True
    cursor_needs_focus = False

    def __init__(
        self,
        *,
        on_move: Callable[[int], None] | None = None,
        marker: bool = True,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.cursor = 0
        self.count = 0
        self.top = 0
        self._on_move = on_move
        self._marker = marker and self.has_cursor
        self._row: Row = lambda index, width: Text()
        self._header: Callable[[int], Sequence[Text]] = lambda width: ()
        self._selectable: Callable[[int], bool] = lambda index: True
        self._stops: Sequence[int] = ()
        self._empty = ""
        self._header_height = 0
        self._strips: list[Strip] = []
        self._drawn_for: object = None
        self._failed = self._due = False
        self._known: dict[object, Strip] = {}
        self._kept: dict[object, Strip] = {}

    def show(
        self,
        count: int,
        row: Row,
        *,
        header: Callable[[int], Sequence[Text]] | None = None,
        selectable: Callable[[int], bool] | None = None,
        cursor: int | None = None,
        empty: str = "",
    ) -> None:
        """Show `count` rows. The cursor skips those that are not `selectable`, such as headings."""
        resized = count != self.count and self._sets_height
        self.count, self._row, self._empty, self._failed = count, row, empty, False
        self._header = header or (lambda width: ())
        self._selectable = selectable or (lambda index: True)
        self._stops = list(filter(selectable, range(count))) if selectable else range(count)
        self.cursor = self._nearest(self.cursor if cursor is None else cursor, 1)
        if resized:
            self._lay_out_again()
        self._show_position()
        self.redraw()

    def move_to(self, index: int, direction: int = 1) -> None:
        before, self.cursor = self.cursor, self._nearest(index, direction)
        if self._on_move and self.cursor != before:
            self._on_move(self.cursor)
        self.redraw()

    def redraw(self) -> None:
        """Draw the rows in view again, once, however often one key asks for it."""
        if not self.is_mounted or not self.size:
            self._drawn_for = None
            self.refresh()
        elif not self._due:
            self._due = True
            self.call_next(self._repaint)

    def _repaint(self) -> None:
        if not self._due:
            return
        self._due = False
        before, for_before = self._strips, self._drawn_for
        self._draw()
        if for_before != self._drawn_for:
            self.refresh()
            return
        rows = enumerate(zip(before, self._strips, strict=True))
        spans = {y: changed_span(old, new) for y, (old, new) in rows if old is not new and old != new}
        if spans:
            self.refresh(*(Region(start, y, end - start, 1) for y, (start, end) in spans.items()))

    @property
    def page(self) -> int:
        return max(1, self.size.height - self._header_height)

    def action_up(self) -> None:
        self._step(-1)

    def action_down(self) -> None:
        self._step(1)

    def action_page_up(self) -> None:
        self._step(-self.page)

    def action_page_down(self) -> None:
        self._step(self.page)

    def action_first(self) -> None:
        self._step(-self.count)

    def action_last(self) -> None:
        self._step(self.count)

    @property
    def position_text(self) -> str:
        """For the panel's border. Headings are not counted."""
        return f"{bisect_right(self._stops, self.cursor):,} of {len(self._stops):,}"

    def clicked(self, index: int, x: int) -> bool:
        """Move the cursor to a click; whether it was there already, which makes the click an Enter."""
        if index < 0 or not self._selectable(index):
            return False
        again = index == self.cursor
        self.move_to(index)
        return again

    def on_click(self, event: events.Click) -> None:
        if self.has_cursor and (position := event.get_content_offset(self)) is not None:
            below_header = position.y - self._header_height
            index = self.top + below_header if below_header >= 0 else below_header
            if index < self.count and self.clicked(index, position.x - self._margin):
                self.post_message(Pressed("enter"))

    def on_mouse_scroll_down(self) -> None:
        self._step(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self._step(-_WHEEL_ROWS)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return max(self.count, bool(self._empty)) + len(self._header(max(1, width - self._margin - 1)))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != self._look:
            self._draw()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.rich_style)

    @property
    def _look(self) -> object:
        return self.size, self.has_focus, self.app.theme

    @property
    def _margin(self) -> int:
        return 2 if self._marker else 1

    @property
    def _sets_height(self) -> bool:
        sized = self.parent if isinstance(self.parent, Panel) and self.parent.counted is self else self
        return sized.styles.height is not None and sized.styles.height.is_auto

    def _lay_out_again(self) -> None:
        self.refresh(layout=True)
        if isinstance(self.parent, Panel):
            self.parent.refresh(layout=True)

    def _show_position(self) -> None:
        if isinstance(self.parent, Panel) and self.parent.counted is self:
            self.parent.show_position(self.position_text)

    def _step(self, rows: int) -> None:
        if self.has_cursor:
            self.move_to(self.cursor + rows, 1 if rows > 0 else -1)
        else:
            self.top = max(0, min(self.top + rows, self.count - self.page))
            self.redraw()

    def _nearest(self, index: int, direction: int) -> int:
        index = max(0, min(index, self.count - 1))
        onward, back = range(index, self.count), range(min(index, self.count - 1), -1, -1)
        for candidates in (onward, back)[::direction]:
            for candidate in candidates:
                if self._selectable(candidate):
                    return candidate
        return 0

    def _draw(self) -> None:
        self._known, self._kept = self._kept if self._drawn_for == self._look else {}, {}
        self._drawn_for = self._look
        try:
            self._strips = self._lines(*self.size)
            self._show_position()
        except Exception as error:
            self._strips = [Strip.blank(self.size.width, self.rich_style)] * self.size.height
            if not self._failed:
                self._failed = True
                self.post_message(Failed(error))

    def _lines(self, width: int, height: int) -> list[Strip]:
        inner = max(1, width - self._margin - 1)
        header = list(self._header(inner))[: max(0, height - 1)]
        if self._header_height not in (0, len(header)) and self._sets_height:
            self._lay_out_again()
        self._header_height = len(header)
        self._scroll_into_view()
        base, margin = self.rich_style, " " * self._margin
        strips = [self._strip(margin, line, " ", inner, base) for line in header]
        thumb = self._thumb()
        shows_cursor = self.has_cursor and (self.has_focus or not self.cursor_needs_focus)
        for y, index in enumerate(range(self.top, self.top + height - len(header))):
            here = shows_cursor and index == self.cursor and index < self.count
            line = self._row(index, inner) if index < self.count else Text()
            if index == 0 == self.count:
                line = tones.text((self._empty, tones.MUTED))
            style = self.get_component_rich_style("lines--cursor") if here else base
            left = "▸ " if here and self._marker else margin
            strips.append(self._strip(left, line, "▐" if y in thumb else " ", inner, style))
        return strips

    def _scroll_into_view(self) -> None:
        if self.has_cursor:
            # A heading just above the cursor comes into view with it.
            lead = self.page > 1 and self.cursor > 0 and not self._selectable(self.cursor - 1)
            self.top = max(min(self.top, self.cursor - lead), self.cursor - self.page + 1)
        self.top = max(0, min(self.top, self.count - self.page))

    def _thumb(self) -> range:
        if self.count <= self.page or not self.can_focus:
            return range(0)
        length = max(1, self.page * self.page // self.count)
        start = round(self.top / (self.count - self.page) * (self.page - length))
        return range(start, start + length)

    def _strip(self, left: str, line: Text, right: str, width: int, base: Style) -> Strip:
        """A line that was in the last drawing too is not rendered again."""
        key = left, line.plain, line.style, tuple(line.spans), right, base
        if key not in self._known:
            self._known[key] = strip_of(left, line, right, width, base)
        return self._kept.setdefault(key, self._known[key])


def paint_together(screen: Widget) -> None:
    """Hand Textual all that has changed at once. Left to their own queues, the widgets take two frames."""
    widgets = screen.walk_children(Widget)
    for widget in widgets:
        if isinstance(widget, Lines):
            widget._repaint()
    for widget in widgets:
        if widget._repaint_required:
            widget._check_refresh()
