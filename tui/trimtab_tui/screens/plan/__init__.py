"""The Plan screen: propose a change, and step through its sessions."""

from trimtab_tui.screens.plan.view import PlanView

VIEW = PlanView
