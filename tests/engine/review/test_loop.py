"""From findings to gaps, and from their changes to a cost."""

import pytest
from msgspec.structs import replace

from trimtab.api.inputs.boards import load_board
from trimtab.api.inputs.costs import costs_in
from trimtab.api.scan import scan
from trimtab.app_model import gaps
from trimtab.app_model.findings import findings_in, with_finding, with_suggestions
from trimtab.app_model.intended_changes import with_cost_criterion
from trimtab.app_model.open_path import blank_board
from trimtab.errors import InputError
from trimtab.ranking import board_edits
from trimtab.ranking.board import IntendedChange
from trimtab.ranking.live_ranks import live_ranks
from trimtab.storage.boards import BOARDS
from trimtab.storage.store import Store


@pytest.fixture
def stack(demo):
    return scan(demo)


def test_a_finding_becomes_one_gap_however_it_is_renamed_and_reopens_if_it_returns(open_folder, stack, rules):
    dangling = findings_in(open_folder.state, stack)[0]
    board, index = with_finding(open_folder.state.board, dangling, stack, rules)
    gap = board.gaps[index]
    assert (index, gap.source, gap.scores) == (10, ".claude/commands/incident.md:8", {})
    assert gap.changes == (IntendedChange("change", ".claude/commands/incident.md", "modification"),)
    renamed = board_edits.with_gap(board, index, replace(gap, title="Mend incident"))
    assert with_finding(renamed, dangling, stack, rules) == (renamed, index)
    closed = board_edits.with_gap(board, index, replace(gap, closed="done"))
    assert with_finding(closed, dangling, stack, rules) == (board, index)


def test_a_first_board_is_ranked_at_once_and_is_not_added_twice(open_folder, stack, rules):
    findings = findings_in(open_folder.state, stack)
    board = with_suggestions(blank_board(rules), findings, stack, rules)
    assert len(live_ranks(board, rules).order) == len(findings)
    assert board.gaps[0].scores == {"importance": 5, "feasibility": 5, "novelty": 1, "impact": 2}
    assert [gap.scores["impact"] for gap in board.gaps if "api-contracts" in gap.title] == [3, 3]
    assert with_suggestions(board, findings, stack, rules) == board
    assert "importance" not in gaps.scored(board, 0, "importance", 2).gaps[0].rationales


def test_the_rules_say_how_many_findings_and_with_what_scores(open_folder, stack, rules_with):
    rules = rules_with(
        "[review.first_board]\ngaps = 4\nby_finding.dangling = { importance = 2, novelty = 9 }"
    )
    board = with_suggestions(blank_board(rules), findings_in(open_folder.state, stack), stack, rules)
    assert len({gap.domain for gap in board.gaps}) == len(board.gaps) == 4
    assert board.gaps[0].scores == {"importance": 2, "feasibility": 5, "impact": 2}


def test_the_cost_criterion_follows_the_stack_on_the_command_line(demo, rules, cli):
    Store(demo, rules).update(BOARDS, "main", lambda board: with_cost_criterion(board, rules))
    # Sessions weigh 0.2, and 6 of them mirror to 4 on a scale of 0 to 10.
    ranking = cli("perturb", demo, "--json", "--normalize").json
    assert ranking["totals"]["split-map"] == pytest.approx(0.8 * 4.2 + 0.2 * 4)
    assert "editor-prompts" not in ranking["baseline_ranking"]
    (demo / ".claude/agents/ninth.md").write_text("---\nname: ninth\n---\nUse the `repo-map` skill.\n")
    for path in (demo, demo / ".trimtab/boards/main.toml"):
        assert cli("perturb", path, "--json", "--normalize").json["totals"]["split-map"] == pytest.approx(
            0.8 * 4.2 + 0.2 * 3
        )
    with pytest.raises(InputError, match="computed from this gap's intended change"):
        gaps.scored(load_board(demo, rules), 0, "sessions", 1)


def test_a_change_whose_asset_has_gone_loses_its_score(demo, rules):
    Store(demo, rules).update(BOARDS, "main", lambda board: with_cost_criterion(board, rules))
    scored = load_board(demo, rules)
    Store(demo, rules).update(BOARDS, "main", lambda _: scored)
    (demo / ".claude/skills/jira-sync/SKILL.md").unlink()
    by_id = {gap.id: gap for gap in load_board(demo, rules).gaps}
    assert "sessions" not in by_id["retire-jira"].scores and by_id["cite-logs"].scores["sessions"] == 1


def test_a_planned_gap_costs_what_is_left_and_closes_with_its_plan(demo, rules, cli):
    def cost():
        return costs_in(demo, "main", load_board(demo, rules), rules)[1].get("rename-verify")

    assert (cost().gate, cost().price) == ("decompose", "5 sessions")
    cli("plan", "--gap", "rename-verify", "--save", "mine", "--stack", demo)
    cli("apply", "mine", "--write", "--stack", demo)
    assert (cost().plan, cost().price) == ("mine", "4 more sessions")
    cli("apply", "mine", "--write", "--all", "--stack", demo)
    assert cost() is None and load_board(demo, rules).gaps[4].closed == "plan mine"


def test_a_gap_is_titled_by_its_task_and_no_two_alike(open_folder, demo, rules):
    for name in ("rollback", "verify"):
        with (demo / f".claude/skills/{name}/SKILL.md").open("a") as file:
            file.write(f"\nRead [these](references/{name}/notes.md) first.\n")
    stack = scan(demo)
    board = with_suggestions(blank_board(rules), findings_in(open_folder.state, stack), stack, rules)
    titles = {gap.title: gap.description for gap in board.gaps}
    assert titles["Relink logs-search"].startswith("incident refers to logs-search, which does not exist.")
    assert {"Relink notes.md", "verify refers to …/notes.md, which does not exist"} <= titles.keys()


def test_a_reopened_gap_is_planned_anew(demo, rules, cli):
    cli("plan", "--gap", "retire-jira", "--save", "retire", "--stack", demo)
    cli("apply", "retire", "--all", "--write", "--stack", demo)
    board = load_board(demo, rules)
    [gap] = [gap for gap in board.gaps if gap.id == "retire-jira"]
    again = replace(gap, closed="", changes=(IntendedChange("change", "verify", "additive"),))
    cost = costs_in(demo, "main", replace(board, gaps=(again,)), rules)[1][gap.id]
    assert gap.closed and (cost.plan, cost.sessions) == ("", 1)
