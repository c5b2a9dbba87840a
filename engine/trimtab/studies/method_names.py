"""A study as the method names its parts, turned into the keys of a study file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from trimtab.errors import InputError
from trimtab.rules.schema.studies import Variation
from trimtab.studies.study import DeclaredScenario, ProposedChange, Study
from trimtab.words import listing, suggestion

Keys = dict[str, Any]

RENAMED = {
    "baseline_input": "baseline",
    "perturbation_axes": "axes",
    "comparison_metric": "metric",
    "uncertainty_model": "uncertainty",
}
_DESIGN, _ASSUMPTIONS = "perturbation_design", "assumptions"
_DESIGN_KEYS = ("steps", "bounds", "scenarios", "leave_one_out", "interactions")
_NAMED_DESIGNS: dict[str, Keys] = {
    "leave_one_out": {"leave_one_out": True},
    "one_at_a_time": {"interactions": False},
}
# In this order, since a relative difference is `relative`.
_METRICS = ("relative", "kendall", "spearman", "difference")
_TABLE_KEYS = ("weights", "criteria", "scoring_matrix")
_OUTCOME = ("holds", "output", "evidence")
# A meta-analysis always has these axes, so naming them adds nothing.
_TRIAL_AXES = {"leave_one_out", "studies", "outliers", "estimator"}


class StudyRecord(NamedTuple):
    keys: Keys
    table: Any = None
    """The baseline, if it is a board or trials: their records, or a path."""
    notes: tuple[str, ...] = ()


def is_study(value: object) -> bool:
    """Whether a JSON document is a study, and not a table."""
    if not isinstance(value, dict):
        return False
    telling = {*RENAMED, _DESIGN, "baseline", "baseline_ranking", "axes", "holds_when"}
    named = any(isinstance(value.get(key), str) for key in ("board", "trials", "output"))
    return named or bool(telling & value.keys()) or _is_change(value.get("change"))


def study_record(given: Keys) -> StudyRecord:
    """Keys that are a study file's already stay as they are."""
    keys = {key: value for key, value in given.items() if value is not None}
    for name, key in RENAMED.items():
        if name in keys and key in keys:
            raise InputError(f"it means the same as {key}", place=name, remedy="Keep one of the two.")
    if isinstance(metric := keys.get("comparison_metric"), str):
        keys["comparison_metric"] = next((known for known in _METRICS if known in metric.casefold()), metric)
    keys = {RENAMED.get(key, key): value for key, value in keys.items()}
    table = _take_table(keys)
    if isinstance(inputs := keys.get("baseline"), dict):
        keys["baseline"] = {name: value for name, value in inputs.items() if value is not None}
    computed = table is None and not keys.keys() & {"board", "trials", "change"}
    if not computed and RENAMED.keys() & given.keys():
        keys.pop("output", None)  # The subject fixes it, so it can only be a description.
    if "perturbation_axes" in given:
        _take_axes(keys, computed)
    untried = _take_assumptions(keys, stated=computed and "output" not in keys)
    _take_design(keys)
    note = f"Not tried, since the baseline has no input of that name: {listing(untried, most=6)}."
    return StudyRecord(keys, table, (note,) if untried else ())


def in_method_names(error: InputError, given: Keys) -> None:
    """Make a refusal speak of the keys that the study has, or would have."""
    if not RENAMED.keys() & given.keys():
        return
    for name, key in RENAMED.items():
        if key not in given:
            error.place = re.sub(rf"^{key}\b", name, error.place)
            error.remedy = re.sub(rf"\[{key}\b([^\]]*)\]", rf"{name}\1", error.remedy)
            error.remedy = error.remedy.replace(f"Write {key} = ", f"Give {name} as ")


def _is_change(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("magnitude"), str):
        return False
    return bool(value.keys() & {"asset", "dependents"}) and value.keys() <= {
        *ProposedChange.__struct_fields__
    }


def _take_table(keys: Keys) -> Any:
    if any(key in keys for key in _TABLE_KEYS):
        own = (*Study.__struct_fields__, _DESIGN, _ASSUMPTIONS)
        return {key: keys.pop(key) for key in list(keys) if key not in own}
    baseline = keys.get("baseline")
    if _is_change(baseline):
        keys["change"] = keys.pop("baseline")
    elif isinstance(baseline, str | list) or _holds_rows(baseline):
        return keys.pop("baseline")
    return next(
        (keys.pop(key) for key in ("board", "trials") if isinstance(keys.get(key), list | dict)), None
    )


def _holds_rows(baseline: object) -> bool:
    """A formula's inputs are plain values, so one list among them is a mistake and no table."""
    if not isinstance(baseline, dict):
        return False
    parts = [part for part in baseline.values() if isinstance(part, list | dict)]
    inner = (item for part in parts for item in (part.values() if isinstance(part, dict) else part))
    return len(parts) == len(baseline) > 1 or any(isinstance(item, list | dict) for item in inner)


