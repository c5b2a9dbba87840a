"""The criteria's weights: from the flag, a row, the headings or a table of their own, or else equal."""

import math
from collections import Counter
from typing import NamedTuple

from trimtab.errors import InputError
from trimtab.ranking.gates import checked_weights
from trimtab.tables.context import Context
from trimtab.tables.grid import Grid
from trimtab.tables.layout.blocks import label
from trimtab.tables.layout.columns import Column, having, is_total, named
from trimtab.tables.layout.groups import flat_weight_list
from trimtab.tables.layout.header import Frame, sample
from trimtab.tables.layout.headings import is_weight_label, only_of
from trimtab.tables.layout.orientation import is_whole
from trimtab.tables.normalize import is_one_of, mentions, stem
from trimtab.tables.numbers import parse_number
from trimtab.tables.result import CellProblem
from trimtab.tables.scores import read_scores
from trimtab.words import figure, listing


class _Listed(NamedTuple):
    name: str
    text: str
    line: int


def borrow_weights(columns: list[Column], frame: Frame, context: Context) -> None:
    """Take the weights from worked cells, or from another table of the file that lists these criteria."""
    if any(column.weight for column in columns) or _worked_weights(columns, context):
        return
    aside = context.words.id + context.words.numbering + context.words.rank
    scored = {
        stem(column.name): column
        for column in columns
        if column.scored and not is_total(column, context) and not is_one_of(column.name, aside)
    }
    unmatched = []
    for grid in (grid for grid in context.tables if grid.rows is not frame.grid.rows):
        if len(grid.rows) > context.rules.tables.sample_rows:
            continue
        is_about = sum(stem(cell) in scored for row in grid.rows for cell in row if cell) > 1
        listed = _listed_weights(flat_weight_list(grid, context) if is_about else grid, scored, context)
        found = _matched(listed, scored)
        if len(found) > 1 and len(found) * 2 > len(scored):
            for column, (_, text, line) in found.items():
                column.weight, column.weight_line, column.weight_place = text, line, grid.place(line)
                column.weight_source = f"another table, {label(grid)}"
            alike = [
                f"{c.name} has that of {w.name}" for c, w in found.items() if stem(w.name) != stem(c.name)
            ]
            if alike:
                context.doubt(f"Of the weights, {listing(alike, most=6)}.")
            return
        is_plain = all(sum(map(context.cells.is_number, row)) < 3 for row in grid.rows)
        if is_plain and is_whole([weight.text for weight in listed], context):
            unmatched.append((grid, listed, bool(found)))
    if context.options.weights is not None or not unmatched:
        return
    grid, listed, partly = unmatched[0]
    names = listing([weight.name[:60] for weight in listed], most=6)
    if partly or len(listed) == len(scored):
        headings = listing([column.name for column in scored.values()], most=6)
        remedy = (
            "Use the same names in both, or give each heading its weight with --weights NAME=0.6,NAME=0.4."
        )
        raise grid.refusal(
            f"the weights are for {names}, but the scores for {headings}", remedy, listed[0].line
        )
    context.doubt(f"The weights in {label(grid)} were not used: they are for {names}.")


def _worked_weights(columns: list[Column], context: Context) -> bool:
    """In 4 × 3 = 12 and 5 × 3 = 15, the 3 is the criterion's weight."""
    found = {}
    for column in (column for column in columns if column.numeric):
        cells = [context.cells.read(text) for text in sample(column.cells, context.cells)]
        if len(times := {cell and cell.times for cell in cells}) == 1 and (weight := times.pop()):
            found[column] = weight
    if len(found) < 2:
        return False
    for column, weight in found.items():
        column.weight, column.weight_source = weight, "the cells"
    return True


def _listed_weights(grid: Grid, scored: dict[str, Column], context: Context) -> list[_Listed]:
    """The names and weights in a table of weights, which runs down, or across in two rows."""
    rows, lines, reader = grid.rows, grid.lines, context.cells
    if len(rows) == 2 and grid.width > 2:
        rows, lines = [list(cells) for cells in zip(*rows, strict=True)], [lines[-1]] * grid.width
    labelled = (
        at for row in rows[:3] for at, cell in enumerate(row) if cell and is_weight_label(cell, context)
    )
    at = next(labelled, None)
    if at is None and not mentions(grid.name, context.words.weight):
        return []
    listed = []
    for line, row in zip(lines, rows, strict=True):
        known = [cell for cell in row if cell and stem(cell) in scored]
        texts = [cell for cell in row if reader.is_text(cell) and not only_of(cell, context.words.summary)]
        text = row[at] if at else next(filter(reader.is_number, row), "")
        if text and (known or (texts and reader.is_number(text))):
            listed.append(_Listed((known or texts)[0], text, line))
    return listed


