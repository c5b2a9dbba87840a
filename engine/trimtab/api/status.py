"""How far a saved plan has come."""

from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import PlanContext
from trimtab.change.plan.status import PlanStatus, status_of


def status(plan: str, *, stack: Location = ".", rules: RulesArgument = None) -> PlanStatus:
    """How far a saved plan has come, as read from the stack's files."""
    context = PlanContext(stack, rules)
    name, record, _ = context.load(plan)
    return status_of(context.progress(record), name, context.rules, context.notes)
