"""In a stack of some size, what fits nothing dangles only on evidence that it was meant to be there."""

import pytest

from tests.engine.stack.builders import agent, packaged_rules, page, plugin, scanned, skill
from trimtab.stack.resolve.unproven import missing

LONG = "which took the team a long afternoon of argument to settle"
OWN = ".claude/skills/a"
BASE = (
    skill("a")
    | skill("log-search")
    | skill("log-rotate")
    | agent("code-scout")
    | plugin("kit")
    | skill("pack-up", at="plugins/kit/skills")
    | {f".claude/skills/log-search/data/{n}.csv": "" for n in range(packaged_rules().scan.small_stack_files)}
)
LOCK = {"skills-lock.json": '{"skills": {"logs-search": {"source": "them/logs", "sourceType": "github"}}}'}
PARTS = {f"{OWN}/{name}": "" for name in ("references/tax-rates.md", "scripts/sum.py", "guides/start.md")}


def note(text):
    return PARTS | {f"{OWN}/references/note.md": text}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        # The host resolves it.
        (agent("b", keys="skills: [ghost]"), "ghost"),
        (agent("b", keys="tools: Agent(ghost)"), "ghost"),
        (agent("b", "Ask @agent-night-owl."), "night-owl"),
        (agent("b", '```\nTask(subagent_type="night-owl")\n```'), "night-owl"),
        (skill("a", '```\nsubagent_type: "code-scout"\nsubagent_type: "night-owl"\n```'), "night-owl"),
        ({"CLAUDE.md": f"The guide, {LONG}, is @docs/guide.md"}, "docs/guide.md"),
        (plugin("kit", skills=["./skills/ghost"]), "./skills/ghost"),
        # It has the stack's own prefix or folder.
        (skill("a", f"Then /kit:ghost, {LONG}."), "kit:ghost"),
        (skill("a", "Then the kit:ghost skill."), "kit:ghost"),
        (skill("a", "First kit:pack-up.\n\nMuch later, kit:ghost."), "kit:ghost"),
        (skill("a", "Then kit:pack-ups."), "kit:pack-ups"),
        (skill("a", "Read .claude/skills/gone/rules.md"), ".claude/skills/gone/rules.md"),
        (skill("a", "先に `.claude/agents/gone.md` を読む"), ".claude/agents/gone.md"),
        (skill("a", f"- `references/gone.md`, {LONG}"), "references/gone.md"),
        (skill("a", f"상세: `references/gone.md`, {LONG}"), "references/gone.md"),
        (PARTS | skill("a", f"The table in references/gone.md, {LONG}"), "references/gone.md"),
        (PARTS | skill("a", f"First `python scripts/gone.py`, {LONG}"), "scripts/gone.py"),
        (skill("a", f"Its `${{CLAUDE_SKILL_DIR}}/bin/go.md`, {LONG}"), "${CLAUDE_SKILL_DIR}/bin/go.md"),
        (skill("a", f"The [list](../gone/SKILL.md), {LONG}"), "../gone/SKILL.md"),
        (agent("b", "[gone.md](gone.md)"), "gone.md"),
        ({"CLAUDE.md": "[The guide](docs/guide.md)"}, "docs/guide.md"),
        (note("[Next](../guides/gone.md)"), "../guides/gone.md"),
        (skill("a", "Read references/gone.md") | {".gitignore": ".claude/\n"}, "references/gone.md"),
        (skill("a", "- `skills/gone/SKILL.md`", at="skills"), "skills/gone/SKILL.md"),
        # It is a near miss.
        (skill("a", "Use the `logs-search` skill."), "logs-search"),
        (note("[Rates](../old/tax-rates.md)"), "../old/tax-rates.md"),
        ({f"{OWN}/rates.md": ""} | skill("a", "Read RATES.md"), "RATES.md"),
        (note("It is in Scripts/sum.py"), "Scripts/sum.py"),
        # Its siblings resolve.
        (skill("a", "1. Run /log-search\n2. Run /log-rotate\n3. Run /ghost"), "ghost"),
        ({"AGENTS.md": "| Skill |\n|---|\n| log-search |\n| log-rotate |\n| ghost |"}, "ghost"),
        (note("[Rates](tax-rates.md)\n\n\n\n[More](gone.md)"), "gone.md"),
        (note("- [Start](../guides/start.md)\n- [More](../more/gone.md)"), "../more/gone.md"),
    ],
)
def test_it_dangles_on_evidence(files, name):
    (found,) = scanned(BASE | files).dangling
    assert (found.written, "nothing shows" in found.reason) == (name, False)


