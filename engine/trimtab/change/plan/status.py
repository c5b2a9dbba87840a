"""A plan as it is shown: its gate, its sessions, and what the tree says is done."""

from collections.abc import Iterable, Sequence

import msgspec

from trimtab.change.occurrences.files import is_risky
from trimtab.change.occurrences.groups import grouped
from trimtab.change.occurrences.model import Leftover, Occurrence, OccurrenceGroup
from trimtab.change.occurrences.tally import tally
from trimtab.change.plan.checkpoints import Checkpoint
from trimtab.change.plan.merge_lines import OwnLine, to_carry_over
from trimtab.change.plan.model import Action, Change, Outcome, Session, Step
from trimtab.change.plan.planner import gate_of
from trimtab.change.plan.progress import Progress
from trimtab.change.rewrite.draft import ManualStep
from trimtab.change.score import migration_magnitude
from trimtab.rules import Rules
from trimtab.stack.formats import ancestors
from trimtab.stack.trees import entry_at
from trimtab.words import count, listing

_NAMED = 8
_PLACES = 3


class StepStatus(msgspec.Struct, frozen=True, kw_only=True):
    """`asset` is the changed asset's id, or for a migration the dependent's."""

    action: Action
    asset: str
    magnitude: str
    done: bool
    name: str
    """What the step is about in words: for a bridge, the successors."""
    of: str
    """The id of the asset whose change this step belongs to."""
    by_hand: bool


class SessionStatus(msgspec.Struct, frozen=True, kw_only=True):
    steps: tuple[StepStatus, ...]
    checkpoint: Outcome
    faults: tuple[str, ...]


class PlanStatus(msgspec.Struct, frozen=True, kw_only=True):
    """`gate` is the strictest of the changes' gates. `next_session` counts from 1, and is None at the end."""

    name: str | None
    title: str
    summary: str
    gate: str
    approved_by: str | None
    needs_approval: bool
    next_session: int | None
    changes: tuple[Change, ...]
    sessions: tuple[SessionStatus, ...]
    cycles: tuple[tuple[str, ...], ...]
    gaps: tuple[str, ...]
    notes: tuple[str, ...]
    carry_over: tuple[OwnLine, ...] = ()
    """The lines that only the old asset of a merge has, and that the merge waits for."""
    occurrences: tuple[Occurrence, ...] = ()
    """Every place that spells an old name, as the files are now."""
    groups: tuple[OccurrenceGroup, ...] = ()
    tally: str = ""
    """The count of each action, in a sentence; nothing if the plan changes no name."""
    copies: dict[str, tuple[str, ...]] = {}
    """An asset's copies each have a change. By the id of the one with the largest impact, the others' ids."""

    @property
    def shown_changes(self) -> tuple[Change, ...]:
        """The changes, with one for all the copies of an asset."""
        copies = {copy for others in self.copies.values() for copy in others}
        return tuple(change for change in self.changes if change.asset not in copies)


class PlanOutcome(PlanStatus, frozen=True, kw_only=True):
    """A plan after `approve`, `apply` or `undo`. `blocked` says why it went no further."""

    diff: str = ""
    blocked: str | None = None
    written: tuple[int, ...] = ()
    """The sessions that were made, or taken back."""
    checkpoints: tuple[Checkpoint, ...] = ()
    waiting: tuple[ManualStep, ...] = ()
    leftovers: tuple[Leftover, ...] = ()


