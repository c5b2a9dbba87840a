"""A labelled square table of pairwise judgments, whole or as one triangle."""

import re

import msgspec

from trimtab.rules import Rules
from trimtab.tables.context import Context
from trimtab.tables.formats.sources import Source, read_grids
from trimtab.tables.gaps import check_names_differ
from trimtab.tables.grid import Grid
from trimtab.tables.layout.blocks import choose, split_tables
from trimtab.tables.layout.header import Frame, RawColumn, frame_of, label_columns, sample
from trimtab.tables.layout.headings import only_of
from trimtab.tables.layout.rows import without_asides, without_ignored
from trimtab.tables.normalize import fold, is_one_of
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import TableOptions
from trimtab.tables.scores import settle_decimal_mark
from trimtab.words import count, listing, nearest

_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d{1,2}[-. ][^\W\d]{3,4}\.?|[^\W\d]{3,4}[-. ]\d{1,2}|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}"
)


class SquareCell(msgspec.Struct, frozen=True):
    """How much `row` is preferred to `column`."""

    row: str
    column: str
    value: float
    text: str
    line: int
    place: str


class SquareTable(msgspec.Struct, frozen=True):
    """The filled cells as they were typed. Nothing is mirrored or checked against its reciprocal."""

    file: str
    items: tuple[str, ...]
    cells: tuple[SquareCell, ...]
    notes: tuple[str, ...]


def read_square(path: Source, options: TableOptions, rules: Rules) -> SquareTable:
    context = Context(options, rules)
    grids = read_grids(path, options, rules.tables)
    chosen = choose(
        split_tables(grids, context.cells), options, lambda grid: min(max(_fits(grid, context)), 2)
    )
    grid = chosen.grid
    fits = dict(zip(map(id, grid.rows), _fits(grid, context), strict=False))
    frame = frame_of(grid, options, context.cells, context.notes, lambda row: fits.get(id(row), 0))
    headings = {fold(column.heading) for column in frame.columns}
    if options.name_column is None:
        labels = max(
            label_columns(frame, context.cells),
            key=lambda column: len(headings & set(map(fold, filter(context.cells.is_text, column.cells)))),
        )
    else:
        labels = frame.named(options.name_column, "--name-column")
    # An item may be called Total or Max, if it heads a column too and is compared with itself there.
    both = tuple(
        name for name in labels.cells if fold(name) in headings and _on_diagonal(frame, labels, name)
    )
    context.options = msgspec.structs.replace(options, keep=options.keep + both)
    frame = without_asides(without_ignored(frame, context), context)
    labels = next((column for column in frame.columns if column.heading == labels.heading), frame.columns[0])
    frame, labels = _without_figures(frame, labels, headings, context)
    items, columns = _matched(frame, labels, context)
    settle_decimal_mark(frame, list(columns.values()), (), context)
    cells = [
        cell
        for row, name in enumerate(labels.cells)
        for item, column in columns.items()
        if (cell := _cell(frame, row, name, item, column, context))
    ]
    return SquareTable(grid.file, items, tuple(cells), (*chosen.notes, *context.notes))


def _fits(grid: Grid, context: Context) -> list[int]:
    """For each of the first rows, how many of its cells come again as the name of a row below it."""
    rows = grid.rows[: context.rules.tables.sample_rows]
    last = {
        fold(cell): at
        for at, row in enumerate(rows)
        for cell in (*row[:3], row[-1])
        if context.cells.is_text(cell)
    }
    return [sum(last.get(fold(cell), -1) > at for cell in set(row) if cell) for at, row in enumerate(rows)]


def _on_diagonal(frame: Frame, labels: RawColumn, name: str) -> bool:
    row = labels.cells.index(name)
    return any(fold(c.heading) == fold(name) and parse_number(c.cells[row]) == 1 for c in frame.columns)


def _without_figures(
    frame: Frame, labels: RawColumn, headings: set[str], context: Context
) -> tuple[Frame, RawColumn]:
    """Without the rows that hold the table's own results, such as its weights or its consistency."""
    words, at = context.words, frame.columns.index(labels)
    rows = {
        row
        for row, name in enumerate(labels.cells)
        if fold(name) not in headings and only_of(name, words.results + words.weight + words.summary)
    }
    if rows:
        context.notes.append(
            f"Skipped the results in {listing([frame.place(row) for row in sorted(rows)], most=5)}."
        )
    frame = frame.without(rows)
    return frame, frame.columns[at]


