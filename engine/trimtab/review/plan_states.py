"""How far the stored plans have come, from their files alone."""

from collections.abc import Mapping

from trimtab.change.plan.model import Plan
from trimtab.review.records import PlanState
from trimtab.rules import Rules


def plan_state(plan: Plan, rules: Rules) -> PlanState:
    order = list(rules.gates)
    # A gate that these rules lack is the strictest: nothing is known to be milder than it.
    gate = max((c.gate for c in plan.changes), key=lambda name: [*order, name].index(name))
    asks = any(c.needs_approval(rules) for c in plan.changes if c.gate in rules.gates)
    approved_by = (plan.approved_by or "").strip()
    return PlanState(
        title=plan.title,
        gate=gate,
        sessions=len(plan.sessions),
        done=sum(session.checkpoint == "passed" for session in plan.sessions),
        failed=any(session.checkpoint == "failed" for session in plan.sessions),
        needs_approval=asks and not approved_by,
        approved_by=approved_by,
        gaps=plan.gaps,
    )


def plan_states(plans: Mapping[str, Plan], rules: Rules) -> dict[str, PlanState]:
    return {name: plan_state(plan, rules) for name, plan in plans.items()}


def unfinished_by_gap(plans: Mapping[str, Plan]) -> dict[str, str]:
    """Each gap that a plan is still working on, with that plan's name."""
    return {
        gap: name
        for name, plan in plans.items()
        if any(session.checkpoint != "passed" for session in plan.sessions)
        for gap in plan.gaps
    }


def plans_of(plans: Mapping[str, Plan], board: str, usual: str) -> dict[str, Plan]:
    """The plans whose gaps are those of this board. A plan that names no board means the usual one."""
    return {name: plan for name, plan in plans.items() if (plan.board or usual) == board}
