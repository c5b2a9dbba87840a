"""Apply a plan's next session."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from trimtab.change.checkpoints import Checkpoint, with_commands
from trimtab.change.draft import Wait
from trimtab.change.drafting import Asked
from trimtab.change.edits import Edit, as_diff, combined, overlaid
from trimtab.change.leftovers import Leftover
from trimtab.change.plans import Plan
from trimtab.change.progress import Progress
from trimtab.change.sessions import Rehearsal, rehearse, with_checked
from trimtab.change.status import PlanOutcome, lacks_approval
from trimtab.errors import InputError
from trimtab.project.person import usual_person
from trimtab.project.planning import outcome
from trimtab.project.planning.site import Site
from trimtab.project.planning.writes import write_session
from trimtab.project.rules import Location, RulesArgument
from trimtab.stack.lookup import find_asset
from trimtab.wording import count, listing
from trimtab.workspace.quality_commands import run_commands as run_team_commands

__all__ = ["Checkpoint", "Leftover", "Wait", "apply"]

_NAMED = 3


def apply(
    plan: str,
    *,
    write: bool = False,
    all: bool = False,
    mentions: bool | Callable[[Sequence[Leftover]], bool] = False,
    possible: Sequence[str] | Callable[[Leftover], bool] = (),
    checked: Sequence[str] = (),
    run_commands: bool = False,
    stack: Location = ".",
    rules: RulesArgument = None,
    progress: Callable[[int, int], None] | None = None,
) -> PlanOutcome:
    """The diff and checkpoint of a saved plan's next session, or of `all` that remain. `write` makes them.

    At VERIFY, `mentions` rewrites those outside assets, and `possible` the possible references at these
    places (`FILE:LINE`). Either may be a function that is asked: once about all mentions, or about each
    possible reference. `checked` names the assets whose step needs no further edit; `"all"` is every
    dependent. `run_commands` lets the team's own quality gates run.
    """
    run = _Run(Site(stack, rules), plan, write, mentions, possible, checked, run_commands)
    while run.next_session() and all:
        if progress:
            progress(run.now.next_session or len(run.now.plan.sessions), len(run.now.plan.sessions))
    return run.finish()


def rehearsal_of(site: Site, plan: str) -> tuple[PlanOutcome, Progress]:
    """The next session as `apply` would show it, with the progress that it starts from."""
    run = _Run(site, plan, write=False, mentions=False, possible=(), checked=(), run_commands=False)
    if run.start.next_session is not None:
        run.next_session()
    return run.finish(), run.start


@dataclass
class _Run:
    site: Site
    name: str
    write: bool
    mentions: bool | Callable[[Sequence[Leftover]], bool]
    possible: Sequence[str] | Callable[[Leftover], bool]
    checked: Sequence[str]
    run_commands: bool
    blocked: str | None = None
    rehearsals: list[Rehearsal] = field(default_factory=list)
    written: list[int] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name, record, self.stored = self.site.load(self.name)
        self.start = self.now = self.site.progress(record)
        found = self.start.stack
        self.checked = [
            a if a == "all" else find_asset(found, a, root=self.site.root).id for a in self.checked
        ]

    def next_session(self) -> bool:
        """Rehearse the next session, and make it if so asked. Returns whether another can follow."""
        index, rules = self.now.next_session, self.site.rules
        if index is None:
            self.site.notes.append("The plan is finished, so there is nothing to apply.")
            return False
        unapproved = lacks_approval(self.now, rules)
        rehearsal = self._rehearsed(index, may_ask=self.write and not unapproved)
        self.rehearsals.append(rehearsal)
        self.edits += [] if self.write else rehearsal.edits
        self.site.notes += rehearsal.notes
        if unapproved:
            gate = next(c.gate for c in self.now.plan.changes if rules.gates[c.gate].approval)
            self.blocked = f"The gate is {gate}: nothing is applied before an approval."
            self.blocked += f" Read the plan, then run: trimtab approve {self.name}"
            if self.write:
                return False
        if rehearsal.checkpoint is None:
            self._stop(_waiting_for(rehearsal, self.name), rehearsal.before.plan)
        elif not rehearsal.checkpoint.passed:
            session = replace(rehearsal.before.plan.sessions[index], checkpoint="failed")
            failed = rehearsal.before.plan.with_session(
                index, replace(session, faults=rehearsal.checkpoint.faults)
            )
            self._stop(f"{_failure(rehearsal.checkpoint)} No file of the stack was changed.", failed)
        elif self.now.plan.sessions[index].failed_commands and not (self.run_commands and self.write):
            failing = listing(self.now.plan.sessions[index].failed_commands, most=_NAMED)
            self.blocked = f"The checkpoint of session {index + 1} failed on {failing}. Put that right, then"
            self.blocked += f" run: trimtab apply {self.name} --write --run-commands"
        else:
            return self._make(rehearsal, rehearsal.checkpoint) and self.now.next_session is not None
        return False

    def _rehearsed(self, index: int, *, may_ask: bool) -> Rehearsal:
        site, now = self.site, self.now
        asked = self._given
        rehearsal = rehearse(now, index, asked, site.scan, site.rules)
        vouched = [
            wait.step
            for wait in rehearsal.waits
            if wait.can_check
            and (wait.step.asset in self.checked or ("all" in self.checked and wait.step.action == "migrate"))
        ]
        if vouched:
            now = with_checked(now, index, vouched, usual_person(site.root))
            rehearsal = rehearse(now, index, asked, site.scan, site.rules)
        offers = [each for each in rehearsal.leftovers if each.offered]
        self._refuse_stray_places(asked, index, offers)
        if may_ask and not rehearsal.waits and (answered := self._answered(offers)) != asked:
            return rehearse(now, index, answered, site.scan, site.rules)
        return rehearsal

    @property
    def _given(self) -> Asked:
        """What is to be rewritten without a question."""
        return Asked(self.mentions is True, () if callable(self.possible) else tuple(self.possible))

    def _answered(self, offers: list[Leftover]) -> Asked:
        asked = self._given
        if callable(self.possible):
            chosen = (each.place for each in offers if each.certainty == "possible" and self.possible(each))
            asked = replace(asked, places=tuple(chosen))
        if callable(self.mentions) and (found := [each for each in offers if each.certainty == "mention"]):
            asked = replace(asked, mentions=self.mentions(found))
        return asked

    def _refuse_stray_places(self, asked: Asked, index: int, offers: list[Leftover]) -> None:
        """A mistyped place is refused while the old asset is still there, at the last VERIFY."""
        sessions = self.now.plan.sessions
        verifying = [
            n for n, each in enumerate(sessions) if any(step.action == "verify" for step in each.steps)
        ]
        known = [*offers, *(each for rehearsal in self.rehearsals for each in rehearsal.leftovers)]
        for place in asked.places if verifying[-1:] == [index] else ():
            if not any(f"{each.place}:".startswith(f"{place}:") for each in known):
                remedy = f"See the places with: trimtab apply {self.name}"
                raise InputError(f"VERIFY offers nothing to rewrite at {place}", remedy=remedy)

    def _stop(self, reason: str, plan: Plan) -> None:
        """Keep what the plan has learned, such as a new dependent or a failure, and touch nothing else."""
        self.blocked = self.blocked or reason
        if self.write:
            self.stored = write_session(self.site, self.name, self.stored, plan)
            self.now = Progress(plan, self.now.stack, self.now.tree)

    def _make(self, rehearsal: Rehearsal, checkpoint: Checkpoint) -> bool:
        site, index, after = self.site, rehearsal.index, rehearsal.after
        commands = site.rules.plans.commands
        if commands and not (self.run_commands and self.write):
            skipped = f"The team's {count(len(commands), 'command')}: skipped."
            site.notes.append(f"{skipped} They run only with --write --run-commands.")
        plan = after.plan
        if self.write and commands and self.run_commands:
            plan = self._with_commands(rehearsal, checkpoint)
        elif self.write:
            self.stored = write_session(site, self.name, self.stored, plan, rehearsal.edits, index)
        if self.write:
            self.written.append(index + 1)
            self.edits += rehearsal.edits
        tree = site.tree() if self.write else overlaid(self.start.tree, combined(self.edits))
        self.now = site.following(Progress(plan, after.stack, tree))
        return self.now.outcomes[index] == "passed"

    def _with_commands(self, rehearsal: Rehearsal, checkpoint: Checkpoint) -> Plan:
        """Commands need the files on disk, so the checkpoint stays pending until they have run."""
        site, index, passed = self.site, rehearsal.index, rehearsal.after.plan
        session, earlier = passed.sessions[index], rehearsal.before.plan.sessions[index]
        before = []
        if rehearsal.edits and not rehearsal.by_hand:
            inherited = rehearsal.before.predecessors
            before = run_team_commands(site.root, {*checkpoint.scope, *inherited.values()}, site.rules)
        pending = replace(session, checkpoint="pending", failed_commands=earlier.failed_commands)
        interim = passed.with_session(index, pending)
        self.stored = write_session(site, self.name, self.stored, interim, rehearsal.edits, index)
        runs = run_team_commands(site.root, checkpoint.scope, site.rules)
        old = {(run.given, run.asset) for run in before if not run.passed}
        failing = [run for run in runs if not run.passed]
        new = [
            r for r in failing if (r.given, rehearsal.before.predecessors.get(r.asset, r.asset)) not in old
        ]
        site.notes += [
            f"{run.command} fails, but did before this session too." for run in failing if run not in new
        ]
        faults = tuple(f"{run.command} failed: {run.said}" for run in new)
        rehearsal.checkpoint = with_commands(checkpoint, len(runs), faults)
        if new:
            failed = replace(
                session, checkpoint="failed", faults=faults, failed_commands=tuple(r.command for r in new)
            )
            passed = passed.with_session(index, failed)
            self.blocked = f"{_failure(rehearsal.checkpoint)} Put that right and apply again, or take the"
            self.blocked += f" session back with: trimtab undo {self.name}"
        self.stored = write_session(site, self.name, self.stored, passed)
        return passed

    def finish(self) -> PlanOutcome:
        leftovers = tuple(each for rehearsal in self.rehearsals for each in rehearsal.leftovers)
        steps = [step for each in self.rehearsals for step in each.before.plan.sessions[each.index].steps]
        if self._given != Asked() and not any(step.action == "verify" for step in steps):
            self.site.notes.append(
                "Mentions and possible references are rewritten only in the session with VERIFY."
            )
        if risky := sorted({each.file for each in leftovers if each.risky and not each.rewritten}):
            self.site.notes.append(
                f"Code, tests or configuration still use the old name: {listing(risky, most=_NAMED)}."
            )
        return outcome(
            self.site,
            self.name,
            self.now if self.write else self.start,
            diff=as_diff(combined(self.edits)),
            blocked=self.blocked,
            written=tuple(self.written),
            checkpoints=tuple(each.checkpoint for each in self.rehearsals if each.checkpoint),
            waiting=tuple(wait for rehearsal in self.rehearsals for wait in rehearsal.waits),
            leftovers=leftovers,
        )


def _waiting_for(rehearsal: Rehearsal, name: str) -> str:
    tasks = [f"{wait.task} ({wait.file})" for wait in rehearsal.waits]
    reason = f"Session {rehearsal.index + 1} waits for a person: {listing(tasks, most=_NAMED)}."
    if checkable := [wait for wait in rehearsal.waits if wait.can_check and wait.step.action != "change"]:
        reason += (
            f" If no further edit is needed: trimtab apply {name} --write --checked {checkable[0].step.asset}"
        )
    return reason


def _failure(checkpoint: Checkpoint) -> str:
    return f"The checkpoint of session {checkpoint.session} fails: {listing(checkpoint.faults, most=_NAMED)}."
