"""The Studies screen: which input, assumption, model or study does a conclusion hang on?"""

from trimtab_tui.screens.studies.view import StudiesView

VIEW = StudiesView
