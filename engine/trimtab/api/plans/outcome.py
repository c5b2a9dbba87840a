"""A plan as it stands after something was done to it."""

from typing import Any

from msgspec.structs import asdict

from trimtab.api.plans.context import PlanContext
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.status import PlanOutcome, status_of


def outcome(context: PlanContext, name: str | None, progress: Progress, **more: Any) -> PlanOutcome:
    return PlanOutcome(**asdict(status_of(progress, name, context.rules, context.notes)), **more)
