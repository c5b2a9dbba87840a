"""The scenarios of a meta-analysis: each study left out, the outliers together, and the other estimators."""

import math
from collections.abc import Sequence
from typing import get_args

import numpy as np

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.rules.schema.studies import Estimator
from trimtab.studies.results import Charts, Forest, ForestRow, Interval
from trimtab.studies.study import Study
from trimtab.studies.subject import (
    Description,
    Progress,
    ScenarioOutcome,
    StudyRun,
    StudyScenario,
    Subject,
    Sweep,
    no_baseline,
)
from trimtab.studies.subjects.meta_analysis import report
from trimtab.studies.subjects.meta_analysis.pool import Pool, Pooled
from trimtab.studies.subjects.meta_analysis.subgroups import chi_square_p, subgroups_by
from trimtab.studies.subjects.meta_analysis.trials import Trial, effects_of, uses_counts
from trimtab.words import listing, suggestion

_LEFT_OUT = "the number of studies"


class MetaAnalysis(Subject):
    implied_metric = "difference"
    keys = ("trials", "measure", "estimator", "subgroups", "outliers", "leave_one_out")
    rule_keys = ("studies.confidence", "studies.meta.outlier_residual")
    output_name = "the pooled effect"

    def __init__(self, study: Study, material: Sequence[Trial] | None, rules: Rules) -> None:
        super().__init__(study, material, rules)
        if material is None:
            raise no_baseline("it names no trials", "trials", 'Name their table, as trials = "trials.csv".')
        self.trials, own = material, rules.studies.meta
        self.names = [trial.name for trial in material]
        self.pool = Pool(effects_of(material, study.measure, own), rules.studies.confidence)
        self.estimator = study.estimator or own.estimator
        everything = [True] * len(material)
        self.estimators: dict[str, Pooled] = {e: self.pool.of(everything, e) for e in get_args(Estimator)}
        self.pooled = self.estimators[self.estimator]
        self.baseline_output = self.pooled.estimate
        self.conclusion = report.conclusion_of(self.pooled)
        self.subgroups = {c: subgroups_by(c, material, self.pool, self.estimator) for c in study.subgroups}
        for name in study.outliers:
            if name not in self.names:
                remedy = suggestion(name, self.names)
                raise InputError(f"no study is called {name}", place="outliers", remedy=remedy)
        counted = [trial for trial in material if uses_counts(trial, study.measure)]
        given = "ratio" if all(trial.is_log_ratio for trial in material) else None
        self.measure = (study.measure or own.measure) if counted else given
        if study.measure and len(counted) < len(material):
            self.notes.append("The measure applies only to 2×2 counts; given effects are used as they are.")
        if zeros := [trial.name for trial in counted if 0 in (trial.counts or ())]:
            added = f"{own.zero_correction:g} was added to each cell of"
            self.notes.append(f"{added} {listing(zeros, most=5)}, because of a zero.")
        self._fits: dict[str, Pooled] = {}
        self._scenarios: list[StudyScenario] = []

    def prepare(self, progress: Progress) -> None:
        without = list(self.pool.each(~np.eye(len(self.names), dtype=bool), self.estimator, progress))
        self.without = dict(zip(self.names, without, strict=True))
        self.residuals = {
            name: float((effect - rest.estimate) / math.sqrt(variance + rest.tau2 + rest.se**2))
            for name, effect, variance, rest in zip(
                self.names, self.pool.y, self.pool.v, without, strict=True
            )
        }
        beyond = self.rules.studies.meta.outlier_residual
        found = [name for name, residual in self.residuals.items() if abs(residual) > beyond]
        self.outliers = list(dict.fromkeys(self.study.outliers)) or found
        for name in self.names if self.study.leave_one_out else ():
            self._add(f"without {name}", name, "study", "left out", self.without[name])
        if len(self.outliers) == len(self.names):
            self.notes.append("Every study is an outlier, so they cannot be left out together.")
        elif self.outliers:
            rest = self.pool.of([name not in self.outliers for name in self.names], self.estimator)
            axis = self._free("outliers")
            self._add(f"without {axis}", axis, "analysis", listing(self.outliers, most=5), rest)
        for estimator, pooled in self.estimators.items():
            if estimator != self.estimator:
                self._add(f"estimator={estimator}", self._free("estimator"), "model", estimator, pooled)
        self.fewest = self._fewest(without, progress) if self.study.leave_one_out else []

    def _free(self, axis: str) -> str:
        """The axis's name, unless a study has it."""
        return self._free(f"the {axis}") if axis in self.without else axis

    def _add(self, scenario_id: str, axis: str, kind: str, value: str, pooled: Pooled) -> None:
        self.axes[axis] = kind
        self._fits[scenario_id] = pooled
        self._scenarios.append(StudyScenario(scenario_id, {axis: value}))

    def _fewest(self, without: Sequence[Pooled], progress: Progress) -> list[str]:
        """The fewest studies whose absence changes the conclusion, most influential first, either way."""
        size = len(self.names)
        shift = np.array([rest.z for rest in without])
        found: list[str] = []
        for order in (np.argsort(shift, kind="stable"), np.argsort(-shift, kind="stable")):
            keep = np.argsort(order) >= np.arange(1, len(found) or size)[:, None]
            for gone, rest in enumerate(self.pool.each(keep, self.estimator, progress), 1):
                if rest.conclusion != self.pooled.conclusion:
                    found = [self.names[at] for at in order[:gone]]
                    break
        return found

    def scenarios(self) -> Sequence[StudyScenario]:
        return self._scenarios

    def evaluate(self, scenario: StudyScenario) -> ScenarioOutcome:
        pooled = self._fits[scenario.id]
        evidence = f"{report.estimate_of(pooled)} from {pooled.k}: {report.conclusion_of(pooled)}"
        return ScenarioOutcome(pooled.estimate, pooled.conclusion != self.pooled.conclusion, evidence)

    def discrete_axes(self) -> list[str]:
        """Left-out studies are a count that moves in whole steps, unless one is enough."""
        return [axis for axis in self.axes if len(self.fewest) == 1 or axis not in self.without]

    def sweeps(self) -> dict[str, Sweep]:
        k, fewest = self.pooled.k, len(self.fewest)
        return {_LEFT_OUT: Sweep(k, k - 1, k, k - fewest, None)} if fewest > 1 else {}

    def describe(self, run: StudyRun) -> Description:
        pooled = self.pooled
        spread = self.pool.critical * math.sqrt(pooled.tau2 + pooled.se**2)
        found = report.MetaReport(
            **run.common,
            estimator=self.estimator,
            measure=self.measure,
            pooled=pooled,
            estimators=self.estimators,
            heterogeneity_p=chi_square_p(pooled.q, pooled.k - 1),
            prediction_interval=(pooled.estimate - spread, pooled.estimate + spread),
            leave_one_out=self.without,
            residuals=self.residuals,
            outliers=tuple(self.outliers),
            fewest_left_out=tuple(self.fewest),
            subgroups=self.subgroups,
        )
        return Description(
            summary=report.summary(found, run, self.axes),
            report=found,
            findings=list(report.findings(found)),
            uncertainties=list(report.uncertainties(found)),
            tables=list(report.tables(found)),
            charts=Charts(forest=self._forest(found)),
        )

    def _forest(self, found: report.MetaReport) -> Forest:
        weights = self.pooled.se**2 / (self.pool.v + self.pooled.tau2)
        reaches = self.pool.critical * np.sqrt(self.pool.v)
        columns = zip(
            self.without.items(), self.pool.y.tolist(), reaches.tolist(), weights.tolist(), strict=True
        )
        rows = tuple(
            ForestRow(
                name,
                Interval(effect, effect - reach, effect + reach),
                weight,
                Interval(rest.estimate, rest.low, rest.high),
                rest.conclusion != self.pooled.conclusion,
                name in self.outliers,
            )
            for (name, rest), effect, reach, weight in columns
        )
        pooled = Interval(self.pooled.estimate, self.pooled.low, self.pooled.high)
        return Forest(report.forest_sentence(found), rows, pooled)
