"""Count how often each gap takes each rank. Gaps that tie split the ranks that they span."""

import sys

import numpy as np
from numpy.typing import NDArray

from trimtab.ranking.ranks import Floats, Ranks, last_places

DIGITS = 12


class Tally:
    """`groups` numbers the gaps from 0. Gaps with the same scores share a number, as they always tie."""

    def __init__(self, groups: NDArray[np.intp], listed: int) -> None:
        self._groups, self._sizes, self._listed = groups, np.bincount(groups), listed
        # How often each group's span begins at each rank. The last row takes the ranks that are not listed.
        self._starts = np.zeros((listed + 1, len(self._sizes)))
        # Any other draw adds its share where a span of ranks begins, and takes it off after its end.
        self._steps = np.zeros((len(groups), listed + 1))

    def add_untied(self, totals: Floats, tolerance: float, size: float) -> NDArray[np.bool_]:
        """Count the draws in which no two groups' totals come near a tie, and return which draws are left.

        Sorting is several times quicker than finding an order, so each group's number rides in the last
        bits of its total. `size` bounds what was summed, since a total may have cancelled.
        """
        groups = totals.shape[1]
        bits = groups.bit_length()
        packed = totals.view(np.int64)
        packed &= -1 << bits
        packed |= np.arange(groups)
        totals.sort(axis=1)
        largest = np.maximum(size, np.maximum(totals[:, -1], -totals[:, 0]))
        margin = 2 * (tolerance + 2**bits * sys.float_info.epsilon) * largest + sys.float_info.min
        clear: NDArray[np.bool_] = np.diff(totals).min(axis=1, initial=np.inf) > margin
        order = (packed if clear.all() else packed[clear])[:, : -self._listed - 1 : -1] & (1 << bits) - 1
        starts = np.arange(order.shape[1])
        if groups < len(self._groups):
            sizes = self._sizes[order]
            starts = np.minimum(sizes.cumsum(axis=1) - sizes, self._listed)
        order += starts * groups
        np.add.at(self._starts.ravel(), order.ravel(), 1.0)
        return ~clear

    def add(self, ranks: Ranks) -> None:
        """Count draws from the ranks of every gap."""
        gaps = ranks.shape[1]
        cells = np.flatnonzero(ranks <= self._listed)
        first = last = ranks.ravel()[cells]
        if ranks.sum(dtype=np.int64) < len(ranks) * gaps * (gaps + 1) // 2:
            last = last_places(ranks).ravel()[cells]
        share, row, steps = 1 / (last - first + 1), cells % gaps * (self._listed + 1), self._steps.ravel()
        np.add.at(steps, row + first - 1, share)
        np.add.at(steps, row + np.minimum(last, self._listed), -share)

    def shares(self, draws: int) -> Floats:
        """A row for each gap, and a column for each listed rank."""
        spans = self._starts[:-1].T.copy()
        for group in np.flatnonzero(self._sizes > 1):
            size = self._sizes[group]
            spans[group] = np.convolve(spans[group], np.full(size, 1 / size))[: self._listed]
        counted = spans[self._groups] + self._steps.cumsum(axis=1)[:, :-1]
        shares: Floats = np.abs((counted / draws).round(DIGITS))
        return shares
