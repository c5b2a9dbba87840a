"""How far rankings agree: Kendall's τ-b as exact pair counts, Spearman's ρ, and the large moves."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import msgspec
import numpy as np

from trimtab.errors import InputError
from trimtab.ranking.inversions import inversions
from trimtab.ranking.ranks import Ranks, batches, best_first, last_places, ranks_of
from trimtab.rules import Rules
from trimtab.words import listing


class Tau(msgspec.Struct, frozen=True):
    """Kendall's τ-b. It compares exactly with a fraction, so that 8 of 10 is 0.8 and not just below."""

    concordant: int
    discordant: int
    ordered_before: int
    """The pairs that the first ranking does not tie."""
    ordered_after: int

    @property
    def value(self) -> float:
        lead, square = self._parts
        return lead / (
            self.ordered_before if self.ordered_before == self.ordered_after > 0 else math.sqrt(square)
        )

    @property
    def signed_square(self) -> Fraction:
        """τ × |τ|, which is rational and rises with τ."""
        lead, square = self._parts
        return Fraction(lead * abs(lead), square)

    @property
    def _parts(self) -> tuple[int, int]:
        """τ is the first over the root of the second: 1 if both rankings are all ties, 0 if only one is."""
        if self.ordered_before and self.ordered_after:
            return self.concordant - self.discordant, self.ordered_before * self.ordered_after
        return int(self.ordered_before == self.ordered_after), 1

    def __ge__(self, bound: Fraction, /) -> bool:
        return self._beyond(bound) >= 0

    def __gt__(self, bound: Fraction, /) -> bool:
        return self._beyond(bound) > 0

    def _beyond(self, bound: Fraction) -> int:
        lead, square = self._parts
        return lead * abs(lead) * bound.denominator**2 - bound.numerator * abs(bound.numerator) * square


class RankMove(msgspec.Struct, frozen=True, gc=False):
    """A gap's rank in two rankings. In JSON, `from_` is `from`."""

    id: str
    from_: int = msgspec.field(name="from")
    to: int


class Agreement(msgspec.Struct, frozen=True):
    """Two rankings of the same gaps, compared."""

    kendall_tau: float
    spearman_rho: float
    rank_changes: int
    large_moves: tuple[RankMove, ...]
    tau: Tau


def kendall_taus(baseline: Ranks, ranks: Ranks) -> list[Tau]:
    """τ-b of each row against the baseline. Ranks are those of `ranks_of`: 1, 2, 2, 4.

    With the gaps in the baseline's order, and its ties in the row's, a discordant pair is an inversion.
    """
    gaps, order = len(baseline), best_first(baseline)
    pairs = gaps * (gaps - 1) // 2
    # A rank less one is the number of strictly better gaps, so their sum counts the untied pairs.
    before = int(baseline.sum(dtype=np.int64)) - gaps
    ties = _Ties(baseline[order]) if before < pairs else None
    taus = []
    for batch in batches(len(ranks), gaps):
        rows = ranks[batch].take(order, axis=1)
        untied = (rows.sum(axis=1, dtype=np.int64) - gaps).tolist()
        tied_in_both = ties.sort_within(rows) if ties else [0] * len(rows)
        for after, both, discordant in zip(untied, tied_in_both, inversions(rows).tolist(), strict=True):
            taus.append(Tau(before + after + both - pairs - discordant, discordant, before, after))
    return taus


class _Ties:
    """The stretches of equal ranks in a ranking that is listed best first."""

    def __init__(self, listed: Ranks) -> None:
        sizes = np.bincount(listed)
        self._places = np.flatnonzero(sizes[listed] > 1)
        stretch = (sizes > 1).cumsum()[listed[self._places]]
        self._bits = len(listed).bit_length()
        is_narrow = int(stretch[-1]).bit_length() + self._bits < 32
        self._high = (stretch << self._bits).astype(np.int32 if is_narrow else np.int64)

    def sort_within(self, rows: Ranks) -> list[int]:
        """Sort each row within each stretch, in place, and count the pairs that it ties there too."""
        keys = np.bitwise_or(self._high, rows.take(self._places, axis=1))
        keys.sort()
        rows[:, self._places] = keys & ((1 << self._bits) - 1)
        tied = len(self._places)
        starts = (keys[:, 1:] != keys[:, :-1]) * np.arange(1, tied, dtype=np.int32)
        apart = np.maximum.accumulate(starts, axis=1).sum(axis=1, dtype=np.int64)
        return [tied * (tied - 1) // 2 - pairs for pairs in apart.tolist()]


def spearman_rhos(baseline: Ranks, ranks: Ranks) -> list[float]:
    """ρ of each row against the baseline, tied gaps at their mean rank. All ties count as they do for τ."""
    gaps = len(baseline)
    # Twice the distance from the middle rank is a whole number, so equal rankings give exactly 1.
    before = baseline + last_places(baseline) - (gaps + 1.0)
    spread = float((before * before).sum())
    rhos = []
    for batch in batches(len(ranks), gaps):
        after = ranks[batch] + last_places(ranks[batch]) - (gaps + 1.0)
        for shared, own in zip(
            (after * before).sum(1).tolist(), (after * after).sum(1).tolist(), strict=True
        ):
            rho = shared / math.sqrt(spread * own) if spread and own else float(spread == own)
            rhos.append(max(-1.0, min(1.0, rho)))
    return rhos


def large_moves(ids: Sequence[str], baseline: Ranks, ranks: Ranks, rules: Rules) -> list[RankMove]:
    """The gaps that moved far, in the baseline's order."""
    order = best_first(baseline)
    moved = order[np.abs(ranks - baseline)[order] >= rules.perturbation.large_move]
    return list(
        map(RankMove, map(ids.__getitem__, moved.tolist()), baseline[moved].tolist(), ranks[moved].tolist())
    )


def compare_rankings(first: Mapping[str, float], second: Mapping[str, float], rules: Rules) -> Agreement:
    """Compare two rankings given as each gap's rank. Lower is better, and equal numbers tie."""
    if odd := [
        gap for ranking in (first, second) for gap in ranking if gap not in first or gap not in second
    ]:
        raise InputError(
            f"only one of the two rankings has {listing(odd, most=5)}", remedy="Rank the same gaps in both."
        )
    if not first:
        raise InputError("the rankings are empty", remedy="Rank some gaps.")
    ids = list(first)
    ranks = ranks_of(-np.array([[first[gap] for gap in ids], [second[gap] for gap in ids]], float), 0)
    before, after = ranks
    (tau,), (rho,) = kendall_taus(before, ranks[1:]), spearman_rhos(before, ranks[1:])
    moves = tuple(large_moves(ids, before, after, rules))
    return Agreement(tau.value, rho, int((before != after).sum()), moves, tau)
