"""The Compare screen: settle two gaps, find weights, or rank without scores."""

from trimtab_tui.screens.compare.view import CompareView

VIEW = CompareView
