"""A board states the oldest format that can hold it."""

import pytest
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Criterion, Gap, IntendedChange, Size, range_of
from trimtab.storage.boards import BOARDS
from trimtab.storage.reviews import SNAPSHOTS

GAP = Gap("a", "A", scores={"value": 4}, changes=(IntendedChange("remove", "x"),), closed="done")
PLAIN = Board((Criterion("value", 0.7),), (GAP,), scaling="minmax", top=2)
NEW_ON_A_GAP = [
    {"ranges": {"value": (3, 5)}},
    {"sizes": {"days": 0}},
    {"must": True},
    {"out": True},
    {"needs": ("b",)},
    {"one_of": ("x",)},
    {"changes": (IntendedChange("move", "x"),)},
    {"changes": (IntendedChange("remove", "x", at_once=True),)},
]
NEW = [
    replace(PLAIN, sizes=(Size("days"),)),
    replace(PLAIN, budgets={"count": 0}),
    *(replace(PLAIN, gaps=(replace(GAP, **fields),)) for fields in NEW_ON_A_GAP),
]


@pytest.mark.parametrize("kind", [BOARDS, SNAPSHOTS])
@pytest.mark.parametrize(("board", "version"), [(PLAIN, 1), *((board, 2) for board in NEW)])
def test_only_what_is_new_raises_the_format(kind, board, version):
    data = kind.encode(board)
    assert data.startswith(f"format = {version}\n".encode())
    assert kind.decode(data, "b.toml") == board


def test_a_score_changed_by_hand_replaces_its_range_and_a_falling_range_is_refused():
    data = BOARDS.encode(NEW[2])
    assert range_of(BOARDS.decode(data.replace(b"value = 4", b"value = 2"), "b").gaps[0], "value") is None
    with pytest.raises(InputError, match=r"gaps\.a\.ranges\.value: the range does not rise"):
        BOARDS.decode(data.replace(b"3,", b"6,"), "b")