def _named(entries: Any, place: str) -> Iterator[tuple[str, Any]]:
    """From a mapping by name, or a list of names or of records that have one."""
    if isinstance(entries, dict):
        yield from entries.items()
        return
    seen = set()
    for at, entry in enumerate(entries if isinstance(entries, list | tuple) else [entries], 1):
        record = dict(entry) if isinstance(entry, dict) else {"name": entry}
        key = next((key for key in ("name", "id", "axis", "scenario_id") if key in record), "")
        name = record.pop(key, None) or record.get("statement")
        if not isinstance(name, str) or name in seen:
            cause = f"{name} is listed twice" if isinstance(name, str) else "this entry has no name"
            remedy = 'Give each a name of its own, as in {"name": "users"}.'
            raise InputError(cause, place=f"{place}.{at}", remedy=remedy)
        seen.add(name)
        yield name, record


def _word(name: str) -> str:
    return re.sub(r"\W+", "_", name.casefold())


def _axis(entry: Any) -> Any:
    if isinstance(entry, list | tuple):
        return {"challenged": entry}
    if isinstance(entry, dict) and not isinstance(entry.get("challenged", []), list | tuple):
        return entry | {"challenged": [entry["challenged"]]}
    return {} if entry is None else entry


def _take_axes(keys: Keys, computed: bool) -> None:
    axes = {name: _axis(entry) for name, entry in _named(keys.pop("axes", {}), "axes")}
    if not computed and axes and not any(axes.values()):
        if set(axes) <= set(get_args(Variation)):
            keys.setdefault("vary", list(axes))
            return
        if set(map(_word, axes)) <= _TRIAL_AXES:
            return
    keys["axes"] = axes


def _table_at(keys: Keys, key: str, place: str) -> Keys:
    """The mapping under a key, which is made if need be, and may be changed."""
    found = keys.get(key, {})
    if not isinstance(found, dict):
        raise InputError(f"{found!r:.60} is not allowed", place=place, remedy="Give a mapping by name.")
    keys[key] = own = dict(found)
    return own


def _axis_at(keys: Keys, name: str) -> Keys:
    return _table_at(_table_at(keys, "axes", "axes"), name, f"axes.{name}")


def _take_assumptions(keys: Keys, *, stated: bool) -> list[str]:
    """Each becomes an axis, and its outcome a scenario. Gives those that nothing can challenge."""
    untried = []
    for name, entry in _named(keys.pop(_ASSUMPTIONS, {}), _ASSUMPTIONS):
        record = {"statement": entry} if isinstance(entry, str) else _axis(entry)
        record = _table_at({name: record}, name, f"{_ASSUMPTIONS}.{name}")
        outcome = {key: record.pop(key) for key in _OUTCOME if key in record}
        known = [keys[key] for key in ("baseline", "axes") if isinstance(keys.get(key), dict)]
        if not (stated or outcome or record.keys() - {"statement"} or any(name in part for part in known)):
            untried.append(name)
            continue
        _axis_at(keys, name).update({"kind": "assumption", **record})
        if outcome:
            _table_at(keys, "scenarios", "scenarios")[f"{name} challenged"] = {"axes": [name], **outcome}
    return untried


def _take_design(keys: Keys) -> None:
    design = keys.pop(_DESIGN, {})
    if isinstance(design, str):
        if _word(design) not in _NAMED_DESIGNS:
            names, known = (listing(list(words), last="or") for words in (_NAMED_DESIGNS, _DESIGN_KEYS))
            remedy = f"Name {names}, or give {known}."
            raise InputError(f"{design!r:.60} is not a design", place=_DESIGN, remedy=remedy)
        design = _NAMED_DESIGNS[_word(design)]
    parts = {_word(key): part for key, part in _table_at({"": design}, "", _DESIGN).items()}
    if unknown := [key for key in parts if key not in _DESIGN_KEYS]:
        remedy = suggestion(unknown[0], _DESIGN_KEYS)
        raise InputError("there is no such key", place=f"{_DESIGN}.{unknown[0]}", remedy=remedy)
    for name, ends in _table_at(parts, "bounds", f"{_DESIGN}.bounds").items():
        if isinstance(ends, list | tuple) and len(ends) == 2:
            ends = {"low": ends[0], "high": ends[1]}
        _declared_axis(keys, name, "bounds").update(_table_at({"": ends}, "", f"{_DESIGN}.bounds.{name}"))
    steps = parts.get("steps", {})
    for name, number in (steps if isinstance(steps, dict) else dict.fromkeys(_stepped(keys), steps)).items():
        _declared_axis(keys, name, "steps").setdefault("steps", number)
    for name, scenario in _named(parts.get("scenarios", {}), f"{_DESIGN}.scenarios"):
        is_values = isinstance(scenario, dict) and not scenario.keys() & {*DeclaredScenario.__struct_fields__}
        _table_at(keys, "scenarios", "scenarios")[name] = {"set": scenario} if is_values else scenario
    keys.update({key: parts[key] for key in ("leave_one_out", "interactions") if key in parts})


def _stepped(keys: Keys) -> list[str]:
    """The axes that have values between their ends."""
    baseline = keys.get("baseline", {})
    return [
        name
        for name in _table_at(keys, "axes", "axes")
        if not _axis_at(keys, name).get("discrete")
        and not (isinstance(baseline, dict) and isinstance(baseline.get(name), bool | str))
    ]


def _declared_axis(keys: Keys, name: str, part: str) -> Keys:
    if name not in _table_at(keys, "axes", "axes"):
        place = f"{_DESIGN}.{part}.{name}"
        raise InputError(f"{name} is not a declared axis", place=place, remedy="Add it to perturbation_axes.")
    return _axis_at(keys, name)