def _matched(
    frame: Frame, labels: RawColumn, context: Context
) -> tuple[tuple[str, ...], dict[str, RawColumn]]:
    """The items, and the column of each that has one."""
    words, names = context.words, list(labels.cells)
    if "" in names:
        raise frame.refusal("this row has no name", "Give it the name of its column.", names.index(""))
    check_names_differ(frame, list(map(str.casefold, names)), "item")
    by_name = {name.casefold(): name for name in names} | {name: name for name in names}
    by_name = {fold(name): name for name in names} | by_name
    columns: dict[str, RawColumn] = {}
    strangers, skipped = [], []
    for column in (column for column in frame.columns if column is not labels):
        spellings = (column.heading, column.heading.casefold(), fold(column.heading))
        item = next((by_name[text] for text in spellings if text in by_name and not column.headless), None)
        cells = sample(column.cells, context.cells)
        if item in columns:
            raise frame.grid.refusal(f"two columns are called {item}", "Rename one.", frame.header_line)
        if item:
            columns[item] = column
        elif (
            only_of(column.heading, words.results + words.weight + words.total + words.derived + words.rank)
            or is_one_of(column.heading, words.numbering + words.id + words.aside)
            or frame.columns.index(column) < frame.columns.index(labels) < len(frame.columns) - 1
            or (cells and not context.cells.holds_scores(cells))
        ):
            skipped.append(column.heading)
        else:
            strangers.append(column)
    if skipped:
        context.notes.append(
            f"Skipped the column{'s' if len(skipped) > 1 else ''} {listing(skipped, most=8)}: not items."
        )
    lonely = [name for name in names if name not in columns]
    if not columns and len(strangers) == len(names) > 1 and _abbreviate(strangers, names):
        context.notes.append("The headings were read as short for the names of the rows, in their order.")
        return tuple(names), dict(zip(names, strangers, strict=True))
    if not strangers and not lonely:
        return tuple(names), columns
    if _is_staircase(frame, names, lonely, strangers):
        extra = {column.heading: column for column in strangers}
        items = [*extra, *names] if lonely == names[-1:] and len(names) > 1 else [*names, *extra]
        return tuple(items), columns | extra
    shape = (
        f"it is not square ({count(len(names), 'row')}, {count(len(columns) + len(strangers), 'column')}): "
    )
    shape *= len(strangers) != len(lonely)
    if strangers:
        close = nearest(strangers[0].heading, lonely)
        remedy = (
            f"Is it {close}? " if close else ""
        ) + "Name rows and columns alike, or leave it out with --ignore."
        raise frame.grid.refusal(f"{shape}no row is called {strangers[0].heading}", remedy, frame.header_line)
    remedy = "A table of comparisons has a column for each row. Add it, or leave the row out with --ignore."
    raise frame.refusal(f"{shape}no column is called {lonely[0]}", remedy, names.index(lonely[0]))


def _abbreviate(columns: list[RawColumn], names: list[str]) -> bool:
    """Whether each heading is its row's number, its beginning or its initials."""
    return all(
        (short := fold(column.heading)) in (str(number), "".join(word[0] for word in fold(name).split()))
        or fold(name).startswith(short)
        for number, (column, name) in enumerate(zip(columns, names, strict=True), 1)
    )


def _is_staircase(frame: Frame, names: list[str], lonely: list[str], strangers: list[RawColumn]) -> bool:
    """A triangle without its diagonal has an empty row and an empty column, and may leave out both."""
    if len(strangers) != 1 or lonely not in (names[:1], names[-1:]):
        return False
    (column,) = strangers
    if column.headless or nearest(column.heading, lonely):
        return False
    # A misspelt name looks different: it meets itself in a 1, like the other names.
    corner = column.cells[names.index(lonely[0])]
    rows = {fold(name): row for row, name in enumerate(names)}
    diagonal = [c.cells[rows[fold(c.heading)]] for c in frame.columns if fold(c.heading) in rows]
    is_compared = len(names) == 1 or sum(bool(parse_number(cell)) for cell in column.cells) > 1
    return bool(corner) and is_compared and not (parse_number(corner) == 1 and any(diagonal))


def _cell(
    frame: Frame, row: int, name: str, item: str, column: RawColumn, context: Context
) -> SquareCell | None:
    text = column.cells[row]
    if context.cells.is_missing(text):
        return None
    value = parse_number(text, context.mark)
    if value is None and (cell := context.cells.read(text)) and cell.digits and not cell.unit.strip("x"):
        value = parse_number(f"{cell.digits}/{cell.top or 1}", context.mark)
    if value is None and name == item and len(text) == 1:
        return None  # A mark that strikes out the diagonal.
    if value is None:
        remedy = "Give a number such as 3 or 1/3, or leave it blank."
        if _DATE.fullmatch(text):
            remedy = "A spreadsheet probably took a fraction for a date; type it as =1/3."
        raise frame.refusal(
            f"{name} against {item} is {text[:60]}, which is not a number", remedy, row, column
        )
    return SquareCell(name, item, value, text, frame.lines[row], frame.place(row, column))
