import errno
import os

import pytest

from trimtab.api.inputs.demo import copy_demo
from trimtab.app_model import rule_changes
from trimtab.app_model.open_folder import ConflictError
from trimtab.app_model.open_path import keep_board, open_path, table_has_changed, take_table, unused_options
from trimtab.errors import InputError, StorageError
from trimtab.ranking import board_edits
from trimtab.tables.options import TableOptions

TABLE = "gap,value,ease\nweight,0.5,0.5\nA,1,2\nB,3,4\n"


@pytest.fixture
def folder(tmp_path):
    return copy_demo(tmp_path / "demo")


def score(open_folder, index, column, value):
    open_folder.edit(
        f"score {column}",
        *open_folder.state.put_board(board_edits.with_score(open_folder.state.board, index, column, value)),
    )


def cell(open_folder, index, column):
    return open_folder.state.board.gaps[index].scores[column]


def test_an_edit_is_a_new_state_and_reaches_the_disk(folder):
    open_folder = open_path(folder)
    before = open_folder.state
    score(open_folder, 0, "novelty", 1)
    assert before.board.gaps[0].scores["novelty"] == 4
    assert open_folder.state.revision > before.revision and open_folder.state.unsaved
    open_folder.sync()
    assert not open_folder.state.unsaved
    assert cell(open_path(folder), 0, "novelty") == 1


def test_undo_and_redo_keep_what_someone_else_has_done_since(folder):
    mine, theirs = open_path(folder), open_path(folder)
    score(mine, 0, "novelty", 1)
    score(theirs, 1, "impact", 1)
    for open_folder in (mine, theirs, mine):
        open_folder.sync()
    assert mine.undo() == "score novelty"
    assert (cell(mine, 0, "novelty"), cell(mine, 1, "impact")) == (4, 1)
    mine.redo()
    assert (cell(mine, 0, "novelty"), cell(mine, 1, "impact")) == (1, 1)


def test_undo_does_not_overwrite_someone_elses_later_value(folder):
    mine = open_path(folder)
    score(mine, 0, "novelty", 1)
    mine.sync()
    theirs = open_path(folder)
    score(theirs, 0, "novelty", 2)
    theirs.sync()
    mine.sync()
    with pytest.raises(InputError, match="changed that since"):
        mine.undo()
    assert cell(mine, 0, "novelty") == 2


def test_the_rules_say_how_far_undo_reaches(folder):
    (folder / ".trimtab/rules.toml").write_text("workspace.undo_steps = 1")
    open_folder = open_path(folder)
    score(open_folder, 0, "novelty", 1)
    score(open_folder, 0, "novelty", 2)
    open_folder.undo()
    with pytest.raises(InputError, match="nothing to undo"):
        open_folder.undo()


@pytest.mark.parametrize(("side", "expected"), [("mine", 1), ("theirs", 2)])
def test_a_conflict_waits_for_a_choice_and_keeps_all_other_edits(folder, side, expected):
    mine, theirs = open_path(folder), open_path(folder)
    score(theirs, 0, "novelty", 2)
    score(theirs, 1, "impact", 1)
    theirs.sync()
    score(mine, 0, "novelty", 1)
    score(mine, 2, "impact", 1)
    mine.sync()
    assert isinstance(mine.state.saving_problem, ConflictError)
    mine.sync(prefer=side)
    for open_folder in (mine, open_path(folder)):
        assert [
            cell(open_folder, 0, "novelty"),
            cell(open_folder, 1, "impact"),
            cell(open_folder, 2, "impact"),
        ] == [
            expected,
            1,
            1,
        ]
    assert mine.state.saving_problem is None


