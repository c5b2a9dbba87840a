"""A board's budgets: the columns that they limit, and what is left to make a gap's value."""

import math
import re
import sys
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import formula, gates
from trimtab.ranking.board import Board, Gap, amount_of
from trimtab.rules import Rules
from trimtab.words import count, figure, listing, suggestion

COUNT = "count"
"""The budget that limits how many gaps are picked, unless a column has this name."""
_ROUND_STEPS = (1, 2, 5)


def budget_columns(board: Board) -> tuple[str, ...]:
    """Whatever a budget may limit, the sizes first."""
    return tuple(dict.fromkeys((*(size.name for size in board.sizes), *board.columns, COUNT)))


def is_count(board: Board, column: str) -> bool:
    return column == COUNT and COUNT not in (*board.columns, *(size.name for size in board.sizes))


def unit_of(board: Board, column: str) -> str:
    return next((size.unit for size in board.sizes if size.name == column), "")


def spending_of(board: Board, gap: Gap, column: str) -> float | None:
    return 1.0 if is_count(board, column) else amount_of(gap, column)


def check_budgets(board: Board) -> None:
    known = budget_columns(board)
    if not board.budgets:
        remedy = f"Give one, such as --budget {known[0] if board.sizes else 'COLUMN'}=30 or --budget count=3."
        raise InputError("there is no budget", remedy=remedy)
    for column, limit in board.budgets.items():
        if column not in known:
            raise InputError(f"there is no column {column}", place="budget", remedy=suggestion(column, known))
        if not 0 <= limit < math.inf:
            cause = f"the limit of {column} is {figure(limit)}"
            raise InputError(cause, place="budget", remedy="Give a number from 0.")
        if is_count(board, column) and limit != int(limit):
            cause = f"{figure(limit)} gaps cannot be picked"
            raise InputError(cause, place="budget", remedy="Give a whole number.")


def value_board(board: Board, rules: Rules, *, normalize: bool) -> Board:
    """The board whose totals are the gaps' values: without the spending, and with the rest rescaled."""
    names = [criterion.name for criterion in board.criteria]
    weights = gates.checked_weights(names, [c.weight for c in board.criteria], rules, normalize=normalize)
    spending = set(board.budgets)
    if board.customary in ("RICE", "WSJF") and not all(is_count(board, column) for column in spending):
        # These divide by effort only as a stand-in for a budget, whichever column holds the real one.
        spending |= {board.per or "", *(c.name for c in board.criteria if c.cost and board.per is None)}
    kept = [(c, weight) for c, weight in zip(board.criteria, weights, strict=True) if c.name not in spending]
    if not (left := math.fsum(weight for _, weight in kept)):
        raise InputError(
            f"once {listing([name for name in names if name in spending])} is spending, no weight is left "
            "to say what a gap is worth",
            place="budget",
            remedy="Give a weight to a criterion of value.",
        )
    return replace(
        board,
        criteria=tuple(replace(criterion, weight=weight / left) for criterion, weight in kept),
        per=None if board.per in spending else board.per,
    )


def recipe(valued: Board, rules: Rules) -> str:
    """What a gap's value is, in words."""
    names, is_sum = [c.name for c in valued.criteria], formula.method_of(valued, rules) == "sum"
    if len(names) == 1:
        made = f"its {names[0]}"
    elif valued.customary:
        made = "".join(
            f" {'+' if is_sum else '÷' if c.cost else '×'} {c.name}" for c in valued.criteria
        ).lstrip(" +×")
    else:
        made = f"the weighted {'sum' if is_sum else 'product'} of {listing(names, most=8)}"
    return f"A gap's value is {made}{f', divided by {valued.per}' if valued.per else ''}."


def amount_text(board: Board, column: str, amount: float, rules: Rules) -> str:
    """`4 days`, `3 gaps`, `$500`, or `12 Effort` where the column has no unit."""
    number, unit = number_text(amount), unit_of(board, column)
    if is_count(board, column):
        return count(int(amount), "gap")
    plural = next((word for word in _amount_words(column, rules) if word.endswith("s")), "")
    # Two budgets, such as Design days and Build days, have to be told apart.
    if plural and (len(board.budgets) == 1 or plural == column.casefold()):
        return f"{number} {plural.removesuffix('s' if amount == 1 else '')}"
    if len(board.budgets) > 1 and sum(unit_of(board, other) == unit for other in board.budgets) > 1:
        return f"{number} {column}"
    if unit and not unit.isalpha():
        return f"{unit}{number}"
    return f"{number}{unit}" if len(unit) == 1 else f"{number} {unit or column}"


def _amount_words(column: str, rules: Rules) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]+", column.casefold()) if word in rules.pick.amount_words]


def holds_amounts(board: Board, column: str, rules: Rules) -> bool:
    """Whether its unit or its heading says so."""
    return bool(unit_of(board, column) or _amount_words(column, rules))


def number_text(amount: float) -> str:
    return f"{amount + 0.0:,.12g}"


def score_warnings(board: Board, rules: Rules) -> Iterator[str]:
    """A 4 is not twice a 2, so a budget on such scores may not mean much."""
    low, high = rules.board.scale
    for column in board.budgets:
        amounts = [amount for gap in board.gaps if (amount := amount_of(gap, column)) is not None]
        declared = any(c.name == column and c.scale == (low, high) for c in board.criteria)
        is_amount = holds_amounts(board, column, rules)
        # RICE's effort is in person-months.
        is_amount = is_amount or (
            board.customary == "RICE" and any(c.cost and c.name == column for c in board.criteria)
        )
        if declared or (amounts and not is_amount and all(low <= a <= high and a == int(a) for a in amounts)):
            yield (
                f"{column} looks like a score from {figure(low)} to {figure(high)}, and scores are not "
                "amounts: two 2s need not cost as much as a 4. Budget on days or money if you can."
            )


def round_step(rough: float, amounts: Iterable[float]) -> float:
    """The next 1, 2 or 5 times a power of ten; a whole number if the amounts are."""
    if rough < sys.float_info.min:
        return 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    step = next((factor * power for factor in _ROUND_STEPS if factor * power >= rough), 10 * power)
    return max(step, 1.0) if all(amount % 1 == 0 for amount in amounts) else step
