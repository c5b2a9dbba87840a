"""What a study finds. Charts and tables are data here, so that every view draws the same thing."""

from msgspec import Struct

from trimtab.studies.study import Decision, Value


class ScenarioResult(Struct, frozen=True, kw_only=True):
    """One scenario. Where it cannot be computed, `error` says why and it changes nothing."""

    scenario_id: str
    axes: tuple[str, ...]
    values: dict[str, Value]
    output: float | None
    effect: float | None
    conclusion_changed: bool
    band: str | None
    evidence: str
    error: str | None


class Driver(Struct, frozen=True):
    """An axis and its largest absolute effect, in the study's metric."""

    axis: str
    effect: float
    kind: str
    conclusion_changed: bool
    scenario_id: str


class Region(Struct, frozen=True):
    """Values within the range tried at which the conclusion differs. A discrete axis has no ends."""

    axis: str
    low: float | None
    high: float | None
    scenario_ids: tuple[str, ...]


class BreakEven(Struct, frozen=True):
    """The nearest values on either side of the baseline at which the conclusion turns."""

    baseline: float
    below: float | None
    above: float | None


class BarEnd(Struct, frozen=True):
    output: float
    value: Value
    scenario_id: str
    conclusion_changed: bool


class Bar(Struct, frozen=True):
    """The lowest and the highest output that one axis gives alone."""

    axis: str
    label: str
    low: BarEnd
    high: BarEnd
    conclusion_changed: bool


class Tornado(Struct, frozen=True):
    """Bars around the baseline, strongest first. At `thresholds` the conclusion turns."""

    sentence: str
    baseline: float
    thresholds: tuple[float, ...]
    bars: tuple[Bar, ...]


class HoldsMap(Struct, frozen=True):
    """Where the conclusion holds. `cells` has a row for each y: `+` holds, `-` does not, `?` undefined."""

    sentence: str
    x_axis: str
    y_axis: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    baseline: tuple[float, float]
    cells: tuple[str, ...]


class Interval(Struct, frozen=True):
    estimate: float
    low: float
    high: float


class ForestRow(Struct, frozen=True):
    """A trial, and the pooled effect without it."""

    name: str
    own: Interval
    weight: float
    without: Interval
    conclusion_changed: bool
    outlier: bool


class Forest(Struct, frozen=True):
    sentence: str
    rows: tuple[ForestRow, ...]
    pooled: Interval


class ShareRow(Struct, frozen=True):
    """A gap's share of rank 1, 2, ... with their standard errors, and its share of the shortlist."""

    id: str
    name: str
    shares: tuple[float, ...]
    standard_errors: tuple[float, ...]
    shortlisted: float


class RankShares(Struct, frozen=True):
    sentence: str
    weights: str
    score_ranges: bool
    draws: int
    seed: int
    top: int
    rows: tuple[ShareRow, ...]


class Charts(Struct, frozen=True, kw_only=True):
    tornado: Tornado | None = None
    maps: tuple[HoldsMap, ...] = ()
    forest: Forest | None = None
    rank_shares: tuple[RankShares, ...] = ()


class EvidenceTable(Struct, frozen=True):
    """Evidence ready to be shown. `align` has a `<` or a `>` for each column."""

    title: str
    header: tuple[str, ...]
    align: str
    rows: tuple[tuple[str, ...], ...]


class SensitivityReport(Struct, frozen=True, kw_only=True):
    """What every subject reports. Each subject's own report adds to it."""

    baseline_output: float | None
    conclusion: str
    metric: str
    baseline_band: str | None
    break_even: dict[str, BreakEven]


class Assessment(Struct, frozen=True, kw_only=True):
    """The result of a study. `fragility_index` runs from 0 to 1 and is not a probability."""

    subject: str
    title: str
    summary: str
    stability_verdict: str
    verdict_label: str
    verdict_reason: str
    verdict_rules: tuple[str, ...]
    """The keys of the rules behind the verdict."""
    verdicts: tuple[str, ...]
    """The verdicts that this study could have had, best first."""
    fragility_index: float
    fragility_reason: str
    sensitivity_report: SensitivityReport
    dominant_drivers: tuple[Driver, ...]
    instability_regions: tuple[Region, ...]
    findings: tuple[str, ...]
    evidence_updates: tuple[str, ...]
    decisions: tuple[Decision, ...]
    uncertainties: tuple[str, ...]
    scenario_results: tuple[ScenarioResult, ...]
    tables: tuple[EvidenceTable, ...]
    charts: Charts
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    """What may overturn the whole result, and so is said before it."""

    @property
    def fragility_shown(self) -> str:
        """Two decimals, but never rounded up to 0.50, which says that one axis changes the conclusion."""
        return (
            f"{min(self.fragility_index, 0.49) if self.fragility_index < 0.5 else self.fragility_index:.2f}"
        )
