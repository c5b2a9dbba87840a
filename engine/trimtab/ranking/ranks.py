"""Ranks with ties, for many rankings at once. Each row of an array is one ranking."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ranks = NDArray[np.int32]

# Rows are worked through in batches of about this many cells, which stay in the processor's cache.
_BATCH_CELLS = 1 << 16


def batches(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover the rows, so that working memory grows with one row and not with all."""
    size = max(1, _BATCH_CELLS // max(1, width))
    return (slice(start, start + size) for start in range(0, rows, size))


def ranks_of(totals: Floats, tolerance: float, least_margin: Floats | float = 0.0) -> Ranks:
    """Rank 1 for the highest total. Neighbours within the tolerance share the better rank: 1, 2, 2, 4."""
    rows = np.atleast_2d(totals)
    count, width = rows.shape
    order = (-rows).argsort(axis=1)
    order += np.arange(0, count * width, width)[:, None]
    falling = rows.take(order)
    margin = np.maximum(tolerance * np.maximum(falling[:, 0], -falling[:, -1]), least_margin)
    places = np.ones((count, width), np.int32)
    places[:, 1:] = falling[:, 1:] < falling[:, :-1] - margin[:, None]
    places *= np.arange(1, width + 1, dtype=np.int32)
    ranks = np.empty(count * width, np.int32)
    ranks[order.ravel()] = np.maximum.accumulate(places, axis=1, out=places).ravel()
    return ranks.reshape(totals.shape)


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
