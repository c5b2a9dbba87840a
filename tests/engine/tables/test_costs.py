"""Columns that are headed like costs."""

import pytest

from tests.engine.tables.builders import ranked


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


def test_the_other_reading_is_said_first_only_where_it_matters(read):
    bare = "Feature,Impact,Effort\nA,5,5\nB,4,1\n"
    assert read(bare).notes[0] == (
        "Effort was read as higher is better; if lower is, B leads. "
        "Say which with --cost Effort or --benefit Effort."
    )
    assert not read(bare, benefit=("effort",)).warnings
    assert not read("Feature,Impact,Effort\nA,5,3\nB,1,2\n").warnings
    (warning,) = read("Feature,Impact,Effort\nA,5,3\nB,4,3\nC,1,5\nD,2,2\n").warnings
    assert "the top 3 are A, B and D" in warning


def test_a_column_cannot_be_both(refusal):
    assert "a cost and as a benefit" in refusal(table("Effort", 1, 2), cost=("Effort",), benefit=("Effort",))
