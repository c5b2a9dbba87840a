"""Rank gaps, test the ranking, and change a stack of agents, skills and prompts safely.

The names in `__all__` are the public interface; every submodule is internal. Each is imported when it
is first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trimtab.api.ahp import ahp
    from trimtab.api.align import align
    from trimtab.api.apply import apply
    from trimtab.api.approve import approve
    from trimtab.api.assess import assess
    from trimtab.api.check import check
    from trimtab.api.compare import compare
    from trimtab.api.decide import decide
    from trimtab.api.export import export
    from trimtab.api.health import health
    from trimtab.api.hook import hook
    from trimtab.api.impact import impact
    from trimtab.api.init import init
    from trimtab.api.judge import judge
    from trimtab.api.list_rules import list_rules
    from trimtab.api.load_rules import load_rules
    from trimtab.api.perturb import perturb
    from trimtab.api.perturb_files import perturb_files
    from trimtab.api.pick import pick
    from trimtab.api.plan import plan
    from trimtab.api.record import record
    from trimtab.api.report import report
    from trimtab.api.scan import scan
    from trimtab.api.status import status
    from trimtab.api.to_json import to_json
    from trimtab.api.undo import undo
    from trimtab.change.proposals import Proposal
    from trimtab.errors import CancelledError, InputError, StorageError, TrimtabError
    from trimtab.rules import Rules
    from trimtab.tables.options import TableOptions

__version__ = "1.1.0"

# A function is in the module of its name in `api`. No subpackage may have a function's name, since
# importing it would put it in the function's place: hence `checks` beside `check`.
_CLASS_MODULES = {
    "CancelledError": "errors",
    "InputError": "errors",
    "Proposal": "change.proposals",
    "Rules": "rules",
    "StorageError": "errors",
    "TableOptions": "tables.options",
    "TrimtabError": "errors",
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
    "decide",
    "export",
    "health",
    "hook",
    "impact",
    "init",
    "judge",
    "list_rules",
    "load_rules",
    "perturb",
    "perturb_files",
    "pick",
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
        if name not in __all__:
            raise AttributeError(f"module 'trimtab' has no attribute {name!r}")
        module = _CLASS_MODULES.get(name, f"api.{name}")
        globals()[name] = getattr(import_module(f"trimtab.{module}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