UNPROVEN = [
    skill("a", "Use the `slides` skill."),
    skill("a", "1. Run /log-search\n\nLater, run /ghost"),
    skill("a", '```python\nstate = {"agent_type": worker}\n```'),
    skill("a", '```\nsubagent_type: "night-owl"\n```'),
    skill("a", f"The other team's `.claude/agents/gone.md`, {LONG}"),
    skill("a", f"Ask `far-away`, and read its references/gone.md, {LONG}"),
    skill("a", "Look in `../brief.md`."),
    PARTS | skill("a", f"Their build has a `scripts/gone.py`, {LONG}"),
    PARTS | skill("a", "- `<target>/scripts/gone.py`"),
    agent("b", "- [Part two](./02-setup.md)"),
    note("[Install](docs/install.md)"),
    note("| `.claude/agents/gone.md` | an agent |"),
    note("[Rates](tax-rates.md), [How to help](CONTRIBUTING.md)"),
    skill("b", "Read .claude/skills/gone/rules.md", at="personal/skills"),
    skill("b", "[The design](../../../docs/design.md)", at="starter/.claude/skills"),
    {"CLAUDE.md": "@notes/mine.md", ".gitignore": "/notes/\n"},
    skill("a", "Read .claude/rules/local.md") | {".gitignore": ".claude/rules/local.md\n"},
    skill("a", "Use far:log-search and far:log-rotate. Dispatch the `far:night-owl` agent."),
    skill("a", "Pull the image kit:latest."),
    {f"{OWN}/.planning/old.md": "Use the `logs-search` skill."},
    skill("a", "Use the `logs-search` skill.") | LOCK,
    skill("a", "Read .claude/skills/logs-search/SKILL.md") | LOCK,
    note("Keep TAX-RATES.md short."),
    {".claude/commands/test.md": page("test:all", "Then test:unit.")},
]


@pytest.mark.parametrize("files", UNPROVEN)
def test_it_is_external_without(files):
    stack = scanned(BASE | files)
    assert [found.certainty for found in missing(stack)] == ["external"]
    assert scanned(BASE | files, earlier=stack).dangling == ()


@pytest.mark.parametrize("files", UNPROVEN)
def test_the_change_that_brings_it_is_evidence(files):
    assert len(scanned(BASE | files, earlier=scanned(BASE)).dangling) == 1


def test_evidence_for_a_name_holds_throughout_the_stack_and_for_a_path_in_its_asset():
    prose = f"Use the `ghost` skill. The table in references/gone.md, {LONG}"
    files = (
        skill("a", f"{prose}\n\n- references/gone.md") | skill("b", prose) | agent("c", keys="skills: ghost")
    )
    found = [(r.source.split("/")[2], r.name) for r in scanned(BASE | files).dangling]
    assert found == [("c.md", "ghost"), ("a", "ghost"), *[("a", "references/gone.md")] * 2, ("b", "ghost")]


def test_a_links_text_is_not_judged_beside_its_address():
    text = "[references/gone.md](references/gone.md), [references/start.md](guides/start.md)"
    assert [(r.form, r.name) for r in missing(scanned(BASE | PARTS | skill("a", text)))] == [
        ("link", "references/gone.md")
    ]


@pytest.mark.parametrize(("at", "count"), [(".claude/agents", 2), ("plugins/kit/agents", 0)])
def test_a_name_that_two_of_a_projects_own_assets_call_dangles(at, count):
    files = agent("b", "Use the `slides` skill.", at=at) | agent("c", "Run /slides.", at=at)
    assert len(scanned(BASE | files).dangling) == count


def test_a_variable_without_its_sign_is_still_the_plugins_folder():
    files = agent("b", "`bash CLAUDE_PLUGIN_ROOT/scripts/go.sh`", at="plugins/kit/agents")
    assert len(list(missing(scanned(BASE | files)))) == 1
    assert list(missing(scanned(BASE | files | {"plugins/kit/scripts/go.sh": ""}))) == []
