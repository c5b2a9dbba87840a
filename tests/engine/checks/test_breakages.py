"""What a host would drop fails at every level, and what only looks wrong does not."""

import json
import shutil

import pytest

from tests.engine.checks.repositories import Repo, agent, agent_path, skill, skill_path

SETTINGS, SCRIPT, NEW = ".claude/settings.json", ".claude/hooks/lint.sh", ".claude/agents/new.md"
LEAF = ".claude/skills/leaf-0"


def writes(path, text):
    return lambda stack: stack.write({path: text})


def linked(stack, link, target):
    (stack.root / link).parent.mkdir(parents=True, exist_ok=True)
    (stack.root / link).unlink(missing_ok=True)
    (stack.root / link).symlink_to(target)
    return stack


def rename_leaf(stack):
    stack.git("mv", LEAF, ".claude/skills/twig")
    stack.edit(skill_path("twig"), "leaf-0", "twig")


def hook_loses_its_execute_bit(stack):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": f"$CLAUDE_PROJECT_DIR/{SCRIPT}"}]}]}
    stack.write({SETTINGS: json.dumps({"hooks": hooks}), SCRIPT: "#!/bin/sh\n"})
    (stack.root / SCRIPT).chmod(0o755)
    (stack.commit().root / SCRIPT).chmod(0o644)


def deny_rule_stays(stack):
    rename_leaf(stack.write({SETTINGS: '{"permissions": {"deny": ["Skill(leaf-0 *)"]}}'}).commit())


def link_stays(stack):
    rename_leaf(linked(stack, ".agents/skills/leaf-0", f"../../{LEAF}").commit())


def skills_link_leads_nowhere(stack):
    (stack.root / ".agents").mkdir()
    shutil.move(stack.root / ".claude/skills", stack.root / ".agents/skills")
    linked(linked(stack, ".claude/skills", "../.agents/skills").commit(), ".claude/skills", ".agents/skills")


