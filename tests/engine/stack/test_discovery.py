import json

import pytest

from tests.engine.stack.builders import agent, named, page, plugin, scanned, skill

KEYED = page("Given Name")


@pytest.mark.parametrize(
    ("path", "text", "kind", "name"),
    [
        ("any/where/pack/SKILL.md", page("given"), "skill", "given"),
        ("skills/pack/SKILL.md", "No front matter.", "skill", "pack"),
        (".claude/skills/pack/SKILL.md", page("given"), "skill", "pack"),
        (".claude/skills/test/SKILL.md", page("test"), "skill", "test"),
        (".claude/commands/git/sync.md", KEYED, "command", "sync"),
        (".claude/commands/changelog.md", "Write it.", "command", "changelog"),
        (".claude/commands/readme.md", "---\ndescription: Write one.\n---\n", "command", "readme"),
        (".claude/agents/file.md", page("given"), "agent", "given"),
        (".claude/rules/money.md", "", "instructions", ".claude/rules/money.md"),
        ("CLAUDE.md", "", "instructions", "CLAUDE.md"),
        ("api/AGENTS.md", "", "instructions", "api/AGENTS.md"),
        ("GEMINI.md", "", "instructions", "GEMINI.md"),
        (".github/copilot-instructions.md", "", "instructions", ".github/copilot-instructions.md"),
        ("py.instructions.md", KEYED, "instructions", "py.instructions.md"),
        (".claude-plugin/plugin.json", '{"name": "kit"}', "registry", "kit"),
        (".claude-plugin/marketplace.json", '{"name": "shop", "plugins": []}', "registry", "shop"),
        ("a.agent.md", KEYED, "agent", "Given Name"),
        ("helper.sub.agent.md", "", "agent", "helper"),
        ("talk.chatmode.md", "", "agent", "talk"),
        (".github/agents/plain.md", "", "agent", "plain"),
        ("fix.prompt.md", "", "prompt", "fix"),
        (".cursor/rules/style.mdc", KEYED, "instructions", "style"),
        (".cursorrules", "", "instructions", ".cursorrules"),
        (".codex/agents/a.toml", 'name = "scout"', "agent", "scout"),
        (".gemini/commands/git/sync.toml", 'prompt = "Go"', "command", "git:sync"),
        (".opencode/agents/scout.md", KEYED, "agent", "scout"),
        (".opencode/commands/sync.md", "", "command", "sync"),
        ("templates/report.md", "", "template", "report"),
        ("docs/adr-template.md", "", "template", "adr-template"),
        ("agents/file.md", page("given"), "agent", "given"),
        ("commands/sync.md", "", "command", "sync"),
    ],
)
def test_each_format_has_its_kind_and_name(path, text, kind, name):
    assert [(a.id, a.kind, a.name) for a in scanned({path: text}).assets] == [(path, kind, name)]


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "agents/README.md",
        "commands/readme.md",
        "commands/CHANGELOG.md",
        "docs/agents/overview.md",
        "tests/fixtures/skills/pack/SKILL.md",
        "node_modules/kit/skills/pack/SKILL.md",
        ".claude/worktrees/one/CLAUDE.md",
        "grafana/plugin.json",
        "src/commands/settings.toml",
    ],
)
def test_what_only_looks_like_an_asset_is_none(path):
    assert scanned({path: "{}" if path.endswith("json") else ""}).assets == ()


def test_the_nearest_skill_owns_each_file_even_one_shaped_like_an_asset():
    inner = {"s/outer/agents/helper.md": "", "s/outer/inner/notes.md": "", "s/outer/logo.png": b"\0"}
    stack = scanned(skill("outer", at="s") | skill("inner", at="s/outer") | inner)
    assert {asset.name: set(asset.files) for asset in stack.assets} == {
        "outer": {"s/outer/SKILL.md", "s/outer/agents/helper.md", "s/outer/logo.png"},
        "inner": {"s/outer/inner/SKILL.md", "s/outer/inner/notes.md"},
    }


@pytest.mark.parametrize(
    ("file", "speaks"),
    [
        ("references/more.md", True),
        ("scripts/run.sh", True),
        ("agents/openai.yaml", True),
        ("README.md", False),
        ("CHANGELOG.md", False),
        ("tests/case.md", False),
        ("scripts/test_run.py", False),
    ],
)
def test_a_skills_files_speak_for_it_but_for_readme_changelog_and_tests(file, speaks):
    stack = scanned(skill("caller") | skill("repo-map") | {f".claude/skills/caller/{file}": "Use repo-map."})
    assert (len(named(stack, "repo-map").dependents), len(stack.mentions)) == (speaks, not speaks)


