"""What the rest of a file, a tree or the stack says about a doubtful name."""

import pytest

from tests.engine.stack.builders import agent, certainty, named, plugin, scanned, skill

COLLECTION = {f"templates/t{number}.md": "" for number in range(100)} | agent("planner") | skill("repo-map")


@pytest.mark.parametrize(
    ("caller", "line", "expected"),
    [
        ("other", "**Planner Agent:** it plans.", "possible"),
        ("other", "Use `planner`.", "possible"),
        ("other", "Use the `planner` agent.", "certain"),
        ("other", "Ask @planner.", "certain"),
        ("planner-setup", "Use `planner`.", "certain"),
    ],
)
def test_in_a_collection_everyday_words_need_an_outright_call(caller, line, expected):
    assert certainty(scanned(COLLECTION | skill(caller, line)), "planner") == expected
    assert certainty(scanned(agent("planner") | skill(caller, line)), "planner") == "certain"


def test_in_a_collection_a_hyphenated_name_still_counts():
    assert certainty(scanned(COLLECTION | skill("other", "Begin at repo-map.")), "repo-map") == "certain"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("It is compatible with data-kit.", "possible"),
        ("Use the data-kit skill.", "certain"),
        ("Use `data-kit`.", "certain"),
        ("## Related skills\n\n- data-kit", "certain"),
    ],
)
def test_the_bare_name_of_a_skill_about_a_package_may_mean_the_package(line, expected):
    package = skill("data-kit", "```sh\npip install -U data-kit\n```")
    assert certainty(scanned(package | skill("other", line)), "data-kit") == expected


def test_the_source_of_a_plugin_resolves_its_prefix_in_its_own_tree():
    files = plugin("kit")
    for tree in ("src/skills", "plugins/kit/skills"):
        files |= skill("one", at=tree) | skill("two", at=tree) | skill("all", "kit:one, kit:two", at=tree)
    stack = scanned(files | {"CLAUDE.md": "Use kit:one."})
    assert stack.by_id["src/skills/one/SKILL.md"].dependents == ("src/skills/all/SKILL.md",)
    assert stack.by_id["plugins/kit/skills/one/SKILL.md"].dependents == (
        "CLAUDE.md",
        "plugins/kit/skills/all/SKILL.md",
    )


def test_a_list_of_skills_tells_the_skill_from_the_agent_of_its_name():
    files = skill("a-b") | skill("c-d") | skill("style-check") | agent("style-check")
    stack = scanned(files | skill("other", "Try `a-b`, `c-d`, `style-check`."))
    assert [certainty(stack, "style-check", kind) for kind in ("skill", "agent")] == ["certain", None]


@pytest.mark.parametrize(
    "line",
    [
        "Not research (scout), plans (planner) or tests (qa) or more (e2e-qa).",
        "Check `scout.md`, `planner.md`, `qa.md`, `e2e-qa.md`.",
    ],
)
def test_agents_named_alike_vouch_for_each_other(line):
    stack = scanned(agent("scout") | agent("planner") | agent("qa") | agent("e2e-qa") | skill("other", line))
    assert len(stack.dependencies(named(stack, "other").id)) == 4


@pytest.mark.parametrize(("caller", "expected"), [("tdd-green", "certain"), ("other", "possible")])
def test_a_name_of_the_same_family_is_no_adjective(caller, expected):
    stack = scanned(skill("tdd-red") | skill(caller, "It comes from tdd-red test creation."))
    assert certainty(stack, "tdd-red") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Then the QA agent.", "certain"),
        ("## Agents\r\r- qa\r", "certain"),
        ("It is ready for QA.", None),
    ],
)
def test_an_abbreviation_and_old_line_ends(text, expected):
    assert certainty(scanned(agent("qa") | {"CLAUDE.md": text}), "qa") == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [("```\n$plan it\n```", "certain"), ("```\necho $plan\n```", "possible"), ("$plan = 1", "possible")],
)
def test_a_variable_is_no_call(line, expected):
    assert certainty(scanned(skill("plan") | skill("other", line)), "plan") == expected


def test_an_empty_manifest_is_called_empty():
    (problem,) = scanned({".claude-plugin/plugin.json": ""}).problems
    assert problem.message == "it is empty"
