"""Which gaps are in the pick whatever the scenario, which never are, and which are worth an argument."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import Ranks


class Shortlist(msgspec.Struct, frozen=True):
    """Gap ids, each list in the baseline's order."""

    safe: list[str]
    contested: list[str]
    out: list[str]


def across_the_cut(ranks: Ranks, top: int) -> NDArray[np.bool_]:
    """In each ranking, the gaps of a tie that begins within the pick and does not fit into it."""
    within = ranks <= top
    last = (ranks * within).max(axis=-1, keepdims=True)
    tied: NDArray[np.bool_] = (ranks == last) & (within.sum(axis=-1, keepdims=True) > top)
    return tied


def shortlist_of(
    matrix: Matrix, order: NDArray[np.intp], ranks: Ranks, top: int, unsure: Sequence[str] = ()
) -> Shortlist:
    """Sort the gaps by their ranks in all these rankings. The `unsure` ones are contested in any case."""
    contested = np.zeros(len(order), bool)
    contested[[matrix.positions[gap] for gap in unsure]] = True
    ever = (ranks.min(axis=0) <= top) | contested
    candidates = order[ever[order]]
    theirs = ranks[:, candidates]
    safe = ((theirs <= top) & ~across_the_cut(theirs, top)).all(axis=0) & ~contested[candidates]
    groups = candidates[safe], candidates[~safe], order[~ever[order]]
    return Shortlist(*map(matrix.ids_at, groups))
