"""Columns of amounts for a budget: which they are, and their figures, such as `3d`, `1w` or a blank."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from trimtab.ranking.board import Board, Size
from trimtab.ranking.pick.budgets import COUNT
from trimtab.rules import Rules
from trimtab.tables.cells import CellReader
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import Frame
from trimtab.tables.normalize import fold, matching, mentions
from trimtab.tables.options import DecimalMark
from trimtab.tables.result import CellProblem
from trimtab.tables.scores import Scores, read_scores, settle_decimal_mark
from trimtab.words import figure, listing


def take_named(columns: list[Column], context: Context) -> None:
    """The columns that budgets name. One that counts in the ranking goes on doing so."""
    candidates = having(columns, "criterion", "size", "amount", "total", "skipped")
    for name in context.options.sizes:
        meant = columns_named(name, [column.name for column in candidates])
        for column in candidates:
            column.budgeted |= column.name in meant or name == column.raw.heading
    weighted = context.options.weights is not None or any(column.weight for column in candidates)
    for column in candidates:
        if column.budgeted and not _is_ranked(column, weighted, context):
            column.role = "amount"


def columns_named(name: str, headings: Sequence[str]) -> list[str]:
    """As for any flag; or else `days` means the one heading with that word, such as `Effort (days)`."""
    worded = [heading for heading in headings if fold(name) in fold(heading).split()]
    return matching(name, headings) or (worded if len(worded) == 1 and fold(name) != COUNT else [])


def _is_ranked(column: Column, weighted: bool, context: Context) -> bool:
    if column.role != "criterion":
        return column.role == "size"
    if weighted:
        given = context.options.weights
        return bool(column.weight if given is None else any(matching(name, [column.name]) for name in given))
    cells = list(map(context.cells.read, column.cells))
    return bool(column.cost) or all(cell and not cell.unit for cell in cells)


def spot_sizes(columns: list[Column], context: Context) -> None:
    """A column such as Days that the weights or the scheme have left over."""
    for column in having(columns, "skipped"):
        is_left_over = column.detail == "it has no weight" or column.detail.startswith("not a part of")
        if is_left_over and column.numeric and mentions(column.name, context.words.sizes):
            column.role = "amount"


def with_sizes(
    board: Board, columns: list[Column], frame: Frame, declared: Sequence[Size], context: Context
) -> Board:
    """The board with the figures of its columns of amounts. A typo is a fault only under a budget."""
    amounts = having(columns, "amount")
    if not amounts:
        return board
    if budgeted := [column.raw for column in amounts if column.budgeted]:
        known = [column.raw for column in having(columns, "criterion") if column.numeric]
        settle_decimal_mark(frame, [*known, *budgeted], (column.weight for column in columns), context)
        context.notes = list(dict.fromkeys(context.notes))
    sizes, figures = [], [dict[str, float]() for _ in board.gaps]
    ranges = [dict(gap.ranges) for gap in board.gaps]
    for column in amounts:
        found, unit = _amounts(column.name, column.cells, context)
        if found.ranges:
            context.notes.append(
                f"In {column.name}, a range such as {min(found.ranges)} counts by its middle."
            )
        sizes.append(next((size for size in declared if size.name == column.name), Size(column.name, unit)))
        for row, (gap, text) in enumerate(zip(board.gaps, column.cells, strict=True)):
            if text in found.values:
                figures[row][column.name] = found.values[text]
                ranges[row] |= {column.name: found.ranges[text]} if text in found.ranges else {}
            elif text in found.faults and column.budgeted and not gap.closed:
                context.problems.append(
                    CellProblem(
                        gap=gap.id,
                        criterion=column.name,
                        text=text,
                        line=frame.line(row, column.raw),
                        place=frame.place(row, column.raw),
                        cause=f"the {column.name} of {gap.id} is {text[:60]}, which {found.faults[text]}",
                        remedy="Correct the cell, or empty it to leave the gap out.",
                    )
                )
        if found.faults and not column.budgeted:
            unread = listing([text[:40] for text in found.faults], most=4)
            context.notes.append(f"In {column.name}, {unread} could not be read as a size.")
    gaps = (
        replace(gap, sizes=own, ranges=ends)
        for gap, own, ends in zip(board.gaps, figures, ranges, strict=True)
    )
    return replace(board, gaps=tuple(gaps), sizes=tuple(sizes))


def _amounts(name: str, texts: Sequence[str], context: Context) -> tuple[Scores, str]:
    reader, hours = context.cells, context.marks.hours
    found = read_scores(texts, name, context)
    if found.legend:
        context.notes.append(f"In {name}, {found.legend}.")
    cells = filter(None, map(reader.read, texts))
    units = Counter(cell.unit for cell in cells if cell.unit and reader.is_measure(cell.unit))
    unit = max(units, key=units.__getitem__, default="")
    if unit not in hours or not set(units) <= set(hours):
        return found, unit
    mixed = len({hours[other] for other in units}) > 1
    # A bare number is in the unit of the heading, if that names one.
    headed = named_unit(name, context.rules)
    unit = headed or unit
    for text in set(texts):
        cell = reader.read(text)
        if cell and cell.digits and not cell.unit and mixed and not headed:
            found.values.pop(text, None)
            found.faults[text] = "has no unit, where the others have several"
        elif ends := ends_in_unit(text, unit, reader, context.mark):
            found.take(text, ends)
            found.faults.pop(text, None)
    if others := [f"1 {u} is {figure(hours[u] / hours[unit])}" for u in units if hours[u] != hours[unit]]:
        context.notes.append(f"{name} is counted in {unit}: {listing(others)} (tables.marks.hours).")
    return found, unit


def named_unit(heading: str, rules: Rules) -> str:
    """The unit of time that a heading such as `Days` or `Estimate (weeks)` names."""
    words = fold(heading).split()
    return next((unit for unit in rules.tables.marks.hours if f"{unit}s" in words), "")


def ends_in_unit(text: str, unit: str, reader: CellReader, mark: DecimalMark) -> list[float]:
    """`30d`, `6 weeks`, `$5k` or the ends of `2-5` in a column's unit; nothing if it is no such amount."""
    cell, hours = reader.read(text), reader.rules.marks.hours
    if cell is None or cell.top:
        return []
    if cell.unit in ("", unit):
        return cell.ends(mark)
    if cell.unit in hours and unit in hours:
        return [end * hours[cell.unit] / hours[unit] for end in cell.ends(mark)]
    return []
