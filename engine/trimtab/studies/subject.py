"""What the runner asks of a subject. A new subject is one module in `subjects/` that answers it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from trimtab.errors import InputError
from trimtab.rules import Rule, Rules
from trimtab.studies.results import Charts, Driver, EvidenceTable, ScenarioResult, SensitivityReport
from trimtab.studies.study import Study, Value

Progress = Callable[[int, int], None]


class StudyScenario(NamedTuple):
    """The axes that move, each with its new value."""

    id: str
    values: dict[str, Value]


class ScenarioOutcome(NamedTuple):
    output: float | None
    changed: bool
    evidence: str
    error: str | None = None


class Sweep(NamedTuple):
    """A numeric axis: the range tried, where the conclusion turns, and where in that range it differs."""

    baseline: float
    low: float
    high: float
    below: float | None
    above: float | None
    differs: tuple[tuple[float, float], ...] = ()
    untried: tuple[float, ...] = ()
    """A value from each of those stretches that no scenario falls in."""


class RunVerdict(NamedTuple):
    name: str
    label: str
    reason: str
    scale: tuple[str, ...]
    robustness: str = ""
    rules: tuple[Rule, ...] = ()


class StudyRun(Struct, frozen=True):
    """What the runner has worked out, for the subject to describe."""

    results: tuple[ScenarioResult, ...]
    drivers: tuple[Driver, ...]
    alone: tuple[str, ...]
    """The axes that change the conclusion alone, strongest first."""
    verdict: RunVerdict
    common: dict[str, Any]
    """The fields of `SensitivityReport`."""
    progress: Progress


class Description(Struct, frozen=True, kw_only=True):
    summary: str
    report: SensitivityReport
    warnings: Sequence[str] = ()
    findings: Sequence[str] = ()
    uncertainties: Sequence[str] = ()
    tables: Sequence[EvidenceTable] = ()
    charts: Charts = Charts()
    thresholds: Sequence[float] = ()


class Subject(ABC):
    """A baseline and its axes. `material` is what the study's paths led to: a board, trials, a callable."""

    metrics: ClassVar[tuple[str, ...]] = ("difference", "relative")
    implied_metric: ClassVar[str] = ""
    keys: ClassVar[tuple[str, ...]]
    """The keys of a study that it reads, besides those that all share. The flags that it takes follow."""
    rule_keys: ClassVar[tuple[str, ...]] = ()
    """The rules that shape its scenarios and ratings, for an explanation."""

    output_name = "the output"
    baseline_output: float | None
    conclusion: str

    def __init__(self, study: Study, material: Any, rules: Rules) -> None:
        self.study, self.rules = study, rules
        self.axes: dict[str, str] = {}
        """Each axis and its kind."""
        self.notes: list[str] = []

    @abstractmethod
    def scenarios(self) -> Sequence[StudyScenario]: ...

    @abstractmethod
    def evaluate(self, scenario: StudyScenario) -> ScenarioOutcome: ...

    @abstractmethod
    def describe(self, run: StudyRun) -> Description: ...

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Do the long work that the scenarios rest on."""

    def sweeps(self) -> dict[str, Sweep]:
        """The axes that are numeric."""
        return {}

    def discrete_axes(self) -> list[str]:
        """The discrete axes that count toward the fragility index."""
        numeric = self.sweeps()
        return [axis for axis in self.axes if axis not in numeric]

    def verdict(self, results: Sequence[ScenarioResult]) -> RunVerdict | None:
        """A verdict of the subject's own, in place of the one from counting axes."""
        return None

    def label(self, axis: str) -> str:
        """The axis as a chart names it."""
        return axis

    def effect(self, output: float) -> float | None:
        """How far an output is from the baseline, in the study's metric."""
        if self.baseline_output is None:
            return None
        difference = output - self.baseline_output
        return difference / abs(self.baseline_output) if self.study.metric == "relative" else difference


def no_baseline(missing: str, place: str, remedy: str) -> InputError:
    return InputError(f"the study has no baseline: {missing}", place=place, remedy=remedy)


def no_results(missing: str, place: str, remedy: str) -> InputError:
    return InputError(f"a verdict needs scenario results, but {missing}", place=place, remedy=remedy)


def check_declared(study: Study, scenario_id: str, moved: Iterable[str]) -> None:
    """Refuse a scenario that changes anything but declared axes."""
    for name in moved:
        if name not in study.axes:
            remedy = f"Declare it as [axes.{name}], or take it out of the scenario."
            cause = f"it changes {name}, which is not a declared axis"
            raise InputError(cause, place=f"scenarios.{scenario_id}", remedy=remedy)
