"""Run a study of any subject: refuse what is missing, try each scenario, and weigh the results."""

import math
import pkgutil
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib import import_module

import msgspec

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.studies import subjects
from trimtab.studies.drivers import by_axis, drivers, regions, tornado
from trimtab.studies.fragility import fragility
from trimtab.studies.own_bands import OwnBands, check_labels
from trimtab.studies.results import Assessment, BreakEven, ScenarioResult
from trimtab.studies.study import Study
from trimtab.studies.subject import Progress, RunVerdict, StudyRun, Subject, no_results
from trimtab.words import count, listing, suggestion

_SHARED_KEYS = ("subject", "title", "metric", "bands", "labels", "decisions")
# Sums and products of a few numbers below this stay within what a float holds.
_VAST = 1e100
_NOT_A_CAUSE = "A dominant driver moves the output most over the range tried; it is not thereby a cause."


def subject_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(subjects.__path__)]


def run_study(study: Study, material: object, rules: Rules, progress: Progress | None = None) -> Assessment:
    """Assess a study. An `InputError` names the key at fault; the caller knows the file."""
    progress = progress or (lambda done, total: None)
    bands = OwnBands(study)
    subject = checked_subject(study, material, rules)
    study = subject.study
    subject.prepare(progress)
    results = _results(subject, bands, progress)
    single = by_axis(results)
    ranked = drivers(subject, single)
    alone = tuple(driver.axis for driver in ranked if driver.conclusion_changed)
    verdict = subject.verdict(results) or _counted_verdict(results, len(alone), len(subject.axes), rules)
    sweeps = subject.sweeps()
    index, reason = fragility(sweeps, subject.discrete_axes(), set(alone))
    common = {
        "baseline_output": subject.baseline_output,
        "conclusion": subject.conclusion,
        "metric": study.metric,
        "baseline_band": bands.label(subject.baseline_output),
        "break_even": {axis: BreakEven(s.baseline, s.below, s.above) for axis, s in sweeps.items()},
    }
    told = subject.describe(StudyRun(results, ranked, alone, verdict, common, progress))
    return Assessment(
        subject=study.subject,
        title=study.title,
        summary=told.summary,
        stability_verdict=verdict.name,
        verdict_label=study.labels.get(verdict.name, verdict.label),
        verdict_reason=verdict.reason,
        verdict_rules=(*(rule.key for rule in verdict.rules), *subject.rule_keys),
        verdicts=verdict.scale,
        fragility_index=index,
        fragility_reason=reason,
        sensitivity_report=told.report,
        dominant_drivers=ranked,
        instability_regions=regions(alone, single, sweeps),
        findings=(*told.findings, *_band_findings(results, bands.label(subject.baseline_output))),
        evidence_updates=(),
        decisions=study.decisions,
        uncertainties=(*_failures(results), *told.uncertainties, _NOT_A_CAUSE),
        scenario_results=results,
        tables=tuple(table for table in told.tables if table.rows),
        charts=msgspec.structs.replace(
            told.charts, tornado=tornado(subject, ranked, single, told.thresholds)
        ),
        notes=tuple(dict.fromkeys(subject.notes)),
        warnings=tuple(told.warnings),
    )


def subject_class(study: Study, material: object = None) -> type[Subject]:
    """Whatever the module of that name in `subjects/` offers for this study."""
    if study.subject not in subject_names():
        cause = f"{study.subject!r:.60} is not a subject" if study.subject else "the study has no subject"
        raise InputError(cause, place="subject", remedy=suggestion(study.subject, subject_names()))
    module = import_module(f"{subjects.__name__}.{study.subject.replace('-', '_')}")
    kind: type[Subject] = module.subject_for(study, material)
    return kind


