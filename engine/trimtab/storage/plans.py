"""Stored plans."""

from trimtab.change.plan.model import Plan, check_plan
from trimtab.storage.kinds import Kind

PLANS = Kind("plans", Plan, check=check_plan)
