"""The weight scenarios of a ranking study: the board's own, or those that the study declares."""

from collections.abc import Iterator, Mapping

import numpy as np

from trimtab.errors import InputError
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.perturbation import Perturbation
from trimtab.ranking.ranks import Floats
from trimtab.ranking.scenarios import moved_weights
from trimtab.studies.figures import evenly, spelled, tidy
from trimtab.studies.study import Axis, Study, Value
from trimtab.studies.subject import StudyScenario, Sweep, check_declared
from trimtab.words import figure, suggestion

Weighted = tuple[StudyScenario, Floats]


def weight_scenarios(study: Study, base: Perturbation) -> Iterator[Weighted]:
    matrix = base.matrix
    for name in study.axes:
        if name not in matrix.criteria:
            remedy = f"{suggestion(name, matrix.criteria)} Other axes are chosen with vary = [...]."
            raise InputError(f"the board has no criterion {name}", place=f"axes.{name}", remedy=remedy)
    for column, name in enumerate(matrix.criteria):
        if study.axes and name not in study.axes:
            continue
        values = _declared(study.axes.get(name, Axis()), f"axes.{name}", base)
        for value in values:
            yield (
                StudyScenario(f"{name}={spelled(value)}", {name: value}),
                moved_weights(matrix.weights, column, value),
            )
        for row in () if values else (2 * column, 2 * column + 1):
            weights = base.moved[row]
            yield (
                StudyScenario(base.perturbation_scenarios[row].scenario_id, {name: tidy(weights[column])}),
                weights,
            )
    for name, declared in study.scenarios.items():
        place = f"scenarios.{name}"
        check_declared(study, name, (*declared.set, *declared.axes))
        if not declared.set or declared.output is not None or declared.holds is not None:
            remedy = "Give it only weights, as in set = { importance = 0.6 }."
            raise InputError("a ranking's scenario is computed from weights", place=place, remedy=remedy)
        yield StudyScenario(name, dict(declared.set)), _with(matrix, declared.set, place)


def _weight(value: Value, place: str) -> float:
    if isinstance(value, bool | str) or not 0 <= value <= 1:
        raise InputError(f"{value!r:.60} is not a weight", place=place, remedy="Give a number from 0 to 1.")
    return float(value)


def _declared(axis: Axis, place: str, base: Perturbation) -> list[float]:
    values = [_weight(value, place) for value in (axis.low, axis.high, *axis.challenged) if value is not None]
    if axis.steps:
        if len(values) < 2 or axis.steps > base.rules.studies.max_scenarios:
            remedy = "Give a low and a high, and no more steps than studies.max_scenarios."
            raise InputError("these steps cannot be taken", place=f"{place}.steps", remedy=remedy)
        values += evenly(min(values), max(values), axis.steps)
    return list(dict.fromkeys(map(tidy, values)))


def _with(matrix: Matrix, given: Mapping[str, Value], place: str) -> Floats:
    """These weights, and the others in proportion."""
    fixed = np.array([_weight(given.get(name, 0), place) for name in matrix.criteria])
    free = np.array([name not in given for name in matrix.criteria], float)
    left = round(1 - float(fixed.sum()), 9)
    if left < 0 or (left and not free.any()):
        remedy = "Make them sum to 1, or to less and leave some criterion out."
        raise InputError(f"its weights sum to {figure(fixed.sum())}", place=place, remedy=remedy)
    rest = free * matrix.weights if (free * matrix.weights).any() else free
    weights: Floats = fixed + left * rest / (rest.sum() or 1)
    return weights


def weight_sweeps(base: Perturbation, scenarios: list[StudyScenario], changed: set[str]) -> dict[str, Sweep]:
    """Each weight's range and its flip points. On a tie for first, any move at all may settle it."""
    sweeps = {}
    for name, weight in base.weights.items():
        alone = [scenario for scenario in scenarios if list(scenario.values) == [name]]
        if not alone:
            continue
        tried = [float(scenario.values[name]) for scenario in alone]
        low, high = min(weight, *tried), max(weight, *tried)
        below: float | None = weight
        above: float | None = weight
        if base.leader_flips is not None:
            flips = base.leader_flips[name]
            below, above = flips.low if flips.below else None, flips.high if flips.above else None
        turned = [value for scenario, value in zip(alone, tried, strict=True) if scenario.id in changed]
        differs = []
        # A weight of exactly 0 or 1 can tie the leader with a gap that never passes it.
        if lower := [value for value in turned if value < weight]:
            below = max(below or 0, *lower)
            differs.append((low, below))
        if higher := [value for value in turned if value > weight]:
            above = min(1 if above is None else above, *higher)
            differs.append((above, high))
        sweeps[name] = Sweep(weight, low, high, below, above, tuple(differs))
    return sweeps
