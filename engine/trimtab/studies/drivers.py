"""What each axis does alone: its largest effect, its bar in the tornado, and where it is unstable."""

from collections.abc import Mapping, Sequence

from trimtab.studies.figures import brief, tidy
from trimtab.studies.results import Bar, BarEnd, Driver, Region, ScenarioResult, Tornado
from trimtab.studies.subject import Subject, Sweep

Single = Mapping[str, Sequence[ScenarioResult]]


def by_axis(results: Sequence[ScenarioResult]) -> Single:
    """The computed scenarios that move one axis alone."""
    single: dict[str, list[ScenarioResult]] = {}
    for result in results:
        if len(result.axes) == 1 and not result.error:
            single.setdefault(result.axes[0], []).append(result)
    return single


def drivers(subject: Subject, single: Single) -> tuple[Driver, ...]:
    found = []
    for axis, results in single.items():
        strongest = max(results, key=lambda result: abs(result.effect or 0))
        changed = any(result.conclusion_changed for result in results)
        effect = tidy(abs(strongest.effect or 0))
        found.append(Driver(axis, effect, subject.axes[axis], changed, strongest.scenario_id))
    return tuple(sorted(found, key=lambda driver: (-driver.effect, not driver.conclusion_changed)))


def regions(alone: Sequence[str], single: Single, sweeps: Mapping[str, Sweep]) -> tuple[Region, ...]:
    found = []
    for axis in alone:
        changed = [result for result in single[axis] if result.conclusion_changed]
        stretches = sweeps[axis].differs if axis in sweeps else ()
        if not stretches:
            found.append(Region(axis, None, None, tuple(result.scenario_id for result in changed)))
        for low, high in stretches:
            inside = (r for r in changed if tidy(low) <= tidy(float(r.values[axis])) <= tidy(high))
            found.append(Region(axis, low, high, tuple(result.scenario_id for result in inside)))
    return tuple(found)


def tornado(
    subject: Subject, ranked: Sequence[Driver], single: Single, thresholds: Sequence[float]
) -> Tornado | None:
    baseline, bars = subject.baseline_output, []
    for driver in ranked:
        ends = [
            BarEnd(result.output, result.values[driver.axis], result.scenario_id, result.conclusion_changed)
            for result in single[driver.axis]
            if result.output is not None
        ]
        if ends and (driver.effect or driver.conclusion_changed):
            ends.sort(key=lambda end: end.output)
            label = subject.label(driver.axis)
            bars.append(Bar(driver.axis, label, ends[0], ends[-1], driver.conclusion_changed))
    if baseline is None or not bars:
        return None
    first = bars[0]
    far = max(first.low.output, first.high.output, key=lambda output: abs(output - baseline))
    sentence = f"The strongest axis is {first.label}: it takes {subject.output_name} from {brief(baseline)}"
    return Tornado(f"{sentence} to {brief(far)}.", baseline, tuple(thresholds), tuple(bars))
