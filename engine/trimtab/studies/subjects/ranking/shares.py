"""Each gap's share of each rank when the weights, and perhaps the scores, are drawn at random."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import Floats, batches, best_first
from trimtab.studies.draws import draws_and_seed
from trimtab.studies.results import RankShares, ShareRow
from trimtab.studies.study import Study, Uncertainty, WeightModel
from trimtab.studies.subject import Progress
from trimtab.studies.subjects.ranking.methods import Scorer
from trimtab.studies.subjects.ranking.tally import DIGITS, Tally
from trimtab.words import suggestion

_WHEN = {
    "free": "With random weights",
    "near": "With weights near yours",
    "ordered": "With weights in that order",
    "fixed": "With your weights",
}


class RandomDraws:
    """A study's uncertainty model. Freely varying weights with exact scores always come first."""

    def __init__(self, study: Study, scorer: Scorer, top: int) -> None:
        self.scorer, self.matrix, rules = scorer, scorer.matrix, scorer.rules.studies
        declared = study.uncertainty or Uncertainty()
        self.draws, self.seed = draws_and_seed(study, rules.uncertainty.weight_draws, rules)
        self.near = declared.near or rules.uncertainty.near
        self.top = min(top, len(self.matrix.ids))
        gaps = len(self.matrix.ids)
        self.listed = min(gaps, max(rules.ranking.max_shares // gaps, top))
        self.tiers = _tiers(declared.order, self.matrix)
        self.ranges = _ranges(declared, scorer)
        asked: list[WeightModel] = list(declared.weights)
        if declared.near:
            asked.append("near")
        if declared.order:
            asked.append("ordered")
        ranged = self.ranges is not None
        if ranged and not asked:
            asked.append("fixed")
        self.models = list(dict.fromkeys([("free", False), *((model, ranged) for model in asked)]))

    def all(self, progress: Progress) -> Iterator[RankShares]:
        for model, ranged in self.models:
            yield self._chart(self.shares(model, ranged, progress), model, ranged)

    def shares(self, model: str, ranged: bool, progress: Progress) -> Floats:
        """A row for each gap, and a column for each listed rank."""
        weights_rng, scores_rng = np.random.default_rng(self.seed).spawn(2)
        gaps = len(self.matrix.ids)
        terms, groups = np.unique(self.matrix.terms, axis=1, return_inverse=True)
        distinct, tally = replace(self.matrix, terms=terms.copy()), Tally(groups.ravel(), self.listed)
        width = self.scorer.table.size if ranged else max(gaps, len(self.matrix.criteria))
        size = 0.0 if self.matrix.method == "product" else float(np.abs(self.matrix.terms).max())
        for batch in batches(self.draws, width):
            progress(batch.start, self.draws)
            weights = self._weights(model, min(batch.stop, self.draws) - batch.start, weights_rng)
            if ranged and self.ranges is not None:
                tables = scores_rng.uniform(*self.ranges, size=(len(weights), *self.scorer.table.shape))
                tally.add(self.scorer.ranks(self.scorer.own, tables, weights))
            elif (left := tally.add_untied(distinct.totals(weights), self.matrix.tolerance, size)).any():
                tally.add(self.matrix.ranks(weights[left]))
        return tally.shares(self.draws)

    def _weights(self, model: str, draws: int, rng: np.random.Generator) -> Floats:
        shape = (draws, len(self.matrix.criteria))
        if model in ("near", "fixed"):
            near = self.near if model == "near" else 0.0
            drawn = self.matrix.weights * rng.uniform(1 - near, 1 + near, shape)
        else:
            # Exponentials, scaled to 1, are uniform over all weights.
            drawn = rng.standard_exponential(shape)
        if model == "ordered":
            lightest_first = np.argsort(self.tiers + rng.random(shape), axis=1)
            np.put_along_axis(drawn, lightest_first, np.sort(drawn, axis=1), axis=1)
        weights: Floats = drawn / drawn.sum(axis=1, keepdims=True)
        return weights

    def _chart(self, shares: Floats, model: str, ranged: bool) -> RankShares:
        ids, names = self.matrix.ids, self.matrix.names
        errors = np.sqrt(shares * np.abs(1 - shares) / self.draws).round(DIGITS)
        picked = shares[:, : self.top].sum(axis=1).round(DIGITS).tolist()
        rows = tuple(
            ShareRow(ids[at], names[at], tuple(shares[at].tolist()), tuple(errors[at].tolist()), picked[at])
            for at in best_first(self.matrix.ranks()).tolist()
        )
        first, second = sorted(rows, key=lambda row: -row.shares[0])[:2]
        sentence = (
            f"{_WHEN[model]}{' and uncertain scores' if ranged else ''}, "
            f"{phrases.quoted(first.name)} comes first in {first.shares[0]:.0%} of {self.draws:,} draws"
        )
        if round(second.shares[0], 2):
            sentence += f", and {phrases.quoted(second.name)} in {second.shares[0]:.0%}"
        return RankShares(f"{sentence}.", model, ranged, self.draws, self.seed, self.top, rows)


def _tiers(order: tuple[str, ...], matrix: Matrix) -> Floats:
    """Higher for a criterion that must weigh more. Without an order, the board's own weights give it."""
    for name in order:
        if name not in matrix.criteria or order.count(name) > 1:
            cause = f"{name} is listed twice" if name in matrix.criteria else f"{name} is not a criterion"
            raise InputError(
                cause,
                place="uncertainty.order",
                remedy=f"List each of {', '.join(matrix.criteria)} at most once.",
            )
    heights = [len(order) - order.index(name) if name in order else 0 for name in matrix.criteria]
    _, tiers = np.unique(heights if order else matrix.weights.round(DIGITS), return_inverse=True)
    return tiers.astype(float)


def _ranges(declared: Uncertainty, scorer: Scorer) -> tuple[Floats, Floats] | None:
    """The lowest and the highest that each score may be."""
    table, matrix = scorer.table, scorer.matrix
    if declared.score_spread is None and not declared.scores and not matrix.ranges:
        return None
    low, high = table.copy(), table.copy()
    for at, column in enumerate(scorer.columns):
        scores, spread = table[:, at], column.step * (declared.score_spread or 0)
        low[:, at] = np.clip(scores - spread, np.minimum(column.lowest, scores), None)
        high[:, at] = np.clip(scores + spread, None, np.maximum(column.highest, scores))
        if matrix.ranges:
            own = matrix.ranges.low[:, at] < matrix.ranges.high[:, at]
            low[own, at], high[own, at] = matrix.ranges.low[own, at], matrix.ranges.high[own, at]
        if scorer.needs_positive(at):
            low[:, at] = np.where(low[:, at] > 0, low[:, at], scores / 2)
    columns = [column.name for column in scorer.columns]
    for gap, cells in declared.scores.items():
        for name, (lowest, highest) in cells.items():
            place = f"uncertainty.scores.{gap}.{name}"
            for word, known in ((gap, matrix.ids), (name, columns)):
                if word not in known:
                    raise InputError(
                        f"the ranking has no {word}", place=place, remedy=suggestion(word, known)
                    )
            cell = matrix.positions[gap], columns.index(name)
            if lowest > highest:
                raise InputError(
                    "the range does not rise", place=place, remedy="Write it as [lowest, highest]."
                )
            if lowest <= 0 and scorer.needs_positive(cell[1]):
                raise InputError("this score must stay above 0", place=place, remedy="Raise the lowest.")
            low[cell], high[cell] = lowest, highest
    return low, high