def test_a_failed_save_keeps_the_edit_for_another_place_or_another_try(folder, tmp_path, monkeypatch):
    def read_only(handle):
        raise OSError(errno.EROFS, "Read-only file system")

    open_folder = open_path(folder)
    score(open_folder, 0, "novelty", 1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", read_only)
        open_folder.sync()
    assert "read-only" in str(open_folder.state.saving_problem) and cell(open_folder, 0, "novelty") == 1
    open_folder.save_elsewhere(tmp_path / "copy")
    assert cell(open_path(tmp_path / "copy"), 0, "novelty") == 1
    assert cell(open_path(open_folder.rescue()), 0, "novelty") == 1
    with pytest.raises(StorageError, match="already there"):
        open_folder.save_elsewhere(tmp_path / "copy")
    open_folder.sync(retry=True)
    assert cell(open_path(folder), 0, "novelty") == 1


def test_a_follower_sees_each_saved_edit_and_writes_nothing(folder):
    follower, driver = open_path(folder, read_only=True), open_path(folder)
    with pytest.raises(InputError, match="--read-only"):
        score(follower, 0, "novelty", 1)
    score(driver, 0, "novelty", 2)
    driver.sync()
    follower.sync()
    assert cell(follower, 0, "novelty") == 2


def test_a_file_that_gets_merge_markers_takes_no_edit_and_returns_when_mended(folder):
    open_folder, file = open_path(folder), folder / ".trimtab/boards/main.toml"
    good, board = file.read_text(), open_folder.state.board
    file.write_text(f"<<<<<<< HEAD\n{good}")
    open_folder.sync()
    with pytest.raises(InputError, match="merge markers"):
        open_folder.edit("score", *open_folder.state.put_board(board))
    file.write_text(good)
    open_folder.sync()
    assert open_folder.state.board == board


def test_broken_rules_leave_the_last_good_ones_in_force(folder):
    file = folder / ".trimtab/rules.toml"
    file.write_text("perturbation.step = 0.1")
    open_folder = open_path(folder)
    file.write_text("perturbation.step = 'big'")
    open_folder.sync()
    assert (open_folder.state.rules.perturbation.step, open_folder.state.rules_problem.place) == (
        0.1,
        "perturbation.step",
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_changing_a_rule_keeps_the_teams_comments(folder, ending):
    lines = [
        "# Agreed in May.",
        "[tiers.T3]",
        "from = 4  # we are small",
        "",
        "[gates]",
        "halt = { above = 7 }",
        "",
    ]
    (folder / ".trimtab/rules.toml").write_bytes(ending.join(lines).encode())
    open_folder = open_path(folder)
    for key, typed in [("tiers.T3.from", "6"), ("gates.halt.from", "8"), ("perturbation.step", "0.1")]:
        open_folder.edit("change", rule_changes.propose(open_folder, key, typed).put)
    open_folder.sync()
    saved = (folder / ".trimtab/rules.toml").read_bytes().decode()
    assert saved.startswith(ending.join(["# Agreed in May.", "[tiers.T3]", "from = 6  # we are small"]))
    rules = open_path(folder).state.rules
    assert (rules.band("gates", 7.5).name, rules.band("gates", 8).name, rules.perturbation.step) == (
        "decompose",
        "halt",
        0.1,
    )


@pytest.mark.parametrize(
    ("key", "typed", "effect"),
    [
        (
            "verdicts.stable.from",
            "0.95",
            "The verdict: stable (agreement τ 0.91) → sensitive (agreement τ 0.91)",
        ),
        ("tiers.T3.from", "6", "Tier T3 → T2: verify"),
        ("gates.halt.above", "7.5", "Gate halt → decompose: a change (structural) to repo-map"),
        (
            "magnitudes.modification.value",
            "0.7",
            "Gate document → decompose: a change (modification) to verify",
        ),
        (
            "directions.divergent.multiplier",
            "1.2",
            "Gate halt → decompose: a change (divergent structural) to verify",
        ),
    ],
)
def test_a_proposed_rule_says_what_it_would_move(folder, key, typed, effect):
    open_folder = open_path(folder)
    assert effect in rule_changes.effects(
        open_folder.state, rule_changes.propose(open_folder, key, typed).rules
    )


def test_an_opened_table_is_never_modified_and_nothing_is_written_before_an_edit(tmp_path):
    table = tmp_path / "plan.csv"
    table.write_text(TABLE)
    open_folder = open_path(table)
    open_folder.sync()
    assert list(tmp_path.iterdir()) == [table]
    score(open_folder, 0, "value", 5)
    open_folder.sync()
    assert table.read_text() == TABLE
    assert cell(open_path(table), 0, "value") == 5


def test_flags_that_cannot_shape_the_board_are_not_dropped_in_silence(tmp_path):
    table, options = tmp_path / "plan.csv", TableOptions(cost=("ease",))
    table.write_text(TABLE)
    open_folder = open_path(table, options=options)
    assert open_folder.state.board.criteria[1].cost and not unused_options(open_folder.state, options)
    score(open_folder, 0, "value", 5)
    assert "as it was last edited" in unused_options(open_folder.state, options)
    assert "no table is open" in unused_options(open_path(tmp_path).state, options)
    assert not unused_options(open_folder.state, TableOptions())


def test_a_table_that_changed_since_its_last_edit_is_noticed(tmp_path):
    table = tmp_path / "plan (old).csv"
    table.write_text(TABLE)
    open_folder = open_path(table)
    score(open_folder, 0, "value", 5)
    open_folder.sync()
    assert not table_has_changed(open_path(table).state)
    table.write_text(TABLE + "C,2,2\n")
    open_folder = open_path(table)
    assert table_has_changed(open_folder.state)
    take_table(open_folder)
    assert (len(open_folder.state.board.gaps), table_has_changed(open_folder.state)) == (3, False)
    open_folder.undo()
    keep_board(open_folder)
    assert (cell(open_folder, 0, "value"), table_has_changed(open_folder.state)) == (5, False)
