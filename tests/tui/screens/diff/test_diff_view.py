"""The current diff in the app, and its record form."""

import pytest

from tests.engine.checks.repositories import Repo, skill_path, stack_files
from tests.tui.driver import after, drive, make_app
from trimtab.app_model.diff import RECORDS


@pytest.mark.parametrize(
    ("steps", "size"),
    [((), (80, 24)), (("G",), (160, 48)), (("a", "type:One writer"), (80, 24)), (("G", "enter"), (80, 24))],
    ids=["violation", "wide", "form", "explained"],
)
def test_the_demo_has_a_diff_to_show(steps, size, demo, snap):
    assert snap(make_app(demo, "diff"), *steps, size=size)


def test_nothing_has_changed(tmp_path, snap):
    assert snap(make_app(Repo(tmp_path, stack_files()).root, "diff"), "a")


def test_outside_git(tmp_path, snap):
    assert snap(make_app(tmp_path, "diff"))


def test_a_record_from_the_plan_screen_clears_the_check_and_can_be_undone(demo):
    async def flow(driver):
        await driver.play("D")
        assert "✗ FAILS" in driver.text and "+ - Only the ledger service writes" in driver.text
        await driver.play("a", "tab", "tab", "tab", "tab", "right", "enter")
        assert "✓ PASSES" in driver.text and len(driver.state.names(RECORDS)) == 1
        await driver.play("u")
        assert "✗ FAILS" in driver.text
        await driver.play("escape")
        return driver.app.current

    assert drive(make_app(demo, "plan"), flow) == "plan"


def test_the_form_asks_what_the_diff_needs_and_its_record_passes_in_ci(tmp_path):
    repo = Repo(tmp_path, stack_files(8, 1)).modify("leaf-0")
    repo.edit(skill_path("fact-check"), "---\n\n", "allowed-tools: Bash\n---\n\n").commit()

    async def flow(driver):
        await driver.play("B", "type:HEAD~1", "enter", "a", *["tab"] * 5, *["right", "tab"] * 4, "enter")
        assert "accepting a violation takes a reason" in driver.text
        await driver.play("type:one fix", "enter")
        assert "! PASSES" in driver.text

    drive(make_app(repo.root, "diff"), flow)
    (left,) = repo.check(base="HEAD~1").violations
    assert "accepted by Ada: one fix" in left.message


def test_a_tiny_pane_survives(demo):
    assert "FAILS" in after(make_app(demo, "diff"), "down", "a", "escape", size=(20, 5))
