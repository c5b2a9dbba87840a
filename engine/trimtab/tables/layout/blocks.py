"""Finding the tables of a file, and choosing the one that is meant."""

import json
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import msgspec

from trimtab.errors import InputError
from trimtab.tables.cells import CellReader
from trimtab.tables.grid import RAISE_LIMIT, SETTINGS_MARK, Grid
from trimtab.tables.layout.side_lists import split_off_weights
from trimtab.tables.normalize import fold, matching, mentions
from trimtab.tables.options import TableOptions
from trimtab.words import listing


class Chosen(msgspec.Struct, frozen=True):
    """One of a file's tables. `rivalled` means that another looked as good."""

    tables: list[Grid]
    index: int
    notes: list[str]
    rivalled: bool = False

    @property
    def grid(self) -> Grid:
        return self.tables[self.index]


def split_tables(grids: list[Grid], reader: CellReader) -> list[Grid]:
    """Each grid cut where an empty row is followed by another table's headings, as after a legend."""
    stacked = [table for grid in grids for table in _split(_without_settings(grid), reader) if table.rows]
    tables = [table for grid in stacked for table in split_off_weights(grid, reader)]
    if len(tables) > reader.rules.limits.tables:
        cause = f"it has more than {reader.rules.limits.tables:,} tables"
        raise InputError(cause, file=grids[0].file, remedy=RAISE_LIMIT.format("tables"))
    return tables or grids


def _without_settings(grid: Grid) -> Grid:
    """An export ends with a line that holds what a table cannot."""
    if not grid.rows[-1][0].startswith(SETTINGS_MARK):
        return grid
    try:
        settings: dict[str, Any] = json.loads(grid.rows[-1][0].removeprefix(SETTINGS_MARK).strip())
        return msgspec.structs.replace(grid.part(0, -1), settings=dict(settings))
    except (ValueError, TypeError, RecursionError):
        remedy = "Export the board again, or delete the line."
        raise grid.refusal("the line of settings is damaged", remedy, grid.lines[-1]) from None


def _split(grid: Grid, reader: CellReader) -> list[Grid]:
    if not grid.breaks or grid.kind == "list":
        return [grid]
    starts, header, scored, opening = [0], None, False, None
    for at, (row, below) in enumerate(pairwise(grid.rows)):
        if grid.lines[at] in grid.breaks and (opening is None or not scored):
            opening = at
        if header is None or opening is not None:
            if _heads(row, below, reader) and list(map(fold, row)) != header:
                if scored and opening is not None:
                    starts.append(opening)
                header, scored, opening = list(map(fold, row)), False, None
                continue
            opening = opening if sum(map(bool, row)) < 2 else None
        scored = scored or (header is not None and not mentions(row[0], reader.rules.headings.weight))
    return [grid.part(start, end) for start, end in pairwise([*starts, len(grid.rows)])]


def _heads(row: list[str], below: list[str], reader: CellReader) -> bool:
    """Whether a row is text alone, some of it over scores."""
    filled = [(cell, under) for cell, under in zip(row, below, strict=True) if cell]
    return (
        len(filled) > 1
        and not any(reader.is_number(cell) or reader.is_near(cell) for cell, _ in filled)
        and any(reader.is_text(cell) and reader.is_score(under) for cell, under in filled)
    )


def label(grid: Grid) -> str:
    """`Scores (rows 3-9)`."""
    span = f"{grid.unit}s {min(filter(None, grid.lines), default=1)}-{max(grid.lines)}"
    return f"{grid.name[:60]} ({span})" if grid.name else span


def choose(tables: list[Grid], options: TableOptions, merit: Callable[[Grid], int]) -> Chosen:
    """The table that was asked for, or else the first of those with the most merit."""
    candidates = _asked_for(tables, options)
    merits = {at: merit(tables[at]) if len(candidates) > 1 else 0 for at in candidates}
    best, *rivals = [at for at in candidates if merits[at] == max(merits.values())]
    notes = list(tables[best].notes)
    if len(tables) > 1:
        others = [f"{at + 1}, {label(tables[at])}" for at in rivals or range(len(tables)) if at != best]
        shown = "; ".join(others[:3]) + (f"; and {len(others) - 3:,} more" if len(others) > 3 else "")
        notes.append(
            f"Read table {best + 1} of {len(tables):,}, {label(tables[best])}. "
            f"{'As likely' if rivals else 'Skipped'}: {shown}. --table chooses another."
        )
    return Chosen(tables, best, notes, bool(rivals))


def _asked_for(tables: list[Grid], options: TableOptions) -> list[int]:
    found = list(range(len(tables)))
    if (asked := options.table) is not None:
        # A number is the table's place; a sheet called 2024 is found when there is no such place.
        if asked.isdecimal() and len(asked) < 9 and 0 < int(asked) <= len(tables):
            return [int(asked) - 1]
        names = matching(asked, (table.name for table in tables))
        found = [at for at, table in enumerate(tables) if table.name in names]
        if not found:
            choices = [f"{at} for {label(table)}" for at, table in enumerate(tables, 1)]
            remedy = f"Give --table {listing(choices, last='or', most=8)}."
            raise InputError(f"there is no table {asked}", file=tables[0].file, remedy=remedy)
    return [at for at in found if options.header_line in tables[at].lines] or found
