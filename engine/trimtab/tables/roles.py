"""What each column is for: a name, a criterion, a part of the gap's record, a total, or nothing."""

from trimtab.tables.context import Context
from trimtab.tables.folding import fold, is_one_of, matching, mentions
from trimtab.tables.header import Frame, sample
from trimtab.tables.headings import companion_of, only_of
from trimtab.tables.numbers import parse_number
from trimtab.tables.slots import Slot, having, is_total, named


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
    scored = {fold(slot.name): slot for slot in slots if slot.scored or slot.weight}
    for slot in having(slots, "open"):
        _settle(slot, slots, scored, frame, context)
    if not having(slots, "criterion"):
        # A sheet that nobody has scored yet, or one whose only numbers are called Score.
        empty = [
            slot for slot in having(slots, "skipped") if slot.detail == "empty" and not slot.column.headless
        ]
        for slot in empty or [slot for slot in having(slots, "total") if slot.scored][:1]:
            slot.role, slot.detail = "criterion", ""


def _holds_the_sum(slot: Slot, weighted: list[Slot], context: Context) -> bool:
    """Under Total, the row of weights often has their sum."""
    if not mentions(slot.name, context.words.total + context.words.summary) and not slot.column.headless:
        return False
    others = sum(parse_number(other.weight, context.mark) or 0 for other in weighted if other is not slot)
    own = parse_number(slot.weight, context.mark) or 0
    as_much = round(own - others, 6) == 0 and len(weighted) > 2
    return as_much or (is_total(slot, context) and (own in (1, 100) or own >= others or not own))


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

    def is_likely(slot: Slot) -> bool:
        """Names differ from each other and come before the scores."""
        plausible = slot in titles or not (slot.scored or is_one_of(slot.name, known))
        return plausible and slots.index(slot) < first_score and _distinct(slot)

    def fit(slot: Slot) -> tuple[bool, ...]:
        titled = slot in titles
        return (
            is_likely(slot),
            titled and _distinct(slot),
            titled,
            _distinct(slot),
            mentions(slot.name, words.title),
        )

    title = max(texts, key=fit, default=None)
    if having(slots, "id"):
        if title and (title in titles or (is_likely(title) and not context.options.name_column)):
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


def _settle(slot: Slot, slots: list[Slot], others: dict[str, Slot], frame: Frame, context: Context) -> None:
    words, cells = context.words, slot.column.cells
    field = next((field for field, names in words.fields.items() if is_one_of(slot.name, names)), "")
    # Evidence may be a criterion, but not without a weight where the others have one.
    is_text = not slot.numeric or any(other.weight for other in slots)
    if is_text and (explained := others.get(companion_of(slot.name, words.rationale))):
        slot.role, slot.detail = "rationale", explained.name
    elif field and is_text and not any(s.role == "field" and s.detail == field for s in slots):
        slot.role, slot.detail = "field", field
    elif is_total(slot, context):
        slot.role = "total"
    elif (
        only_of(slot.name, words.total + words.derived + words.rank)
        or is_one_of(slot.name, words.weighted)
        or _ranks_by(slot, context)
    ):
        slot.skip("it follows from the scores")
    elif (
        is_one_of(slot.name, words.numbering + words.id)
        or is_one_of(fold(slot.name).rpartition(" ")[2], words.id_endings)
        or cells == having(slots, "id")[0].column.cells
        or _counts_rows(slot, slots)
    ):
        slot.skip("numbering")
    elif (beside := companion_of(slot.name, words.weighted)) and any(
        beside in (name, companion_of(name, words.score)) for name in others if name != fold(slot.name)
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
