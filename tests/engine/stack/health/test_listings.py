"""Each host's listing. The expected sizes are those of the text as the host writes it."""

import json

import pytest

from tests.engine.stack.health.builders import TODAY, health_of, scanned, skill, skills
from trimtab.stack.health.findings import findings
from trimtab.stack.health.summary import examine
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import MemoryTree

SETTINGS = ".claude/settings.json"


def page(path, body="", **keys):
    lines = "".join(f"{key.replace('__', '-')}: {value}\n" for key, value in keys.items())
    return {path: f"---\n{lines}---\n{body}"}


def by_host(files, rules):
    return {listing.host: listing for listing in health_of(files, rules).listings}


def test_claude_lists_skills_and_commands_a_line_each(rules):
    files = page(".claude/skills/a/SKILL.md", name="other", description="One.", when_to_use="Always")
    files |= page(".claude/commands/b.md", description="Two.") | page(
        ".claude/commands/a.md", description="Lost"
    )
    files |= {".claude/commands/c.md": "# Three\n\nMore."}
    files |= page(".claude/skills/d/SKILL.md", description="x" * 2000)
    (listing,) = health_of(files, rules).listings
    text = f"- a: One. - Always\n- b: Two.\n- c: Three\n- d: {'x' * 1536}"
    assert (listing.host, listing.entries, listing.characters) == ("claude", 4, len(text))
    assert (listing.budget, listing.over) == (8000, False)
    assert [(entry.name, entry.saving, entry.cut) for entry in listing.to_trim] == [("d", 1536 - 160, True)]


def test_codex_and_copilot_count_the_path_and_each_name_once(rules):
    files = skill("a", "One.", folder=".agents/skills") | skill("a", "One.", folder=".github/skills")
    found = by_host(files, rules)
    tags = "<skill>\n<name>a</name>\n<description>One.</description>\n"
    tags += "<file>.github/skills/a/SKILL.md</file>\n</skill>"
    assert {host: (listing.characters, listing.budget) for host, listing in found.items()} == {
        "codex": (len("- a: One. (file: .agents/skills/a/SKILL.md)"), 8000),
        "copilot": (len(tags), 15000),
    }


def test_a_linked_skill_is_in_the_listing_of_the_host_that_links_it(rules):
    tree = MemoryTree(skill("a", folder=".agents/skills"), {".claude/skills/a": "../../.agents/skills/a"})
    health = examine(scan_tree(tree, rules), tree, (), rules, today=TODAY)
    assert {listing.host: listing.entries for listing in health.listings} == {"claude": 1, "codex": 1}


@pytest.mark.parametrize(("length", "over"), [(995, False), (996, True)])
def test_a_listing_that_fills_its_budget_exactly_fits(rules, length, over):
    files = skill("a", "x" * length) | {SETTINGS: '{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1000"}}'}
    assert by_host(files, rules)["claude"].over is over


@pytest.mark.parametrize(
    ("settings", "host", "budget", "noted"),
    [
        ({SETTINGS: '{"skillListingBudgetFraction": 0.02}'}, "claude", 16000, False),
        (
            {
                SETTINGS: '{"skillListingBudgetFraction": 0.02}',
                ".claude/settings.local.json": '{"skillListingBudgetFraction": 0.07}',
            },
            "claude",
            56000,
            False,
        ),
        ({SETTINGS: '{"skillListingBudgetFraction": "much"}'}, "claude", 8000, True),
        ({SETTINGS: '{"skillListingBudgetFraction": 2}'}, "claude", 8000, True),
        ({SETTINGS: '{"skillListingBudgetFraction": '}, "claude", 8000, True),
        ({".codex/config.toml": "[skills]\nmax_context_tokens = 3000"}, "codex", 12000, False),
        ({".codex/config.toml": "[skills]\nmax_context_tokens = 99000"}, "codex", 40000, False),
    ],
)
def test_settings_change_the_budget(rules, settings, host, budget, noted):
    health = health_of(skill("a") | skill("b", folder=".agents/skills") | settings, rules)
    assert next(listing.budget for listing in health.listings if listing.host == host) == budget
    assert sum("settings.json" in str(said) for said in (*health.notes, *health.faults)) == noted


def test_what_only_people_call_is_in_no_listing_needs_no_trigger_and_leaves_the_status(rules):
    files = skills(50) | skill("hidden", "Charts.") | skill("short", "Use when asked.")
    files |= page(".claude/skills/manual/SKILL.md", description="Charts.", disable__model__invocation="Yes")
    overrides = {"hidden": "user-invocable-only", "job-0": "off", "short": "name-only"}
    health = health_of(files | {SETTINGS: json.dumps({"skillOverrides": overrides})}, rules)
    (listing,) = health.listings
    assert (health.skills, listing.entries, health.status, health.descriptions) == (
        53,
        50,
        "within-budget",
        (),
    )
    assert listing.largest[-1].characters == len("- short")
    assert len(health.for_people) == 3 and not set(health.for_people) & set(health.unreferenced)


def test_codex_goes_by_its_own_policy_and_settings(rules):
    files = skills(3, ".agents/skills") | {
        ".agents/skills/job-0/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
        ".codex/config.toml": '[[skills.config]]\npath = "/x/skills/job-1/SKILL.md"\nenabled = false\n',
    }
    assert [entry.name for entry in by_host(files, rules)["codex"].largest] == ["job-2"]


