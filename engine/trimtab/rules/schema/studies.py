"""Rules for sensitivity studies."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from trimtab.rules.schema.base import Band, Count, Family, Fault, Positive, PositiveCount, Section, Share

Estimator = Literal["REML", "DL", "fixed"]
Measure = Literal["rr", "or"]
Variation = Literal["weights", "criteria", "gaps", "scores", "methods", "scalings", "people"]

_Step = Annotated[float, Meta(gt=0, le=1)]
_Points = Annotated[int, Meta(ge=2, le=10_000)]


class Unchanged(Section, frozen=True, kw_only=True):
    verdict: str
    label: str
    robustness: str


class StudyVerdict(Band, frozen=True, kw_only=True):
    robustness: str


class Ratings(Section, frozen=True, kw_only=True):
    alone: str
    near: str
    far: str


class FormulaLimits(Section, frozen=True, kw_only=True):
    max_length: PositiveCount
    # Deeper than this, the parser would meet Python's own limit.
    max_depth: Annotated[int, Meta(ge=1, le=60)]
    max_power: Positive


class SearchRules(Section, frozen=True, kw_only=True):
    steps: _Points
    dips: Count
    widest: Annotated[float, Meta(ge=1, le=1e100)]


class MapRules(Section, frozen=True, kw_only=True):
    pairs: Count
    columns: _Points
    rows: _Points


class UncertaintyRules(Section, frozen=True, kw_only=True):
    seed: Count
    weight_draws: Annotated[int, Meta(ge=2)]
    sobol_draws: Annotated[int, Meta(ge=2)]
    resamples: _Points
    near: _Step
    max_draws: PositiveCount


class MetaRules(Section, frozen=True, kw_only=True):
    estimator: Estimator
    measure: Measure
    zero_correction: Positive
    outlier_residual: Positive
    max_trials: PositiveCount


class RankingStudyRules(Section, frozen=True, kw_only=True):
    vary: tuple[Variation, ...]
    score_step: Positive
    stepped_span: PositiveCount
    range_step: _Step
    gaps_tried: PositiveCount
    max_shares: PositiveCount


class StudyRules(Family, frozen=True, kw_only=True):
    step: _Step
    margin_used: Share
    confidence: Annotated[float, Meta(gt=0, lt=1)]
    max_scenarios: PositiveCount
    unchanged: Unchanged
    verdicts: dict[str, StudyVerdict]
    ratings: Ratings
    formula: FormulaLimits
    search: SearchRules
    maps: MapRules
    uncertainty: UncertaintyRules
    meta: MetaRules
    ranking: RankingStudyRules

    def faults(self) -> Iterator[Fault]:
        if "weights" not in self.ranking.vary:
            yield "ranking.vary", "a ranking's verdict comes from its weights", 'Keep "weights" in the list.'
        if self.unchanged.verdict in self.verdicts:
            yield "unchanged.verdict", "another verdict has this name", "Give it a name of its own."
