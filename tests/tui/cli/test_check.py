"""`trimtab check` and `trimtab record`, as a script or a CI job meets them."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.engine.checks.repositories import Repo, agent, agent_path, skill, skill_path, stack_files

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


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_only_a_failure_without_a_chosen_level_ends_by_naming_init(edited, cli, form):
    assert "trimtab init" in cli("check", "--format", form).out.splitlines()[-1]
    chosen = cli("check", "--format", form, "--level", "strict")
    assert chosen.code == 1 and "trimtab init" not in chosen.out
    cli("record")
    assert "trimtab init" not in cli("check", "--format", form).out


@pytest.mark.parametrize("name", ["x\n::error::forged", "x\r::error::forged", "##[error]forged"])
def test_a_files_name_is_never_a_command_to_a_ci_runner(edited, cli, name):
    odd = f".claude/agents/{name}.md"
    edited.write(
        {
            odd: "---\nname: odd-one\ndescription: Odd.\n---\n",
            MAIN: skill("fact-check", "Ask the `odd-one` agent.\n"),
        }
    )
    (edited.commit().root / odd).unlink()
    outcomes = [cli("check", "--format", form) for form in ("text", "markdown", "github", "sarif")]
    for outcome in (*outcomes, cli("check", "--json"), cli("record")):
        lines = [line.strip() for line in (outcome.out + outcome.err).splitlines()]
        assert not any(line.startswith("::error::") for line in lines)
        assert not any("##[" in line for line in lines if not line.startswith("::"))
    subprocess.run(
        cli("check", "--json").json["violations"][0]["remedy"].split(" && ")[0], shell=True, check=True
    )
    assert (edited.root / odd).exists()


def test_annotations_have_the_worst_first_and_the_rest_in_the_summary(edited, cli):
    edited.write(
        {
            agent_path(9): "---\nname: caller-9\ndescription: Nine.\n---\n"
            + "".join(f"Use the `gone-{n}` skill.\n" for n in range(11))
        }
    )
    lines = cli("check", "--format", "github").out.splitlines()
    errors = [line for line in lines if line.startswith("::error")]
    assert len(errors) == 10 and all("title=A reference leads nowhere" in line for line in errors)
    assert sum(": error: " in line for line in lines) == 3


def test_the_markdown_has_the_verdict_then_the_assets_then_notes_and_holds(edited, cli):
    edited.write({agent_path(9): agent(9)}).edit(agent_path(0), "---\n\n", "permissionMode: auto\n---\n\n")
    cli("record", "caller-9", "--hold", "--why", "not yet")
    text = cli("check", "--format", "markdown").out
    parts = [
        "**Fails",
        f"| {MAIN}",
        f"| {agent_path(9)}",
        f"| {agent_path(0)}",
        "A change has no record",
        "### Notes",
        "### Holds",
        "not yet",
    ]
    assert sorted(parts, key=text.index) == parts


def test_sarif_has_what_its_schema_requires(edited, cli):
    edited.write({skill_path("a b#"): skill("x").replace("Use when", "Covers")})
    outcome = cli("check", "--format", "sarif")
    log, violations = json.loads(outcome.out), cli("check", "--json").json["violations"]
    (run,) = log["runs"]
    assert (outcome.code, log["version"], run["tool"]["driver"]["name"]) == (1, "2.1.0", "Trimtab")
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert len(set(rules)) == len(rules) and run["invocations"][0]["executionSuccessful"]
    for result, violation in zip(run["results"], violations, strict=True):
        place = result["locations"][0]["physicalLocation"]
        assert rules[result["ruleIndex"]] == result["ruleId"] == violation["rule"]
        assert result["level"] == violation["severity"] and result["message"]["text"]
        assert place["artifactLocation"]["uri"] == violation["file"].replace("a b#", "a%20b%23")
        assert place["region"] == {"startLine": violation["line"]}
    assert json.loads(cli("check", "--format", "sarif", "--head", "HEAD").out)["runs"][0]["results"] == []
