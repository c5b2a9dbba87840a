"""Weights in groups or under other names, and totals that a table works out itself."""

import pytest
from pytest import approx

from tests.engine.tables.builders import ranked

SCORES = "| Option | Speed | Safety | Hiring | Learning |\n|-|-|-|-|-|\n"
SCORES += "| Go | 4 | 4 | 5 | 4 |\n| Rust | 5 | 5 | 2 | 3 |\n"
INNER = "Group,Criterion,Weight,Go,Rust\nTech,Speed,75,4,5\nTech,Safety,25,4,5\n"
INNER += "Team,Hiring,50,5,2\nTeam,Learning,50,4,3\n"
NESTED = {
    "merged cells": "Group,Group weight,Criterion,Weight,Go,Rust\nTech,60%,Speed,75%,4,5\n,,Safety,25%,4,5\n"
    "Team,40%,Hiring,50%,5,2\n,,Learning,50%,4,3\n,,Total,,4.2,4.0\n",
    "with the products": "Category;Category weight;Criterion;Local weight;Global weight;Go;Rust\n"
    "Tech;0,6;Speed;0,75;0,45;4;5\nTech;0,6;Safety;0,25;0,15;4;5\n"
    "Team;0,4;Hiring;0,5;0,2;5;2\nTeam;0,4;Learning;0,5;0,2;4;3\n",
    "in the names": INNER.replace("Tech", "Tech (60%)").replace("Team", "Team (40%)"),
    "rows that head groups": "Criterion,Weight,Go,Rust\nTech,60,,\nSpeed,75,4,5\nSafety,25,4,5\n"
    "Team,40,,\nHiring,50,5,2\nLearning,50,4,3\n",
    "sums of their criteria": "Criterion,Weight,Go,Rust\nTech,60,,\nSpeed,45,4,5\nSafety,15,4,5\n"
    "Team,40,,\nHiring,20,5,2\nLearning,20,4,3\n",
    "criteria as columns": "gap,Speed,Safety,Hiring,Learning\ngroup,Tech,Tech,Team,Team\n"
    "group weight,0.6,0.6,0.4,0.4\nweight,0.75,0.25,0.5,0.5\nGo,4,4,5,4\nRust,5,5,2,3\n",
    "above the headings": ",Tech (60%),,Team (40%),\n"
    "gap,Speed (75%),Safety (25%),Hiring (50%),Learning (50%)\n"
    "Go,4,4,5,4\nRust,5,5,2,3\n",
    "the groups' in another table": "Group,Weight\nTech,60\nTeam,40\n\n" + INNER,
    "all in another table": "| Category | Category weight | Metric | Metric weight |\n|-|-|-|-|\n"
    "| Tech | 60 | Speed | 0.75 |\n| | | Safety | 0.25 |\n"
    "| Team | 40 | Hiring | 0.5 |\n| | | Learning | 0.5 |\n"
    "\n# Scores\n\n" + SCORES,
}


@pytest.mark.parametrize("layout", NESTED)
def test_a_criterions_weight_is_the_product(read, rules, layout):
    board = read(NESTED[layout]).board
    assert {c.name: c.weight for c in board.criteria} == approx(
        {"Speed": 0.45, "Safety": 0.15, "Hiring": 0.2, "Learning": 0.2}
    )
    assert ranked(board, rules) == [("Go", 4.2), ("Rust", 4)]


def test_normalize_scales_inside_each_group_first(read, refusal, rules):
    points = NESTED["in the names"].replace(",75,", ",3,").replace(",25,", ",1,")
    assert "the weights inside Tech sum to 4" in refusal(points)
    assert ranked(read(points, normalize=True).board, rules) == [("Go", 4.2), ("Rust", 4)]


def test_groups_without_weights_are_equal_only_when_asked(read, refusal, rules):
    assert "the groups have none" in refusal(INNER)
    assert ranked(read(INNER, normalize=True).board, rules) == [("Go", 4.25), ("Rust", 3.75)]


@pytest.mark.parametrize("label", ["Weighted score out of 5", "Bottom line"])
def test_a_row_with_the_sum_of_the_weights_holds_totals(read, rules, label):
    table = (
        f"Group,Criterion,Weight,Go,Rust\nTech,Speed,70,4,4.7\nTeam,Hiring,30,5,2\nAll,{label},100,4.3,3.9\n"
    )
    for normalize in (False, True):
        assert [c.weight for c in read(table, normalize=normalize).board.criteria] == [0.7, 0.3]


def test_each_group_may_end_in_its_total(read):
    board = read(
        "Criterion,Weight,Go,Rust\nSpeed,30,4,5\nSafety,20,4,5\nTech total,50,4,5\n"
        "Hiring,50,5,2\nSubtotal,50,5,2\nTotal,100,4.5,3.5\n"
    ).board
    assert [criterion.weight for criterion in board.criteria] == [0.3, 0.2, 0.5]


def test_a_criterion_may_weigh_as_much_as_the_rest(read):
    table = "Criterion,Weight,Go,Rust\nSpeed,25,4,5\nHiring,25,5,2\nOverall quality,50,1,5\n"
    assert [c.weight for c in read(table).board.criteria] == [0.25, 0.25, 0.5]


def document(first, second):
    return (
        f"| Criterion | Weight |\n|-|-|\n| {first} | 60% |\n| {second} | 40% |\n\n# Scores\n\n"
        "| Option | Maintenance | Time |\n|-|-|-|\n| A | 5 | 1 |\n| B | 2 | 5 |\n"
    )


def test_headings_may_shorten_the_names_of_the_weights(read, rules):
    board = read(document("Ease of maintenance", "Time to market"), "a.md").board
    assert ranked(board, rules) == [("A", 3.4), ("B", 3.2)]


@pytest.mark.parametrize("names", [("Upkeep", "Speed"), ("Maintenance time", "Time to market")])
def test_weights_that_cannot_be_matched_are_refused(read, refusal, rules, names):
    assert "--weights" in refusal(document(*names), "a.md")
    board = read(document(*names), "a.md", weights={"Maintenance": 0.6, "Time": 0.4}).board
    assert ranked(board, rules) == [("A", 3.4), ("B", 3.2)]


@pytest.mark.parametrize(
    ("totals", "order"),
    [
        ((7, 6), [("A", 7), ("B", 6)]),
        ((21, 18), [("A", 7), ("B", 6)]),
        ((100, 216), [("B", 216), ("A", 100)]),
    ],
)
def test_ice_follows_the_tables_own_totals(read, rules, totals, order):
    reading = read("Idea,Impact,Confidence,Ease,ICE\nA,10,10,1,{}\nB,6,6,6,{}\n".format(*totals))
    assert ranked(reading.board, rules) == order
    assert not any("does not follow" in note for note in reading.notes)


def test_a_total_with_another_formula_names_the_flags_that_give_its_order(read, rules):
    table = "Idea,Impact,Effort,ROI Score*\nA,9,3,3.0\nB,8,4,2.0\nC,6,1,6.0\n"
    notes = " ".join(read(table).notes)
    assert "is Impact ÷ Effort; --method product --cost Effort" in notes and "does not follow" not in notes
    reading = read(table, method="product", cost=("Effort",))
    assert [gap for gap, _ in ranked(reading.board, rules)] == ["C", "A", "B"]
    assert "does not follow" not in " ".join(reading.notes)
