import errno
import os

import pytest

from trimtab.errors import InputError, StorageError
from trimtab.project import opening, rule_changes
from trimtab.project.demo import copy_demo
from trimtab.project.desk import ConflictError
from trimtab.project.opening import open_desk
from trimtab.ranking import editing
from trimtab.tables.options import TableOptions

TABLE = "gap,value,ease\nweight,0.5,0.5\nA,1,2\nB,3,4\n"


@pytest.fixture
def folder(tmp_path):
    return copy_demo(tmp_path / "demo")


def score(desk, index, column, value):
    desk.edit(
        f"score {column}", *desk.state.put_board(editing.with_score(desk.state.board, index, column, value))
    )


def cell(desk, index, column):
    return desk.state.board.gaps[index].scores[column]


def test_an_edit_is_a_new_state_and_reaches_the_disk(folder):
    desk = open_desk(folder)
    before = desk.state
    score(desk, 0, "novelty", 1)
    assert before.board.gaps[0].scores["novelty"] == 4
    assert desk.state.revision > before.revision and desk.state.unsaved
    desk.sync()
    assert not desk.state.unsaved
    assert cell(open_desk(folder), 0, "novelty") == 1


def test_undo_and_redo_keep_what_someone_else_has_done_since(folder):
    mine, theirs = open_desk(folder), open_desk(folder)
    score(mine, 0, "novelty", 1)
    score(theirs, 1, "impact", 1)
    for desk in (mine, theirs, mine):
        desk.sync()
    assert mine.undo() == "score novelty"
    assert (cell(mine, 0, "novelty"), cell(mine, 1, "impact")) == (4, 1)
    mine.redo()
    assert (cell(mine, 0, "novelty"), cell(mine, 1, "impact")) == (1, 1)


def test_undo_does_not_overwrite_someone_elses_later_value(folder):
    mine = open_desk(folder)
    score(mine, 0, "novelty", 1)
    mine.sync()
    theirs = open_desk(folder)
    score(theirs, 0, "novelty", 2)
    theirs.sync()
    mine.sync()
    with pytest.raises(InputError, match="changed that since"):
        mine.undo()
    assert cell(mine, 0, "novelty") == 2


def test_the_rules_say_how_far_undo_reaches(folder):
    (folder / ".trimtab/rules.toml").write_text("workspace.undo_steps = 1")
    desk = open_desk(folder)
    score(desk, 0, "novelty", 1)
    score(desk, 0, "novelty", 2)
    desk.undo()
    with pytest.raises(InputError, match="nothing to undo"):
        desk.undo()


@pytest.mark.parametrize(("side", "expected"), [("mine", 1), ("theirs", 2)])
def test_a_conflict_waits_for_a_choice_and_keeps_all_other_edits(folder, side, expected):
    mine, theirs = open_desk(folder), open_desk(folder)
    score(theirs, 0, "novelty", 2)
    score(theirs, 1, "impact", 1)
    theirs.sync()
    score(mine, 0, "novelty", 1)
    score(mine, 2, "impact", 1)
    mine.sync()
    assert isinstance(mine.state.saving_problem, ConflictError)
    mine.sync(prefer=side)
    for desk in (mine, open_desk(folder)):
        assert [cell(desk, 0, "novelty"), cell(desk, 1, "impact"), cell(desk, 2, "impact")] == [
            expected,
            1,
            1,
        ]
    assert mine.state.saving_problem is None


