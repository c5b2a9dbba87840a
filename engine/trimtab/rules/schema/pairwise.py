"""Rules for pairwise judgment."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from trimtab.rules.schema.base import (
    Band,
    Count,
    Family,
    Fault,
    NotNegative,
    Positive,
    PositiveCount,
    Section,
    Share,
)
from trimtab.words import suggestion

Priorities = Literal["eigenvector", "geometric-mean"]
FEWEST_TESTABLE = 3
"""Two items cannot be inconsistent, so a table of random indices begins at three."""

_Spread = Annotated[float, msgspec.Meta(ge=0.01, le=10)]


class RandomFit(Section, frozen=True, kw_only=True):
    slope: Positive
    offset: NotNegative


class AgreementBand(Band, frozen=True, kw_only=True):
    discuss: bool


class QuestionRules(Section, frozen=True, kw_only=True):
    noise: _Spread
    spread: _Spread
    noise_weight: PositiveCount
    rest_of_order: Share
    close_enough: Share
    weight_drift: Share
    stop_at: Share
    draws: Annotated[int, msgspec.Meta(ge=1, le=100_000)]
    seed: Count


class PairwiseRules(Family, frozen=True, kw_only=True):
    # The wizard takes an answer as one digit.
    scale: Annotated[tuple[str, ...], msgspec.Meta(min_length=2, max_length=9)]
    least_hint: PositiveCount
    tie_tolerance: Share
    priorities: Priorities
    max_cr: NotNegative
    random_index: str
    suggestions: Count
    cycles: Count
    differences: Count
    contradiction: Share
    rounding_decimals: Annotated[int, msgspec.Meta(ge=1, le=15)]
    max_items: Annotated[int, msgspec.Meta(ge=2)]
    max_ratio: Annotated[float, msgspec.Meta(ge=9, le=1e15)]
    random_indices: dict[str, tuple[Positive, ...]]
    random_fit: RandomFit
    strengths: dict[str, Band]
    agreement: dict[str, AgreementBand]
    questions: QuestionRules

    @property
    def strongest(self) -> int:
        """The top of the scale."""
        return len(self.scale)

    def faults(self) -> Iterator[Fault]:
        if self.random_index not in self.random_indices:
            remedy = suggestion(self.random_index, self.random_indices)
            yield "random_index", f"there is no table {self.random_index}", remedy
        if self.least_hint > self.strongest:
            yield "least_hint", "it is beyond the scale", f"Give at most {self.strongest}."
        if self.random_fit.slope * FEWEST_TESTABLE <= self.random_fit.offset:
            yield "random_fit.offset", "it gives a random index of 0 or less", "Keep it below 3 × slope."
