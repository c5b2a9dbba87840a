import json

import pytest

import trimtab
from tests.engine.stack.health.builders import health_of, skill, skills, write
from trimtab.errors import RulesError


@pytest.mark.parametrize(
    ("number", "status"), [(50, "within-budget"), (51, "review"), (65, "review"), (66, "halt")]
)
def test_the_count_is_held_to_its_bands(rules, number, status):
    health = health_of(skills(number), rules)
    assert (health.skills, health.status, health.tokens) == (number, status, (30 * number, 50 * number))


def test_each_plugin_has_its_own_count_and_the_worst_decides(rules):
    files = {}
    for name, number in (("small", 30), ("large", 52)):
        files |= {f"plugins/{name}/.claude-plugin/plugin.json": f'{{"name": "{name}"}}'}
        files |= skills(number, f"plugins/{name}/skills")
    health = health_of(files, rules)
    assert [(g.name, g.skills, g.status) for g in health.groups] == [
        ("large", 52, "review"),
        ("small", 30, "within-budget"),
    ]
    assert (health.skills, health.status) == (82, "review")


def test_plugins_that_share_a_folder_are_counted_by_what_the_marketplace_lists(rules):
    files = skills(80, "skills")
    folders = [f"./{path.removesuffix('/SKILL.md')}" for path in files]
    listed = {"docs": folders[:45], "design": folders[40:78]}
    plugins = [{"name": name, "source": "./", "skills": paths} for name, paths in listed.items()]
    files[".claude-plugin/marketplace.json"] = json.dumps({"name": "shop", "plugins": plugins})
    health = health_of(files, rules)
    assert [(g.name, g.skills) for g in health.groups] == [("docs", 45), ("design", 38), ("the root", 2)]
    assert (health.skills, health.status, health.tokens) == (80, "within-budget", (2400, 4000))


def test_mirrors_for_two_hosts_neither_add_up_nor_overlap(rules):
    same = "Drafts release notes from merged pull requests. Use when releasing."
    files = {}
    for folder in (".claude/skills", ".agents/skills"):
        files |= skills(29, folder) | skill("notes", same, folder=folder)
    health = health_of(files, rules)
    assert (health.skills, health.status, health.overlaps) == (60, "within-budget", ())


def test_a_deprecated_skill_and_its_successor_are_one(rules):
    same = "Checks each claim against evidence. Use before finishing."
    notice = "<!-- trimtab:successor .claude/skills/new/SKILL.md -->"
    health = health_of(skill("old", same, notice) | skill("new", same), rules)
    assert (health.skills, health.overlaps, health.unreferenced) == (1, (), ())


def test_characters_are_those_of_name_description_and_path(rules):
    assert health_of(skill("ab", "Use when x."), rules).characters == 2 + 11 + len(
        ".claude/skills/ab/SKILL.md"
    )


def test_a_stack_without_skills_is_within_budget(rules):
    health = health_of({"CLAUDE.md": "Be kind."}, rules)
    assert (health.skills, health.status, health.groups, health.tokens) == (0, "within-budget", (), (0, 0))


def test_the_bands_and_the_estimate_are_rules(rules_with):
    team = rules_with("health.tokens_per_skill = [1, 2]\nregistry.crowded.above = 2")
    health = health_of(skills(3), team)
    assert (health.status, health.tokens) == ("crowded", (3, 6))
    with pytest.raises(RulesError, match=r"health\.tokens_per_skill: 9 is above 2"):
        rules_with("health.tokens_per_skill = [9, 2]")


def test_only_a_skill_without_even_a_possible_dependent_is_unreferenced(rules):
    files = skill("used") | skill("lonely") | skill("a-documented") | skill("rollback")
    files[".claude/commands/go.md"] = "Use the `used` skill. Keep `rollback` at hand."
    files["README.md"] = "Try the `a-documented` skill."
    assert [path.split("/")[2] for path in health_of(files, rules).unreferenced] == ["lonely", "a-documented"]


def test_a_hosts_folder_counts_the_skills_that_are_linked_into_it(tmp_path):
    write(tmp_path, skills(2) | skill("far", folder="skills"))
    (tmp_path / ".claude/skills/far").symlink_to("../../skills/far")
    health = trimtab.health(tmp_path)
    assert (health.skills, health.groups[0].name, health.groups[0].skills) == (3, ".claude", 3)
