"""What a person can tell the reader, where a table does not say or the reader guessed wrong."""

from typing import Literal

import msgspec

from trimtab.ranking.board import Method, Scaling

Orientation = Literal["columns", "rows"]
DecimalMark = Literal["point", "comma"]


class TableOptions(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How to read a table. Each field is the flag of the same name; what is left out is worked out.

    Attributes
    ----------
    weights
        A weight for each criterion, in place of the table's.
    normalize
        Scale the weights so that they sum to 1.
    cost
        The criteria on which lower is better.
    benefit
        The criteria on which higher is better, although they look like costs or are marked so.
    scale
        `"minmax"` puts each column on 0-1, and `"none"` takes the scores as they are.
    method
        Whether a total is the weighted `"sum"` or the weighted `"product"`.
    per
        The column by which the total is divided, as in WSJF.
    table
        A worksheet or a table of a document, by its name or its number from 1.
    header_line
        The line of the headings, from 1.
    criteria_in
        Whether the criteria are the `"columns"` or the `"rows"`.
    name_column
        The heading of the column that names the rows.
    keep
        Columns to score on and rows to rank, although they look like totals, numbering or text.
    ignore
        Columns or rows to leave out, by their heading or name.
    separator
        What separates cells: a character, `"tab"` or `"space"`.
    decimal
        The decimal mark, `"point"` or `"comma"`, which settles what 1,200 means.
    encoding
        The text's encoding, such as `cp1250`.
    sizes
        Columns that hold amounts for a budget, in which a cell may be blank. `pick` adds its budgets'.
    """

    weights: dict[str, float] | None = None
    normalize: bool = False
    cost: tuple[str, ...] = ()
    benefit: tuple[str, ...] = ()
    scale: Scaling | None = None
    method: Method | None = None
    per: str | None = None
    table: str | None = None
    header_line: int | None = None
    criteria_in: Orientation | None = None
    name_column: str | None = None
    keep: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    separator: str | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    sizes: tuple[str, ...] = ()
