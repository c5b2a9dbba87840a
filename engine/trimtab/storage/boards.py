"""Stored boards, and the tables that they came from."""

import msgspec

from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.storage.kinds import Kind

MAIN = "main"


class Origin(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The table as it was when its board, of the same name, was read from it."""

    file: str
    sha256: str


def _check(board: Board) -> None:
    for criterion in board.criteria:
        if criterion.scale and criterion.scale[0] >= criterion.scale[1]:
            place = f"criteria.{criterion.name}.scale"
            raise InputError("the scale does not rise", place=place, remedy="Write it as [lowest, highest].")
    for column, limit in board.budgets.items():
        if limit < 0:
            raise InputError("the budget is negative", place=f"budgets.{column}", remedy="Give 0 or more.")
    if board.top is not None and board.top < 1:
        raise InputError("the shortlist is empty", place="top", remedy="Give at least 1.")


BOARDS = Kind("boards", Board, keyed={"criteria": "name", "gaps": "id"}, check=_check)
ORIGINS = Kind("origins", Origin)
