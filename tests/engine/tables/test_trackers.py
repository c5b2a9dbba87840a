"""Trackers' exports: closed issues, the tracker's own numbers, and estimates."""

import json

import pytest

from tests.engine.tables.builders import ranked

LINEAR = """ID,Title,Status,Cycle Number,Estimate,Impact,Fit,Triaged,Time in status (minutes)
E-1,Old idea,Canceled,9,8,5,5,,3
E-2,Search,Todo,4,3,4,2,,9
E-3,Icons,Done,3,1,,,,1
E-4,Single sign-on,Backlog,,5,3,5,,2
"""


def closed(board):
    return {gap.id: gap.closed for gap in board.gaps if gap.closed}


def test_finished_issues_are_closed_and_only_scores_are_criteria(read, rules):
    board = read(LINEAR).board
    assert ranked(board, rules) == [("E-4", 4), ("E-2", 3)]
    assert closed(board) == {"E-1": "Canceled", "E-3": "Done"}
    assert [gap.sizes for gap in board.gaps] == [{"Estimate": size} for size in (8, 3, 1, 5)]


def test_flags_overrule_what_a_tracker_implies(read, rules):
    assert ranked(read(LINEAR, keep=("E-1",)).board, rules)[0] == ("E-1", 5)
    weighted = read(LINEAR, weights={"Impact": 0.5, "Fit": 0, "Estimate": 0.5}).board
    assert ranked(weighted, rules) == [("E-4", 4), ("E-2", 3.5)]
    assert ranked(read(LINEAR, per="Estimate").board, rules) == [("E-2", 1), ("E-4", 0.8)]


def test_an_unscored_issue_waits_but_a_half_scored_one_is_a_fault(read, refusal, rules):
    assert len(ranked(read(LINEAR + "E-5,Later,Todo,,,,,,\n").board, rules)) == 2
    assert "E-5 has no Fit" in refusal(LINEAR + "E-5,Later,Todo,,,4,,,\n")


def test_jira_has_custom_fields_repeated_headings_and_seconds(read, rules):
    board = read(
        "Summary,Issue key,Issue id,Status,Resolution,Labels,Labels,Votes,Original estimate,"
        "Custom field (Business Value),Custom field (Urgency)\n"
        "Search,AB-1,10001,To Do,,ui,web,2,28800,5,3\n"
        "Icons,AB-2,10002,Parked,Won't Do,,,0,3600,5,5\n"
        "Export,AB-3,10003,In Progress,Unresolved,,,7,0,2,2\n"
    ).board
    assert ranked(board, rules) == [("AB-1", 4), ("AB-3", 2)]
    assert [gap.sizes for gap in board.gaps] == [{"Original estimate": 8}, {"Original estimate": 1}, {}]


def test_an_estimate_may_be_the_job_size_of_wsjf(read, rules):
    board = read(
        "Key,Summary,Status,Business Value,Time Criticality,Risk Reduction,Story Points\n"
        "A-1,Search,Open,8,5,2,5\nA-2,Icons,Open,3,1,4,2\n"
    ).board
    assert ranked(board, rules) == [("A-2", 4), ("A-1", 3)]


ISSUES = [
    {"id": "I_1", "number": 12, "title": "Search", "state": "OPEN", "labels": [], "closedAt": "0001-01-01"},
    {
        "id": "I_2",
        "number": 13,
        "title": "Icons",
        "state": "CLOSED",
        "labels": [{"name": "ui", "color": "000000"}],
    },
]
UNSCORED = {
    "gh": json.dumps(ISSUES),
    "GitHub Projects": "Title\tURL\tAssignees\tStatus\tSize\nSearch\tu\t\tTodo\tM\nIcons\tv\t\tDone\tS\n",
    "GitLab": "Title,Issue ID,URL,State,Confidential,Weight,Time Estimate\n"
    "Search,12,u,Open,No,3,0\nIcons,13,v,Closed,No,1,0\n",
    "Azure DevOps": "ID,Work Item Type,Title 1,Title 2,State,Priority,Effort\n"
    "12,Epic,Search,,Active,1,8\n13,Task,,Icons,Removed,2,3\n",
    "Asana": "Task ID,Created At,Completed At,Name,Section/Column,Tags\n"
    "12,2026-01-02,,Search,Doing,\n13,2026-01-02,2026-02-03,Icons,Doing,\n",
}


@pytest.mark.parametrize("tracker", UNSCORED)
def test_without_scores_it_is_ready_to_score(read, refusal, tracker):
    board = read(UNSCORED[tracker], "issues.txt", strict=False).board
    assert [(gap.title, bool(gap.closed)) for gap in board.gaps] == [("Search", False), ("Icons", True)]
    assert board.gaps[0].id in ("12", "Search")
    assert [criterion.weight for criterion in board.criteria] == [0.4, 0.2, 0.2, 0.2]
    assert "1 gap to score, and no scores yet" in refusal(UNSCORED[tracker], "issues.txt")


def test_numbers_and_titles_are_enough(read):
    board = read('[{"number": 1, "title": "Search", "body": "Slow."}]', "issues.json", strict=False).board
    assert [(gap.id, gap.title, gap.description) for gap in board.gaps] == [("1", "Search", "Slow.")]


def test_a_table_that_people_wrote_is_ranked_whole_and_says_so(read):
    reading = read("Feature,Status,Value,Ease\nSearch,Done,5,5\nIcons,Planned,1,2\n")
    assert not closed(reading.board)
    assert any("Status is Done were ranked too" in note for note in reading.notes)


def test_jiras_rank_has_a_bar_that_separates_nothing(read):
    board = read(
        "Summary,Issue key,Status,Custom field (Rank),Description\n"
        'Search,A-1,To Do,0|i01:,"See\n!a.png|width=1!\n!b.png|width=2!"\n'
        "Icons,A-2,To Do,0|i02:,\n",
        strict=False,
    ).board
    assert [gap.id for gap in board.gaps] == ["A-1", "A-2"]
