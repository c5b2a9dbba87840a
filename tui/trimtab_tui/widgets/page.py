"""Wrapped text that scrolls when it is longer than its place."""

from collections.abc import Callable, Iterable, Sequence

from rich.text import Text
from textual.strip import Strip

from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.widgets.lines import Lines

Paragraphs = Iterable[str | Text]
Content = Paragraphs | Callable[[int], Paragraphs]
"""Paragraphs, or a function from the width to them, for a drawing that fits its place."""


class Page(Lines):
    """Paragraphs, each wrapped under its own indent. A `Text` with `no_wrap` is cut instead.

    With the class `fit` it is as high as its text and never takes the focus: a headline or a status.
    """

    has_cursor = False

    def __init__(self, content: Content = (), *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.can_focus = not self.has_class("fit")
        self._content: Content = ()
        self._wrapped: dict[int, list[Text]] = {}
        self.write(content)

    def write(self, content: Content, *, keep_place: bool = False) -> None:
        """Replace the text, and go back to its top unless told to keep the place."""
        self._content = content if callable(content) else list(content)
        self._wrapped, self._failed = {}, False
        if not keep_place:
            self.top = 0
        auto = self.is_mounted and self._sets_height
        if auto and (not self.size.width or len(self._at(self.size.width)) != self.count):
            self._lay_out_again()
        self.redraw()

    @property
    def position_text(self) -> str:
        if self.count <= self.page:
            return count(self.count, "line")
        return f"lines {self.top + 1:,}–{self.top + self.page:,} of {self.count:,}"

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._at(width))

    def _lines(self, width: int, height: int) -> list[Strip]:
        lines = self._at(width)
        if len(lines) > height > 0 and not self.can_focus:
            # No key can scroll it, so it says that it is cut.
            last = lines[height - 1].copy()
            last.truncate(max(0, width - 4))
            last.rstrip()
            lines = [*lines[: height - 1], last + tones.text((" …", tones.MUTED)), *lines[height:]]
        self.count, self._row = len(lines), lambda index, _: lines[index]
        return super()._lines(width, height)

    def _at(self, width: int) -> list[Text]:
        if width not in self._wrapped:
            inner = max(1, width - 2)
            paragraphs = self._content(inner) if callable(self._content) else self._content
            self._wrapped[width] = [line for paragraph in paragraphs for line in self.wrap(paragraph, inner)]
        return self._wrapped[width]

    def wrap(self, paragraph: str | Text, width: int) -> Sequence[Text]:
        whole = tones.text(paragraph)
        if whole.plain.isprintable() and whole.cell_len <= width:
            return [whole]
        whole.expand_tabs(4)
        lines: list[Text] = []
        for line in whole.split(allow_blank=True):
            indent = len(line) - len(line.plain.lstrip(" "))
            if line.cell_len <= width or getattr(paragraph, "no_wrap", False) or indent >= width:
                lines.append(line)
            else:
                folded = line[indent:].wrap(self.app.console, width - indent)
                lines.extend(Text(" " * indent) + part for part in folded)
        return lines
