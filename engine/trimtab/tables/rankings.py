"""A plain ranking: names in their order, or with a rank or one score each."""

import re
from bisect import bisect_left

import msgspec

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.tables.boards import board_in, merit
from trimtab.tables.context import Context
from trimtab.tables.formats.sources import Source, read_grids
from trimtab.tables.gaps import check_names_differ
from trimtab.tables.grid import Grid
from trimtab.tables.layout.blocks import choose, split_tables
from trimtab.tables.layout.header import Frame, RawColumn, frame_of, sample
from trimtab.tables.layout.headings import only_of
from trimtab.tables.layout.rows import without_asides, without_ignored
from trimtab.tables.normalize import is_one_of
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import TableOptions
from trimtab.tables.result import TableReading
from trimtab.tables.scores import settle_decimal_mark
from trimtab.words import listing

_NO_SEPARATOR = "\x1f"
_ORDINAL = re.compile(r"[#=T]?(\d+)(?:st|nd|rd|th|[.)=])?")
_BOARD = 2
"""The least merit of a table with several criteria."""


class RankedRow(msgspec.Struct, frozen=True):
    """1 is the best. Rows that tie share the better rank."""

    name: str
    rank: int
    line: int


class RankingTable(msgspec.Struct, frozen=True):
    """The rows, best first."""

    file: str
    rows: tuple[RankedRow, ...]
    notes: tuple[str, ...]


def read_ranking(path: Source, options: TableOptions, rules: Rules) -> RankingTable | TableReading:
    """The ranking in a file, or its board if it holds scores on several criteria."""
    context = Context(options, rules)
    grids = read_grids(path, options, rules.tables)
    if _is_prose(grids[0], context):
        grids = read_grids(path, msgspec.structs.replace(options, separator=_NO_SEPARATOR), rules.tables)
    results = [grid for grid in grids if grid.name == "baseline_ranks"]
    if results and options.table is None:
        grids = results  # What `perturb --json` printed.
    tables = split_tables(grids, context.cells)

    def likeness(grid: Grid) -> int:
        if grid.kind != "list" and (found := merit(grid, context)) >= _BOARD:
            return found
        return int(any(_is_rank(cell, context) for cell in (grid.name, *grid.rows[0]) if cell))

    chosen = choose(tables, options, likeness)
    if likeness(chosen.grid) >= _BOARD and not _is_ranked_list(chosen.grid, context):
        return board_in(grids, context).checked()
    frame = without_ignored(_framed(chosen.grid, context), context)
    frame = frame if frame.grid.kind == "list" else without_asides(frame, context)
    names, keys = _columns(frame, context)
    if "" in names.cells:
        raise frame.refusal(
            "this row has no name", "Give it one, or use --name-column.", names.cells.index("")
        )
    check_names_differ(frame, names.cells, "gap")
    values = _order(frame, names, keys, context)
    ordered = sorted(values)
    rows = [
        RankedRow(name, bisect_left(ordered, value) + 1, line)
        for name, value, line in zip(names.cells, values, frame.lines, strict=True)
    ]
    return RankingTable(
        frame.grid.file, tuple(sorted(rows, key=lambda row: row.rank)), (*chosen.notes, *context.notes)
    )


def _is_prose(grid: Grid, context: Context) -> bool:
    """Whether it is a name on each line, some of which merely hold a comma or spaces."""
    if not grid.separator or grid.width == 1 or len(grid.rows) == 1 or context.options.separator:
        return False
    rows, words = grid.rows[: context.rules.tables.sample_rows], context.words
    known = words.id + words.title + words.rank + words.criteria
    if any(is_one_of(cell, known) for row in rows[:5] if row[1] for cell in row if cell):
        return False
    return sum(any(map(context.cells.is_score, row)) for row in rows if any(row[1:])) * 2 < len(rows)


def _is_rank(heading: str, context: Context) -> bool:
    words = context.words
    return only_of(heading, (*words.total, *words.derived, "baseline"), (*words.rank, "ranks"))


def _is_ranked_list(grid: Grid, context: Context) -> bool:
    """Whether it has a rank column and cannot be laid out as a board, such as one with two ranks."""
    if not any(_is_rank(cell, context) for cell in grid.rows[0] if cell):
        return False
    try:
        return len(board_in([grid], context.trial()).board.columns) < _BOARD
    except InputError:
        return False


