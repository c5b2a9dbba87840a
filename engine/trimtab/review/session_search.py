"""The most valuable set of bundles that fits one session, by branch and bound.

Fitting is not inherited by subsets: three modifications are over budget, yet fit beside the structural
change whose dependents they are. So each magnitude is tried as the session's highest, which fixes the
budget. Within that, only the assets that count whatever else is added can rule a set out.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trimtab.change.budget import SessionChange, budget_of, takes_dependents
from trimtab.change.score import height, is_cosmetic, migration_magnitude
from trimtab.rules import Rules


@dataclass(frozen=True, eq=False)
class GapGroup:
    """Gaps whose changes are the same, so that none is worth leaving out."""

    gaps: tuple[str, ...]
    value: float
    load: tuple[SessionChange, ...]
    edited: frozenset[str]
    leaving: frozenset[str]
    """The assets that it renames or removes, which no other bundle may edit."""
    plain: bool
    """Whether it takes no asset away and can bring no dependents along."""


Bundles = tuple[GapGroup, ...]


@dataclass(frozen=True, eq=False)
class _Item:
    """A bundle, as a session of one magnitude sees it."""

    bundle: GapGroup
    counted: frozenset[str]
    riders: frozenset[str]
    """Its assets that are outside the budget if they follow a leader."""
    followers: frozenset[str]


class Search:
    def __init__(self, fits: Callable[[Bundles], bool], rules: Rules, tick: Callable[[], object]) -> None:
        self._fits, self._rules, self._tick = fits, rules, tick
        self._tried = 0
        self.best: Bundles = ()
        self.value = 0.0
        self.exact = True

    def run(self, bundles: Sequence[GapGroup]) -> "Search":
        """Of two sets with the same total, the one with the milder magnitude stands."""
        rules = self._rules
        ordered = sorted(bundles, key=lambda bundle: (bundle.plain, -bundle.value))
        present = {change.magnitude for bundle in bundles for change in bundle.load}
        for magnitude in sorted(present, key=lambda name: (height(name, rules), name)):
            items = [item for bundle in ordered if (item := self._item(bundle, magnitude))]
            budget = budget_of(magnitude, rules)
            self._extend([], items, sum(len(b.load) for b in bundles) if budget is None else budget)
        return self

    def _item(self, bundle: GapGroup, highest: str) -> _Item | None:
        rules = self._rules
        held = [change for change in bundle.load if not is_cosmetic(change.magnitude, rules)]
        if is_cosmetic(highest, rules):
            if held:
                return None
            held = list(bundle.load)
        if any(height(change.magnitude, rules) > height(highest, rules) for change in held):
            return None
        ceiling = height(migration_magnitude(rules), rules)
        riders = {c.asset for c in held if c.magnitude != highest and height(c.magnitude, rules) <= ceiling}
        counted = {c.asset for c in held if c.magnitude == highest or height(c.magnitude, rules) > ceiling}
        leaders = (c for c in held if c.magnitude == highest and takes_dependents(highest, c.gate, rules))
        followers = frozenset(asset for leader in leaders for asset in leader.dependents)
        return _Item(bundle, frozenset(counted), frozenset(riders), followers)

    def _beats(self, value: float) -> bool:
        return value > self.value * (1 + self._rules.scoring.tie_tolerance)

    def _extend(self, chosen: list[_Item], rest: list[_Item], budget: int) -> None:
        """Try `chosen`, and then `chosen` with each of the `rest` and those after that."""
        self._tried += 1
        self._tick()
        room, needs = _narrowed(chosen, rest, budget)
        if room < 0:
            return
        rest = list(needs)
        if all(item.bundle.plain for item in rest):
            # The leaders are settled, so what needs no more of the budget can only add.
            chosen = [*chosen, *(item for item in rest if not needs[item])]
            rest = [item for item in rest if needs[item]]
        bundles = tuple(item.bundle for item in chosen)
        value = sum(bundle.value for bundle in bundles)
        if self._beats(value) and self._fits(bundles):
            self.best, self.value = bundles, value
        for at, item in enumerate(rest):
            if not self._beats(value + _most(rest[at:], needs, room)):
                return
            if self._tried >= self._rules.review.search_limit:
                self.exact = False
                return
            self._extend([*chosen, item], rest[at + 1 :], budget)


def _narrowed(
    chosen: Sequence[_Item], rest: Sequence[_Item], budget: int
) -> tuple[int, dict[_Item, frozenset[str]]]:
    """The budget that is left at best, and each item that could still join, with the assets that it adds."""
    leaving = frozenset[str]().union(*(item.bundle.leaving for item in chosen))
    rest = [item for item in rest if leaving.isdisjoint(item.bundle.edited)]
    while True:
        free = frozenset[str]().union(*(item.followers for item in (*chosen, *rest)))
        taken = frozenset[str]().union(*(item.counted | (item.riders - free) for item in chosen))
        room = budget - len(taken)
        needs = {item: (item.counted | (item.riders - free)) - taken for item in rest}
        kept = [item for item in rest if len(needs[item]) <= room]
        if len(kept) == len(rest):
            return room, needs
        # A leader that has dropped out brings no dependents, so the others may need more.
        rest = kept


def _most(rest: Sequence[_Item], needs: dict[_Item, frozenset[str]], room: int) -> float:
    """No choice among these adds more: each bundle's value is shared out over the assets that it needs."""
    gains: dict[str, float] = defaultdict(float)
    for item in rest:
        for asset in needs[item]:
            gains[asset] += item.bundle.value / len(needs[item])
    return sum(item.bundle.value for item in rest if not needs[item]) + sum(
        heapq.nlargest(room, gains.values())
    )
