"""`trimtab check` and `trimtab record`, as a script or a CI job meets them."""

import shlex
from pathlib import Path

import pytest
import yaml

from tests.engine.checks.repositories import Repo, agent_path, skill, skill_path, stack_files

MAIN = skill_path("fact-check")


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """A modification of a skill with eight dependents, in the working folder."""
    monkeypatch.chdir(tmp_path)
    return Repo(tmp_path, stack_files(8)).modify("fact-check")


def test_an_honest_edit_passes_after_one_record(edited, cli):
    failed = cli("check")
    assert failed.code == 1
    assert failed.out.startswith("Fails: 1 asset changed, with 2 errors and 1 warning.")
    assert f"{MAIN}:7: error: A change has no record (missing-record)" in failed.out
    assert failed.out.count("trimtab record") == 1
    recorded = cli("record")
    assert (recorded.code, "The check now passes." in recorded.out, "EFF:    4.8" in recorded.out) == (
        0,
        True,
        True,
    )
    assert [cli("check", "--fail-on", on).code for on in ("never", "error", "warning")] == [0, 0, 1]


def test_json_has_the_promised_fields(edited, cli):
    result = cli("check", "--json", "--fail-on", "never").json
    assert (
        result["changes"][0].items()
        >= {
            "asset": MAIN,
            "magnitude": "modification",
            "reasons": ["1 existing line changed"],
            "tier": "T4",
            "effective_impact": 4.8,
            "gate": "decompose",
        }.items()
    )
    violation = {"rule": "missing-record", "severity": "error", "asset": MAIN, "file": MAIN, "line": 7}
    assert result["violations"][0].items() >= (violation | {"remedy": "trimtab record --internal"}).items()
    assert cli("record", "--internal", "--json").json.items() >= {"passed": True, "notes": []}.items()


def test_a_remedy_repeats_the_base_and_the_rules(edited, cli):
    edited.commit().write({"strict.toml": "gates.halt.above = 4\n"})
    call = ("check", "--base", "HEAD~1", "--rules", "strict.toml", "--json")
    remedy = cli(*call).json["violations"][0]["remedy"]
    assert remedy == "trimtab record --base 'HEAD~1' --approve --internal --rules strict.toml"
    assert (cli(*shlex.split(remedy)[1:]).code, cli(*call).code) == (0, 0)


def test_a_files_text_stays_text_in_every_format(edited, cli):
    name = "a,b%|<i>@team"
    edited.write({skill_path(name): skill("x").replace("Use when", "Covers"), agent_path(0): "\x1b[31m"})
    github, markdown, text = (cli("check", "--format", form).out for form in ("github", "markdown", "text"))
    assert (
        "::warning file=.claude/skills/a%2Cb%25|<i>@team/SKILL.md,line=3,"
        "title=A description is weak (description)::" in github
    )
    assert all(line.startswith("::") for line in github.splitlines()[:-2])
    assert r"| .claude/skills/a,b%\|\<i\>@<!-- -->team/SKILL.md | additive" in markdown
    assert "```sh\ntrimtab record" in markdown
    assert "\x1b" not in github + markdown + text


def test_history_only_reports_and_each_commit_fails(edited, cli):
    edited.commit("Show it")
    history = cli("check", "--history", "1")
    assert (history.code, cli("check", "--history", "1", "--fail-on", "error").code) == (0, 1)
    assert "1 of those would have failed" in history.out and "missing-record" in history.out
    by_commit = cli("check", "--base", "HEAD~1", "--each-commit")
    assert by_commit.code == 1 and "Show it (1 asset)" in by_commit.out
    assert "(`missing-record`)|1|0|" in cli("check", "--history", "1", "--format", "markdown").out.replace(
        " ", ""
    )


def test_bad_input_exits_2_even_when_nothing_may_fail(edited, cli):
    outcome = cli("check", "--base", "nowhere", "--fail-on", "never")
    assert (outcome.code, outcome.out) == (2, "") and "there is no revision nowhere" in outcome.err


def test_the_pre_commit_hook_is_a_command_that_fails_a_bad_commit(edited, cli):
    edited.git("add", "-A")
    (hook,) = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    assert (cli(*shlex.split(hook["entry"])[1:]).code, hook["pass_filenames"]) == (1, False)
