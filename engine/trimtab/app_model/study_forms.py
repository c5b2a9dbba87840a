"""Between a study and the text of its form. What a form does not show is kept as it was."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.studies.figures import spelled
from trimtab.studies.formula import parse_formula
from trimtab.studies.study import Axis, DeclaredScenario, ProposedChange, Study, Uncertainty, Value
from trimtab.studies.subjects.conclusion.condition import Condition, no_condition
from trimtab.tables.numbers import parse_number
from trimtab.toml_files import convert
from trimtab.words import listing

Texts = Mapping[str, str]

FIXED, HOLDS, FAILS = "fixed", "holds", "fails"
_RANGE = re.compile(r"\s+to\s+|\s*\.\.\s*")
# A comma between digits belongs to the number.
_BETWEEN_VALUES = re.compile(r"\s*;\s*|\s*,\s+|\s+or\s+")


def _number(text: str, field: str) -> float:
    number = parse_number(text)
    if number is None:
        raise InputError(
            f"{text} is not a number" if text else "it needs a number", place=field, remedy="Type one."
        )
    return number


def _whole(text: str, field: str, least: int) -> int:
    number = _number(text, field)
    if number < least or number != int(number):
        raise InputError(f"{text} is not allowed", place=field, remedy=f"Give a whole number from {least}.")
    return int(number)


def _value(text: str, field: str) -> Value:
    return text.lower() == "true" if text.lower() in ("true", "false") else _number(text, field)


def names_in(text: str) -> tuple[str, ...]:
    """Names between semicolons or, where there is none, between commas."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(";" if ";" in text else ",")))))


def names_text(names: tuple[str, ...]) -> str:
    return "; ".join(names) + ";" if any("," in name for name in names) else ", ".join(names)


def inputs_of(texts: Texts, rules: Rules, known: Mapping[str, Value]) -> list[str]:
    """The inputs of a formula and its condition, as they first appear."""
    found: list[str] = []
    for field in ("output", "holds_when"):
        if field == "output" or texts[field]:
            try:
                names = parse_formula(texts[field], None, rules.studies.formula, field).names
            except InputError as error:
                where = error.place.partition(", ")[2]
                raise InputError(f"{error.cause} ({where})", place=field, remedy=error.remedy) from None
            if field == "holds_when" and "output" not in names:
                raise InputError(
                    "it does not test the output", place=field, remedy="Write it like output > 0."
                )
            found += sorted(names - {"output", *found}, key=texts[field].find)
    Condition(Study(holds_when=texts["holds_when"], baseline=dict.fromkeys([*found, *known], 0)), rules)
    if not found:
        raise InputError("it has no input to move", place="output", remedy="Use names, as in users * price.")
    return list(dict.fromkeys([*found, *(name for name in known if name in ("e", "pi"))]))


def tried_text(study: Study, name: str) -> str:
    """`75 to 140, 900`; nothing for the usual step; `fixed` for an input that is no axis."""
    axis = study.axes.get(name)
    if axis is None:
        return FIXED if name in study.baseline else ""
    bounds = [spelled(bound) for bound in (axis.low, axis.high) if bound is not None]
    return ", ".join(filter(None, [" to ".join(bounds), *map(spelled, axis.challenged)]))


def _axis(text: str, field: str, before: Axis) -> Axis:
    low = high = None
    challenged = []
    for part in filter(None, _BETWEEN_VALUES.split(text)):
        ends = _RANGE.split(part)
        if len(ends) == 1:
            challenged.append(_value(part, field))
        elif len(ends) > 2 or low is not None:
            raise InputError("there is more than one range", place=field, remedy="Write it as 75 to 140.")
        else:
            low, high = sorted(_number(end, field) for end in ends)
    return replace(before, low=low, high=high, challenged=tuple(challenged))


def formula_study(before: Study, texts: Texts, inputs: list[str]) -> Study:
    """`texts` has `value NAME` and `tried NAME` for each input."""
    baseline, axes = {}, {}
    for name in inputs:
        baseline[name] = _value(texts[f"value {name}"], f"value {name}")
        tried, known = texts[f"tried {name}"], before.axes.get(name)
        if known and tried == tried_text(before, name):
            axes[name] = known
        elif tried.lower() != FIXED:
            axes[name] = _axis(tried, f"tried {name}", known or Axis("assumption"))
    if not axes:
        raise InputError("every input is fixed", place=f"tried {inputs[0]}", remedy="Let at least one move.")
    return replace(
        before,
        title=texts["title"],
        metric=texts["metric"],
        output=texts["output"],
        holds_when=texts["holds_when"],
        baseline=baseline,
        axes=axes,
        interactions=texts["pairs"] == "yes",
        uncertainty=(before.uncertainty or Uncertainty()) if texts["sobol"] == "yes" else None,
    )


def first_challenge(study: Study, axis: str) -> tuple[str, DeclaredScenario]:
    alone = (
        (name, scenario)
        for name, scenario in study.scenarios.items()
        if {*scenario.axes, *scenario.set} == {axis}
    )
    return next(alone, ("", DeclaredScenario()))


