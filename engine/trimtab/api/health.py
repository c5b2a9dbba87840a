"""A stack's health."""

import datetime
from collections.abc import Callable
from pathlib import Path

import msgspec

from trimtab.api.inputs.home import installed_stack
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
    usage: Location | None = None,
) -> Health:
    """Measure each host's listing against its budget, and find weak descriptions and unused skills.

    Parameters
    ----------
    folder
        The stack's root, or a home folder (`~`, `~/.claude`), which counts what is installed and enabled.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.
    today
        The day on which an alignment is or is not due. Default: the clock's.
    progress
        Called with the files done and their total. It may raise `CancelledError` to stop.
    usage
        A folder of Claude Code's conversation logs, to count calls in. Without it, no log is read.

    Returns
    -------
    Health
        The `listings`, the method's `status`, the `faults` in loading, the `descriptions`, `overlaps` and
        `unreferenced` skills, and with logs the `usage` and what was `never_called`.

    Raises
    ------
    InputError
        The folder cannot be read or holds no assets, `usage` holds no logs, or the rules cannot be used.
    """
    in_force = rules_for(folder, rules)
    stack, tree, plugins = installed_stack(Path(folder), in_force, progress) or (
        scan(folder, rules=in_force, progress=progress),
        FolderTree(folder),
        None,
    )
    alignments, damaged = Store(Path(folder), in_force).load_all(ALIGNMENTS)
    result = examine(
        stack,
        tree,
        alignments.values(),
        in_force,
        today=today or datetime.date.today(),
        plugins=plugins,
        logs=None if usage is None else Path(usage),
        progress=progress,
    )
    return msgspec.structs.replace(result, notes=(*stack.notes, *damaged, *result.notes))


def status_reaches(status: str, bound: str, rules: Rules) -> bool:
    """Whether a status is `bound` or a worse one, as `--fail-on` asks."""
    return rules.band_named("registry", status).index >= rules.band_named("registry", bound).index
