"""Notes, decisions, approvals and open questions, from what a person typed."""

import datetime
import re
from collections.abc import Mapping

from msgspec.structs import replace

from trimtab.app_model.state import DocumentEdit, State, slug
from trimtab.errors import InputError
from trimtab.review.records import REMARK_KINDS, Remark, remark_line
from trimtab.storage.plans import PLANS
from trimtab.storage.reviews import REMARKS

__all__ = [
    "REMARKS",
    "REMARK_KINDS",
    "Remark",
    "delete_remark",
    "record_remark",
    "remark_line",
    "typed_remark",
]

_FROM_TODAY = re.compile(r"\+?(\d{1,4}) ?(d|days?|w|weeks?)?")
_WEEK = 7


def typed_remark(draft: Remark, values: Mapping[str, str], today: datetime.date) -> Remark:
    """The draft with a form's fields. Only an approval may go without words."""
    kind = next(kind for kind in REMARK_KINDS if kind == values["kind"])
    if not values["text"] and not (kind == "approval" and draft.subject):
        raise InputError(f"the {kind} is empty", place="text", remedy="Say it in a sentence.")
    if not values["by"]:
        raise InputError("it needs a name", place="by")
    remark = replace(draft, kind=kind, text=values["text"], by=values["by"], owner="", due=None)
    if kind != "decision":
        return remark
    if not values["owner"]:
        raise InputError("a decision needs an owner", place="owner", remedy="Name who will see to it.")
    return replace(remark, owner=values["owner"], due=_due(values["due"], today))


def record_remark(state: State, remark: Remark, name: str = "") -> tuple[DocumentEdit, ...]:
    """The edit that stores a remark. An approval of a plan also lets that plan go on."""
    taken = state.names(REMARKS)
    # Numbered within the day, so that the files list in the order in which they were made.
    number = 1 + sum(taken_name.startswith(str(remark.date)) for taken_name in taken)
    name = name or slug(f"{remark.date} {number:03} {remark.text or remark.kind}", taken)
    plan = state.get(PLANS, remark.plan) if remark.plan and remark.kind == "approval" else None
    earlier = state.get(REMARKS, name)
    # New words for an approval are no second reading.
    if not plan or (earlier and earlier.kind == "approval" and plan.approved_by == remark.by):
        return (REMARKS.put(name, remark),)
    from trimtab.api.plans.context import PlanContext  # the scanner is not needed at the start
    from trimtab.checks.plan_approvals import approved_content

    progress = PlanContext(state.root, state.rules, read_only=True).progress(plan)
    approved = replace(plan, approved_by=remark.by, approved_content=approved_content(progress, state.rules))
    return REMARKS.put(name, remark), PLANS.put(remark.plan, approved)


def delete_remark(state: State, name: str) -> tuple[DocumentEdit, ...]:
    """The edit that deletes a remark, and with an approval takes the name off its plan."""
    remark = state.get(REMARKS, name)
    plan = state.get(PLANS, remark.plan) if remark and remark.plan and remark.kind == "approval" else None
    if remark and plan and plan.approved_by == remark.by:
        return REMARKS.put(name, None), PLANS.put(
            remark.plan, replace(plan, approved_by=None, approved_content={})
        )
    return (REMARKS.put(name, None),)


def _due(text: str, today: datetime.date) -> datetime.date | None:
    if not text:
        return None
    if ahead := _FROM_TODAY.fullmatch(text.casefold()):
        return today + datetime.timedelta(int(ahead[1]) * (_WEEK if (ahead[2] or "").startswith("w") else 1))
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        remedy = f"Write it as {today}, or as 3d or 2w from today."
        raise InputError(f"{text} is not a date", place="due", remedy=remedy) from None
