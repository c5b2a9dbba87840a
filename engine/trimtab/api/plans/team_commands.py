"""Write a session, and run the team's quality commands at its checkpoint."""

from msgspec.structs import replace

from trimtab.api.plans.context import PlanContext
from trimtab.api.plans.writes import write_session
from trimtab.change.plan.checkpoints import with_commands
from trimtab.change.plan.model import Plan
from trimtab.change.plan.session_preview import SessionPreview
from trimtab.storage.quality_commands import run_commands as run_team_commands


def write_with_commands(
    context: PlanContext, name: str, stored: bytes, session_preview: SessionPreview
) -> tuple[Plan, bytes]:
    """Commands need the files on disk, so the checkpoint stays pending until they have run."""
    index, passed, checkpoint = session_preview.index, session_preview.after.plan, session_preview.checkpoint
    assert checkpoint
    session, earlier = passed.sessions[index], session_preview.before.plan.sessions[index]
    before = []
    if session_preview.edits and not session_preview.by_hand:
        inherited = session_preview.before.predecessors
        before = run_team_commands(context.root, {*checkpoint.scope, *inherited.values()}, context.rules)
    pending = replace(session, checkpoint="pending", failed_commands=earlier.failed_commands)
    interim = passed.with_session(index, pending)
    stored = write_session(context, name, stored, interim, session_preview.edits, index)
    runs = run_team_commands(context.root, checkpoint.scope, context.rules)
    old = {(run.given, run.asset) for run in before if not run.passed}
    failing = [run for run in runs if not run.passed]
    new = [
        r for r in failing if (r.given, session_preview.before.predecessors.get(r.asset, r.asset)) not in old
    ]
    context.notes += [
        f"{run.command} fails, but did before this session too." for run in failing if run not in new
    ]
    faults = tuple(f"{run.command} failed: {run.said}" for run in new)
    session_preview.checkpoint = with_commands(checkpoint, len(runs), faults)
    if new:
        failed = replace(
            session, checkpoint="failed", faults=faults, failed_commands=tuple(r.command for r in new)
        )
        passed = passed.with_session(index, failed)
    return passed, write_session(context, name, stored, passed)
