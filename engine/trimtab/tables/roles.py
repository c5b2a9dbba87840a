"""What each column is for: a name, a criterion, a part of the gap's record, a total, or nothing."""

from dataclasses import dataclass
from typing import Literal

from trimtab.tables.context import Context, one_named
from trimtab.tables.folding import fold, is_one_of, matching, mentions
from trimtab.tables.header import Column, Frame, sample
from trimtab.tables.headings import (
    Heading,
    companion_of,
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
    scored = [slot for slot in slots if slot.scored and not _is_total(slot, context)]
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


def assign_roles(slots: list[Slot], frame: Frame, context: Context) -> None:
    options = context.options
    if options.name_column and frame.across is None:
        named(slots, options.name_column, "--name-column", frame).role = "id"
    asked = [(name, "--weights") for name in options.weights or ()] + [
        (name, "--cost") for name in options.cost
    ]
    for name, flag in [*asked, *([(options.per, "--per")] if options.per else [])]:
        named(having(slots, "open"), name, flag, frame).kept = True
    for name in options.keep:
        found = [slot for slot in slots if matching(name, [slot.name, slot.column.heading])]
        for slot in [slot for slot in found if slot.weight] or [slot for slot in found if not slot.labels][
            -1:
        ]:
            slot.kept = slot.kept or bool(slot.weight) or slot.scored or slot is not slots[0]
    weighted = [slot for slot in slots if slot.weight]
    for slot in having(slots, "open"):
        if slot.kept or (slot.weight and not _holds_the_sum(slot, weighted, context)):
            slot.role = "criterion"
    _find_names(slots, frame, context)
    for slot in having(slots, "open"):
        _settle(slot, slots, frame, context)
    if not having(slots, "criterion"):
        # A sheet that nobody has scored yet, or one whose only numbers are called Score.
        empty = [
            slot for slot in having(slots, "skipped") if slot.detail == "empty" and not slot.column.headless
        ]
        for slot in empty or [slot for slot in having(slots, "total") if slot.scored][:1]:
            slot.role, slot.detail = "criterion", ""


def _is_total(slot: Slot, context: Context) -> bool:
    words = context.words
    return only_of(slot.name, words.total + words.derived + words.summary, words.total)


def _holds_the_sum(slot: Slot, weighted: list[Slot], context: Context) -> bool:
    """Under Total, the row of weights often has their sum."""
    if not mentions(slot.name, context.words.total + context.words.summary) and not slot.column.headless:
        return False
    others = sum(parse_number(other.weight, context.mark) or 0 for other in weighted if other is not slot)
    own = parse_number(slot.weight, context.mark) or 0
    as_much = round(own - others, 6) == 0 and len(weighted) > 2
    return as_much or (_is_total(slot, context) and (own in (1, 100) or own >= others or not own))


def _find_names(slots: list[Slot], frame: Frame, context: Context) -> None:
    words = context.words
    free = [slot for slot in having(slots, "open") if any(slot.column.cells) or slot is slots[0]]
    if frame.across is not None:
        slots[0].role = "id"
        free = [
            slot for slot in free if slot is not slots[0] and is_one_of(slot.name, words.id + words.title)
        ]
    texts = [slot for slot in free if not slot.numeric]
    texts = [slot for slot in texts if any(slot.column.cells)] or texts
    keys = [slot for slot in free if is_one_of(slot.name, words.id) and any(slot.column.cells)]
    keys += [slot for slot in texts if is_one_of(slot.name, words.numbering) and _distinct(slot)]
    titles = [slot for slot in texts if is_one_of(slot.name, words.title)]
    # In `gap, title` the first is the key; in `Epic, Story` it is a group.
    if (
        len(titles) > 1
        and not keys
        and _distinct(titles[0])
        and not mentions(titles[0].name, words.title[:2])
    ):
        keys = titles[:1] if any(is_one_of(slot.name, words.title[:2]) for slot in titles[1:]) else []
    if not having(slots, "id") and keys:
        key = next((slot for slot in keys if not slot.numeric), keys[0])
        key.role = "id"
    texts = [slot for slot in texts if slot.role == "open"]
    first_score = next(
        (at for at, slot in enumerate(slots) if slot.scored and slot.role != "id" and at), len(slots)
    )
    known = (
        *words.aside,
        *words.rationale,
        *words.numbering,
        *(w for each in words.fields.values() for w in each),
    )

    def fit(slot: Slot) -> tuple[bool, ...]:
        titled = is_one_of(slot.name, words.title)
        likely = not is_one_of(slot.name, known) and not slot.scored
        leading = slots.index(slot) < first_score
        return (
            titled and _distinct(slot),
            titled,
            likely and leading,
            _distinct(slot),
            mentions(slot.name, words.title),
        )

    title = max(texts, key=fit, default=None)
    if having(slots, "id"):
        if title and (
            fit(title)[1] or (fit(title)[2] and _distinct(title) and not context.options.name_column)
        ):
            title.role = "title"
    elif title and (not title.scored or not _numeric_name(free, context)):
        title.role = "id"
    elif number := _numeric_name(free, context):
        number.role = "id"
    else:
        remedy = "Add a column of names, or say which it is with --name-column."
        raise frame.grid.refusal("no column names the gaps", remedy, frame.header_line)


def _numeric_name(slots: list[Slot], context: Context) -> Slot | None:
    words = context.words
    return next(
        (
            s
            for s in slots
            if is_one_of(s.name, words.title + words.numbering) or s.column.headless or s.labels
        ),
        None,
    )


def _distinct(slot: Slot) -> bool:
    """Whether nearly all its cells differ. One repeat is a fault to report, not a reason to pass it by."""
    cells = slot.column.cells
    return len(set(cells) - {""}) * 4 >= len(cells) * 3


def _settle(slot: Slot, slots: list[Slot], frame: Frame, context: Context) -> None:
    words, cells = context.words, slot.column.cells
    others = {
        fold(other.name): other for other in slots if other is not slot and (other.scored or other.weight)
    }
    field = next((field for field, names in words.fields.items() if is_one_of(slot.name, names)), "")
    # Evidence may be a criterion, but not without a weight where the others have one.
    is_text = not slot.numeric or any(other.weight for other in slots)
    if is_text and (explained := others.get(companion_of(slot.name, words.rationale))):
        slot.role, slot.detail = "rationale", explained.name
    elif field and is_text and not any(s.role == "field" and s.detail == field for s in slots):
        slot.role, slot.detail = "field", field
    elif _is_total(slot, context):
        slot.role = "total"
    elif (
        only_of(slot.name, words.total + words.derived + words.rank)
        or is_one_of(slot.name, words.weighted)
        or _ranks_by(slot, context)
    ):
        slot.skip("it follows from the scores")
    elif (
        is_one_of(slot.name, words.numbering + words.id)
        or cells == having(slots, "id")[0].column.cells
        or _counts_rows(slot, slots)
    ):
        slot.skip("numbering")
    elif (beside := companion_of(slot.name, words.weighted)) and any(
        beside in (name, companion_of(name, words.score)) for name in others
    ):
        slot.skip("a score times its weight")
    elif is_one_of(slot.name, words.aside):
        slot.skip("not a criterion" if slot.scored else "text")
    elif all(map(context.cells.is_missing, sample(cells, context.cells))):
        slot.skip("empty")
    elif not slot.scored:
        slot.skip("text")
    elif slot.column.headless and frame.across is None and (hole := _overflow(slot, slots)) is not None:
        remedy = (
            f"Quote a cell that holds the separator, or leave the column out with --ignore {slot.name[1:-1]}."
        )
        raise frame.refusal("this row has more cells than there are headings", remedy, hole)
    else:
        slot.role = "criterion"


def _ranks_by(slot: Slot, context: Context) -> bool:
    """`ICE rank`, with places in it; `Market position` with scores from 1 to 5 is a criterion."""
    if not slot.numeric or not companion_of(slot.name, context.words.rank):
        return False
    places = sorted(parse_number(cell.partition(" ")[0]) or 0 for cell in slot.column.cells)
    return all(place == at or (at > 1 and place == places[at - 2]) for at, place in enumerate(places, 1))


def _overflow(slot: Slot, slots: list[Slot]) -> int | None:
    """The first row that runs past the headings, when not all do: its cells have probably slipped."""
    cells = slot.column.cells
    if all(cells) or not all(later.column.headless for later in slots[slots.index(slot) :]):
        return None
    return next(row for row, cell in enumerate(cells) if cell)


def _counts_rows(slot: Slot, slots: list[Slot]) -> bool:
    """1, 2, 3 to the left of the names, when the scores are to their right."""
    names = min(slots.index(name) for name in having(slots, "id", "title"))
    if slots.index(slot) > names or not slot.numeric or not any(later.scored for later in slots[names + 1 :]):
        return False
    numbers = [parse_number(cell.rstrip(".)")) or 0 for cell in slot.column.cells if cell]
    return slot.column.headless or numbers == sorted(set(numbers))
