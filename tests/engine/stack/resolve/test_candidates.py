import pytest

from tests.engine.stack.builders import agent, page, plugin, scanned, skill

KIT = plugin("kit") | skill("probe", at="plugins/kit/skills")
WRAPPER, WRAPPED = "plugins/kit/commands/probe.md", "plugins/kit/skills/probe/SKILL.md"
LONG = "\nA step." * 30


def edges(stack):
    return sorted({(r.source, r.target, r.certainty) for r in stack.references})


@pytest.mark.parametrize(
    "body",
    [
        "スキル `kit:probe` を実行する",
        "スキル `kit:probe` を実行する" + LONG,
        "`probe` 스킬을 실행한다" + LONG,
        "probe 스킬을 실행한다",
        "Use the `probe` skill." + LONG,
        "Invoke the /probe skill." + LONG,
        "Skill(probe)" + LONG,
        "Run /kit:probe.",
        "Usa `probe`.",
    ],
)
def test_a_command_that_wraps_a_skill_of_its_name_depends_on_it(body):
    assert edges(scanned(KIT | {WRAPPER: body})) == [(WRAPPER, WRAPPED, "certain")]


@pytest.mark.parametrize("body", ["# /probe", "Usage: /probe FILE" + LONG, "We probe the server."])
def test_a_command_may_speak_of_itself_beside_a_skill_of_its_name(body):
    assert edges(scanned(KIT | {WRAPPER: body})) == []


def test_a_skill_wraps_an_agent_but_an_agent_no_skill():
    files = skill("fact-check", "Ask `fact-check`.") | agent("fact-check", "I am `fact-check`.")
    assert edges(scanned(files)) == [
        (".claude/skills/fact-check/SKILL.md", ".claude/agents/fact-check.md", "certain")
    ]


@pytest.mark.parametrize(
    ("host", "winner"), [(".claude", "skills/ship/SKILL.md"), (".opencode", "commands/ship.md")]
)
def test_a_slash_calls_what_the_host_prefers(host, winner):
    files = skill("ship", at=f"{host}/skills") | {f"{host}/commands/ship.md": ""}
    stack = scanned(files | agent("caller", "Then /ship.", at=f"{host}/agents"))
    assert [r.target for r in stack.references] == [f"{host}/{winner}"]


@pytest.mark.parametrize("caller", [".cursor/commands/go.md", "AGENTS.md"])
def test_cursor_calls_an_agent_with_a_slash(caller):
    stack = scanned(agent("clerk", at=".cursor/agents") | {caller: "Then /clerk files it."})
    assert [(r.target, r.certainty, r.warning) for r in stack.references] == [
        (".cursor/agents/clerk.md", "certain", "")
    ]


def test_claude_does_not():
    assert scanned(agent("clerk") | skill("go", "Then /clerk files it.")).references == ()


@pytest.mark.parametrize("others", [{}, {".claude/commands/opsx/apply.md": ""}])
def test_a_namespace_may_be_the_first_word_of_the_name(others):
    text = "Then /opsx:apply."
    stack = scanned({".cursor/commands/opsx-apply.md": "", ".cursor/commands/go.md": text} | others)
    (found,) = stack.references
    assert (found.target, found.certainty) == (".cursor/commands/opsx-apply.md", "certain")
    assert (text[found.start : found.end], found.column) == ("opsx:apply", 7)
    assert found.warning == "the host calls this command opsx-apply, not opsx:apply"


def test_a_script_of_a_package_is_no_such_command():
    assert scanned({".claude/commands/test-unit.md": ""} | skill("a", "npm run test:unit")).references == ()


@pytest.mark.parametrize(
    "line",
    [
        "Use `{}`.",
        "Then /{}.",
        "Then ${}.",
        "The `{}` agent.",
        "The `{}` command.",
        "Ask @{}.",
        "See {}/SKILL.md.",
    ],
)
@pytest.mark.parametrize(("own", "other"), [(".claude", ".agents"), (".agents", ".claude")])
def test_a_tree_keeps_its_calls_whatever_its_mirror_has(line, own, other):
    files = skill("repo-map", at=f"{own}/skills") | skill("repo-map", at=f"{other}/skills")
    files |= {f"{other}/commands/repo-map.md": ""}
    stack = scanned(files | skill("caller", line.format("repo-map"), at=f"{own}/skills"))
    assert [r.target for r in stack.references] == [f"{own}/skills/repo-map/SKILL.md"]


@pytest.mark.parametrize(
    ("caller", "tree"),
    [("CLAUDE.md", ".claude"), ("AGENTS.md", ".agents"), (".cursor/rules/a.mdc", ".agents")],
)
def test_a_file_outside_the_mirrors_takes_the_one_that_its_host_loads_first(caller, tree):
    files = {f"{host}/skills/ship/SKILL.md": page("ship") for host in (".claude", ".agents", ".codex")}
    stack = scanned(files | {caller: "Use the `ship` skill."})
    assert edges(stack) == [(caller, f"{tree}/skills/ship/SKILL.md", "certain")]


