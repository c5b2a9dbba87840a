"""Read tables as people keep them. Each reader is imported when it is used, to keep the start quick."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.errors import InputError
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import TableOptions
from trimtab.tables.result import CellProblem, TableReading

if TYPE_CHECKING:
    from trimtab.ranking.board import Board
    from trimtab.rules import Rules
    from trimtab.tables.grid import Grid
    from trimtab.tables.rankings import RankingTable
    from trimtab.tables.squares import SquareTable
    from trimtab.tables.trials import TrialTable

__all__ = [
    "CellProblem",
    "TableOptions",
    "TableReading",
    "is_table",
    "parse_number",
    "read_grids",
    "read_pasted",
    "read_ranking",
    "read_square",
    "read_table",
    "read_trials",
    "table_kind",
]


def is_table(path: Location) -> bool:
    """Whether a path is named like a table, or is `-`."""
    from trimtab.tables.formats.registry import format_named_by  # here and below: the readers are 25 modules

    return str(path) == "-" or format_named_by(Path(path)) is not None


def read_table(
    path: Location, *, options: TableOptions | None = None, strict: bool = True, rules: RulesArgument = None
) -> TableReading:
    """The board in a CSV, TSV, Markdown or JSON file or a workbook; `-` is standard input.

    A missing or mistyped score, or weights that do not sum to 1, raise `InputError`. With
    `strict=False` they are listed in `problems` instead, and the board has no score there.
    """
    from trimtab.tables.boards import read_board

    reading = read_board(path, options or TableOptions(), rules_for(path, rules))
    return reading.checked() if strict else reading


def record_table(records: object, name: str = "the record") -> Location:
    """Mappings, lists and arrays as a table that every reader here takes in place of a path."""
    from trimtab.tables.formats.sources import RecordTable

    return RecordTable(plain(records), name)


def plain(value: object) -> Any:
    """A caller's value in the types of JSON."""

    def plainer(item: Any) -> object:
        if hasattr(item, "tolist"):
            return item.tolist()
        if isinstance(item, Mapping | Path):
            return str(item) if isinstance(item, Path) else dict(item)
        remedy = "Give numbers, text, lists and mappings. A study takes a callable as function=."
        raise InputError(f"{item!r:.60} cannot be part of a study or a table", remedy=remedy)

    return msgspec.to_builtins(value, enc_hook=plainer)


def read_grids(
    path: Location, *, options: TableOptions | None = None, rules: RulesArgument = None
) -> "tuple[Grid, ...]":
    """A file's worksheets or tables as cells of text, with their line numbers."""
    from trimtab.tables.formats import sources

    return tuple(sources.read_grids(path, options or TableOptions(), rules_for(path, rules).tables))


def read_square(
    path: Location, *, options: TableOptions | None = None, rules: RulesArgument = None
) -> "SquareTable":
    """The judgments in a labelled square table, or in one triangle of it."""
    from trimtab.tables import squares

    return squares.read_square(path, options or TableOptions(), rules_for(path, rules))


def read_trials(
    path: Location, *, options: TableOptions | None = None, rules: RulesArgument = None
) -> "TrialTable":
    """The trials in a table: each with an effect and its variance, or with 2×2 counts."""
    from trimtab.tables import trials

    return trials.read_trials(path, options or TableOptions(), rules_for(path, rules))


def read_ranking(
    path: Location, *, options: TableOptions | None = None, rules: RulesArgument = None
) -> "RankingTable | TableReading":
    """The names in a list or a table with their ranks, or the board if the file scores them on criteria."""
    from trimtab.tables import rankings

    return rankings.read_ranking(path, options or TableOptions(), rules_for(path, rules))


def table_kind(
    path: Location, *, options: TableOptions | None = None, rules: RulesArgument = None
) -> Literal["trials", "board"]:
    """What a table holds, going by its headings."""
    from trimtab.tables import trials

    return (
        "trials" if trials.holds_trials(path, options or TableOptions(), rules_for(path, rules)) else "board"
    )


def read_pasted(text: str, board: "Board", rules: "Rules") -> TableReading:
    """The gaps that a pasted block of text adds to a board."""
    from trimtab.tables import pasted

    return pasted.read_pasted(text, board, rules)
