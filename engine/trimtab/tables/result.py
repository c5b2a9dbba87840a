"""What comes of reading a table as a board."""

from typing import Literal

import msgspec

from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.tables.options import Orientation


class CellProblem(msgspec.Struct, frozen=True, kw_only=True):
    """A cell to put right. A weight has no `gap`; the sum of the weights has no `criterion` either."""

    gap: str = ""
    criterion: str = ""
    text: str = ""
    """The cell as it was typed; empty when it was missing."""
    line: int = 0
    place: str = ""
    cause: str
    remedy: str


class ColumnUse(msgspec.Struct, frozen=True):
    """What became of a column (of a row, when the criteria are rows), and why."""

    heading: str
    use: Literal["name", "criterion", "size", "text", "skipped"]
    detail: str = ""
    cells: tuple[str, ...] = ()
    """Its first few, as they were typed."""


class Choices(msgspec.Struct, frozen=True, kw_only=True):
    """The reader's decisions, for a person to check."""

    tables: tuple[str, ...] = ()
    table: int = 1
    lines: tuple[int, ...] = ()
    """The table's first lines, of which one has the headings."""
    header_line: int = 0
    criteria_in: Orientation = "columns"
    columns: tuple[ColumnUse, ...] = ()
    doubtful: bool = False
    """Whether it guessed at something that could change the ranking."""


class TableReading(msgspec.Struct, frozen=True, kw_only=True):
    """A board, everything that was decided on the way to it, and the cells that could not be read."""

    file: str
    board: Board
    notes: tuple[str, ...] = ()
    problems: tuple[CellProblem, ...] = ()
    choices: Choices = Choices()
    people: dict[str, Board] = {}
    """In a form's responses, each person's own scores. The `board` has their mean."""
    unfinished: bool = False
    """Whether gaps without any score are to be expected, as in a tracker's export."""

    def checked(self) -> "TableReading":
        """This reading, or a refusal at its first problem."""
        if not self.problems:
            return self
        first, *others = self.problems
        remedy = first.remedy
        if others:
            remedy += f" {len(others):,} more to put right; the next is at {others[0].place}."
        raise InputError(first.cause, file=self.file, place=first.place, remedy=remedy)
