"""What a scan alone cannot call dangling still fails the change that breaks it or brings it."""

import pytest

from tests.engine.checks.repositories import agent_path, skill, skill_path
from trimtab.api.scan import scan

MANY = {skill_path(f"leaf-{n}"): skill(f"leaf-{n}", f"Do task {n}.\n") for n in range(30)}
OUTSIDE = {skill_path("leaf-0"): skill("leaf-0", "Use the `slides` skill.\n")}


def failing(stack):
    violations = stack.check(level="guard").violations
    return sorted(v.file for v in violations if (v.rule, v.severity) == ("dangling-reference", "error"))


@pytest.mark.parametrize("change", ["remove", "rename"])
def test_a_skill_that_is_still_called_cannot_go(repo, change):
    stack = repo(1, more=MANY | OUTSIDE)
    stack.rename(0) if change == "rename" else stack.git("rm", "-r", ".claude/skills/fact-check")
    assert scan(stack.root).dangling == ()
    assert failing(stack) == [agent_path(0)]


def test_a_page_outside_the_assets_that_is_still_linked_cannot_go(repo):
    note = ".claude/skills/leaf-1/notes.md"
    stack = repo(0, more=MANY | {note: "[Terms](../../../docs/terms.md)\n", "docs/terms.md": "Terms\n"})
    stack.git("rm", "docs/terms.md")
    assert (scan(stack.root).dangling, failing(stack)) == ((), [note])


def test_a_new_call_to_nothing_fails_though_another_file_has_it(repo):
    stack = repo(0, more=MANY | OUTSIDE).edit(skill_path("leaf-1"), "Do task 1", "Use the `slides` skill")
    assert failing(stack) == [skill_path("leaf-1")]


def test_an_old_call_to_nothing_does_not_fail_when_it_moves_or_gains_a_near_miss(repo):
    stack = repo(0, more=MANY | OUTSIDE).write({skill_path("slide"): skill("slide")})
    assert ([found.name for found in scan(stack.root).dangling], failing(stack)) == (["slides"], [])
    stack.git("mv", ".claude/skills/leaf-0", ".claude/skills/decks")
    stack.edit(skill_path("decks"), "leaf-0", "decks").edit(skill_path("decks"), "Use the", "Now use the")
    assert failing(stack) == []


@pytest.mark.parametrize("old_fault", [False, True])
def test_a_skills_page_that_the_one_beside_it_links_to_cannot_go(repo, old_fault):
    folder, link = ".claude/skills/fact-check", "[Terms](./terms.md)\n"
    files = {
        f"{folder}/index.md": link * old_fault,
        f"{folder}/rules/one.md": link,
        f"{folder}/rules/terms.md": "Terms\n",
    }
    stack = repo(0, more=files)
    stack.git("rm", f"{folder}/rules/terms.md")
    assert failing(stack) == [f"{folder}/rules/one.md"]
