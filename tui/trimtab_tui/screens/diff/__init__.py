"""The current diff, held to the method, with its record form."""

from trimtab_tui.screens.diff.view import DiffView as VIEW  # noqa: N814

__all__ = ["VIEW"]
