"""Recognise the edits that are a saved plan's steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from trimtab.change.diffs.magnitude import Reading, magnitude_of
from trimtab.change.diffs.pairing import Pair
from trimtab.change.diffs.versions import Version
from trimtab.change.edits import fingerprint_at
from trimtab.change.plans import Change, Plan, Session, Step
from trimtab.change.scoring import height, highest, migration_magnitude
from trimtab.rules import Rules


@dataclass(frozen=True)
class Sitting:
    """A session that this diff holds: one that passed its checkpoint since the base, or the next one."""

    name: str
    plan: Plan
    index: int

    @property
    def session(self) -> Session:
        return self.plan.sessions[self.index]

    @property
    def passed(self) -> bool:
        return self.session.checkpoint == "passed"

    def step_for(self, pair: Pair) -> Step | None:
        """Its last step on an asset; a successor's is the one that bridges to it."""
        for step in reversed(self.session.steps):
            successors = {each.id for each in self.plan.change_of(step).successors}
            if step.asset == pair.asset.id or (step.action == "bridge" and pair.asset.id in successors):
                return step
        return None


@dataclass(frozen=True)
class Planned:
    """The step that an edit is."""

    sitting: Sitting
    change: Change
    action: str
    applied: bool
    """Whether its files are just as they passed their checkpoints."""
    outgrown: str = ""
    """The magnitude that the plan allowed a person's edit, if the edit is larger."""

    @property
    def text(self) -> str:
        return f"{self.action.upper()} in session {self.sitting.index + 1} of the plan {self.sitting.name}"


class PlanReader:
    """Matches edits with the sessions of the plans that are saved after the diff."""

    def __init__(
        self,
        before: Version,
        after: Version,
        plans: Mapping[str, Plan],
        earlier: Mapping[str, Plan],
        rules: Rules,
    ) -> None:
        self._before, self._after, self._rules = before, after, rules
        self._sittings = [
            each for name, plan in plans.items() for each in _sittings(name, plan, earlier.get(name))
        ]
        self._links: dict[tuple[str, str], list[tuple[str, Sitting]]] = {}
        for sitting in self._sittings:
            for path, was, now in sitting.session.changed_files() if sitting.passed else ():
                self._links.setdefault((path, was), []).append((now, sitting))

    def predecessors(self) -> dict[str, str]:
        """The asset that each planned successor takes over from."""
        changes = (change for sitting in self._sittings for change in sitting.plan.changes)
        return {each.id: change.asset for change in changes for each in change.successors}

    def step(self, reading: Reading) -> Planned | None:
        if not self._sittings:
            return None
        if applied := self._applied(reading.pair):
            return self._planned(applied, reading, exactly=True)
        found = (self._planned(each, reading, exactly=False) for each in reversed(self._sittings))
        return min(filter(None, found), key=lambda planned: bool(planned.outgrown), default=None)

    def _applied(self, pair: Pair) -> Sitting | None:
        """The last of the sessions that together account for every changed file of the asset."""
        last = None
        for path in sorted({file for asset in (pair.old, pair.new) if asset for file in asset.files}):
            start, goal = fingerprint_at(self._before.tree, path), fingerprint_at(self._after.tree, path)
            reached: dict[str, Sitting | None] = {start: None}
            ahead = [start]
            while ahead and goal not in reached:
                for state, sitting in self._links.get((path, ahead.pop()), ()):
                    if state not in reached:
                        reached[state] = sitting
                        ahead.append(state)
            if goal not in reached:
                return None
            sittings = filter(None, (last, reached[goal]))
            last = max(sittings, key=lambda each: each.index, default=None)
        return last

    def _planned(self, sitting: Sitting, reading: Reading, *, exactly: bool) -> Planned | None:
        pair, step = reading.pair, sitting.step_for(reading.pair)
        if step is None:
            # A registry's entry, or a possible reference, that the session rewrote beside its steps.
            first = sitting.plan.change_of(sitting.session.steps[0])
            return Planned(sitting, first, "migrate", applied=True) if exactly else None
        change = sitting.plan.change_of(step)
        planned = Planned(sitting, change, step.action, exactly, self._outgrown(reading))
        if not change.departs and step.asset == change.asset:
            return None if pair.goes and not planned.outgrown else planned
        ceilings = {"migrate": migration_magnitude(self._rules)}
        ceiling = ceilings.get(step.action, magnitude_of("addition", self._rules))
        if step.action == "remove":
            fits = pair.goes or pair.moved
        else:
            # After its checkpoint, a further edit to a migrated dependent is a change of its own.
            is_small = not (sitting.passed or self._above(reading, ceiling))
            fits = not pair.old or (is_small and self._does(step, change, pair))
        return planned if exactly or fits else None

    def _outgrown(self, reading: Reading) -> str:
        """One diff may hold several steps on an asset, and the largest of them sets the limit."""
        allowed = [
            migration_magnitude(self._rules)
            if step.action == "migrate"
            else sitting.plan.change_of(step).magnitude
            for sitting in self._sittings
            for step in sitting.session.steps
            if step.asset == reading.pair.asset.id
        ]
        known = [each for each in allowed if each in self._rules.magnitudes]
        limit = highest(known, self._rules)
        return limit if known and self._above(reading, limit) else ""

    def _does(self, step: Step, change: Change, pair: Pair) -> bool:
        """Whether an edit does what its step is for, and does not just fall on the same asset."""
        if step.action == "migrate":
            return not change.departs or change.asset not in self._after.stack.dependencies(pair.file)
        return bool(pair.new and pair.new.successors and not pair.asset.successors)

    def _above(self, reading: Reading, magnitude: str) -> bool:
        return height(reading.magnitude, self._rules) > height(magnitude, self._rules)


def _sittings(name: str, plan: Plan, earlier: Plan | None) -> Iterator[Sitting]:
    done = [session for session in earlier.sessions if session.checkpoint == "passed"] if earlier else []
    for index, session in enumerate(plan.sessions):
        if session not in done:
            yield Sitting(name, plan, index)
        if session.checkpoint != "passed":
            return
