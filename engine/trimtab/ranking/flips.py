"""Flip points: how far one weight can move, the others in proportion, before the top changes.

Totals are linear along that path (their logarithms, for a product), so crossings are solved for.
"""

import math

import msgspec
import numpy as np
from numpy.typing import NDArray

from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import Floats, batches
from trimtab.ranking.scenarios import shares_of_the_rest

Indices = NDArray[np.intp]


class Flip(msgspec.Struct, frozen=True):
    """One end of a range, at which somebody does take over."""

    criterion: str
    weight: float
    at: float
    enters: tuple[str, ...]
    leaves: str

    @property
    def share(self) -> float:
        """The move as a signed share of the weight. From a weight of 0, any move is infinitely large."""
        return (self.at - self.weight) / self.weight if self.weight else math.inf


class Flips(msgspec.Struct, frozen=True):
    """The range of one weight over which the leader, or the shortlist, stays as it is."""

    criterion: str
    weight: float
    low: float
    high: float
    below: tuple[str, ...]
    """Who comes in below `low`: several if they tie, and nobody if the range is open to 0."""
    above: tuple[str, ...]
    leaves_below: str | None
    """Who makes room for them."""
    leaves_above: str | None

    @property
    def ends(self) -> list[Flip]:
        """The ends at which the top does change."""
        both = (self.high, self.above, self.leaves_above), (self.low, self.below, self.leaves_below)
        return [
            Flip(self.criterion, self.weight, at, enters, leaves)
            for at, enters, leaves in both
            if leaves is not None
        ]

    @property
    def nearest(self) -> Flip | None:
        return min(self.ends, key=_nearness, default=None)

    @property
    def room(self) -> float:
        """The share of itself by which the weight can move either way."""
        return _nearness(flip) if (flip := self.nearest) else math.inf


def _nearness(flip: Flip) -> float:
    """Rounded, so that noise does not choose between equally near ends."""
    return round(abs(flip.share), 9)


def ends_of(flips: dict[str, Flips]) -> list[Flip]:
    """Every end at which the top changes, the smallest relative move first."""
    return sorted((flip for span in flips.values() for flip in span.ends), key=_nearness)


def flip_points(matrix: Matrix, inside: NDArray[np.bool_]) -> dict[str, Flips]:
    """For each criterion, the range over which the gaps `inside` all stay above all the others."""
    criteria = len(matrix.criteria)
    weights = matrix.weights.tolist()
    # Each path runs from the baseline to one weight at 0, or at 1. Halving keeps differences finite.
    targets = np.concatenate([shares_of_the_rest(matrix.weights), np.eye(criteria)]) / 2
    start = (matrix.weights / 2) @ matrix.terms
    members = np.flatnonzero(inside)
    found: list[tuple[float, tuple[str, ...], str | None]] = []
    for batch in batches(len(targets), len(start)):
        found += _first_crossings(matrix, start, targets[batch] @ matrix.terms, members)
    return {
        name: Flips(
            name,
            weight,
            weight * (1 - down[0]),
            weight + (1 - weight) * up[0],
            down[1],
            up[1],
            down[2],
            up[2],
        )
        for name, weight, down, up in zip(
            matrix.criteria, weights, found[:criteria], found[criteria:], strict=True
        )
    }


def _first_crossings(
    matrix: Matrix, start: Floats, ends: Floats, members: Indices
) -> list[tuple[float, tuple[str, ...], str | None]]:
    """For each path, the share of the way at which an outsider first passes a member, and who they are."""
    paths = np.arange(len(ends))
    # A difference of logarithms is already relative.
    size = np.full((len(ends), 1), 0.5) if matrix.method == "product" else np.abs(ends).max(axis=1)[:, None]
    margin = matrix.tolerance * size
    own_ends = ends[:, members]
    rivals = ends.copy()
    rivals[:, members] = -np.inf
    weakest = members[own_ends.argmin(axis=1)]
    shares = _crossings(start, ends, rivals, weakest, margin)
    way = shares.min(axis=1)
    # The member that ends lowest need not be the first to be passed. Each round asks who is lowest at
    # the crossing found so far, and ends once that brings no crossing nearer: Newton's method, exactly.
    while len(members) > 1:
        at = np.minimum(way, 1)[:, None]
        lowest = members[((1 - at) * start[members] + at * own_ends).argmin(axis=1)]
        theirs = _crossings(start, ends, rivals, lowest, margin)
        nearer = theirs.min(axis=1) < way * (1 - matrix.tolerance)
        if not nearer.any():
            break
        weakest[nearer], shares[nearer] = lowest[nearer], theirs[nearer]
        way = shares.min(axis=1)
    # Of those who cross at one point, the one who ends highest is ahead from there on.
    crossing = np.where(shares <= np.minimum(way, 1)[:, None] * (1 + matrix.tolerance), rivals, -np.inf)
    takers = (crossing >= crossing.max(axis=1, keepdims=True) - margin) & (way <= 1)[:, None]
    entering: list[list[str]] = [[] for _ in paths]
    for path, gap in zip(*(axis.tolist() for axis in takers.nonzero()), strict=True):
        entering[path].append(matrix.ids[gap])
    return [
        (share, tuple(gaps), matrix.ids[member]) if gaps else (1.0, (), None)
        for share, gaps, member in zip(way.tolist(), entering, weakest.tolist(), strict=True)
    ]


def _crossings(start: Floats, ends: Floats, rivals: Floats, member: Indices, margin: Floats) -> Floats:
    """Where on each path each rival passes that path's member; infinity for one that never does."""
    lead = start[member][:, None] - start
    deficit = rivals - ends[np.arange(len(ends)), member][:, None]
    with np.errstate(all="ignore"):
        return np.where(deficit > margin, 1 / (1 + deficit / lead), np.inf)
