"""A column with what its heading and the rows about the criteria say of it."""

from dataclasses import dataclass
from typing import Literal

from trimtab.tables.context import Context, one_named
from trimtab.tables.layout.header import Column, Frame, sample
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

Role = Literal["open", "id", "title", "criterion", "size", "field", "rationale", "total", "skipped"]


@dataclass(eq=False)
class ColumnInfo:
    """A column, and what has been found out about it so far."""

    column: Column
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

    def skip(self, why: str) -> None:
        self.role, self.detail = "skipped", why


def having(column_infos: list[ColumnInfo], *roles: Role) -> list[ColumnInfo]:
    return [column_info for column_info in column_infos if column_info.role in roles]


def named(column_infos: list[ColumnInfo], name: str, flag: str, frame: Frame) -> ColumnInfo:
    """The column that a flag names, by its heading with or without the marks in it."""
    by_name = {
        text: column_info for column_info in column_infos for text in (column_info.column.heading,)
    } | {column_info.name: column_info for column_info in column_infos}
    found = {by_name[text] for text in matching(name, by_name)}
    if len(found) == 1:
        return found.pop()
    return by_name[one_named(name, (column_info.name for column_info in column_infos), flag, frame.grid.file)]


def column_infos_of(frame: Frame, about: dict[str, CriteriaRow], context: Context) -> list[ColumnInfo]:
    column_infos = [_column_info(frame, at, about, context) for at in range(len(frame.columns))]
    scored = [
        column_info
        for column_info in column_infos
        if column_info.scored and not is_total(column_info, context)
    ]
    marked = [column_info for column_info in scored if column_info.heading.weight]
    # (5) on every heading is the top of a scale, and on a few of them it is part of a name.
    if any(column_info.heading.bare for column_info in marked) and not _bare_weights(scored, context):
        for column_info in (column_info for column_info in column_infos if column_info.heading.bare):
            column_info.name, column_info.weight = (
                column_info.column.heading,
                "" if column_info.weight == column_info.heading.weight else column_info.weight,
            )
    return column_infos


def _bare_weights(scored: list[ColumnInfo], context: Context) -> bool:
    weights = [column_info.heading.weight for column_info in scored if column_info.heading.weight]
    total = sum(parse_number(weight) or 0 for weight in weights)
    return len(weights) > 1 and (total == 100 or (len(set(weights)) > 1 and len(weights) * 2 > len(scored)))


def _column_info(frame: Frame, at: int, about: dict[str, CriteriaRow], context: Context) -> ColumnInfo:
    column, reader = frame.columns[at], context.cells
    heading = ColumnHeading(column.heading) if column.headless else parse_heading(column.heading, context)
    cells = sample(column.cells, reader)
    scored = reader.holds_scores(cells)
    column_info = ColumnInfo(
        column, heading, heading.name, scored, scored and any(map(reader.is_number, cells))
    )
    column_info.cost, column_info.scale = heading.cost, heading.scale
    column_info.weight, column_info.weight_line = heading.weight, column.line or frame.header_line
    column_info.weight_place = frame.grid.place(
        column_info.weight_line, "" if column.line else column.heading
    )
    if weights := about.get("weight"):
        _take_weight(column_info, weights, at, frame, context)
    if "direction" in about and (cost := direction_of(about["direction"].cells[at], context)) is not None:
        column_info.cost = cost
    column_info.scale = ("scale" in about and scale_of(about["scale"].cells[at])) or column_info.scale
    column_info.description = about["description"].cells[at] if "description" in about else ""
    return column_info


def _take_weight(
    column_info: ColumnInfo, weights: CriteriaRow, at: int, frame: Frame, context: Context
) -> None:
    reader, typed, headed = context.cells, weights.cells[at], column_info.heading.weight
    column_info.labels = bool(typed) and is_weight_label(typed, context)
    given = not (reader.is_missing(typed) or column_info.labels) and (
        column_info.scored or reader.is_number(typed) or reader.is_near(typed)
    )
    if given or not headed:
        column_info.weight_place, column_info.weight_line = weights.places[at], weights.lines[at]
    if not given:
        return
    above, below = (parse_number(text, context.mark) or 0 for text in (headed, typed))
    if headed and not column_info.heading.bare and all(round(above * times - below, 9) for times in (1, 100)):
        cause = f"{column_info.name} has the weight {typed}, but {headed} in its heading"
        raise frame.grid.refusal(cause, "Keep one of the two.", weights.lines[at], column_info.column.heading)
    column_info.weight = typed


def is_total(column_info: ColumnInfo, context: Context) -> bool:
    words = context.words
    return only_of(column_info.name, words.total + words.derived + words.summary, words.total)
