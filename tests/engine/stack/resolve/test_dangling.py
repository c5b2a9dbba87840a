import pytest

from tests.engine.stack.builders import agent, page, plugin, scanned, skill

BASE = skill("log-search") | agent("code-scout") | plugin("kit") | skill("pack-up", at="plugins/kit/skills")


@pytest.mark.parametrize(
    ("files", "name", "nearest"),
    [
        (skill("a", "See [it](../logs-search/SKILL.md)."), "../logs-search/SKILL.md", "log-search"),
        (skill("a", "It is at `.claude/agents/code-scot.md`."), ".claude/agents/code-scot.md", "code-scout"),
        (skill("a", "Read references/guide.md first."), "references/guide.md", ""),
        (skill("a", "Follow #file:docs/guide.md"), "docs/guide.md", ""),
        ({"CLAUDE.md": "@docs/guide.md"}, "docs/guide.md", ""),
        ({".gemini/commands/a.toml": "prompt = 'Read @{docs/guide.md}'"}, "docs/guide.md", ""),
        (agent("a", keys="skills: [logs-search]"), "logs-search", "log-search"),
        (agent("a", keys="dependencies:\n  skills:\n  - logs-search"), "logs-search", "log-search"),
        (agent("a", keys="tools: Read, Agent(code-scot)"), "code-scot", "code-scout"),
        (skill("a", keys="agent: code-scot"), "code-scot", "code-scout"),
        ({"a.agent.md": page("A", keys="handoffs:\n- agent: Code Scouts")}, "Code Scouts", "code-scout"),
        ({"a.agent.md": page("A", keys="agents: [ghost]")}, "ghost", ""),
        (skill("a", 'Use Task with subagent_type: "code-scot".'), "code-scot", "code-scout"),
        (skill("a", "Then the `logs-search` skill."), "logs-search", "log-search"),
        (skill("a", "Use the logs-search skill."), "logs-search", "log-search"),
        (skill("a", "Then run /logs-search."), "logs-search", "log-search"),
        (skill("a", "Then kit:pack-ups."), "kit:pack-ups", "pack-up"),
        (skill("a", "It is in `.claude/skills/logs-search/`."), ".claude/skills/logs-search/", "log-search"),
        (skill("a", "Save it with the `file-keeper` skill."), "file-keeper", ""),
        (skill("a", "Run [it](scripts/gone.py)."), "scripts/gone.py", ""),
        (skill("a", "Run `${CLAUDE_SKILL_DIR}/scripts/go.sh`."), "${CLAUDE_SKILL_DIR}/scripts/go.sh", ""),
        (skill("a", "Then Skill(logs-search)."), "logs-search", "log-search"),
        (skill("a", "Then kit:ghost."), "kit:ghost", ""),
        (skill("a", "Then kit:log-search."), "kit:log-search", "log-search"),
        (plugin("kit", skills=["./skills/pack-ups"]), "./skills/pack-ups", "pack-up"),
        (
            {"marketplace.json": '{"plugins": [{"name": "kits", "source": "./plugins/kits"}]}'},
            "./plugins/kits",
            "kit",
        ),
        (skill("a", keys="extends: base-template"), "base-template", ""),
        ({"AGENTS.md": "| Skill |\n|---|\n| log-search |\n| pack-up |\n| ghost |"}, "ghost", ""),
    ],
)
def test_a_missing_target_dangles_in_each_form(files, name, nearest):
    (found,) = scanned(BASE | files).dangling
    ((file, text),) = files.items()
    assert (found.written, found.nearest, found.file) == (name, nearest, file)
    assert name in text.splitlines()[found.line - 1]