BREAKAGES = {
    "an agent loses its name": lambda stack: stack.edit(agent_path(0), "name: caller-0\n", ""),
    "a name holds a colon": writes(NEW, "---\nname: tax:eu\ndescription: Taxes.\n---\nTax.\n"),
    "no front matter": writes(NEW, "Work out the tax.\n"),
    "the name of another": writes(NEW, agent(0)),
    "a blank line above the front matter": writes(agent_path(0), f"\n{agent(0)}"),
    "no developer_instructions": writes(".codex/agents/new.toml", 'name = "new"\ndescription = "New."\n'),
    "skill.md": writes(".claude/skills/new/skill.md", skill("new")),
    "a hook loses its execute bit": hook_loses_its_execute_bit,
    "a deny rule stays": deny_rule_stays,
    "a link stays": link_stays,
    "the link to the skills leads nowhere": skills_link_leads_nowhere,
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_it_fails_at_guard_and_at_review(repo, breakage):
    stack = repo(1, 1)
    BREAKAGES[breakage](stack)
    for level in ("guard", "review"):
        errors = {rule for rule, severity in stack.broken(level=level).items() if severity == "error"}
        assert errors & {"dangling-reference", "incoherent"}
    assert not stack.commit().check(base="HEAD~1", head="HEAD", level="guard").passed


@pytest.mark.parametrize(
    ("call", "body", "hint", "passes"),
    [
        ("/fact-check --deep", "With --deep, read more.\n", "[--fast]", True),
        ("/fact-check [--flag]", "Check.\n", "[--fast]", True),
        ("/fact-check --deep", "Check.\n", "[--fast]", False),
        ("/fact-check --fast", "With --fast, read less.\n", "[--slow]", False),
    ],
)
def test_an_argument_is_wrong_if_it_went_or_is_unknown(repo, call, body, hint, passes):
    main = skill_path("fact-check")
    stack = repo(3, more={main: skill("fact-check", keys='argument-hint: "[--fast]"\n')})
    stack.write({main: skill("fact-check", body, f'argument-hint: "{hint}"\n')})
    assert stack.edit(agent_path(0), "skill.", f"skill.\nRun `{call}`.").check(level="guard").passed == passes


@pytest.mark.parametrize(
    ("text", "level", "passes"),
    [
        ("With the calendar plugin, run `/agenda`.\n", "guard", True),
        ("With the calendar plugin, run `/agenda`.\n", "strict", False),
        ("Run `/agenda`.\n", "guard", False),
        ("With the calendar plugin, run `/kit:agenda`.\n", "guard", False),
    ],
)
def test_a_plugin_may_call_another_plugins_command(repo, text, level, passes):
    path = "kit/skills/day/SKILL.md"
    stack = repo(more={"kit/.claude-plugin/plugin.json": '{"name": "kit"}', path: skill("day", "")})
    result = stack.write({path: skill("day", text)}).check(level=level)
    assert result.violations[0].rule == "dangling-reference" and result.passed == passes


def test_the_remedy_for_a_staged_rename_stages_what_it_rewrites_and_no_more(repo):
    stack = linked(repo(2, 1), ".agents/skills/fact-check", "../../.claude/skills/fact-check").commit()
    stack.rename(0).git("add", "-A")
    stack.write({"notes.txt": "Mine.\n"})
    stack.paste(stack.check(level="guard", staged=True).violations[0].remedy)
    assert stack.check(level="guard", staged=True).passed
    assert stack.git("ls-files", ".agents").split() == [".agents/skills/proof-read"]
    assert stack.git("ls-files", "--others", "--modified", "--exclude=.trimtab").split() == ["notes.txt"]


def test_the_remedy_stages_a_file_that_was_already_mended_on_disk(repo):
    stack = repo(2, 1)
    good = stack.read(f"{LEAF}/SKILL.md")
    stack.write({f"{LEAF}/SKILL.md": "---\n: [\n---\n"}).git("add", "-A")
    stack.write({f"{LEAF}/SKILL.md": good})
    stack.paste(stack.check(level="guard", staged=True).violations[0].remedy)
    assert not stack.git("status", "--short") and not stack.git("stash", "list")


@pytest.mark.parametrize(
    ("links", "gone", "severity"),
    [
        ({".claude/skills": "../.agents/skills"}, [".claude/skills"], "error"),
        ({".claude": ".agents"}, [".claude"], "error"),
        ({".claude/skills/called": "../../.agents/skills/called"}, [".claude/skills/called"], "error"),
        ({".claude/skills/leaf": "../../.agents/skills/leaf"}, [".claude/skills/leaf"], "warning"),
        (
            {".claude/skills": "../.agents/skills", ".claude/x": "skills"},
            [".claude/skills", ".claude/x"],
            "warning",
        ),
        ({".gemini/skills": "../.agents/skills"}, [".gemini/skills"], None),
    ],
)
def test_a_host_that_loses_assets_with_a_link(tmp_path, links, gone, severity):
    files = {f".agents/skills/{name}/SKILL.md": skill(name) for name in ("called", "leaf")}
    stack = Repo(tmp_path / "stack", files | {"CLAUDE.md": "Use the `called` skill.\n"})
    for link, target in links.items():
        linked(stack, link, target)
    stack.commit().git("rm", "-q", *gone)
    assert stack.broken(level="guard").get("incoherent") == severity
    if severity == "error":
        stack.paste(stack.check(level="guard").violations[0].remedy)
        assert stack.broken(level="guard") == {}


def test_a_link_that_gives_way_to_a_copy_loses_nothing(tmp_path):
    stack = Repo(tmp_path / "stack", {".agents/skills/leaf/SKILL.md": skill("leaf")})
    linked(stack, ".claude/skills", "../.agents/skills").commit().git("rm", "-q", ".claude/skills")
    assert stack.write({skill_path("leaf"): skill("leaf")}).check(level="guard").passed


@pytest.mark.parametrize("project", ["", "apps/web/"])
def test_ignored_local_settings_are_read_in_every_project(repo, project):
    local, main = f"{project}.claude/settings.local.json", f"{project}.claude/skills/launch/SKILL.md"
    deny = '{"permissions": {"deny": ["Skill(launch *)"]}}'
    stack = repo(more={".gitignore": "*.local.json\n", local: deny, main: skill("launch")})
    stack.write({main.replace("launch", "ship"): skill("ship")}).git("rm", "-q", main)
    assert [(found.file, found.severity) for found in stack.check(level="guard").violations] == [
        (local, "error")
    ]


GUIDE = ".claude/skills/fact-check/references/guide.md"


@pytest.mark.parametrize(
    ("file", "line", "severity"),
    [
        (GUIDE, "Say `Use the style-coach subagent on this` to start one.", "warning"),
        (GUIDE, "Use the style-coach subagent on this.", "error"),
        (GUIDE.replace("guide", "manual"), "Use the style-coach subagent on this.", "warning"),
        (GUIDE.replace("guide", "manual"), "Read [more](./more.md).", "error"),
        (skill_path("leaf-0"), "Use the style-coach subagent on this.", "error"),
        (skill_path("fact-check"), "Then use the `caller-1` skill.", "warning"),
    ],
)
def test_what_may_be_an_example_or_a_slip_of_wording_fails_only_at_strict(repo, file, line, severity):
    stack = repo(3, 1, {GUIDE: "Read on.\n"})
    stack.modify("fact-check").write(
        {file: (stack.read(file) if (stack.root / file).exists() else "") + f"\n{line}\n"}
    )
    for level, expected in (("guard", severity), ("strict", "error")):
        broken = stack.broken(level=level)
        assert broken.get("dangling-reference", broken.get("incoherent")) == expected


@pytest.mark.parametrize("successor", [skill_path("ship-it"), ".claude/workflows/ship-it.js"])
def test_a_command_that_becomes_a_skill_or_a_workflow_is_called_as_before(repo, successor):
    command, caller = ".claude/commands/ship-it.md", agent_path(0)
    stack = repo(1, more={command: skill("ship-it")}).edit(
        caller, "skill.", "skill, then the `ship-it` command."
    )
    stack.commit().write({successor: skill("ship-it")}).git("rm", "-q", command)
    assert stack.check(level="guard").passed
    stack.edit(caller, "command.", f"command. Read `{command}`.")
    assert stack.broken(level="guard") == {"dangling-reference": "error"}


def test_a_path_that_was_dead_before_a_rename_is_no_new_fault_after_it(repo):
    dead = "Use the `fact-check` skill.\nRead [this](../skills/fact-check/lost.md).\n"
    stack = repo(1, more={agent_path(0): agent(0).replace("Use the `fact-check` skill.\n", dead)})
    assert stack.rename(1).broken(level="guard").get("dangling-reference") is None
