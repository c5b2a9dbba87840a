"""The loop on the Gaps screen: finding, gap, change, plan."""

import shutil

import pytest

from tests.tui.driver import after, make_app
from trimtab.app_model.open_path import open_path
from trimtab.ranking.board import IntendedChange
from trimtab.storage.plans import PLANS


def stored(path):
    return open_path(path).state


def row(text, name):
    return next(line for line in text.splitlines() if name in line).strip("┃ ").split()


@pytest.fixture
def no_board(demo):
    shutil.rmtree(demo / ".trimtab")
    return demo


def test_one_key_makes_a_gap_of_a_finding_and_never_a_second(demo):
    text = after(make_app(demo, "health"), "g", "g")
    assert "It is already a gap" in text
    assert [gap.title for gap in stored(demo).board.gaps[10:]] == ["Relink logs-search"]


def test_rows_show_gate_and_sessions_and_one_key_plans_the_best_session(demo):
    def shown(driver):
        assert (
            row(driver.text, "Split the repo")[-1] == "6"
            and "Halt: 6 sessions and an approval." in driver.text
        )
        assert (
            row(driver.text, "Evals for")[-2:] == ["1", "today"]
            and "Prove the ledger balances" in driver.text
        )
        assert "First place costs 6 sessions and an approval; second and third both fit today." in driver.text

    after(make_app(demo), shown, "T")
    (plan,) = (plan for plan in stored(demo).all(PLANS).values() if "cite-logs" in plan.gaps)
    assert plan.gaps == ("routing-evals", "cite-logs") and len(plan.sessions) == 1


def test_a_gap_without_a_change_is_asked_for_one_on_its_way_to_a_plan(demo):
    def previewed(driver):
        assert "Proceed: 1 session." in driver.text

    text = after(make_app(demo), "type:aShorten it\n", "p", "type:log-se\n", previewed, "enter")
    assert stored(demo).board.gaps[-1].changes == (IntendedChange("change", "log-search", "modification"),)
    assert "CHANGE log-search" in text


def test_sessions_as_a_criterion_are_live_and_cannot_be_typed_over(demo):
    def refused(driver):
        assert driver.state.board.gaps[0].scores["sessions"] == 6 and "is computed from" in driver.text

    def recomputed(driver):
        assert driver.state.board.gaps[0].scores["sessions"] == 1

    after(make_app(demo), "$", "2", refused, "m", "type:hhh\n", recomputed)


def test_a_stack_without_a_board_gets_one_from_its_findings(no_board):
    text = after(make_app(no_board), "f")
    assert "only suggested" in text and "(agreement τ " in text and len(stored(no_board).board.gaps) == 8


def test_planning_from_a_table_without_a_stack_says_why_not(tmp_path):
    (tmp_path / "t.csv").write_text("gap,a,b\nx,1,2\ny,3,1\n")
    assert "This needs a stack" in after(make_app(tmp_path / "t.csv"), "p")


def test_looks_with_findings_on_offer(snap, no_board):
    assert snap(make_app(no_board))


@pytest.mark.parametrize("steps", [("m",), ("type:lllll\n",)], ids=["change-form", "cost-explained"])
def test_looks(snap, demo, steps):
    assert snap(make_app(demo), *steps)
