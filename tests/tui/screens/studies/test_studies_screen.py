import threading

import pytest

from tests.engine.studies.builders import LAUNCH, WORKED_TABLE
from tests.tui.driver import after, drive, make_app
from trimtab.api.assess import assess
from trimtab.app_model import studies

FORMULA = ("a", "f", "type:Launch\tusers * price - cost\n")
INPUTS = "type:100\t75 to 140\t10\tfixed\t700\t900"


@pytest.fixture
def demo(demo):
    """Few resamples, as no screen here shows a Sobol interval."""
    (demo / ".trimtab/rules.toml").write_text("studies.uncertainty.resamples = 2\n")
    return demo


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".trimtab/studies").mkdir(parents=True)
    (tmp_path / ".trimtab/studies/launch.toml").write_text(f"format = 1\n{LAUNCH}")
    return tmp_path


def seen_after(app, *groups, size=(80, 24)):
    """The screen's text, on one line, after each group of steps."""

    async def flow(driver):
        texts = []
        for steps in groups:
            await driver.play(*steps)
            texts.append(" ".join(driver.text.replace("▐", " ").split()))
        return texts

    return drive(app, flow, size)


@pytest.mark.parametrize(
    "steps",
    [(), ("right",), ("down",), ("down", "down"), ("end", "enter"), ("end", "e")],
    ids=["tornado", "map", "rank_shares", "forest", "explanation", "change_form"],
)
def test_the_demo(snap, demo, steps):
    assert snap(make_app(demo, "studies"), *steps)


def test_wide(snap, demo):
    assert snap(make_app(demo, "studies"), size=(160, 48))


@pytest.mark.parametrize(
    "steps",
    [(), ("a",), (*FORMULA, "type:100\tlots\n"), ("a", "a", "type:\tWe can launch\tchurn, audit\n")],
    ids=["empty", "kinds", "inputs_with_an_error", "challenges"],
)
def test_a_new_folder(snap, tmp_path, steps):
    assert snap(make_app(tmp_path, "studies"), *steps)


@pytest.mark.parametrize(
    "steps",
    [("left",), ("left", "left"), ("right", "right"), ("e",), ("D",), ("a", "r"), ("a", "t"), ("a", "a")],
    ids=["scenarios", "tables", "findings", "formula", "decision", "ranking", "trials", "assumptions"],
)
def test_views_and_forms(snap, folder, steps):
    assert snap(make_app(folder, "studies"), *steps)


def test_a_damaged_study(snap, folder):
    (folder / ".trimtab/studies/launch.toml").write_text("format = 1\n[axes.users]\nlwo = 1\n")
    assert snap(make_app(folder, "studies"))


def test_a_formula_is_made_in_a_form_and_an_edit_says_what_it_did(tmp_path):
    app = make_app(tmp_path, "studies")
    made, edited, undone = seen_after(
        app, (*FORMULA, INPUTS, "enter"), ("e", "enter", "type:\t60 to 140\n"), ("u",)
    )
    assert "SENSITIVE" in made
    assert "users changes that alone" in edited
    assert "Since the saved run: The fragility index went from 0.4545 to 0.5714." in edited
    assert "Since the saved run" not in undone
    assert assess(tmp_path / ".trimtab/studies/launch.toml").fragility_index == pytest.approx(25 / 55)


def test_a_bad_formula_stays_in_its_form_and_a_closed_second_page_loses_nothing(tmp_path):
    bad, again = seen_after(
        make_app(tmp_path, "studies"), ("a", "f", "type:\tusers *\n"), ("type: price\n", "escape", "a", "f")
    )
    assert "the formula ends where a number or a name should be" in bad
    assert "users * price" in again
    assert not (tmp_path / ".trimtab").exists()


def test_the_other_kinds_are_made_in_forms(tmp_path):
    (tmp_path / "plain.csv").write_text(WORKED_TABLE)
    (tmp_path / "trials.csv").write_text("study,yi,vi\nA,0.1,0.01\nB,0.3,0.01\n")
    board, stated, trials, change = seen_after(
        make_app(tmp_path / "plain.csv", "studies"),
        ("a", "enter", "enter"),
        ("a", "a", "type:\tWe can launch\tchurn, audit\n", "type:It doubles\t", "right", "enter"),
        ("a", "t", "type:\ttrials.csv\n"),
        ("a", "c", "type:\t\t5\n"),
    )
    assert "STABLE gap_001 leads" in board
    assert '"We can launch" holds, but churn changes that alone' in stated
    assert "The pooled effect of 2 studies is 0.2 " in trials
    assert "5 × 0.6 modification × 1.0 neutral = 3.0" in change
    assert "The strongest axis is magnitude" in change


def test_saving_an_untouched_form_changes_nothing(demo):
    app = make_app(demo, "studies")
    after(app, "e", "enter", "enter", "down", "e", "enter", "down", "e", "enter")
    assert not app.open_folder.state.edited


def test_filter_explain_decide_save_and_delete(folder):
    found, explained, decided, deleted = seen_after(
        make_app(folder, "studies"),
        ("/", "type:75 cost\n"),
        ("enter",),
        ("escape", "escape", "D", "type:Ask sales\tBo\n", "S", "left", "left"),
        ("d",),
    )
    assert "users=75 & cost=900" in found
    assert "users=140" not in found
    assert "It changes the conclusion" in explained
    assert "Ask sales (Bo, 2026-03-02)" in decided
    assert "Nothing differs from the last saved run" in decided
    assert "Would your conclusion survive" in deleted
    assert not list(folder.glob(".trimtab/*/launch.toml"))


def test_a_long_run_shows_a_count_and_can_be_cancelled(folder, monkeypatch):
    slow, run = threading.Event(), studies.run_stored

    def run_slowly(study, state, progress):
        while slow.is_set():
            progress(1200, 5000)
            threading.Event().wait(0.01)
        return run(study, state, progress)

    async def flow(driver):
        slow.set()
        driver.send("r")
        await driver.until(lambda: "1,200" in driver.text)
        running = driver.text
        await driver.press("escape")
        cancelled = driver.text
        slow.clear()
        await driver.press("r")
        return running, cancelled, driver.text

    monkeypatch.setattr(studies, "run_stored", run_slowly)
    running, cancelled, again = drive(make_app(folder, "studies"), flow)
    assert "1,200/5,000" in running
    assert "The run was cancelled" in cancelled
    assert "SENSITIVE" in again


def test_every_view_survives_a_tiny_pane(demo):
    steps = [*["right"] * 5, "down", "right", "down", "tab", "right"]
    assert "Does" in after(make_app(demo, "studies"), *steps, size=(20, 12))


def test_a_click_opens_a_view(folder):
    async def flow(driver):
        await driver.pilot.click("#views", offset=(13, 0))
        await driver.settle()
        return driver.text

    assert "[Maps]" in drive(make_app(folder, "studies"), flow)
