"""A report on what the app has open. It is the command's report, so that the command makes it again."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.inputs.board_names import usual_board
from trimtab.api.inputs.tables import TableOptions
from trimtab.app_model.open_folder import OpenFolder
from trimtab.errors import InputError
from trimtab.ranking.board_edits import by_shares
from trimtab.reports.files import format_of, is_report
from trimtab.storage.boards import BOARDS

if TYPE_CHECKING:
    from trimtab.api.report import Report


def checked_output(output: Path) -> Path:
    """A name that says its format. Nobody sees the folder here, so only an earlier report is replaced."""
    format_of(output)
    if os.path.lexists(output) and not is_report(output):
        raise InputError(f"{output.name} is there already, and is no report", remedy="Choose another name.")
    return output


def report_on(
    open_folder: OpenFolder, output: Path, review: str | None, progress: Callable[[int, int], None]
) -> "Report":
    """Report on the board in view and its folder, as they are saved."""
    from trimtab.api.report import report  # loads most of the library

    state = open_folder.state
    if state.unsaved:
        raise InputError("The last edits are not saved yet", remedy="A report is made from the saved files.")
    names, path, options = state.names(BOARDS), state.root, None
    if state.board_name in names and (state.shows_table or state.board_name != usual_board(names)):
        path = state.root / BOARDS.path(state.board_name)
    elif state.table and state.shows_table:
        path, options = state.table.path, state.table.options
    if by_shares(state.board) is not state.board:
        options = replace(options or TableOptions(), normalize=True)
    return report(
        path, output=output, review=review, options=options, rules=open_folder.extra_rules, progress=progress
    )
