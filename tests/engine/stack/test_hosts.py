import pytest

from tests.engine.stack.builders import agent, packaged_rules, page, plugin, scanned, skill
from trimtab.stack.hosts import name_refusal

CLAUDE, COPILOT = ".claude/skills", ".github/skills"


@pytest.mark.parametrize(
    ("at", "call", "built_in"),
    [
        *((CLAUDE, name, True) for name in ("verify", "rewind", "effort", "add-dir", "checkpoint")),
        *((CLAUDE, name, False) for name in ("explain", "fix", "setup-github", "pdf")),
        (COPILOT, "explain", True),
        (COPILOT, "setup-bedrock", False),
        (".gemini/skills", "setup-github", True),
        ("plugins/kit/skills", "setup-bedrock", True),
        ("plugins/kit/skills", "explain", False),
    ],
)
def test_a_name_is_built_in_only_for_its_own_host(at, call, built_in):
    others = skill("one") | skill("two", at=COPILOT) | plugin("kit")
    stack = scanned(others | skill("caller", f"Run `/{call}` first.", at=at))
    assert (len(stack.external), len(stack.dangling)) == (built_in, not built_in)


def test_a_shared_file_may_call_what_any_of_the_stacks_hosts_brings():
    files = {"AGENTS.md": "Run `/setup-bedrock`, then run `/setup-github`."}
    assert [reference.name for reference in scanned(files | skill("one")).dangling] == ["setup-github"]
    assert scanned(files).dangling == ()


def test_a_team_adds_built_in_names_for_every_host(rules_with):
    rules = rules_with('scan.built_in.command = ["*", "house-rules"]')
    stack = scanned(skill("caller", "Run `/house-rules`, then run `/verify`."), rules=rules)
    assert [reference.name for reference in stack.external] == ["house-rules", "verify"]


@pytest.mark.parametrize(
    ("files", "name", "why"),
    [
        (skill("a"), "Synced", "Claude Code reserves"),
        (skill("a", at=COPILOT), "synced", ""),
        (skill("a"), "com1", "Windows"),
        (agent("a"), "NUL.old", "Windows"),
        (skill("a"), "com10", ""),
        (skill("a"), "verify", ""),
        (agent("a"), "tax:eu", "not hold :"),
        ({".gemini/agents/a.md": page("a")}, "Scout", "lower-case"),
        ({".gemini/commands/a.toml": "prompt = 'Go'"}, "help", "its own command"),
    ],
)
def test_a_host_refuses_some_names(files, name, why):
    refusal = name_refusal(name, scanned(files).assets[0], packaged_rules().scan)
    assert why in refusal if why else not refusal
