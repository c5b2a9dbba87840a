"""Pool effects by REML, DerSimonian-Laird or a fixed effect, for many subsets of the trials at once."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from trimtab.rules.schema.studies import Estimator
from trimtab.studies.subject import Progress

Floats = NDArray[np.float64]
Masks = NDArray[np.bool_]

_CELLS_AT_ONCE = 50_000
_GRID = 40
_HALVINGS = 48


class Pooled(Struct, frozen=True):
    """A pooled effect with its Wald interval, and the heterogeneity; `i2` is in percent."""

    k: int
    estimate: float
    se: float
    low: float
    high: float
    z: float
    tau2: float
    q: float
    i2: float
    h2: float

    @property
    def conclusion(self) -> tuple[int, bool]:
        """The sign, and whether the interval excludes zero."""
        # Effects that cancel leave rounding noise, which has no sign.
        z = round(self.z, 9)
        return (z > 0) - (z < 0), self.low > 0 or self.high < 0


class Pool:
    """Effects and their variances."""

    def __init__(self, effects: Sequence[tuple[float, float]], confidence: float) -> None:
        self.y, self.v = np.array(effects, dtype=float).T
        self.critical = NormalDist().inv_cdf((1 + confidence) / 2)

    def of(self, keep: Sequence[bool], estimator: Estimator) -> Pooled:
        return self._fit(np.array([keep]), estimator)[0]

    def each(self, keep: Masks, estimator: Estimator, progress: Progress) -> Iterator[Pooled]:
        """One result for each row of `keep`."""
        rows = max(1, _CELLS_AT_ONCE // len(self.y))
        for start in range(0, len(keep), rows):
            progress(start, len(keep))
            yield from self._fit(keep[start : start + rows], estimator)

    def _weighted(self, keep: Masks, tau2: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The weights, their sum, the mean, and the squared residuals."""
        weights = keep / (self.v + tau2[:, None])
        total = weights.sum(axis=1)
        mean = weights @ self.y / total
        return weights, total, mean, (self.y - mean[:, None]) ** 2

    def _fit(self, keep: Masks, estimator: Estimator) -> list[Pooled]:
        k = keep.sum(axis=1)
        tau2 = np.zeros(len(keep))
        weights, total, _, squares = self._weighted(keep, tau2)
        several, freedom = k > 1, np.maximum(k - 1, 1)
        q = np.where(several, (weights * squares).sum(axis=1), 0)
        scaling = np.where(several, _spread(weights, total), 1)
        if estimator == "DL":
            tau2 = np.maximum(0, (q - freedom) / scaling)
        elif estimator == "REML":
            tau2 = np.where(several, self._reml(keep), 0)
        h2 = q / freedom if estimator == "fixed" else 1 + tau2 * scaling / freedom
        i2 = 100 * (1 - 1 / np.maximum(h2, 1))
        _, total, mean, _ = self._weighted(keep, tau2)
        se = total**-0.5
        columns = (
            k,
            mean,
            se,
            mean - self.critical * se,
            mean + self.critical * se,
            mean / se,
            tau2,
            q,
            i2,
            h2,
        )
        return [Pooled(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def _reml(self, keep: Masks) -> Floats:
        """The restricted likelihood can have two peaks: find the higher on a grid, then bisect its slope."""
        highest = 2 * (np.ptp(self.y) ** 2 + self.v.max())
        grid = np.array([0, *np.geomspace(self.v.min() / _GRID, highest, _GRID)])
        best = np.argmax([self._likelihood(keep, tau2) for tau2 in grid], axis=0)
        low, high = grid[np.maximum(best - 1, 0)], grid[np.minimum(best + 1, _GRID)]
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            weights, total, _mean, squares = self._weighted(keep, middle)
            rising = (weights * weights * squares).sum(axis=1) > _spread(weights, total)
            low, high = np.where(rising, middle, low), np.where(rising, high, middle)
        peak: Floats = low
        return peak

    def _likelihood(self, keep: Masks, tau2: float) -> Floats:
        weights, total, _, squares = self._weighted(keep, np.full(len(keep), tau2))
        fit: Floats = keep @ np.log(self.v + tau2) + np.log(total) + (weights * squares).sum(axis=1)
        return -fit


def _spread(weights: Floats, total: Floats) -> Floats:
    """Σw − Σw²/Σw, as twice the sum over pairs, so that one overwhelming weight does not cancel it."""
    earlier = np.cumsum(weights[:, :-1], axis=1)
    spread: Floats = 2 * (weights[:, 1:] * earlier).sum(axis=1) / total
    return spread
