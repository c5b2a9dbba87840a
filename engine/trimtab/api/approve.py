"""Put a name to a plan."""

from msgspec.structs import replace

from trimtab.api.inputs.person import usual_person
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import PlanContext
from trimtab.api.plans.outcome import outcome
from trimtab.change.plan.planner import gate_of
from trimtab.change.plan.status import PlanOutcome
from trimtab.checks.plan_approvals import approved_content
from trimtab.errors import InputError
from trimtab.storage.plans import PLANS
from trimtab.words import one_line


@at_stack_root
def approve(
    plan: str, *, by: str | None = None, stack: Location = ".", rules: RulesArgument = None
) -> PlanOutcome:
    """Put a name to a saved plan, so that a gate that halts lets it go on.

    Parameters
    ----------
    plan
        A saved plan's name, or its file.
    by
        Who approves. Default: git's user, else the login name.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.

    Returns
    -------
    PlanOutcome
        The plan's status, with `approved_by`.

    Raises
    ------
    InputError
        The plan is missing or damaged, or the name is blank.
    StorageError
        The plan cannot be written.
    """
    context = PlanContext(stack, rules)
    name, record, _ = context.load(plan)
    who = one_line(usual_person(context.root) if by is None else by).strip()
    if not who:
        raise InputError("an approval needs a name", remedy="Give --by NAME, or set user.name in git.")
    if record.approved_by and record.approved_by != who:
        context.notes.append(f"This replaces the approval by {record.approved_by}.")
    progress = context.progress(record)
    # A replaced text may have gained changes, and the approval is of those too.
    read = progress.plan if record.texts else record
    if not any(change.needs_approval(context.rules) for change in read.changes):
        gate = gate_of(read, context.rules)
        context.notes.append(f"The gate is {gate}, which asks for no approval. It is recorded all the same.")
    approved = replace(read, approved_by=who, approved_content=approved_content(progress, context.rules))
    context.store.save(PLANS, name, approved, base=record)
    return outcome(context, name, context.progress(approved))
