"""A stack's health."""

import datetime
from collections.abc import Callable
from pathlib import Path

import msgspec

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.scan import scan
from trimtab.rules import Rules
from trimtab.stack.health.summary import Health, examine
from trimtab.stack.trees import FolderTree
from trimtab.storage.alignments import ALIGNMENTS
from trimtab.storage.store import Store

__all__ = ["Health", "health", "status_reaches"]


@at_stack_root
def health(
    folder: Location = ".",
    *,
    rules: RulesArgument = None,
    today: datetime.date | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Health:
    """Count a stack's skills against their bands, and find weak descriptions, overlaps and unused skills.

    Parameters
    ----------
    folder
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.
    today
        The day on which an alignment is or is not due. Default: the clock's.
    progress
        Called with the files done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    Health
        The `status`, the `faults` in loading, and the `descriptions`, `overlaps` and `unreferenced` skills.

    Raises
    ------
    InputError
        The folder cannot be read or holds no assets, or the rules cannot be used.
    """
    in_force = rules_for(folder, rules)
    stack = scan(folder, rules=in_force, progress=progress)
    alignments, damaged = Store(Path(folder), in_force).load_all(ALIGNMENTS)
    result = examine(
        stack, FolderTree(folder), alignments.values(), in_force, today=today or datetime.date.today()
    )
    return msgspec.structs.replace(result, notes=(*stack.notes, *damaged))


def status_reaches(status: str, bound: str, rules: Rules) -> bool:
    """Whether a status is `bound` or a worse one, as `--fail-on` asks."""
    return rules.band_named("registry", status).index >= rules.band_named("registry", bound).index
