"""Tables in which one part could be taken for another."""

import pytest

from trimtab.api.inputs.tables import read_table, read_trials, table_kind
from trimtab.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.csv").write_text(text)
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "Name,Fit,Pace,,Criterion,Weight\nx,1,2,,Fit,0.7\ny,3,4,,Pace,0.3\nz,5,1,,,\n",
        "Criterion,Weight,,Name,Fit,Pace\nFit,70%,,x,1,2\nPace,30%,,y,3,4\n,,,z,5,1\n",
        "Name,Fit,Pace,,,,\nx,1,2,,,,\ny,3,4,,,Criterion,Weight\nz,5,1,,,Pace,0.3\n,,,,,Fit,0.7\n",
        "Name,Fit,Pace,,Criterion,Weight,Why\nx,1,2,,Fit,0.7,asked for\ny,3,4,,Pace,0.3,\nz,5,1,,,,\n",
        "Name,Fit,Pace,Criterion,Weight\nx,1,2,Fit,0.7\ny,3,4,Pace,0.3\nz,5,1,,\n",
        "Name,Fit,Pace,,Weights\nx,1,2,,Fit,0.7\ny,3,4,,Pace,0.3\nz,5,1\n",
        "Name,Fit,Pace\nw,0.7,0.3\nx,1,2\ny,3,4\nz,5,1\n",
        "Name,Issue id,Fit (70%),Pace (30%)\nx,10012,1,2\ny,10044,3,4\nz,10051,5,1\n",
    ],
)
def test_weights_beside_the_table_or_under_one_letter(rules, saved, text):
    board = read_table(saved(text), rules=rules).board
    assert {criterion.name: criterion.weight for criterion in board.criteria} == {"Fit": 0.7, "Pace": 0.3}
    assert [(gap.id, *gap.scores.values()) for gap in board.gaps] == [("x", 1, 2), ("y", 3, 4), ("z", 5, 1)]


def test_a_gap_called_w_and_a_column_of_ids(rules, saved):
    reading = read_table(saved("Name,Issue id,Fit,Pace\nw,17,2,3\nx,12,1,2\ny,44,3,4\n"), rules=rules)
    assert ([gap.id for gap in reading.board.gaps], list(reading.board.columns)) == (
        list("wxy"),
        ["Fit", "Pace"],
    )
    assert "Issue id (numbering)" in " ".join(reading.notes)


@pytest.mark.parametrize("headings", ["ai,n1i,ci,n2i", "event.e,n.e,event.c,n.c"])
def test_events_out_of_a_group_are_trials_and_no_board(rules, saved, headings):
    path = saved(f"study,{headings}\nA,1,40,2,36\nB,9,135,23,135\n")
    first = read_trials(path, rules=rules).trials[0]
    assert (table_kind(path, rules=rules), first.tpos, first.tneg, first.cpos, first.cneg) == (
        "trials",
        1,
        39,
        2,
        34,
    )
    with pytest.raises(InputError, match=r"line 3.*B has more events than people"):
        read_trials(saved(f"study,{headings}\nA,1,40,2,36\nB,9,8,23,135\n"), rules=rules)


def test_trials_of_one_author_and_year_are_told_apart_by_their_ids(rules, saved):
    path = saved("id,author,year,yi,vi\n1,Ito,1972,0.1,1\n2,Ito,1972,0.2,1\n3,Ames,1980,0.3,1\n")
    assert [row.name for row in read_trials(path, rules=rules).trials] == [
        "Ito 1972 (1)",
        "Ito 1972 (2)",
        "Ames 1980",
    ]


def test_acceptance_criteria_do_not_turn_a_backlog(read):
    board = read(
        "Story,Acceptance Criteria,Users,Fit\nSearch,Finds by title,5,3\nIcons,All are SVG,2,4\n"
    ).board
    assert (board.columns, [gap.id for gap in board.gaps]) == (("Users", "Fit"), ["Search", "Icons"])
