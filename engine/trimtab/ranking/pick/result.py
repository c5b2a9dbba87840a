"""The best set for a budget, with the sentences that report it."""

from functools import cached_property

from msgspec.structs import replace

from trimtab.ranking import influence, maybe_costs, phrases
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.pick import budgets, sentences, solver
from trimtab.ranking.pick.conditions import clash, with_needs
from trimtab.ranking.pick.records import WhyOut
from trimtab.ranking.pick.searches import PickSearches
from trimtab.ranking.scenarios import scenario_notes

_FIELDS = (
    *("picked", "value", "spent", "budgets", "optimal", "shortfall", "summary", "core", "borderline"),
    *("scenarios", "by_rank", "tie", "from_bottom", "more_budget", "curve", "left_out", "why"),
    *("within_ranges", "most_spent", "weights", "values", "titles", "notes"),
)


class BestSet(PickSearches):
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
    within_ranges, most_spent
        The set if each range goes against the picked gaps, or None where no score is a range; and what the
        picked gaps take of each budget at the top of their ranges.
    more_budget, curve
        What a little more of each budget buys, and the best value at each limit of the first.
    left_out, why
        Why gaps cannot be picked at all, by id; and `why_out` for the gaps that were asked about.
    """

    def __repr__(self) -> str:
        return f"<BestSet: {sentences.outcome(self)}>"

    def json_fields(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in _FIELDS}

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
        return " ".join([*self.lead_warnings, sentences.advice(self), sentences.outcome(self), *self.ranges])

    @cached_property
    def ranges(self) -> list[str]:
        """What the ends of the ranges can do to the set."""
        return list(sentences.about_ranges(self))

    @property
    def holds_in_ranges(self) -> bool:
        fits = all(self.most_spent[column] <= limit for column, limit in self.budgets.items())
        return fits and (not self.within_ranges or self.within_ranges.picked == self.picked)

    @cached_property
    def lead_warnings(self) -> list[str]:
        """What may overturn the whole set, and so is said before it."""
        matrix = self.problem.matrix
        scales = influence.scale_warnings(influence.about_scales(matrix, self.rules))
        return [*scales, *maybe_costs.warnings(matrix, self.rules, self._change_under)]

    def _change_under(self, other: Matrix) -> str:
        chosen = self._again(self._knapsack, replace(self.problem, matrix=other).values()).chosen
        is_same = (chosen == self._chosen).all()
        return "" if is_same else f"the set has {sentences.swap(self, self.problem.ids_in(chosen))}"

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
