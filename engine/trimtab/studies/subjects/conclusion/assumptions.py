"""Rate every assumption, and say what a conclusion hangs on."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from trimtab.studies.figures import brief, tidy
from trimtab.studies.results import EvidenceTable, ScenarioResult, SensitivityReport
from trimtab.studies.subject import StudyRun, Subject
from trimtab.words import count, listing


class Interaction(Struct, frozen=True):
    """A pair's joint effect less its two single effects, in the scenario where that tells most."""

    axes: tuple[str, ...]
    effect: float | None
    conclusion_changed: bool
    only_together: bool
    scenario_id: str


class SobolIndex(Struct, frozen=True):
    """The share of the output's variance that an axis gives alone (`first`) and in all (`total`)."""

    first: float
    total: float
    first_interval: tuple[float, float]
    total_interval: tuple[float, float]
    first_standard_error: float
    total_standard_error: float


class ConclusionReport(SensitivityReport, frozen=True, kw_only=True):
    holds: bool
    robustness: str
    robustness_label: str
    assumptions: dict[str, str]
    assumption_labels: dict[str, str]
    margin_used: dict[str, float]
    interaction_effects: tuple[Interaction, ...]
    sobol: dict[str, SobolIndex] | None = None


def interactions(
    run: StudyRun, alone_effect: Callable[[ScenarioResult, str], float | None]
) -> list[Interaction]:
    """One for each pair of axes that was tried: those that change the conclusion only together first."""

    def weight(interaction: Interaction) -> tuple[bool, bool, float]:
        return interaction.only_together, interaction.conclusion_changed, abs(interaction.effect or 0)

    pairs: dict[frozenset[str], Interaction] = {}
    for result in run.results:
        if len(result.axes) != 2 or result.error:
            continue
        joint, first, second = result.effect, *(alone_effect(result, axis) for axis in result.axes)
        effect = None
        if joint is not None and first is not None and second is not None:
            effect = 0.0 if tidy(joint) == tidy(first + second) else tidy(joint - first - second)
        found = Interaction(
            result.axes, effect, result.conclusion_changed, _only_together(result, run), result.scenario_id
        )
        pair = frozenset(result.axes)
        pairs[pair] = max(pairs.get(pair, found), found, key=weight)
    return sorted(pairs.values(), key=weight, reverse=True)


def _only_together(result: ScenarioResult, run: StudyRun) -> bool:
    return result.conclusion_changed and not any(axis in run.alone for axis in result.axes)


def _groups(run: StudyRun) -> list[tuple[str, ...]]:
    """The sets of axes that change the conclusion only together."""
    return list({frozenset(r.axes): r.axes for r in run.results if _only_together(r, run)}.values())


def report(
    subject: Subject, run: StudyRun, holds: bool, used: Mapping[str, float], pairs: Sequence[Interaction]
) -> ConclusionReport:
    rules, labels = subject.rules.studies, subject.study.labels
    together = {axis for group in _groups(run) for axis in group}

    def rating(axis: str) -> str:
        if axis in run.alone:
            return rules.ratings.alone
        near = axis in together or round(used.get(axis, 0), 9) >= rules.margin_used
        return rules.ratings.near if near else rules.ratings.far

    ratings = {axis: rating(axis) for axis in subject.axes}
    return ConclusionReport(
        **run.common,
        holds=holds,
        robustness=run.verdict.robustness,
        robustness_label=labels.get(run.verdict.robustness, run.verdict.robustness),
        assumptions=ratings,
        assumption_labels={axis: labels.get(name, name) for axis, name in ratings.items()},
        margin_used={axis: tidy(share) for axis, share in used.items()},
        interaction_effects=tuple(pairs),
    )


def summary(subject: Subject, run: StudyRun, holds: bool) -> str:
    """The answer: whether the conclusion holds, and what would change that."""
    value = "" if subject.baseline_output is None else f" at an output of {brief(subject.baseline_output)}"
    start = f'"{subject.conclusion}" {"holds" if holds else "does not hold"}{value}'
    if run.alone:
        verb = "changes that alone" if len(run.alone) == 1 else "each change that alone"
        return f"{start}, but {listing(run.alone, most=3)} {verb}."
    if groups := _groups(run):
        others = count(len(groups) - 1, "other combination")
        more = f", as {'does' if len(groups) == 2 else 'do'} {others}" if groups[1:] else ""
        return f"{start}. Nothing changes that alone, but {listing(groups[0])} together do{more}."
    failed = sum(bool(result.error) for result in run.results)
    unknown = f", but {count(failed, 'other has', 'others have')} no result" if failed else ""
    return f"{start}. That stays so in {count(len(run.results) - failed, 'scenario')}{unknown}."


def findings(run: StudyRun, found: ConclusionReport) -> Iterator[str]:
    if groups := _groups(run):
        named = listing([" with ".join(group) for group in groups], most=6)
        yield f"These change the conclusion only together: {named}."
    yield f"Overall robustness: {found.robustness_label}."


def tables(subject: Subject, run: StudyRun, found: ConclusionReport) -> list[EvidenceTable]:
    effects = {driver.axis: driver.effect for driver in run.drivers}
    rows = []
    for axis in dict.fromkeys((*effects, *subject.axes)):
        turns = found.break_even.get(axis)
        values = [brief(value) for value in (turns.below, turns.above) if value is not None] if turns else []
        used = f"{found.margin_used[axis]:.0%}" if axis in found.margin_used else ""
        effect = brief(effects[axis]) if axis in effects and found.baseline_output is not None else ""
        used = "all" if axis in run.alone else used
        rows.append((axis, found.assumption_labels[axis], effect, used, ", ".join(values)))
    pairs = tuple(
        (
            " × ".join(pair.axes),
            brief(pair.effect),
            "changes only together" if pair.only_together else "changes" if pair.conclusion_changed else "",
        )
        for pair in found.interaction_effects
        if pair.effect or pair.only_together
    )
    header = ("Axis", "rating", "largest effect", "margin used", "break-even")
    return [
        EvidenceTable("Assumptions", header, "<<>>>", tuple(rows)),
        EvidenceTable("Interactions", ("Pair", "beyond the two alone", "conclusion"), "<><", pairs),
    ]
