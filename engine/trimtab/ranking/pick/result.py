"""The best set, and what else people ask of it. Each further search is made when it is first asked for."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Reading
from trimtab.ranking.formula import ROUNDING
from trimtab.ranking.gap_names import GapNames
from trimtab.ranking.pick import budgets, sentences, solver
from trimtab.ranking.pick.conditions import clash, with_needs
from trimtab.ranking.pick.problem import problem_of
from trimtab.ranking.pick.records import CurvePoint, GapSet, MoreBudget, PickScenario, WhyOut
from trimtab.ranking.pick.solver import Knapsack, Mask, Search
from trimtab.ranking.ranks import Floats
from trimtab.ranking.scenarios import scenario_ids, scenario_notes, scenario_weights
from trimtab.rules import Rules
from trimtab.words import figure

_FIELDS = (
    *("picked", "value", "spent", "budgets", "optimal", "shortfall", "summary", "core", "borderline"),
    *("scenarios", "by_rank", "tie", "from_bottom", "more_budget", "curve", "left_out", "why"),
    *("weights", "values", "titles", "notes"),
)


class BestSet:
    """The best set for a budget, with the fields of `trimtab pick --json` as attributes.

    Attributes
    ----------
    picked, value, spent
        The gaps' ids in input order, the sum of their values, and what they take of each budget.
    optimal, shortfall
        Whether it is proven best; if not, by how much another set may be better.
    core, borderline
        The gaps that are in the set of every one of the `scenarios`, and those that are in some.
    by_rank
        The set that going down the ranking gives.
    tie, from_bottom
        Another set of the same value; the set if values are measured from the bottom of the scale. Or None.
    more_budget, curve
        What a little more of each budget buys, and the best value at each limit of the first.
    left_out, why
        Why gaps cannot be picked at all, by id; and `why_out` for the gaps that were asked about.
    """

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
        self._notes, self._progress, self._searches = notes, progress, 0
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

    def __repr__(self) -> str:
        return f"<BestSet: {sentences.outcome(self)}>"

    def json_fields(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in _FIELDS}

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
        if self._progress:
            self._searches += 1
            self._progress(self._searches, max(self._searches, 2 * (len(self.weights) + len(self.budgets))))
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
        step = budgets.round_step(most, bool((costs % 1 == 0).all()), rules)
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

    def why_out(self, gap: str) -> WhyOut:
        """What taking a gap would push out, and at what loss; or why it cannot be taken."""
        problem, title = self.problem, phrases.quoted(self.titles[gap])
        if gap in self.picked:
            return WhyOut(gap, f"{title} is in the set.", 0.0)
        if gap not in problem.positions:
            return WhyOut(gap, f"{title} cannot be taken: it {self.left_out.get(gap, 'is closed')}.")
        together = with_needs([gap], problem.conditions.needs)
        forced = together | problem.conditions.musts
        if rivals := clash(forced, problem.conditions.groups):
            cause = f"that would take {self.naming(rivals)}, of which at most one may be taken"
            return WhyOut(gap, f"{title} cannot be taken: {cause}.")
        knapsack = replace(self._knapsack, musts=problem.mask(forced))
        if over := problem.overspending(knapsack, knapsack.musts):
            others = f"with {self.naming(sorted(forced - {gap}))} " if len(forced) > 1 else ""
            return WhyOut(gap, f"{title} cannot be taken: {others}it costs {over}.")
        kept = problem.going_down(self.by_value(self.picked), knapsack)
        search = solver.best_set(knapsack, self._values, kept, self.rules.pick.scenario_seconds)
        added, dropped = self._changes(search.chosen)
        is_worse = self._knapsack.beats(self._values, self._chosen, search.chosen)
        loss = self.value - self._described(search.chosen).value if is_worse else 0.0
        found = WhyOut(gap, "", loss, dropped, [other for other in added if other != gap])
        return replace(found, summary=sentences.taking(self, found, together, not search.shortfall))

    @cached_property
    def why(self) -> list[WhyOut]:
        return list(map(self.why_out, self._asked))

    @cached_property
    def summary(self) -> str:
        return f"{sentences.advice(self)} {sentences.outcome(self)}"

    @cached_property
    def notes(self) -> list[str]:
        matrix, step = self.problem.matrix, self.rules.perturbation.step
        weights = matrix.weights.tolist()
        moves = scenario_notes(matrix.criteria, weights, step, self._reading) if len(weights) > 1 else []
        recipe = budgets.recipe(self.problem.valued, self.rules)
        return [
            *self._notes,
            recipe,
            *self.warnings,
            *self.problem.notes(),
            *moves,
            *sentences.cautions(self),
        ]
