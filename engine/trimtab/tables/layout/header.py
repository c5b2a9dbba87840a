"""Finding a table's headings under its title rows, and turning it into columns."""

from collections.abc import Callable, Sequence

import msgspec

from trimtab.errors import InputError
from trimtab.tables.cells import CellReader
from trimtab.tables.context import one_named
from trimtab.tables.grid import Grid, column_letter
from trimtab.tables.normalize import fold, is_one_of, mentions
from trimtab.tables.options import TableOptions
from trimtab.words import listing

_LEFT = 3


class RawColumn(msgspec.Struct, frozen=True):
    """A column as it was typed. One without a heading goes by its letter, as `(F)`."""

    heading: str
    cells: Sequence[str]
    headless: bool = False
    line: int = 0
    """Set when the table was turned, so that this was a row."""


class Frame(msgspec.Struct, frozen=True, kw_only=True):
    """A table as columns under headings. When it was turned, `across` names what were its columns."""

    grid: Grid
    columns: list[RawColumn]
    lines: list[int]
    header_line: int
    across: list[str] | None = None

    @property
    def noun(self) -> str:
        """What a person sees as a column of this frame."""
        return "column" if self.across is None else "row"

    def line(self, row: int, column: RawColumn) -> int:
        return column.line or self.lines[row]

    def place(self, row: int, column: RawColumn | None = None) -> str:
        if self.across is None:
            return self.grid.place(self.lines[row], column.heading if column else "")
        return self.grid.place(column.line if column else 0, self.across[row])

    def refusal(self, cause: str, remedy: str, row: int, column: RawColumn | None = None) -> InputError:
        return InputError(cause, file=self.grid.file, place=self.place(row, column), remedy=remedy)

    def named(self, name: str, flag: str) -> RawColumn:
        heading = one_named(name, (column.heading for column in self.columns), flag, self.grid.file)
        return next(column for column in self.columns if column.heading == heading)

    def row(self, row: int) -> list[str]:
        return [column.cells[row] for column in self.columns]

    def without(self, rows: set[int]) -> "Frame":
        if not rows:
            return self
        kept = [row for row in range(len(self.lines)) if row not in rows]
        return msgspec.structs.replace(
            self,
            columns=[
                msgspec.structs.replace(column, cells=list(map(column.cells.__getitem__, kept)))
                for column in self.columns
            ],
            lines=[self.lines[row] for row in kept],
            across=self.across and [self.across[row] for row in kept],
        )


