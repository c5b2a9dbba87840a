"""Tables whose entries stand in an order: bands by where they begin, magnitudes by value."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from trimtab.rules.schema.base import Fault

Table = dict[str, Any]

BOUNDS = ("from", "above")
# An entry that a team adds takes its other keys from the entry below it, but never these.
_OWN = (*BOUNDS, "value", "label", "meaning", "example")


def ladders(table: Table, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The keys of every ordered table in the packaged rules."""
    for key, value in table.items():
        if isinstance(value, dict):
            entries = [entry for entry in value.values() if isinstance(entry, dict)]
            is_band = any(bound in entry for entry in entries for bound in BOUNDS)
            if is_band or (entries and (*keys, key) == ("magnitudes",)):
                yield (*keys, key)
            else:
                yield from ladders(value, (*keys, key))


def _bound(entry: Table) -> str | None:
    return next((key for key in (*BOUNDS, "value") if key in entry), None)


def _height(entry: Table) -> tuple[float, bool]:
    bound = _bound(entry)
    return (entry[bound], bound == "above") if bound else (-math.inf, False)


def faults(ladder: Table, packaged: Table) -> Iterator[tuple[Fault, str]]:
    """What keeps the entries from standing in one order, each with the key of the other party."""
    for name, entry in ladder.items():
        bound = _bound(entry) if isinstance(entry, dict) else None
        if not isinstance(entry, dict):
            yield (name, "this must be a table", f"Write it as {name}.from = 1."), name
        elif all(key in entry for key in BOUNDS):
            yield (f"{name}.above", "it has both from and above", "Keep one of them."), f"{name}.from"
        elif bound and type(entry[bound]) not in (int, float):
            yield (f"{name}.{bound}", f"{entry[bound]!r:.60} is not allowed", "Give a number."), name
        elif not bound and name not in packaged:
            wanted = "value" if _bound(next(iter(packaged.values()))) else "from or above"
            known = ", ".join(packaged)
            yield (name, f"it is new and has no {wanted}", f"Add that, or use one of {known}."), name
        elif bound and name in packaged and not _bound(packaged[name]):
            yield (f"{name}.{bound}", "the lowest band has no beginning", "Move the next band instead."), name
    in_order = sorted(ladder, key=lambda name: _height(ladder[name]))
    for low, high in (*pairwise(sorted(packaged, key=lambda n: _height(packaged[n]))), *pairwise(in_order)):
        if _height(ladder[low]) >= _height(ladder[high]):
            lower, higher = (f"{name}.{_bound(ladder[name])}" for name in (low, high))
            values = _height(ladder[low])[0], _height(ladder[high])[0]
            cause = f"out of order: {higher} = {values[1]} is not above {lower} = {values[0]}"
            yield (higher, cause, f"Keep {low} below {high}."), lower


def arranged(ladder: Table, packaged: Table) -> Table:
    """The entries lowest first, a team's own completed from the one below."""
    result: Table = {}
    below = min(packaged.values(), key=_height)
    for name in sorted(ladder, key=lambda name: _height(ladder[name])):
        inherited = {key: value for key, value in below.items() if key not in _OWN}
        words = {key: name if key == "label" else "" for key in _OWN[3:] if key in below}
        below = result[name] = ladder[name] if name in packaged else inherited | words | ladder[name]
    return result
