"""The one table of actions. It feeds the keys, the footer, the help and the palette.

Each module of this package holds the `SCOPES` of one screen.
"""

from importlib import import_module
from pkgutil import iter_modules

from trimtab_tui.actions.model import Action, Scopes

__all__ = ["Action", "Scopes", "action_table"]


def action_table() -> Scopes:
    """Every scope's actions, with their default keys."""
    table: Scopes = {}
    for module in iter_modules(__path__):
        table |= getattr(import_module(f"{__name__}.{module.name}"), "SCOPES", {})
    return table
