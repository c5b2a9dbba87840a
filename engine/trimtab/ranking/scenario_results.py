"""Move each weight, rank again, and say what that does to the ranking."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trimtab.ranking import influence, maybe_costs, phrases, scenarios
from trimtab.ranking.board import Method, Reading, Scaling
from trimtab.ranking.correlation import RankMove, Tau, kendall_taus, large_moves, spearman_rhos
from trimtab.ranking.dominance import dominators
from trimtab.ranking.flips import Flips, flip_points
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.people import People
from trimtab.ranking.ranks import Ranks, best_first, last_places
from trimtab.ranking.score_ranges import RangeRanks, RangeResult
from trimtab.ranking.shortlist import Shortlist, across_the_cut, shortlist_of
from trimtab.rules import BandMatch, Rules

_LOOKALIKES = 30
_SCENARIO_FIELDS = (
    *("scenario_id", "perturbed_weights", "ranking", "kendall_tau", "rank_changes", "spearman_rho"),
    *("large_moves", "leaders"),
)


class Scenario:
    """One weight moved, and the ranking that follows."""

    def __init__(self, of: "ScenarioResults", row: int, scenario_id: str, rank_changes: int) -> None:
        self._of, self._row = of, row
        self.scenario_id = scenario_id
        self.criterion = of.matrix.criteria[row // 2]
        self.step = of.rules.perturbation.step * (-1 if row % 2 else 1)
        self.tau: Tau = of.taus[row]
        self.kendall_tau = self.tau.value
        self.rank_changes = rank_changes
        self.ranks: Ranks = of.ranks[row + 1]

    def __repr__(self) -> str:
        return f"<Scenario {self.scenario_id}: τ {self.kendall_tau:.3f}>"

    @property
    def perturbed_weights(self) -> dict[str, float]:
        return dict(zip(self._of.matrix.criteria, self._of.moved[self._row].tolist(), strict=True))

    @property
    def spearman_rho(self) -> float:
        return self._of.rhos[self._row]

    @property
    def verdict(self) -> BandMatch:
        return self._of.rules.band("verdicts", self.tau)

    @cached_property
    def ranking(self) -> list[str]:
        return self._of.matrix.ids_at(best_first(self.ranks))

    @cached_property
    def large_moves(self) -> list[RankMove]:
        return large_moves(self._of.matrix.ids, self._of.ranks[0], self.ranks, self._of.rules)

    @cached_property
    def leaders(self) -> list[str]:
        return self._of.matrix.ids_at(np.flatnonzero(self.ranks == 1))

    def json_fields(self) -> dict[str, object]:
        # A copy is read, so that a huge board holds the lists of only one scenario at a time.
        copy = Scenario(self._of, self._row, self.scenario_id, self.rank_changes)
        return {name: getattr(copy, name) for name in _SCENARIO_FIELDS}


class ScenarioResults:
    """The numbers of a `Perturbation`, which `summary` puts into words.

    Every scenario is ranked and the verdict decided at once. The rest is worked out when it is first
    read, since the scenarios of a large board name millions of gaps that a caller seldom wants.
    """

    def __init__(
        self, matrix: Matrix, rules: Rules, *, notes: tuple[str, ...] = (), people: People | None = None
    ) -> None:
        self.matrix, self.rules, self._notes = matrix, rules, notes
        self.people = people
        """How far the tables agree, if there was one for each person."""
        self.method: Method = matrix.method
        self.scaling: Scaling = matrix.scaling
        self.renormalize: Reading = matrix.frame.renormalize or rules.perturbation.renormalize
        self.top = matrix.frame.top or rules.perturbation.top
        self.moved = scenarios.scenario_weights(matrix.weights, rules.perturbation.step, self.renormalize)
        self.ranks = matrix.ranks(np.concatenate([matrix.weights[None], self.moved]))
        """The baseline's ranks, and below them each scenario's."""
        self.taus = kendall_taus(self.ranks[0], self.ranks[1:])
        least = _least(self.taus)
        self.min_kendall_tau = least.value
        self.verdict = rules.band("verdicts", least)
        self.stability_verdict = self.verdict.name

    def naming(self, gaps: Sequence[str], last: str = "and") -> str:
        """These gaps by their titles, for a sentence."""
        return phrases.named(gaps, self.matrix.title, last=last)

    def label(self, gap: str, longest: int) -> str:
        """A gap's title, cut to this length so that it can still be told from the best gaps'."""
        best = self.matrix.ids_at(self.order[:_LOOKALIKES])
        return phrases.abridged(self.matrix.title(gap), longest, map(self.matrix.title, best))

    @cached_property
    def order(self) -> NDArray[np.intp]:
        return best_first(self.ranks[0])

    @cached_property
    def rhos(self) -> list[float]:
        return spearman_rhos(self.ranks[0], self.ranks[1:])

    @cached_property
    def perturbation_scenarios(self) -> list[Scenario]:
        ids = scenarios.scenario_ids(self.matrix.criteria, self.rules.perturbation.step)
        changes = (self.ranks[1:] != self.ranks[0]).sum(axis=1).tolist()
        return [Scenario(self, row, ids[row], changes[row]) for row in range(len(ids))]

    @cached_property
    def telling_first(self) -> list[Scenario]:
        """The scenarios that change the leader, then the others, each from the lowest τ."""
        changing = set(self.leader_changes)
        return sorted(
            self.perturbation_scenarios, key=lambda s: (s.scenario_id not in changing, s.kendall_tau)
        )

    @cached_property
    def sensitive_dimensions(self) -> list[str]:
        """The criteria with a scenario whose τ is not in a steady band."""
        verdicts = self.rules.verdicts
        if all(band.steady for band in list(verdicts.values())[self.verdict.index :]):
            return []
        shaken = (s.criterion for s in self.perturbation_scenarios if not verdicts[s.verdict.name].steady)
        return list(dict.fromkeys(shaken))

    @cached_property
    def baseline_ranking(self) -> list[str]:
        return self.matrix.ids_at(self.order)

    @cached_property
    def baseline_ranks(self) -> dict[str, int]:
        return dict(zip(self.baseline_ranking, self.ranks[0, self.order].tolist(), strict=True))

    @cached_property
    def rank_ranges(self) -> dict[str, list[int]]:
        """Each gap's best and worst rank, in the baseline, the scenarios and over the scores' ranges."""
        ranks, unsure = self.ranks, self._range_ranks
        ranks = np.vstack([ranks, unsure.best, unsure.worst]) if unsure else ranks
        ranges = np.stack([ranks.min(axis=0), ranks.max(axis=0)], axis=1)
        return dict(zip(self.baseline_ranking, ranges[self.order].tolist(), strict=True))

    @cached_property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.matrix.criteria, self.matrix.weights.tolist(), strict=True))

    @cached_property
    def totals(self) -> dict[str, float]:
        """To the 15 digits that a float holds, so that 3.6 is not 3.6000000000000005."""
        shown = self.matrix.shown_totals()[self.order].tolist()
        return {gap: float(f"{total:.15g}") for gap, total in zip(self.baseline_ranking, shown, strict=True)}

    @cached_property
    def titles(self) -> dict[str, str]:
        return dict(zip(self.matrix.ids, self.matrix.names, strict=True))

    @cached_property
    def dominated(self) -> dict[str, str]:
        """Each of the best gaps that another matches everywhere and beats somewhere, with that other."""
        best = self.order[: self.rules.scoring.dominance_top]
        ids = self.matrix.ids_at(best)
        return {ids[a]: ids[b] for a, b in dominators(self.matrix.terms.T[best].tolist()).items()}

    @cached_property
    def leaders(self) -> list[str]:
        return self.matrix.ids_at(np.flatnonzero(self.ranks[0] == 1))

    @cached_property
    def leader_changes(self) -> list[str]:
        """The scenarios in which another set of gaps has rank 1."""
        first = self.ranks == 1
        changed = (first[1:] != first[0]).any(axis=1).tolist()
        return [
            s.scenario_id for s, differs in zip(self.perturbation_scenarios, changed, strict=True) if differs
        ]

    @cached_property
    def leader_flips(self) -> dict[str, Flips] | None:
        """None on a tie for first."""
        return None if len(self.leaders) > 1 else flip_points(self.matrix, self.ranks[0] == 1)

    @property
    def touchiest(self) -> str:
        """The criterion whose weight matters most for first place."""
        if flips := self.leader_flips:
            return min(flips, key=lambda name: flips[name].room)
        return self.telling_first[0].criterion

    @cached_property
    def leader_intervals(self) -> dict[str, list[float]] | None:
        flips = self.leader_flips
        return None if flips is None else {name: [span.low, span.high] for name, span in flips.items()}

    @cached_property
    def shortlist(self) -> Shortlist:
        unsure = self.score_ranges.contested if self.score_ranges else ()
        return shortlist_of(self.matrix, self.order, self.ranks, self._pick, unsure)

    @cached_property
    def _range_ranks(self) -> RangeRanks | None:
        return self.matrix.ranges and RangeRanks(self.matrix, self.matrix.ranges, self.rules)

    @cached_property
    def score_ranges(self) -> RangeResult | None:
        """None if no score is a range."""
        return self._range_ranks.result(self._pick) if self._range_ranks else None

    @property
    def loses_lead_in_ranges(self) -> bool:
        return bool(self._range_ranks and self._range_ranks.worst[self.order[0]] > 1)

    @cached_property
    def influence(self) -> dict[str, float]:
        """Each criterion's share of the spread."""
        return influence.influence(self.matrix)

    @cached_property
    def dominating(self) -> list[str]:
        """The criteria whose scale outweighs their weight."""
        return influence.dominating(self.matrix, self.rules)

    @cached_property
    def mixed_scales(self) -> str:
        """What the dominating criteria do to the result, or nothing. A screen adds its own key."""
        return influence.about_scales(self.matrix, self.rules)

    @cached_property
    def warnings(self) -> list[str]:
        """What may overturn the whole result, and so is said before it, each with its way out."""
        costs = maybe_costs.warnings(self.matrix, self.rules, self._change_under)
        return [*influence.scale_warnings(self.mixed_scales), *costs]

    def _change_under(self, other: Matrix) -> str:
        ranks = other.ranks()
        for places in (1, self.top):
            if ((ranks <= places) != (self.ranks[0] <= places)).any():
                first = other.ids_at(best_first(ranks)[: (ranks <= places).sum()])
                if places > 1:
                    return f"the top {places:,} are {self.naming(first)}"
                return f"{self.naming(first)} {'leads' if len(first) == 1 else 'tie for first'}"
        return ""

    @cached_property
    def _places(self) -> dict[str, str]:
        return dict.fromkeys(self.shortlist.safe, "safe") | dict.fromkeys(
            self.shortlist.contested, "contested"
        )

    def place_of(self, gap: str) -> str:
        """`safe`, `contested` or `out`."""
        return self._places.get(gap, "out")

    @cached_property
    def _tied(self) -> NDArray[np.bool_]:
        tied: NDArray[np.bool_] = last_places(self.ranks[0]) > self.ranks[0]
        return tied

    def is_tied(self, gap: str) -> bool:
        """Whether it shares its rank in the baseline."""
        return bool(self._tied[self.matrix.positions[gap]])

    @cached_property
    def tied_at_cut(self) -> list[str]:
        """The gaps that tie for the last places of the pick, when there are more of them than places."""
        return self.matrix.ids_at(np.flatnonzero(across_the_cut(self.ranks[0], self._pick)))

    @cached_property
    def shortlist_flips(self) -> dict[str, Flips] | None:
        """None on a tie at the cut."""
        return None if self.tied_at_cut else flip_points(self.matrix, self.ranks[0] <= self._pick)

    @property
    def _pick(self) -> int:
        return min(self.top, len(self.matrix.ids))

    @property
    def other_reading(self) -> Reading:
        return "rescale-all" if self.renormalize == "hold" else "hold"

    @cached_property
    def other_reading_verdict(self) -> str:
        moved = scenarios.scenario_weights(
            self.matrix.weights, self.rules.perturbation.step, self.other_reading
        )
        return self.rules.band("verdicts", _least(kendall_taus(self.ranks[0], self.matrix.ranks(moved)))).name

    @property
    def board_notes(self) -> list[str]:
        """The notes on what was read, left out or could not move."""
        weights, step = self.matrix.weights.tolist(), self.rules.perturbation.step
        moves = scenarios.scenario_notes(self.matrix.criteria, weights, step, self.renormalize)
        return [*self._notes, *self.matrix.notes, *moves]


def _least(taus: list[Tau]) -> Tau:
    """The exactly smallest. Floats only narrow the search."""
    values = [tau.value for tau in taus]
    near = min(values) + 1e-12
    close = {tau for tau, value in zip(taus, values, strict=True) if value <= near}
    return close.pop() if len(close) == 1 else min(close, key=lambda tau: (tau.signed_square, tau.value))
