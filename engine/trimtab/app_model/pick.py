"""What the Pick screen shows and edits. The solver is loaded by the first search, which a worker makes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.pick import typed_amount
from trimtab.app_model.explanation import Explanation
from trimtab.app_model.notes import REMARKS, Remark, record_remark
from trimtab.app_model.state import DocumentEdit, State
from trimtab.errors import InputError
from trimtab.ranking import board_edits, phrases
from trimtab.ranking.board import Board, Gap, Size, amount_of, middle_of
from trimtab.ranking.gap_names import GapNames
from trimtab.ranking.pick import budgets, sentences
from trimtab.ranking.pick.budgets import COUNT, budget_columns
from trimtab.ranking.pick.conditions import ALL, MET_FLAG, outside_needs, with_needs_met
from trimtab.review.records import PICK_SUBJECT
from trimtab.rules import Rules
from trimtab.words import figure, listing

if TYPE_CHECKING:
    from trimtab.ranking.pick.result import BestSet

__all__ = [
    "MET_FLAG",
    "amount_columns",
    "budget_columns",
    "budgeted",
    "examined",
    "explained",
    "recorded",
    "searched",
    "stepped",
    "toggled",
    "with_budgets",
    "with_gap_conditions",
    "with_outside_needs_met",
    "with_size_column",
    "with_sizes",
]


def amount_columns(board: Board, rules: Rules) -> list[str]:
    """The columns that look made for a budget and have a figure, the likeliest first."""
    spending = [c.name for c in board.criteria if c.cost or budgets.holds_amounts(board, c.name, rules)]
    names = (*(size.name for size in board.sizes), *filter(None, [board.per]), *spending)
    gaps = [gap for gap in board.gaps if not gap.closed]
    return [name for name in names if any(amount_of(gap, name) is not None for gap in gaps)]


def budgeted(board: Board, rules: Rules, first: str = "") -> Board:
    """The board with one of its budgets put first. Without any, it gets one to start from."""
    if board.budgets:
        leading = {first: board.budgets[first]} if first in board.budgets else {}
        return replace(board, budgets=leading | board.budgets)
    for column in amount_columns(board, rules)[:1]:
        amounts = _amounts(board, column)
        step = _step(amounts, rules)
        limit = math.ceil(sum(amounts) * rules.pick.first_share / step) * step
        return replace(board, budgets={column: float(figure(limit))})
    return replace(board, budgets={COUNT: board.top or rules.perturbation.top})


def _amounts(board: Board, column: str) -> list[float]:
    return [abs(budgets.spending_of(board, gap, column) or 0) for gap in board.gaps if not gap.closed]


def _step(amounts: list[float], rules: Rules) -> float:
    return budgets.round_step(sum(amounts) / max(len(amounts), 1) * rules.pick.arrow_share, amounts)


def searched(board: Board, rules: Rules, progress: Callable[[int, int], None]) -> BestSet:
    """The best set alone. Weights that are still being typed count by their shares."""
    from trimtab.ranking.pick.result import BestSet

    return BestSet(board, rules, normalize=True, progress=progress)


def examined(result: BestSet, progress: Callable[[int, int], None], *, curve: bool) -> BestSet:
    """The result with its scenarios, and perhaps its curve, worked out, so that drawing it does not wait."""
    result.progress = progress
    for field in ("summary", "notes", "more_budget", *(["curve"] if curve else [])):
        getattr(result, field)
    return result


def stepped(board: Board, steps: int, rules: Rules) -> Board:
    """The board with its first budget some round steps higher or lower."""
    column, limit = next(iter(board.budgets.items()))
    step = _step(_amounts(board, column), rules)
    if limit == 0 and steps < 0:
        raise InputError("The budget is at 0")
    return replace(board, budgets=board.budgets | {column: max(0.0, float(f"{limit + steps * step:.12g}"))})


def with_budgets(board: Board, typed: Mapping[str, str], rules: Rules) -> Board:
    """`typed` has a limit by column, or nothing for no limit."""
    limits = {
        column: _amount(text, board, column, column, rules)[0] for column, text in typed.items() if text
    }
    board = replace(board, budgets=limits)
    if limits:
        budgets.check_budgets(board)
    return board


def with_size_column(board: Board, name: str) -> Board:
    if not name:
        raise InputError("the column needs a name", place="name", remedy="Days is a good one.")
    if name.casefold() in map(str.casefold, budget_columns(board)):
        raise InputError(f"there is already a column called {name}", place="name", remedy="Choose another.")
    return replace(board, sizes=(*board.sizes, Size(name)))


def with_sizes(board: Board, column: str, typed: Mapping[str, str], rules: Rules) -> Board:
    """`typed` has a size by gap id. A column that is emptied goes, with its budget."""
    gaps = tuple(
        _sized(gap, board, column, typed[gap.id], gap.id, rules) if gap.id in typed else gap
        for gap in board.gaps
    )
    if any(column in gap.sizes for gap in gaps):
        return replace(board, gaps=gaps)
    sizes = tuple(size for size in board.sizes if size.name != column)
    return replace(
        board, gaps=gaps, sizes=sizes, budgets={c: n for c, n in board.budgets.items() if c != column}
    )


def with_gap_conditions(
    board: Board, gap_id: str, sizes: Mapping[str, str], needs: str, groups: str, rules: Rules
) -> Board:
    at, names = _index(board, gap_id), GapNames.of(board)
    gap = board.gaps[at]
    for column, text in sizes.items():
        gap = _sized(gap, board, column, text, f"size {column}", rules)
    needed = tuple(dict.fromkeys(names.require(name, "needs") for name in names.split(needs)))
    if gap_id in needed:
        raise InputError("a gap cannot need itself", place="needs", remedy="Name other gaps.")
    one_of = (
        gap.one_of
        if groups == ", ".join(gap.one_of)
        else tuple(filter(None, map(str.strip, groups.split(","))))
    )
    return board_edits.with_gap(board, at, replace(gap, needs=needed, one_of=one_of))


def with_outside_needs_met(board: Board) -> Board:
    if not outside_needs(board):
        raise InputError("Every need is a gap of this board")
    return with_needs_met(board, [ALL])


def toggled(board: Board, gap_id: str, *, must: bool = False, out: bool = False) -> Board:
    """Make a gap a must or rule it out, or take that back."""
    gap = board.gaps[at := _index(board, gap_id)]
    return board_edits.with_gap(board, at, replace(gap, must=must and not gap.must, out=out and not gap.out))


def _index(board: Board, gap_id: str) -> int:
    ids = [gap.id for gap in board.gaps]
    if gap_id not in ids:
        raise InputError("that gap is no longer on the board")
    return ids.index(gap_id)


def _sized(gap: Gap, board: Board, column: str, text: str, place: str, rules: Rules) -> Gap:
    sizes = {name: amount for name, amount in gap.sizes.items() if name != column or text}
    ranges = {name: ends for name, ends in gap.ranges.items() if name != column}
    if text:
        low, *high = _amount(text, board, column, place, rules, ranged=True)
        sizes[column] = middle_of(low, *high) if high else low
        ranges |= {column: (low, high[0])} if high else {}
    return gap if (sizes, ranges) == (gap.sizes, gap.ranges) else replace(gap, sizes=sizes, ranges=ranges)


def _amount(
    text: str, board: Board, column: str, place: str, rules: Rules, *, ranged: bool = False
) -> list[float]:
    try:
        return typed_amount(text, board, column, rules, ranged=ranged)
    except InputError as error:
        error.place = place
        raise


def explained(result: BestSet, gap: str) -> Explanation:
    """Why a gap is in or out, and what it is worth. For one that is out, this is a search."""
    lines = [result.why_out(gap).summary]
    if gap in result.picked:
        dropped = [s for s in result.scenarios if s.picked is not None and gap not in s.picked]
        lines += [
            f"With {sentences.scenario_name(s)}: {sentences.scenario_change(result, s)}." for s in dropped
        ]
        lines += [] if dropped else ["Every scenario keeps it."]
    conditions = result.problem.conditions
    if needs := conditions.needs.get(gap):
        lines.append(f"It needs {result.naming(needs)}.")
    lines += [f"At most one of {result.naming(g)} is taken." for g in conditions.groups.values() if gap in g]
    if gap in result.values:
        scores = next(other.scores for other in result.board.gaps if other.id == gap)
        lines += ["", f"It is worth {sentences.value_text(result, result.values[gap])}."]
        lines += [budgets.recipe(result.problem.valued, result.rules)]
        lines += [
            f"  {name} {figure(scores[name])}, weight {phrases.weight(w)}"
            for name, w in result.weights.items()
        ]
    applied = tuple(result.rules.listed[key] for key in ("perturbation.step", "pick.budget_step"))
    return Explanation(result.titles[gap], tuple(lines), applied)


def recorded(
    state: State, result: BestSet, owners: Mapping[str, str], by: str, review: str
) -> tuple[DocumentEdit, ...]:
    """The edit that records the set as a decision, in place of an earlier one of that review and day."""
    if not by:
        raise InputError("it needs a name", place="by")
    if unowned := [gap for gap in result.by_value(result.picked) if not owners[gap]]:
        raise InputError(
            "each gap needs an owner", place=f"gap {unowned[0]}", remedy="Name who will see to it."
        )
    gaps = result.by_value(result.picked)
    named = listing([f"{phrases.quoted(result.titles[gap])} ({owners[gap]})" for gap in gaps])
    remark = Remark(
        kind="decision",
        text=f"Do {named}. That takes {sentences.spending(result)}, and is worth "
        f"{sentences.value_text(result, result.value)}.",
        by=by,
        date=state.today,
        subject=PICK_SUBJECT,
        board=state.board_name,
        owner=listing(list(dict.fromkeys(owners[gap] for gap in gaps))),
        review=review,
    )
    earlier = (
        name
        for name, old in state.all(REMARKS).items()
        if (old.subject, old.board, old.review, old.date) == (PICK_SUBJECT, remark.board, review, remark.date)
    )
    return record_remark(state, remark, next(earlier, ""))
