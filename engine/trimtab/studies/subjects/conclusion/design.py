"""The scenarios of a computed conclusion: each axis alone, each pair, and those that the study spells out."""

from collections.abc import Iterator
from itertools import combinations, product

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.studies.figures import evenly, spelled, tidy
from trimtab.studies.study import Axis, Study, Value
from trimtab.studies.subject import StudyScenario, check_declared, no_baseline
from trimtab.words import figure, listing, suggestion


def is_numeric(axis: Axis, baseline: Value) -> bool:
    return not axis.discrete and not isinstance(baseline, bool | str)


def at(name: str, value: Value) -> StudyScenario:
    return StudyScenario(f"{name}={spelled(value)}", {name: value})


def scenarios_of(study: Study, rules: Rules) -> list[StudyScenario]:
    if not study.baseline:
        remedy = "Give each input its value under [baseline]."
        raise no_baseline("no input has a value", "baseline", remedy)
    ends = {name: _ends(study, name, rules.studies.step) for name in study.axes}
    sizes = [len(end) for end in ends.values()]
    total = sum(sizes) + sum(axis.steps or 0 for axis in study.axes.values()) + len(study.scenarios)
    if study.interactions:
        total += (sum(sizes) ** 2 - sum(size * size for size in sizes)) // 2
    if total > rules.studies.max_scenarios:
        cause = f"the study has {total:,} scenarios, over the limit of {rules.studies.max_scenarios:,}"
        raise InputError(cause, place="axes", remedy="Use fewer axes or steps, or interactions = false.")
    found = [scenario for name, tried in ends.items() for scenario in (*tried, *_steps(study, name, tried))]
    for first, second in combinations(ends.values(), 2) if study.interactions else ():
        found += [StudyScenario(f"{a.id} & {b.id}", a.values | b.values) for a, b in product(first, second)]
    return [*found, *_spelled_out(study)]


def _ends(study: Study, name: str, step: float) -> list[StudyScenario]:
    """An axis at its bounds and challenged values, or a step either way."""
    axis, place = study.axes[name], f"axes.{name}"
    if name not in study.baseline:
        remedy = f"Add it under [baseline]. {suggestion(name, study.baseline)}"
        raise no_baseline(f"the axis {name} has no value to start from", place, remedy)
    baseline = study.baseline[name]
    if axis.low is not None and axis.high is not None and axis.low > axis.high:
        cause = f"low = {figure(axis.low)} is above high = {figure(axis.high)}"
        raise InputError(cause, place=place, remedy="Swap them.")
    values = [value for value in (axis.low, axis.high, *axis.challenged) if value is not None]
    for value in values:
        _check_value(value, baseline, place)
    if values:
        return list({spelled(value): at(name, value) for value in values}.values())
    if isinstance(baseline, bool):
        return [at(name, not baseline)]
    if isinstance(baseline, str) or axis.discrete:
        raise InputError("a choice has no step to take", place=place, remedy="List its challenged values.")
    moves = (("-", 1 - step), ("+", 1 + step))
    return [
        StudyScenario(f"{name}_{sign}{figure(100 * step)}%", {name: tidy(baseline * by)})
        for sign, by in moves
    ]


def _check_value(value: Value, baseline: Value, place: str) -> None:
    if isinstance(value, str) != isinstance(baseline, str):
        cause = f"{value!r:.60} is not the kind of value that its baseline {baseline!r:.60} is"
        raise InputError(cause, place=place, remedy="Write numbers without quotes, and choices with them.")


def _steps(study: Study, name: str, ends: list[StudyScenario]) -> list[StudyScenario]:
    axis, baseline = study.axes[name], study.baseline[name]
    if axis.steps is None:
        return []
    if not is_numeric(axis, baseline):
        raise InputError("a choice has no steps", place=f"axes.{name}.steps", remedy="Remove the key.")
    tried = [float(end.values[name]) for end in ends]
    span = tried if len(tried) > 1 else [*tried, float(baseline)]
    between = {tidy(value) for value in evenly(min(span), max(span), axis.steps)} - set(map(tidy, tried))
    return [at(name, value) for value in sorted(between)]


def _spelled_out(study: Study) -> Iterator[StudyScenario]:
    for name, scenario in study.scenarios.items():
        place = f"scenarios.{name}"
        check_declared(study, name, (*scenario.set, *scenario.axes))
        stated = [key for key in ("axes", "output", "holds") if getattr(scenario, key) not in (None, ())]
        if stated or not scenario.set:
            cause = (
                f"it states {listing(stated)}, but its outcome is computed" if stated else "it moves nothing"
            )
            raise InputError(cause, place=place, remedy="Give it only values, as in set = { users = 60 }.")
        for axis, value in scenario.set.items():
            _check_value(value, study.baseline[axis], place)
        yield StudyScenario(name, dict(scenario.set))
