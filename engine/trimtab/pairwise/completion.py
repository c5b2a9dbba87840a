"""Complete a reciprocal matrix so that its λmax is least, and find its priorities.

At the optimum the derivative by each missing entry is zero, which makes that entry √(w_i·u_j ÷ w_j·u_i)
for the right and left eigenvectors w and u. So all missing entries have the form exp(t_i − t_j): there
are n unknowns however many pairs are missing. log λmax is convex in t, and Newton's method takes a few steps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trimtab.pairwise.comparisons import Comparisons
from trimtab.rules.schema.pairwise import Priorities

Floats = NDArray[np.float64]

# These bound rounding error and effort. They are no part of the method.
_PRECISION = 1e-13
_SQUARINGS = 64
_NEWTON_STEPS = 200
_HALVINGS = 30


class Completed(NamedTuple):
    """A full matrix and its principal eigenvector, as logarithms so that no ratio overflows."""

    log_matrix: Floats
    log_eigenvector: Floats
    lambda_max: float

    def priorities(self, method: Priorities) -> Floats:
        """Weights that sum to 1."""
        logs = self.log_eigenvector if method == "eigenvector" else self.log_matrix.mean(axis=1)
        return as_weights(logs)


def as_weights(logs: Floats) -> Floats:
    """Log worths as weights that sum to 1 along the last axis."""
    worths = np.exp(logs - logs.max(axis=-1, keepdims=True))
    weights: Floats = worths / worths.sum(axis=-1, keepdims=True)
    return weights


class _Perron(NamedTuple):
    matrix: Floats
    root: float
    right: Floats
    left: Floats


def log_ratios(comparisons: Comparisons) -> tuple[Floats, Floats]:
    """The logarithms of the judgments (0 where unasked), and 1 where a pair was asked."""
    size = len(comparisons.items)
    logs, asked = np.zeros((size, size)), np.zeros((size, size))
    if comparisons.ratios:
        rows, columns = np.array(list(comparisons.ratios)).T
        logs[rows, columns] = np.log(list(comparisons.ratios.values()))
        asked[rows, columns] = 1
    return logs - logs.T, asked + asked.T


def laplacian(weights: Floats) -> Floats:
    degrees: Floats = np.diag(weights.sum(axis=1))
    return degrees - weights


def differences(values: Floats) -> Floats:
    """values[i] − values[j] for every pair."""
    return values[:, None] - values[None, :]


def complete(comparisons: Comparisons) -> Completed:
    """The completion with the least λmax. The judgments must connect all items."""
    logs, asked = log_ratios(comparisons)
    size = len(logs)
    missing = 1 - asked - np.eye(size)
    # Dividing by the least-squares weights leaves λmax alone, brings every entry near 1, and makes
    # t = 0 a close first guess.
    fitted = np.linalg.solve(laplacian(asked) + 1 / size, logs.sum(axis=1)).astype(np.float64)
    residuals = asked * (logs - differences(fitted))
    perron = _least_perron(residuals, missing)
    log_matrix = np.log(perron.matrix) + differences(fitted)
    # λmax is never below n; rounding alone could put it there.
    return Completed(log_matrix, np.log(perron.right) + fitted, max(perron.root, float(size)))


def _least_perron(residuals: Floats, missing: Floats) -> _Perron:
    t = np.zeros(len(residuals))
    best = _perron(np.exp(residuals))
    for _ in range(_NEWTON_STEPS if missing.any() else 0):
        gradient, hessian = _derivatives(best, missing)
        if np.abs(gradient).max() < _PRECISION:
            break
        # The Hessian is singular: adding a constant to t changes no entry.
        step = np.linalg.solve(hessian + np.eye(len(t)) * _PRECISION**0.75, -gradient)
        step /= max(1.0, float(np.abs(step).max()))
        for _ in range(_HALVINGS):
            tried = _perron(np.exp(residuals + missing * differences(t + step)))
            if tried.root <= best.root * (1 + _PRECISION):
                break
            step /= 2
        else:
            break
        t, best = t + step, tried
    return best


def _perron(matrix: Floats) -> _Perron:
    """The principal eigenvalue and both eigenvectors, by repeated squaring.

    Only positive numbers are added, so even the smallest weight is positive and keeps its digits,
    which a general eigensolver does not promise.
    """
    power = matrix / matrix.max()
    for _ in range(_SQUARINGS):
        power = power @ power
        power /= power.max()
        right, left = power.sum(axis=1), power.sum(axis=0)
        # The eigenvalue lies between the least and the greatest of these (Collatz and Wielandt).
        bounds = np.concatenate([matrix @ right / right, left @ matrix / left])
        if np.ptp(bounds) <= _PRECISION * bounds.max():
            break
    return _Perron(matrix, float(left @ matrix @ right / (left @ right)), right, left)


def _derivatives(perron: _Perron, missing: Floats) -> tuple[Floats, Floats]:
    """The gradient and Hessian of log λmax by t.

    Scaled by its eigenvector, the matrix is a Markov chain. The gradient is then the mean, and the Hessian
    the long-run covariance, of how often the chain leaves an item by a missing entry less how often it
    arrives by one.
    """
    chain = perron.matrix * perron.right[None, :] / (perron.root * perron.right[:, None])
    visits = perron.left * perron.right / (perron.left @ perron.right)
    moves = chain * missing
    flow = visits[:, None] * moves
    gradient = flow.sum(axis=1) - flow.sum(axis=0)
    arriving = flow - np.diag(flow.sum(axis=0)) - np.outer(gradient, visits)
    leaving = np.diag(moves.sum(axis=1)) - moves
    later = arriving @ np.linalg.solve(np.eye(len(chain)) - chain + visits[None, :], leaving)
    return gradient, laplacian(flow + flow.T) - np.outer(gradient, gradient) + later + later.T
