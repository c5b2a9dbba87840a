"""What the scores that are ranges can do to the shortlist, at the board's own weights."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from trimtab.ranking.matrix import Matrix, ScoreTables, terms_of
from trimtab.ranking.ranks import Floats, Ranks, best_first
from trimtab.rules import Rules


class Estimate(msgspec.Struct, frozen=True):
    """A score that is a range."""

    gap: str
    criterion: str
    low: float
    high: float


class RangeResult(msgspec.Struct, frozen=True):
    """The shortlist over every value of every range. Gap ids are in the baseline's order."""

    count: int
    """How many scores are ranges."""
    safe: list[str]
    contested: list[str]
    out: list[str]
    find_out: Estimate | None
    """The one that is most worth finding out. None if no range can change the pick."""


class RangeRanks:
    """Each gap's best and worst rank. Totals are monotone in each score, so the ends of the ranges decide."""

    def __init__(self, matrix: Matrix, tables: ScoreTables, rules: Rules) -> None:
        self._matrix, self._tables, self._rules = matrix, tables, rules
        self._shift = float((matrix.weights @ matrix.terms).max())
        self._totals = self._totals_of(tables.middle)
        lowest, highest = map(self._from_sums, extreme_sums(matrix, tables, rules))
        margin = matrix.tolerance * np.abs(self._totals).max()

        def others_above(own: Floats, theirs: Floats) -> Ranks:
            above = len(own) - np.searchsorted(np.sort(theirs), own, side="right") - (theirs > own)
            counts: Ranks = above.astype(np.int32)
            return counts

        self.best = 1 + others_above(highest + margin, lowest)
        self.worst = 1 + others_above(lowest + margin, highest)
        # A tie that reaches across the cut is not safe either.
        self._last_place = 1 + others_above(np.nextafter(lowest - margin, -np.inf), highest)

    def result(self, top: int) -> RangeResult:
        order = best_first(self._matrix.ranks())
        safe, out = self._last_place <= top, self.best > top
        groups = (order[chosen[order]] for chosen in (safe, ~safe & ~out, out))
        safe_ids, contested_ids, out_ids = map(self._matrix.ids_at, groups)
        ranged = self._tables.low < self._tables.high
        find_out = self._most_telling(ranged & (~safe & ~out)[:, None], order, top)
        return RangeResult(int(ranged.sum()), safe_ids, contested_ids, out_ids, find_out)

    def _most_telling(self, cells: NDArray[np.bool_], order: NDArray[np.intp], top: int) -> Estimate | None:
        """The range whose value would improve the pick most on average, else move a total most."""
        rows, columns = np.nonzero(cells)
        if not len(rows):
            return None
        ends = []
        for table in (self._tables.low, self._tables.high):
            moved = self._tables.middle[rows]
            moved[np.arange(len(rows)), columns] = table[rows, columns]
            ends.append(self._totals_of(moved))
        low, high = np.minimum(*ends), np.maximum(*ends)
        last_in, first_out = self._totals[order[top - 1 : top + 1]]
        beyond = np.maximum(np.where(np.isin(rows, order[:top]), first_out - low, high - last_in), 0)
        swing = high - low
        if not swing.any():
            return None
        with np.errstate(invalid="ignore", over="ignore"):
            gain = np.nan_to_num(beyond * (beyond / swing) / 2)
        at = np.lexsort((-swing, -gain))[0]
        cell = rows[at], columns[at]
        gap, criterion = self._matrix.ids[cell[0]], self._matrix.frame.columns[cell[1]]
        return Estimate(gap, criterion, float(self._tables.low[cell]), float(self._tables.high[cell]))

    def _totals_of(self, table: Floats) -> Floats:
        return self._from_sums(_sums_of(table, self._matrix, self._tables, self._rules))

    def _from_sums(self, sums: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(sums - self._shift) if self._matrix.method == "product" else sums


def extreme_sums(matrix: Matrix, tables: ScoreTables, rules: Rules) -> tuple[Floats, Floats]:
    """Each gap's lowest and highest weighted sum of terms."""
    is_sized = matrix.frame.per is not None
    costs = [criterion.cost for criterion in matrix.frame.criteria] + ([True] if is_sized else [])
    worst, best = np.where(costs, tables.high, tables.low), np.where(costs, tables.low, tables.high)
    ends = [worst, best]
    if is_sized:
        # A larger size raises a total that is negative, so both of its ends are tried.
        ends += [np.column_stack([one[:, :-1], other[:, -1]]) for one, other in (ends, ends[::-1])]
    sums = np.array([_sums_of(table, matrix, tables, rules) for table in ends])
    return sums.min(axis=0), sums.max(axis=0)


def _sums_of(table: Floats, matrix: Matrix, tables: ScoreTables, rules: Rules) -> Floats:
    return matrix.weights @ terms_of(table, matrix.frame, rules, scaled_like=tables.middle)
