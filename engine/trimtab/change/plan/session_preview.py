"""Work out a plan's next session without writing it: its edits, its checkpoint, and the plan after it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from trimtab.change.edits import Edit, combined, overlaid
from trimtab.change.occurrences.left import corrections_for
from trimtab.change.occurrences.model import Leftover
from trimtab.change.plan.checkpoints import Checkpoint, run_checkpoint
from trimtab.change.plan.merge_lines import lost_lines_note, to_carry_over
from trimtab.change.plan.model import ABSENT, Change, Decision, Plan, Session, Step
from trimtab.change.plan.progress import Progress
from trimtab.change.rewrite.draft import EditDraft, ManualStep
from trimtab.change.rewrite.step_edits import DeprecationSteps, VerifyChoices, draft_in_place
from trimtab.change.rewrite.text_steps import TextSteps
from trimtab.rules import Rules
from trimtab.stack.corrections import without_left
from trimtab.stack.model import Correction, Stack
from trimtab.stack.resolve.unproven import missing
from trimtab.stack.trees import Tree
from trimtab.words import count, listing

Scan = Callable[[Tree, Stack | None], Stack]
"""Scans a tree, given the stack as it was before, whose names may now dangle."""

_NAMED = 4


@dataclass
class SessionPreview:
    """A session as it would go. With `waits` it has no checkpoint, and its edits are only a preview."""

    index: int
    before: Progress
    after: Progress
    edits: list[Edit] = field(default_factory=list)
    waits: list[ManualStep] = field(default_factory=list)
    leftovers: list[Leftover] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checkpoint: Checkpoint | None = None
    by_hand: bool = False
    """Whether people's edits are part of it."""
    rewritten: int = 0
    left: tuple[Correction, ...] = ()


def preview_session(
    progress: Progress, index: int, asked: VerifyChoices, scan: Scan, rules: Rules
) -> SessionPreview:
    """Draft a session, change by change, and check the tree that it would leave."""
    plan, session = progress.plan, progress.plan.sessions[index]
    if plan.verifies(index):
        progress = progress.afresh()
    session_preview, settled = SessionPreview(index, progress, progress), set[str]()
    # A replaced text is drafted for all its assets together, since no two have a file in common.
    for change in plan.changes[:1] if plan.texts else plan.changes:
        steps = [step for step in session.steps if step.subject == change.asset or plan.texts]
        draft = _draft(session_preview, change, steps, asked, settled, rules)
        if draft is None:
            continue
        session_preview.waits += draft.waits
        session_preview.notes += draft.notes
        if edits := draft.edits():
            # The next change may edit the same files, and needs their new positions.
            session_preview.edits = combined([*session_preview.edits, *edits])
            tree = overlaid(progress.tree, session_preview.edits)
            now = session_preview.after.after(plan, scan(tree, progress.stack), tree, (e.path for e in edits))
            session_preview.after = now.with_plan(replace(plan, seen=_following(session_preview, now)))
    if not session_preview.waits:
        _leave_the_rest(session_preview, session, scan)
        _conclude(session_preview, session, settled, rules)
    return session_preview


def with_checked(progress: Progress, index: int, steps: Collection[Step], by: str) -> Progress:
    """The plan after a person has said that these steps of a session need no further edit."""
    plan, session = progress.plan, progress.plan.sessions[index]
    signed = tuple(replace(step, checked_by=by) if step in steps else step for step in session.steps)
    accepted = {
        path: progress.fingerprint(path)
        for step in steps
        if step.action == "remove" and progress.changes[step.subject].departs
        for path in progress.edited_files(step.asset)
    }
    plan = replace(plan.with_session(index, replace(session, steps=signed)), seen=plan.seen | accepted)
    return progress.with_plan(plan)


