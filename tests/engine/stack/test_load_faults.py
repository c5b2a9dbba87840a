import pytest

from tests.engine.stack.builders import (
    agent,
    commit,
    named,
    packaged_rules,
    page,
    plugin,
    scanned,
    skill,
    write,
)
from trimtab.api.health import health
from trimtab.stack.faults import not_loaded
from trimtab.stack.git import Repository
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import FolderTree, MemoryTree

AGENT, SKILL = ".claude/agents/a.md", ".claude/skills/a/SKILL.md"


def keys(*lines):
    return "\n".join(["---", *lines, "---", "Go."])


COLON = keys("name: a", "description: Use when: asked")


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        (AGENT, keys("description: d"), "Claude Code skips it: it has no name"),
        (AGENT, keys("name: a", "description:"), "it has no description"),
        (AGENT, page("tax:eu"), "not hold :"),
        (AGENT, page("-a"), "start with -"),
        (AGENT, "Only a body.", "no front matter"),
        (AGENT, "\n" + page("a"), "line 1"),
        (AGENT, keys("name: a", 'description: "open'), "not valid YAML"),
        (AGENT, page("a", keys="tools: [Read, Grep"), "not valid YAML"),
        (SKILL, "\n" + page("a"), "line 1"),
        (".claude/skills/Synced/SKILL.md", page("a"), "reserved"),
        (".claude/skills/a/skill.md", page("a"), "letter case"),
        ("plugins/kit/skills/a/Skill.MD", page("a"), "letter case"),
        (".claude/Skills/a/SKILL.md", page("a"), "letter case"),
        ("claude.md", "Be brief.", "letter case"),
        (".codex/agents/a.toml", "name = 'a'\ndescription = 'd'", "no developer_instructions"),
        (".agents/skills/a/SKILL.md", keys("name: a"), "Codex skips it: it has no description"),
        (".gemini/agents/a.md", page("a", keys="color: red"), "the key color"),
        (".gemini/agents/a.md", COLON, "not valid YAML"),
        (".gemini/skills/a/SKILL.md", "\ufeff" + page("a"), "byte-order mark"),
        (".gemini/skills/group/a/SKILL.md", page("a"), "loads only"),
        (".gemini/commands/a.toml", "description = 'd'", "no prompt"),
        (".cursor/rules/a.md", "Be brief.", "loads only"),
        (".opencode/skills/a/SKILL.md", keys("description: d"), "no name"),
    ],
)
def test_what_a_host_would_skip_is_a_fault(path, text, why):
    (fault,) = not_loaded(scanned({path: text}).problems)
    assert fault.file == path and why in fault.message


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (AGENT, COLON),
        (AGENT, "\ufeff" + page("a").replace("\n", "\r\n")),
        (SKILL, keys("description: d")),
        (SKILL, page("A Label")),
        (SKILL, page("a", keys="argument-hint: [file] [line]")),
        (SKILL, "Only a body."),
        (".agents/skills/a/SKILL.md", page("Another_name")),
        ("plugins/kit/agents/a.md", "Only a body."),
        ("plugins/kit/skills/a/SKILL.md", page("other")),
        (".cursor/agents/a.md", "Only a body."),
        (".github/agents/a.agent.md", "Only a body."),
        (".claude/agents/README.md", "About these."),
        (".claude/templates/a.md", keys("title: {{ a }: }}")),
        ("CLAUDE.md", "\n---\nNote: a rule\n---\n"),
        ("docs/agents.md", "A page."),
        (".claude/skills/b/references/skills/a/skill.md", "A sample."),
    ],
)
def test_what_a_host_accepts_is_no_fault(path, text):
    problems = scanned(plugin("kit") | skill("b") | {path: text}).problems
    assert [problem for problem in problems if not problem.tolerated] == []


def test_yaml_that_a_host_repairs_is_still_noted():
    assert "not valid YAML" in scanned({AGENT: COLON}).notes[0]


def test_two_agents_of_one_name_clash_only_in_one_project():
    files = {AGENT: page("a"), ".claude/agents/sub/b.md": page("a")} | agent("a", at="web/.claude/agents")
    assert [problem.file for problem in scanned(files).problems] == [AGENT, ".claude/agents/sub/b.md"]


def test_a_host_judges_what_its_link_leads_to():
    stack = scanned({"people/a.md": keys("description: d")}, {".claude/agents": "../people"})
    assert [(problem.file, problem.code) for problem in stack.problems] == [("people/a.md", "loading")]


def test_health_lists_what_is_not_loaded(tmp_path):
    result = health(write(tmp_path, {AGENT: keys("description: d"), SKILL: COLON}))
    assert [fault.file for fault in result.faults] == [AGENT]


@pytest.mark.parametrize(
    ("body", "direct"),
    [
        ("Run `scripts/go.sh`.", True),
        ("`./scripts/go.sh` を実行する", True),
        ("!`${CLAUDE_SKILL_DIR}/scripts/go.py`", True),
        ("Use `scripts/go.sh --all`.", True),
        ("```bash\nscripts/go.py in.csv\n```", True),
        ('```\ncd x && "${CLAUDE_SKILL_DIR}/scripts/go.sh"\n```', True),
        ("Run `bash scripts/go.sh`.", False),
        ("Run `scripts/go.py`.", False),
        ("See `scripts/go.sh` for the steps.", False),
        ("```bash\npython3 \\\n  scripts/go.py\n```", False),
        ("```bash\n. ./scripts/go.sh\n```", False),
        ("```text\nscripts/go.sh   the steps\n```", False),
    ],
)
def test_a_script_that_is_run_directly_needs_its_execute_bit(tmp_path, body, direct):
    scripts = {f".claude/skills/a/scripts/go.{ending}": "#!/bin/x\n" for ending in ("sh", "py")}
    write(tmp_path, skill("a", body) | scripts)
    assert len(scan_tree(FolderTree(tmp_path), packaged_rules()).problems) == direct
    for script in scripts:
        (tmp_path / script).chmod(0o755)
    assert scan_tree(FolderTree(tmp_path), packaged_rules()).problems == ()