def check_stated(texts: Texts, rules: Rules) -> None:
    """Refuse a first page that the challenges could not make good."""
    if not names_in(texts["assumptions"]):
        raise InputError("nothing is assumed", place="assumptions", remedy="Name at least one assumption.")
    if texts["baseline"]:
        _number(texts["baseline"], "baseline")
        if not texts["holds_when"]:
            raise no_condition()
        Condition(Study(holds_when=texts["holds_when"]), rules)


def stated_study(before: Study, texts: Texts) -> Study:
    """`texts` has `challenge NAME`, `outcome NAME` and `evidence NAME` for each assumption."""
    names, measured = names_in(texts["assumptions"]), bool(texts["baseline"])
    shown = {first_challenge(before, name)[0] for name in names}
    kept = {n: s for n, s in before.scenarios.items() if n not in shown and {*s.axes, *s.set} <= set(names)}
    scenarios = {}
    for name in names:
        challenge, outcome = texts[f"challenge {name}"] or f"not: {name}", texts[f"outcome {name}"]
        if challenge in scenarios or challenge in kept:
            raise InputError("two challenges read alike", place=f"challenge {name}", remedy="Reword one.")
        scenarios[challenge] = replace(
            first_challenge(before, name)[1],
            axes=(name,),
            output=_number(outcome, f"outcome {name}") if measured else None,
            holds=None if measured else outcome == HOLDS,
            evidence=texts[f"evidence {name}"],
        )
    rest = {name: value for name, value in before.baseline.items() if name != "output"}
    return replace(
        before,
        title=texts["title"],
        conclusion=texts["conclusion"],
        metric=before.metric or "difference",
        holds_when=texts["holds_when"] if measured else "",
        baseline=(
            {
                **{k: v for k, v in rest.items() if k != HOLDS},
                "output": _number(texts["baseline"], "baseline"),
            }
            if measured
            else {HOLDS: True, **rest}
        ),
        axes={name: before.axes.get(name, Axis("assumption")) for name in names},
        scenarios=scenarios | kept,
    )


def people_text(study: Study, criteria: list[str]) -> str:
    return "; ".join(
        f"{person}: {' '.join(spelled(points.get(name, 0)) for name in criteria)}"
        for person, points in study.people.items()
    )


def _people(text: str, criteria: list[str]) -> dict[str, dict[str, float]]:
    people = {}
    for part in filter(str.strip, text.split(";")):
        person, _, points = map(str.strip, part.rpartition(":"))
        if not person or len(points.split()) != len(criteria):
            remedy = f"Write a name, a colon, and points for {listing(criteria)}."
            raise InputError(f'"{part.strip()}" does not fit', place="people", remedy=remedy)
        numbers = (_number(word.rstrip(","), "people") for word in points.split())
        people[person] = dict(zip(criteria, numbers, strict=True))
    return people


def ranking_study(before: Study, texts: Texts, criteria: list[str]) -> Study:
    """`weights` is a model of the uncertainty; the free one is always drawn."""
    known, model = before.uncertainty or Uncertainty(), texts["weights"]
    spread = _number(texts["spread"], "spread") if texts["spread"] else 0
    if spread < 0:
        raise InputError("a spread cannot be negative", place="spread", remedy="Give 0 or more steps.")
    chosen = convert({"weights": [] if model == "free" else [model]}, Uncertainty, "").weights
    unchanged = model == next(iter(known.weights), "free")
    uncertainty = replace(known, weights=known.weights if unchanged else chosen, score_spread=spread or None)
    same_people = texts["people"] == people_text(before, criteria)
    return replace(
        before,
        title=texts["title"],
        board=texts["board"],
        metric=before.metric if texts["metric"] == (before.metric or "kendall") else texts["metric"],
        top=_whole(texts["top"], "top", 1) if texts["top"] else None,
        people=before.people if same_people else _people(texts["people"], criteria),
        baseline_ranking=names_in(texts["baseline_ranking"]),
        uncertainty=None if uncertainty == Uncertainty() else uncertainty,
    )


def trials_study(before: Study, texts: Texts, rules: Rules) -> Study:
    """A choice that is the rules' own is not stored, so that it goes on following them."""
    if not texts["trials"]:
        raise InputError("it needs a table of trials", place="trials", remedy="Type its path.")
    usual = {
        "measure": before.measure or rules.studies.meta.measure,
        "estimator": before.estimator or rules.studies.meta.estimator,
    }
    chosen = convert({key: texts[key] for key in usual if texts[key] != usual[key]}, Study, "")
    return replace(
        before,
        title=texts["title"],
        trials=texts["trials"],
        measure=chosen.measure or before.measure,
        estimator=chosen.estimator or before.estimator,
        subgroups=names_in(texts["subgroups"]),
        outliers=names_in(texts["outliers"]),
    )


def change_study(before: Study, texts: Texts, rules: Rules) -> Study:
    asset = texts["asset"]
    if not asset and not texts["dependents"]:
        raise InputError(
            "it changes nothing yet", place="asset", remedy="Name an asset, or count its dependents."
        )
    known = before.change or ProposedChange("")
    shown = known.direction or rules.plans.default_direction
    change = replace(
        known,
        asset=asset,
        magnitude=texts["magnitude"],
        direction=known.direction if texts["direction"] == shown else texts["direction"],
        source=texts["source"],
        dependents=None if asset else _whole(texts["dependents"], "dependents", 0),
        possible_dependents=0 if asset else known.possible_dependents,
    )
    return replace(before, title=texts["title"], change=change)
