import json

import pytest

from tests.engine.checks.repositories import Repo, agent, agent_path, skill, skill_path, stack_files

HOOK, OWN, NEW = ".claude/hooks/guard.sh", ".claude/skills/tool/go.sh", ".claude/agents/new.md"
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"$CLAUDE_PROJECT_DIR/{HOOK}"}]}]}}


@pytest.fixture
def stack(tmp_path):
    files = {".claude/settings.json": json.dumps(HOOKS), skill_path("tool"): skill("tool", "Run `./go.sh`.")}
    made = Repo(tmp_path, {}).write(stack_files() | files | dict.fromkeys((HOOK, OWN), "#!/bin/sh\n"))
    for script in (HOOK, OWN):
        (made.root / script).chmod(0o755)
    return made.commit()


BREAKS = {
    "no name": lambda r: r.edit(agent_path(0), "name: caller-0\n", ""),
    "colon": lambda r: r.write({NEW: skill("tax:eu")}),
    "no front matter": lambda r: r.write({NEW: "Do it.\n"}),
    "another's name": lambda r: r.write({NEW: agent(0)}),
    "blank line": lambda r: r.write({agent_path(0): "\n" + agent(0)}),
    "codex": lambda r: r.write({".codex/agents/a.toml": "name = 'a'\ndescription = 'd'\n"}),
    "letter case": lambda r: r.write({".claude/skills/new/skill.md": skill("new")}),
    "hook's script": lambda r: (r.root / HOOK).chmod(0o644),
    "skill's script": lambda r: (r.root / OWN).chmod(0o644),
}


@pytest.mark.parametrize("edit", BREAKS.values(), ids=BREAKS)
def test_what_a_host_would_newly_skip_fails_until_its_remedy_is_run(stack, edit):
    edit(stack)
    (violation,) = stack.check(level="guard").violations
    assert (violation.rule, violation.severity) == ("incoherent", "error")
    stack.paste(violation.remedy)
    assert stack.check(level="guard").violations == ()


def test_each_of_two_faults_has_its_own_remedy(stack):
    BREAKS["colon"](BREAKS["letter case"](stack))
    for violation in stack.check(level="guard").violations:
        stack.paste(violation.remedy)
    assert stack.check(level="guard").violations == ()


@pytest.mark.parametrize("case", ["no name", "letter case", "hook's script", "skill's script"])
def test_it_fails_as_a_commit_too_and_is_not_held_against_the_next(stack, case):
    BREAKS[case](stack)
    stack.commit()
    assert stack.broken(base="HEAD~", head="HEAD", level="guard") == {"incoherent": "error"}
    assert stack.modify("fact-check").broken(level="guard") == {}


@pytest.mark.parametrize(
    ("old", "new"), [("name: fact-check\n", ""), ("description: Use when", "description: Use when:")]
)
def test_what_the_host_accepts_passes(stack, old, new):
    assert stack.edit(skill_path("fact-check"), old, new).check(level="guard").passed


def test_the_disks_modes_do_not_count_where_git_ignores_them(stack):
    stack.git("config", "core.fileMode", "false")
    (stack.root / HOOK).chmod(0o644)
    assert stack.broken(level="guard") == {}
    stack.git("update-index", "--chmod=-x", OWN)
    assert stack.broken(level="guard") == {"incoherent": "error"}
