"""Where two sequences differ. Unlike difflib, it stays quick and exact on long ones with repeated items."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

Items = Sequence[Hashable]
Match = tuple[int, int]


class Replacement(NamedTuple):
    """The positions that went, and those that came in their place. One of the two may be empty."""

    old: range
    new: range


def replacements(old: Items, new: Items, most: int) -> list[Replacement]:
    """In order. A stretch with no unique item and more than `most` differences is replaced as a whole."""
    found, at_old, at_new = [], 0, 0
    for next_old, next_new in (*_matches(old, new, most), (len(old), len(new))):
        if next_old > at_old or next_new > at_new:
            found.append(Replacement(range(at_old, next_old), range(at_new, next_new)))
        at_old, at_new = next_old + 1, next_new + 1
    return found


def _matches(old: Items, new: Items, most: int) -> Iterator[Match]:
    at_old = at_new = 0
    for next_old, next_new in (*_unique_matches(old, new), (len(old), len(new))):
        was, now = old[at_old:next_old], new[at_new:next_new]
        if was and now and not set(was).isdisjoint(now):
            yield from ((at_old + left, at_new + right) for left, right in _myers(was, now, most))
        if next_old < len(old):
            yield next_old, next_new
        at_old, at_new = next_old + 1, next_new + 1


def _unique_matches(old: Items, new: Items) -> list[Match]:
    """The longest run, in order, of the items that each side has once: the patience method."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new) if in_new[item] == 1 == in_old[item]}
    ends: list[int] = []
    earlier: dict[int, tuple[int, int]] = {}
    for at, item in enumerate(old):
        if (place := places.get(item)) is not None:
            length = bisect_left(ends, place)
            earlier[place] = at, ends[length - 1] if length else -1
            ends[length : length + 1] = [place]
    run, place = [], ends[-1] if ends else -1
    while place >= 0:
        at, previous = earlier[place]
        run.append((at, place))
        place = previous
    # A line that moved across many repeated ones would make all of those look changed.
    skipped = sum(
        abs((b - a) - (d - c))
        for (a, c), (b, d) in zip([(len(old), len(new)), *run], [*run, (0, 0)], strict=True)
    )
    unmatched = (in_old - in_new).total() + (in_new - in_old).total() + 2 * (len(places) - len(run))
    return run[::-1] if skipped <= unmatched + 2 * len(run) else []


def _myers(old: Items, new: Items, most: int) -> list[Match]:
    """A longest common subsequence (Myers 1986), or nothing if it takes more than `most` edits."""
    rounds: list[dict[int, int]] = [{1: 0}]
    for edits in range(most + 1):
        last, reach = rounds[-1], {}
        for diagonal in range(-edits, edits + 1, 2):
            x = max(last.get(diagonal + 1, -1), last.get(diagonal - 1, -2) + 1)
            while x < len(old) and x - diagonal < len(new) and old[x] == new[x - diagonal]:
                x += 1
            reach[diagonal] = x
            if x >= len(old) and x - diagonal >= len(new):
                return _traced(rounds, x, diagonal)
        rounds.append(reach)
    return []


def _traced(rounds: list[dict[int, int]], x: int, diagonal: int) -> list[Match]:
    matches: list[Match] = []
    for last in reversed(rounds):
        inserted, deleted = last.get(diagonal + 1, -1), last.get(diagonal - 1, -2) + 1
        matches += [(at, at - diagonal) for at in range(x - 1, max(inserted, deleted) - 1, -1)]
        x, diagonal = (inserted, diagonal + 1) if inserted >= deleted else (deleted - 1, diagonal - 1)
    return matches[::-1]
