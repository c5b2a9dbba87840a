import pytest

from tests.engine.stack.health.builders import skill
from trimtab.api.diffs.comparer import Comparer
from trimtab.checks.levels import with_level
from trimtab.stack.cache import ScanCache
from trimtab.stack.trees import MemoryTree

SETTINGS = ".claude/settings.json"


def listing_of(characters, folder=".claude/skills"):
    """Ten lines of `- sN: TEXT`, with nine line ends."""
    lengths = [700] * 9 + [characters - 9 * 700 - 10 * len("- s0: ") - 9]
    lengths[0], lengths[9] = lengths[0] + lengths[9] // 2 - 350, lengths[9] - lengths[9] // 2 + 350
    described = (skill(f"s{at}", "Use when ".ljust(n, "x"), folder=folder) for at, n in enumerate(lengths))
    return {path: text for files in described for path, text in files.items()}


def checked(before, after, rules):
    return Comparer(rules, (), ScanCache()).check(MemoryTree(before), MemoryTree(after))


def growth(before, after, rules):
    return [found for found in checked(before, after, rules).violations if found.rule == "context-growth"]


@pytest.mark.parametrize(
    ("before", "after", "warns"),
    [(7100, 8000, False), (8000, 8001, True), (8100, 8499, False), (8100, 8500, True), (8600, 8100, False)],
)
@pytest.mark.parametrize("level", ["guard", "review"])
def test_it_warns_past_the_budget_and_then_at_five_percent_of_it(rules, level, before, after, warns):
    found = growth(listing_of(before), listing_of(after), with_level(rules, level))
    assert [violation.severity for violation in found] == (["warning"] if warns else [])
    assert all(f"from {before:,} to {after:,}" in violation.message for violation in found)


def test_it_is_only_a_note_until_a_level_is_chosen(rules):
    result = checked(listing_of(8000), listing_of(8001), rules)
    assert "context-growth" not in {violation.rule for violation in result.violations}
    assert any("8,001" in note for note in result.notes)


def test_a_setting_alone_can_take_it_over(rules):
    roomy = listing_of(8500) | {SETTINGS: '{"skillListingBudgetFraction": 0.02}'}
    (found,) = growth(roomy, roomy | {SETTINGS: "{}"}, with_level(rules, "guard"))
    assert found.file == SETTINGS


def test_a_moved_collection_has_not_grown(rules):
    assert not growth(listing_of(8500, "a/skills"), listing_of(8500, "b/skills"), with_level(rules, "guard"))


def test_the_remedy_clears_it(repo):
    stack = repo(more=listing_of(7500)).write(skill("new", "Use when ".ljust(900, "y")))
    (found,) = stack.check(level="guard").violations
    assert (found.rule, found.file) == ("context-growth", ".claude/skills/new/SKILL.md")
    stack.paste(found.remedy)
    assert stack.broken(level="guard") == {}


def test_the_description_rule_abstains_on_another_language_and_says_so(rules):
    result = checked(skill("a"), skill("a") | skill("b", "테스트가 실패할 때 사용한다."), rules)
    assert "description" not in {violation.rule for violation in result.violations}
    assert any("not in English" in note for note in result.notes)
