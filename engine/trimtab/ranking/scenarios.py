"""The weights of the scenarios: each criterion in turn a step up and a step down."""

from collections.abc import Sequence

import numpy as np

from trimtab.ranking.board import Reading
from trimtab.ranking.formula import ROUNDING
from trimtab.ranking.ranks import Floats
from trimtab.words import figure, listing


def shares_of_the_rest(weights: Floats) -> Floats:
    """Row j holds the weights once criterion j has none: the others in proportion, or equal if all are 0."""
    others = 1.0 - np.eye(len(weights))
    rest = others * weights
    if np.count_nonzero(weights) == 1:
        rest[weights.argmax()] = others[weights.argmax()]
    shares: Floats = rest / rest.sum(axis=1, keepdims=True)
    return shares


def moved_weights(weights: Floats | Sequence[float], column: int, value: float | Floats) -> Floats:
    """One weight set to a value and the others in proportion; a row for each of several values."""
    values = np.asarray(value, float)
    moved: Floats = (1 - values[..., None]) * shares_of_the_rest(np.asarray(weights, float))[column]
    moved[..., column] = values
    return moved


def scenario_weights(weights: Floats, step: float, reading: Reading) -> Floats:
    """Two rows for each criterion: its weight raised, then lowered."""
    criteria = len(weights)
    moved = (weights[:, None] * (1 + step, 1 - step)).ravel()
    rest = shares_of_the_rest(weights).repeat(2, axis=0)
    if reading == "hold":
        moved = np.minimum(moved, 1)
    else:
        total = moved + (1 - weights).repeat(2)
        # A step of 100% can leave no weight at all to divide by.
        moved = np.divide(moved, total, out=np.zeros_like(moved), where=total > 0)
    result: Floats = (1 - moved[:, None]) * rest
    rows = np.arange(2 * criteria)
    result[rows, rows // 2] = moved
    return result


def scenario_ids(criteria: Sequence[str], step: float) -> list[str]:
    percent = figure(100 * step)
    return [f"{name}_{sign}{percent}%" for name in criteria for sign in "+-"]


def scenario_notes(
    criteria: Sequence[str], weights: Sequence[float], step: float, reading: Reading
) -> list[str]:
    """What kept a scenario from simply moving its weight."""
    notes = []
    zero = [name for name, weight in zip(criteria, weights, strict=True) if weight == 0]
    ids = scenario_ids(criteria, step)
    for name, weight, up, down in zip(criteria, weights, ids[::2], ids[1::2], strict=True):
        if reading == "hold" and weight * (1 + step) > 1 + ROUNDING:
            notes.append(f"In {up} the weight of {name} stops at 1.")
        if weight and len(zero) == len(criteria) - 1:
            notes.append(
                f"The other weights are all zero, so in {down} they share the remainder equally."
                if reading == "hold"
                else f"The other weights are all zero, so rescale-all brings {name} back to 1."
            )
    if zero:
        notes.append(
            f"A zero weight does not move, so the scenarios of {listing(zero, most=6)} test nothing."
        )
    return notes
