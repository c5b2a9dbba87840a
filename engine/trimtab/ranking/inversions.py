"""Count the pairs that stand in falling order, in O(n log n) time and O(n) memory for each row.

It is a merge sort that only counts, with every row and every run of a level in one array operation.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_BITS = 6
_BLOCK = 1 << _BITS
_PLACES = np.arange(_BLOCK, dtype=np.int32)


def inversions(rows: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """For each row of numbers from 0 to its length, the pairs whose earlier number is the larger."""
    count, length = rows.shape
    width = -(-length // _BLOCK) * _BLOCK
    # Padding with the largest number at the end adds no inversion.
    keys = np.full((count, width), length, np.int32 if width * _BLOCK < 2**30 else np.int64)
    keys[:, :length] = rows
    found = _within_blocks(keys)
    run = _BLOCK
    while run < width:
        paired = width - width % (2 * run)
        if paired:
            found += _merge(keys[:, :paired].reshape(count, -1, 2 * run), run)
        if width - paired > run:
            found += _merge(keys[:, None, paired:], run)
        run *= 2
    return found


def _within_blocks(keys: NDArray[np.signedinteger[Any]]) -> NDArray[np.int64]:
    """Sort each block of 64 in place, and count its inversions with one bit for each place."""
    blocks = keys.reshape(len(keys), -1, _BLOCK)
    blocks <<= _BITS
    blocks |= _PLACES
    blocks.sort()
    came_from = (blocks & (_BLOCK - 1)).astype(np.uint64)
    smaller = (np.uint64(1) << came_from).cumsum(axis=2)
    # Shifting leaves a number's own bit, and those of the smaller numbers that stood after it.
    counts: NDArray[np.int64] = np.bitwise_count(smaller >> came_from).sum(axis=(1, 2), dtype=np.int64)
    blocks >>= _BITS
    blocks <<= 1
    counts -= keys.shape[1]
    return counts


def _merge(pairs: NDArray[np.signedinteger[Any]], run: int) -> NDArray[np.int64]:
    """Merge pairs of sorted runs in place. A number of the right run moves left by its inversions."""
    pairs[..., run:] |= 1
    pairs.sort(kind="stable")  # which finds the two runs and merges them in linear time
    from_right = pairs & 1
    pairs -= from_right
    width = pairs.shape[2]
    places_before = pairs.shape[1] * (run + width - 1) * (width - run) // 2
    from_right *= np.arange(width, dtype=pairs.dtype)
    moved: NDArray[np.int64] = places_before - from_right.sum(axis=(1, 2), dtype=np.int64)
    return moved
