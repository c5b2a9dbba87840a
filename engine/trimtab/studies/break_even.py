"""Find where a conclusion turns along one number. It may be any function, so look first, then bisect."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from trimtab.rules.schema.studies import SearchRules
from trimtab.studies.figures import evenly, tidy
from trimtab.studies.subject import Sweep

Differs = Callable[[float], bool | None]
"""Whether the conclusion differs from the baseline's at a value; None where there is no output."""

# Halving a step this often leaves less than the digits that are shown.
_HALVINGS = 64
# Dropping a third this often leaves a millionth.
_THIRDS = 34
_EDGE_DIGITS = 10


class Curve(NamedTuple):
    """A conclusion along one axis."""

    differs: Differs
    output: Callable[[float], float | None]
    thresholds: Sequence[float]
    """Outputs at which the conclusion turns."""
    named: Iterable[float]
    """The numbers in its formula, at which it may jump."""


def sweep(curve: Curve, baseline: float, tried: Iterable[float], rules: SearchRules) -> Sweep:
    """Where the conclusion differs within the values tried, and the nearest turn on each side."""
    tried, differs = set(tried), curve.differs
    points = {baseline, *tried}
    low, high = min(points), max(points)
    for end in {low, high} - {baseline}:
        points.update(evenly(baseline, end, rules.steps + 1))
    points.update(hint for hint in with_middles(curve.named) if low < hint < high)
    points.update(filter(differs, _suspects(curve, sorted(points), rules)))
    states = [(point, state) for point in sorted(points) if (state := differs(point)) is not None]
    stretches, untried = [], []
    for differing, run in groupby(range(len(states)), key=lambda at: states[at][1]):
        if differing:
            places = list(run)
            first, last, inside = places[0], places[-1], [states[at][0] for at in places]
            start = _edge(differs, states[first - 1][0], inside[0]) if first else inside[0]
            end = _edge(differs, states[last + 1][0], inside[-1]) if states[last + 1 :] else inside[-1]
            stretches.append((min(start, inside[0]), max(end, inside[-1])))
            if tried.isdisjoint(inside):
                untried.append(_plainest(differs, inside[len(inside) // 2], start, end))
    below = max((end for start, end in stretches if start < baseline), default=None)
    above = min((start for start, end in stretches if end > baseline), default=None)
    if below is None:
        below = turn(differs, low, -(baseline - low or high - low), rules)
    if above is None:
        above = turn(differs, high, high - baseline or high - low, rules)
    return Sweep(baseline, low, high, below, above, tuple(stretches), tuple(untried))


def with_middles(numbers: Iterable[float]) -> list[float]:
    """The numbers and what lies between each two, so that no stretch that they bound is missed."""
    ordered = sorted(numbers)
    return [*ordered, *(low / 2 + high / 2 for low, high in pairwise(ordered))]


def _suspects(curve: Curve, points: Sequence[float], rules: SearchRules) -> Iterator[float]:
    """Where a failure may hide between two points: the output passes a threshold, or dips toward one."""
    seen = [(point, output) for point in points if (output := curve.output(point)) is not None]
    for threshold in curve.thresholds:

        def distance(point: float, threshold: float = threshold) -> float:
            output = curve.output(point)
            return math.inf if output is None else abs(output - threshold)

        away = [math.inf, *(abs(output - threshold) for _, output in seen), math.inf]
        dips = [at for at in range(len(seen)) if away[at] > away[at + 1] <= away[at + 2]]
        for at in sorted(dips, key=lambda at: away[at + 1])[: rules.dips]:
            yield from _descent(distance, seen[max(at - 1, 0)][0], seen[min(at + 1, len(seen) - 1)][0])


def _descent(distance: Callable[[float], float], low: float, high: float) -> Iterator[float]:
    """The values that a ternary search looks at. Closing in on a threshold, it steps over it."""
    for _ in range(_THIRDS):
        left, right = tidy(low + (high - low) / 3), tidy(high - (high - low) / 3)
        yield from (left, right)
        low, high = (low, right) if distance(left) < distance(right) else (left, high)


def _plainest(differs: Differs, inside: float, start: float, end: float) -> float:
    """A value of few digits from a stretch where the conclusion differs."""
    rounded = (float(f"{inside:.{digits}g}") for digits in range(1, _EDGE_DIGITS))
    return next((value for value in rounded if start < value < end and differs(value)), inside)


def turn(
    differs: Differs, start: float, scale: float, rules: SearchRules, hints: Iterable[float] = ()
) -> float | None:
    """The first value beyond `start`, the way that `scale` points, at which the conclusion differs."""
    ahead = {hint for hint in hints if (hint - start) * scale > 0}
    same, defined = start, True
    for point in sorted({*_outward(start, scale, rules), *ahead}, reverse=scale < 0):
        state = differs(point)
        if state:
            return _edge(differs, same, point)
        if state is not None:
            same = point
        elif defined and differs(brink := _brink(differs, same, point)):
            return _edge(differs, same, brink)
        defined = state is not None
    return None


def _outward(start: float, scale: float, rules: SearchRules) -> Iterator[float]:
    """Steps that begin as fine as those inside the range, and grow."""
    steps = 2 * rules.steps
    for step in range(1, steps + 1):
        point = start + scale * ((1 + rules.widest) ** (step / steps) - 1)
        if math.isfinite(point):
            yield point


def _brink(differs: Differs, defined: float, undefined: float) -> float:
    """The last value with an output. A logarithm turns just before it has none."""
    return _bisect(lambda value: differs(value) is None, defined, undefined)[0]


def _edge(differs: Differs, same: float, other: float) -> float:
    edge = _bisect(lambda value: bool(differs(value)), same, other)[1]
    if abs(edge) < math.ulp(same - other) * _HALVINGS and same * other <= 0:
        return 0.0
    # Outputs are compared without their rounding noise, which moves an edge in its last digits.
    plain = float(f"{edge:.6g}")
    return plain if math.isclose(plain, edge, rel_tol=10.0**-_EDGE_DIGITS) else tidy(edge)


def _bisect(beyond: Callable[[float], bool], near: float, far: float) -> tuple[float, float]:
    for _ in range(_HALVINGS):
        middle = near / 2 + far / 2
        if middle in (near, far):
            break
        near, far = (near, middle) if beyond(middle) else (middle, far)
    return near, far
