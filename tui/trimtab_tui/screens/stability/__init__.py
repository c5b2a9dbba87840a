"""The Stability screen: would the ranking survive a small change of mind?"""

from trimtab_tui.screens.stability.view import StabilityView

VIEW = StabilityView
