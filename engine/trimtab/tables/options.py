"""What a person can tell the reader, where a table does not say or the reader guessed wrong."""

from typing import Literal

import msgspec

from trimtab.ranking.board import Method, Scaling

Orientation = Literal["columns", "rows"]
DecimalMark = Literal["point", "comma"]


class TableOptions(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How to read a table. Each field is the flag of the same name; what is left out is worked out."""

    weights: dict[str, float] | None = None
    normalize: bool = False
    cost: tuple[str, ...] = ()
    scale: Scaling | None = None
    method: Method | None = None
    per: str | None = None
    table: str | None = None
    """A worksheet or a table of a document, by its name or its number from 1."""
    header_line: int | None = None
    criteria_in: Orientation | None = None
    name_column: str | None = None
    keep: tuple[str, ...] = ()
    """Columns to score on and rows to rank, although they look like totals, numbering or text."""
    ignore: tuple[str, ...] = ()
    """Columns or rows to leave out, by their heading or name."""
    separator: str | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
