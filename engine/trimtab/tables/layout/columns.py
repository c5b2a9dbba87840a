"""A column with what its heading and the rows about the criteria say of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from trimtab.tables.context import Context, one_named
from trimtab.tables.layout.header import Frame, RawColumn, sample
from trimtab.tables.layout.headings import (
    ColumnHeading,
    direction_of,
    is_weight_label,
    only_of,
    parse_heading,
    scale_of,
)
from trimtab.tables.layout.rows import CriteriaRow
from trimtab.tables.normalize import matching
from trimtab.tables.numbers import parse_number

Role = Literal[
    "open", "id", "title", "person", "criterion", "size", "amount", "field", "rationale", "total", "skipped"
]
"""A `size` divides the total. An `amount` is one of the board's sizes, which only a budget reads."""


@dataclass(eq=False)
class Column:
    """A column, and what has been found out about it so far."""

    raw: RawColumn
    heading: ColumnHeading
    name: str
    scored: bool
    numeric: bool
    weight: str = ""
    weight_source: str = "the headings"
    weight_place: str = ""
    weight_line: int = 0
    cost: bool | None = None
    scale: tuple[float, float] | None = None
    description: str = ""
    labels: bool = False
    """Whether the row of weights has its label here, where the other rows have their names."""
    kept: bool = False
    role: Role = "open"
    detail: str = ""
    """The field that it fills, the criterion that it explains, or why it is skipped."""
    words: dict[str, float] | None = None
    percent: bool = False
    budgeted: bool = False
    """Whether a budget names it, so that a blank in it is no fault."""

    @property
    def cells(self) -> Sequence[str]:
        return self.raw.cells

    @property
    def headless(self) -> bool:
        return self.raw.headless

    def skip(self, why: str) -> None:
        self.role, self.detail = "skipped", why


def having(columns: list[Column], *roles: Role) -> list[Column]:
    return [column for column in columns if column.role in roles]


def named(columns: list[Column], name: str, flag: str, frame: Frame) -> Column:
    """The column that a flag names, by its heading with or without the marks in it."""
    by_name = {column.raw.heading: column for column in columns}
    by_name |= {column.name: column for column in columns}
    found = {by_name[text] for text in matching(name, by_name)}
    if len(found) == 1:
        return found.pop()
    return by_name[one_named(name, (column.name for column in columns), flag, frame.grid.file)]


def columns_of(frame: Frame, about: dict[str, CriteriaRow], context: Context) -> list[Column]:
    columns = [_column_at(frame, at, about, context) for at in range(len(frame.columns))]
    scored = [column for column in columns if column.scored and not is_total(column, context)]
    marked = [column for column in scored if column.heading.weight]
    # (5) on every heading is the top of a scale, and on a few of them it is part of a name.
    if any(column.heading.bare for column in marked) and not _bare_weights(scored, context):
        for column in columns:
            if column.heading.bare:
                column.name = column.raw.heading
                if column.weight == column.heading.weight:
                    column.weight = ""
    return columns


def _bare_weights(scored: list[Column], context: Context) -> bool:
    weights = [column.heading.weight for column in scored if column.heading.weight]
    total = sum(parse_number(weight) or 0 for weight in weights)
    return len(weights) > 1 and (total == 100 or (len(set(weights)) > 1 and len(weights) * 2 > len(scored)))


def _column_at(frame: Frame, at: int, about: dict[str, CriteriaRow], context: Context) -> Column:
    raw, reader = frame.columns[at], context.cells
    heading = ColumnHeading(raw.heading) if raw.headless else parse_heading(raw.heading, context)
    cells = sample(raw.cells, reader)
    scored = reader.holds_scores(cells)
    column = Column(raw, heading, heading.name, scored, scored and any(map(reader.is_number, cells)))
    column.cost, column.scale = heading.cost, heading.scale
    column.weight, column.weight_line = heading.weight, raw.line or frame.header_line
    column.weight_place = frame.grid.place(column.weight_line, "" if raw.line else raw.heading)
    if weights := about.get("weight"):
        _take_weight(column, weights, at, frame, context)
    if "direction" in about and (cost := direction_of(about["direction"].cells[at], context)) is not None:
        column.cost = cost
    column.scale = ("scale" in about and scale_of(about["scale"].cells[at])) or column.scale
    column.description = about["description"].cells[at] if "description" in about else ""
    return column


def _take_weight(column: Column, weights: CriteriaRow, at: int, frame: Frame, context: Context) -> None:
    reader, typed, headed = context.cells, weights.cells[at], column.heading.weight
    column.labels = bool(typed) and is_weight_label(typed, context)
    given = not (reader.is_missing(typed) or column.labels) and (
        column.scored or reader.is_number(typed) or reader.is_near(typed)
    )
    if given or not headed:
        column.weight_place, column.weight_line = weights.places[at], weights.lines[at]
    if not given:
        return
    above, below = (parse_number(text, context.mark) or 0 for text in (headed, typed))
    if headed and not column.heading.bare and all(round(above * times - below, 9) for times in (1, 100)):
        cause = f"{column.name} has the weight {typed}, but {headed} in its heading"
        raise frame.grid.refusal(cause, "Keep one of the two.", weights.lines[at], column.raw.heading)
    column.weight = typed


def is_total(column: Column, context: Context) -> bool:
    words = context.words
    return only_of(column.name, words.total + words.derived + words.summary, words.total)
