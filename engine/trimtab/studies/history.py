"""What is kept of a study's run, and what differs in the next one."""

from collections.abc import Iterator

from msgspec import Struct

from trimtab.studies.figures import apart, tidy
from trimtab.studies.results import Assessment
from trimtab.words import listing


class SavedRun(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    verdict: str
    fragility_index: float
    conclusion: str
    baseline_output: float | None = None
    holds: bool | None = None
    changing: tuple[str, ...] = ()
    """The scenarios that changed the conclusion."""
    drivers: dict[str, float] = {}
    ratings: dict[str, str] = {}


def saved_run(result: Assessment) -> SavedRun:
    report = result.sensitivity_report
    return SavedRun(
        result.stability_verdict,
        tidy(result.fragility_index),
        report.conclusion,
        None if report.baseline_output is None else tidy(report.baseline_output),
        getattr(report, "holds", None),
        tuple(
            scenario_result.scenario_id
            for scenario_result in result.scenario_results
            if scenario_result.conclusion_changed
        ),
        {driver.axis: driver.effect for driver in result.dominant_drivers},
        getattr(report, "assumptions", {}),
    )


def _differ(before: float, now: float) -> bool:
    """Beyond what another machine's rounding could do."""
    return f"{before:.8g}" != f"{now:.8g}"


def updates(before: SavedRun, now: SavedRun) -> Iterator[str]:
    """A sentence for each difference, the weightiest first."""
    if before.conclusion != now.conclusion:
        yield f"The conclusion was: {before.conclusion}. Now: {now.conclusion}."
    elif before.holds != now.holds:
        yield f"The conclusion {'now holds' if now.holds else 'no longer holds'}."
    if before.verdict != now.verdict:
        yield f"The verdict went from {before.verdict} to {now.verdict}."
    for what, was, value in (
        ("baseline output", before.baseline_output, now.baseline_output),
        ("fragility index", before.fragility_index, now.fragility_index),
    ):
        if was is not None and value is not None and _differ(was, value):
            yield f"The {what} went from {' to '.join(apart(was, value))}."
    for axis, rating in now.ratings.items():
        if before.ratings.get(axis, rating) != rating:
            yield f"{axis} went from {before.ratings[axis]} to {rating}."
    shared = [axis for axis in now.drivers if axis in before.drivers]
    for words, names in (
        ("Now changing the conclusion", sorted(set(now.changing) - set(before.changing))),
        ("No longer changing the conclusion", sorted(set(before.changing) - set(now.changing))),
        ("New axes", [axis for axis in now.drivers if axis not in before.drivers]),
        ("Axes that are gone", [axis for axis in before.drivers if axis not in now.drivers]),
        (
            "With another effect",
            [axis for axis in shared if _differ(before.drivers[axis], now.drivers[axis])],
        ),
    ):
        if names:
            yield f"{words}: {listing(names, most=4)}."