@pytest.mark.parametrize(
    "line",
    [
        "Use the `<name>` skill, the `my-skill` skill or the `skill-name` skill.",
        "See [it](path/to/file.md), [it]({{link}}), [it](URL) and skills/{name}/SKILL.md.",
        "```md\n[it](../gone/SKILL.md)\nUse the `gone` skill.\n@docs/gone.md\n```",
        "````md\n```\n[it](gone.md)\n```\n````",
        "Write `[it](gone.md)` or `Box[T](key)`; a Box[T](key) holds it.",
        "subagent_type: general-purpose, then the `Explore` agent; run /compact.",
        "Write to ana@example.com or git@host.md.org; install @scope/package.",
        "GET /api/skills/gone, [docs](/guide/intro), [site](https://example.com/skills/gone/SKILL.md).",
        "Run npm run test:unit at 10:30 on localhost:8080.",
        "Use other-plugin:gone, or the `far:gone` skill.",
        "For example, the `gone` skill.",
        "Create .claude/agents/gone.md.",
        "Count the skills/commands.",
        "Run the project's scripts/setup.sh.",
        "You are the **health** agent of this team.",
        "It comes from the retired references/gone.md.",
        "Spawn it with `subagent_type` = the agent's name, such as `kit:hook-name`.",
        "Write SKILL.md. Keep SKILL.md short. Link SKILL.md to references/api.md. Test SKILL.md.",
        "- `subagent_type`: the selected role",
        "Use the `gone` skill if it exists.",
        "Use **this** skill for logs.",
        "Glob for .claude/agents/gone.md.",
        "Load @.planning/STATE.md, and [the code](src/main.ts).",
    ],
)
@pytest.mark.parametrize("holder", [".claude/skills/a/SKILL.md", "CLAUDE.md"])
def test_nothing_dangles_that_is_not_plainly_meant(line, holder):
    assert scanned(BASE | {holder: page("a", line)}).dangling == ()


@pytest.mark.parametrize(
    "file", ["README.md", "templates/report.md", ".claude/skills/log-search/examples/one.md"]
)
def test_a_link_outside_assets_or_in_a_sample_never_dangles(file):
    assert scanned(BASE | {file: "[it](./gone.md)"}).dangling == ()


def test_built_ins_and_other_repositories_are_external():
    stack = scanned(BASE | skill("a", "Use the `far:gone` skill.", "agent: Explore"))
    assert [(r.written, r.certainty) for r in stack.external] == [
        ("Explore", "external"),
        ("far:gone", "external"),
    ]


def test_a_dot_file_is_never_the_nearest_name():
    stack = scanned(skill("a", "See references/guide.md.") | {".claude/skills/a/.gitkeep": ""})
    assert [found.nearest for found in stack.dangling] == [""]


def without(files, gone):
    return {path: text for path, text in files.items() if path not in gone}


@pytest.mark.parametrize(
    "line", ["Begin at log-search, always.", "It is in `log-search/`.", "Then `/log-search`."]
)
def test_an_earlier_name_that_survives_in_prose_dangles(line):
    files = BASE | skill("a", line) | {"README.md": line}
    after = without(files, skill("log-search"))
    assert scanned(after).dangling == ()
    stack = scanned(after, earlier=scanned(files))
    assert [r.former for r in (*stack.dangling, *stack.mentions)] == [
        ".claude/skills/log-search/SKILL.md"
    ] * 2


def test_a_skill_that_is_gone_dangles_though_an_agent_has_its_name():
    files = (
        skill("reader") | agent("reader") | skill("a", "Use the `reader` skill.\n\nAsk the `reader` agent.")
    )
    stack = scanned(without(files, skill("reader")), earlier=scanned(files))
    assert ([r.line for r in stack.dangling], [r.line for r in stack.references]) == ([6], [8])


def test_a_changed_name_key_dangles_and_suggests_the_new_name():
    files = {"a.agent.md": page("ADR Maker"), "b.agent.md": page("B", "Send it to ADR Maker.")}
    (found,) = scanned(files | {"a.agent.md": page("Scribe")}, earlier=scanned(files)).dangling
    assert (found.former, found.nearest) == ("a.agent.md", "Scribe")


def test_a_move_breaks_paths_but_not_names():
    caller = skill("a", "Use log-search.\n[it](../log-search/SKILL.md)")
    stack = scanned(
        caller | skill("log-search", at=".claude/skills/ops"), earlier=scanned(caller | skill("log-search"))
    )
    assert ([r.form for r in stack.references], [r.form for r in stack.dangling]) == (["name"], ["link"])


def test_the_nearest_name_is_found_among_many_alike():
    many = {f".claude/agents/log-search-{number}.md": "" for number in range(60)}
    (found,) = scanned(BASE | many | agent("log-search") | agent("a", keys="agent: log-serch")).dangling
    assert found.nearest == "log-search"


