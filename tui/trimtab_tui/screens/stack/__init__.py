"""The Stack screen: the assets by tier, one asset's neighbourhood, and what a change to it would cost."""

from trimtab_tui.screens.stack.view import StackView

VIEW = StackView
