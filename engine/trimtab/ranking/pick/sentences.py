"""A pick in words, the same on the screen, in the command and in the report."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Gap, range_of
from trimtab.ranking.pick.budgets import is_count, number_text, spending_of
from trimtab.words import count, listing

if TYPE_CHECKING:
    from trimtab.ranking.pick.records import CurvePoint, GapSet, PickScenario, WhyOut
    from trimtab.ranking.pick.searches import PickSearches

_LEADING_NAMES = 6


def value_text(result: PickSearches, value: float) -> str:
    """Every value of one board has the same decimals, but one that is not 0 never looks it."""
    largest = max(map(abs, result.values.values()))
    if all(total == round(total) for total in map(_tidy, result.values.values())) or largest >= 1000:
        text = f"{value:,.0f}"
    else:
        text = phrases.total_writer(sorted(result.values.values(), reverse=True))(value)
    is_lost = _tidy(value) and not text.strip("-0.")
    return f"{value:.3g}" if is_lost or largest >= 1e15 else text


def size_text(board: Board, gap: Gap, column: str, written: Callable[[float], str] = number_text) -> str:
    """`6`, `4-8`, or nothing."""
    if ends := range_of(gap, column):
        return phrases.score_range(*ends, written)
    return "" if (amount := spending_of(board, gap, column)) is None else written(amount)


def curve_value(result: PickSearches, point: CurvePoint) -> str:
    return ("" if point.optimal else "at least ") + value_text(result, point.value)


def _tidy(value: float) -> float:
    return float(f"{value:.12g}")


def spending(result: PickSearches) -> str:
    """`28 of 30 days and 3 of 4 gaps`."""
    limits = result.budgets.items()
    return listing([f"{number_text(result.spent[c])} of {result.amount(c, limit)}" for c, limit in limits])


def outcome(result: PickSearches) -> str:
    best = "The best set" if result.optimal else "The best set found"
    if not result.picked:
        return f"{best} is empty."
    size, value = count(len(result.picked), "gap"), value_text(result, result.value)
    return f"{best} has {size}, is worth {value} and takes {spending(result)}."


def advice(result: PickSearches) -> str:
    """`Do A, C and F whatever happens; the last 4 days go to B or D.`"""
    core, picked = result.core, set(result.picked)
    chosen = [gap for gap in result.borderline if gap in picked]
    others = [gap for gap in result.borderline if gap not in picked]
    if not picked:
        limits = listing([result.amount(column, limit) for column, limit in result.budgets.items()])
        return f"Nothing that adds value fits in {limits}."
    sure = f"Do {result.naming(core, most=_LEADING_NAMES)} whatever happens"
    if not chosen:
        return f"{sure}; {result.naming(others, last='or')} may come in too." if others else f"{sure}."
    if len(chosen) == 1 and others:
        rest = f"{result.naming(chosen)}{' or' if len(others) == 1 else ', or else to'} "
        rest += result.naming(others, last="or", most=3)
    else:
        rest = result.naming(chosen) + (
            f", or else to {result.naming(others, last='or', most=3)}" if others else ""
        )
    if not others:
        rest += (
            ", unless the budget shrinks" if _only_budgets_move(result) else ", though not in every scenario"
        )
    column, limit = next(iter(result.budgets.items()))
    left = limit - result.spending(core)[column]
    amount = count(int(left), "place") if is_count(result.board, column) else result.amount(column, left)
    goes = "goes" if left == 1 else "go"
    if amount.endswith(f" {column}") and not column.endswith("s"):
        amount, goes = f"{number_text(left)} of {column}", "goes"
    if not core:
        return f"No gap is picked in every scenario; the budget goes to {rest}."
    is_one = left == 1 and " of " not in amount
    return f"{sure}; the last {amount.removeprefix('1 ') if is_one else amount} {goes} to {rest}."


def _only_budgets_move(result: PickSearches) -> bool:
    return all(s.picked == result.picked for s in result.scenarios[: -2 * len(result.budgets)])


def swap(result: PickSearches, gaps: Sequence[str]) -> str:
    """How another set differs from the best: `B in place of A and C`."""
    picked, other = set(result.picked), set(gaps)
    added = result.naming([gap for gap in gaps if gap not in picked], most=3)
    dropped = result.naming([gap for gap in result.picked if gap not in other], most=3)
    if added and dropped:
        return f"{added} in place of {dropped}"
    return f"{added} as well" if added else f"all but {dropped}" if dropped else "the same set"


def by_rank(result: PickSearches) -> str:
    other, loss = result.by_rank, _tidy(result.value) - _tidy(result.by_rank.value)
    if other.picked == result.picked:
        return "Going down the ranking gives the same set."
    share = f", {phrases.percent(loss / result.value)} less" if loss > 0 and result.value > 0 else ""
    worth = f"{value_text(result, other.value)}{share}" if loss > 0 else "as much"
    return f"Going down the ranking would give {worth}: {swap(result, other.picked)}."


def more_budget(result: PickSearches) -> Iterator[str]:
    for more in result.more_budget:
        extra = result.amount(more.column, more.budget - result.budgets[more.column])
        if more.added:
            gaps = [*(gap for gap in result.picked if gap not in more.dropped), *more.added]
            yield f"Another {extra} would add {value_text(result, more.gain)}: {swap(result, gaps)}."
        elif result.budgets[more.column]:
            yield f"Another {extra} would add nothing."


def taking(result: PickSearches, why: WhyOut, together: set[str], optimal: bool) -> str:
    needed = [gap for gap in why.brought_in if gap in together]
    filling = [gap for gap in why.brought_in if gap not in together]
    text = f"Taking {result.naming([why.id])}" + (f", which needs {result.naming(needed)}," if needed else "")
    text += f" would push out {result.naming(why.pushed_out) or 'nothing'}"
    text += f" and make room for {result.naming(filling)}" if filling else ""
    if not why.loss:
        return f"{text}, at no loss."
    share = f" ({phrases.percent(why.loss / result.value)})" if result.value > 0 else ""
    return f"{text}, at a loss of {'' if optimal else 'at most '}{value_text(result, why.loss)}{share}."


def scenario_name(scenario: PickScenario) -> str:
    name, _, move = scenario.scenario_id.rpartition("_")
    return f"{name} {move.replace('-', '−')}"


def scenario_change(result: PickSearches, scenario: PickScenario) -> str:
    return "skipped: the musts do not fit" if scenario.picked is None else swap(result, scenario.picked)


def standing(result: PickSearches, gap: str) -> str:
    """Why a gap is in or out, or how surely, in a few words."""
    if gap in result.left_out:
        return result.left_out[gap].removeprefix("is ")
    if gap in result.problem.conditions.musts:
        return "must" if any(g.id == gap and g.must for g in result.board.gaps) else "needed by a must"
    if gap not in result.borderline:
        return "core" if gap in result.core else ""
    tried = [result.picked, *(s.picked for s in result.scenarios if s.picked is not None)]
    return f"borderline, in {sum(gap in picked for picked in tried)} of {len(tried)}"


def stopped(result: PickSearches) -> str:
    if result.optimal:
        return ""
    share = f" ({phrases.percent(result.shortfall / result.value)})" if result.value > 0 else ""
    return (
        f"The search stopped at its time limit of {number_text(result.rules.pick.seconds)} s (pick.seconds): "
        f"the best set may be worth up to {value_text(result, result.shortfall)}{share} more."
    )


def about_ranges(result: PickSearches) -> Iterator[str]:
    """The set was chosen by their middles. This is what their ends can do to it."""
    most = result.most_spent
    if ranged := [column for column in most if most[column] > result.spent[column]]:
        over = [column for column in ranged if most[column] > result.budgets[column]]
        takes = [f"{number_text(most[c])} of {result.amount(c, result.budgets[c])}" for c in over or ranged]
        fits = "would not fit" if over else "still fits"
        yield f"At the top of its ranges the set {fits}: it takes {listing(takes)}."
    if (other := result.within_ranges) and other.picked != result.picked:
        unsure = {gap.id for gap in result.board.gaps if gap.ranges.keys() & result.weights.keys()}
        deciding = [gap for gap in result.titles if gap in unsure & ({*other.picked} ^ {*result.picked})]
        find_out = f" Firm up the scores of {result.naming(deciding)}." if deciding else ""
        yield f"Within the scores' ranges, the best set may have {swap(result, other.picked)}.{find_out}"
    elif other:
        yield "It is the best set for every value of the scores' ranges."


def cautions(result: PickSearches) -> Iterator[str]:
    if not result.optimal:
        yield stopped(result)
    if result.tie:
        yield _tie(result, result.tie)
    if not result.is_cheapest:
        yield "The search for a cheaper set of the same value stopped at its time limit."
    if skipped := [s.scenario_id for s in result.scenarios if s.picked is None]:
        yield f"Skipped, since the musts do not fit: {listing(skipped)}."
    if unproven := [s.scenario_id for s in result.scenarios if not s.optimal]:
        yield f"The search stopped at its time limit (pick.scenario_seconds) in {listing(unproven, most=3)}."
    if result.from_bottom:
        yield (
            "Not doing a gap is worth 0. Measured from the bottom of the scale, the best set has "
            f"{swap(result, result.from_bottom.picked)}."
        )
    backwards = [c.name for c in result.board.criteria if c.name in result.budgets and not c.cost]
    if backwards and result.by_rank.picked != result.picked:
        yield f"In the ranking, more {listing(backwards)} counts as better, since it is not marked as a cost."


def _tie(result: PickSearches, tie: GapSet) -> str:
    cost = "costs the same" if tie.spent == result.spent else "the cheaper was taken"
    return f"A tie: {swap(result, tie.picked)} is worth as much, and {cost}."
