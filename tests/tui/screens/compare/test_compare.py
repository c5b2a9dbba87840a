"""The flows of the Compare screen. `type:` sends keys with no wait between them, and a line feed is Enter."""

import re

import pytest
from pytest import approx

from tests.tui.driver import after, drive, make_app
from trimtab.api.judge import Answer
from trimtab.app_model.comparisons import SHEETS, Preference
from trimtab.app_model.judgments import JUDGMENTS, tie_break

TABLE = "gap,value,ease,fit\nweight,.5,.25,.25\nsearch,5,2,3\nexport,3,4,4\n[b]a[/]dge,2,2,2\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "backlog.csv").write_text(TABLE)
    return tmp_path / "backlog.csv"


def stored(table, kind):
    """What a fresh start finds on disk."""
    return list(make_app(table, "compare").open_folder.state.all(kind).values())


def test_two_gaps_are_left_resumed_and_kept_as_the_tie_break(table, rules):
    after(make_app(table, "compare"), "enter", "type:b7wUsers ask\na", "right", "left", "left", "escape")
    [stored_judgment] = stored(table, JUDGMENTS)
    assert stored_judgment.answers == (Answer("value", "export", 7, "Users ask"), Answer("ease", "search", 3))
    assert (stored_judgment.person, stored_judgment.outcome) == ("Ada", None)

    async def resume(driver):
        assert re.search(r"value: 5 +│ value: 3\b", driver.text)
        await driver.play("enter", "enter")
        assert "Which is better on fit?" in driver.text and "Answer first" in driver.text
        await driver.play("s")
        assert "Still to answer: fit" in driver.text
        await driver.play("enter", "space", "<")
        assert "search is slightly better" in driver.text
        await driver.play("s")
        assert "export is preferred" in driver.text and "goes against the board's totals" in driver.text
        await driver.play("e", "ctrl+u", "type:We promised it.\n\n")
        assert "Kept as the tie-break" in driver.text

    drive(make_app(table, "compare"), resume)
    kept = tie_break(stored(table, JUDGMENTS), "backlog.csv", "search", "export", rules)
    assert (kept.preferred, kept.label, kept.rationale) == ("export", "moderate", "We promised it.")
    assert table.read_text() == TABLE


def test_it_never_ends_on_a_tie(table):
    async def flow(driver):
        await driver.play("type:cdge\n\n1\n1\n1\n\n")
        assert "never ends on a tie" in driver.text and "[b]a[/]dge" in driver.text
        await driver.play("a", "enter")
        assert "[b]a[/]dge over export" in driver.text
        await driver.play("G", "d")
        assert not driver.state.all(JUDGMENTS)
        await driver.play("u")

    drive(make_app(table, "compare"), flow)
    assert stored(table, JUDGMENTS)[0].outcome.preferred == "[b]a[/]dge"


def test_an_incomplete_gap_leads_to_its_record(demo):
    (demo / ".trimtab/rules.toml").write_text('board.required_fields = ["id", "title", "assets"]')

    async def flow(driver):
        await driver.play("type:ceditor\n\n")
        assert "Prompts for the editor lacks its assets" in driver.text
        await driver.play("e")

    board = demo / ".trimtab/boards/main.toml"
    head, mark, rest = board.read_text().partition("[gaps.editor-prompts]")
    board.write_text(head + mark + rest.replace("\nassets = [", "\n# assets = [", 1))
    app = make_app(demo, "compare")
    drive(app, flow)
    assert app.current == "gaps"


def test_weights_are_revised_with_one_key_applied_and_undone(table):
    async def flow(driver):
        await driver.play("type:w3\n3\n")
        assert "not yet tested" in driver.text
        await driver.play("type:9\n")
        assert "The answers conflict" in driver.text and "Press a number" in driver.text
        await driver.play("1")
        assert "The answers fit together" in driver.text
        await driver.play("a")
        weights = {c.name: c.weight for c in driver.state.board.criteria}
        assert weights == approx(driver.app.dialog.survey.priorities.weights)
        await driver.play("u")
        assert [c.weight for c in driver.state.board.criteria] == [0.5, 0.25, 0.25]

    drive(make_app(table, "compare"), flow)
    assert sum(bool(answer.earlier) for answer in stored(table, SHEETS)[0].answers.values()) == 1


def test_going_back_changing_and_skipping_pairs(table):
    async def flow(driver):
        await driver.play("type:r3\n<")
        assert "You answered: A over B by 3" in driver.text
        await driver.play("type:b\nxx")
        assert "No order yet" in driver.text and "export ≥ search" in driver.text
        await driver.play("type:c\n5\n")
        assert "No order yet" in driver.text
        await driver.play("enter")
        assert "Question 2 of at most 3" in driver.text

    drive(make_app(table, "compare"), flow)
    earlier = ("search over export by 3", "export over search by 3")
    assert list(stored(table, SHEETS)[0].answers.values()) == [
        Preference("export", "search", 5, earlier=earlier)
    ]


def test_people_answer_apart_and_are_combined(table):
    text = after(make_app(table, "compare"), "type:w3\n3\nq@Bo\nwb3\ns@", size=(100, 40))
    assert sorted(sheet.person for sheet in stored(table, SHEETS)) == ["Ada", "Bo"]
    assert "Ada and Bo disagree" in text and "value over ease: Ada 3, Bo 1/3" in text
    following = after(make_app(table, "compare", read_only=True), "w", "a", size=(100, 40))
    assert "Ada and Bo disagree" in following and "only follows along" in following


def test_a_click_moves_the_slider_and_a_tiny_pane_is_survived(table):
    async def flow(driver):
        await driver.play("enter")
        await driver.pilot.click(driver.app.dialog.question, offset=(55, 2))
        await driver.settle()
        assert "export is clearly better" in driver.text
        await driver.pilot.resize_terminal(20, 5)
        await driver.play("type:\n1\n1\n\nr3\n3\ns")
        assert len(driver.state.all(SHEETS)) == len(driver.state.all(JUDGMENTS)) == 1

    drive(make_app(table, "compare"), flow)


def test_answers_follow_a_criterion_that_is_renamed_on_the_gaps_screen(table):
    after(make_app(table, "compare"), "type:\n3\nqw3\nq[we", "ctrl+u", "type:worth\n")
    assert stored(table, JUDGMENTS)[0].answers == (Answer("worth", "search", 3),)
    assert list(stored(table, SHEETS)[0].answers.values()) == [Preference("worth", "ease", 3)]
