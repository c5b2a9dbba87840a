"""Widened permissions and drifted copies."""

import json

import pytest

from tests.engine.checks.repositories import skill, skill_path
from trimtab.api.diffs.comparer import Comparer
from trimtab.checks.levels import with_level
from trimtab.stack.cache import ScanCache
from trimtab.stack.trees import MemoryTree

SKILL, AGENT = skill_path("ship"), ".claude/agents/ship.md"
COPILOT, OPENCODE = ".github/agents/ship.agent.md", ".opencode/agents/ship.md"
SETTINGS = ".claude/settings.json"
HOOK = "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - {type: command, command: lint}"


@pytest.fixture
def widened(rules):
    def messages(before, after, kept=()):
        trees = (
            MemoryTree({skill_path("other"): skill("other"), **dict(kept), **side})
            for side in (before, after)
        )
        result = Comparer(with_level(rules, "guard"), (), ScanCache()).check(*trees)
        return "; ".join(found.message for found in result.violations if found.rule == "widened-permissions")

    return messages


@pytest.mark.parametrize(
    ("path", "narrow", "wide", "says"),
    [
        (SKILL, "", "allowed-tools: Bash Write", "gains Bash and Write"),
        (SKILL, "allowed-tools: Bash(git log:*)", "allowed-tools: Bash(git *)", "gains Bash(git *)"),
        (SKILL, "allowed-tools: Bash(git *), Read", "allowed-tools: [Read, Bash]", "gains Bash in"),
        (SKILL, "disallowed-tools: Write Edit", "disallowed-tools: Edit", "loses Write from"),
        (SKILL, "disable-model-invocation: true", "", "loses the restriction disable-model-invocation"),
        (SKILL, "disable-model-invocation: yes", "disable-model-invocation: false", "to false"),
        (SKILL, "", HOOK, "gains a PreToolUse hook"),
        (AGENT, "tools: Read", "", "gains them all"),
        (AGENT, "tools: []", "tools: Read", "gains Read"),
        (AGENT, "tools: Agent(a)", "tools: Agent(a, b)", "gains Agent(b)"),
        (AGENT, "tools: mcp__db__read", "tools: mcp__db", "gains mcp__db"),
        (AGENT, "disallowedTools: Bash", "disallowedTools: Bash(rm *)", "loses Bash from"),
        (AGENT, "", "permissionMode: bypassPermissions", "to bypassPermissions"),
        (AGENT, "permissionMode: plan", "", "loses the restriction permissionMode"),
        (AGENT, "", "mcpServers: [slack]", "gains slack"),
        (COPILOT, "tools: ['search/codebase']", "tools: ['search']", "gains search"),
        (COPILOT, "agents: []", "agents: ['*']", "gains *"),
        (COPILOT, "infer: false", "", "infer"),
        (".gemini/agents/ship.md", "tools: [mcp_db_read]", "tools: [mcp_*]", "gains mcp_*"),
        (".cursor/agents/ship.md", "readonly: true", "readonly: false", "readonly"),
        (OPENCODE, "tools: {write: false}", "", "tools.write"),
        (OPENCODE, "permission: {edit: deny}", "permission: {edit: ask}", "from deny to ask"),
        (
            OPENCODE,
            "permission: {bash: {'git push': ask}}",
            "permission: {bash: {'git push': allow}}",
            "git push",
        ),
    ],
)
def test_widening_is_found_and_narrowing_is_not(widened, path, narrow, wide, says):
    before, after = ({path: skill("ship", keys=f"{keys}\n")} for keys in (narrow, wide))
    assert says in widened(before, after)
    assert widened(after, before) == ""


CODEX = 'name = "ship"\ndescription = "Ships."\ndeveloper_instructions = "Ship."\n'


