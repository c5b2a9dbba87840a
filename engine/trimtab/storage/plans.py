"""Stored plans."""

from trimtab.change.plan.model import NEWEST_FORMAT, Plan, check_plan, format_of
from trimtab.storage.kinds import Kind

PLANS = Kind("plans", Plan, check=check_plan, newest=NEWEST_FORMAT, format_of=format_of)
