"""Which assets are copies of each other, and what a name then means."""

import pytest

from tests.engine.stack.builders import agent, plugin, scanned, skill, write
from trimtab.errors import InputError
from trimtab.stack.lookup import find_asset, find_with_copies
from trimtab.stack.neighbourhood import StackIndex

CLAUDE, AGENTS = ".claude/skills/ship/SKILL.md", ".agents/skills/ship/SKILL.md"
MIRRORED = (
    skill("ship") | skill("ship", "Drifted.", at=".agents/skills") | skill("go", "Use the `ship` skill.")
)


@pytest.mark.parametrize(
    "files",
    [
        skill("ship") | skill("ship", "Drifted.", at=".agents/skills"),
        skill("ship") | skill("ship", at=".kiro/skills") | skill("ship", at="skills"),
        agent("a-b") | {".codex/agents/a_b.toml": 'name = "a_b"'},
        {".claude/commands/git/go.md": "Go.", ".gemini/commands/git/go.toml": 'prompt = "Go."'},
    ],
)
def test_each_copy_names_the_others(files):
    assert {a.id: set(a.copies) for a in scanned(files).assets} == {id: set(files) - {id} for id in files}


@pytest.mark.parametrize(
    "files",
    [
        plugin("a") | plugin("b") | agent("r", at="plugins/a/agents") | agent("r", at="plugins/b/agents"),
        skill("ship", at="web/.claude/skills") | skill("ship", at="api/.claude/skills"),
        skill("ship") | {"skills/ship/SKILL.md": "---\nname: ship\ndescription: Boats.\n---\n"},
        skill("ship") | agent("ship", at=".cursor/agents"),
        {".claude/commands/git/go.md": "Go.", ".cursor/commands/db/go.md": "Go."},
    ],
)
def test_namesakes_are_no_copies(files):
    assert not any(asset.copies for asset in scanned(files).assets)


def test_a_name_means_all_copies_and_a_path_one():
    stack = scanned(MIRRORED)
    assert find_asset(stack, "ship").id == CLAUDE
    assert [asset.id for asset in find_with_copies(stack, "skill:ship")] == [CLAUDE, AGENTS]
    assert [asset.id for asset in find_with_copies(stack, ".agents/skills/ship")] == [AGENTS]
    assert StackIndex(stack).names[CLAUDE] == "ship"
    with pytest.raises(InputError, match="fits 3 assets"):
        find_asset(scanned(MIRRORED | agent("ship")), "ship")


def test_the_commands_show_copies_as_one(tmp_path, cli):
    write(tmp_path, MIRRORED)
    assert "ship (and 1 copy)" in cli("scan", tmp_path).out
    assert cli("scan", tmp_path, "--json").json["assets"][0]["copies"] == [CLAUDE]
    assert f"{AGENTS} is a copy" in cli("scan", tmp_path, "--asset", "ship").out
    impact = cli("impact", "ship", "--magnitude", "structural", "--stack", tmp_path, "--json").json
    assert impact["asset"] == CLAUDE
    assert AGENTS in impact["notes"][0]