def test_a_marketplace_s_plugins_are_apart_until_its_settings_enable_them(rules):
    files = {}
    for name in "ab":
        files |= {f"plugins/{name}/.claude-plugin/plugin.json": json.dumps({"name": name})}
        for at in range(5):
            files |= skill(f"s{at}", "x" * 1000, folder=f"plugins/{name}/skills")
    apart = health_of(files, rules).listings
    size = 5 * len(f"- a:s0: {'x' * 1000}") + 4
    assert [(found.name, found.characters, found.over) for found in apart] == [(n, size, False) for n in "ab"]
    enabled = {SETTINGS: '{"enabledPlugins": {"a@m": true, "b@m": true, "far@n": true}}', "CLAUDE.md": "Hi"}
    health = health_of(files | enabled, rules)
    assert (health.listings[0].characters, health.listings[0].over) == (2 * size + 1, True)
    assert any("far" in note for note in health.notes)


def test_a_nested_project_adds_to_the_root_s_listing_only_there(rules):
    health = health_of(skills(2) | skill("launch", folder="apps/web/.claude/skills"), rules)
    assert {listing.name: listing.entries for listing in health.listings} == {"": 2, "apps/web": 3}


def test_what_else_is_always_loaded(rules):
    memory = "See @docs/1.md and `@docs/no.md`.\n"
    files = {"CLAUDE.md": f"<!-- note -->\n{memory}", "docs/no.md": "x", "sub/CLAUDE.md": "later"}
    files |= {f"docs/{at}.md": f"@{at + 1}.md @../CLAUDE.md" for at in range(1, 7)}
    files |= {".claude/rules/all.md": "Be brief."} | page(".claude/rules/some.md", "Rule", paths="src/**")
    files |= page(".claude/agents/r.md", name="r", description="Reads.", tools="Read, Grep")
    loaded = {file.file: file.characters for file in by_host(files, rules)["claude"].always_loaded}
    assert loaded == {
        "CLAUDE.md": len(memory),
        ".claude/rules/all.md": len("Be brief."),
        ".claude/agents/r.md": len("- r: Reads. (Tools: Read, Grep)"),
        **{f"docs/{at}.md": len("@2.md @../CLAUDE.md") for at in range(1, 5)},
    }


def test_a_listing_that_is_over_is_the_first_finding_and_says_what_to_trim(rules):
    files = {}
    for at in range(9):
        files |= skill(f"s{at}", "Use when ".ljust(1000 + at, "abcdefghi"[at]))
    stack, tree = scanned(files, rules)
    health = examine(stack, tree, (), rules, today=TODAY)
    first = findings(stack, health, {}, rules)[0]
    # 9,098 characters: the longest saves 848, and the next one 847.
    assert "9,098 of 8,000" in first.title and "s8 (848), s7 (847)" in first.evidence
    assert "the 2 longest" in first.remedy
    assert [weak.characters for weak in health.descriptions if not weak.minor] == [1008, 1007]


def test_an_import_from_outside_the_folder_is_said_not_to_count(rules):
    health = health_of(skill("a") | {"CLAUDE.md": "See @~/team/style.md and ask @ana."}, rules)
    assert health.notes == ("CLAUDE.md imports ~/team/style.md, which was not read and is not counted.",)


def test_what_costs_nothing_worth_an_edit_is_listed_but_is_no_finding(rules):
    files = skill("long", "Use when ".ljust(400, "x")) | skill("vague", "Charts.")
    files |= skill("owasp-web", "Use when checking web risks, attacks, flaws and fixes in code.")
    files |= skill("owasp-llm", "Use when checking LLM risks, attacks, flaws and fixes in code.")
    stack, tree = scanned(files, rules)
    health = examine(stack, tree, (), rules, today=TODAY)
    assert (len(health.descriptions), len(health.overlaps), len(health.unreferenced)) == (2, 1, 4)
    tasks = [finding.task for finding in findings(stack, health, {}, rules) if finding.kind != "alignment"]
    assert tasks == ["Say when to use vague", "Retire vague"]


@pytest.mark.parametrize(("manifest", "entries"), [({}, 1), ({"skills": "./source/"}, 2)])
def test_the_source_of_a_built_skill_is_neither_listed_nor_to_be_merged(rules, manifest, entries):
    text = "Use when planning trips with visas and passports."
    files = skill("visa", text, folder="source") | skill("go-visa", text, folder="skills")
    health = health_of(files | {".claude-plugin/plugin.json": json.dumps({"name": "kit", **manifest})}, rules)
    assert health.listings[0].entries == entries
    assert ([overlap.minor for overlap in health.overlaps], health.likely_unused) == ([True], ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them(rules, encoding):
    saved = {
        SETTINGS: '{\r\n"skillListingBudgetFraction": 0.02\r\n}',
        ".agents/skills/b/agents/openai.yaml": "policy:\r\n  allow_implicit_invocation: false\r\n",
    }
    files = skill("a") | skill("b", folder=".agents/skills")
    found = by_host(files | {path: text.encode(encoding) for path, text in saved.items()}, rules)
    assert (found["claude"].budget, found["codex"].entries) == (16000, 0)
