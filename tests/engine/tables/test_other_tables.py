"""Square tables, trials, plain rankings and pasted text."""

import json

import pytest

from tests.engine.tables.builders import PLAIN, assert_worked_example, joined, turned
from trimtab.api.inputs.tables import read_pasted, read_ranking, read_square, read_trials, table_kind
from trimtab.ranking.board import Board, Criterion, Gap

UPPER = {("a", "b"): 3, ("a", "c"): 0.2, ("b", "c"): 2}
LOWER = {(b, a): 1 / value for (a, b), value in UPPER.items()}
FULL = ",a,b,c\na,1,3,1/5\nb,1/3,1,2\nc,5,1/2,1\n"


@pytest.mark.parametrize(
    ("text", "judgments"),
    [
        (FULL, UPPER | LOWER),
        ("Lunch\n\nCriteria;A ;B;C\na;1;3;0,2\nb;;1;2\nc;;;1\n", UPPER),
        (",a,b,c\na,-\nb,⅓,x\nc,5,0.5,—\n", LOWER),
        (",b,c\na,3,1/5\nb,,2\n", UPPER),
        (",a,b\nb,1/3,\nc,5,1/2\n", LOWER),
        (",c,a,b\nb,2,,1\na,0.2,1,3\nc,1,,\n", UPPER),
        ("#,Item,a,b,c,Priority\n1,a,1,3,0.2,.3\n2,b,,1,2,.3\n3,c,,,1,.4\n,Sum,1,4,3.2,1\n,CR,0.4\n", UPPER),
        (
            "| | a | b | c |\n|-|-|-|-|\n| **a** | 1 | 3 | 1/5 |\n| b | | 1 | 2 |\n| c | | | 1 |\n",
            UPPER,
        ),
        (json.dumps({"items": list("abc"), "matrix": [[1, 3, "1/5"], [None, 1, 2], [None, None, 1]]}), UPPER),
        (
            json.dumps({"criteria": list("abc"), "matrix": [[1, 3, 0.2], [None, 1, 2], [None, None, 1]]}),
            UPPER,
        ),
        (",1,2,3\na,1,3,0.2\nb,,1,2\nc,,,1\n", UPPER),
        ("a,b,c\na,1,3,0.2\nb,,1,2\nc,,,1\n", UPPER),
    ],
    ids=range(12),
)
def test_square_tables(read, text, judgments):
    table = read(text, "t.txt", using=read_square)
    assert sorted(table.items) == ["a", "b", "c"]
    assert {(c.row, c.column): c.value for c in table.cells if c.row != c.column} == pytest.approx(judgments)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FULL.replace("1/5", "5-Jan"), "line 2, column c: a against c is 5-Jan"),
        (FULL.replace("1/5", "2026-01-05"), "took a fraction for a date"),
        (FULL.replace("\nc,", "\nsee,"), "no row is called c"),
        (",a,b,c\nzed,1,3,2\nb,,1,2\nc,,,1\n", "no row is called a"),
        (",a,b,c\na,1,2,4\nb,,1,2\n", "not square (2 rows, 3 columns)"),
        (",x,y\na,1,2\nb,,1\n", "no row is called x"),
        (FULL.replace("\nc,", "\nb,"), "lines 3 and 4"),
    ],
    ids=range(7),
)
def test_a_square_table_that_does_not_fit_is_refused(refusal, text, said):
    assert said in refusal(text, using=read_square)


TRIALS = [["study", "yi", "vi", "site"], ["Ames", "-0.5", "0.04", "north"], ["Bell", "0.25", "0.09", "south"]]


@pytest.mark.parametrize(
    "text",
    [
        joined(TRIALS),
        joined(turned(TRIALS)),
        "Trials;\n\n#;Author;Effect size (log RR);Std. error;site\n"
        "1;Ames;−0,5;0,2;north\n2;Bell;0,25;0,3;south\n"
        ";Pooled;-0,2;0,1;\n",
        json.dumps({"trials": [dict(zip(TRIALS[0], row, strict=True)) for row in TRIALS[1:]]}),
    ],
    ids=["plain", "turned", "European", "JSON"],
)
def test_trials(read, text):
    assert read(text, "t.txt", using=table_kind) == "trials"
    found = [
        (t.name, t.yi, round(t.vi, 9), t.extra["site"]) for t in read(text, "t.txt", using=read_trials).trials
    ]
    assert found == [("Ames", -0.5, 0.04, "north"), ("Bell", 0.25, 0.09, "south")]


