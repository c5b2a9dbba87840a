"""Each gap's share of each rank when the weights, and perhaps the scores, are drawn at random."""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import Floats, Ranks, batches, best_first, last_places
from trimtab.sensitivity.draws import draws_and_seed
from trimtab.sensitivity.results import RankShares, ShareRow
from trimtab.sensitivity.study import Study, Uncertainty, WeightModel
from trimtab.sensitivity.subject import Progress
from trimtab.sensitivity.subjects.ranking.methods import Scorer
from trimtab.wording import suggestion

_WHEN = {
    "free": "Under any weights",
    "near": "With weights near yours",
    "ordered": "With weights in that order",
    "fixed": "With your weights",
}
_DIGITS = 12


class Tally:
    """Adds up the draws. Gaps that tie split the ranks that they span."""

    def __init__(self, gaps: int, listed: int) -> None:
        self.listed = listed
        # Each draw adds its share where a span of ranks begins, and takes it off after its end.
        self._steps = np.zeros((gaps, listed + 1))
        self._untied = np.zeros((listed, gaps))

    def add_untied(self, totals: Floats, tolerance: float, size: float) -> NDArray[np.bool_]:
        """Count the draws in which no two totals come near a tie, and return which draws are left.

        Sorting is several times quicker than finding an order, so each gap's number rides in the last
        bits of its total. `size` bounds what was summed, since a total may have cancelled.
        """
        gaps = totals.shape[1]
        bits = gaps.bit_length()
        packed = totals.view(np.int64)
        packed &= -1 << bits
        packed |= np.arange(gaps)
        totals.sort(axis=1)
        largest = np.maximum(size, np.maximum(totals[:, -1], -totals[:, 0]))
        margin = 2 * (tolerance + 2**bits * sys.float_info.epsilon) * largest + sys.float_info.min
        clear: NDArray[np.bool_] = (totals[:, 1:] - totals[:, :-1]).min(axis=1) > margin
        cells = (packed if clear.all() else packed[clear])[:, gaps - self.listed :] & (1 << bits) - 1
        cells += np.arange(self.listed)[::-1] * gaps
        np.add.at(self._untied.ravel(), cells.ravel(), 1.0)
        return ~clear

    def add(self, ranks: Ranks) -> None:
        gaps = ranks.shape[1]
        cells = np.flatnonzero(ranks <= self.listed)
        first = last = ranks.ravel()[cells]
        if ranks.sum(dtype=np.int64) < len(ranks) * gaps * (gaps + 1) // 2:
            last = last_places(ranks).ravel()[cells]
        share, row, steps = 1 / (last - first + 1), cells % gaps * (self.listed + 1), self._steps.ravel()
        np.add.at(steps, row + first - 1, share)
        np.add.at(steps, row + np.minimum(last, self.listed), -share)

    def shares(self, draws: int) -> Floats:
        shares: Floats = np.abs(
            ((self._untied.T + self._steps.cumsum(axis=1)[:, :-1]) / draws).round(_DIGITS)
        )
        return shares


class Drawing:
    """A study's uncertainty model. Freely varying weights with exact scores always come first."""

    def __init__(self, study: Study, scorer: Scorer, top: int) -> None:
        self.scorer, self.matrix, rules = scorer, scorer.matrix, scorer.rules.studies
        declared = study.uncertainty or Uncertainty()
        self.draws, self.seed = draws_and_seed(study, rules.uncertainty.weight_draws, rules)
        self.near = declared.near or rules.uncertainty.near
        self.top = min(top, len(self.matrix.ids))
        self.listed = min(len(self.matrix.ids), max(rules.ranking.ranks_listed, top))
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
        tally = Tally(gaps, self.listed)
        width = self.scorer.table.size if ranged else max(gaps, len(self.matrix.criteria))
        size = 0.0 if self.matrix.method == "product" else float(np.abs(self.matrix.terms).max())
        always_tied = False
        for batch in batches(self.draws, width):
            progress(batch.start, self.draws)
            weights = self._weights(model, min(batch.stop, self.draws) - batch.start, weights_rng)
            if ranged and self.ranges is not None:
                tables = scores_rng.uniform(*self.ranges, size=(len(weights), *self.scorer.table.shape))
                tally.add(self.scorer.ranks(self.scorer.own, tables, weights))
            elif always_tied:
                tally.add(self.matrix.ranks(weights))
            elif (left := tally.add_untied(self.matrix.totals(weights), self.matrix.tolerance, size)).any():
                tally.add(self.matrix.ranks(weights[left]))
                # Gaps with the same scores tie in every draw, so there is no use in looking again.
                always_tied = bool(left.all())
        return tally.shares(self.draws)

    def _weights(self, model: str, draws: int, rng: np.random.Generator) -> Floats:
        shape = (draws, len(self.matrix.criteria))
        if model in ("near", "fixed"):
            near = self.near * (model == "near")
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
        errors = np.sqrt(shares * np.abs(1 - shares) / self.draws).round(_DIGITS)
        picked = shares[:, : self.top].sum(axis=1).round(_DIGITS).tolist()
        rows = tuple(
            ShareRow(ids[at], names[at], tuple(shares[at].tolist()), tuple(errors[at].tolist()), picked[at])
            for at in best_first(self.matrix.ranks()).tolist()
        )
        first, second = sorted(rows, key=lambda row: -row.shares[0])[:2]
        sentence = (
            f"{_WHEN[model]}{' and uncertain scores' * ranged}, {phrases.quoted(first.name)} comes first in "
            f"{first.shares[0]:.0%} of {self.draws:,} draws"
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
    return np.unique(heights if order else matrix.weights.round(_DIGITS), return_inverse=True)[1].astype(
        float
    )


def _ranges(declared: Uncertainty, scorer: Scorer) -> tuple[Floats, Floats] | None:
    """The lowest and the highest that each score may be."""
    if declared.score_spread is None and not declared.scores:
        return None
    table, matrix = scorer.table, scorer.matrix
    low, high = table.copy(), table.copy()
    for at, column in enumerate(scorer.columns):
        scores, spread = table[:, at], column.step * (declared.score_spread or 0)
        low[:, at] = np.clip(scores - spread, np.minimum(column.lowest, scores), None)
        high[:, at] = np.clip(scores + spread, None, np.maximum(column.highest, scores))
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
