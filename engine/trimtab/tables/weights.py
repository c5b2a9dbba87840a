"""The criteria's weights: from the flag, a row, the headings or a table of their own, or else equal."""

import math

from trimtab.errors import InputError
from trimtab.ranking.gates import checked_weights
from trimtab.tables.blocks import label
from trimtab.tables.context import Context
from trimtab.tables.folding import mentions, stem
from trimtab.tables.grid import Grid
from trimtab.tables.header import Frame, sample
from trimtab.tables.headings import is_weight_label
from trimtab.tables.numbers import parse_number
from trimtab.tables.orientation import is_whole
from trimtab.tables.reading import Problem
from trimtab.tables.scores import read_scores
from trimtab.tables.slots import Slot, having, named
from trimtab.wording import figure, listing


def borrow_weights(slots: list[Slot], frame: Frame, tables: list[Grid], context: Context) -> None:
    """Take the weights from worked cells, or from another table of the file that lists these criteria."""
    if any(slot.weight for slot in slots) or _worked_weights(slots, context):
        return
    scored = {stem(slot.name): slot for slot in slots if slot.scored}
    for grid in (grid for grid in tables if grid.rows is not frame.grid.rows):
        if len(grid.rows) > context.rules.tables.sample_rows:
            continue
        found = _listed_weights(grid, scored, context)
        if len(found) > 1 and len(found) * 2 > len(scored):
            for slot, (text, line) in found.items():
                slot.weight, slot.weight_line, slot.weight_place = text, line, grid.place(line)
                slot.weight_source = f"another table, {label(grid)}"
            return


def _worked_weights(slots: list[Slot], context: Context) -> bool:
    """In 4 × 3 = 12 and 5 × 3 = 15, the 3 is the criterion's weight."""
    found = {}
    for slot in (slot for slot in slots if slot.numeric):
        cells = [context.cells.read(text) for text in sample(slot.column.cells, context.cells)]
        if len(times := {cell and cell.times for cell in cells}) == 1 and (weight := times.pop()):
            found[slot] = weight
    if len(found) < 2:
        return False
    for slot, weight in found.items():
        slot.weight, slot.weight_source = weight, "the cells"
    return True


def _listed_weights(grid: Grid, scored: dict[str, Slot], context: Context) -> dict[Slot, tuple[str, int]]:
    labelled = (
        at for row in grid.rows[:3] for at, cell in enumerate(row) if cell and is_weight_label(cell, context)
    )
    at = next(labelled, None)
    if at is None and not mentions(grid.name, context.words.weight):
        return {}
    found = {}
    for line, row in zip(grid.lines, grid.rows, strict=True):
        slot = next(filter(None, (scored.get(stem(cell)) for cell in row if cell)), None)
        numbers = [cell for cell in row if context.cells.is_number(cell)]
        if slot and (text := row[at] if at else "".join(numbers[:1])):
            found[slot] = text, line
    return found


def drop_unweighted(slots: list[Slot], frame: Frame, context: Context) -> None:
    """Where the weights are complete without a column, it is not a criterion."""
    criteria, given = having(slots, "criterion"), context.options.weights
    if given is not None:
        listed = [named(criteria + having(slots, "size"), name, "--weights", frame) for name in given]
        unweighted = [slot for slot in criteria if slot not in listed]
        if forgotten := [slot.name for slot in unweighted if slot.numeric or slot.weight]:
            remedy = "Give every criterion one, if only 0, or leave it out with --ignore NAME."
            raise frame.grid.refusal(f"--weights has no weight for {listing(forgotten, most=5)}", remedy)
    elif any(slot.heading.multiplies for slot in criteria):
        for slot in (slot for slot in criteria if not slot.weight):
            slot.weight = "1"
        return
    elif is_whole([slot.weight for slot in having(slots, "criterion", "size")], context):
        unweighted = [slot for slot in criteria if not slot.weight and not slot.kept]
    else:
        unweighted = [
            s for s in criteria if not (s.weight or s.numeric or s.kept) and any(c.weight for c in criteria)
        ]
    for slot in unweighted:
        if mentions(slot.name, context.words.total) or slot.column.headless:
            slot.role = "total"
        else:
            slot.skip("it has no weight")
            context.doubtful = context.doubtful or slot.numeric


