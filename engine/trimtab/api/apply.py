"""Apply a plan's next session."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from trimtab.api.inputs.person import usual_person
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.batch_writes import write_batch
from trimtab.api.plans.blocks import approval_first, failed_commands, failure, waiting_for
from trimtab.api.plans.context import OVERTAKEN, PlanContext
from trimtab.api.plans.outcome import outcome
from trimtab.api.plans.team_commands import write_with_commands
from trimtab.api.plans.writes import write_session
from trimtab.change.edits import Edit, as_diff, combined, overlaid
from trimtab.change.occurrences.model import Leftover
from trimtab.change.plan.batches import BatchedSession, plan_after, preview_batch
from trimtab.change.plan.checkpoints import Checkpoint
from trimtab.change.plan.model import Plan, Step
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.session_preview import SessionPreview, preview_session, with_checked
from trimtab.change.plan.status import PlanOutcome, lacks_approval, undecided, unreadable
from trimtab.change.rewrite.draft import ManualStep
from trimtab.change.rewrite.step_edits import VerifyChoices
from trimtab.checks.plan_approvals import after_session, void_approval
from trimtab.errors import InputError
from trimtab.stack.lookup import find_asset
from trimtab.words import count, listing

__all__ = ["Checkpoint", "Leftover", "ManualStep", "apply"]

_NAMED = 3


@at_stack_root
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
    """Show a saved plan's next session, or make it, whole or not at all.

    Parameters
    ----------
    plan
        A saved plan's name, or its file.
    write
        Make the session. Without it, only its diff and checkpoint are worked out.
    all
        Go on until the plan ends or something blocks it.
    mentions
        At VERIFY, also rewrite the mentions outside assets. A function is asked once, about them all.
    possible
        The possible references to rewrite at VERIFY, as `FILE:LINE`. A function is asked about each. Either
        function is asked only with `write`.
    checked
        The assets whose step needs no further edit; `["all"]` is every dependent and every merge.
    run_commands
        With `write`, run the team's quality commands at the checkpoint.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.
    progress
        With `all`, called between sessions with the next one's number and their total. It may raise
        `CancelledError` to stop; what was made stays.

    Returns
    -------
    PlanOutcome
        The plan's status, the `diff`, and the sessions `written`. A missing approval, a step that waits for
        a person, an unreadable file or a failed checkpoint is no error: `blocked` says so.

    Raises
    ------
    InputError
        The plan is missing or damaged, or `checked` or `possible` names something that is not there.
    StorageError
        A session cannot be written, or another apply does not end in time. None of that session is written.
    """
    context = PlanContext(stack, rules)
    with context.turn_to_write(plan) if write else nullcontext(False) as overtaken:
        run = _Run(context, plan, write, mentions, possible, checked, run_commands)
        if all:
            run.every_session(progress or (lambda done, total: None))
        elif overtaken and run.now.next_session is not None:
            run.blocked = OVERTAKEN
        else:
            run.next_session()
        return run.finish()


def preview_next_session(context: PlanContext, plan: str) -> tuple[PlanOutcome, Progress]:
    """The next session as `apply` would show it, with the progress that it starts from."""
    run = _Run(context, plan, write=False, mentions=False, possible=(), checked=(), run_commands=False)
    # While an ask blocks, each decision would pay for a checkpoint that cannot be used.
    if run.start.next_session is not None and not undecided(run.start, run.name):
        run.next_session()
    return run.finish(), run.start


@dataclass
class _Run:
    context: PlanContext
    name: str
    write: bool
    mentions: bool | Callable[[Sequence[Leftover]], bool]
    possible: Sequence[str] | Callable[[Leftover], bool]
    checked: Sequence[str]
    run_commands: bool
    blocked: str | None = None
    session_previews: list[SessionPreview] = field(default_factory=list)
    written: list[int] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name, record, self.stored = self.context.load(self.name)
        self.start = self.now = self.context.progress(record)
        found = self.start.stack
        self.checked = [
            a if a == "all" else find_asset(found, a, root=self.context.root).id for a in self.checked
        ]

    def every_session(self, progress: Callable[[int, int], None]) -> None:
        while self._next_batch(progress) or self.next_session():
            progress(self.now.next_session or len(self.now.plan.sessions), len(self.now.plan.sessions))

    def _next_batch(self, progress: Callable[[int, int], None]) -> bool:
        """Make the next sessions together, if they wait for nobody and pass."""
        context, now = self.context, self.now
        blocked = (
            now.unread or undecided(now, self.name) or (self.write and lacks_approval(now, context.rules))
        )
        if blocked or now.next_session is None or (self.run_commands and context.rules.plans.commands):
            return False
        batch = preview_batch(now, self._checked_by, context.scan, context.rules)
        if not batch or batch[0].preview.after.unread:
            return False
        if self.write:
            plan, self.stored, made = write_batch(context, self.name, self.stored, now.plan, batch, progress)
            self._count_as_made(batch[:made])
            self.now = context.progress(plan)
        else:
            for one in batch[:-1]:
                progress(one.preview.index + 1, len(now.plan.sessions))
            self._count_as_made(batch)
            self.now = context.following(batch[0].preview.after.with_plan(plan_after(now.plan, batch)))
        return True

    def _count_as_made(self, batch: list[BatchedSession]) -> None:
        for one in batch:
            self.session_previews.append(one.preview)
            self.edits += one.preview.edits
            self.context.notes += one.preview.notes
            self.written += [one.preview.index + 1] if self.write else []

    def next_session(self) -> bool:
        """Preview the next session, and make it if so asked. Returns whether another can follow."""
        index, rules = self.now.next_session, self.context.rules
        if index is None:
            self.context.notes.append("The plan is finished, so there is nothing to apply.")
            return False
        if self.now.unread:
            self.blocked = unreadable(self.now)
            return False
        unapproved = lacks_approval(self.now, rules)
        session_preview = self._previewed(index, may_ask=self.write and not unapproved)
        if unread := [side for side in (session_preview.before, session_preview.after) if side.unread]:
            self.blocked = unreadable(unread[0])
            return False
        self.session_previews.append(session_preview)
        self.edits += [] if self.write else session_preview.edits
        self.context.notes += session_preview.notes
        if unapproved:
            self.blocked = approval_first(self.now.plan, self.name, rules)
            if self.write:
                return False
        settled = [leftover.place for leftover in session_preview.leftovers if leftover.rewritten]
        if reason := undecided(session_preview.before, self.name, settled):
            self.blocked = self.blocked or reason
        elif void := void_approval(self.now, index, self.name, rules):
            self.blocked = void
        elif session_preview.checkpoint is None:
            self._stop(waiting_for(session_preview, self.name), session_preview.before.plan)
        elif not session_preview.checkpoint.passed:
            session = replace(session_preview.before.plan.sessions[index], checkpoint="failed")
            failed = session_preview.before.plan.with_session(
                index, replace(session, faults=session_preview.checkpoint.faults)
            )
            self._stop(f"{failure(session_preview.checkpoint)} No file of the stack was changed.", failed)
        elif self.now.plan.sessions[index].failed_commands and not (self.run_commands and self.write):
            failing = listing(self.now.plan.sessions[index].failed_commands, most=_NAMED)
            self.blocked = f"The checkpoint of session {index + 1} failed on {failing}. Put that right, then"
            self.blocked += f" run: trimtab apply {self.name} --write --run-commands"
        else:
            return self._make(session_preview) and self.now.next_session is not None
        return False

    def _previewed(self, index: int, *, may_ask: bool) -> SessionPreview:
        context, now = self.context, self.now
        asked = self._given
        session_preview = preview_session(now, index, asked, context.scan, context.rules)
        vouched = [
            wait.step
            for wait in session_preview.waits
            if wait.can_check and self._is_checked(wait.step, wait.file)
        ]
        if vouched:
            now = with_checked(now, index, vouched, self._person)
            session_preview = preview_session(now, index, asked, context.scan, context.rules)
        offers = [leftover for leftover in session_preview.leftovers if leftover.offered]
        self._refuse_stray_places(asked, index, offers)
        if may_ask and not session_preview.waits and (answered := self._answered(offers)) != asked:
            return preview_session(now, index, answered, context.scan, context.rules)
        return session_preview

    def _checked_by(self, step: Step) -> str:
        return self._person if self._is_checked(step) else ""

    @cached_property
    def _person(self) -> str:
        return usual_person(self.context.root)

    def _is_checked(self, step: Step, file: str = "") -> bool:
        """A merge's step goes by either of its two assets."""
        if step.action == "bridge" and self.now.changes[step.subject].kind == "replace":
            return not {step.asset, file, "all"}.isdisjoint(self.checked)
        return step.asset in self.checked or ("all" in self.checked and step.action == "migrate")

    @property
    def _given(self) -> VerifyChoices:
        """What is to be rewritten without a question."""
        return VerifyChoices(self.mentions is True, () if callable(self.possible) else tuple(self.possible))

    def _answered(self, offers: list[Leftover]) -> VerifyChoices:
        asked = self._given
        if callable(self.possible):
            chosen = (
                offer.place for offer in offers if offer.certainty == "possible" and self.possible(offer)
            )
            asked = replace(asked, places=tuple(chosen))
        if callable(self.mentions) and (found := [offer for offer in offers if offer.certainty == "mention"]):
            asked = replace(asked, mentions=self.mentions(found))
        return asked

    def _refuse_stray_places(self, asked: VerifyChoices, index: int, offers: list[Leftover]) -> None:
        """A mistyped place is refused while the old asset is still there, at the last VERIFY."""
        plan = self.now.plan
        verifying = [*filter(plan.verifies, range(len(plan.sessions)))]
        known = [
            *offers,
            *(
                leftover
                for session_preview in self.session_previews
                for leftover in session_preview.leftovers
            ),
        ]
        for place in asked.places if verifying[-1:] == [index] else ():
            if not any(f"{leftover.place}:".startswith(f"{place}:") for leftover in known):
                remedy = f"See the places with: trimtab apply {self.name}"
                raise InputError(f"VERIFY offers nothing to rewrite at {place}", remedy=remedy)

    def _stop(self, reason: str, plan: Plan) -> None:
        """Keep what the plan has learned, such as a new dependent or a failure, and touch nothing else."""
        self.blocked = self.blocked or reason
        if self.write:
            self.stored = write_session(self.context, self.name, self.stored, plan)
            self.now = self.now.with_plan(plan)

    def _make(self, session_preview: SessionPreview) -> bool:
        context, index, after = self.context, session_preview.index, session_preview.after
        commands = context.rules.plans.commands
        if commands and not (self.run_commands and self.write):
            skipped = f"The team's {count(len(commands), 'command')}: skipped."
            context.notes.append(f"{skipped} They run only with --write --run-commands.")
        plan = after.plan
        context.left += () if self.write else session_preview.left
        plan = after.plan = after_session(session_preview.before, after, index, context.rules)
        if self.write and commands and self.run_commands:
            plan, self.stored = write_with_commands(context, self.name, self.stored, session_preview)
            if session_preview.checkpoint and not session_preview.checkpoint.passed:
                self.blocked = failed_commands(session_preview.checkpoint, self.name)
        elif self.write:
            self.stored = write_session(context, self.name, self.stored, plan, session_preview.edits, index)
        if self.write:
            self.written.append(index + 1)
            self.edits += session_preview.edits
        tree = context.tree() if self.write else overlaid(self.start.tree, combined(self.edits))
        self.now = context.following(after.after(plan, after.stack, tree, ()))
        return self.now.outcomes[index] == "passed"

    def finish(self) -> PlanOutcome:
        leftovers = tuple(
            leftover for session_preview in self.session_previews for leftover in session_preview.leftovers
        )
        verified = any(preview.before.plan.verifies(preview.index) for preview in self.session_previews)
        if self._given != VerifyChoices() and not verified:
            back = f" To go back to it: trimtab undo {self.name}" if self.start.next_session is None else ""
            self.context.notes.append(
                f"Mentions and possible references are rewritten only in the session with VERIFY.{back}"
            )
        if risky := sorted(
            {leftover.file for leftover in leftovers if leftover.risky and not leftover.rewritten}
        ):
            self.context.notes.append(
                f"Code, tests or configuration still use the old name: {listing(risky, most=_NAMED)}."
            )
        return outcome(
            self.context,
            self.name,
            self.now if self.write else self.start,
            diff=as_diff(combined(self.edits)),
            blocked=self.blocked,
            written=tuple(self.written),
            checkpoints=tuple(
                session_preview.checkpoint
                for session_preview in self.session_previews
                if session_preview.checkpoint
            ),
            waiting=tuple(
                wait for session_preview in self.session_previews for wait in session_preview.waits
            ),
            leftovers=leftovers,
        )
