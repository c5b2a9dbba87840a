"""Commands on the tables that tools write, and the ways out that they offer."""

import math

import pytest
from pytest import approx

from trimtab.app_model import gaps
from trimtab.app_model.open_path import open_path


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_forms_responses_are_people_for_perturb_and_pick(cli, tmp_path):
    (tmp_path / "form.csv").write_text(
        "Timestamp,Name,Value [Search],Value [Icons],Ease [Search],Ease [Icons]\n"
        "2026/01/02 10:00,Ana,5,2,3,4\n2026/01/02 11:00,Bo,2,,2,4\n2026/01/02 12:00,Cy,5,1,5,\n"
    )
    found = cli("perturb", "form.csv", "--json").json
    assert found["baseline_ranking"] == ["Search", "Icons"]
    leaders = {opinion["name"]: opinion["leaders"] for opinion in found["people"]["opinions"]}
    assert leaders == {"Ana": ["Search"], "Bo": ["Icons"], "Cy": ["Search"]}
    assert cli("pick", "form.csv", "--budget", "count=1", "--json").json["value"] == approx(11 / 3)


def test_one_score_and_an_estimate_are_enough_to_pick(cli, tmp_path):
    (tmp_path / "issues.csv").write_text(
        "ID,Title,Status,Cycle Number,Estimate,Impact\nE-1,Old,Canceled,9,1,5\nE-2,Search,Todo,4,3,4\n"
        "E-3,Icons,Done,3,1,2\nE-4,Login,Backlog,,5,3\nE-5,Later,Backlog,,1,\n"
    )
    assert "--budget Estimate=N" in cli("perturb", "issues.csv").err
    assert cli("pick", "issues.csv", "--budget", "Estimate=5", "--json").json["picked"] == ["E-2"]


def test_an_export_is_scored_in_the_app_and_commands_then_name_its_board(cli, tmp_path):
    table = tmp_path / "issues.csv"
    table.write_text("ID,Title,Status\n1,Search,Todo\n2,Icons,Todo\n")
    assert "score the gaps in the app: trimtab issues.csv" in cli("perturb", "issues.csv").err
    opened = open_path(table)
    board = opened.state.board
    for row in (0, 1):
        for criterion in board.criteria:
            board = gaps.scored(board, row, criterion.name, row + 1)
    opened.edit("score", *opened.state.put_board(board))
    opened.sync()
    stored = cli("perturb", "issues.csv").err.rpartition("For those, name ")[2].strip().removesuffix(".")
    assert cli("perturb", stored, "--json").json["baseline_ranking"] == ["2", "1"]
    table.write_text("gap,a,b\nx,1,2\ny,2,2\n")
    for command in (
        ("perturb",),
        ("assess",),
        ("export", "-o", "b.csv"),
        ("compare", "issues.csv"),
        ("judge", "x", "y"),
    ):
        assert stored in cli(command[0], "issues.csv", *command[1:]).err


def test_the_other_reading_of_effort_follows_the_size_of_the_shortlist(cli, tmp_path):
    (tmp_path / "a.csv").write_text("Feature,Impact,Effort\nA,5,3\nB,4,3\nC,1,5\nD,2,2\n")
    assert "if lower is" in cli("perturb", "a.csv", "--json").out
    assert "if lower is" not in cli("perturb", "a.csv", "--json", "--top", "1").out
    assert "if lower is" not in cli("perturb", "a.csv", "--json", "--benefit", "Effort").out


def test_ratios_with_intervals_are_a_meta_analysis(cli, tmp_path):
    (tmp_path / "a.csv").write_text(
        "study,RR,ci_low,ci_high\nA,0.5,0.25,1\nB,0.5,0.4,0.625\nC,0.5,0.2,1.25\n"
    )
    assert cli("assess", "a.csv", "--json").json["sensitivity_report"]["baseline_output"] == approx(
        math.log(0.5)
    )
    assert "the pooled ratio is 0.5" in cli("assess", "a.csv").out