def _weights_of(
    criteria: list[Slot], frame: Frame, place: str, context: Context
) -> tuple[list[float], float]:
    """The weights, and what they summed to as written. Those that cannot be used become problems."""
    names = [slot.name for slot in criteria]
    if (given := context.options.weights) is not None:
        by_slot = {named(criteria, name, "--weights", frame): weight for name, weight in given.items()}
        if len(by_slot) < len(given):
            raise frame.grid.refusal("--weights names a criterion twice", "Give each one weight.")
        weights, place, source = [by_slot[slot] for slot in criteria], "--weights", "--weights"
    elif any(slot.weight for slot in criteria):
        weights = [_typed_weight(slot, criteria, context) for slot in criteria]
        source = place or next(slot.weight_source for slot in criteria if slot.weight)
        place = place or next(slot.weight_place for slot in criteria if slot.weight).partition(", column")[0]
    else:
        return [1 / len(criteria)] * len(criteria), float(len(criteria))
    total = sum(sorted(weights))
    if (is_whole(list(map(repr, weights)), context) and total > 2) or total == 100:
        weights = [float(f"{weight / 100:.15g}") for weight in weights]
        source += ", as percentages"
    context.notes.append(f"The weights are from {source}.")
    if any(not problem.gap for problem in context.problems):
        return weights, total
    try:
        scaled = checked_weights(names, weights, context.rules, normalize=context.options.normalize)
    except InputError as error:
        slot = next(
            (slot for slot in criteria if slot.name == error.place and "sum" not in error.cause), None
        )
        context.problems.append(
            Problem(
                criterion=slot.name if slot else "",
                text=slot.weight if slot and given is None else "",
                line=0 if given is not None else (slot or criteria[0]).weight_line,
                place=slot.weight_place if slot and given is None else place,
                cause=error.cause,
                remedy=error.remedy,
            )
        )
        return [weight if math.isfinite(weight) else 0.0 for weight in weights], total
    if context.options.normalize and not is_whole(list(map(repr, weights)), context):
        context.notes.append(f"The weights summed to {figure(total)} and were scaled to 1.")
        return list(scaled), total
    return weights, total


def shares_of(slots: list[Slot], frame: Frame, place: str, context: Context) -> tuple[list[float], float]:
    """The criteria's weights. A criterion that `--per` made the size hands its own to the others."""
    criteria = having(slots, "criterion")
    sizes = [slot for slot in having(slots, "size") if slot.weight and context.options.weights is None]
    weights, total = _weights_of(criteria + sizes, frame, place, context)
    left = math.fsum(weights[: len(criteria)]) if sizes and not context.problems else 0
    if left:
        context.notes.append(f"{sizes[0].name} divides the total, so the other criteria share its weight.")
    return [weight / (left or 1) for weight in weights[: len(criteria)]], total


def _typed_weight(slot: Slot, criteria: list[Slot], context: Context) -> float:
    value = parse_number(slot.weight, context.mark)
    if value is None:
        scores = read_scores([other.weight for other in criteria], "", context)
        value = scores.values.get(slot.weight)
        if scores.legend and (note := f"Among the weights, {scores.legend}.") not in context.notes:
            context.notes.append(note)
    if value is not None:
        return value
    cause = f"the weight {slot.weight[:60]} is not a number" if slot.weight else f"{slot.name} has no weight"
    context.problems.append(
        Problem(
            criterion=slot.name,
            text=slot.weight,
            line=slot.weight_line,
            place=slot.weight_place,
            cause=cause,
            remedy="Give it one there or with --weights, or leave the criterion out with --ignore.",
        )
    )
    return 0.0
