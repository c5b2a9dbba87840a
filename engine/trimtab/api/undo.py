"""Take back a plan's last applied session, from its journal."""

from collections.abc import Iterable

from msgspec.structs import replace

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import OVERTAKEN, PlanContext
from trimtab.api.plans.outcome import outcome
from trimtab.api.plans.writes import closing, with_gaps
from trimtab.change.edits import Content, Edit, as_diff
from trimtab.change.plan.batches import with_seen
from trimtab.change.plan.model import Plan, Session
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.status import PlanOutcome
from trimtab.storage.boards import BOARDS
from trimtab.storage.journal import FileState, Journal, Rewrite, last_session
from trimtab.storage.plans import PLANS
from trimtab.storage.stack_writer import changed_since, reversed_rewrites, rewrites_for, state_at, write_all
from trimtab.words import figure, listing

_NAMED = 4


@at_stack_root
def undo(plan: str, *, stack: Location = ".", rules: RulesArgument = None) -> PlanOutcome:
    """Take back a saved plan's last applied session, byte for byte.

    Parameters
    ----------
    plan
        A saved plan's name, or its file.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.

    Returns
    -------
    PlanOutcome
        The plan's status, the `diff`, and in `written` the session taken back. If there is none, its
        journal is not here or a file has changed since, nothing is touched and `blocked` says so.

    Raises
    ------
    InputError
        There is no such plan, or it or its journal is damaged.
    StorageError
        The files cannot be written, or another apply or undo does not end in time. None of them is written.
    """
    context = PlanContext(stack, rules)
    with context.turn_to_write(plan) as overtaken:
        return _undone(context, plan, overtaken=overtaken)


def _undone(context: PlanContext, plan: str, *, overtaken: bool) -> PlanOutcome:
    name, record, stored = context.load(plan)
    progress = context.progress(record)
    if overtaken:
        return outcome(context, name, progress, blocked=OVERTAKEN)
    paths, journal = last_session(context.root, name)
    applied = _last_applied(progress)
    if applied > (journal.session if journal else -1):
        elsewhere = (
            f"Session {applied + 1} has no journal here: it was applied in another clone, or more than"
        )
        elsewhere += f" {figure(context.rules.plans.undo_days)} days ago. Revert its commit."
        return outcome(context, name, progress, blocked=elsewhere)
    if journal is None:
        return outcome(
            context, name, progress, blocked="No session has been applied, so there is nothing to undo."
        )
    number = journal.session + 1
    files = [
        rewrite for rewrite in journal.rewrites if not (BOARDS.name(rewrite.path) or PLANS.name(rewrite.path))
    ]
    with context.store.locked():
        if changed := changed_since(context.root, files):
            blocked = f"Changed since session {number} was applied: {listing(changed, most=_NAMED)}."
            blocked += " Undoing it would lose that, so nothing was touched."
            return outcome(context, name, progress, blocked=blocked)
        back = reversed_rewrites(files)
        own = _own_files(context, name, record, stored, journal)
        spent = [Rewrite(path, state_at(context.root, path), None) for path in paths]
        label = f"Undoing session {number} of the plan {name}"
        write_all(context.root, Journal(label=label, rewrites=(*back, *own, *spent), folders=journal.folders))
    context.notes.clear()
    changed_then = record.sessions[journal.session].files if journal.session < len(record.sessions) else {}
    if theirs := sorted(changed_then.keys() - {file.path for file in files}):
        context.notes.append(f"What was edited by hand stays as it is: {listing(theirs, most=_NAMED)}.")
    return outcome(
        context, name, context.progress(context.load(name)[1]), diff=_diff(back), written=(number,)
    )


def _last_applied(progress: Progress) -> int:
    """The last session whose edits the tree shows, whether or not its checkpoint passed; -1 if none."""
    return max(
        (
            index
            for index, session in enumerate(progress.plan.sessions)
            if progress.outcomes[index] == "passed" or (session.files and session.checkpoint != "passed")
        ),
        default=-1,
    )


def _own_files(context: PlanContext, name: str, now: Plan, stored: bytes, journal: Journal) -> list[Rewrite]:
    """The plan and the board as they were, but for an approval, a decision or a score since."""
    path = PLANS.path(name)
    data = next(
        (rewrite.before.data for rewrite in journal.rewrites if rewrite.path == path and rewrite.before),
        None,
    )
    if data is None:  # The session was one of several in one write.
        pending = Session(
            steps=tuple(replace(step, checked_by="") for step in now.sessions[journal.session].steps)
        )
        data = PLANS.encode(with_seen(now.with_session(journal.session, pending), journal.seen))
    before = PLANS.decode(data, path)
    decided = [
        decision for decision in now.decisions if decision.action != "ask" or decision in before.decisions
    ]
    kept = replace(before, approved_by=now.approved_by, gaps=now.gaps, decisions=tuple(decided))
    edits = [Edit(path, Content(stored), Content(data if kept == before else PLANS.encode(kept)))]
    boards = [rewrite for rewrite in journal.rewrites if BOARDS.name(rewrite.path)]
    if boards and not changed_since(context.root, boards):
        return [*rewrites_for(context.root, edits), *reversed_rewrites(boards)]
    edits += with_gaps(context, now, lambda gap: "" if gap.closed == closing(name) else gap.closed)
    return rewrites_for(context.root, edits)


def _diff(rewrites: Iterable[Rewrite]) -> str:
    def content(state: FileState | None) -> Content | None:
        return Content(state.data, state.link) if state else None

    return as_diff(
        Edit(rewrite.path, content(rewrite.before), content(rewrite.after)) for rewrite in rewrites
    )
