"""A study as it is declared, in a file, a form or a call."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from trimtab.rules.schema.base import Count, Positive
from trimtab.rules.schema.studies import Estimator, Measure, Variation

Value = bool | int | float | str
AxisKind = Literal["input", "assumption", "model", "analysis", "weight"]
Distribution = Literal["uniform", "triangular", "normal", "loguniform"]
WeightModel = Literal["free", "near", "ordered", "fixed"]


class _Declared(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Axis(_Declared, frozen=True):
    """Something that the study moves. Without values of its own it moves by the rules' step."""

    kind: AxisKind = "input"
    statement: str = ""
    low: float | None = None
    high: float | None = None
    challenged: tuple[Value, ...] = ()
    steps: Annotated[int, Meta(ge=2)] | None = None
    """How many evenly spaced values to try from the lowest to the highest."""
    discrete: bool = False
    """Its numbers are codes for choices, with nothing between them."""
    distribution: Distribution = "uniform"
    sd: Positive | None = None


class DeclaredScenario(_Declared, frozen=True):
    """Values to `set` and evaluate; or the `axes` that were challenged, with the outcome that was seen."""

    set: dict[str, Value] = {}
    axes: tuple[str, ...] = ()
    output: float | None = None
    holds: bool | None = None
    evidence: str = ""


class Uncertainty(_Declared, frozen=True):
    """How to draw at random. All but `draws` and `seed` is for rankings."""

    draws: Annotated[int, Meta(ge=2)] | None = None
    seed: Count | None = None
    weights: tuple[WeightModel, ...] = ()
    near: Annotated[float, Meta(gt=0, le=1)] | None = None
    order: tuple[str, ...] = ()
    score_spread: Positive | None = None
    scores: dict[str, dict[str, tuple[float, float]]] = {}


class OwnBand(_Declared, frozen=True):
    """A stretch of the output that begins `from` or `above` a bound. The lowest has neither."""

    start: float | None = msgspec.field(name="from", default=None)
    above: float | None = None
    label: str = ""


class ProposedChange(_Declared, frozen=True):
    """A change to an asset of the stack, or to one that is only described by its counts."""

    magnitude: str
    asset: str = ""
    direction: str = ""
    source: str = ""
    stack: str = ""
    dependents: Count | None = None
    possible_dependents: Count = 0


class Decision(_Declared, frozen=True):
    """What the people made of the result."""

    text: str
    owner: str = ""
    date: str = ""

    def __str__(self) -> str:
        about = ", ".join(filter(None, (self.owner, self.date)))
        return f"{self.text} ({about})" if about else self.text


class Study(_Declared, frozen=True):
    """What to move and what to measure. Paths are counted from the study's project folder."""

    subject: str = ""
    title: str = ""
    metric: str = ""

    conclusion: str = ""
    output: str = ""
    holds_when: str = ""
    baseline: dict[str, Value] = {}
    interactions: bool = True

    board: str = ""
    baseline_ranking: tuple[str, ...] = ()
    vary: tuple[Variation, ...] = ()
    top: Annotated[int, Meta(ge=1)] | None = None
    people: dict[str, dict[str, float]] = {}

    trials: str = ""
    measure: Measure | None = None
    estimator: Estimator | None = None
    subgroups: tuple[str, ...] = ()
    outliers: tuple[str, ...] = ()
    leave_one_out: bool = True

    change: ProposedChange | None = None

    axes: dict[str, Axis] = {}
    scenarios: dict[str, DeclaredScenario] = {}
    uncertainty: Uncertainty | None = None
    bands: dict[str, OwnBand] = {}
    labels: dict[str, str] = {}
    decisions: tuple[Decision, ...] = ()

    @property
    def declared(self) -> tuple[str, ...]:
        """The keys that differ from their defaults."""
        blank = Study()
        return tuple(key for key in self.__struct_fields__ if getattr(self, key) != getattr(blank, key))