def test_a_failed_save_keeps_the_edit_for_another_place_or_another_try(folder, tmp_path, monkeypatch):
    def read_only(handle):
        raise OSError(errno.EROFS, "Read-only file system")

    desk = open_desk(folder)
    score(desk, 0, "novelty", 1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", read_only)
        desk.sync()
    assert "read-only" in str(desk.state.saving_problem) and cell(desk, 0, "novelty") == 1
    desk.save_elsewhere(tmp_path / "copy")
    assert cell(open_desk(tmp_path / "copy"), 0, "novelty") == 1
    assert cell(open_desk(desk.rescue()), 0, "novelty") == 1
    with pytest.raises(StorageError, match="already there"):
        desk.save_elsewhere(tmp_path / "copy")
    desk.sync(retry=True)
    assert cell(open_desk(folder), 0, "novelty") == 1


def test_a_follower_sees_each_saved_edit_and_writes_nothing(folder):
    follower, driver = open_desk(folder, read_only=True), open_desk(folder)
    with pytest.raises(InputError, match="--read-only"):
        score(follower, 0, "novelty", 1)
    score(driver, 0, "novelty", 2)
    driver.sync()
    follower.sync()
    assert cell(follower, 0, "novelty") == 2


def test_a_file_that_gets_merge_markers_takes_no_edit_and_returns_when_mended(folder):
    desk, file = open_desk(folder), folder / ".trimtab/boards/main.toml"
    good, board = file.read_text(), desk.state.board
    file.write_text(f"<<<<<<< HEAD\n{good}")
    desk.sync()
    with pytest.raises(InputError, match="merge markers"):
        desk.edit("score", *desk.state.put_board(board))
    file.write_text(good)
    desk.sync()
    assert desk.state.board == board


def test_broken_rules_leave_the_last_good_ones_in_force(folder):
    file = folder / ".trimtab/rules.toml"
    file.write_text("perturbation.step = 0.1")
    desk = open_desk(folder)
    file.write_text("perturbation.step = 'big'")
    desk.sync()
    assert (desk.state.rules.perturbation.step, desk.state.rules_problem.place) == (0.1, "perturbation.step")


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
    desk = open_desk(folder)
    for key, typed in [("tiers.T3.from", "6"), ("gates.halt.from", "8"), ("perturbation.step", "0.1")]:
        desk.edit("change", rule_changes.propose(desk, key, typed).put)
    desk.sync()
    saved = (folder / ".trimtab/rules.toml").read_bytes().decode()
    assert saved.startswith(ending.join(["# Agreed in May.", "[tiers.T3]", "from = 6  # we are small"]))
    rules = open_desk(folder).state.rules
    assert (rules.band("gates", 7.5).name, rules.band("gates", 8).name, rules.perturbation.step) == (
        "decompose",
        "halt",
        0.1,
    )


@pytest.mark.parametrize(
    ("key", "typed", "effect"),
    [
        ("verdicts.stable.from", "0.95", "The verdict: stable (τ 0.91) → sensitive (τ 0.91)"),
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
    desk = open_desk(folder)
    assert effect in rule_changes.effects(desk.state, rule_changes.propose(desk, key, typed).rules)


def test_an_opened_table_is_never_modified_and_nothing_is_written_before_an_edit(tmp_path):
    table = tmp_path / "plan.csv"
    table.write_text(TABLE)
    desk = open_desk(table)
    desk.sync()
    assert list(tmp_path.iterdir()) == [table]
    score(desk, 0, "value", 5)
    desk.sync()
    assert table.read_text() == TABLE
    assert cell(open_desk(table), 0, "value") == 5


def test_flags_that_cannot_shape_the_board_are_not_dropped_in_silence(tmp_path):
    table, options = tmp_path / "plan.csv", TableOptions(cost=("ease",))
    table.write_text(TABLE)
    desk = open_desk(table, options=options)
    assert desk.state.board.criteria[1].cost and not opening.unused_options(desk.state, options)
    score(desk, 0, "value", 5)
    assert "as it was last edited" in opening.unused_options(desk.state, options)
    assert "no table is open" in opening.unused_options(open_desk(tmp_path).state, options)
    assert not opening.unused_options(desk.state, TableOptions())


def test_a_table_that_changed_since_its_last_edit_is_noticed(tmp_path):
    table = tmp_path / "plan (old).csv"
    table.write_text(TABLE)
    desk = open_desk(table)
    score(desk, 0, "value", 5)
    desk.sync()
    assert not opening.table_has_changed(open_desk(table).state)
    table.write_text(TABLE + "C,2,2\n")
    desk = open_desk(table)
    assert opening.table_has_changed(desk.state)
    opening.take_table(desk)
    assert (len(desk.state.board.gaps), opening.table_has_changed(desk.state)) == (3, False)
    desk.undo()
    opening.keep_board(desk)
    assert (cell(desk, 0, "value"), opening.table_has_changed(desk.state)) == (5, False)
