"""Rank gaps, test the ranking, and change a stack of agents, skills and prompts safely.

The names in `__all__` are the public interface; every submodule is internal. Each is imported when it
is first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trimtab.change.proposals import Proposal
    from trimtab.errors import CancelledError, InputError, StorageError, TrimtabError
    from trimtab.project.aligning import align
    from trimtab.project.assessing import assess
    from trimtab.project.checking import check
    from trimtab.project.checkups import health
    from trimtab.project.comparing import compare
    from trimtab.project.exporting import export
    from trimtab.project.impacts import impact
    from trimtab.project.judging import judge
    from trimtab.project.perturbation import perturb, perturb_files
    from trimtab.project.planning import approve, plan, status
    from trimtab.project.planning.steps import apply
    from trimtab.project.planning.undo import undo
    from trimtab.project.recording import record
    from trimtab.project.reporting import report
    from trimtab.project.rules import Rules, list_rules, load_rules
    from trimtab.project.scanning import scan
    from trimtab.project.serializing import to_json
    from trimtab.project.weighing import ahp
    from trimtab.tables.options import TableOptions

__version__ = "1.0.0"

_HOMES = {
    "change.proposals": ("Proposal",),
    "errors": ("CancelledError", "InputError", "StorageError", "TrimtabError"),
    "project.aligning": ("align",),
    "project.assessing": ("assess",),
    "project.checking": ("check",),
    "project.checkups": ("health",),
    "project.comparing": ("compare",),
    "project.exporting": ("export",),
    "project.impacts": ("impact",),
    "project.judging": ("judge",),
    "project.perturbation": ("perturb", "perturb_files"),
    "project.planning": ("approve", "plan", "status"),
    "project.planning.steps": ("apply",),
    "project.planning.undo": ("undo",),
    "project.recording": ("record",),
    "project.reporting": ("report",),
    "project.rules": ("Rules", "list_rules", "load_rules"),
    "project.scanning": ("scan",),
    "project.serializing": ("to_json",),
    "project.weighing": ("ahp",),
    "tables.options": ("TableOptions",),
}

__all__ = [
    "CancelledError",
    "InputError",
    "Proposal",
    "Rules",
    "StorageError",
    "TableOptions",
    "TrimtabError",
    "ahp",
    "align",
    "apply",
    "approve",
    "assess",
    "check",
    "compare",
    "export",
    "health",
    "impact",
    "judge",
    "list_rules",
    "load_rules",
    "perturb",
    "perturb_files",
    "plan",
    "record",
    "report",
    "scan",
    "status",
    "to_json",
    "undo",
]

if not TYPE_CHECKING:  # so that a type checker still refuses a mistyped name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"trimtab.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'trimtab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
