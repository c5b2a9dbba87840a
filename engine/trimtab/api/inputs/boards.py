"""Find and load a folder's board."""

from pathlib import Path

from trimtab.api.inputs.board_names import usual_board
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.storage.boards import BOARDS
from trimtab.storage.kinds import FOLDER
from trimtab.storage.store import Store


def find_board(path: Path, rules: Rules) -> tuple[str, Board] | None:
    """The name and board stored in a folder, or in one of its files; None if there is none."""
    store = Store(path, rules)
    if path.is_dir():
        name = usual_board(store.names(BOARDS))
        board = store.load(BOARDS, name)
        return None if board is None else (name, board)
    data = store.read("") if path.suffix == ".toml" else None
    return None if data is None else (path.stem, BOARDS.decode(data, str(path)))


def load_board(path: Path, rules: Rules) -> Board:
    """The board stored in a folder, or in one of its files, with computed scores as they are today."""
    if found := find_board(path, rules):
        board = found[1]
        if any(criterion.computed for criterion in board.criteria):
            from trimtab.api.inputs.costs import with_live_costs  # loads the scanner and the planner

            return with_live_costs(board, path, rules)
        return board
    remedy = "Name a table, or make a board in the app: trimtab"
    raise InputError(f"there is no board in {FOLDER}/{BOARDS.folder}", file=path, remedy=remedy)