def _framed(grid: Grid, context: Context) -> Frame:
    """A list need not have headings, so they count only when they are known words or stand over numbers."""
    words, reader = context.words, context.cells
    known = words.id + words.title + words.rank + words.numbering + words.total

    def fit(row: list[str]) -> int:
        return 0 if any(map(reader.is_number, row)) else sum(is_one_of(cell, known) for cell in row if cell)

    rows = grid.rows[: context.rules.tables.sample_rows]
    if len(grid.rows) == 1 and grid.width > 1 and grid.kind != "list":
        grid = msgspec.structs.replace(
            grid, rows=[[c] for c in rows[0] if c], lines=grid.lines * sum(map(bool, rows[0]))
        )
    elif grid.kind != "list":
        over_numbers = not any(map(reader.is_number, rows[0])) and any(
            map(reader.is_number, rows[-1][1:] + rows[-1][: grid.width - 1])
        )
        fits = list(map(fit, rows))
        titled = (
            fits[0]
            or (grid.width > 1 and max(fits))
            or (max(fits[:3]) and grid.lines[fits.index(max(fits[:3]))] in grid.breaks)
        )
        if grid.headed or context.options.header_line or titled or over_numbers:
            frame = frame_of(grid, context.options, reader, context.notes, fit)
            if grid.width == 1:
                context.notes.append(f"{frame.columns[0].heading} was taken for a heading.")
            return frame
    cells = list(zip(*grid.rows, strict=True))
    columns = [
        RawColumn(f"({at + 1})", column, headless=True) for at, column in enumerate(cells) if any(column)
    ]
    return Frame(grid=grid, columns=columns, lines=grid.lines, header_line=0)


def _columns(frame: Frame, context: Context) -> tuple[RawColumn, list[RawColumn]]:
    """The names, and the columns that may say the order, the likeliest first."""
    words, reader = context.words, context.cells
    if not frame.lines:
        raise frame.grid.refusal("it ranks nothing", "List the names, the best first.")
    texts = [
        c for c in frame.columns if any(c.cells) and not all(map(reader.is_number, sample(c.cells, reader)))
    ]
    texts = [column for column in texts if not _is_rank(column.heading, context) or len(frame.columns) == 1]
    if context.options.name_column:
        names = frame.named(context.options.name_column, "--name-column")
    elif frame.grid.kind == "list":
        names = frame.columns[0]
    else:
        keys = [c for c in frame.columns if is_one_of(c.heading, words.id)]
        titles = [c for c in frame.columns if is_one_of(c.heading, words.title)]
        worded = [c for c in texts if not reader.holds_scores(sample(c.cells, reader))]
        names = (keys or titles or worded or texts or frame.columns)[0]
    others = [column for column in frame.columns if column is not names and any(column.cells)]
    ranks = [column for column in others if _is_rank(column.heading, context)]
    numbers = [column for column in others if reader.is_number(next(filter(None, column.cells)).rstrip(".)"))]
    counted = [column for column in numbers if not is_one_of(column.heading, words.numbering + words.aside)]
    keys = ranks or counted or [column for column in numbers if is_one_of(column.heading, words.numbering)]
    if len(keys) > 1:
        cause = f"{listing([column.heading for column in keys])} could each give the order"
        raise frame.grid.refusal(cause, "Leave out all but one with --ignore.", frame.header_line)
    if skipped := [column.heading for column in others if column not in keys]:
        context.notes.append(
            f"Skipped the column{'s' if len(skipped) > 1 else ''} {listing(skipped, most=8)}."
        )
    return names, keys


def _order(frame: Frame, names: RawColumn, keys: list[RawColumn], context: Context) -> list[float]:
    """For each row a number that is lower for the better one."""
    places = [float(row) for row in range(len(frame.lines))]
    # Markdown lets every item of a list be numbered 1.
    if not keys or (frame.grid.kind == "list" and (len(set(keys[0].cells)) == 1 or "" in keys[0].cells)):
        context.notes.append("The names were ranked in their order, the first best.")
        return places
    (key,) = keys
    settle_decimal_mark(frame, keys, (), context)
    values = []
    for row, text in enumerate(key.cells):
        value = parse_number(place[1] if (place := _ORDINAL.fullmatch(text)) else text, context.mark)
        if value is None:
            cause = f"{names.cells[row]} has {f'{text[:60]} for its' if text else 'no'} {key.heading}"
            raise frame.refusal(cause, "Give it a number, or leave the row out with --ignore NAME.", row, key)
        values.append(value)
    words = context.words
    if _is_rank(key.heading, context) or is_one_of(key.heading, words.numbering) or frame.grid.kind == "list":
        return values
    ordered = sorted(values)
    like_ranks = all(value == bisect_left(ordered, value) + 1 for value in values)
    is_cost = any(is_one_of(name, (key.heading,)) for name in context.options.cost)
    if is_cost or (like_ranks and not only_of(key.heading, words.total + words.score)):
        context.notes.append(f"{key.heading} was read as ranks, the lowest best.")
        return values
    context.notes.append(f"{key.heading} was read as scores, the highest best; --cost NAME says otherwise.")
    return [-value for value in values]
