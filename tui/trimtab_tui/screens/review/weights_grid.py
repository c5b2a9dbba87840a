"""People down the side and criteria across, with the mean and the board's own weights below them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from trimtab_tui import tones
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.lines import Lines

_NAME_WIDTHS = 11, 20
_CELL_WIDTHS = 8, 15


class WeightsRow(NamedTuple):
    name: str
    cells: Sequence[str]
    tone: str = ""
    aside: str = ""


class WeightsGrid(Lines):
    scopes = ("grid", "list")

    def __init__(self, typing_entry: Callable[[], Entry | None]) -> None:
        super().__init__(marker=False)
        self.column = 0
        self._entry = typing_entry
        self._titles: Sequence[str] = ()
        self._rows: Sequence[WeightsRow] = ()
        self._name_width = self._first = 0
        self._widths: dict[int, int] = {}

    def show_rows(self, titles: Sequence[str], rows: Sequence[WeightsRow]) -> None:
        self._titles, self._rows = titles, rows
        self.column = max(0, min(self.column, len(titles) - 1))
        self._name_width = _within(max(cell_len(row.name) for row in rows) + 2, _NAME_WIDTHS)
        self.show(len(rows), self._line, header=self._heading)

    def advance(self, people: int) -> None:
        """Go to the next cell, as one reads; after the last person's last, stay."""
        if self.column + 1 < len(self._titles):
            self.action_right()
        elif self.cursor + 1 < people:
            self.column = 0
            self.move_to(self.cursor + 1)

    def action_left(self) -> None:
        self.action_right(-1)

    def action_right(self, step: int = 1) -> None:
        self.column = max(0, min(self.column + step, len(self._titles) - 1))
        self.redraw()

    def clicked(self, index: int, x: int) -> bool:
        if index >= 0 and self._entry() is None:
            edge = self._name_width
            for column, width in self._widths.items():
                self.column = column if x >= edge else self.column
                edge += width
            self.move_to(index)
        return False

    def _step(self, rows: int) -> None:
        if self._entry() is None:
            super()._step(rows)

    def _heading(self, width: int) -> list[Text]:
        needed = [_within(cell_len(title) + 2, _CELL_WIDTHS) for title in self._titles]
        room = width - self._name_width - len("99›")
        self._first = min(self._first, self.column)
        while self._first < self.column and sum(needed[self._first : self.column + 1]) > room:
            self._first += 1
        self._widths = {}
        for column in range(self._first, len(needed)):
            if self._widths and sum(self._widths.values()) + needed[column] > room:
                break
            self._widths[column] = needed[column]
        after = len(needed) - self._first - len(self._widths)
        line = tones.cell(f"‹{self._first} " if self._first else "", self._name_width, tones.WARN, right=True)
        for column, cells in self._widths.items():
            tone = tones.HEADING if column == self.column else tones.STRONG
            line = tones.text(line, tones.cell(self._titles[column], cells - 1, tone, right=True), " ")
        return [tones.text(line, (f"{after}›" if after else "", tones.WARN))]

    def _line(self, index: int, width: int) -> Text:
        row = self._rows[index]
        parts: list[Text | str] = [tones.cell(row.name, self._name_width - 1, row.tone), " "]
        for column, cells in self._widths.items():
            if (index, column) == (self.cursor, self.column):
                entry = self._entry()
                inside = entry.shown(cells - 2) if entry else tones.text((row.cells[column], tones.STRONG))
                inside = tones.cell(inside, max(2, min(inside.cell_len, cells - 2)), right=True)
                parts.append(
                    tones.cell(tones.text(("[", tones.KEY), inside, ("]", tones.KEY)), cells, right=True)
                )
            else:
                parts += [tones.cell(row.cells[column], cells - 1, row.tone, right=True), " "]
        fits = len(self._widths) == len(self._titles)
        return tones.text(*parts, (f" {row.aside}" if fits else "", tones.MUTED))


def _within(width: int, bounds: tuple[int, int]) -> int:
    return max(bounds[0], min(width, bounds[1]))
