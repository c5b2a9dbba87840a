"""A board with its budgets and conditions, held to the gates and made into arrays for the solver."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import msgspec
import numpy as np

from trimtab.errors import InputError
from trimtab.ranking import formula, gates, phrases
from trimtab.ranking.board import Board
from trimtab.ranking.live_ranks import why_unranked
from trimtab.ranking.matrix import Matrix, matrix_of
from trimtab.ranking.pick import budgets
from trimtab.ranking.pick.conditions import RULED_OUT, Conditions, conditions_of, with_needs
from trimtab.ranking.pick.narrowing import Mask
from trimtab.ranking.pick.solver import Knapsack, links_of
from trimtab.ranking.ranks import Floats, best_first
from trimtab.ranking.scales import effective_scale
from trimtab.ranking.score_ranges import extreme_sums
from trimtab.rules import Rules
from trimtab.words import listing


class PickProblem(msgspec.Struct, frozen=True, dict=True, eq=False):
    """Make one with `problem_of`. Masks and values follow `ids`, the gaps that may be picked."""

    board: Board
    valued: Board
    """The board whose totals are the values."""
    matrix: Matrix
    conditions: Conditions
    ids: list[str]
    knapsack: Knapsack
    rules: Rules

    @cached_property
    def positions(self) -> dict[str, int]:
        return {gap: at for at, gap in enumerate(self.ids)}

    def values(self, weights: Floats | None = None) -> Floats:
        matrix = self.matrix
        totals = matrix.shown_totals(weights)
        if matrix.method == "sum":
            # Scores that cancel are worth 0, and not the rounding error of their sum.
            sizes = (matrix.weights if weights is None else weights) @ np.abs(matrix.terms)
            totals[np.abs(totals) <= formula.ROUNDING * sizes] = 0
        return self._of_ids(totals)

    def value_ends(self) -> tuple[Floats, Floats] | None:
        """The least and the most that each gap is worth within its ranges, if any score is one."""
        if self.matrix.ranges is None:
            return None
        lowest, highest = extreme_sums(self.matrix, self.matrix.ranges, self.rules)
        return self._of_ids(self.matrix.shown(lowest)), self._of_ids(self.matrix.shown(highest))

    def _of_ids(self, totals: Floats) -> Floats:
        values = totals[[self.matrix.positions[gap] for gap in self.ids]]
        with np.errstate(over="ignore"):
            if not np.isfinite(np.abs(values).sum()):
                raise InputError("the totals are too large to add up", remedy="Use a larger unit.")
        return values

    def mask(self, gaps: Iterable[str]) -> Mask:
        chosen = np.zeros(len(self.ids), bool)
        chosen[[self.positions[gap] for gap in gaps]] = True
        return chosen

    def ids_in(self, chosen: Mask) -> list[str]:
        return [self.ids[at] for at in np.flatnonzero(chosen)]

    def with_limit(self, budget: int, limit: float) -> Knapsack:
        limits = self.knapsack.limits.copy()
        limits[budget] = limit
        return msgspec.structs.replace(self.knapsack, limits=limits)

    def overspending(self, knapsack: Knapsack, chosen: Mask) -> str:
        """`34 of 30 days` for each budget that the set exceeds."""
        rows = zip(
            self.board.budgets, knapsack.spent(chosen), knapsack.limits, knapsack.over(chosen), strict=True
        )
        amount = partial(budgets.amount_text, self.board, rules=self.rules)
        over = [(column, spent, limit) for column, spent, limit, is_over in rows if is_over]
        return listing([f"{budgets.number_text(spent)} of {amount(c, limit)}" for c, spent, limit in over])

    def going_down(self, order: Iterable[str], knapsack: Knapsack) -> Mask:
        """The musts, then each gap in turn with what it needs, unless that does not fit."""
        chosen = knapsack.musts
        for gap in order:
            more = chosen | self.mask(with_needs([gap], self.conditions.needs))
            chosen = more if knapsack.allows(more) else chosen
        return chosen

    def ranking(self) -> list[str]:
        """The order of `perturb`, in which the spending still counts. What it cannot rank comes last."""
        order: list[str] = []
        if any(
            gap.id in self.positions and not why_unranked(gap, self.board, self.rules)
            for gap in self.board.gaps
        ):
            whole = matrix_of(self.board, self.rules, normalize=True, skip_unranked=True, for_verdict=False)
            order = whole.ids_at(best_first(whole.ranks()))
        order += self.matrix.ids_at(best_first(self.matrix.ranks()))
        return [gap for gap in dict.fromkeys(order) if gap in self.positions]

    def bottoms(self) -> Floats:
        """What each gap would be worth with every score at the bottom of its scale."""
        valued, matrix = self.valued, self.matrix
        if matrix.method == "product" or matrix.scaling == "minmax":
            return np.zeros(len(self.ids))
        lows = [effective_scale(criterion, valued, self.rules)[0] for criterion in valued.criteria]
        per = [gap.scores[valued.per] if valued.per else 1 for gap in valued.gaps if gap.id in self.positions]
        bottom = float(matrix.weights @ lows) * formula.customary_factor(valued)
        return np.array([bottom / size for size in per], float)

    def notes(self) -> Iterator[str]:
        titles, by_cause = {gap.id: gap.name for gap in self.board.gaps}, dict[str, list[str]]()
        for gap, why in self.conditions.left_out.items():
            by_cause.setdefault(why, []).append(gap)
        for why, gaps in by_cause.items():
            if why != RULED_OUT:
                who = "it" if len(gaps) == 1 else "each"
                yield f"Left out, since {who} {why}: {phrases.named(gaps, titles, most=12)}."
        closed = {gap.id for gap in self.board.gaps if gap.closed}
        if met := sorted({need for gap in self.board.gaps if not gap.closed for need in gap.needs} & closed):
            yield f"A closed gap counts as done for those that need it: {phrases.named(met, titles)}."
        if lone := [name for name, group in self.conditions.groups.items() if len(group) == 1]:
            yield f"A one-of group with one open gap binds nothing: {listing(lone, most=4)}."
        yield from (note for note in self.matrix.notes if not note.startswith("Not ranked"))


def problem_of(board: Board, rules: Rules, *, normalize: bool = False) -> PickProblem:
    """Refuses, by its cause, whatever cannot be met."""
    budgets.check_budgets(board)
    gaps = [gap for gap in board.gaps if not gap.closed]
    gates.check_open(len(board.gaps), len(board.gaps) - len(gaps))
    if len(gaps) > rules.pick.max_gaps:
        cause = f"there are {len(gaps):,} open gaps, and a pick takes at most {rules.pick.max_gaps:,}"
        raise InputError(cause, remedy="Close some, or raise pick.max_gaps.")
    valued = budgets.value_board(board, rules, normalize=normalize)
    unranked = {gap.id: "lacks a usable score" for gap in gaps if why_unranked(gap, valued, rules)}
    if len(unranked) == len(gaps):
        raise InputError("no open gap has all its scores", remedy="Score the gaps first.")
    matrix = matrix_of(valued, rules, skip_unranked=True, for_verdict=False)
    conditions = conditions_of(board, unranked)
    for column in board.budgets:
        if all(budgets.spending_of(board, gap, column) is None for gap in gaps):
            raise InputError(f"no open gap has a figure for {column}", remedy="Give each gap its size.")
    gaps = [gap for gap in gaps if gap.id not in conditions.left_out]
    at = {gap.id: index for index, gap in enumerate(gaps)}
    spending = [[budgets.spending_of(board, gap, column) or 0 for gap in gaps] for column in board.budgets]
    if not all(math.isfinite(2 * sum(row)) for row in spending):
        raise InputError("the sizes are too large to add up", remedy="Use a larger unit.")
    knapsack = Knapsack(
        np.array(spending, float),
        np.array(list(board.budgets.values()), float),
        np.array([gap in conditions.musts for gap in at], bool),
        *links_of(
            len(at),
            [(at[gap], at[need]) for gap in at for need in conditions.needs[gap]],
            [[at[gap] for gap in group if gap in at] for group in conditions.groups.values()],
        ),
        matrix.tolerance,
    )
    problem = PickProblem(board, valued, matrix, conditions, list(at), knapsack, rules)
    if over := problem.overspending(knapsack, knapsack.musts):
        named = phrases.named(problem.ids_in(knapsack.musts), matrix.title, most=6)
        remedy = f"Those are {named}. Raise the budget, or drop a must."
        raise InputError(f"the musts and what they need cost {over}", remedy=remedy)
    return problem
