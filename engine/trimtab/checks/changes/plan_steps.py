"""Recognise the edits that are a saved plan's steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from trimtab.change.edits import fingerprint_at
from trimtab.change.plan.model import Change, Plan, Session, Step
from trimtab.change.score import height, highest, migration_magnitude
from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.magnitude import MagnitudeResult, magnitude_of
from trimtab.checks.changes.versions import Version
from trimtab.rules import Rules


@dataclass(frozen=True)
class PlannedSession:
    """A session that this diff holds: one that passed its checkpoint since the base, or the next one."""

    name: str
    plan: Plan
    index: int
    seen_at_base: Mapping[str, str]
    """The fingerprints that the base's version of the plan holds, if it has one."""

    @property
    def session(self) -> Session:
        return self.plan.sessions[self.index]

    @property
    def passed(self) -> bool:
        return self.session.checkpoint == "passed"

    def step_for(self, pair: AssetPair) -> Step | None:
        """Its last step on an asset; a successor's is the one that bridges to it."""
        return self._last_steps.get(pair.asset.id)

    @cached_property
    def _last_steps(self) -> dict[str, Step]:
        found: dict[str, Step] = {}
        for step in self.session.steps:
            successors = self.plan.change_of(step).successors if step.action == "bridge" else ()
            found |= dict.fromkeys((step.asset, *(successor.id for successor in successors)), step)
        return found


@dataclass(frozen=True)
class PlannedStep:
    """The step that an edit is."""

    planned_session: PlannedSession
    change: Change
    action: str
    applied: bool
    """Whether its files are just as they passed their checkpoints."""
    outgrown: str = ""
    """The magnitude that the plan allowed a person's edit, if the edit is larger."""

    @property
    def text(self) -> str:
        session = self.planned_session
        return f"{self.action.upper()} in session {session.index + 1} of the plan {session.name}"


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
        self._planned_sessions = [
            session
            for name, plan in plans.items()
            for session in _planned_sessions(name, plan, earlier.get(name))
        ]
        self._links: dict[tuple[str, str], list[tuple[str, PlannedSession]]] = {}
        for planned_session in self._planned_sessions:
            for path, was, now in planned_session.session.changed_files() if planned_session.passed else ():
                self._links.setdefault((path, was), []).append((now, planned_session))

    @cached_property
    def _steps_on(self) -> dict[str, list[tuple[Change, bool]]]:
        """Each asset's changes, and whether it only follows them: as a dependent, or a merge's successor."""
        found: dict[str, list[tuple[Change, bool]]] = {}
        for planned_session in self._planned_sessions:
            for step in planned_session.session.steps:
                change = planned_session.plan.change_of(step)
                found.setdefault(step.asset, []).append((change, step.action == "migrate"))
                if step.action == "bridge" and change.kind == "replace":
                    found.setdefault(change.successors[0].id, []).append((change, True))
        return found

    def predecessors(self) -> dict[str, str]:
        """The asset that each planned successor takes over from."""
        changes = (
            change for planned_session in self._planned_sessions for change in planned_session.plan.changes
        )
        return {successor.id: change.asset for change in changes for successor in change.successors}

    def step(self, reading: MagnitudeResult) -> PlannedStep | None:
        if not self._planned_sessions:
            return None
        if applied := self._applied(reading.pair):
            return self._planned(applied, reading, exactly=True)
        found = (
            self._planned(session, reading, exactly=False) for session in reversed(self._planned_sessions)
        )
        return min(filter(None, found), key=lambda planned: bool(planned.outgrown), default=None)

    def _applied(self, pair: AssetPair) -> PlannedSession | None:
        """The last of the sessions that together account for every changed file of the asset."""
        last = None
        for path in sorted({file for asset in (pair.old, pair.new) if asset for file in asset.files}):
            start, goal = fingerprint_at(self._before.tree, path), fingerprint_at(self._after.tree, path)
            reached: dict[str, PlannedSession | None] = {start: None}
            ahead = [start]
            while ahead and goal not in reached:
                for state, planned_session in self._links.get((path, ahead.pop()), ()):
                    if state not in reached:
                        reached[state] = planned_session
                        ahead.append(state)
            if goal not in reached:
                return None
            planned_sessions = filter(None, (last, reached[goal]))
            last = max(planned_sessions, key=lambda planned: planned.index, default=None)
        return last

    def _planned(
        self, planned_session: PlannedSession, reading: MagnitudeResult, *, exactly: bool
    ) -> PlannedStep | None:
        pair, step = reading.pair, planned_session.step_for(reading.pair)
        if step is None:
            # A registry's entry, or a possible reference, that the session rewrote beside its steps.
            first = planned_session.plan.change_of(planned_session.session.steps[0])
            return PlannedStep(planned_session, first, "migrate", applied=True) if exactly else None
        change = planned_session.plan.change_of(step)
        if change.texts:
            # Its session records only Trimtab's own edits. Any other edit is a change of its own.
            return PlannedStep(planned_session, change, step.action, applied=True) if exactly else None
        planned = PlannedStep(planned_session, change, step.action, exactly, self._outgrown(reading))
        if not change.departs and step.asset == change.asset:
            is_later = not (exactly or planned_session.passed) and self._made_at_base(planned_session, pair)
            return None if is_later or (pair.goes and not planned.outgrown) else planned
        ceilings = {"migrate": migration_magnitude(self._rules)}
        ceiling = ceilings.get(step.action, magnitude_of("addition", self._rules))
        if step.action == "remove":
            fits = pair.goes or pair.moved
        else:
            # After its checkpoint, a further edit to a migrated dependent is a change of its own.
            is_small = not (planned_session.passed or self._above(reading, ceiling))
            fits = not pair.old or (is_small and self._does(step, change, pair))
        return planned if exactly or fits else None

    def _made_at_base(self, planned_session: PlannedSession, pair: AssetPair) -> bool:
        """A step that was merged without its checkpoint is used up, or it would cover every later edit."""
        seen = planned_session.seen_at_base
        files = seen.keys() & (pair.old.files if pair.old else ())
        return any(fingerprint_at(self._before.tree, path) != seen[path] for path in files)

    def _outgrown(self, reading: MagnitudeResult) -> str:
        """One diff may hold several steps on an asset, and the largest of them sets the limit."""
        allowed = [
            migration_magnitude(self._rules) if is_follower else change.magnitude
            for change, is_follower in self._steps_on.get(reading.pair.asset.id, ())
        ]
        known = [magnitude for magnitude in allowed if magnitude in self._rules.magnitudes]
        limit = highest(known, self._rules)
        return limit if known and self._above(reading, limit) else ""

    def _does(self, step: Step, change: Change, pair: AssetPair) -> bool:
        """Whether an edit does what its step is for, and does not just fall on the same asset."""
        if step.action == "migrate":
            return not change.departs or change.asset not in self._after.stack.dependencies(pair.file)
        return bool(pair.new and pair.new.successors and not pair.asset.successors)

    def _above(self, reading: MagnitudeResult, magnitude: str) -> bool:
        return height(reading.magnitude, self._rules) > height(magnitude, self._rules)


def _planned_sessions(name: str, plan: Plan, earlier: Plan | None) -> Iterator[PlannedSession]:
    done = [session for session in earlier.sessions if session.checkpoint == "passed"] if earlier else []
    for index, session in enumerate(plan.sessions):
        if session not in done:
            yield PlannedSession(name, plan, index, earlier.seen if earlier else {})
        if session.checkpoint != "passed":
            return
