import errno
import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.limits import HANG_SECONDS
from trimtab.errors import InputError, StorageError
from trimtab.ranking import board_edits
from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.storage.boards import BOARDS
from trimtab.storage.kinds import slug
from trimtab.storage.merge import merge
from trimtab.storage.store import ConflictError, Store

BOARD = Board(
    (Criterion("value", 0.6), Criterion("ease", 0.4)),
    (Gap("a", "A", scores={"value": 1, "ease": 2}), Gap("b", "B", scores={"value": 3, "ease": 4})),
)


@pytest.fixture
def store(tmp_path, rules):
    store = Store(tmp_path, rules)
    store.save(BOARDS, "main", BOARD, base=None)
    return store


@pytest.fixture
def file(store):
    return store.root / ".trimtab/boards/main.toml"


def test_reading_writes_nothing(tmp_path, rules):
    assert Store(tmp_path, rules).load(BOARDS, "main") is None
    assert list(tmp_path.iterdir()) == []


def test_one_score_is_one_changed_line(store, file):
    before = file.read_text().splitlines()
    store.save(BOARDS, "main", board_edits.with_score(BOARD, 1, "ease", 5), base=BOARD)
    changed = [pair for pair in zip(before, file.read_text().splitlines(), strict=True) if pair[0] != pair[1]]
    assert before[0] == "format = 1"
    assert changed == [("ease = 4", "ease = 5")]


