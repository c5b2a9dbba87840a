"""A conclusion without a formula: people state their assumptions, and what each challenge gave."""

from collections.abc import Sequence

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.studies.arithmetic import UndefinedError
from trimtab.studies.figures import brief
from trimtab.studies.results import ScenarioResult
from trimtab.studies.study import Axis, Study
from trimtab.studies.subject import (
    Description,
    ScenarioOutcome,
    StudyRun,
    StudyScenario,
    Subject,
    check_declared,
    no_baseline,
    no_results,
)
from trimtab.studies.subjects.conclusion import assumptions
from trimtab.studies.subjects.conclusion.condition import OUTPUT, Condition, share_used

HOLDS = "holds"


class StatedConclusion(Subject):
    keys = ("conclusion", "holds_when", "baseline", "axes", "scenarios")
    rule_keys = ("studies.margin_used",)

    def __init__(self, study: Study, material: None, rules: Rules) -> None:
        super().__init__(study, material, rules)
        self.axes = {name: axis.kind for name, axis in study.axes.items()}
        output, holds = _baseline(study)
        self.condition = Condition(study, rules)
        self.baseline_output = output
        self.concluded = self._concluded(output, holds, "baseline")
        self.conclusion = study.conclusion or self.condition.text or study.title or "The conclusion"
        for name, axis in study.axes.items():
            if axis != Axis(axis.kind, axis.statement):
                remedy = 'Give the study a formula, as output = "...", or keep only kind and statement.'
                raise InputError(
                    "it has values, but nothing computes them", place=f"axes.{name}", remedy=remedy
                )

    def _concluded(self, output: float | None, holds: bool | None, place: str) -> bool | str | None:
        if output is None or not self.condition.declared:
            if holds is None:
                remedy = "State holds = true or false, or an output together with the study's holds_when."
                raise no_results("the outcome is not stated", place, remedy)
            return holds
        try:
            concluded = self.condition.of(output, self.study.baseline)
        except UndefinedError as error:
            raise InputError(
                f"holds_when has no value, as {error}", place=place, remedy="Correct it."
            ) from None
        if holds is not None and isinstance(concluded, bool) and holds != concluded:
            cause = f"holds contradicts {self.condition.text} at an output of {brief(output)}"
            raise InputError(cause, place=place, remedy="Correct one of them.")
        return concluded

    def scenarios(self) -> Sequence[StudyScenario]:
        found = []
        for name, scenario in self.study.scenarios.items():
            check_declared(self.study, name, (*scenario.axes, *scenario.set))
            if not scenario.axes and not scenario.set:
                remedy = 'Name what was challenged, as in axes = ["churn"].'
                raise InputError("it moves nothing", place=f"scenarios.{name}", remedy=remedy)
            found.append(StudyScenario(name, {**dict.fromkeys(scenario.axes, name), **scenario.set}))
        tried = {axis for scenario in found if len(scenario.values) == 1 for axis in scenario.values}
        for axis in self.axes:
            if axis not in tried:
                remedy = f'Add a [scenarios.NAME] with axes = ["{axis}"] and its output or holds.'
                raise no_results(f"{axis} has not been challenged alone", f"axes.{axis}", remedy)
        return found

    def evaluate(self, scenario: StudyScenario) -> ScenarioOutcome:
        stated = self.study.scenarios[scenario.id]
        concluded = self._concluded(stated.output, stated.holds, f"scenarios.{scenario.id}")
        # A bare `holds` beside a band says whether the baseline's band still stands.
        comparable = isinstance(concluded, bool) == isinstance(self.concluded, bool)
        changed = concluded != self.concluded if comparable else not concluded
        return ScenarioOutcome(stated.output, changed, stated.evidence or "stated without evidence")

    def describe(self, run: StudyRun) -> Description:
        single = {axis: [r for r in run.results if r.axes == (axis,)] for axis in self.axes}

        def alone_effect(joint: ScenarioResult, axis: str) -> float | None:
            same = [result for result in single[axis] if result.values[axis] == joint.values[axis]] or single[
                axis
            ]
            return same[0].effect if len(same) == 1 else None

        used: dict[str, float] = {}
        thresholds: list[float] = []
        if self.baseline_output is not None and self.condition.declared:
            inputs = self.study.baseline
            before = self.condition.margins(self.baseline_output, inputs)
            thresholds = self.condition.turning_points(self.baseline_output, inputs)
            for axis in (axis for axis in self.axes if axis not in run.alone):
                outputs = [result.output for result in single[axis] if result.output is not None]
                if outputs:
                    used[axis] = max(share_used(before, self.condition.margins(o, inputs)) for o in outputs)
        holds = self.concluded is not False
        report = assumptions.report(self, run, holds, used, assumptions.interactions(run, alone_effect))
        changing = [result for result in run.results if result.conclusion_changed and len(result.axes) == 1]
        return Description(
            summary=assumptions.summary(self, run, holds),
            report=report,
            findings=[*map(self._finding, changing), *assumptions.findings(run, report)],
            uncertainties=[
                "The outcomes were stated, not computed; challenges that nobody tried are unknown."
            ],
            tables=assumptions.tables(self, run, report),
            thresholds=thresholds,
        )

    def _finding(self, result: ScenarioResult) -> str:
        (axis,) = result.axes
        assumed = self.study.axes[axis].statement or axis
        return f'It hangs on "{assumed}", and changes with "{result.scenario_id}" ({result.evidence}).'


def _baseline(study: Study) -> tuple[float | None, bool | None]:
    output, holds = study.baseline.get(OUTPUT), study.baseline.get(HOLDS)
    if study.baseline and output is None and holds is None:
        remedy = 'Give a formula, as output = "users * price", or state output or holds under [baseline].'
        raise InputError("the study has no output", place="output", remedy=remedy)
    if not study.baseline:
        remedy = "Under [baseline], give a formula's inputs, or state the output or holds = true."
        raise no_baseline("nothing says how things stand", "baseline", remedy)
    if isinstance(output, bool | str):
        raise InputError(f"{output!r:.60} is not allowed", place="baseline.output", remedy="Give a number.")
    if holds is not None and not isinstance(holds, bool):
        raise InputError(
            f"{holds!r:.60} is not allowed", place="baseline.holds", remedy="Give true or false."
        )
    return None if output is None else float(output), holds