def test_counts_and_authors_with_two_trials(read):
    text = 'trial,author,year,tpos,tneg,cpos,cneg\n1,Ames,1950,4,"1,119",11,128\n2,Ames,1960,0,300,29,274\n'
    trials = read(text, using=read_trials).trials
    assert [(t.name, t.tpos, t.tneg, t.line) for t in trials] == [
        ("Ames 1950", 4, 1119, 2),
        ("Ames 1960", 0, 300, 3),
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (joined(TRIALS).replace("0.09", ""), "line 3, column vi: Bell has no vi"),
        (joined(TRIALS).replace("0.25", "nan"), "line 3, column yi"),
        (joined(TRIALS).replace("vi", "se").replace("0.09", "-0.3"), "above 0"),
        (joined(TRIALS).replace("Bell", "Ames"), "lines 2 and 3"),
        (joined(TRIALS).replace("vi", "n"), "yi with vi or se"),
    ],
    ids=range(5),
)
def test_faulty_trials_are_refused(refusal, text, said):
    assert said in refusal(text, using=read_trials)


@pytest.mark.parametrize(
    "text",
    [
        "b\na\nc\n",
        "Gap\nb\na\nc\n",
        "b,a,c\n",
        "1. b\n2. a\n   - why\n3. c\n",
        "- b\n- a\n- c\n",
        '["b", "a", "c"]',
        '{"ranking": ["b", "a", "c"]}',
        '{"a": 2, "b": 1, "c": 3}',
        "gap,rank\na,2nd\nb,1st\nc,3rd\n",
        "Rank;Name;Why\n1;b;x\n2;a;y\n3;c;z\n",
        "rank,gap,total\n2,a,3.5\n1,b,4\n3,c,1\n",
        "gap,score\na,3.5\nb,4\nc,1\n",
        "2,a\n1,b\n3,c\n",
    ],
)
def test_rankings(read, text):
    rows = read(text, "t.txt", using=read_ranking).rows
    assert [(row.name, row.rank) for row in rows] == [("b", 1), ("a", 2), ("c", 3)]


def test_tied_ranks_share_the_better_one_and_names_keep_their_commas(read):
    assert [row.rank for row in read("gap,rank\na,1\nb,2\nc,2\nd,3\n", using=read_ranking).rows] == [
        1,
        2,
        2,
        4,
    ]
    names = [row.name for row in read("Sort, then filter\nCache\nTrim\n", "t.txt", using=read_ranking).rows]
    assert names == ["Sort, then filter", "Cache", "Trim"]


def test_a_board_is_not_a_plain_ranking(read):
    assert_worked_example(read(PLAIN, using=read_ranking).board)


BOARD = Board((Criterion("Value", 0.5), Criterion("Ease", 0.5)), (Gap("Cache", "Cache"),))


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        ("- Sort, then filter\n\n2. Cache\r\n", {"Sort, then filter": {}, "Cache (2)": {}}),
        ("Move to Python 3\nDrop IE 11\n", {"Move to Python 3": {}, "Drop IE 11": {}}),
        ("Sort\t4\t2\nTrim\t1\t\n", {"Sort": {"Value": 4, "Ease": 2}, "Trim": {"Value": 1}}),
        ("Sort,4,2", {"Sort": {"Value": 4, "Ease": 2}}),
        ("gap,ease,fun,value\nSort,2,9,4\n", {"Sort": {"Value": 4, "Ease": 2}}),
    ],
)
def test_pasted_lines_become_gaps(rules, text, gaps):
    assert {gap.id: gap.scores for gap in read_pasted(text, BOARD, rules).board.gaps} == gaps


def test_a_paste_says_what_it_could_not_take(rules):
    reading = read_pasted("Sort\t4o\t2\t5\nTrim\t1\t3\t5\n", BOARD, rules)
    assert [(p.gap, p.criterion, p.text) for p in reading.problems] == [("Sort", "Value", "4o")]
    assert "column 4" in reading.notes[-1]


def test_a_table_pasted_into_an_empty_board_brings_its_criteria(rules):
    assert_worked_example(read_pasted(PLAIN, Board(BOARD.criteria), rules).board)
