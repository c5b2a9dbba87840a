"""Trackers' exports: closed issues, the tracker's own numbers, and estimates."""

import json

import pytest

import trimtab
from tests.engine.tables.builders import ranked
from trimtab.errors import InputError
from trimtab.tables.options import TableOptions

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


def test_an_export_in_another_language_is_not_ranked_by_its_ids(read):
    rows = "Buscar,WEB-1,10011,Medium,Por hacer,04/ago/26 11:30 PM,04/ago/26 11:30 PM\n"
    rows += "Iconos,WEB-2,10012,High,Finalizada,05/ago/26 9:00 AM,06/ago/26 9:00 AM\n"
    spanish = "Resumen,Clave de incidencia,ID de la incidencia,Prioridad,Estado,Creada,Actualizada\n"
    board = read(spanish + rows, strict=False).board
    assert [(gap.id, gap.title, gap.scores) for gap in board.gaps] == [
        ("WEB-1", "Buscar", {}),
        ("WEB-2", "Iconos", {}),
    ]
    assert closed(board) == {"WEB-2": "Finalizada"}
    unknown = read("Otsikko,Avain,Tunnus,Tarkeys,Tila,Luotu,Muutettu\n" + rows, strict=False)
    assert "Tunnus" not in unknown.board.columns
    assert any("which issues are closed" in note for note in unknown.notes)


def test_the_issues_that_block_one_are_its_needs(read):
    link = "Inward issue link (Blocks)"
    text = f"Summary,Issue key,Status,Impact,{link},{link},Outward issue link (Blocks)\n"
    board = read(text + "A,P-1,To Do,3,,,P-3\nB,P-2,To Do,4,,,P-3\nC,P-3,To Do,5,P-1,P-2,\n").board
    assert [gap.needs for gap in board.gaps] == [(), (), ("P-1", "P-2")]


@pytest.mark.parametrize(
    ("headings", "cells", "sizes"),
    [
        ("Task ID,Name,Completed At,Estimated time", ("1,A,,10:30", "2,B,,0:45"), [10.5, 0.75]),
        ("Issue ID,Title,State,Time Estimate", ("1,A,Open,1d 2h", "2,B,Open,30m"), [10, 0.5]),
        ("ID,Title,Work Item Type,State,Effort", ("1,A,Bug,New,13", "2,B,Bug,New,2"), [13, 2]),
    ],
)
def test_each_trackers_estimates_are_sizes(read, headings, cells, sizes):
    board = read(f"{headings},Impact\n" + "".join(f"{row},3\n" for row in cells)).board
    assert board.columns == ("Impact",)
    assert [size for gap in board.gaps for size in gap.sizes.values()] == sizes


def test_without_ids_the_titles_name_the_gaps(read):
    board = read("Title,Priority,Status,Assignees,Impact\nSearch,P0,Todo,,4\nIcons,P1,Todo,,2\n").board
    assert [gap.name for gap in board.gaps] == ["Search", "Icons"]


def test_one_score_and_an_estimate_give_an_order_and_two_ways_on(tmp_path):
    path = tmp_path / "linear.csv"
    path.write_text(
        "ID,Title,Status,Cycle Number,Estimate,Impact\n"
        "E-1,Old,Canceled,9,1,5\nE-2,Search,Todo,4,5,4\nE-3,Shipped,Done,3,1,5\nE-4,Icons,Todo,8,1,3\n"
    )
    with pytest.raises(
        InputError, match=r"without 2 closed gaps, the order is Search and Icons.*--cost Estimate"
    ):
        trimtab.perturb_files(path)
    assert trimtab.perturb_files(path, options=TableOptions(cost=("Estimate",))).baseline_ranking == [
        "E-4",
        "E-2",
    ]
    assert trimtab.pick(path, budget={"Estimate": 5}).picked == ["E-2"]


def test_an_export_that_a_spreadsheet_has_saved_again(read):
    text = "Sprint plan;;;;;Exported today\nSummary;Issue key;Issue id;Labels;Labels;Original Estimate\n"
    board = read(text + "A;P-1;1;x;y;57.600\nB;P-2;2;;;900\n", strict=False).board
    assert [gap.sizes for gap in board.gaps] == [{"Original Estimate": 16}, {"Original Estimate": 0.25}]


def test_an_export_of_finished_work_is_refused_as_that(tmp_path):
    (path := tmp_path / "done.csv").write_text("ID,Title,Status,Impact,Fit\n1,A,Done,3,4\n2,B,Done,5,1\n")
    for call in (trimtab.perturb_files, lambda file: trimtab.pick(file, budget={"count": 1})):
        with pytest.raises(InputError, match="all 2 gaps are closed"):
            call(path)
