"""CSV, TSV and their kin, and columns lined up with spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableRules
from trimtab.tables.grid import Grid, NumberCell, collect
from trimtab.words import harmless

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " "}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_ALIGNED = "  "
_WIDE_SPACE = re.compile(r"\s{2,}|\t")
# What a writer puts around a cell so that a spreadsheet takes it for text.
_GUARDED = re.compile(r"""'(?='*[-=+@])(.*)|="(.*)\"""", re.DOTALL)
_FORMULA = re.compile(r"'*[-=+@]")


def read_delimited(lines: list[str], file: str, asked: str | None, rules: TableRules) -> Grid:
    declared = _DECLARED.fullmatch(lines[0].strip(" ")) if lines else None
    if declared:
        lines = ["", *lines[1:]]
    if asked:
        separator = _named(asked, file)
    elif declared:
        separator = declared[1]
    else:
        separator = _likeliest(lines, file, rules)
    if separator in ('"', "\n", "\r"):
        raise InputError("a quote or a line end cannot separate cells", file=file, remedy="Use --separator.")
    blank = Grid(file=file, rows=[], lines=[], separator=separator)
    return collect(blank, _records(lines, blank), rules.limits)


def _named(asked: str, file: str) -> str:
    separator = SEPARATOR_NAMES.get(asked.lower(), asked)
    if len(separator) != 1:
        remedy = "Give --separator one character, or comma, semicolon, tab, pipe or space."
        raise InputError(f"{asked} is not a separator", file=file, remedy=remedy)
    return separator


def _likeliest(lines: list[str], file: str, rules: TableRules) -> str:
    """The separator that cuts the most rows into the same number of cells, and of those the most cells."""
    sample = list(islice(filter(str.strip, lines), rules.sample_rows))

    def fit(separator: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        try:
            for _, cells in _records(sample, Grid(file=file, rows=[], lines=[], separator=separator)):
                widths[len(cells)] += 1
        except InputError:
            pass  # The sample may end inside a quoted cell; a real fault shows when all is read.
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    fits = {separator: fit(separator) for separator in rules.separators}
    # Decimal commas cut rows evenly too, but never the header; so rows count before cells.
    best = max(fits, key=lambda separator: fits[separator][0])
    rows, width = fits.get(",", (0, 0))
    # One stray mark in each row, as in Jira's rank `0|i001`, does not cut the header.
    is_stray = bool(sample) and best not in sample[0] and sample[0].count(",") + 1 >= width
    if fits[best][1] == 2 < width and (rows == fits[best][0] or (is_stray and rows * 2 > fits[best][0])):
        best = ","
    if fits[best][0] * 2 <= len(sample):
        for spaces in (_ALIGNED, " "):
            rows, width = fit(spaces)
            if rows * 2 > len(sample) and width > 2 and sample[-1].rstrip()[-1].isdigit():
                return spaces
    return best if fits[best][0] else ","


def _records(lines: list[str], grid: Grid) -> Iterator[tuple[int, list[str]]]:
    if grid.separator == _ALIGNED:
        for number, line in enumerate(lines, 1):
            indented = line[:1].isspace() and number == 1
            yield number, ([""] if indented else []) + _WIDE_SPACE.split(line.strip())
        return
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=grid.separator, skipinitialspace=True, strict=True
    )
    while True:
        start = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as failure:
            if "field limit" in str(failure):
                cause = f"a cell is longer than {csv.field_size_limit():,} characters"
                raise grid.refusal(cause, "Shorten it, or close its quote.", start) from None
            if reader.line_num > start or lines[start - 1].count('"') % 2:
                # Read forgivingly, it would swallow the rows below it.
                remedy = 'Close it; a quote inside a quoted cell is written twice ("").'
                raise grid.refusal("a quote is opened and never closed", remedy, start) from None
            cells = next(csv.reader([lines[start - 1]], delimiter=grid.separator, skipinitialspace=True))
        if reader.line_num > start or "'" in lines[start - 1] or '="' in lines[start - 1]:
            cells = [_unguarded(cell) for cell in cells]
        yield start, cells


def _unguarded(cell: str) -> str:
    found = _GUARDED.fullmatch(cell)
    return cell if found is None else found[1] or found[2] or ""


def write_csv(rows: list[list[str]], settings: str) -> str:
    def guarded(cell: str) -> str:
        if isinstance(cell, NumberCell):
            return cell
        text = harmless(cell).strip()
        return f"'{text}" if _FORMULA.match(text) else text

    class Quoting(csv.excel):
        lineterminator = "\n"

    lines = io.StringIO()
    plain, quoting = csv.writer(lines, Quoting), csv.writer(lines, Quoting, quoting=csv.QUOTE_ALL)
    for row in [*rows, [settings]] if settings else rows:
        cells = list(map(guarded, row))
        # A spreadsheet that splits at semicolons or tabs must not find a formula after one.
        (quoting if re.search(r"[;\t|]", "".join(cells)) else plain).writerow(cells)
    return lines.getvalue()