def status_of(progress: Progress, name: str | None, rules: Rules, notes: Iterable[str] = ()) -> PlanStatus:
    plan, due = progress.plan, progress.next_session
    gate = gate_of(plan, rules)
    needs_approval = lacks_approval(progress, rules)
    total = count(len(plan.sessions), "session")
    carry_over = tuple(line for change in plan.changes for line in to_carry_over(progress, change, rules))
    if due is None:
        summary = f"Finished: {total}, every checkpoint passed."
        left = (one.file for one in progress.occurrences if one.mention and not (one.decided or one.history))
        if risky := sorted({file for file in left if is_risky(file, rules)}):
            files = listing(risky, most=_PLACES)
            summary += f" But code, tests or configuration still use the old name: {files}."
    elif blocking := sum(found.blocks for found in progress.occurrences):
        first = "an approval and " if needs_approval else ""
        summary = f"{total}, but first {first}a decision on {count(blocking, 'occurrence')}."
    elif needs_approval:
        summary = f"{total}, and an approval before the first."
    elif carry_over and not due:
        summary = f"{total}, but first {count(len(carry_over), 'line')} to carry over."
    elif progress.outcomes[due] == "failed":
        summary = f"The checkpoint of session {due + 1} of {len(plan.sessions)} failed."
    else:
        summary = (
            f"Session {due + 1} of {len(plan.sessions)} is next." if due else f"{total}, ready to begin."
        )
    cycles = [
        f"{listing([*map(progress.name_of, cycle)], most=_NAMED)} form a cycle, so they are kept adjacent."
        for cycle in plan.cycles
    ]
    unread = [unreadable(progress)] if progress.unread and due is not None else []
    occurrences, groups = grouped(progress.occurrences, rules.occurrences.groups)
    rewritten = sum(session.rewritten for session in plan.sessions)
    return PlanStatus(
        name=name,
        title=plan.title,
        summary=summary,
        gate=gate,
        approved_by=plan.approved_by,
        needs_approval=needs_approval,
        next_session=None if due is None else due + 1,
        changes=plan.changes,
        sessions=tuple(
            SessionStatus(
                steps=tuple(_step(progress, step, session, rules) for step in session.steps),
                checkpoint=outcome,
                faults=session.faults,
            )
            for session, outcome in zip(plan.sessions, progress.outcomes, strict=True)
        ),
        cycles=plan.cycles,
        gaps=plan.gaps,
        notes=tuple(dict.fromkeys((*cycles, *notes, *unread, *_reinstalled(progress), *_nested(progress)))),
        carry_over=carry_over,
        occurrences=occurrences,
        groups=groups,
        copies=plan.copies,
        tally=tally(progress.occurrences, rewritten, len(progress.unread)) if progress.searches.all else "",
    )


def _reinstalled(progress: Progress) -> list[str]:
    return [
        f"{found.file} has {found.written} from a remote source: an update reinstalls it under the old name."
        for found in progress.occurrences
        if found.reference.form == "remote-lock"
    ]


def _nested(progress: Progress) -> list[str]:
    """A commit of the stack does not hold what is written in a submodule."""
    files = {found.file for found in progress.occurrences if found.action == "rewrite"}
    folders = {folder for file in (*progress.changes, *files) for folder in ancestors(file) if folder}
    return [
        f"{folder} is a repository of its own: commit what this plan changes there first."
        for folder in sorted(folders)
        if entry_at(progress.tree, f"{folder}/.git")
    ]


def unreadable(progress: Progress) -> str:
    """Why nothing can be applied while a part of the stack cannot be read."""
    paths = listing([f"{skipped.path} is {skipped.reason}" for skipped in progress.unread], most=_NAMED)
    return (
        f"{paths}, and may hold what this plan must change. Make it readable, or if it is no part of the"
        " stack, add it to .gitignore."
    )


def undecided(progress: Progress, name: str, settled: Sequence[str] = ()) -> str | None:
    """Why nothing can be applied while an ask blocks, other than at the `settled` places."""
    asks = [found for found in progress.occurrences if found.blocks and not any(map(found.is_at, settled))]
    if not asks:
        return None
    places, command = listing([found.place for found in asks], most=_PLACES), f"trimtab decide {name}"
    return (
        f"Nothing proves that the asset is meant in {count(len(asks), 'reference')}: {places}."
        f" Read each, then run {command} --rewrite FILE:LINE, or {command} --leave FILE:LINE"
    )


def lacks_approval(progress: Progress, rules: Rules) -> bool:
    asks = any(change.needs_approval(rules) for change in progress.plan.changes)
    return asks and not (progress.plan.approved_by or "").strip()


def _step(progress: Progress, step: Step, session: Session, rules: Rules) -> StepStatus:
    change, name = progress.changes[step.subject], progress.name_of(step.asset)
    if step.action == "bridge" and change.departs:
        name = (
            ", ".join(progress.name_of(successor.id) for successor in change.successors) or "(no successor)"
        )
    return StepStatus(
        action=step.action,
        asset=step.asset,
        magnitude=migration_magnitude(rules) if step.action == "migrate" else change.magnitude,
        done=progress.is_done(step, session),
        name=name,
        of=change.asset,
        by_hand=progress.is_by_hand(step),
    )
