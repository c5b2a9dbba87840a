"""The Health screen: findings, the skill budget, and alignment with the ecosystem."""

from trimtab_tui.screens.health.view import HealthView

VIEW = HealthView
