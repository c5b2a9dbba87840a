"""Ranks with ties, for many rankings at once. Each row of an array is one ranking."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ranks = NDArray[np.int32]

# Rows are worked through in batches of about this many cells, which stay in the processor's cache.
_BATCH_CELLS = 1 << 16
_KEY_BITS = 61
# Totals are rounded to steps only where those are far finer than the tolerance of ties.
_STEPS_IN_A_TOLERANCE = 1_000


def batches(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover the rows, so that working memory grows with one row and not with all."""
    size = max(1, _BATCH_CELLS // max(1, width))
    return (slice(start, start + size) for start in range(0, rows, size))


def ranks_of(totals: Floats, tolerance: float, least_margin: Floats | float = 0.0) -> Ranks:
    """Rank 1 for the highest total. Neighbours within the tolerance share the better rank: 1, 2, 2, 4."""
    rows = np.atleast_2d(totals)
    count, width = rows.shape
    largest = np.maximum(rows.max(axis=1), -rows.min(axis=1))
    margin = np.maximum(tolerance * largest, least_margin)
    steps = 2.0 ** (_KEY_BITS - width.bit_length())
    if tolerance * steps >= _STEPS_IN_A_TOLERANCE and np.isfinite(largest).all():
        order, falls = _sort_packed(rows, np.where(largest > 0, largest, 1)[:, None], steps, margin[:, None])
    else:
        order = (-rows).argsort(axis=1)
        falling = np.take_along_axis(rows, order, axis=1)
        falls = falling[:, 1:] < falling[:, :-1] - margin[:, None]
    places = np.ones((count, width), np.int32)
    np.multiply(falls, np.arange(2, width + 1, dtype=np.int32), out=places[:, 1:])
    order += np.arange(0, count * width, width)[:, None]
    ranks = np.empty(count * width, np.int32)
    ranks[order.ravel()] = np.maximum.accumulate(places, axis=1, out=places).ravel()
    return ranks.reshape(totals.shape)


def _sort_packed(
    rows: Floats, largest: Floats, steps: float, margin: Floats
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The falling order, and where it falls by more than the margin.

    Each total becomes a whole number of steps with its index in the low bits. Sorting those takes half
    the time of an argsort, which has to fetch every total from afar.
    """
    bits = rows.shape[1].bit_length()
    scaled = rows / largest
    scaled *= -steps
    keys = scaled.astype(np.int64)
    keys <<= bits
    keys |= np.arange(rows.shape[1])
    keys.sort()
    order = keys & ((1 << bits) - 1)
    keys >>= bits
    with np.errstate(over="ignore"):
        allowed = np.minimum(margin / largest, 2) * steps
    return order, keys[:, 1:] - keys[:, :-1] > allowed.astype(np.int64)


def last_places(ranks: Ranks) -> Ranks:
    """The last place that each gap's tie reaches: 1, 3, 3, 4 for the ranks 1, 2, 2, 4."""
    rows = np.atleast_2d(ranks)
    cells = rows + np.arange(-1, rows.size - 1, rows.shape[1])[:, None]
    sharing = np.bincount(cells.ravel())[cells]
    places: Ranks = (rows + sharing - 1).astype(np.int32)
    return places.reshape(ranks.shape)


def best_first(ranks: Ranks) -> NDArray[np.intp]:
    """The indices of one ranking's gaps, tied ones in input order."""
    keys = ranks.astype(np.intp) * len(ranks) + np.arange(len(ranks))
    keys.sort()
    return keys % len(ranks)
