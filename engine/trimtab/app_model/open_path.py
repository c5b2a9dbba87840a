"""Open a folder or a table for the app. What cannot be read is kept in the state, to be shown in place."""

import hashlib
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from trimtab.api.inputs.board_names import usual_board
from trimtab.api.inputs.tables import TableOptions, read_table
from trimtab.app_model.open_folder import OpenFolder
from trimtab.app_model.state import OpenedTable, State
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.ranking.scales import starting_criteria
from trimtab.rules import Rules, load_rules
from trimtab.rules.layers import TEAM_RULES
from trimtab.storage.boards import BOARDS, ORIGINS, Origin, table_board_name
from trimtab.storage.kinds import FOLDER

if TYPE_CHECKING:
    from trimtab.tables.options import TableOptions
    from trimtab.tables.result import TableReading


def open_path(
    path: Path,
    *,
    rules: Path | None = None,
    read_only: bool = False,
    options: "TableOptions | None" = None,
    clock: Callable[[], date] = date.today,
) -> OpenFolder:
    """Open a folder, a table, or a stored board's file. Nothing is written."""
    if not path.exists():
        raise InputError("there is no such file or folder", file=path, remedy="Check the path.")
    path = path.absolute()
    is_stored = path.suffix == ".toml" and path.parent.parts[-2:] == (FOLDER, BOARDS.folder)
    root = path if path.is_dir() else path.parents[2] if is_stored else path.parent
    state = State(root=root, rules=load_rules(), today=clock(), blank=Board(), read_only=read_only)
    open_folder = OpenFolder(state, rules and rules.absolute(), clock)
    open_folder.sync()
    if rules and TEAM_RULES not in open_folder.state.documents:  # reading the team's file has laid both
        open_folder.load_rules()
    name = path.stem if is_stored else usual_board(open_folder.state.names(BOARDS))
    open_folder.set(board_name=name, blank=blank_board(open_folder.state.rules))
    if path.is_file() and not is_stored:
        _show_table(open_folder, _read(path, open_folder.state.rules, options))
    return open_folder


def unused_options(state: State, options: "TableOptions") -> str:
    """Why the flags for reading a table have not shaped the board in view, if they have not."""
    if options == type(options)():
        return ""
    if state.table is None:
        return "The flags for reading a table were not used, since no table is open."
    if state.board_name in state.names(BOARDS):
        return (
            "This is the board as it was last edited, so the flags count only once the table is read again."
        )
    return ""


def blank_board(rules: Rules) -> Board:
    return Board(starting_criteria(rules))


def choose_board(open_folder: OpenFolder, name: str) -> None:
    """Put another of the folder's boards in view; a new name gives a new board."""
    BOARDS.path(name)
    table = open_folder.state.table
    if table and name == table_board_name(table.path):
        _show_table(open_folder, table)
    else:
        open_folder.set(board_name=name, blank=blank_board(open_folder.state.rules))


def table_has_changed(state: State) -> bool:
    """Whether the opened table differs from the one that its edited board came from."""
    origin = state.get(ORIGINS, state.board_name) if state.shows_table else None
    return bool(origin and state.table and origin.sha256 != state.table.origin.sha256)


def look_at_table(open_folder: OpenFolder) -> None:
    """Read the opened table again if it has changed on disk."""
    table = open_folder.state.table
    if table and table.path.is_file() and _stamp(table.path) != table.stamp:
        fresh = _read(table.path, open_folder.state.rules, table.options)
        if open_folder.state.shows_table:
            _show_table(open_folder, fresh)
        else:
            open_folder.set(table=fresh)


def keep_board(open_folder: OpenFolder) -> None:
    """Go on with the edited board, and stop asking about this version of the table."""
    if table := open_folder.state.table:
        open_folder.edit("keep the edited board", ORIGINS.put(open_folder.state.board_name, table.origin))


def take_table(
    open_folder: OpenFolder, options: "TableOptions | None" = None, reading: "TableReading | None" = None
) -> None:
    """Start again from the table, as it is now or as the person had it read. Undo brings the edits back."""
    table = open_folder.state.table
    if table is None:
        raise InputError("No table is open", remedy="Open one with: trimtab FILE")
    if options and reading:
        table = OpenedTable(table.path, table.origin, table.stamp, options, reading)
    if table.reading is None:
        raise table.problem or InputError("The table cannot be read")
    corrected = options is not None and options != type(options)()
    _show_table(open_folder, table)
    name = open_folder.state.board_name
    # A corrected reading is work too, so it is stored like any other edit.
    if name in open_folder.state.names(BOARDS) or (corrected and not open_folder.state.read_only):
        open_folder.edit(
            "read the table again", BOARDS.put(name, table.reading.board), ORIGINS.put(name, table.origin)
        )


def _show_table(open_folder: OpenFolder, table: OpenedTable) -> None:
    blank = table.reading.board if table.reading else blank_board(open_folder.state.rules)
    open_folder.set(table=table, board_name=table_board_name(table.path), blank=blank)


def _stamp(path: Path) -> tuple[int, int]:
    about = path.stat()
    return about.st_size, about.st_mtime_ns


def _read(path: Path, rules: Rules, options: "TableOptions | None") -> OpenedTable:
    options, stamp, digest = options or TableOptions(), _stamp(path), ""
    try:
        reading = read_table(path, options=options, strict=False, rules=rules)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except InputError as error:
        return OpenedTable(path, Origin(path.name, digest), stamp, options, None, error)
    return OpenedTable(path, Origin(path.name, digest), stamp, options, reading)
