"""Most gaps are plainly in or plainly out. Settling those first leaves the solver a much smaller search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.sparse import csr_array

from trimtab.ranking.pick.quiet import without_stdout
from trimtab.ranking.ranks import Floats

Mask = NDArray[np.bool_]
"""A set of gaps."""

# Far above the rounding error of the bound, and the margin within which two sets tie.
_SAFETY = 1e-7
_SWAPPED = 40


class Relaxation(NamedTuple):
    """The problem with each row priced in place of enforced. Its bound holds whatever the prices are."""

    profits: Floats
    """Each gap's gain, less the price of what it takes of the rows."""
    bound: float
    """No set that fits gains more."""
    magnitude: float
    """Of the figures that were added up, and so of their rounding errors."""

    def undecided(self, gain: float, tolerance: float) -> Mask:
        """A set that gains as much takes every other gap that has a profit, and none that has a loss."""
        return np.abs(self.profits) <= self.bound - gain + max(tolerance, _SAFETY) * self.magnitude


def relaxation(gains: Floats, rows: csr_array, limits: Floats, seconds: float) -> Relaxation:
    """For `rows @ chosen <= limits`, priced by the best choice of parts of gaps."""
    with without_stdout():
        answer = linprog(-gains, A_ub=rows, b_ub=limits, bounds=(0, 1), options={"time_limit": seconds})
    prices = np.maximum(-answer.ineqlin.marginals, 0) if answer.success else np.zeros(len(limits))
    profits = gains - prices @ rows
    bound = float(prices @ limits + np.maximum(profits, 0).sum())
    return Relaxation(profits, bound, float(prices @ np.abs(limits) + np.abs(gains).sum()))


def good_set(gains: Floats, rows: csr_array, limits: Floats, profits: Floats) -> Mask:
    """A quick guess: the gaps with a profit, and then the best exchange of two while there is one."""
    chosen = profits > _SAFETY * np.abs(gains)
    close = np.argsort(np.abs(profits), kind="stable")[:_SWAPPED]
    columns = rows[:, close].toarray()
    touched = columns.any(axis=1)
    first, second = np.triu_indices(len(close) + 1, 1)
    for _ in range(_SWAPPED):
        signs = np.where(chosen[close], -1.0, 1.0)
        more, takes = np.append(signs * gains[close], 0), np.pad(signs * columns[touched], ((0, 0), (0, 1)))
        room = (limits - rows @ chosen.astype(float))[touched]
        fits = (takes[:, first] + takes[:, second] <= room[:, None]).all(axis=0)
        gained = np.where(fits, more[first] + more[second], 0)
        if gained[best := gained.argmax()] <= 0:
            break
        chosen[close[[at for at in (first[best], second[best]) if at < len(close)]]] ^= True
    return chosen
