import errno
import os
import re
from collections import Counter
from pathlib import Path

import pytest

import trimtab_tui
from tests.tui.driver import after, drive, make_app
from trimtab.app_model.open_path import open_path
from trimtab.app_model.preferences import Preferences, load_preferences
from trimtab.errors import InputError
from trimtab.ranking import board_edits
from trimtab_tui.actions import action_table
from trimtab_tui.screens import SCREENS
from trimtab_tui.screens.gaps.view import GapsView


def first_score(folder):
    return open_path(folder).state.board.gaps[0].scores["importance"]


def someone_scores(folder, value):
    open_folder = open_path(folder)
    open_folder.edit(
        "score",
        *open_folder.state.put_board(board_edits.with_score(open_folder.state.board, 0, "importance", value)),
    )
    open_folder.sync()


@pytest.fixture
def full_disk(monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda driver: monkeypatch.setattr(os, "fsync", full)


def test_every_action_has_a_method_and_no_scope_uses_a_key_twice():
    source = "".join(path.read_text() for path in Path(trimtab_tui.__file__).parent.rglob("*.py"))
    methods = set(re.findall(r"def action_(\w+)", source))
    for scope, actions in action_table().items():
        assert {action.name for action in actions} <= methods, scope
        assert max(Counter(key for action in actions for key in action.keys).values(), default=1) == 1, scope


def test_every_screen_opens_in_a_tiny_pane_and_in_an_empty_folder(demo, tmp_path):
    async def visit(driver):
        seen = []
        for name in SCREENS:
            driver.app.go(name)
            await driver.press("down", "?", "escape")
            seen.append(driver.app.current)
        return seen

    (tmp_path / "empty").mkdir()
    assert len(drive(make_app(demo), visit, size=(20, 5))) == len(SCREENS)
    assert len(drive(make_app(tmp_path / "empty"), visit)) == len(SCREENS)
    assert list((tmp_path / "empty").iterdir()) == []


def test_the_palette_runs_an_action_and_goes_to_a_screen(demo):
    app = make_app(demo)
    after(app, "type::delete this\n:go to rules\n")
    assert (len(app.open_folder.state.board.gaps), app.current) == (9, "rules")


def test_a_rebound_key_works_and_shows_in_the_footer(demo):
    app = make_app(demo, preferences=Preferences(keys={"gaps": {"add": "+"}}))
    text = after(app, "a", "type:+New\n")
    assert "+ add" in text and app.open_folder.state.board.gaps[-1].title == "New"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('keys.gaps.ad = "x"', "Did you mean gaps.add?"),
        ("keys.gaps.add = 3", "not a key"),
        ('keys.gaps.add = "A"', "also the key of"),
        ('theme = "pink"', "dark or light"),
    ],
)
def test_bad_settings_are_refused_by_key(demo, text, says):
    (demo / "settings.toml").write_text(text)
    with pytest.raises(InputError, match=re.escape(says)):
        make_app(demo, preferences=load_preferences(demo / "settings.toml"))


def test_read_only_says_why_an_edit_cannot_run(demo):
    text = after(make_app(demo, read_only=True), "1")
    assert "only follows along" in text and first_score(demo) == 5


def test_a_fault_opens_a_dialog_and_the_app_goes_on(demo, monkeypatch, tmp_path):
    monkeypatch.setattr(GapsView, "action_sort", lambda self: 1 / 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    after(make_app(demo, debug=False), "s", "w", "escape", "1")
    assert "ZeroDivisionError" in next(tmp_path.glob("trimtab-*.txt")).read_text()
    assert first_score(demo) == 1


def test_a_conflict_is_put_to_the_person(demo):
    def shown(driver):
        assert "yours 1, theirs 2" in driver.text and "NOT SAVED" in driver.text

    text = after(make_app(demo), lambda _: someone_scores(demo, 2), "1", shown, "m")
    assert first_score(demo) == 1 and "NOT SAVED" not in text


def test_a_full_disk_keeps_the_edit_and_quitting_asks(demo, full_disk, monkeypatch, tmp_path):
    def asked(driver):
        assert "Some edits are not saved" in driver.text and driver.app.is_running

    elsewhere = ("e", lambda _: monkeypatch.undo(), f"type:{tmp_path}/copy\n")
    after(make_app(demo), full_disk, "1", "escape", "q", asked, "n", *elsewhere)
    assert first_score(tmp_path / "copy") == 1


def test_ascii_drawing_has_no_other_character(demo):
    text = after(make_app(demo, preferences=Preferences(ascii=True)), "enter")
    assert text.isascii() and "+-" in text and "?" not in text.replace("? help", "")


def test_a_stale_result_is_dropped(demo):
    async def flow(driver):
        results = []
        for number in range(3):
            driver.app.view.derive("sum", (number,), lambda _, n=number: n, results.append)
        await driver.settle()
        return results

    assert drive(make_app(demo), flow) == [2]


@pytest.mark.parametrize("steps", [("?",), (":",)], ids=["help", "palette"])
def test_looks(snap, demo, steps):
    assert snap(make_app(demo), *steps)


def test_looks_light(snap, demo):
    assert snap(make_app(demo, preferences=Preferences(theme="light")))


def test_looks_with_an_error(snap, demo):
    (demo / ".trimtab/rules.toml").write_text("tiers.T3.from = 1")
    assert snap(make_app(demo))


def test_looks_with_a_conflict(snap, demo):
    assert snap(make_app(demo), lambda _: someone_scores(demo, 2), "1")


def test_looks_with_a_full_disk(snap, demo, full_disk, monkeypatch):
    assert snap(make_app(demo), full_disk, "1")


def test_looks_with_a_changed_table(snap, tmp_path):
    table = tmp_path / "plan.csv"
    table.write_text("gap,importance,ease\nweight,0.5,0.5\nA,1,2\nB,3,4\n")
    someone_scores(table, 5)
    table.write_text(table.read_text() + "C,2,2\n")
    assert snap(make_app(table))
