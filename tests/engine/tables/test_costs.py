"""Columns that are headed like costs."""

import pytest

import trimtab
from tests.engine.tables.builders import ranked
from trimtab.ranking.perturbation import perturb_board
from trimtab.storage.boards import BOARDS
from trimtab.storage.store import Store
from trimtab.tables.options import TableOptions


def table(heading, low, high):
    return f"Feature,User Impact,{heading}\nA,High,{high}\nB,High,{low}\n"


@pytest.mark.parametrize(
    "column",
    [
        ("Effort", "Low", "High"),
        ("Dev effort", "S", "XL"),
        ("Price", "$5", "$9"),
        ("Cost", "2d", "4d"),
        ("Effort (days)", "2", "4"),
    ],
)
def test_amounts_under_such_a_heading_are_a_cost_unless_a_flag_says_otherwise(read, rules, column):
    reading = read(table(*column))
    assert ranked(reading.board, rules)[0][0] == "B"
    assert any("--benefit" in note for note in reading.notes)
    assert ranked(read(table(*column), benefit=(column[0],)).board, rules)[0][0] == "A"


@pytest.mark.parametrize(
    "column",
    [
        ("Cost control", "Low", "High"),
        ("Risk reduction", "Low", "High"),
        ("Price", "Poor", "Excellent"),
        ("Cost", "★", "★★★"),
        ("Effort ↑", "Low", "High"),
        ("Effort", "2", "4"),
    ],
)
def test_anything_else_stays_a_benefit(read, rules, column):
    assert ranked(read(table(*column)).board, rules)[0][0] == "A"


BARE = "Feature,Impact,Effort\nA,5,5\nB,4,1\n"
WARNING = (
    "Effort was read as higher is better; if lower is, B leads. "
    "Say which with --cost Effort or --benefit Effort."
)


def test_the_other_reading_is_said_first_only_where_it_matters(read, rules):
    def warnings(text, **options):
        return perturb_board(read(text, **options).board, rules).warnings

    assert warnings(BARE) == [WARNING]
    assert not warnings(BARE, benefit=("effort",))
    assert not warnings(BARE.replace("Effort", "Effort ↑"))
    assert not warnings("Feature,Impact,Effort\nA,5,3\nB,1,2\n")
    (warning,) = warnings("Feature,Impact,Effort\nA,5,3\nB,4,3\nC,1,5\nD,2,2\n")
    assert "the top 3 are A, B and D" in warning


@pytest.mark.parametrize("settled", [(), ("Effort",)])
def test_a_stored_board_and_an_export_keep_whether_it_was_said(read, rules, tmp_path, settled):
    Store(tmp_path, rules).save(BOARDS, "main", read(BARE, benefit=settled).board, base=None)
    assert "format = 1" in (tmp_path / BOARDS.path("main")).read_text()
    assert not trimtab.export(tmp_path, output=tmp_path / "again.csv").notes
    for source in (tmp_path, tmp_path / "again.csv"):
        assert trimtab.perturb_files(source).warnings == ([] if settled else [WARNING])
        assert list(trimtab.assess(source).warnings) == ([] if settled else [WARNING])
        for flag in ("cost", "benefit"):
            assert not trimtab.perturb_files(source, options=TableOptions(**{flag: ("Effort",)})).warnings


def test_a_pick_says_what_the_other_reading_does_to_its_set(tmp_path):
    (path := tmp_path / "bare.csv").write_text(BARE)
    assert "if lower is, the set has B in place of A." in trimtab.pick(path, budget={"count": 1}).summary
    assert not trimtab.pick(path, budget={"count": 2}).lead_warnings
    assert not trimtab.pick(path, budget={"Effort": 5}).lead_warnings


def test_a_column_cannot_be_both(refusal):
    assert "a cost and as a benefit" in refusal(table("Effort", 1, 2), cost=("Effort",), benefit=("Effort",))