def checked_subject(study: Study, material: object, rules: Rules) -> Subject:
    """The study's subject. The metric is fixed first, so that no result can steer the choice of it."""
    kind = subject_class(study, material)
    study = msgspec.structs.replace(study, metric=study.metric or kind.implied_metric)
    if study.metric not in kind.metrics:
        cause = f"{study.metric!r:.60} is no metric for a {study.subject}"
        quoted = [f'"{metric}"' for metric in kind.metrics]
        remedy = f"Write metric = {listing(quoted, last='or')}."
        raise InputError(cause if study.metric else "the study has no metric", place="metric", remedy=remedy)
    for key in study.declared:
        if key not in (*_SHARED_KEYS, *kind.keys):
            cause = f"a study of a {study.subject} does not use this key"
            raise InputError(cause, place=key, remedy="Remove it, or change the subject.")
    _check_numbers(msgspec.to_builtins(study), ())
    check_labels(study, rules)
    subject = kind(study, material, rules)
    if study.metric == "relative" and subject.baseline_output == 0:
        cause = "the baseline output is 0, so no change can be relative to it"
        raise InputError(cause, place="metric", remedy='Use "difference".')
    return subject


def _check_numbers(value: object, keys: tuple[str, ...]) -> None:
    """TOML allows nan, inf and whole numbers of any length."""
    if isinstance(value, dict):
        for key, item in value.items():
            _check_numbers(item, (*keys, key))
    elif isinstance(value, list | tuple):
        for item in value:
            _check_numbers(item, keys)
    elif isinstance(value, int | float) and not abs(value) < _VAST:
        finite = isinstance(value, int) or math.isfinite(value)
        cause = "this number is too large" if finite else "nan and inf are not allowed"
        raise InputError(cause, place=".".join(keys), remedy=f"Give a number below {_VAST:g}.")


def _results(subject: Subject, bands: OwnBands, progress: Progress) -> tuple[ScenarioResult, ...]:
    scenarios = subject.scenarios()
    if not scenarios:
        raise no_results("the study has no axis to move", "axes", "Declare one, as [axes.NAME].")
    results: dict[str, ScenarioResult] = {}
    for done, scenario in enumerate(scenarios):
        progress(done, len(scenarios))
        if scenario.id in results:
            raise InputError(f"two scenarios are called {scenario.id}", remedy="Rename one of them.")
        outcome = subject.evaluate(scenario)
        effect = None if outcome.output is None else subject.effect(outcome.output)
        results[scenario.id] = ScenarioResult(
            scenario_id=scenario.id,
            axes=tuple(scenario.values),
            values=scenario.values,
            output=outcome.output,
            effect=effect if effect is not None and math.isfinite(effect) else None,
            conclusion_changed=outcome.changed,
            band=bands.label(outcome.output),
            evidence=outcome.evidence,
            error=outcome.error,
        )
    progress(len(scenarios), len(scenarios))
    if all(result.error for result in results.values()):
        first = results[scenarios[0].id]
        missing = f"none can be computed ({first.scenario_id}: {first.error})"
        raise no_results(missing, "axes", "Give the axes values for which there is an output.")
    return tuple(results.values())


def _counted_verdict(results: Sequence[ScenarioResult], alone: int, axes: int, rules: Rules) -> RunVerdict:
    unchanged, bands = rules.studies.unchanged, rules.studies.verdicts
    scale = (unchanged.verdict, *bands)
    if not any(result.conclusion_changed for result in results):
        reason = f"the conclusion is the same in {count(sum(not r.error for r in results), 'scenario')}"
        applied = (rules.rule("studies.unchanged.verdict"),)
        return RunVerdict(unchanged.verdict, unchanged.label, reason, scale, unchanged.robustness, applied)
    band = rules.band("studies.verdicts", Fraction(alone, axes))
    reason = f"some scenario changes the conclusion, and {alone} of {count(axes, 'axis', 'axes')} can alone"
    return RunVerdict(band.name, band.label, reason, scale, bands[band.name].robustness, band.rules)


def _failures(results: Sequence[ScenarioResult]) -> Iterator[str]:
    for error in dict.fromkeys(result.error for result in results if result.error):
        ids = [result.scenario_id for result in results if result.error == error]
        yield f"No result for {listing(ids, most=3)}: {error}. The verdict rests on the other scenarios."


def _band_findings(results: Sequence[ScenarioResult], baseline: str | None) -> Iterator[str]:
    for band in dict.fromkeys(result.band for result in results if result.band not in (None, baseline)):
        ids = [result.scenario_id for result in results if result.band == band]
        yield f"The band goes from {baseline} to {band} in {listing(ids, last='and in', most=3)}."
