"""Stored boards, and the tables that they came from."""

from operator import attrgetter
from pathlib import Path
from zlib import crc32

import msgspec

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Gap
from trimtab.storage.kinds import FORMAT, Kind, slug

MAIN = "main"

_NEWEST_FORMAT = 2
# A record's fields stand in the order in which they came, so those after the first format's last are new.
_NEW_ON_BOARD = attrgetter(*Board.__struct_fields__[Board.__struct_fields__.index("top") + 1 :])
_NEW_ON_GAP = attrgetter(*Gap.__struct_fields__[Gap.__struct_fields__.index("closed") + 1 :])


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
    for gap in board.gaps:
        for column, (low, high) in gap.ranges.items():
            if low >= high:
                place = f"gaps.{gap.id}.ranges.{column}"
                raise InputError(
                    "the range does not rise", place=place, remedy="Write it as [lowest, highest]."
                )


def _format_of(board: Board) -> int:
    """The first format has no sizes, budgets, conditions or ranges, and no move or change at once."""
    changes = (change for gap in board.gaps for change in gap.changes)
    is_new = (
        any(_NEW_ON_BOARD(board))
        or any(map(any, map(_NEW_ON_GAP, board.gaps)))
        or any(change.kind == "move" or change.at_once for change in changes)
    )
    return _NEWEST_FORMAT if is_new else FORMAT


BOARDS = Kind(
    "boards",
    Board,
    keyed={"criteria": "name", "gaps": "id"},
    check=_check,
    newest=_NEWEST_FORMAT,
    format_of=_format_of,
)
ORIGINS = Kind("origins", Origin)


def table_board_name(path: Path) -> str:
    """`plan.csv` and `plan.md` keep separate boards, and so do names that differ only in punctuation."""
    try:
        BOARDS.path(path.name)
    except InputError:
        return f"{slug(path.name)}-{crc32(path.name.encode(errors='replace')):08x}"
    return path.name
