"""Weights as typed, ranges, means and mixed scales, by keys."""

import pytest

from tests.tui.driver import after, make_app
from trimtab.app_model.open_path import open_path

FIVE = "gap,a,b,c,d,e\nA,3,4,5,3,1\nB,5,5,1,1,2\nC,2,3,5,3,3\nD,2,3,4,1,4\n"
MIXED = "gap,value,fit,days (cost)\nweight,0.5,0.35,0.15\nA,5,5,40\nB,1,1,1\nC,3,4,8\nD,4,2,20\nE,2,3,12\n"


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "t.csv").write_text(text)
        return tmp_path / "t.csv"

    return write


def stored(path):
    return open_path(path).state.board


def weights(path):
    return [criterion.weight for criterion in stored(path).criteria]


def test_weights_typed_along_the_row_are_kept(table):
    def halfway(driver):
        assert "0.10 short" in driver.text and "their shares count" in driver.text

    path = table(FIVE)
    text = after(make_app(path), "w", "type:0.3\n0.1\n0.1\n", halfway, "type:0.25\n0.25\n")
    assert weights(path) == [0.3, 0.1, 0.1, 0.25, 0.25]
    assert "short" not in text


def test_weights_that_miss_one_keep_a_commands_gate_until_one_key_scales_them(table, cli):
    path = table(FIVE)
    assert "1.00 over" in after(make_app(path), "w", "type:1.2\n")
    assert "--normalize" in cli("perturb", path.parent / ".trimtab/boards/t.csv.toml").err
    after(make_app(path), "%")
    assert weights(path) == [0.6, 0.1, 0.1, 0.1, 0.1]


@pytest.mark.parametrize(("screen", "shown"), [("stability", "leads"), ("pick", "The best set")])
def test_other_screens_work_by_the_shares(table, screen, shown):
    assert shown in after(make_app(table(MIXED.replace("0.5,", "0.9,")), screen=screen))


def test_digits_advance_among_means_and_a_range_is_typed_and_shown(table):
    path = table("gap,a,b,c\nA,4.5,3.3333,5\nB,1,1.5,2\n")
    text = after(make_app(path), "type:23=2-4\n")
    assert (stored(path).gaps[0].scores, stored(path).gaps[0].ranges) == (
        {"a": 2, "b": 3, "c": 3},
        {"c": (2, 4)},
    )
    assert "2-4" in text


@pytest.mark.parametrize("screen", ["gaps", "stability", "pick"])
def test_mixed_scales_are_said_first_with_the_key_that_mends_them(table, screen):
    def warned(driver):
        assert "! days decides 63%" in driver.text and "scale with F." in driver.text
        assert "is safe" not in driver.text and "stable" not in driver.text.lower().partition("decides")[0]

    def mended(driver):
        assert "decides" not in driver.text

    # A budget on days would take them out of the totals.
    path = table(MIXED + '# trimtab: {"budgets": {"count": 2}}\n')
    after(make_app(path, screen=screen), warned, "F", mended)
    assert stored(path).scaling == "minmax"


@pytest.mark.parametrize("screen", ["gaps", "stability"])
def test_looks_with_mixed_scales_and_ranges(snap, table, screen):
    assert snap(make_app(table(MIXED.replace("D,4,2,20", "D,3-5,2,10..30")), screen=screen))


@pytest.mark.parametrize("screen", ["gaps", "stability"])
def test_a_cost_that_may_be_misread_is_said_in_the_same_place(table, screen):
    text = after(make_app(table("gap,value,Effort\nA,5,5\nB,4,1\nC,1,2\n"), screen=screen))
    assert text.splitlines()[1].startswith(" ! Effort was read as higher is better; if lower is, B leads.")
    assert "--cost" not in text


@pytest.mark.parametrize("screen", ["gaps", "stability", "pick"])
def test_that_warning_outlasts_edits_until_its_way_out_is_taken(table, screen):
    path = table('gap,value,Effort\nA,5,5\nB,4,1\nC,1,2\n# trimtab: {"budgets": {"count": 1}}\n')
    after(make_app(path), "4")
    assert "Say which with w, then e in that column" in " ".join(after(make_app(path, screen=screen)).split())
    after(make_app(path), "right", "w", "e", "enter")
    assert "if lower is" not in after(make_app(path, screen=screen))


def test_points_among_shares_are_kept_with_a_word_on_percentages(table):
    path = table(FIVE)
    assert "30 takes 97% of the weight. For a percentage, type 30%." in after(
        make_app(path), "w", "3", "0", "enter"
    )
    assert weights(path)[0] == 30
    assert "percentage" not in after(make_app(path), "w", "3", "0", "%", "enter")
    assert weights(path)[0] == 0.3


def test_a_study_of_the_board_has_that_warning_too(table):
    app = make_app(table("gap,value,Effort\nA,5,5\nB,4,1\nC,1,2\n"), screen="studies")
    assert "if lower is, B leads" in " ".join(after(app, "a", "enter", "enter").split())
