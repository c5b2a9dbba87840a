"""Find where a conclusion turns along one number. It may be any function, so look first, then bisect."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from trimtab.rules.schema.studies import SearchRules
from trimtab.sensitivity.figures import evenly, tidy
from trimtab.sensitivity.subject import Sweep

Differs = Callable[[float], bool | None]
"""Whether the conclusion differs from the baseline's at a value; None where there is no output."""

# Halving a step this often leaves less than the digits that are shown.
_HALVINGS = 64


def sweep(differs: Differs, baseline: float, tried: Iterable[float], rules: SearchRules) -> Sweep:
    """Where the conclusion differs within the values tried, and the nearest turn on each side."""
    tried = set(tried)
    points = {baseline, *tried}
    low, high = min(points), max(points)
    for end in {low, high} - {baseline}:
        points.update(evenly(baseline, end, rules.steps + 1))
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
                untried.append(inside[len(inside) // 2])
    below = max((end for start, end in stretches if start < baseline), default=None)
    above = min((start for start, end in stretches if end > baseline), default=None)
    if below is None:
        below = turn(differs, low, -(baseline - low or high - low), rules)
    if above is None:
        above = turn(differs, high, high - baseline or high - low, rules)
    return Sweep(baseline, low, high, below, above, tuple(stretches), tuple(untried))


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
    edge = _bisect(lambda value: differs(value) is not False, same, other)[1]
    return 0.0 if abs(edge) < math.ulp(same - other) * _HALVINGS and same * other <= 0 else tidy(edge)


def _bisect(beyond: Callable[[float], bool], near: float, far: float) -> tuple[float, float]:
    for _ in range(_HALVINGS):
        middle = near / 2 + far / 2
        if middle in (near, far):
            break
        near, far = (near, middle) if beyond(middle) else (middle, far)
    return near, far
