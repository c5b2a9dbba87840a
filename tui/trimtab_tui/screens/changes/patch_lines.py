"""A diff: numbered lines that wrap under their own gutter, with the changed words marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.text import Text
from textual.strip import Strip

from trimtab.app_model.changes.shown import FilePatch, PatchLine
from trimtab.words import count, harmless, one_line
from trimtab_tui import tones
from trimtab_tui.widgets.lines import Lines

_TAB = "    "
_FIRST_ROWS = 200
# Characters without a width can hide an instruction from the reader, and not from the model.
_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u2060-\u2064\ufeff\U000e0000-\U000e007f]")


class PatchRow(NamedTuple):
    """A line before it is wrapped. `patch`, `line` and `note` say what a key on it is about."""

    text: str
    tone: str = ""
    gutter: str = ""
    marks: Sequence[tuple[int, int]] | None = ()
    """None for the words that `patch` marks in `line`."""
    patch: FilePatch | None = None
    line: PatchLine | None = None
    note: str = ""
    starts_file: bool = False
    cut: bool = False
    """Whether it gets one row only, so that long unchanged lines leave room for the changed ones."""
    shift: int = 0
    """How much further left the words stand in `text` than in `line`."""

    @property
    def is_changed(self) -> bool:
        return self.line is not None and self.line.sign in "+-" and not self.note


class _Piece(NamedTuple):
    row: int
    start: int
    end: int


class PatchLines(Lines):
    cursor_needs_focus = True

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[PatchRow] = []
        self._pieces: list[_Piece] = []
        self._rest: Iterator[PatchRow] | None = None
        self._width = 0

    @property
    def row(self) -> PatchRow:
        return self._rows[self._pieces[self.cursor].row] if self._pieces else PatchRow("")

    def write(self, rows: Iterator[PatchRow], *, keep_place: bool = False) -> None:
        """Of a long diff only the start is laid out, until someone goes into it."""
        was, from_top = self.row, self.cursor - self.top
        self._rows = list(rows if keep_place else islice(rows, _FIRST_ROWS))
        self._rest = rows if len(self._rows) == _FIRST_ROWS else None
        self._wrap(self._width)
        if keep_place and was.patch and was.line:
            place = was.patch.path, was.line.sign, was.line.number
            rows_there = (
                at
                for at, row in enumerate(self._rows)
                if row.patch and row.line and (row.patch.path, row.line.sign, row.line.number) == place
            )
            self.cursor = self._first_piece(next(rows_there, -1), self.cursor)
            self.top = max(0, self.cursor - from_top)
        elif not keep_place:
            self.cursor = self.top = 0
        self.show(len(self._pieces), self._line)

    def bring_into_view(self, note: str) -> None:
        pieces = [at for at, piece in enumerate(self._pieces) if self._rows[piece.row].note == note]
        if pieces:
            self.top = min(self.cursor, max(self.top, pieces[-1] - self.page + 1))
            self.redraw()

    def scroll_by(self, rows: int) -> None:
        self._take_rest()
        self.top = max(0, min(self.top + rows, self.count - self.page))
        self.move_to(max(self.top, min(self.cursor + rows, self.top + self.page - 1)))

    def go_to_edit(self, direction: int) -> bool:
        """To the start of the next run of changed lines; whether there is one."""
        self._take_rest()
        onward = range(self.cursor + direction, self.count if direction > 0 else -1, direction)
        if (found := next((at for at in onward if self._starts_edit(self._pieces[at])), None)) is None:
            return False
        if not self.top <= found < self.top + self.page - 2:
            self.top = max(0, found - self.page // 4)
        self.move_to(found)
        return True

    def go_to_file(self, direction: int) -> bool:
        """To the next file, the previous one, or with 0 the start of the one that this row is about."""
        self._take_rest()
        starts = [
            at
            for at, piece in enumerate(self._pieces)
            if self._rows[piece.row].starts_file and not piece.start
        ]
        if direction:
            starts = [at for at in starts[::direction] if (at - self.cursor) * direction > 0]
        else:
            starts = [at for at in starts if self._rows[self._pieces[at].row].patch is self.row.patch]
        if starts:
            self.top = starts[0]
            self.move_to(starts[0])
        return bool(starts)

    @property
    def position_text(self) -> str:
        if self.has_focus:
            file = f"{one_line(self.row.patch.path.rpartition('/')[2])} · " if self.row.patch else ""
            return file + super().position_text
        if self._rest:
            return f"over {count(self.count - self.top - self.page, 'line')} below"
        below = self.count - self.top - self.page
        return f"{count(below, 'line')} below" if below > 0 else count(self.count, "line")

    def action_last(self) -> None:
        self._take_rest()
        super().action_last()

    def _step(self, rows: int) -> None:
        self._take_rest()
        super()._step(rows)

    def _take_rest(self) -> None:
        if self._rest:
            self._rows, self._rest = [*self._rows, *self._rest], None
            self._wrap(self._width)
            self.show(len(self._pieces), self._line)

    def _starts_edit(self, piece: _Piece) -> bool:
        above = self._rows[piece.row - 1]
        goes_on = piece.start or above.is_changed or (above.note and above.line)
        return self._rows[piece.row].is_changed and not goes_on

    def _first_piece(self, row: int, otherwise: int) -> int:
        return next((at for at, piece in enumerate(self._pieces) if piece.row == row), otherwise)

    def _lines(self, width: int, height: int) -> list[Strip]:
        if self.has_focus:
            self._take_rest()
        if (inner := max(1, width - self._margin - 1)) != self._width:
            row = self._pieces[self.cursor].row if self._pieces else 0
            self._wrap(inner)
            self.count, self.cursor = len(self._pieces), self._first_piece(row, 0)
        return super()._lines(width, height)

    def _wrap(self, width: int) -> None:
        self._width = width
        self._pieces = [
            _Piece(at, start, end)
            for at, row in enumerate(self._rows if width else ())
            for start, end in (
                [(0, len(_visible(row.text)))]
                if row.cut
                else _breaks(_visible(row.text), max(2, width - len(row.gutter)))
            )
        ]

    def _line(self, index: int, width: int) -> Text:
        at, start, end = self._pieces[index]
        row = self._rows[at]
        body = Text(_visible(row.text)[start:end], row.tone)
        for first, last in _marks(row):
            if first < end and last > start:
                body.stylize("reverse", max(0, first - start), last - start)
        gutter = row.gutter
        if start:
            # A wrapped line keeps its sign, so that no part of it can pass for an unchanged one.
            gutter = (gutter[-2:] if row.line else "").rjust(len(gutter))
        number, sign = (gutter[:-2], gutter[-2:]) if row.line else ("", gutter)
        return tones.text((number, tones.MUTED), (sign, row.tone), body)


def _visible(text: str) -> str:
    """Only a tab changes the places of what follows."""
    if text.isprintable():
        return text
    return _UNSEEN.sub("\ufffd", harmless(text.replace("\n", " ").replace("\t", _TAB)))


def _marks(row: PatchRow) -> Iterator[list[int]]:
    marks = row.patch.marks(row.line) if row.marks is None and row.patch and row.line else row.marks
    for span in marks or ():
        places = (max(0, at - row.shift) for at in span)
        yield [at + (len(_TAB) - 1) * row.text.count("\t", 0, at) for at in places]


def _breaks(text: str, width: int) -> Iterator[tuple[int, int]]:
    """After a space where there is one near the edge, else at the edge."""
    start = 0
    while True:
        piece = text[start : start + width]
        if not piece.isascii() and cell_len(piece) > width:
            piece = chop_cells(piece, width)[0] or piece[0]
        end = start + len(piece)
        if end >= len(text):
            yield start, end
            return
        if text[end] != " " and (space := piece.rfind(" ")) >= len(piece) // 2:
            end = start + space + 1
        yield start, end
        start = end + 1 if text[end] == " " and text[end - 1] != " " else end