def _draft(
    session_preview: SessionPreview,
    change: Change,
    steps: list[Step],
    asked: VerifyChoices,
    settled: set[str],
    rules: Rules,
) -> EditDraft | None:
    now, index = session_preview.after, session_preview.index
    own = now.sessions_of(change)
    if change.texts:
        texts = TextSteps(now, steps, asked)
        session_preview.leftovers += texts.leftovers
        session_preview.rewritten += texts.rewritten
        return texts.draft
    if not change.departs:
        return draft_in_place(now, now.plan.sessions[index], steps, rules) if steps else None
    if change.asset not in now.stack.by_id:
        return _gone_early(now, change, steps, last=index == own[-1]) if steps else None
    bridged = change.is_copied and own[0] < index < own[-1] and change.successors[0].id in now.stack.by_id
    if not steps and not bridged:
        return None
    deprecation = DeprecationSteps(now, change, asked, rules)
    if bridged and (unsettled := deprecation.carry_over()):
        session_preview.notes.append(
            f"Both {listing(unsettled, most=_NAMED)} and its copy have changed since the bridge."
            f" REMOVE will wait until the edit is carried over to {change.successors[0].name}."
        )
    deprecation.take(steps)
    deprecation.draft.waits += carrying_over(now, steps, rules)
    if index == own[-1]:
        session_preview.notes += lost_lines_note(now, change, rules)
    settled.update(deprecation.carried)
    session_preview.leftovers += deprecation.leftovers
    session_preview.rewritten += len(deprecation.rewritten)
    return deprecation.draft


def carrying_over(progress: Progress, steps: Collection[Step], rules: Rules) -> Iterator[ManualStep]:
    """A person's part in a merge, if these steps hold its BRIDGE."""
    for step in (step for step in steps if step.action == "bridge"):
        change = progress.changes[step.subject]
        if lines := to_carry_over(progress, change, rules):
            new = change.successors[0]
            task = f"carry over to {new.name} the {count(len(lines), 'line')} that only {change.name} has"
            yield ManualStep(step=step, file=new.id, task=task, can_check=True)


def _gone_early(now: Progress, change: Change, steps: list[Step], *, last: bool) -> EditDraft:
    """Someone has deleted the old asset. Only in its last session is that no skipped step."""
    draft = EditDraft(now.stack, now.tree)
    if not last:
        task = f"{change.name} was deleted before its REMOVE step, and no step can be skipped: restore it"
        draft.waits.append(ManualStep(step=steps[0], file=change.asset, task=task))
    for left in now.references_left(change) if last else ():
        task = f"{change.name} is gone, but {now.name_of(left.source)} still names it: correct that"
        draft.waits.append(ManualStep(step=steps[-1], file=left.file, line=left.line, task=task))
    return draft


def _following(session_preview: SessionPreview, now: Progress) -> dict[str, str]:
    """The fingerprints after Trimtab's own edits. A person's edit that no step has seen yet stays visible."""
    before, seen = session_preview.before, dict(session_preview.before.plan.seen)
    for edit in session_preview.edits:
        if seen.get(edit.path, ABSENT) == before.fingerprint(edit.path):
            seen[edit.path] = now.fingerprint(edit.path)
    return seen


def _leave_the_rest(session_preview: SessionPreview, session: Session, scan: Scan) -> None:
    """Once an asset has gone, what was left on purpose must not dangle, now or in a later scan."""
    before, after = session_preview.before, session_preview.after
    gone = [before.changes[step.subject] for step in session.steps if step.action == "remove"]
    gone = [change for change in gone if change.departs and change.asset in before.stack.by_id]
    due = {
        (found.file, found.key)
        for change in gone
        for found in before.occurrences_of(change)
        if found.action == "rewrite"
    }
    rest = [found for change in gone for found in after.occurrences_of(change)]
    rest = [found for found in rest if (found.file, found.key) not in due or found.action != "rewrite"]
    if not any(found.source or found.is_link or found.is_setting for found in rest):
        return
    old = {(reference.file, reference.name) for reference in missing(before.stack)}
    stale = (*after.stack.dangling, *missing(scan(after.tree, None)))
    left = corrections_for(rest, (found for found in stale if (found.file, found.name) not in old))
    session_preview.left = tuple(left)
    session_preview.after = after.after(after.plan, without_left(after.stack, left), after.tree, ())