def test_a_plugins_manifests_are_one_registry():
    listing = json.dumps({"name": "kit", "skills": ["./skills/pack"]})
    market = json.dumps(
        {"name": "shop", "plugins": [{"name": "kit", "source": "./", "skills": ["./skills/pack"]}]}
    )
    files = {f".{host}-plugin/plugin.json": listing for host in ("codex", "claude", "cursor")}
    stack = scanned(files | {".claude-plugin/marketplace.json": market} | skill("pack", at="skills"))
    assert named(stack, "pack").dependents == (".claude-plugin/plugin.json",)
    assert named(stack, "pack").namespace == "kit"
    assert len(stack.references) == 4


@pytest.mark.parametrize("entry", ["./skills/", ["./skills/*"], "./skills"])
def test_a_folder_or_a_glob_in_a_manifest_names_nobody(entry):
    stack = scanned(plugin("kit", skills=entry) | skill("pack", at="plugins/kit/skills"))
    assert (stack.references, stack.dangling) == ((), ())


def test_a_marketplace_depends_on_its_own_plugins_and_ignores_remote_ones():
    remote = {"name": "far", "source": {"source": "github", "repo": "a/b", "path": "x"}, "skills": ["./gone"]}
    market = {"name": "shop", "plugins": [{"name": "kit", "source": "./plugins/kit"}, remote]}
    stack = scanned(plugin("kit") | {".claude-plugin/marketplace.json": json.dumps(market)})
    assert (named(stack, "kit").dependents, stack.dangling) == ((".claude-plugin/marketplace.json",), ())


def test_a_manifest_makes_an_asset_of_any_file_that_it_lists():
    stack = scanned(plugin("kit", agents=["./scout.md"]) | agent("scout", at="plugins/kit"))
    assert named(stack, "scout", "agent").dependents == ("plugins/kit/.claude-plugin/plugin.json",)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("<skills>\n<skill><name>plan</name></skill>\n</skills>", "registry"),
        ("| Skill | For |\n|---|---|\n| plan | a |\n| `ship` | b |", "registry"),
        (
            "| Skill |\n|---|\n| [a](.claude/skills/plan/) |\n| [ship](.claude/skills/ship/SKILL.md) |",
            "registry",
        ),
        ("## Skills\n| Name | For |\n|---|---|\n| plan | a |\n| ship | b |", "registry"),
        ("Use the `plan` skill and the `ship` skill.", "instructions"),
    ],
)
def test_an_instructions_file_with_a_catalogue_is_a_registry(text, kind):
    stack = scanned(skill("plan") | skill("ship") | {"AGENTS.md": text})
    assert (stack.by_id["AGENTS.md"].kind, named(stack, "plan").dependents) == (kind, ("AGENTS.md",))


def test_links_give_one_asset_for_each_real_path():
    files = {"common/people/scout.md": page("scout"), "CLAUDE.md": "Ask the `scout` agent."}
    links = {
        ".claude/agents": "../common/people",
        "AGENTS.md": "CLAUDE.md",
        "a": "b",
        "b": "a",
        "up": ".",
        "out": "../x",
    }
    stack = scanned(files, links)
    assert {a.id: (a.kind, a.links, a.dependents) for a in stack.assets} == {
        "CLAUDE.md": ("instructions", ("AGENTS.md",), ()),
        "common/people/scout.md": ("agent", (".claude/agents/scout.md",), ("CLAUDE.md",)),
    }
    assert [skip.path for skip in stack.skipped] == ["a", "b", "out", "up"]
    assert "a, b and out" in stack.notes[0]


def test_a_path_through_a_link_reaches_the_real_asset():
    files = skill("pack", at="skills") | {"CLAUDE.md": "See [it](.claude/skills/pack/SKILL.md)."}
    (reference,) = scanned(files, {".claude/skills": "../skills"}).references
    assert (reference.target, reference.warning) == ("skills/pack/SKILL.md", "")


@pytest.mark.parametrize(
    "hosts", [".claude", ".claude/", ".claude/*", ".claude/skills/", ".*", "**/.claude/**"]
)
def test_gitignore_hides_everything_but_a_hosts_folder_at_the_root(hosts):
    ignore = {
        ".gitignore": f"# built\nbuild/\n/skills/*\n!/skills/kept\n{hosts}\n[",
        "lib/.gitignore": "old-*\n",
    }
    hidden = skill("built", at="build") | skill("local", at="skills") | skill("old-one", at="lib")
    stack = scanned(
        ignore | hidden | skill("own") | skill("kept", at="skills") | skill("old-two", at="other")
    )
    assert {asset.name for asset in stack.assets} == {"own", "kept", "old-two"}
    assert {"build", "lib/old-one", "skills/local"} <= {skip.path for skip in stack.skipped}


def test_a_hosts_link_finds_what_git_ignores():
    stack = scanned(
        skill("pack", at="vendor") | {".gitignore": "vendor"}, {".claude/skills/pack": "../../vendor/pack"}
    )
    assert [asset.id for asset in stack.assets] == ["vendor/pack/SKILL.md"]