@given(
    st.lists(st.text(max_size=8), unique=True, min_size=1, max_size=4),
    st.text(),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_text_and_number_come_back_as_they_were(names, words, score):
    gaps = tuple(Gap(name, words, scores={names[0]: score}, rationales={name: words}) for name in names)
    board = Board(tuple(Criterion(name, 0.1) for name in names), gaps, title=words)
    assert BOARDS.decode(BOARDS.encode(board), "main.toml") == board


def test_two_peoples_edits_both_survive(store):
    theirs = board_edits.with_gaps_added(board_edits.with_score(BOARD, 0, "value", 5), [Gap("c", "C")])
    mine = board_edits.with_gaps_added(board_edits.with_score(BOARD, 0, "ease", 5), [Gap("d", "D")])
    store.save(BOARDS, "main", theirs, base=BOARD)
    store.save(BOARDS, "main", board_edits.without_gap(mine, 1), base=BOARD)
    merged = store.load(BOARDS, "main")
    assert {gap.id for gap in merged.gaps} == {"a", "c", "d"}
    assert merged.gaps[0].scores == {"value": 5, "ease": 5}


@pytest.mark.parametrize(
    ("theirs", "mine", "merged"),
    [
        (("both", "theirs"), ("mine", "both"), ("both", "theirs", "mine")),
        (("both",), ("both", "mine"), ("both", "mine")),
        (("both", "theirs"), ("both",), ("both", "theirs")),
    ],
)
def test_an_entry_that_two_people_append_is_kept_once(theirs, mine, merged, store):
    def with_assets(*added):
        return replace(BOARD, gaps=(replace(BOARD.gaps[0], assets=("old", *added)), BOARD.gaps[1]))

    store.save(BOARDS, "main", with_assets(), base=BOARD)
    store.save(BOARDS, "main", with_assets(*theirs), base=with_assets())
    store.save(BOARDS, "main", with_assets(*mine), base=with_assets())
    assert store.load(BOARDS, "main") == with_assets(*merged)


def test_the_same_cell_changed_twice_is_a_conflict_and_the_file_stays(store, file):
    store.save(BOARDS, "main", board_edits.with_score(BOARD, 0, "value", 5), base=BOARD)
    before = file.read_bytes()
    with pytest.raises(ConflictError, match=r"gaps\.a\.scores\.value") as conflict:
        store.save(BOARDS, "main", board_edits.with_score(BOARD, 0, "value", 2), base=BOARD)
    assert [(conflict.mine, conflict.theirs) for conflict in conflict.value.conflicts] == [(2, 5)]
    assert file.read_bytes() == before


def test_deleting_what_someone_has_edited_is_a_conflict():
    _, conflicts = merge(
        BOARD, board_edits.without_gap(BOARD, 0), board_edits.with_score(BOARD, 0, "ease", 5), BOARDS.keyed
    )
    assert [conflict.place for conflict in conflicts] == ["gaps.a"]


def test_two_first_boards_merge():
    mine, theirs = replace(BOARD, gaps=BOARD.gaps[:1]), replace(BOARD, gaps=BOARD.gaps[1:], title="Ours")
    assert merge(None, mine, theirs, BOARDS.keyed) == (replace(BOARD, title="Ours"), ())


def test_writers_in_threads_lose_no_edit(store, rules_with):
    rules = rules_with(f"workspace.lock_seconds = {HANG_SECONDS}")

    def add(person):
        for number in range(5):
            gap = Gap(f"{person}{number}")
            Store(store.root, rules).save(
                BOARDS, "main", board_edits.with_gaps_added(BOARD, [gap]), base=BOARD
            )

    writers = [threading.Thread(target=add, args=(person,)) for person in "xyz"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(store.load(BOARDS, "main").gaps) == 2 + 15


@pytest.mark.parametrize(
    ("content", "place", "says"),
    [
        (b"format = 1\n<<<<<<< HEAD\ntitle = 'a'\n=======\n>>>>>>> main\n", "line 2", "merge markers"),
        (b"format = 99\n", "format", "newer Trimtab"),
        (b"", "line 1", "format version"),
        (b"format = 1\n\xff", "line 2", "UTF-8"),
        (b"format = 1\n[gaps.a]\nscores = {value = 'x'}\n", "gaps.a.scores.value", "a number"),
        (b"format = 1\n[gaps.a]\nscores = {value = nan}\n", "gaps.a.scores.value", "nan"),
        (b"format = 1\n[gaps.a]\ntitel = 'x'\n", "gaps.a.titel", "Did you mean title?"),
        (b"format = 1\n[criteria.x]\nweight = 1\nscale = [5, 1]\n", "criteria.x.scale", "does not rise"),
    ],
)
def test_a_damaged_file_is_reported_and_never_overwritten(store, file, content, place, says):
    file.write_bytes(content)
    with pytest.raises(InputError, match=says) as refusal:
        store.save(BOARDS, "main", replace(BOARD, title="new"), base=BOARD)
    assert (refusal.value.file, refusal.value.place) == (str(file), place)
    assert file.read_bytes() == content
    assert store.load_all(BOARDS) == ({}, [str(refusal.value)])


def test_a_full_disk_leaves_the_old_file_and_no_litter(store, file, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="the disk is full"):
        store.save(BOARDS, "main", replace(BOARD, title="new"), base=BOARD)
    assert store.load(BOARDS, "main") == BOARD
    assert list(file.parent.iterdir()) == [file]


def test_a_link_never_leads_a_write_out_of_the_folder(tmp_path, rules):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "work/.trimtab").mkdir(parents=True)
    (tmp_path / "work/.trimtab/boards").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(StorageError, match="outside"):
        Store(tmp_path / "work", rules).save(BOARDS, "main", BOARD, base=None)
    assert list((tmp_path / "elsewhere").iterdir()) == []


@pytest.mark.parametrize("name", ["../up", "a/b", ".hidden", "", "a\nb"])
def test_a_name_cannot_be_a_path(name):
    with pytest.raises(InputError, match="cannot be the name"):
        BOARDS.path(name)


def test_slugs_are_readable_and_unique():
    assert [slug("Split the review skill!"), slug("A", {"a", "a-2"}), slug("…")] == [
        "split-the-review-skill",
        "a-3",
        "untitled",
    ]


def test_a_file_over_the_limit_is_refused(store, rules_with):
    with pytest.raises(InputError, match="limit of 10 bytes"):
        Store(store.root, rules_with("workspace.max_file_bytes = 10")).load(BOARDS, "main")


def test_a_save_gives_up_when_the_lock_stays_taken(store, rules_with):
    outcome = []

    def save():
        try:
            Store(store.root, rules_with("workspace.lock_seconds = 0.01")).save(
                BOARDS, "main", None, base=BOARD
            )
        except StorageError as error:
            outcome.append(error.cause)

    with store.locked():
        other = threading.Thread(target=save)
        other.start()
        other.join()
    assert outcome == ["someone else is saving here"]
