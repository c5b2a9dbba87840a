"""How far a saved plan has come."""

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import PlanContext
from trimtab.change.plan.status import PlanStatus, status_of
from trimtab.checks.plan_approvals import void_approval


@at_stack_root
def status(plan: str, *, stack: Location = ".", rules: RulesArgument = None) -> PlanStatus:
    """How far a saved plan has come, as read from the stack's files.

    A session that was interrupted while it was being written is first taken back.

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
    PlanStatus
        The `sessions` with their steps, and the `next_session`, which is None at the end.

    Raises
    ------
    InputError
        There is no such plan, or it is damaged or does not fit the rules.
    StorageError
        An interrupted session cannot be taken back.
    """
    context = PlanContext(stack, rules)
    name, record, _ = context.load(plan)
    progress = context.progress(record)
    due = (index for index, session in enumerate(progress.plan.sessions) if session.checkpoint != "passed")
    if (index := next(due, None)) is not None and (
        void := void_approval(progress, index, name, context.rules)
    ):
        context.notes.append(void)
    return status_of(progress, name, context.rules, context.notes)
