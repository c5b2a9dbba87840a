"""Pack pieces of work into the fewest sessions that budget and order allow.

This is bin packing under precedence, so it is a search: a greedy packing first, then branch and bound
until the lower bound is met. Interchangeable pieces form one group, which keeps a plan with hundreds of
migrations as small a problem as one with two.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations

import msgspec

from trimtab.change.budget import SessionChange, budget_of, fit_session, takes_dependents
from trimtab.change.score import height, is_cosmetic, migration_magnitude
from trimtab.rules import Rules

Placed = tuple[int, ...]
"""How many pieces of each group have a session."""


class WorkItem(msgspec.Struct, frozen=True, kw_only=True):
    """Work that stays in one session. `load[0]` is its own change; the rest are dependents that it brings."""

    load: tuple[SessionChange, ...]
    stage: Hashable
    follows: frozenset[Hashable] = frozenset()
    """The stages that come before it, in an earlier session or in its own."""
    waits_for: frozenset[Hashable] = frozenset()
    """The stages that must be in an earlier session."""
    cycle: int | None = None
    """The pieces of one cycle stay adjacent."""


class Packing(msgspec.Struct, frozen=True):
    """Each session's pieces in order, by index, and whether no packing can be shorter."""

    sessions: tuple[tuple[int, ...], ...]
    fewest: bool


@dataclass
class _Group:
    piece: WorkItem
    members: list[int] = field(default_factory=list)
    follows: set[int] = field(default_factory=set)
    waits_for: set[int] = field(default_factory=set)
    share: float = 0
    """The least part of a session that one of its pieces takes."""


def pack(pieces: Sequence[WorkItem], rules: Rules) -> Packing:
    """Where the order is free, earlier pieces come first."""
    return _Search(pieces, rules).run()


