"""A table's own totals: spotting those that do not say so, and checking them against the scores."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from operator import mul

from trimtab.ranking.board import Board
from trimtab.ranking.live_ranks import live_ranks
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import Frame
from trimtab.tables.layout.orientation import is_whole
from trimtab.tables.normalize import mentions
from trimtab.tables.numbers import parse_number
from trimtab.tables.scores import read_scores
from trimtab.words import figure, listing, quoted

_DECIMALS = re.compile(r"\d[.,](\d+)")
_FORMULAS: tuple[Callable[[Sequence[float]], float], ...] = (
    sum,
    math.prod,
    lambda row: sum(row) / len(row),
    lambda row: sum(row[:-1]) / row[-1],
    lambda row: math.prod(row[:-1]) / row[-1],
)
_MOST_FACTORS = 8
_FEWEST = 3
"""With fewer rows, or fewer other criteria than that less one, a sum may be chance."""


def spot_weighted_total(columns: list[Column], context: Context) -> None:
    """A total under any name may have the sum of the weights as its own. Scaling them would make it count."""
    weights = {c: parse_number(c.weight, context.mark) or 0 for c in having(columns, "criterion") if c.weight}
    if len(weights) < _FEWEST or context.options.weights is not None:
        return
    total = max(reversed(weights), key=weights.__getitem__)
    own = weights.pop(total)
    others, written = list(weights), [column.weight for column in weights]
    if (
        total.kept
        or own <= 0
        or not math.isclose(own, sum(weights.values()))
        or is_whole([*written, total.weight], context)
    ):
        return
    formulas = (partial(_weighted_sum, [weight / whole for weight in weights.values()]) for whole in (own, 1))
    is_called_so = mentions(total.name, context.words.total) and is_whole(written, context)
    if is_called_so or any(agrees(total, others, formula, context) for formula in formulas):
        total.role = "total"


def _weighted_sum(weights: Sequence[float], row: Sequence[float]) -> float:
    return math.fsum(map(mul, weights, row))


def spot_total(columns: list[Column], context: Context) -> None:
    """A last column without a weight may be a total under any name, and would count the others twice."""
    criteria = having(columns, "criterion")
    if len(criteria) >= _FEWEST and not (criteria[-1].weight or criteria[-1].kept):
        most = context.rules.tables.sample_rows
        samples = [column.cells[:most] for column in criteria]
        values = [map(read_scores(cells, "", context.trial()).values.get, cells) for cells in samples]
        rows = [[v for v in row if v is not None] for row in zip(*values, strict=True) if None not in row]
        last = criteria[-1]
        called_so = mentions(last.name, context.words.total) and not any(
            mentions(column.name, context.words.total) for column in criteria[:-1]
        )
        if _follows(rows, _rounding(samples[-1])) or (called_so and _stands_out(rows)):
            last.role, last.detail = "total", "guessed"
            context.doubt(f"{last.name} looks like a total of the others; --keep makes it a criterion.")


def _follows(rows: list[list[float]], rounding: float) -> bool:
    if len({row[-1] for row in rows}) < _FEWEST:
        return False
    # Whole scores are often near the mean of the others by chance, so they must be it exactly.
    margin = rounding if rounding < 0.5 else 1e-9
    return all(row[-2] for row in rows) and any(
        all(abs(formula(row[:-1]) - row[-1]) <= margin for row in rows) for formula in _FORMULAS
    )


def _stands_out(rows: list[list[float]]) -> bool:
    """Whether the last column is on another scale than the rest, which share one."""
    if not rows:
        return False
    others, last = [value for row in rows for value in row[:-1]], [row[-1] for row in rows]
    whole = all(value.is_integer() for value in others)
    return whole and (max(last) > 2 * max(others) or not all(value.is_integer() for value in last))


def _rounding(cells: Sequence[str]) -> float:
    decimals = max((len(found[1]) for cell in cells if (found := _DECIMALS.search(cell))), default=0)
    return 0.5 * 10.0 ** -min(decimals, 12) + 1e-12


def agrees(
    total: Column, parts: Sequence[Column], formula: Callable[[Sequence[float]], float], context: Context
) -> bool:
    """Whether most of a column's cells are this formula of the others, as far as they are rounded."""
    most = context.rules.tables.sample_rows
    samples = [column.cells[:most] for column in (*parts, total)]
    values = [map(read_scores(cells, "", context).values.get, cells) for cells in samples]
    rows = [[v for v in row if v is not None] for row in zip(*values, strict=True) if all(row)]
    rounding = _rounding(samples[-1])
    return sum(abs(formula(row[:-1]) - row[-1]) <= rounding for row in rows) * 2 > len(rows)