def _open_asks(session_preview: SessionPreview, session: Session) -> tuple[Decision, ...]:
    """The plan's decisions, with a mark on each ask that outlives its asset."""
    before = session_preview.before
    rewritten = {leftover.place for leftover in session_preview.leftovers if leftover.rewritten}
    asks = [
        found
        for step in session.steps
        if step.action == "remove"
        for found in before.occurrences_of(before.changes[step.subject])
        if found.action == "ask" and found.place not in rewritten
    ]
    return before.decisions_with(asks, "ask") if asks else before.plan.decisions


def _conclude(session_preview: SessionPreview, session: Session, settled: set[str], rules: Rules) -> None:
    before, after = session_preview.before, session_preview.after
    by_hand = _by_hand(before, session)
    checkpoint = run_checkpoint(session_preview.index + 1, session, before, after, by_hand, rules)
    session_preview.checkpoint, session_preview.by_hand = checkpoint, bool(by_hand)
    if not checkpoint.passed:
        return
    was = {edit.path: before.fingerprint(edit.path) for edit in session_preview.edits}
    was |= {path: before.plan.seen.get(path, ABSENT) for paths in by_hand.values() for path in paths}
    was |= {path: first for path, first, _ in session.changed_files()}
    files = {path: f"{first}..{after.fingerprint(path)}" for path, first in sorted(was.items())}
    for step in session.steps:
        change = before.changes[step.subject]
        watched = [change.asset] if step.action in ("mark", "bridge") else []
        watched += [
            successor.id for successor in change.successors if step.action == "bridge" and change.is_copied
        ]
        settled.update(path for asset in watched for path in after.edited_files(asset))
    settled.update(path for paths in by_hand.values() for path in paths)
    seen = after.plan.seen | {path: after.fingerprint(path) for path in settled}
    passed = Session(
        steps=session.steps,
        checkpoint="passed",
        files=files,
        rewritten=session_preview.rewritten or session.rewritten,
        left=session_preview.left or session.left,
    )
    plan = before.plan.with_session(session_preview.index, passed)
    plan = replace(plan, decisions=_open_asks(session_preview, session))
    session_preview.after = after.with_plan(_watching_only(plan, seen))
    session_preview.notes += _weakened(session, before, after)


def _by_hand(before: Progress, session: Session) -> dict[str, list[str]]:
    """The assets that people have edited for this session's steps, with those files."""
    found = {}
    for step in session.steps:
        change, theirs = before.changes[step.subject], before.is_by_hand(step)
        if not theirs and not (change.departs and before.is_done(step, session)):
            continue
        made = change.departs and step.action == "bridge" and (theirs or change.kind != "replace")
        for asset in [successor.id for successor in change.successors] if made else [step.asset]:
            if paths := before.edited_files(asset, new_too=theirs or made):
                found[asset] = paths
    return found


def _watching_only(plan: Plan, seen: dict[str, str]) -> Plan:
    finished = all(session.checkpoint == "passed" for session in plan.sessions)
    kept = {path: mark for path, mark in sorted(seen.items()) if mark != ABSENT and not finished}
    return replace(plan, seen=kept)


def _weakened(session: Session, before: Progress, after: Progress) -> list[str]:
    """A new name that is a plain word, or that fits several assets, may no longer be found for certain."""
    weak = []
    for step in session.steps:
        successor = before.changes[step.subject].successor
        if step.action == "migrate" and successor and before.left_in(step):
            found = {target for asset in after.covered(step) for target in after.stack.dependencies(asset)}
            if successor.id not in found:
                weak.append(
                    f"It is no longer certain that {after.name_of(step.asset)} depends on {successor.name}."
                    " Put the name in backticks with a word like “skill” beside it, or confirm the reference."
                )
    return weak