class _Search:
    def __init__(self, pieces: Sequence[WorkItem], rules: Rules) -> None:
        self.pieces, self.rules, self.tried = pieces, rules, 0
        present = {piece.load[0].magnitude for piece in pieces}
        budgets = {name: budget_of(name, rules) or math.inf for name in present}
        # The most assets that a session with a change of this magnitude could hold.
        self.room = {
            low: max(budgets[name] for name in present if height(name, rules) >= height(low, rules))
            for low in present
        } | {name: budgets[name] for name in present if is_cosmetic(name, rules)}
        self.ceiling = height(migration_magnitude(rules), rules)
        self.followers = frozenset().union(*(self._brings(piece) for piece in pieces))
        self.groups = self._grouped()

    def run(self) -> Packing:
        start, end = (0,) * len(self.groups), tuple(len(group.members) for group in self.groups)
        best: list[tuple[int, ...]] | None = None if self.pieces else []
        path: list[tuple[int, ...]] = []
        reached, ahead, bound = {start: 0}, [self._sessions(start)], self._least(start)
        while ahead and (best is None or len(best) > bound):
            if best is not None and self.tried > self.rules.plans.search_limit:
                return Packing(tuple(best), fewest=False)
            del path[len(ahead) - 1 :]
            placed, session = next(ahead[-1], (None, ()))
            if placed is None:
                ahead.pop()
            elif reached.get(placed, math.inf) > len(ahead):
                reached[placed] = len(ahead)
                path.append(session)
                if best is None or len(path) + self._least(placed) < len(best):
                    if placed == end:
                        best = list(path)
                    else:
                        ahead.append(self._sessions(placed))
        assert best is not None, "the order has no cycle, and any one piece fits a session"
        return Packing(tuple(best), fewest=True)

    def _brings(self, piece: WorkItem) -> frozenset[str]:
        own = piece.load[0]
        return own.dependents if takes_dependents(own.magnitude, own.gate, self.rules) else frozenset()

    def _rides(self, piece: WorkItem, followers: frozenset[str]) -> bool:
        own = piece.load[0]
        return own.asset in followers and height(own.magnitude, self.rules) <= self.ceiling

    def _grouped(self) -> list[_Group]:
        needed_by: dict[Hashable, set[Hashable]] = defaultdict(set)
        touching: dict[str, list[WorkItem]] = defaultdict(list)
        for piece in self.pieces:
            touching[piece.load[0].asset].append(piece)
            for stage in piece.follows | piece.waits_for:
                needed_by[stage].add((piece.stage, stage in piece.waits_for))
        groups: dict[Hashable, _Group] = {}
        holding: dict[Hashable, set[int]] = defaultdict(set)
        numbers: dict[Hashable, int] = {}
        for index, piece in enumerate(self.pieces):
            own = piece.load[0]
            # Only pieces of other changes can share its place in the budget; its own wait for each other.
            sharing = 1 + sum(
                other is not piece
                and not (other.waits_for & {piece.stage} or piece.waits_for & {other.stage})
                for other in touching[own.asset]
            )
            unique = sharing > 1 or own.asset in self.followers or self._brings(piece)
            place = (piece.follows, piece.waits_for, frozenset(needed_by[piece.stage]), piece.cycle)
            key = index if unique else (own.magnitude, place)
            free = is_cosmetic(own.magnitude, self.rules) or self._rides(piece, self.followers)
            share = 0 if free else 1 / (self.room[own.magnitude] * sharing)
            groups.setdefault(key, _Group(piece, share=share)).members.append(index)
            holding[piece.stage].add(numbers.setdefault(key, len(numbers)))
        for group in groups.values():
            group.follows = {number for stage in group.piece.follows for number in holding[stage]}
            group.waits_for = {number for stage in group.piece.waits_for for number in holding[stage]}
        return list(groups.values())

    def _least(self, placed: Placed) -> int:
        left = [(len(g.members) - done, g.share) for g, done in zip(self.groups, placed, strict=True)]
        needed = math.ceil(round(sum(number * share for number, share in left), 6))
        return max(needed, any(number for number, _ in left))

    def _ready(self, start: Placed, placed: Placed) -> list[int]:
        """The groups that can give the next piece. A cycle that has begun must end first."""
        left = {n for n, group in enumerate(self.groups) if placed[n] < len(group.members)}
        earlier = {n for n, group in enumerate(self.groups) if start[n] < len(group.members)}
        begun = {group.piece.cycle for n, group in enumerate(self.groups) if placed[n]} - {None}
        unfinished = begun & {self.groups[n].piece.cycle for n in left}
        return [
            n
            for n in sorted(left)
            if left.isdisjoint(self.groups[n].follows)
            and earlier.isdisjoint(self.groups[n].waits_for)
            and (not unfinished or self.groups[n].piece.cycle in unfinished)
        ]

    def _sessions(self, start: Placed) -> Iterator[tuple[Placed, tuple[int, ...]]]:
        """Every session worth trying next, the likeliest first."""
        leaders = [g.piece for n, g in enumerate(self.groups) if not start[n] and self._brings(g.piece)]
        most = min(len(leaders), max((self.room[leader.load[0].magnitude] for leader in leaders), default=0))
        allowances = (
            frozenset().union(*map(self._brings, some))
            for size in range(int(most), 0, -1)
            for some in combinations(leaders, size)
        )
        none: list[frozenset[str]] = [frozenset()]
        only_riders = all(
            self._rides(self.groups[n].piece, self.followers) for n in self._ready(start, start)
        )
        for followers in chain(allowances, none) if only_riders else chain(none, allowances):
            yield from self._filled(start, followers)

    def _filled(self, start: Placed, followers: frozenset[str]) -> Iterator[tuple[Placed, tuple[int, ...]]]:
        """The sessions in which `followers` use no budget, each after those that extend it."""
        seen: set[Placed] = set()
        ahead: list[tuple[Placed, tuple[int, ...], bool]] = [(start, (), False)]
        while ahead:
            placed, session, extended = ahead.pop()
            if extended:
                load = [change for index in session for change in self.pieces[index].load]
                if session and fit_session(load, self.rules).fits:
                    yield placed, session
            elif placed not in seen:
                seen.add(placed)
                self.tried += 1
                ahead.append((placed, session, True))
                choices, free = self._choices(start, placed, session, followers)
                if free:
                    ahead.pop()
                for n in reversed(choices):
                    more = self.groups[n].members[placed[n] :][: None if free else 1]
                    ahead.append(
                        ((*placed[:n], placed[n] + len(more), *placed[n + 1 :]), (*session, *more), False)
                    )

    def _choices(
        self, start: Placed, placed: Placed, session: tuple[int, ...], followers: frozenset[str]
    ) -> tuple[list[int], bool]:
        """The groups that could join a session, or just one if it joins for free, which never hurts."""
        held = [self.pieces[index] for index in session if self._counts(self.pieces[index], followers)]
        ready = {n: self.pieces[self.groups[n].members[placed[n]]] for n in self._ready(start, placed)}
        if session:
            ready = {n: piece for n, piece in ready.items() if self._mix(self.pieces[session[0]], piece)}
        # In an empty session, a free piece would shut out one that must be alone.
        hurts = not session and any(
            piece.load[0].magnitude in self.rules.plans.alone for piece in ready.values()
        )
        choices = []
        for n, piece in ready.items():
            own = piece.load[0]
            # Cosmetic changes have a budget of their own.
            slight = is_cosmetic(own.magnitude, self.rules)
            rivals = [
                other.load[0] for other in held if is_cosmetic(other.load[0].magnitude, self.rules) == slight
            ]
            names, magnitudes = {rival.asset for rival in rivals}, {rival.magnitude for rival in rivals}
            again = any((rival.asset, rival.magnitude) == (own.asset, own.magnitude) for rival in rivals)
            free = again or not self._counts(piece, followers)
            if free and piece.cycle is None and not hurts:
                return [n], True
            size = len(names) + (own.asset not in names)
            if free or size <= min(self.room[magnitude] for magnitude in (*magnitudes, own.magnitude)):
                choices.append((self._rides(piece, self.followers), own.magnitude not in magnitudes, n))
        return [n for *_, n in sorted(choices)], False

    def _mix(self, one: WorkItem, other: WorkItem) -> bool:
        magnitudes = {one.load[0].magnitude, other.load[0].magnitude}
        return len(magnitudes) == 1 or magnitudes.isdisjoint(self.rules.plans.alone)

    def _counts(self, piece: WorkItem, followers: frozenset[str]) -> bool:
        own = piece.load[0]
        unlimited = is_cosmetic(own.magnitude, self.rules) and budget_of(own.magnitude, self.rules) is None
        return not unlimited and not self._rides(piece, followers)
