"""Find and load a folder's board."""

from collections.abc import Collection
from pathlib import Path

from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.workspace.boards import BOARDS, MAIN
from trimtab.workspace.kinds import FOLDER
from trimtab.workspace.store import Store


def usual_board(names: Collection[str]) -> str:
    """The board that a folder opens on: `main`, else the first by name."""
    return MAIN if MAIN in names else min(names, default=MAIN)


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
            from trimtab.project.costing import with_live_costs

            return with_live_costs(board, path, rules)
        return board
    remedy = "Name a table, or make a board in the app: trimtab"
    raise InputError(f"there is no board in {FOLDER}/{BOARDS.folder}", file=path, remedy=remedy)
