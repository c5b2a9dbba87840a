"""Step through a change: a branch, a range, or what is not yet committed."""

from trimtab_tui.screens.changes.view import ChangesView as VIEW  # noqa: N814

__all__ = ["VIEW"]
