"""The best set, and what else people ask of it. Each further search is made when it is first asked for."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Reading, middle_of, range_of
from trimtab.ranking.formula import ROUNDING
from trimtab.ranking.gap_names import GapNames
from trimtab.ranking.pick import budgets, solver
from trimtab.ranking.pick.narrowing import Mask
from trimtab.ranking.pick.problem import problem_of
from trimtab.ranking.pick.records import CurvePoint, GapSet, MoreBudget, PickScenario
from trimtab.ranking.pick.solver import Knapsack, Search
from trimtab.ranking.ranks import Floats
from trimtab.ranking.scenarios import scenario_ids, scenario_weights
from trimtab.rules import Rules
from trimtab.words import figure


class PickSearches:
    """The searches behind a `BestSet`, which adds the sentences."""

    def __init__(
        self,
        board: Board,
        rules: Rules,
        *,
        normalize: bool = False,
        notes: Sequence[str] = (),
        why: Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.problem = problem = problem_of(board, rules, normalize=normalize)
        self.board, self.rules, self.budgets = board, rules, board.budgets
        self._asked = [GapNames.of(board).require(gap, "why") for gap in why]
        self._notes, self.progress, self._searches = notes, progress, 0
        self._knapsack, self._values = knapsack, values = problem.knapsack, problem.values()
        self._ranking = problem.ranking()
        by_rank = problem.going_down(self._ranking, knapsack)
        search, tied = solver.best_set(knapsack, values, by_rank, rules.pick.seconds), None
        self.shortfall, self.optimal, self.is_cheapest = search.shortfall, not search.shortfall, True
        if self.optimal:
            search, tied = solver.settle_tie(knapsack, values, search.chosen, rules.pick.scenario_seconds)
            self.is_cheapest = not search.shortfall
        self._chosen = search.chosen
        best = self._described(search.chosen)
        self.picked, self.value, self.spent = best.picked, best.value, best.spent
        self.by_rank, self.tie = self._described(by_rank), None if tied is None else self._described(tied)
        self.left_out = problem.conditions.left_out
        matrix = problem.matrix
        self.weights = dict(zip(matrix.criteria, matrix.weights.tolist(), strict=True))
        self.values: dict[str, float] = dict(zip(matrix.ids, matrix.shown_totals().tolist(), strict=True))
        self.titles = {gap.id: gap.name for gap in board.gaps} | dict(
            zip(matrix.ids, matrix.names, strict=True)
        )
        self.warnings = list(budgets.score_warnings(board, rules))

    def naming(self, gaps: Sequence[str], *, last: str = "and", most: int = 4) -> str:
        """`A, B and C`, the most valuable first."""
        return phrases.named(self.by_value(gaps), self.titles, last=last, most=most)

    def by_value(self, gaps: Sequence[str]) -> list[str]:
        return sorted(gaps, key=lambda gap: -self.values.get(gap, -math.inf))

    def amount(self, column: str, amount: float) -> str:
        return budgets.amount_text(self.board, column, amount, self.rules)

    def spending(self, gaps: Sequence[str]) -> dict[str, float]:
        return self._described(self.problem.mask(gaps)).spent

    def _described(self, chosen: Mask) -> GapSet:
        spent = (float(f"{amount:.15g}") for amount in self._knapsack.spent(chosen))
        value = float(f"{math.fsum(self._values[chosen]):.14g}")
        return GapSet(self.problem.ids_in(chosen), value, dict(zip(self.budgets, spent, strict=True)))

    def _again(self, knapsack: Knapsack, values: Floats) -> Search:
        """One more search, which keeps the baseline's set where that is as good."""
        if self.progress:
            self._searches += 1
            self.progress(self._searches, max(self._searches, 2 * (len(self.weights) + len(self.budgets))))
        known = self._chosen if knapsack.allows(self._chosen) else knapsack.musts
        return solver.best_set(knapsack, values, known, self.rules.pick.scenario_seconds)

    @cached_property
    def scenarios(self) -> list[PickScenario]:
        return [*self._weight_scenarios(), *self._budget_scenarios]

    def _weight_scenarios(self) -> Iterator[PickScenario]:
        matrix, step = self.problem.matrix, self.rules.perturbation.step
        if len(matrix.criteria) == 1:
            return
        moved = scenario_weights(matrix.weights, step, self._reading)
        for name, weights in zip(scenario_ids(matrix.criteria, step), moved, strict=True):
            yield self._scenario(name, self._knapsack, self.problem.values(weights))

    @property
    def _reading(self) -> Reading:
        return self.board.renormalize or self.rules.perturbation.renormalize

    @cached_property
    def _budget_scenarios(self) -> list[PickScenario]:
        step = self.rules.pick.budget_step
        moved = (
            self.problem.with_limit(at, limit * factor)
            for at, limit in enumerate(self.budgets.values())
            for factor in (1 + step, 1 - step)
        )
        names = scenario_ids(list(self.budgets), step)
        return [
            self._scenario(name, knapsack, self._values) for name, knapsack in zip(names, moved, strict=True)
        ]

    def _scenario(self, name: str, knapsack: Knapsack, values: Floats) -> PickScenario:
        if knapsack.over(knapsack.musts).any():
            return PickScenario(name, None)
        search = self._again(knapsack, values)
        return PickScenario(name, self.problem.ids_in(search.chosen), not search.shortfall)

    @cached_property
    def _sets(self) -> list[set[str]]:
        return [set(self.picked), *(set(s.picked) for s in self.scenarios if s.picked is not None)]

    @cached_property
    def core(self) -> list[str]:
        return [gap for gap in self.picked if all(gap in gaps for gaps in self._sets)]

    @cached_property
    def borderline(self) -> list[str]:
        sometimes = set.union(*self._sets) - set(self.core)
        return [gap for gap in self.problem.ids if gap in sometimes]

    @cached_property
    def from_bottom(self) -> GapSet | None:
        if not (bottoms := self.problem.bottoms()).any():
            return None
        values = self._values - bottoms
        # A gap at the bottom of every scale is worth 0, and not the rounding error of a weighted sum.
        values[np.abs(values) <= ROUNDING * np.abs(bottoms)] = 0
        chosen = self._again(self._knapsack, values).chosen
        return None if (chosen == self._chosen).all() else self._described(chosen)

    @cached_property
    def within_ranges(self) -> GapSet | None:
        """With the picked gaps at their worst and the rest at their best, the hardest case for the set."""
        if not (ends := self.problem.value_ends()):
            return None
        return self._described(self._again(self._knapsack, np.where(self._chosen, *ends)).chosen)

    @cached_property
    def most_spent(self) -> dict[str, float]:
        """What the set takes of each budget if its sizes that are ranges all come in at the top."""
        gaps = [gap for gap in self.board.gaps if gap.id in self.picked]

        def above(column: str) -> float:
            ranges = filter(None, (range_of(gap, column) for gap in gaps))
            return math.fsum(high - middle_of(low, high) for low, high in ranges)

        return {column: float(f"{spent + above(column):.15g}") for column, spent in self.spent.items()}

    @cached_property
    def more_budget(self) -> list[MoreBudget]:
        found = []
        for at, (column, limit) in enumerate(self.budgets.items()):
            chosen = self.problem.mask(self._budget_scenarios[2 * at].picked or ())
            if (tried := self.little_more(column)) > limit * (1 + self.rules.pick.budget_step):
                chosen = self._again(self.problem.with_limit(at, tried), self._values).chosen
            more = self._described(chosen)
            added, dropped = self._changes(chosen)
            budget = more.spent[column] if added else tried
            found.append(MoreBudget(column, budget, more.value - self.value, added, dropped))
        return found

    def little_more(self, column: str) -> float:
        """A scenario's step more, but at least one gap more."""
        limit = self.budgets[column]
        more = float(figure(limit * (1 + self.rules.pick.budget_step)))
        return max(math.floor(more), limit + 1) if budgets.is_count(self.board, column) else more

    def _changes(self, chosen: Mask) -> tuple[list[str], list[str]]:
        return self.problem.ids_in(chosen & ~self._chosen), self.problem.ids_in(self._chosen & ~chosen)

    @cached_property
    def curve(self) -> list[CurvePoint]:
        """Along the first budget, from what the musts take of it. The others stay as they are."""
        knapsack, rules = self._knapsack, self.rules
        costs, limit = knapsack.spending[0], float(knapsack.limits[0])
        least, everything = float(knapsack.spent(knapsack.musts)[0]), math.fsum(costs)
        most = min(everything, limit * rules.pick.curve_reach or everything)
        step = budgets.round_step(most / rules.pick.curve_points, costs)
        steps = (at * step for at in range(math.ceil(least / step), math.ceil(most / step) + 1))
        limits = {float(f"{amount:.15g}") for amount in (least, *steps)} | {limit}
        points, chosen, proven = list[CurvePoint](), None, False
        # From the top down, since a set that still fits is still the best.
        for budget in sorted(limits, reverse=True):
            smaller = self.problem.with_limit(0, budget)
            if budget == limit:
                chosen, proven = self._chosen, self.optimal
            elif chosen is None or not smaller.allows(chosen):
                chosen, shortfall = self._again(smaller, self._values)
                proven = not shortfall
            points.append(CurvePoint(budget, self._described(chosen).value, proven))
        return points[::-1]