def test_a_removed_skill_dangles_though_a_host_has_a_command_of_its_name():
    caller = skill("a", "Then /explain it.")
    stack = scanned(caller, earlier=scanned(caller | skill("explain")))
    assert ([r.name for r in stack.dangling], stack.external) == (["explain"], ())


@pytest.mark.parametrize(
    ("line", "external"),
    [
        ("Use the `brainstorm` skill.", True),
        ("Run /brainstorm.", True),
        ("Use the `logs-search` skill.", False),
        ("subagent_type: brainstorm", False),
    ],
)
def test_a_bare_call_may_go_to_an_enabled_plugin_unless_it_is_a_slip(line, external):
    files = BASE | skill("a", line)
    assert len(scanned(files).dangling) == 1
    stack = scanned(files | {".claude/settings.json": '{"enabledPlugins": {"ideas@shop": true}}'})
    calls = [r for r in stack.external if not r.pointer]
    assert (len(calls), len(stack.dangling)) == ((1, 0) if external else (0, 1))


@pytest.mark.parametrize(
    "line",
    [
        "Read .claude/skills/gone/rules.md",
        "先に `.claude/skills/gone/data/a.json` を読む",
        "In .claude/skills/gone/go.sh",
    ],
)
def test_a_path_into_a_skill_that_is_not_there_dangles(line):
    assert len(scanned(BASE | skill("a", line)).dangling) == 1
    assert scanned(BASE | skill("a", line, at="plugins/kit/skills")).dangling == ()


@pytest.mark.parametrize(
    ("line", "real"),
    [
        ("Read RATES.md", ".claude/skills/a/rates.md"),
        ("Run Tools/sum.py", ".claude/skills/a/tools/sum.py"),
        ("Read `Tools/notes.md`", ".claude/skills/a/tools/notes.md"),
        ("See [it](../Log-Search/SKILL.md).", ".claude/skills/log-search/SKILL.md"),
        ("Read .claude/skills/log-search/skill.md", ".claude/skills/log-search/SKILL.md"),
    ],
)
def test_a_path_in_another_letter_case_dangles_and_names_the_real_one(line, real):
    files = {f".claude/skills/a/{name}": "" for name in ("rates.md", "tools/sum.py", "tools/notes.md")}
    (found,) = scanned(BASE | files | skill("a", line)).dangling
    assert found.nearest == real
    assert "letter case" in found.reason


def test_a_commands_output_may_have_its_name_in_capitals():
    assert scanned({".claude/commands/plan.md": "", ".claude/commands/go.md": "Read PLAN.md"}).dangling == ()


@pytest.mark.parametrize("file", [".claude/templates/weekly.md", ".claude/skills/log-search/form.md"])
@pytest.mark.parametrize("others", [{}, skill("report")])
def test_the_template_key_of_a_page_to_fill_in_is_data(file, others):
    stack = scanned(BASE | others | skill("a", f"Fill in {file}") | {file: "---\ntemplate: report\n---\n"})
    assert ([r for r in stack.references if r.file == file], stack.dangling) == ([], ())


def test_the_template_key_of_an_agent_points():
    assert [r.name for r in scanned(agent("a", keys="template: report")).dangling] == ["report"]


def test_a_manifests_usual_folder_need_not_exist():
    assert scanned(plugin("kit", skills="./skills/") | agent("a", at="plugins/kit/agents")).dangling == ()


@pytest.mark.parametrize(
    "files",
    [
        skill("a", "```markdown\n```sh\nmake\n```\nSee [it](./gone.md).\n```"),
        skill("a", "SKILL.md, SKILL.md, SKILL.md. In SKILL.md, write [it](references/gone.md)."),
        skill("a", "See references/gone.md.", at="templates/new-project/.claude/skills"),
    ],
)
def test_a_sample_of_a_page_or_a_project_has_no_dangling_path(files):
    assert scanned(files).dangling == ()


def test_the_text_after_a_fenced_page_is_read_again():
    assert len(scanned(skill("a", "```md\n```sh\nmake\n```\n```\nSee [it](./gone.md).")).dangling) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Lies {feature}/spec.md.\n\n- [spec](../spec.md)\n- [design](../design.md)",
        "`specs/<id>/plan.md` を書く。\n\n末尾: [計画](./plan.md)",
        "**.claude/agents/pr-checker.md:**\n```markdown\nname: pr-checker\n```",
        "Call the `paper-search` skill in `far-engine`, from the `far-engine` skill library.",
    ],
)
def test_what_is_yet_to_be_written_or_is_kept_elsewhere_does_not_dangle(text):
    assert scanned(BASE | agent("a", text)).dangling == ()


