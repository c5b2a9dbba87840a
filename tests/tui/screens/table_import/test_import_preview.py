import shutil
import threading

import pytest

from tests.engine.tables.builders import SAMPLES, ranked
from tests.tui.driver import after, drive, make_app
from trimtab.api.inputs.tables import TableOptions
from trimtab.app_model.table_import import Importer

AMBIGUOUS = "Laptop,Weight,Battery\nAir,2,9\nPro [b],3,7\n"


@pytest.fixture
def table(tmp_path, monkeypatch):
    """A sample, or some text, under a name without the temporary folder in it."""
    monkeypatch.chdir(tmp_path)

    def make(name, text=None):
        if text is None:
            return shutil.copy(SAMPLES / name, name)
        (tmp_path / name).write_text(text)
        return name

    return make


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
def test_snapshot(snap, table, size):
    assert snap(make_app(table("same-in-a-document.md")), "i", *["down"] * 5, "right", size=size)


def test_snapshot_of_a_problem(snap, table):
    assert snap(make_app(table("bad-typo.csv")), "i")


def test_snapshot_of_a_refusal(snap, table):
    assert snap(make_app(table("laptops.csv", AMBIGUOUS)), "i")


def test_a_cost_becomes_a_benefit(table, rules):
    app = make_app(table("words.md"))
    after(app, "i", *["down"] * 5, "right", "enter")
    order = [gap for gap, _ in ranked(app.open_folder.state.board, rules)]
    assert order == ["Rewrite the parser", "Cache lookups", "New icons"]


def test_the_verdict_leads_with_the_other_reading_of_effort_until_it_is_settled(table):
    table("bare.csv", "Feature,Impact,Effort\nA,5,5\nB,4,1\n")
    assert "if lower is, B leads" in after(make_app("bare.csv", screen="stability"))
    assert "! Effort was read as higher is better; if lower is" in after(make_app("bare.csv"))
    assert "if lower" not in after(make_app("bare.csv"), "i", *["down"] * 4, "right", "enter")


def test_an_ambiguous_table_opens_once_it_is_settled(table):
    app = make_app(table("laptops.csv", AMBIGUOUS))
    assert "Pro [b]" in after(app, "i", "enter", "down", "right", "enter")
    assert app.open_folder.state.board.columns == ("Weight", "Battery")


def test_one_escape_loses_no_correction(table):
    steps = ("i", *["down"] * 5, "right", "escape")
    assert "Not used yet" in after(make_app(table("words.md")), *steps)
    app = make_app("words.md")
    after(app, *steps, "escape", size=(20, 5))
    assert app.open_folder.state.board.criteria[-1].cost


@pytest.mark.parametrize("name", ["same-transposed.csv", "same-in-a-document.md", "rice.md"])
def test_every_setting_goes_round_and_comes_back(rules, name):
    importer = Importer(SAMPLES / name, rules)
    first = importer.preview(TableOptions())
    for setting in first.settings:
        now, seen = setting, []
        for _ in setting.choices:
            preview = importer.preview(now.step(1))
            now = next(other for other in preview.settings if other.key == setting.key)
            seen.append(now.value)
        assert sorted(seen) == sorted(setting.choices)
        assert preview.reading == first.reading


def test_the_encodings_on_offer_are_a_rule(rules_with):
    preview = Importer(SAMPLES / "plain.csv", rules_with('tables.other_encodings = ["koi8_r"]')).preview(
        TableOptions()
    )
    assert "koi8_r" in preview.settings[-1].choices


def test_keys_are_answered_while_the_table_is_read_and_changes_wait_their_turn(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("gap,a,b\nweight,.5,.5\nx,1,2\ny,3,1\n")
    may_read, read = threading.Event(), Importer.preview
    monkeypatch.setattr(Importer, "preview", lambda *given: may_read.wait() and read(*given))

    async def flow(driver):
        driver.send("i")
        await driver.until(lambda: "Reading the table…" in driver.text)
        may_read.set()
        await driver.settle()
        await driver.press("down", "down", "down")
        may_read.clear()
        for key in ("right", "down", "right", "enter"):
            driver.send(key)
        await driver.until(lambda: "reading…" in driver.text and " 5 of " in driver.text)
        may_read.set()
        await driver.settle()
        return [criterion.cost for criterion in driver.state.board.criteria]

    assert drive(make_app(tmp_path / "t.csv"), flow) == [True, True]


def test_a_size_for_a_budget_and_a_doubtful_cost_are_shown_as_that(table):
    app = make_app(
        table("issues.csv", "ID,Title,Status,Estimate,Impact,Risk\n1,A,Todo,3,5,5\n2,B,Todo,1,4,1\n")
    )
    text = after(app, "i", size=(120, 36))
    assert "a size, for a budget" in text and "divides" not in text
    assert "Is lower better for Risk?" in text
