"""Stored plans."""

from trimtab.change.plans import Plan, check_plan
from trimtab.workspace.kinds import Kind

PLANS = Kind("plans", Plan, check=check_plan)
