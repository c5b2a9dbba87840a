"""Rules for boards, scoring and weight perturbation."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from trimtab.gap_fields import REQUIRABLE_NAMES
from trimtab.rules.schema.base import Band, Count, Family, Fault, Positive, PositiveCount, Section, Share

if TYPE_CHECKING:
    _RequirableName = str
else:
    _RequirableName = Literal[REQUIRABLE_NAMES]
_Correlation = Annotated[float, msgspec.Meta(ge=-1, le=1)]
_Step = Annotated[float, msgspec.Meta(gt=0, le=1)]
_Tolerance = Annotated[float, msgspec.Meta(ge=0, lt=1)]
_Several = Annotated[int, msgspec.Meta(ge=2)]


class StartingCriterion(Section, frozen=True, kw_only=True):
    name: Annotated[str, msgspec.Meta(min_length=1)]
    weight: Share
    cost: bool = False


class BoardRules(Family, frozen=True, kw_only=True):
    criteria: tuple[StartingCriterion, ...]
    scale: tuple[float, float]
    inferred_scales: tuple[tuple[float, float], ...]
    required_fields: tuple[_RequirableName, ...]
    min_gaps: _Several
    max_criteria: _Several

    def faults(self) -> Iterator[Fault]:
        for key, scales in (("scale", [self.scale]), ("inferred_scales", self.inferred_scales)):
            if any(low >= high for low, high in scales):
                yield key, "a scale does not rise", "Give the lowest score first, as in [1, 5]."
        if len({criterion.name for criterion in self.criteria}) < len(self.criteria):
            yield "criteria", "a name is used twice", "Give each criterion its own name."
        total = math.fsum(criterion.weight for criterion in self.criteria)
        if not math.isclose(total, 1):
            yield "criteria", f"the weights sum to {total:.12g}", "Make them sum to 1."


class ScoringRules(Family, frozen=True, kw_only=True):
    method: Literal["sum", "product"]
    scaling: Literal["none", "minmax"]
    tie_tolerance: _Tolerance
    weight_tolerance: _Tolerance
    dominance_top: Count
    disagreement: Positive
    dominating_odds: Annotated[float, msgspec.Meta(ge=1)]

    def faults(self) -> Iterator[Fault]:
        if self.method == "product" and self.scaling == "minmax":
            yield (
                "scaling",
                "min-max scaling makes zeros, which a product cannot take",
                "Keep one of the two.",
            )


class PerturbationRules(Section, frozen=True, kw_only=True):
    step: _Step
    renormalize: Literal["hold", "rescale-all"]
    min_scenarios: Annotated[int, msgspec.Meta(ge=4)]
    large_move: PositiveCount
    top: PositiveCount
    what_if_step: _Step


class PickRules(Section, frozen=True, kw_only=True):
    budget_step: _Step
    seconds: Positive
    scenario_seconds: Positive
    max_gaps: PositiveCount
    curve_points: Annotated[int, msgspec.Meta(ge=2, le=1_000)]
    curve_reach: Annotated[float, msgspec.Meta(ge=1)]
    arrow_share: Positive
    first_share: _Step
    amount_words: tuple[str, ...]


class VerdictBand(Band, frozen=True, kw_only=True):
    start: _Correlation | None = msgspec.field(name="from", default=None)
    above: _Correlation | None = None
    mark: str
    steady: bool
