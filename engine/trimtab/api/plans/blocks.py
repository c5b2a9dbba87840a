"""Why an apply goes no further, in words, with the way on."""

from trimtab.change.plan.checkpoints import Checkpoint
from trimtab.change.plan.model import Plan
from trimtab.change.plan.session_preview import SessionPreview
from trimtab.rules import Rules
from trimtab.words import listing

_NAMED = 3


def approval_first(plan: Plan, name: str, rules: Rules) -> str:
    halts = (f"The gate is {change.gate}" for change in plan.changes if rules.gates[change.gate].approval)
    why = next(halts, "This plan does in one session what the method spreads over several")
    return f"{why}: nothing is applied before an approval. Read the plan, then run: trimtab approve {name}"


def waiting_for(session_preview: SessionPreview, name: str) -> str:
    tasks = [f"{wait.task} ({wait.file})" for wait in session_preview.waits]
    reason = f"Session {session_preview.index + 1} waits for a person: {listing(tasks, most=_NAMED)}."
    if checkable := [
        wait for wait in session_preview.waits if wait.can_check and wait.step.action != "change"
    ]:
        reason += (
            f" If no further edit is needed: trimtab apply {name} --write --checked {checkable[0].step.asset}"
        )
    return reason


def failure(checkpoint: Checkpoint) -> str:
    return f"The checkpoint of session {checkpoint.session} fails: {listing(checkpoint.faults, most=_NAMED)}."


def failed_commands(checkpoint: Checkpoint, name: str) -> str:
    way_on = f"Put that right and apply again, or take the session back with: trimtab undo {name}"
    return f"{failure(checkpoint)} {way_on}"
