"""A conclusion that is computed, by a formula or a callable."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.studies.arithmetic import UndefinedError
from trimtab.studies.break_even import sweep
from trimtab.studies.figures import apart, brief, spelled
from trimtab.studies.results import Charts, EvidenceTable, ScenarioResult
from trimtab.studies.study import Study, Uncertainty
from trimtab.studies.subject import (
    Description,
    Progress,
    ScenarioOutcome,
    StudyRun,
    StudyScenario,
    Subject,
    Sweep,
)
from trimtab.studies.subjects.conclusion import assumptions, design
from trimtab.studies.subjects.conclusion.assumptions import SobolIndex
from trimtab.studies.subjects.conclusion.condition import share_used
from trimtab.studies.subjects.conclusion.maps import holds_maps
from trimtab.studies.subjects.conclusion.model import Function, Model
from trimtab.words import listing


class ComputedConclusion(Subject):
    keys = (
        "conclusion",
        "output",
        "holds_when",
        "baseline",
        "interactions",
        "axes",
        "scenarios",
        "uncertainty",
    )
    rule_keys = ("studies.step", "studies.margin_used")
    baseline_output: float

    def __init__(self, study: Study, material: Function | None, rules: Rules) -> None:
        super().__init__(study, material, rules)
        self.axes = {name: axis.kind for name, axis in study.axes.items()}
        self._scenarios = design.scenarios_of(study, rules)
        self._sweeps: dict[str, Sweep] = {}
        self.model = Model(study, material, rules)
        self.baseline_output = self.model.baseline_output
        band = f"the output is {self.model.concluded}" if isinstance(self.model.concluded, str) else ""
        self.conclusion = study.conclusion or self.model.condition.text or band or study.output or "true"
        if self.model.unused:
            self.notes.append(f"The formula does not use {listing(self.model.unused)}.")
        if study.uncertainty and replace(study.uncertainty, draws=None, seed=None) != Uncertainty():
            remedy = "Keep draws and seed here, and give each axis its own distribution."
            raise InputError("it has keys that only a ranking uses", place="uncertainty", remedy=remedy)

    def prepare(self, progress: Progress) -> None:
        for done, (name, axis) in enumerate(self.study.axes.items()):
            progress(done, len(self.axes))
            if design.is_numeric(axis, self.study.baseline[name]):
                self._sweep(name)

    def _sweep(self, name: str) -> None:
        tried = [
            float(scenario.values[name]) for scenario in self._scenarios if list(scenario.values) == [name]
        ]
        baseline = float(self.study.baseline[name])
        found = self._sweeps[name] = sweep(self.model.along(name), baseline, tried, self.rules.studies.search)
        # A conclusion can fail between two values at which it holds. A scenario must show that.
        self._scenarios += [design.at(name, value) for value in found.untried]

    def scenarios(self) -> Sequence[StudyScenario]:
        return self._scenarios

    def sweeps(self) -> dict[str, Sweep]:
        return self._sweeps

    def evaluate(self, scenario: StudyScenario) -> ScenarioOutcome:
        baseline, declared = self.study.baseline, self.study.scenarios.get(scenario.id)
        moves = listing([f"{n} {spelled(baseline[n])} → {spelled(v)}" for n, v in scenario.values.items()])
        source = f" ({declared.evidence})" if declared and declared.evidence else ""
        try:
            output, changed = self.model.outcome(scenario.values)
        except UndefinedError as error:
            return ScenarioOutcome(None, False, f"{moves}: {error}{source}", str(error))
        before, after = apart(self.baseline_output, output)
        return ScenarioOutcome(output, changed, f"{moves}: the output goes from {before} to {after}{source}")

    def describe(self, run: StudyRun) -> Description:
        holds = self.model.concluded is not False
        pairs = assumptions.interactions(run, self._alone_effect)
        report = assumptions.report(self, run, holds, self._margins_used(run), pairs)
        uncertainties = list(self._unmoved())
        if self.study.uncertainty:
            try:
                report = replace(report, sobol=self._sobol(run.progress))
            except UndefinedError as error:
                uncertainties.append(f"There are no Sobol indices: within the bounds, {error}. Narrow them.")
        # A study that declines its pairs is not evaluated over two axes at all.
        swept = self._sweeps if self.study.interactions else {}
        return Description(
            summary=assumptions.summary(self, run, holds),
            report=report,
            findings=[
                *self._turns(run),
                *_variance_findings(report.sobol),
                *assumptions.findings(run, report),
            ],
            uncertainties=uncertainties,
            tables=[*assumptions.tables(self, run, report), _sobol_table(report.sobol or {}, self.rules)],
            charts=Charts(maps=tuple(holds_maps(self.model, swept, run, pairs, self.rules.studies.maps))),
            thresholds=self.model.thresholds,
        )

    def _alone_effect(self, joint: ScenarioResult, axis: str) -> float | None:
        try:
            return self.effect(self.model.output({axis: joint.values[axis]}))
        except UndefinedError:
            return None

    def _margins_used(self, run: StudyRun) -> dict[str, float]:
        condition, baseline = self.model.condition, self.study.baseline
        before = condition.margins(self.baseline_output, baseline)
        used: dict[str, float] = {}
        for done, result in enumerate(run.results):
            if len(result.axes) == 1 and result.output is not None and result.axes[0] not in run.alone:
                run.progress(done, len(run.results))
                share = share_used(before, condition.margins(result.output, baseline | result.values))
                used[result.axes[0]] = max(share, used.get(result.axes[0], 0))
        return used

    def _sobol(self, progress: Progress) -> dict[str, SobolIndex]:
        from trimtab.studies.subjects.conclusion.sobol import Sampling  # loads scipy

        sampling = Sampling(self.study, self.rules.studies)
        self.notes += sampling.notes
        return sampling.indices(self.model, progress)

    def _turns(self, run: StudyRun) -> Iterator[str]:
        for axis in run.alone:
            if axis not in self._sweeps:
                ids = [r.scenario_id for r in run.results if r.axes == (axis,) and r.conclusion_changed]
                yield f"The conclusion changes with {listing(ids, last='or', most=3)}."
                continue
            swept = self._sweeps[axis]
            for verb, turn in (("falls", swept.below), ("rises", swept.above)):
                if turn is not None and swept.low <= turn <= swept.high:
                    before, after = apart(swept.baseline, turn)
                    move = f"from {before} at all" if before == after else f"from {before} to {after}"
                    yield f"The conclusion turns when {axis} {verb} {move}."

    def _unmoved(self) -> Iterator[str]:
        for axis, swept in self._sweeps.items():
            if swept.low == swept.high:
                yield f"{axis} never left {brief(swept.baseline)}, so it is untested. Give it bounds."
        if fixed := [name for name in self.study.baseline if name not in self.axes]:
            yield f"Taken as certain, since no axis is declared: {listing(fixed, most=8)}."


def _variance_findings(sobol: dict[str, SobolIndex] | None) -> Iterator[str]:
    if sobol and len(sobol) > 1 and any(index.total for index in sobol.values()):
        name, index = max(sobol.items(), key=lambda item: item[1].total)
        yield f"Knowing {name} better would help most: its total Sobol index is {index.total:.2f}."


def _sobol_table(sobol: dict[str, SobolIndex], rules: Rules) -> EvidenceTable:
    def shown(value: float, interval: tuple[float, float]) -> tuple[str, str]:
        return f"{value:z.3f}", f"{interval[0]:z.3f} to {interval[1]:z.3f}"

    level = f"{brief(100 * rules.studies.confidence)}% interval"
    rows = tuple(
        (name, *shown(index.first, index.first_interval), *shown(index.total, index.total_interval))
        for name, index in sobol.items()
    )
    return EvidenceTable("Sobol indices", ("Axis", "first-order", level, "total", level), "<>>>>", rows)
