"""A list of weights that stands beside its table, on the same rows."""

from collections.abc import Iterator, Sequence

import msgspec

from trimtab.tables.cells import CellReader
from trimtab.tables.grid import Grid
from trimtab.tables.normalize import fold, is_one_of, mentions


def split_off_weights(grid: Grid, reader: CellReader) -> list[Grid]:
    """The table and then the list, or else the grid as it is."""
    rows = grid.rows[: reader.rules.sample_rows]
    columns = [[cell for cell in cells if cell] for cells in zip(*rows, strict=True)]
    for table, side in _ways_to_cut(columns, reader):
        listed = [cells for cells in columns[side] if cells][:2]
        if len(listed) == 2 and any(mentions(cells[0], reader.rules.headings.weight) for cells in listed):
            names = {fold(cell) for cell in listed[0] if reader.is_text(cell)}
            if any(len(names.intersection(map(fold, row[table]))) > 1 for row in rows):
                return [_part(grid, table), _part(grid, side)]
    return [grid]


def _ways_to_cut(columns: Sequence[Sequence[str]], reader: CellReader) -> Iterator[tuple[slice, slice]]:
    """The table's columns and the list's: across an empty column, or where the last two list criteria."""
    filled = [at for at, cells in enumerate(columns) if cells]
    cuts = [at for at in filled[1:] if not columns[at - 1]]
    if cuts:
        yield slice(cuts[-1]), slice(cuts[-1], None)
        yield slice(cuts[0], None), slice(cuts[0])
    elif len(filled) > 2 and is_one_of(columns[filled[-2]][0], reader.rules.headings.criteria):
        yield slice(filled[-2]), slice(filled[-2], None)


def _part(grid: Grid, columns: slice) -> Grid:
    kept = [at for at, row in enumerate(grid.rows) if any(row[columns])]
    rows, lines = [grid.rows[at][columns] for at in kept], [grid.lines[at] for at in kept]
    return msgspec.structs.replace(grid, rows=rows, lines=lines)
