"""Write a batch of sessions in a few parts, each whole or not at all."""

import math
from collections.abc import Callable, Sequence

from trimtab.api.plans.context import PlanContext
from trimtab.api.plans.writes import write_session
from trimtab.change.edits import Content, Edit
from trimtab.change.plan.batches import BatchedSession, plan_after
from trimtab.change.plan.model import ABSENT, Plan
from trimtab.errors import CancelledError
from trimtab.storage import stack_writer
from trimtab.storage.journal import Journal, as_rewrite, next_journals
from trimtab.storage.plans import PLANS

_PARTS = 10
"""Each part stores the whole plan, so their number must not grow with the plan."""


def write_batch(
    context: PlanContext,
    name: str,
    stored: bytes,
    plan: Plan,
    batch: Sequence[BatchedSession],
    progress: Callable[[int, int], None],
) -> tuple[Plan, bytes, int]:
    """Gives the plan, its bytes, and how many sessions were made: fewer if a file has changed meanwhile."""
    size = math.ceil(len(batch) / _PARTS)
    for start in range(0, len(batch), size):
        end = min(start + size, len(batch))
        for at in range(max(start, 1), end):
            try:
                progress(batch[at].preview.index, len(plan.sessions))
            except CancelledError:
                if at > start:
                    _write_part(context, name, stored, plan, batch[start:at])
                raise
        try:
            plan, stored = _write_part(context, name, stored, plan, batch[start:end])
        except stack_writer.ChangedFileError as changed:
            if not start or changed.file.endswith(f"{name}.toml"):
                raise
            return plan, stored, start
    return plan, stored, len(batch)


def _write_part(
    context: PlanContext, name: str, stored: bytes, plan: Plan, batch: Sequence[BatchedSession]
) -> tuple[Plan, bytes]:
    """Make several sessions in one write, each with a journal of its own for `undo`."""
    after, root = plan_after(plan, batch), context.root
    if not batch[1:]:
        only = batch[0].preview
        return after, write_session(context, name, stored, after, only.edits, only.index)
    data = PLANS.encode(after)
    with context.store.locked():
        rewrites = stack_writer.rewrites_for(root, [Edit(PLANS.path(name), Content(stored), Content(data))])
        for one, path in zip(batch, next_journals(root, name), strict=False):
            journal = Journal(
                label=f"Session {one.preview.index + 1} of the plan {name}",
                session=one.preview.index,
                rewrites=tuple(stack_writer.rewrites_for(root, one.preview.edits)),
                seen={file: plan.seen.get(file, ABSENT) for file in one.seen},
            )
            rewrites += [*journal.rewrites, as_rewrite(path, journal)]
        label = f"Applying sessions {batch[0].preview.index + 1} to {batch[-1].preview.index + 1} of {name}"
        stack_writer.write_all(root, Journal(label=label, rewrites=tuple(rewrites)))
    return after, data
