"""The Rules screen: every rule in force, its source, and what changing it would move."""

from trimtab_tui.screens.rules.view import RulesView

VIEW = RulesView
