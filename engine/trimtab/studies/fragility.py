"""The fragility index: 0 is robust, and from 0.5 up one axis alone changes the conclusion."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from trimtab.studies.figures import brief
from trimtab.studies.subject import Sweep


def fragility(
    sweeps: Mapping[str, Sweep], discrete: Sequence[str], alone: Collection[str]
) -> tuple[float, str]:
    """The largest index over the axes, and how it came about."""
    found = [share for axis, sweep in sweeps.items() for share in _numeric(axis, sweep)]
    if changing := sum(axis in alone for axis in discrete):
        share = f"{changing}/{len(discrete)}"
        reason = f"(1 + {share}) ÷ 2, as {share} of the discrete axes change the conclusion"
        found.append(((1 + changing / len(discrete)) / 2, reason))
    return max(found, key=lambda share: share[0], default=(0.0, "no move of one axis changes the conclusion"))


def _numeric(axis: str, sweep: Sweep) -> Iterator[tuple[float, str]]:
    for turn, end in ((sweep.below, sweep.low), (sweep.above, sweep.high)):
        reach = abs(end - sweep.baseline)
        if turn is None or not reach:
            continue
        distance = abs(turn - sweep.baseline)
        index = reach / (reach + distance)
        if distance and not sweep.differs:
            # The range ends exactly where the conclusion last holds, which must not read as a change.
            index = min(index, math.nextafter(0.5, 0))
        tried, needed = brief(reach), brief(distance)
        reason = f"the study moves {axis} by {tried}, and it takes {needed} to turn the conclusion"
        yield index, f"{tried} ÷ ({tried} + {needed}), as {reason}"