def _matched(listed: list[_Listed], scored: dict[str, Column]) -> dict[Column, _Listed]:
    """By name, and then where just one name abbreviates the other: `Maint.` for `Ease of maintenance`."""
    found = {scored[stem(weight.name)]: weight for weight in listed if stem(weight.name) in scored}
    pairs = [
        (column, weight)
        for weight in listed
        if stem(weight.name) not in scored
        for name, column in scored.items()
        if column not in found and (_shortens(name, stem(weight.name)) or _shortens(stem(weight.name), name))
    ]
    uses = Counter(part for pair in pairs for part in pair)
    return found | {column: weight for column, weight in pairs if uses[column] == uses[weight] == 1}


def _shortens(short: str, long: str) -> bool:
    words = long.split()
    if len(words) > 1 and short == "".join(word[0] for word in words):
        return True
    return all(
        any(word == part or (part[2:] and word.startswith(part)) for word in words) for part in short.split()
    )


def drop_unweighted(columns: list[Column], frame: Frame, context: Context) -> None:
    """Where the weights are complete without a column, it is not a criterion."""
    criteria, given = having(columns, "criterion"), context.options.weights
    if given is not None:
        listed = [named(criteria + having(columns, "size"), name, "--weights", frame) for name in given]
        unweighted = [column for column in criteria if column not in listed]
        if forgotten := [column.name for column in unweighted if column.numeric or column.weight]:
            remedy = "Give every criterion one, if only 0, or leave it out with --ignore NAME."
            raise frame.grid.refusal(f"--weights has no weight for {listing(forgotten, most=5)}", remedy)
    elif any(column.heading.multiplies for column in criteria):
        for column in (column for column in criteria if not column.weight):
            column.weight = "1"
        return
    elif is_whole([column.weight for column in having(columns, "criterion", "size")], context):
        unweighted = [column for column in criteria if not column.weight and not column.kept]
    else:
        any_weight = any(column.weight for column in criteria)
        unweighted = [
            column
            for column in criteria
            if any_weight and not (column.weight or column.numeric or column.kept)
        ]
    for column in unweighted:
        if mentions(column.name, context.words.total) or column.headless:
            column.role = "total"
        else:
            column.skip("it has no weight")
            context.doubtful = context.doubtful or column.numeric


def _weights_of(
    criteria: list[Column], frame: Frame, place: str, context: Context
) -> tuple[list[float], float]:
    """The weights, and what they summed to as written. Those that cannot be used become problems."""
    names = [column.name for column in criteria]
    if (given := context.options.weights) is not None:
        by_column = {named(criteria, name, "--weights", frame): weight for name, weight in given.items()}
        if len(by_column) < len(given):
            raise frame.grid.refusal("--weights names a criterion twice", "Give each one weight.")
        weights, place, source = ([by_column[column] for column in criteria], "--weights", "--weights")
    elif any(column.weight for column in criteria):
        weights = [_typed_weight(column, criteria, context) for column in criteria]
        first = next(column for column in criteria if column.weight)
        source = place or first.weight_source
        place = place or first.weight_place.partition(", column")[0]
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
        column = next(
            (column for column in criteria if column.name == error.place and "sum" not in error.cause), None
        )
        context.problems.append(
            CellProblem(
                criterion=column.name if column else "",
                text=column.weight if column and given is None else "",
                line=0 if given is not None else (column or criteria[0]).weight_line,
                place=column.weight_place if column and given is None else place,
                cause=error.cause,
                remedy=error.remedy,
            )
        )
        return [weight if math.isfinite(weight) else 0.0 for weight in weights], total
    if context.options.normalize and not is_whole(list(map(repr, weights)), context):
        context.notes.append(f"The weights summed to {figure(total)} and were scaled to 1.")
        return list(scaled), total
    return weights, total


def shares_of(columns: list[Column], frame: Frame, place: str, context: Context) -> tuple[list[float], float]:
    """The criteria's weights. A criterion that `--per` made the size hands its own to the others."""
    criteria = having(columns, "criterion")
    sizes = [
        column for column in having(columns, "size") if column.weight and context.options.weights is None
    ]
    weights, total = _weights_of(criteria + sizes, frame, place, context)
    left = math.fsum(weights[: len(criteria)]) if sizes and not context.problems else 0
    if left:
        context.notes.append(f"{sizes[0].name} divides the total, so the other criteria share its weight.")
    return [weight / (left or 1) for weight in weights[: len(criteria)]], total


def _typed_weight(column: Column, criteria: list[Column], context: Context) -> float:
    value = parse_number(column.weight, context.mark)
    if value is None:
        scores = read_scores([other.weight for other in criteria], "", context)
        value = scores.values.get(column.weight)
        if scores.legend and (note := f"Among the weights, {scores.legend}.") not in context.notes:
            context.notes.append(note)
    if value is not None:
        return value
    cause = (
        f"the weight {column.weight[:60]} is not a number"
        if column.weight
        else f"{column.name} has no weight"
    )
    context.problems.append(
        CellProblem(
            criterion=column.name,
            text=column.weight,
            line=column.weight_line,
            place=column.weight_place,
            cause=cause,
            remedy="Give it one there or with --weights, or leave the criterion out with --ignore.",
        )
    )
    return 0.0
