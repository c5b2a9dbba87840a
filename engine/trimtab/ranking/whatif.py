"""The ranking along one weight, the others in proportion."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from trimtab.ranking import phrases
from trimtab.ranking.correlation import kendall_taus
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import best_first
from trimtab.ranking.scenarios import moved_weights

if TYPE_CHECKING:
    from trimtab.ranking.perturbation import Perturbation

_INTERVALS = 10


class RankPath(msgspec.Struct, frozen=True):
    """Every gap's rank, as one weight goes from 0 to 1 in even steps."""

    criterion: str
    weights: list[float]
    ranks: list[list[int]]
    """For each of the weights, in the order of `ids`."""
    ids: list[str]
    leaders: list[str]
    """The gaps that come first at one of the weights."""

    def ranks_of(self, gap: str) -> list[int]:
        at = self.ids.index(gap)
        return [ranks[at] for ranks in self.ranks]


class Placing(msgspec.Struct, frozen=True):
    gap: str
    rank: int
    gained: int
    total: float


class WhatIf(msgspec.Struct, frozen=True):
    """The ranking with one weight set to another value."""

    criterion: str
    weights: dict[str, float]
    best: list[Placing]
    kendall_tau: float
    changes_the_top: bool
    summary: str


def rank_path(matrix: Matrix, criterion: str) -> RankPath:
    """For a chart, so it is sampled; the exact ends of a range are the flip points."""
    values = np.arange(_INTERVALS + 1) / _INTERVALS
    moved = moved_weights(matrix.weights, matrix.criteria.index(criterion), values)
    ranks = np.array([matrix.ranks(weights) for weights in moved])
    leaders = matrix.ids_at(np.flatnonzero((ranks == 1).any(axis=0)))
    return RankPath(criterion, values.tolist(), ranks.tolist(), list(matrix.ids), leaders)


def what_if(result: "Perturbation", criterion: str, weight: float, depth: int) -> WhatIf:
    """Rank again with this weight, and say what becomes of the leader and the pick."""
    matrix, before = result.matrix, result.ranks[0]
    weights = moved_weights(matrix.weights, matrix.criteria.index(criterion), weight)
    after, totals = matrix.ranks(weights), matrix.shown_totals(weights)
    order = best_first(after)
    best = [
        Placing(matrix.ids[at], int(after[at]), int(before[at] - after[at]), float(totals[at]))
        for at in order[:depth]
    ]
    top = min(result.top, len(order))
    leaders = matrix.ids_at(order[after[order] == 1])
    entering = matrix.ids_at(order[((after <= top) & (before > top))[order]])
    leaving = matrix.ids_at(order[((after > top) & (before <= top))[order]])
    summary = _about_leaders(result, leaders)
    if 1 < result.top < len(order):
        summary += f"; {_about_pick(result, entering, leaving)}"
    return WhatIf(
        criterion,
        dict(zip(matrix.criteria, weights.tolist(), strict=True)),
        best,
        kendall_taus(before, after[None])[0].value,
        leaders != result.leaders or bool(entering or leaving),
        f"{summary}.",
    )


def _about_leaders(result: "Perturbation", leaders: list[str]) -> str:
    if len(leaders) > 1:
        return f"{result.naming(leaders)} tie for first"
    return f"{result.naming(leaders)} {'stays first' if leaders == result.leaders else 'takes first place'}"


def _about_pick(result: "Perturbation", entering: list[str], leaving: list[str]) -> str:
    pick = f"the top {result.top:,}"
    comes, goes = (phrases.named(gaps, result.matrix.title, most=2) for gaps in (entering, leaving))
    if entering and leaving:
        return f"{pick} gains {comes} and loses {goes}"
    if entering or leaving:
        return f"{pick} gains {comes} by a tie" if entering else f"{pick} loses {goes}"
    return f"{pick} is the same"
