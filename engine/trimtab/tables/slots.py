"""A column with what its heading and the rows about the criteria say of it."""

from dataclasses import dataclass
from typing import Literal

from trimtab.tables.context import Context, one_named
from trimtab.tables.folding import matching
from trimtab.tables.header import Column, Frame, sample
from trimtab.tables.headings import (
    Heading,
    direction_of,
    is_weight_label,
    only_of,
    parse_heading,
    scale_of,
)
from trimtab.tables.numbers import parse_number
from trimtab.tables.rows import About

Role = Literal["open", "id", "title", "criterion", "size", "field", "rationale", "total", "skipped"]


@dataclass(eq=False)
class Slot:
    """A column, and what has been found out about it so far."""

    column: Column
    heading: Heading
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


def having(slots: list[Slot], *roles: Role) -> list[Slot]:
    return [slot for slot in slots if slot.role in roles]


def named(slots: list[Slot], name: str, flag: str, frame: Frame) -> Slot:
    """The column that a flag names, by its heading with or without the marks in it."""
    by_name = {text: slot for slot in slots for text in (slot.column.heading,)} | {
        slot.name: slot for slot in slots
    }
    found = {by_name[text] for text in matching(name, by_name)}
    if len(found) == 1:
        return found.pop()
    return by_name[one_named(name, (slot.name for slot in slots), flag, frame.grid.file)]


def slots_of(frame: Frame, about: dict[str, About], context: Context) -> list[Slot]:
    slots = [_slot(frame, at, about, context) for at in range(len(frame.columns))]
    scored = [slot for slot in slots if slot.scored and not is_total(slot, context)]
    marked = [slot for slot in scored if slot.heading.weight]
    # (5) on every heading is the top of a scale, and on a few of them it is part of a name.
    if any(slot.heading.bare for slot in marked) and not _bare_weights(scored, context):
        for slot in (slot for slot in slots if slot.heading.bare):
            slot.name, slot.weight = (
                slot.column.heading,
                "" if slot.weight == slot.heading.weight else slot.weight,
            )
    return slots


def _bare_weights(scored: list[Slot], context: Context) -> bool:
    weights = [slot.heading.weight for slot in scored if slot.heading.weight]
    total = sum(parse_number(weight) or 0 for weight in weights)
    return len(weights) > 1 and (total == 100 or (len(set(weights)) > 1 and len(weights) * 2 > len(scored)))


def _slot(frame: Frame, at: int, about: dict[str, About], context: Context) -> Slot:
    column, reader = frame.columns[at], context.cells
    heading = Heading(column.heading) if column.headless else parse_heading(column.heading, context)
    cells = sample(column.cells, reader)
    scored = reader.holds_scores(cells)
    slot = Slot(column, heading, heading.name, scored, scored and any(map(reader.is_number, cells)))
    slot.cost, slot.scale = heading.cost, heading.scale
    slot.weight, slot.weight_line = heading.weight, column.line or frame.header_line
    slot.weight_place = frame.grid.place(slot.weight_line, "" if column.line else column.heading)
    if weights := about.get("weight"):
        _take_weight(slot, weights, at, frame, context)
    if "direction" in about and (cost := direction_of(about["direction"].cells[at], context)) is not None:
        slot.cost = cost
    slot.scale = ("scale" in about and scale_of(about["scale"].cells[at])) or slot.scale
    slot.description = about["description"].cells[at] if "description" in about else ""
    return slot


def _take_weight(slot: Slot, weights: About, at: int, frame: Frame, context: Context) -> None:
    reader, typed, headed = context.cells, weights.cells[at], slot.heading.weight
    slot.labels = bool(typed) and is_weight_label(typed, context)
    given = not (reader.is_missing(typed) or slot.labels) and (
        slot.scored or reader.is_number(typed) or reader.is_near(typed)
    )
    if given or not headed:
        slot.weight_place, slot.weight_line = weights.places[at], weights.lines[at]
    if not given:
        return
    above, below = (parse_number(text, context.mark) or 0 for text in (headed, typed))
    if headed and not slot.heading.bare and all(round(above * times - below, 9) for times in (1, 100)):
        cause = f"{slot.name} has the weight {typed}, but {headed} in its heading"
        raise frame.grid.refusal(cause, "Keep one of the two.", weights.lines[at], slot.column.heading)
    slot.weight = typed


def is_total(slot: Slot, context: Context) -> bool:
    words = context.words
    return only_of(slot.name, words.total + words.derived + words.summary, words.total)
