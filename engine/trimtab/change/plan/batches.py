"""Work out consecutive sessions with one scan, so that a long plan costs what its edits do.

Each of them rewrites other assets or finds them edited, and takes nothing away. So if the stack has no new
fault after the last, it had none after any.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace

from trimtab.change.plan.checkpoints import narrowed
from trimtab.change.plan.model import ABSENT, Plan, Session, Step
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.session_preview import Scan, SessionPreview, preview_session
from trimtab.change.rewrite.step_edits import VerifyChoices
from trimtab.rules import Rules


@dataclass
class BatchedSession:
    """One session of a batch, as the plan will store it."""

    preview: SessionPreview
    session: Session
    seen: dict[str, str] = field(default_factory=dict)
    """The plan's fingerprints that it changes, with their new values."""


def preview_batch(
    progress: Progress, checked_by: Callable[[Step], str], scan: Scan, rules: Rules
) -> list[BatchedSession]:
    """As many of the next sessions as pass together. Nothing if that is fewer than two.

    `checked_by` gives who says that a step needs no edit, or nothing.
    """
    first = progress.next_session or 0
    sessions = list(_ready(progress, first, checked_by))
    while sessions[1:]:
        plan, end = progress.plan, first + len(sessions)
        joined = Session(steps=tuple(step for session in sessions for step in session.steps))
        plan = replace(plan, sessions=(*plan.sessions[:first], joined, *plan.sessions[end:]))
        whole = preview_session(progress.with_plan(plan), first, VerifyChoices(), scan, rules)
        if whole.checkpoint and whole.checkpoint.passed:
            return _divided(whole, progress, sessions)
        del sessions[len(sessions) // 2 :]
    return []


def plan_after(plan: Plan, batch: Sequence[BatchedSession]) -> Plan:
    """The plan once these consecutive sessions have passed."""
    first = batch[0].preview.index
    sessions = (*plan.sessions[:first], *(one.session for one in batch), *plan.sessions[first + len(batch) :])
    return with_seen(replace(plan, sessions=sessions), {p: m for one in batch for p, m in one.seen.items()})


def with_seen(plan: Plan, seen: dict[str, str]) -> Plan:
    """The plan with these fingerprints laid over its own."""
    return replace(plan, seen={p: mark for p, mark in sorted((plan.seen | seen).items()) if mark != ABSENT})


def _ready(progress: Progress, first: int, checked_by: Callable[[Step], str]) -> Iterator[Session]:
    """The sessions that only edit assets, each its own, and wait for nobody. The last one stays apart."""
    # What an approval holds of an asset is renewed after its own session, and after the one before that.
    held = progress.plan.approved_content.keys()
    taken = set(held)
    for session, following in pairwise(progress.plan.sessions[first:]):
        assets = {asset for step in session.steps for asset in progress.covered(step)}
        edits = all(step.action in ("migrate", "change") for step in session.steps)
        if not edits or session != Session(steps=session.steps) or not taken.isdisjoint(assets):
            return
        waiting = [
            step
            for step in session.steps
            if progress.is_by_hand(step) and not progress.is_done(step, session)
        ]
        if any(progress.changes[step.subject].departs or not checked_by(step) for step in waiting):
            return
        if any(step.asset in held for step in following.steps):
            return
        taken |= assets
        signed = (
            replace(step, checked_by=checked_by(step)) if step in waiting else step for step in session.steps
        )
        yield Session(steps=tuple(signed))


def _divided(whole: SessionPreview, before: Progress, sessions: list[Session]) -> list[BatchedSession]:
    """Give each session the files of its own assets, and the first all others."""
    first, after = whole.index, whole.after
    batch = [
        BatchedSession(SessionPreview(index, before, after), replace(session, checkpoint="passed", files={}))
        for index, session in enumerate(sessions, first)
    ]
    by_asset = {asset: one for one in batch for step in one.session.steps for asset in before.covered(step)}

    def holding(path: str) -> BatchedSession:
        return by_asset.get(before.stack.owners.get(path, path), batch[0])

    for edit in whole.edits:
        holding(edit.path).preview.edits.append(edit)
    for path, both in after.plan.sessions[first].files.items():
        holding(path).session.files[path] = both
    for path in before.plan.seen.keys() | after.plan.seen.keys():
        if (mark := after.plan.seen.get(path, ABSENT)) != before.plan.seen.get(path, ABSENT):
            holding(path).seen[path] = mark
    batch[0].preview.notes = whole.notes
    assert whole.checkpoint
    left = whole.checkpoint.references_left
    for one in reversed(batch):
        checkpoint = replace(whole.checkpoint, session=one.preview.index + 1, references_left=left)
        steps = [step for step in one.session.steps if not before.is_by_hand(step)]
        rewritten = sum(
            len(before.left_in(step) if step.of else before.texts_left(step.asset)) for step in steps
        )
        one.session = replace(one.session, rewritten=rewritten)
        own = {step.asset for step in one.session.steps}
        one.preview.checkpoint = checkpoint if one is batch[-1] else narrowed(checkpoint, after.stack, own)
        if left is not None:
            left += rewritten
    return batch
