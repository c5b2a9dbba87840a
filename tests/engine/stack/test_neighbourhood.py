from tests.engine.stack.health.builders import scanned, skill
from trimtab.app_model.stack import excluded_by
from trimtab.stack.neighbourhood import StackIndex


def path(name):
    return f".claude/skills/{name}/SKILL.md"


def test_a_neighbourhood_has_both_sides_its_reach_and_its_cycles(rules):
    files = (
        skill("core", body="Use the `near` skill, then the `gone-away` skill.")
        | skill("near", body="Use the `core` skill.")
        | skill("far", body="Use the `near` skill.")
        | skill("maybe", body="Keep `core` at hand.")
    )
    stack_index = StackIndex(scanned(files, rules)[0])
    around = stack_index.neighbourhood(path("core"))
    assert [(n.name, n.link, n.mutual) for n in around.dependents] == [
        ("near", "certain", True),
        ("maybe", "possible", False),
    ]
    assert [(n.name, n.link) for n in around.dependencies] == [("near", "certain"), ("gone-away", "dangling")]
    assert around.indirect == {path("far"): 2}
    assert around.cycles == ((path("core"), path("near")),)
    assert [reference.certainty for reference in stack_index.unsettled] == ["dangling", "possible"]


def test_names_are_as_short_as_stays_unique(rules):
    files = {"CLAUDE.md": "a", "api/CLAUDE.md": "b", ".claude/rules/deep/money.md": "c"}
    for plugin in ("one", "two"):
        files[f"{plugin}/.claude-plugin/plugin.json"] = f'{{"name": "{plugin}"}}'
        files |= skill("setup", folder=f"{plugin}/skills")
    names = StackIndex(scanned(files, rules)[0]).names
    assert {"CLAUDE.md", "api/CLAUDE.md", "money.md", "one:setup", "two:setup"} <= set(names.values())


def test_an_exclusion_is_previewed_by_folder_and_by_file(rules):
    stack = scanned(skill("kept") | skill("draft") | {".claude/commands/draft.md": "Go."}, rules)[0]
    assert [asset.id for asset in excluded_by(stack, "draft/")] == [path("draft")]
    assert [asset.id for asset in excluded_by(stack, "/.claude/commands/*.md")] == [
        ".claude/commands/draft.md"
    ]
    assert excluded_by(stack, "") == []