@pytest.mark.parametrize(
    "text",
    [
        "Read {feature}/spec.md.\n\nSee [design](../design.md)",
        "Keep `{skill-root}/plan.md` short, as [it](./plan.md) says.",
        "Follow .claude/agents/pr-checker.md:\n```sh\nmake\n```",
        "Call the `paper-search` skill in `.claude/skills`.",
    ],
)
def test_what_only_resembles_those_dangles(text):
    assert len(scanned(BASE | agent("a", text)).dangling) == 1


@pytest.mark.parametrize("file", [".claude/templates/cv.md", ".claude/skills/log-search/assets/cv.md"])
def test_the_keys_of_a_page_to_fill_in_are_data(file):
    assert scanned(BASE | {file: "---\nskills: [python]\nagent: Ana\n---\n"}).dangling == ()


@pytest.mark.parametrize(
    ("sign", "dangling"),
    [
        (plugin("kit", dependencies=["daily"]), ["pack-ups"]),
        (skill("b", "Install the `daily` plugin for `/agenda`.", at="plugins/kit/skills"), ["pack-ups"]),
        (skill("b", "Install the `eslint-x` plugin.", at="plugins/kit/skills"), ["brief", "pack-ups"]),
        (skill("b", "Install the `daily` plugin for `/agenda`."), ["brief", "pack-ups"]),
    ],
)
def test_a_plugin_that_names_another_may_call_its_commands(sign, dangling):
    files = BASE | skill("a", "Run /brief, and run /pack-ups.", at="plugins/kit/skills") | sign
    assert [found.name for found in scanned(files).dangling] == dangling
    earlier = scanned(files | skill("brief", at="plugins/kit/skills"))
    assert "brief" in [found.name for found in scanned(files, earlier=earlier).dangling]


def test_cursor_has_a_general_purpose_agent():
    stack = scanned(skill("a", "subagent_type=general-purpose", at=".cursor/skills"))
    assert (stack.dangling, len(stack.external)) == ((), 1)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- **v1.3** (2026-04-25): 신설\n  - `references/old.md`\n- `references/new.md`", [8]),
        ("## 2.0.1 - 2026-04-25\n### Neu\nreferences/old.md\n## Ablauf\nreferences/new.md", [10]),
        ("# v2.0 (2026-04-25)\n\nRead references/new.md", [8]),
    ],
)
def test_an_entry_of_a_changelog_never_dangles(text, lines):
    assert [found.line for found in scanned(skill("a", text)).dangling] == lines


def test_a_skills_dated_note_never_dangles():
    notes = {f".claude/skills/a/{name}.md": "Use the `gone` skill." for name in ("2026-06-12-plan", "plan")}
    assert [found.file for found in scanned(skill("a") | notes).dangling] == [".claude/skills/a/plan.md"]


def test_a_name_that_repeats_its_plugin_may_be_written_with_a_colon():
    files = skill("kit-adopt", "# kit:adopt", at="plugins/kit/skills") | skill("a", "Then kit:adopt.")
    stack = scanned(BASE | files)
    assert (stack.dangling, [problem.code for problem in stack.problems]) == ((), ["call"])


def test_a_skill_from_a_named_marketplace_does_not_dangle():
    assert scanned(skill("a", "**Use the `sketch` skill** (from the `shop` marketplace).")).dangling == ()


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Call `kit:get_build` first.", 0),
        ("Run /kit:get_build first.", 1),
        ("`design-system` スキルの `references/tokens.md` を参照", 0),
        ("It is in `design-system`'s references/tokens.md.", 0),
        ("It is in `own-one`'s references/tokens.md.", 1),
        ("For `design-system` see references/tokens.md.", 1),
        ("- `design-system`: references/tokens.md", 1),
    ],
)
def test_a_servers_tool_and_another_skills_file_do_not_dangle(line, count):
    assert len(scanned(BASE | skill("own-one", line)).dangling) == count
