"""Settle a plan's asks, or overrule what it does with an occurrence."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import PlanContext
from trimtab.api.plans.outcome import outcome
from trimtab.change.occurrences.decisions import chosen_occurrences
from trimtab.change.occurrences.model import Occurrence, OccurrenceGroup
from trimtab.change.plan.status import PlanOutcome
from trimtab.errors import InputError
from trimtab.stack.lookup import place_from_root
from trimtab.storage.plans import PLANS
from trimtab.words import count

__all__ = ["Occurrence", "OccurrenceGroup", "decide"]


@at_stack_root
def decide(
    plan: str,
    action: Literal["rewrite", "leave"],
    places: Sequence[str] = (),
    *,
    groups: Sequence[int] = (),
    stack: Location = ".",
    rules: RulesArgument = None,
) -> PlanOutcome:
    """Say what a saved plan does with some occurrences of the old name. No asset is edited.

    A decision is about the text of its line, so it survives edits elsewhere in the file.

    Parameters
    ----------
    plan
        A saved plan's name, or its file.
    action
        `rewrite` or `leave`. With neither `places` nor `groups`, `leave` settles every ask.
    places
        Each as `FILE:LINE:COLUMN`, or as `FILE:LINE` for the line's asks, else for all on that line.
    groups
        The numbers of groups, as `status` gives them. Only what is in a group now is decided.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.

    Returns
    -------
    PlanOutcome
        The plan's status, with its `occurrences` as they now stand.

    Raises
    ------
    InputError
        The plan is missing, damaged or finished, a place or a group is not there, `rewrite` names
        neither, or only a person can rewrite the place.
    StorageError
        The plan cannot be written.
    """
    if action not in ("rewrite", "leave"):
        raise InputError(f"{action!r} is no decision", remedy="Give rewrite or leave.")
    context = PlanContext(stack, rules)
    name, record, _ = context.load(plan)
    progress = context.progress(record)
    typed = [places] if isinstance(places, str) else places
    chosen = chosen_occurrences(
        progress, action, [place_from_root(one, context.root) for one in typed], groups
    )
    decided = replace(record, decisions=progress.decisions_with(chosen, action))
    context.store.save(PLANS, name, decided, base=record)
    now = progress.with_plan(replace(progress.plan, decisions=decided.decisions))
    context.notes.append(f"Decided to {action} {count(len(chosen), 'occurrence')}.")
    return outcome(context, name, context.following(now))
