"""Each table and limit of the scan's rules changes a result."""

from pathlib import Path

import pytest

from tests.engine.stack.builders import agent, page, plugin, scanned, skill
from trimtab.errors import InputError

BASE = skill("plan") | skill("repo-map") | agent("scout")
ROW = '{ kind = "agent", host = "new", named_by = "stem", loose = false, paths = ["bots/*.txt"] }'


def saying(line, keys=""):
    return skill("a", line, keys)


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ('skipped_folders = ["agents"]', {}),
        ('skipped_endings = [".log"]', {"a.log": "`repo-map`"}),
        ("gitignore = false", {".gitignore": "CLAUDE.md", "CLAUDE.md": ""}),
        ("folder_named_skills = []", {".claude/skills/b/SKILL.md": page("c")}),
        ("lenient_hosts = []", {".cursor/rules/a.mdc": "---\nglobs: *.ts\n---\n"}),
        ('host_folders.".new" = "new"', {".gitignore": ".new"} | skill("b", at=".new/skills")),
        ("asset_folders = []", {}),
        ("test_folders = []", skill("b", at="tests")),
        ("doc_folders = []", agent("b", at="docs/agents")),
        ("silent_files = []", {".claude/skills/plan/README.md": "`repo-map`"}),
        ("prose_endings = []", {".claude/skills/plan/more.md": "[it](./gone.md)"}),
        ('resource_folders = ["data"]', saying("It is in data/gone.md.")),
        ("sample_folders = []", {".claude/skills/plan/examples/a.md": "[it](./gone.md)"}),
        ("script_folders = []", saying("Run scripts/gone.py.") | {".claude/skills/a/scripts/b.py": ""}),
        ("collection_assets = 2", saying("Use `plan`.")),
        ("collection_share = 0", saying("Use `plan`.") | {f"templates/t{n}.md": "" for n in range(100)}),
        ("tutorial_mentions = 1", saying("Link SKILL.md to references/api.md.")),
        ("runnable_folders = []", saying("Run /nightly.") | {"workflows/nightly.js": ""}),
        ("company = 2", saying("Then `repo-map` is next.\nKeep `plan` near.")),
        ("catalogue_entries = 1", {"AGENTS.md": "| Skill |\n|---|\n| plan |"}),
        ("prefix_names = 1", saying("Run /ours:plan.")),
        ("nearest_likeness = 1", saying("Use the `repo-maps` skill.")),
        ("limits.depth = 2", {}),
        ("limits.values = 3", {}),
        ("limits.references = 1", saying("/plan /plan")),
        ("limits.quote = 10", saying("Run /plan before anything else.")),
        ("limits.skill_name = 4", skill("pack-up", at="skills")),
        ("limits.skill_description = 4", {}),
        ('keys.descriptive = ["name"]', saying("", "tags: [plan]")),
        ('keys.tools = ["can"]', saying("", "can: Agent(gone)")),
        ("keys.plugins = []", plugin("kit", dependencies=["far"])),
        ("keys.sources = []", {"marketplace.json": '{"plugins": [{"source": "./gone"}]}'}),
        ("keys.prose = []", saying("", "output: plan")),
        ("keys.bodies = []", {".codex/agents/a.toml": "prompt = 'Use the `gone` skill.'"}),
        ("keys.nobody = []", saying("", "agent: none")),
        ('keys.pointers.needs = ["skill"]', saying("", "needs: gone")),
        ('keys.entries.needs = ["skill"]', plugin("kit", needs=["./gone"])),
        ("cues.verbs = []", saying("Use `plan`.")),
        ("cues.handovers = []", saying("Delegate to scout.")),
        ("cues.naming = []", saying("The skill named `plan`.")),
        ("cues.likening = []", saying("A skill like `plan`.")),
        ("cues.relations = []", saying("## See also\n- `plan`")),
        ("cues.installers = []", saying("Use repo-map.") | skill("repo-map", "pip install repo-map")),
        ("cues.clause_openers = []", saying("Then repo-map looks at it.")),
        ("cues.addresses = []", saying("GET /plan")),
        ("cues.other_things = []", saying("The `repo-map` tool.")),
        ("cues.indefinite = []", saying("Any scout agent.")),
        ("cues.joining = []", saying("Let repo-map first look.")),
        ("cues.slash_verbs = []", saying("Run /gone.")),
        ("cues.phrase_verbs = []", saying("Use the long-gone skill.")),
        ("cues.examples = []", saying("For example, the `gone` skill.")),
        ("cues.making = []", saying("Create the `gone` skill.")),
        ("cues.conditions = []", saying("Use the `gone` skill if present.")),
        ("cues.placeholders = []", saying("Use the `name` skill.")),
        ("cues.placeholder_prefixes = []", saying("Use the `my-own` skill.")),
        ("cues.list_titles = []", saying("## Agent catalog\n- `scout`: looks")),
        ("cues.host_prefixes = []", saying("Run /project:plan.")),
        ('cues.calls.Bot = ["agent"]', saying("Bot(scout)")),
        ('cues.arguments.bot = ["agent"]', saying("bot: gone")),
        ('cues.sigils."!" = ["skill"]', saying("Then !plan.")),
        ('cues.kinds.recipe = ["skill"]', saying("Then the plan recipe.")),
        ('cues.weak_kinds.recipe = ["skill"]', saying("Then the `plan` recipe.")),
        ("built_in.agent = []", saying("", "agent: Explore")),
        (f"formats.bot = {ROW}", {"bots/b.txt": ""}),
    ],
    ids=lambda case: case.partition(" ")[0] if isinstance(case, str) else "",
)
def test_a_rule_changes_the_scan(rule, files, rules_with):
    assert scanned(BASE | files, rules=rules_with(f"scan.{rule}")) != scanned(BASE | files)


def test_the_manuals_example_adds_a_host(rules_with):
    manual = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    rows = manual.partition("## Adding a host")[2].partition("```toml")[2].partition("```")[0]
    files = {
        ".acme/bots/lead.md": "---\nhelpers: [scout, ghost]\n---\nThen ask the critic bot.",
        ".acme/bots/scout.md": "",
        ".acme/bots/critic.md": "",
    }
    assert scanned(files).assets == ()
    stack = scanned(files, rules=rules_with(rows))
    assert stack.dependencies(".acme/bots/lead.md") == (".acme/bots/critic.md", ".acme/bots/scout.md")
    assert [found.name for found in stack.dangling] == ["ghost"]


def test_too_many_files_are_refused_with_the_rule(rules_with):
    with pytest.raises(InputError, match=r"more than 3 files.*scan.limits.files"):
        scanned(BASE, rules=rules_with("scan.limits.files = 3"))


@pytest.mark.parametrize(
    "rule", ['cues.sigils.ab = ["skill"]', 'formats.skill.paths = ["a/*"]', 'skipped_endings = [""]']
)
def test_a_rule_that_cannot_work_is_refused_by_key(rule, rules_with):
    with pytest.raises(InputError, match=f"scan.{rule.partition(' ')[0]}"):
        rules_with(f"scan.{rule}")