def sample(cells: Sequence[str], reader: CellReader) -> list[str]:
    """Enough of a column's filled cells, from all its length, to tell what it holds."""
    filled = list(filter(None, cells))
    return filled[:: len(filled) // reader.rules.sample_rows + 1]


def label_columns(frame: Frame, reader: CellReader) -> list[RawColumn]:
    """Where a row's name or label may stand: at the left, or wherever the first column of text is."""
    words = reader.rules.headings
    first = next(
        (c for c in frame.columns if any(c.cells) and not reader.holds_scores(sample(c.cells, reader))), None
    )
    return [
        column
        for at, column in enumerate(frame.columns)
        if at < _LEFT
        or column is first
        or is_one_of(column.heading, words.id + words.title + words.criteria)
        or (column.headless and column is frame.columns[-1])
    ]


def frame_of(
    grid: Grid,
    options: TableOptions,
    reader: CellReader,
    notes: list[str],
    fit: Callable[[list[str]], int] | None = None,
    *,
    fit_is_whole: bool = False,
) -> Frame:
    """The table under its header: the row that `fit` likes best, or else the one that heads most scores.

    With `fit_is_whole` a row that fits may repeat a heading, and is not joined to the row above it.
    """
    at = _header_at(grid, options, reader, fit)
    is_whole = fit_is_whole and fit and fit(grid.rows[at])
    headings, top = (grid.rows[at], at) if is_whole else _joined(grid, at, reader)
    lifted = [row for row in range(top) if _holds_weights(grid.rows[row], reader)]
    above = [row for row in range(top) if row not in lifted]
    if above:
        first = next(filter(None, grid.rows[above[0]]))[:40]
        notes.append(
            f"Skipped {spans(grid, [grid.lines[row] for row in above])} above the headings ({first})."
        )
    again = [row for row in range(at + 1, len(grid.rows)) if grid.rows[row] == grid.rows[at]]
    if again:
        notes.append(f"Skipped the headings repeated on {spans(grid, [grid.lines[row] for row in again])}.")
    repeated = set(again)
    body = lifted + [row for row in range(at + 1, len(grid.rows)) if row not in repeated]
    if not body:
        raise grid.refusal(
            "there are no rows under the headings", "Add some, or give --header-line.", grid.lines[at]
        )
    cells = list(zip(*map(grid.rows.__getitem__, body), strict=True))
    if _lacks_corner(headings, cells, reader):
        headings = ["", *headings[:-1]]
        notes.append("The headings are one short, so the first column was taken for the names.")
    columns = [
        RawColumn(" ".join(heading.split()) or f"({column_letter(index)})", under, not heading)
        for index, (heading, under) in enumerate(zip(headings, cells, strict=True))
        if heading or any(under)
    ]
    return Frame(
        grid=grid, columns=columns, lines=[grid.lines[row] for row in body], header_line=grid.lines[at]
    )


def spans(grid: Grid, lines: list[int]) -> str:
    """`line 3`, `lines 3 and 7`."""
    return f"{grid.unit}{'s' if len(lines) > 1 else ''} {listing(list(map(str, lines)), most=5)}"


def _header_at(
    grid: Grid, options: TableOptions, reader: CellReader, fit: Callable[[list[str]], int] | None
) -> int:
    if options.header_line is not None:
        if options.header_line not in grid.lines:
            remedy = f"Give --header-line a number from {grid.lines[0]} to {grid.lines[-1]}."
            raise grid.refusal("there are no headings here", remedy, options.header_line)
        return grid.lines.index(options.header_line)
    if grid.headed:
        return 0
    rows = grid.rows[: reader.rules.sample_rows]
    if fit and max(fits := list(map(fit, rows))):
        return fits.index(max(fits))
    scored = [index for index in range(grid.width) if _has_scores([row[index] for row in rows], reader)]
    words = reader.rules.headings

    def heads(row: list[str]) -> int:
        over = [row[index] for index in scored if reader.is_text(row[index])]
        return len(over) if len(set(over)) > 1 or len(scored) == 1 else 0

    def names_itself(row: list[str]) -> bool:
        corner = next(filter(None, row))
        return not row[0] or is_one_of(corner, words.id + words.title + words.criteria + words.numbering)

    counts = list(map(heads, rows))
    widths = [len(set(filter(None, row))) for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    widest = next((at for at, width in enumerate(widths) if width > 1 and filled[at] * 2 > max(filled)), 0)
    best = counts.index(max(counts))
    if counts[best] > sum(reader.is_number(rows[best][index]) for index in scored):
        return best
    if not scored or names_itself(rows[widest]):
        return widest
    remedy = "Add a row of headings above it, or give --header-line if these are the headings."
    raise grid.refusal("the table has no headings: its first row holds scores", remedy, grid.lines[widest])


def _has_scores(cells: list[str], reader: CellReader) -> bool:
    first = next((at for at, cell in enumerate(cells) if reader.is_score(cell)), None)
    return first is not None and reader.holds_scores(cells[first:])


def _joined(grid: Grid, at: int, reader: CellReader) -> tuple[list[str], int]:
    """The headings and their first row. Merged cells above repeated headings become part of them."""
    headings = grid.rows[at]
    if not at or sum(map(bool, grid.rows[at - 1])) < 2 or _holds_weights(grid.rows[at - 1], reader):
        return headings, at
    above, names = grid.rows[at - 1], [fold(heading) for heading in headings if heading]
    if len(set(names)) == len(names):
        return headings, at
    joined, group = [], ""
    for upper, lower in zip(above, headings, strict=True):
        group = upper or group
        joined.append(f"{group} {lower}".strip() if lower and lower != upper else upper)
    return joined, at - 1


def _holds_weights(row: list[str], reader: CellReader) -> bool:
    """Weights may stand above the headings, labelled or with nothing but numbers in their row."""
    label, *rest = filter(None, row)
    labelled = mentions(label, reader.rules.headings.weight) or (not row[0] and reader.is_number(label))
    return labelled and len(rest) > 1 - reader.is_number(label) and all(map(reader.is_number, rest[:2]))


def _lacks_corner(headings: list[str], cells: list[tuple[str, ...]], reader: CellReader) -> bool:
    """R writes no heading for its row names, and people often leave out a square table's corner."""
    if headings[-1] or not all(headings[:-1]) or not reader.holds_scores(sample(cells[-1], reader)):
        return False
    if headings[:-1] == list(cells[0]):
        return True
    return (
        all(cells[-1])
        and not reader.holds_scores(sample(cells[0], reader))
        and is_one_of(headings[0], reader.rules.headings.common_criteria)
    )