def test_of_two_namesakes_the_one_that_is_not_filed_away_is_meant():
    files = (
        skill("repo-map") | skill("repo-map", at=".claude/skills/old") | agent("caller", "Use `repo-map`.")
    )
    assert edges(scanned(files)) == [
        (".claude/agents/caller.md", ".claude/skills/repo-map/SKILL.md", "certain")
    ]


def test_a_folder_of_commands_keeps_its_prefix_to_itself():
    files = {
        f".claude/commands/{group}/{name}.md": "" for group in ("long", "short") for name in ("a1", "b1")
    }
    files |= agent("one", "Run /long:a1, /long:b1.") | agent("two", "Run /short:a1, /short:b1.")
    assert [(r.namespace, r.target.split("/")[2], r.certainty) for r in scanned(files).references] == [
        (group, group, "certain") for group in ("long", "long", "short", "short")
    ]


def test_a_namespaced_call_means_the_name_before_its_flattened_copy():
    files = KIT | {f"plugins/kit/commands/{name}.md": "" for name in ("ship", "kit-ship")}
    assert edges(scanned(files | {WRAPPER: "Then /kit:ship."})) == [
        (WRAPPER, "plugins/kit/commands/ship.md", "certain")
    ]


@pytest.mark.parametrize(("prefix", "found"), [("", 3), ("review-", 0)])
def test_a_bare_topic_is_not_the_agent_that_is_only_filed_under_it(prefix, found):
    topics = ("security", "speed", "style")
    files = {f".claude/agents/{topic}.md": page(prefix + topic) for topic in topics}
    assert len(scanned(files | skill("caller", "観点は security / speed / style の三つ")).references) == found


def kit_at(folder, names=("draft", "proof", "send")):
    files = skill("draft", "Then run /kit:proof.", at=folder)
    return {path: text for name in names for path, text in skill(name, at=folder).items()} | files


SOURCE = plugin("kit") | kit_at("plugins/kit/skills")
BUNDLE = {"plugin.json": '{"name": "bundle"}'}


@pytest.mark.parametrize("manifest", [{}, BUNDLE])
def test_a_flat_mirror_keeps_the_prefix_of_its_source_and_stays_apart(manifest):
    assert edges(scanned(SOURCE | manifest | kit_at("skills"))) == [
        (f"{folder}/draft/SKILL.md", f"{folder}/proof/SKILL.md", "certain")
        for folder in ("plugins/kit/skills", "skills")
    ]


def test_in_a_mirror_a_prefixed_name_means_the_one_that_is_filed_under_it():
    mirror = kit_at("skills") | {"skills/proof-old/SKILL.md": page("proof")}
    found = scanned(SOURCE | BUNDLE | mirror).references_from("skills/draft/SKILL.md")
    assert [(r.target, r.certainty) for r in found] == [("skills/proof/SKILL.md", "certain")]


def test_a_tree_with_one_namesake_is_no_mirror():
    files = SOURCE | BUNDLE | skill("proof", at="skills") | skill("own", "Run /kit:proof.", at="skills")
    assert {target for _, target, _ in edges(scanned(files))} == {"plugins/kit/skills/proof/SKILL.md"}


def test_a_plugin_calls_another_plugin_rather_than_the_mirror_of_both():
    caller = plugin("desk") | skill("sort", "Run /proof.", at="plugins/desk/skills")
    caller |= skill("file", at="plugins/desk/skills")
    mirror = kit_at("skills", ("draft", "proof", "send", "sort", "file"))
    found = scanned(SOURCE | caller | mirror).references_from("plugins/desk/skills/sort/SKILL.md")
    assert [r.target for r in found] == ["plugins/kit/skills/proof/SKILL.md"]


@pytest.mark.parametrize(("folder", "found"), [("kit", [WRAPPER]), ("other", [])])
def test_an_installed_path_may_have_the_plugin_as_a_folder(folder, found):
    files = KIT | {WRAPPER: "", "plugins/kit/commands/go.md": f"Read `.claude/commands/{folder}/probe.md`."}
    assert [r.target for r in scanned(files).references] == found


@pytest.mark.parametrize(("more", "expected"), [("", "certain"), ("Write docs/style-guide.md.", "possible")])
def test_a_file_name_may_mean_the_namesake_that_the_file_has_in_another_folder(more, expected):
    files = {
        ".claude/commands/style-guide.md": "",
        ".claude/commands/go.md": f"As in style-guide.md.\n{more}",
    }
    assert [r.certainty for r in scanned(files).references] == [expected]
