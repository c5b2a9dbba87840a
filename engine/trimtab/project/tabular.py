"""Read tables as people keep them."""

from trimtab.project.rules import Location, RulesArgument, rules_for
from trimtab.tables.boards import read_board
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import TableOptions
from trimtab.tables.pasted import read_pasted
from trimtab.tables.reading import Problem, TableReading

__all__ = ["Problem", "TableOptions", "TableReading", "parse_number", "read_pasted", "read_table"]


def read_table(
    path: Location, *, options: TableOptions | None = None, strict: bool = True, rules: RulesArgument = None
) -> TableReading:
    """The board in a CSV, TSV, Markdown or JSON file or a workbook; `-` is standard input.

    A missing or mistyped score, or weights that do not sum to 1, raise `InputError`. With
    `strict=False` they are listed in `problems` instead, and the board has no score there.
    """
    reading = read_board(path, options or TableOptions(), rules_for(path, rules))
    return reading.checked() if strict else reading
