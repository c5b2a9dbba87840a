"""What a meta-analysis reports, and in which words."""

import math
from collections.abc import Iterator, Mapping

from trimtab.studies.figures import brief
from trimtab.studies.results import EvidenceTable, SensitivityReport
from trimtab.studies.subject import StudyRun
from trimtab.studies.subjects.meta_analysis.pool import Pooled
from trimtab.studies.subjects.meta_analysis.subgroups import Subgroups
from trimtab.words import count, listing

_ESTIMATORS = {"REML": "REML", "DL": "DerSimonian-Laird", "fixed": "fixed effect"}
_RATIOS = {"rr": "risk ratio", "or": "odds ratio", "ratio": "ratio"}


class MetaReport(SensitivityReport, frozen=True, kw_only=True):
    estimator: str
    measure: str | None
    pooled: Pooled
    estimators: dict[str, Pooled]
    heterogeneity_p: float
    prediction_interval: tuple[float, float]
    leave_one_out: dict[str, Pooled]
    residuals: dict[str, float]
    outliers: tuple[str, ...]
    fewest_left_out: tuple[str, ...]
    subgroups: dict[str, Subgroups]


def conclusion_of(pooled: Pooled) -> str:
    sign, excludes = pooled.conclusion
    side = ("zero", "positive", "negative")[sign]
    return (
        f"{side}, and its interval excludes zero" if excludes else f"{side}, but its interval includes zero"
    )


def estimate_of(pooled: Pooled) -> str:
    return f"{brief(pooled.estimate)} ({brief(pooled.low)} to {brief(pooled.high)})"


def summary(found: MetaReport, run: StudyRun, kinds: Mapping[str, str]) -> str:
    effect = f"log {_RATIOS[found.measure]}" if found.measure else "effect"
    pooled = found.pooled
    start = f"The pooled {effect} of {pooled.k} studies is {estimate_of(pooled)}: {found.conclusion}."
    studies = [axis for axis in run.alone if kinds[axis] == "study"]
    causes = [f"without {listing(studies, last='or', most=2)}"] if studies else []
    others = {"analysis": "without the outliers", "model": "with another estimator"}
    causes += [others[kinds[axis]] for axis in run.alone if axis not in studies]
    if causes:
        return f"{start} That changes {listing(causes, last='or')}."
    tried = "single study or estimator" if "study" in kinds.values() else "other estimator"
    return f"{start} No {tried} changes that."


def forest_sentence(found: MetaReport) -> str:
    estimates = [rest.estimate for rest in found.leave_one_out.values()]
    low, high = brief(min(estimates)), brief(max(estimates))
    return f"Without any one study, the pooled effect lies between {low} and {high}."


def findings(found: MetaReport) -> Iterator[str]:
    pooled = found.pooled
    if found.measure:
        ratio = _RATIOS[found.measure]
        yield f"Without the logarithm, the pooled {ratio} is {brief(math.exp(pooled.estimate))}."
    if len(found.fewest_left_out) > 1:
        gone = listing(found.fewest_left_out, most=3)
        yield f"It takes leaving out {len(found.fewest_left_out)} studies to change the conclusion: {gone}."
    yield (
        f"Differences between the studies make up {pooled.i2:.0f}% of the variation (I²); "
        f"their variance τ² = {brief(pooled.tau2)}, Q = {brief(pooled.q)}, {_p(found.heterogeneity_p)}."
    )
    yield f"Outliers: {listing(found.outliers, most=5)}." if found.outliers else "No study is an outlier."
    for column, groups in found.subgroups.items():
        other = [level for level, other in groups.levels.items() if other.conclusion != pooled.conclusion]
        alone = f"{listing(other, most=4)} alone would" if other else "no subgroup alone would"
        test = "" if groups.p_between is None else f" (test of a difference: {_p(groups.p_between)})"
        yield f"By {column}, {alone} conclude otherwise{test}. Subgroups do not count toward the verdict."


def _p(value: float) -> str:
    return f"p = {value:.3f}" if round(value, 3) else "p < 0.001"


def uncertainties(found: MetaReport) -> Iterator[str]:
    low, high = found.prediction_interval
    if found.pooled.tau2:
        side = ", on either side of zero" if low < 0 < high else ""
        yield f"The true effect in a new study may lie anywhere from {brief(low)} to {brief(high)}{side}."
    yield f"Only these {count(found.pooled.k, 'study', 'studies')} count; unpublished ones are unknown."


def tables(found: MetaReport) -> Iterator[EvidenceTable]:
    def table(title: str, first: str, fits: Mapping[str, Pooled]) -> EvidenceTable:
        rows = tuple(
            (name, str(fit.k), estimate_of(fit), brief(fit.tau2), f"{fit.i2:.0f}%")
            for name, fit in fits.items()
        )
        return EvidenceTable(
            title, (first, "studies", "pooled (interval)", "variance τ²", "share I²"), "<><>>", rows
        )

    yield table("Estimators", "Estimator", {_ESTIMATORS[name]: fit for name, fit in found.estimators.items()})
    for column, groups in found.subgroups.items():
        yield table(f"Subgroups by {column}", column, groups.levels)
    yield table("Leaving out one study", "Without", found.leave_one_out)
