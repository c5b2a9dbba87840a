"""A plan as it stands after something was done to it."""

from typing import Any

from msgspec.structs import asdict, replace

from trimtab.api.plans.context import PlanContext
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.status import PlanOutcome, status_of


def outcome(context: PlanContext, name: str | None, progress: Progress, **more: Any) -> PlanOutcome:
    status = status_of(progress, name, context.rules, context.notes)
    notes = tuple(note for note in status.notes if note != more.get("blocked"))
    return PlanOutcome(**asdict(replace(status, notes=notes)), **more)
