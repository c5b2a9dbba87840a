"""The main results for a folder or a table."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from trimtab.api.inputs.boards import find_board
from trimtab.api.inputs.home import own_stack
from trimtab.api.inputs.rules import Rules, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableOptions
from trimtab.api.perturb_files import perturb_files
from trimtab.api.scan import Stack, scan_folder
from trimtab.errors import InputError

if TYPE_CHECKING:
    from trimtab.ranking.perturbation import Perturbation


class Overview(NamedTuple):
    rules: Rules
    ranking: "Perturbation | None"
    stack: Stack | None
    notes: tuple[str, ...] = ()


def overview(path: Path, *, options: TableOptions, rules: RulesArgument) -> Overview:
    """A table's ranking, or a folder's board and stack. An empty folder has neither."""
    in_force = rules_for(path, rules)
    if not path.is_dir():
        return Overview(in_force, perturb_files(path, options=options, rules=in_force), None)
    stack = own_stack(path, in_force) or scan_folder(path, rules=in_force)
    if find_board(path, in_force) is None:
        return Overview(in_force, None, stack if stack.assets else None)
    try:
        ranking = perturb_files(path, options=options, rules=in_force)
    except InputError as error:
        if not stack.assets:
            raise
        return Overview(in_force, None, stack, (f"The board has no ranking yet: {error}",))
    return Overview(in_force, ranking, stack if stack.assets else None)
