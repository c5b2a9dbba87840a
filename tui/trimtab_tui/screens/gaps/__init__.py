"""The Gaps screen: the matrix."""

from trimtab_tui.screens.gaps.view import GapsView

VIEW = GapsView
