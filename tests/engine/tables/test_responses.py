"""A form's responses are several people's scores."""

import pytest

from tests.engine.tables.builders import ranked
from trimtab.ranking.perturbation import perturb_board

WIDE = """Timestamp,Your name,Value [Search],Value [Icons],Ease [Search],Ease [Icons],Comments
2026/01/02 10:00:01,Ana,5,2,3,4,
2026/01/02 11:30:00,Bo,4,,2,3,Not sure about icons
"""
LONG = """Person,Feature,Value,Ease
Ana,Search,5,3
Ana,Icons,2,4
Bo,Search,4,2
Bo,icons,,3
"""
SHAPES = {
    "a row for each person": WIDE,
    "a question for each gap": "Name,Search [Value],Search [Ease],Icons [Value],Icons [Ease]\n"
    "Ana,5,3,2,4\nBo,4,2,,3\n",
    "dashes": WIDE.replace(" [", " - ").replace("]", ""),
    "dots": WIDE.replace(" [", ".").replace("]", ""),
    "no opinion": WIDE.replace("4,,2", "4,Don't know,2"),
    "a rating scale": WIDE.replace("5,2,3,4", "Strongly agree,Disagree,Neutral,Agree").replace(
        "4,,2,3", "Agree,,Disagree,Neutral"
    ),
    "a row for each person and gap": LONG,
    "numbered responses": "ID,Start time,Email,Name,Which feature?,Value,Ease\n"
    "1,1/2/26 10:00,anonymous,Ana,Search,5,3\n2,1/2/26 10:01,anonymous,Ana,Icons,2,4\n"
    "3,1/2/26 10:02,anonymous,Bo,Search,4,2\n4,1/2/26 10:03,anonymous,Bo,Icons,,3\n",
    "a row for each score": "rater,gap,criterion,score\nAna,Search,Value,5\nAna,Search,Ease,3\n"
    "Ana,Icons,Value,2\nAna,Icons,Ease,4\nBo,Search,Value,4\nBo,Search,Ease,2\nBo,Icons,Ease,3\n",
    "averages below": WIDE + "Average,,4.5,2,2.5,3.5,\n",
    "a second answer": WIDE.replace("Ana,5,2,3,4", "Bo,1,1,1,1,\n2026/01/02 10:05:00,Ana,5,2,3,4"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_mean_and_each_persons_own(read, rules, shape):
    reading = read(SHAPES[shape])
    assert ranked(reading.board, rules) == [("Search", 3.5), ("Icons", 2.75)]
    assert {person: [gap.scores for gap in own.gaps] for person, own in reading.people.items()} == {
        "Ana": [{"Value": 5, "Ease": 3}, {"Value": 2, "Ease": 4}],
        "Bo": [{"Value": 4, "Ease": 2}, {"Ease": 3}],
    }


def test_without_names_each_row_is_a_person(read):
    reading = read(
        "Timestamp,Value [Search],Value [Icons],Ease [Search],Ease [Icons]\n1,5,2,3,4\n2,4,1,2,3\n"
    )
    assert list(reading.people) == ["response 1", "response 2"]
    assert [gap.id for gap in reading.board.gaps] == ["Search", "Icons"]


def test_flags_name_gaps_people_and_criteria(read, rules):
    assert ranked(read(WIDE, ignore=("Bo",), cost=("Ease",)).board, rules) == [("Search", 4), ("Icons", 2)]
    assert ranked(read(WIDE, ignore=("Icons", "Ease")).board, rules) == [("Search", 4.5)]
    assert ranked(read(LONG + ",weight,0.8,0.2\n").board, rules) == [("Search", 4.1), ("Icons", 2.3)]


def test_weights_that_a_form_asks_for_count_by_the_mean_of_their_shares(read):
    table = "Person,Weight [Value],Weight [Ease],Value [A],Value [B],Ease [A],Ease [B]\n"
    board = read(table + "Ana,80,20,5,2,1,4\nBo,3,2,4,2,2,5\nCy,,,4,2,2,5\n").board
    assert [criterion.weight for criterion in board.criteria] == pytest.approx([0.7, 0.3])


def test_people_who_score_one_gap_each_are_no_gaps_unless_asked(read):
    table = "Person,Feature,Value,Ease\nAna,Search,5,3\nBo,Search,4,2\nCy,Icons,1,3\n"
    assert [gap.id for gap in read(table).board.gaps] == ["Search", "Icons"]
    assert [gap.id for gap in read(table, name_column="Person").board.gaps] == ["Ana", "Bo", "Cy"]


def test_everyones_words_are_read_on_one_scale(read):
    people = read("Person,Value [A],Value [B]\nAna,Low,High\nBo,Very high,Low\n").people
    assert [gap.scores["Value"] for gap in people["Ana"].gaps] == [2, 4]


def test_faults_are_refused_by_person_and_line(refusal):
    assert "line 3, column Value: the Value of Search from Bo is 4o" in refusal(WIDE.replace("Bo,4", "Bo,4o"))
    assert "nobody has scored the Value of Icons" in refusal(WIDE.replace("5,2,3", "5,,3"))
    assert "line 6: Search by Bo is scored a second time" in refusal(LONG + "Bo,Search,1,1\n")


@pytest.mark.parametrize(
    "table",
    [
        "Model,Speed [p50],Speed [p99],Quality [p50],Quality [p99]\nA,1,2,3,4\nB,4,3,2,2\n",
        "Name,Value [40%],Ease [60%]\nA,1,2\nB,2,2\n",
        "Name,Epic,Reviewer,Value,Ease\nA,Core,Ana,1,2\nB,Core,Bo,2,2\n",
        "Area,What,Stakeholder,Value,Ease\nCore,A,Sales,1,2\nCore,B,Sales,2,2\n",
        "Timestamp,Idea,Value,Ease\n2026-01-02 10:00,A,1,2\n2026-01-02 11:00,B,2,2\n",
        "When,What,Value,Ease\n2026-01-02 10:00,A,1,2\n2026-01-02 11:00,B,2,2\n",
    ],
)
def test_other_tables_keep_their_gaps(read, table):
    reading = read(table)
    assert ([gap.id for gap in reading.board.gaps], reading.people) == (["A", "B"], {})


ANSWERED = (
    "1,1/2/26 10:00,1/2/26 10:02,a@example.com,Ana,{}5,2\n"
    "2,1/2/26 11:00,1/2/26 11:02,b@example.com,Bo,{}4,1\n"
)


def test_those_who_answered_are_never_ranked(read, refusal, rules):
    who = "ID,Start time,Completion time,Email,Name"
    assert "Head each column of scores as" in refusal(f"{who},Search,Icons\n" + ANSWERED.format("", ""))
    headed = read(f"{who},Impact [Search],Impact [Icons]\n" + ANSWERED.format("", ""))
    assert ranked(headed.board, rules) == [("Search", 4.5), ("Icons", 1.5)]
    sent_in = read(f"{who},Your idea,Impact,Ease\n" + ANSWERED.format("Search,", "Icons,"))
    assert [gap.name for gap in sent_in.board.gaps] == ["Search", "Icons"]


@pytest.mark.parametrize("question", ["How much effort is it?", "Rank them"])
def test_a_question_that_may_ask_for_a_cost_is_said_first(read, rules, question):
    text = f"Timestamp,Value [A],Value [B],{question} [A],{question} [B]\n"
    text += "2026/01/02 10:00:01,3,3,2,1\n2026/01/02 10:00:02,4,4,2,1\n"
    assert "if lower is, B leads" in perturb_board(read(text).board, rules).warnings[0]
    assert ranked(read(text, cost=(question,)).board, rules)[0][0] == "B"