@pytest.mark.parametrize(
    ("path", "narrow", "wide", "says"),
    [
        (".codex/agents/ship.toml", CODEX + 'sandbox_mode = "read-only"', CODEX, "sandbox_mode"),
        (
            ".claude/skills/other/agents/openai.yaml",
            "policy:\n  allow_implicit_invocation: false\n",
            "",
            "implicit",
        ),
        (SETTINGS, {"permissions": {"deny": ["Read(.env)"]}}, {}, "loses Read(.env) from permissions.deny"),
        (SETTINGS, {"permissions": {"deny": ["Bash(rm *)"]}}, {"permissions": {"ask": ["Bash(rm *)"]}}, "rm"),
        (SETTINGS, {"skillOverrides": {"other": "off"}}, {}, "skillOverrides.other"),
        (".gemini/settings.json", {"tools": {"exclude": ["write_file"]}}, {}, "write_file"),
        (".cursor/cli.json", {"permissions": {"deny": ["Shell(rm)"]}}, {}, "Shell(rm)"),
        ("opencode.json", {"permission": {"edit": "deny"}}, {}, "permission.edit"),
        (
            "hooks/hooks.json",
            {},
            {"hooks": {"Stop": [{"hooks": [{"command": "lint"}]}]}},
            "kit gains a Stop hook",
        ),
    ],
)
def test_so_it_is_in_the_hosts_other_files(widened, path, narrow, wide, says):
    before, after = ({path: json.dumps(keys) if isinstance(keys, dict) else keys} for keys in (narrow, wide))
    plugin = {".claude-plugin/plugin.json": '{"name": "kit"}'}
    assert says in widened(before, after, plugin)
    assert widened(after, before, plugin) == ""


def test_a_deny_rule_may_follow_its_skill(widened):
    def denied(name):
        return {
            skill_path(name): skill(name),
            SETTINGS: json.dumps({"permissions": {"deny": [f"Skill({name} *)"]}}),
        }

    assert widened(denied("ship"), denied("land")) == widened(denied("ship"), {}) == ""
    assert "loses Skill(land *)" in widened(denied("ship"), {skill_path("land"): skill("land")})


def test_a_deny_rule_that_goes_can_be_accepted_though_no_asset_changed(repo, rules_with):
    more = {
        SETTINGS: '{"permissions": {"deny": ["Bash"]}}',
        ".trimtab/rules.toml": "severity.widened-permissions = 'error'",
    }
    stack = repo(more=more).write({SETTINGS: "{}"})
    result = stack.check()
    assert not result.passed and not result.changes
    stack.paste(result.violations[0].remedy)
    assert stack.broken() == {"widened-permissions": "warning"}


COPY = ".agents/skills/ship/SKILL.md"


def test_an_edit_of_one_copy_warns_until_the_other_follows(repo):
    stack = repo(more={SKILL: skill("ship"), COPY: skill("ship")}).edit(SKILL, "report", "show")
    (violation,) = stack.check(level="guard").violations
    assert (violation.rule, violation.severity, COPY in violation.message) == (
        "drifted-copy",
        "warning",
        True,
    )
    stack.paste(violation.remedy)
    assert stack.broken(level="guard") == {} and "show" in stack.read(COPY)
    assert len(stack.edit(COPY, "Gather", "Find").check(level="guard").violations) == 1


def test_copies_that_differed_already_do_not_drift(repo):
    stack = repo(more={SKILL: skill("ship"), COPY: skill("ship", "For Codex.\n")}).edit(
        SKILL, "report", "show"
    )
    assert stack.broken(level="guard") == {}


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("file", ["SKILL.md", "notes/new.md"])
def test_the_remedy_copies_an_edited_or_a_new_file_to_the_other_copy(repo, file, staged):
    stack = repo(more={SKILL: skill("ship"), COPY: skill("ship")})
    stack.write({f".claude/skills/ship/{file}": skill("ship", "Ship it.\n")}).git("add", "-A")
    (violation,) = stack.check(level="guard", staged=staged).violations
    stack.paste(violation.remedy)
    assert stack.broken(level="guard", staged=staged) == {}
    assert "Ship it." in stack.read(f".agents/skills/ship/{file}")
