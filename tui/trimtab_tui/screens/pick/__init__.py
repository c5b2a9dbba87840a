"""The Pick screen: what do we do with the budget that we have?"""

from trimtab_tui.screens.pick.view import PickView

VIEW = PickView
