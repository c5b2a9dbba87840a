"""The live cost of a board's gaps, and the best next session."""

from collections.abc import Mapping
from pathlib import Path

from trimtab.api.inputs.board_names import usual_board
from trimtab.api.scan import scan_folder
from trimtab.ranking.board import Board
from trimtab.review.costs import GapCost, cost_of_changes, gap_costs, with_costs
from trimtab.review.next_session import NextSession, best_next_session, session_line
from trimtab.review.plan_states import plans_of
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.storage.boards import BOARDS
from trimtab.storage.kinds import FOLDER
from trimtab.storage.plans import PLANS
from trimtab.storage.store import Store

__all__ = [
    "CostedBoards",
    "GapCost",
    "NextSession",
    "best_next_session",
    "cost_of_changes",
    "costs_in",
    "gap_costs",
    "session_line",
    "with_live_costs",
]


class CostedBoards:
    """Puts some costs on a board. The app asks on every key, so the last answer is kept."""

    def __init__(self, costs: Mapping[str, GapCost]) -> None:
        self._costs = costs
        self._last: tuple[Board, Board] | None = None

    def __call__(self, board: Board) -> Board:
        last = self._last
        if last is None or last[0] is not board:
            last = self._last = board, with_costs(board, self._costs)
        return last[1]


def costs_in(root: Path, name: str, board: Board, rules: Rules) -> tuple[Stack | None, dict[str, GapCost]]:
    """A folder's stack, and what the gaps of its named board cost. Without changes, nothing is scanned."""
    if not any(gap.changes and not gap.closed for gap in board.gaps):
        return None, {}
    stack, store = scan_folder(root, rules=rules), Store(root, rules)
    if not stack.assets:
        return None, {}
    plans = plans_of(store.load_all(PLANS)[0], name, usual_board(store.names(BOARDS)))
    return stack, gap_costs(board.gaps, stack, plans, rules)


def with_live_costs(board: Board, path: Path, rules: Rules) -> Board:
    """The board of a folder, or in one of its files, with its computed criteria as the stack is now.

    A board that lies away from any stack keeps the scores that were last stored.
    """
    if path.is_dir():
        root, name = path, usual_board(Store(path, rules).names(BOARDS))
    elif (file := path.absolute()).parent.parts[-2:] == (FOLDER, BOARDS.folder):
        root, name = file.parents[2], file.stem
    else:
        return board
    return with_costs(board, costs_in(root, name, board, rules)[1])