def _own_formula(total: Column, criteria: list[Column], context: Context) -> str:
    """The formula that a table's totals follow where it is not a weighted sum, and the flags that give it."""
    if any(column.weight for column in criteria) or not 1 < len(criteria) <= _MOST_FACTORS:
        return ""
    if agrees(total, criteria, math.prod, context):
        return f"{' × '.join(column.name for column in criteria)}; --method product"
    for below in criteria:
        above = [column for column in criteria if column is not below]
        names, parts = [column.name for column in above], [*above, below]
        if len(names) > 1 and agrees(total, parts, lambda row: sum(row[:-1]) / row[-1], context):
            return f"({' + '.join(names)}) ÷ {below.name}; --per {quoted(below.name)}"
        if agrees(total, parts, lambda row: math.prod(row[:-1]) / row[-1], context):
            return f"{' × '.join(names)} ÷ {below.name}; --method product --cost {quoted(below.name)}"
    return ""


def check_totals(
    board: Board, columns: list[Column], frame: Frame, weight_sum: float, context: Context
) -> None:
    """Note the totals that the scores do not give, even times the weights' sum or out of 100."""
    stated = [column for column in having(columns, "total") if column.numeric and not column.detail]
    if not stated:
        return
    totals = live_ranks(board, context.rules).totals
    tops = {high for _, high in context.rules.board.inferred_scales if high}
    factors = [1.0, weight_sum, 100.0, 0.01, *(100 / top for top in tops), *(1 / top for top in tops)]
    if board.customary:
        factors = [1.0, 100.0] if board.customary == "RICE" else [1.0]
    found = [(_mismatches(column, totals, factors, context), column) for column in stated]
    (wrong, compared), column = min(found, key=lambda attempt: len(attempt[0][0]) / max(attempt[0][1], 1))
    if not wrong:
        return
    if len(wrong) * 2 > compared and not board.customary:
        formula = _own_formula(column, having(columns, "criterion", "size"), context)
        if formula and (board.per or board.method == "product"):
            return  # The flags have asked for a total of that kind.
        if formula:
            context.doubt(f"The table's own {column.name} is {formula} ranks by that.")
            return
        if mentions(column.name, context.words.derived):
            context.doubt(f"{column.name} is worked out in a way of the table's own, and was not used.")
            return
    if len(wrong) * 2 > compared:
        # No factor fits, so the totals are given as the ranking shows them.
        wrong = [(row, totals[row] or 0.0) for row, _ in wrong]
    shown = [
        f"{board.gaps[row].id} totals {figure(float(f'{total:.5g}'))}, not {column.cells[row]} "
        f"({frame.grid.place(frame.line(row, column.raw))})"
        for row, total in wrong[:3]
    ]
    if len(wrong) > 3:
        shown.append(f"{len(wrong) - 3:,} more differ")
    context.notes.append(f"{column.name} does not follow from the scores, which were used: {listing(shown)}.")
    # When all differ, the table has a formula of its own, or was misread.
    context.doubtful = context.doubtful or len(wrong) * 2 > compared


def _mismatches(
    column: Column, totals: Sequence[float | None], factors: list[float], context: Context
) -> tuple[list[tuple[int, float]], int]:
    cells, most = column.cells, context.rules.tables.sample_rows
    values = read_scores(cells, column.name, context).values
    pairs = [
        (row, values[cells[row]], total)
        for row, total in enumerate(totals)
        if total is not None and cells[row] in values
    ]
    rounding = _rounding(cells[:most]) * (0.01 if "%" in "".join(cells[:most]) else 1)
    share = context.rules.tables.total_tolerance

    def wrong(factor: float, among: list[tuple[int, float, float]]) -> list[tuple[int, float]]:
        return [
            (row, total * factor)
            for row, value, total in among
            if abs(total * factor - value) > rounding + share * abs(value)
            and not (
                _DECIMALS.search(cells[row])
                and "%" not in cells[row]
                and abs(total * factor - value) <= _rounding([cells[row]])
            )
        ]

    def distance(factor: float) -> tuple[int, float]:
        return len(wrong(factor, pairs[:most])), sum(abs(t * factor - v) for _, v, t in pairs[:most])

    return wrong(min(factors, key=distance), pairs), len(pairs)