def test_a_revision_has_execute_bits_too(tmp_path):
    files = skill("a", "Run `./on.sh`, then run `./off.sh`.")
    write(tmp_path, files | {f".claude/skills/a/{name}.sh": "true" for name in ("on", "off")})
    (tmp_path / ".claude/skills/a/on.sh").chmod(0o755)
    commit(tmp_path)
    with Repository(tmp_path) as repository:
        (problem,) = scan_tree(repository.tree("HEAD"), packaged_rules()).problems
    assert (problem.line, problem.script) == (6, ".claude/skills/a/off.sh")


def test_a_page_in_a_hosts_folder_is_an_asset_once_an_asset_names_it():
    pages = ("prompts/ship", "playbooks/named", "playbooks/deeper", "playbooks/stray")
    files = agent("scout") | {f".claude/{name}.md": "Ask the `scout` agent." for name in pages}
    files[".claude/playbooks/named.md"] += " Then read [this](deeper.md)."
    stack = scanned(files | {"CLAUDE.md": "Follow .claude/playbooks/named.md."})
    assert set(named(stack, "scout").dependents) == {f".claude/{name}.md" for name in pages[:3]}
    assert [mention.file for mention in stack.mentions] == [".claude/playbooks/stray.md"]
    (note,) = stack.notes
    assert note.count(".claude/playbooks") == note.count(".claude/prompts") == 1
    assert scanned(files, earlier=stack).by_id.keys() == stack.by_id.keys() - {"CLAUDE.md"}


def test_githubs_own_files_are_neither_assets_nor_named():
    own = ("SECURITY", "CONTRIBUTING", "ISSUE_TEMPLATE/bug-template", "pull_request_template", "workflows/a")
    stack = scanned(skill("a") | {f".github/{name}.md": "Text." for name in own})
    assert (len(stack.assets), stack.notes) == (1, ())


@pytest.mark.parametrize(
    ("template", "others", "is_asset"),
    [
        ("app/templates/mail.md", {}, False),
        ("templates/mail.md", {"templates/base.html": ""}, False),
        ("templates/mail.md", {"app.py": "", "CLAUDE.md": "Mails are like templates/mail.md."}, False),
        ("templates/mail.md", {"app.py": ""} | skill("b", "Fill in templates/mail.md."), True),
        ("templates/mail.md", {"app.py": ""} | skill("b", at="skills"), True),
        (".claude/templates/mail.md", {"app.py": ""}, True),
    ],
)
def test_an_applications_templates_are_no_assets(template, others, is_asset):
    stack = scanned(skill("a") | others | {template: "Use the `a` skill, and the `gone` skill."})
    assert (template in stack.by_id, len(named(stack, "a").dependents), len(stack.dangling)) == (
        is_asset,
    ) * 3


@pytest.mark.parametrize(("root", "name"), [(".claude/", "home"), ("", ".claude"), ("", "dotfiles")])
def test_a_hosts_logs_credentials_and_caches_are_never_read(root, name):
    private = (
        ".credentials.json",
        "history.jsonl",
        "projects/x/1.jsonl",
        "plugins/cache/k/skills/b/SKILL.md",
    )
    files = {root + path: page("b", "Use the `a` skill.") for path in private} | skill(
        "a", at=f"{root}skills"
    )
    tree, read = MemoryTree(files, {f"{root}skills/a/log": "../../projects/x/1.jsonl"}), set()
    tree.name, tree.read = name, lambda path, most=None: read.add(path) or files[path].encode()
    stack = scan_tree(tree, packaged_rules())
    assert (read, [asset.host for asset in stack.assets]) == ({f"{root}skills/a/SKILL.md"}, ["claude"])


@pytest.mark.parametrize("file", ["CLAUDE.local.md", "AGENTS.override.md"])
def test_a_persons_own_instructions_are_read_although_git_ignores_them(file):
    stack = scanned(skill("a") | {file: "Use the `a` skill.", ".gitignore": file})
    assert (stack.by_id[file].kind, named(stack, "a").dependents) == ("instructions", (file,))


@pytest.mark.parametrize(
    ("role", "settings", "faults"),
    [
        ('developer_instructions = "Look."', True, []),
        ('developer_instructions = "Look."', False, ["Codex skips it: it has no name and description"]),
        ('model = "small"', True, ["Codex skips it: it has no developer_instructions"]),
    ],
)
def test_codex_settings_give_the_name_and_description_of_a_role_that_they_declare(role, settings, faults):
    declaration = '[agents.scout]\ndescription = "Looks."\nconfig_file = "agents/scout.toml"\n'
    files = {".codex/agents/scout.toml": role, ".codex/config.toml": declaration * settings}
    assert [problem.message for problem in scanned(files).problems] == faults


@pytest.mark.parametrize(
    ("name", "tolerated"),
    [("_common", True), ("INDEX", True), ("references/terms", True), ("common", False), ("team/lead", False)],
)
def test_a_part_that_agents_share_is_not_meant_to_load(name, tolerated):
    (problem,) = scanned({f".claude/agents/{name}.md": "Be brief."}).problems
    assert problem.tolerated == tolerated
