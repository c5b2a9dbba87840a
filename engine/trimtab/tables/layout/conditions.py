"""The columns that bind a pick: `must`, `ruled out`, `needs` and `one of`."""

import re
from collections.abc import Sequence
from typing import Any

from trimtab.ranking.gap_names import GapNames
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.normalize import BRACKETS, is_one_of
from trimtab.words import listing

FIELDS = ("must", "out", "needs", "one_of")
_DASHED = re.compile(r"\s[-–—]\s.*", re.DOTALL)
_NUMBERS = re.compile(r"#?\d+(?:[\s,.;]+#?\d+)*")


def field_of(column: Column, headed: str, columns: list[Column], context: Context) -> str:
    """The condition that a column states, if any. Under the same headings, scores stay scores."""
    cells = set(column.cells)
    filled = (cell for cell in cells if not _says_nothing(cell, context))
    if headed in ("must", "out"):
        words = getattr(context.marks, headed)
        return headed if not column.numeric or all(is_one_of(cell, words) for cell in filled) else ""
    if headed == "needs":
        # Some gap needs nothing, so a column with a number in every row scores or counts.
        is_scored = column.scored and all(map(context.cells.is_score, cells))
        return "" if is_scored and len(list(filled)) == len(cells) else headed
    if is_one_of(column.name, context.words.maybe_needs) and not column.scored:
        names = _names(columns, context)
        return "needs" if any(names.find(need) for cell in filled for need in names.split(cell)) else ""
    return headed if headed == "one_of" else ""


def checked(
    field: str, column: Column, values: Sequence[Any], columns: list[Column], context: Context
) -> Sequence[Any]:
    """A condition's values, with each need as an id. One that names no gap stays, for `pick` to refuse."""
    empty = [_says_nothing(cell, context) for cell in column.cells]
    if field == "needs":
        names = _names(columns, context)
        return [() if no else _needs(cell, names) for cell, no in zip(column.cells, empty, strict=True)]
    if field == "one_of":
        return [() if no else groups for groups, no in zip(values, empty, strict=True)]
    unclear = {
        cell[:40] for cell, yes, no in zip(column.cells, values, empty, strict=True) if not (yes or no)
    }
    if unclear:
        context.doubt(
            f"In {column.name}, {listing(sorted(unclear), most=4)} was read as no. Write yes for yes."
        )
    return values


def _says_nothing(cell: str, context: Context) -> bool:
    return context.cells.is_missing(cell) or is_one_of(_DASHED.sub("", cell), context.marks.no)


def _needs(cell: str, names: GapNames) -> tuple[str, ...]:
    """In `F2 (for the history), F4` the brackets hold a remark, unless they are part of a gap's name."""
    needs = names.split(cell)
    if not all(map(names.find, needs)):
        named = [need for need in needs if names.find(need) and BRACKETS.search(need)]
        rest = BRACKETS.sub("", ", ".join(need for need in needs if need not in named)).strip()
        needs = [*named, *(re.split(r"[\s,;]+", rest) if _NUMBERS.fullmatch(rest) else names.split(rest))]
    return tuple(dict.fromkeys(names.find(need) or need for need in needs))


def _names(columns: list[Column], context: Context) -> GapNames:
    """A gap goes by its id, its title, or its number, rank or other key in the table."""
    keys = having(columns, "id")[0].cells
    titles = next((column.cells for column in having(columns, "title")), keys)
    ids = [key or title for key, title in zip(keys, titles, strict=True)]
    labels = (*context.words.numbering, *context.words.id, *context.words.rank)
    numbers = [column.cells for column in columns if is_one_of(column.name, labels)]
    return GapNames(ids, titles, *numbers)
