"""A table as text: rows of cells that remember where they stood."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import msgspec

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableLimits

RAISE_LIMIT = "Use a smaller table, or raise tables.limits.{} in the rules."
SETTINGS_MARK = "# trimtab:"


class NumberCell(str):
    """A cell that is written as a number, so that its minus sign is no formula."""


class Grid(msgspec.Struct, frozen=True, kw_only=True):
    """Rows of equal length without outer spaces. Empty rows are left out; `lines` shows where they were."""

    file: str
    rows: list[list[str]]
    lines: list[int]
    name: str = ""
    """Its worksheet, the heading above it or its key, if it has one."""
    kind: str = "table"
    unit: str = "line"
    """What `lines` count: lines of text, rows of a worksheet or records."""
    separator: str = ""
    breaks: frozenset[int] = frozenset()
    """The lines that follow an empty row."""
    headed: bool = False
    """Whether the format itself says that the first row is the header."""
    settings: dict[str, Any] = {}
    """What the document says about the board beside the table, such as its method."""
    notes: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def part(self, start: int, end: int) -> "Grid":
        return msgspec.structs.replace(self, rows=self.rows[start:end], lines=self.lines[start:end])

    def noting(self, *notes: str) -> "Grid":
        return msgspec.structs.replace(self, notes=(*self.notes, *notes))

    def place(self, line: int, column: str = "") -> str:
        """`sheet Scores, row 5, column novelty`."""
        parts = [f"sheet {self.name}"] if self.kind == "sheet" else []
        parts.append(f"{self.unit} {line}" if line else "")
        parts.append(f"column {column}" if column else "")
        return ", ".join(filter(None, parts))

    def refusal(self, cause: str, remedy: str, line: int = 0, column: str = "") -> InputError:
        return InputError(cause, file=self.file, place=self.place(line, column), remedy=remedy)


def collect(blank: Grid, numbered: Iterable[tuple[int, list[str]]], limits: TableLimits) -> Grid:
    """`blank` filled with these rows, refused as soon as it passes a limit."""
    rows: list[list[str]] = []
    lines: list[int] = []
    breaks: set[int] = set()
    width, after_empty = 0, False
    for line, cells in numbered:
        row = list(map(str.strip, cells if "".join(cells).isascii() else map(_usual, cells)))
        while row and not row[-1]:
            row.pop()
        if not row:
            after_empty = True
            continue
        if after_empty:
            breaks.add(line)
        width, after_empty = max(width, len(row)), False
        rows.append(row)
        lines.append(line)
        check_size(blank, len(rows), width, limits, line)
    for row in rows:
        row.extend([""] * (width - len(row)))
    return msgspec.structs.replace(blank, rows=rows, lines=lines, breaks=frozenset(breaks))


def _usual(cell: str) -> str:
    """One spelling for text that looks the same, so that a name can be typed as it is seen."""
    return unicodedata.normalize("NFC", cell).replace("\u00a0", " ").strip("\u200b")


def check_size(grid: Grid, height: int, width: int, limits: TableLimits, line: int = 0) -> None:
    if height > limits.rows or width > limits.columns or height * width > limits.cells:
        key = "rows" if height > limits.rows else "columns" if width > limits.columns else "cells"
        cause = f"the table has more than {getattr(limits, key):,} {key}"
        raise grid.refusal(cause, RAISE_LIMIT.format(key), line)


def stored_number(value: float) -> str:
    """A number that its format stored as one, without the noise of its last binary digits."""
    return settle_digits(f"{value:.15g}")


def settle_digits(text: str) -> str:
    """1.234 as 1.2340, which nobody can take for a thousand and more."""
    return f"{text}0" if text[-4:-3] == "." and text[-3:].isdigit() and text.lstrip("-")[0] != "0" else text


def column_letter(index: int) -> str:
    """A spreadsheet's name for a column, counted from 0."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
