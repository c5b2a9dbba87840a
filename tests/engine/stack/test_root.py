"""With no folder given, a command inside a stack goes up to its root."""

import subprocess

import pytest

import trimtab
from tests.engine.stack.builders import agent, commit, plugin, skill, write
from trimtab.api.inputs.root import stack_root

SHIP = ".claude/skills/ship"
CALLERS = {path: text for n in range(6) for path, text in agent(f"a{n}", "Use the `ship` skill.").items()}
STACK = skill("ship") | CALLERS | {f"{SHIP}/references/a.md": "", "src/commands/run.py": ""}
MARKET = plugin("kit") | skill("s", at="plugins/kit/skills") | {".claude-plugin/marketplace.json": "{}"}
GIT = {".git/HEAD": ""}


@pytest.mark.parametrize(
    ("files", "start", "root"),
    [
        (STACK, f"{SHIP}/references", ""),
        (STACK, ".claude", ""),
        (STACK | GIT, "src/commands", "src/commands"),
        (STACK | {".claude/.git/HEAD": ""}, SHIP, ".claude"),
        (STACK | {f"{SHIP}/.git": ""}, SHIP, SHIP),
        (STACK | {".claude/.trimtab/rules.toml": ""}, SHIP, ".claude"),
        (STACK | GIT | skill("s", at="web/.claude/skills"), "web/.claude/skills/s", "web"),
        (GIT | skill("s", at="stack/skills"), "stack/skills/s", "stack"),
        (GIT | skill("s", at="group"), "group/s", ""),
        (agent("a", at="agents/review"), "agents/review", ""),
        (MARKET, "plugins/kit/skills/s", ""),
        (MARKET, "plugins/kit", "plugins/kit"),
        (
            skill("s", at="agents/app/.claude/skills") | {"agents/app/src/a": ""},
            "agents/app/src",
            "agents/app/src",
        ),
        ({".acme/bots/a.md": "", ".trimtab/rules.toml": 'scan.host_folders.".acme" = "a"'}, ".acme/bots", ""),
    ],
)
def test_the_root(tmp_path, files, start, root):
    assert stack_root(write(tmp_path, files) / start) == tmp_path / root


def test_a_persons_own_stack_is_not_their_whole_home(own_home):
    assert stack_root(write(own_home, STACK) / SHIP) == own_home / ".claude"


@pytest.fixture
def inside(tmp_path, monkeypatch):
    commit(write(tmp_path, STACK | {".trimtab/rules.toml": "tiers.T3.from = 3\ntiers.T4.from = 6\n"}))
    monkeypatch.chdir(tmp_path / SHIP)
    return tmp_path


@pytest.mark.parametrize("asset", ["ship", ".", "SKILL.md", "references/a.md", "../ship", SHIP])
def test_impact_counts_the_callers_under_the_roots_rules(inside, cli, asset):
    result = cli("impact", asset, "--magnitude", "structural", "--json").json
    assert (len(result["dependents"]), result["tier"]) == (6, "T4")
    assert str(inside) in result["notes"][0]


@pytest.mark.parametrize("command", [["scan"], ["health"], ["check"], ["rules"], []])
def test_each_command_says_once_that_it_went_up(inside, cli, command):
    result = cli(*command)
    assert (result.code, result.err.count(f"root is used: {inside}")) == (0, 1)


def test_a_folder_that_is_given_is_taken_as_it_is(inside, cli):
    assert len(cli("scan", ".", "--json").json["assets"]) == len(trimtab.scan(".").assets) == 1
    assert len(trimtab.scan().assets) == 7
    assert str(inside) in trimtab.health().notes[0]


def test_a_printed_command_works_from_where_the_person_stands(inside, cli):
    write(inside, agent("a0", "Use the `ship` skill.\n\nRun `/gone-away` first."))
    (remedy,) = [v["remedy"] for v in cli("check", "--json").json["violations"] if v["severity"] == "error"]
    subprocess.run(remedy, shell=True, check=True, capture_output=True)
    assert cli("check").code == 0
