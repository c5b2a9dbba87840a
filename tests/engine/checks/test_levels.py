"""The levels, as the table in the manual has them."""

import pytest

from tests.engine.checks.repositories import agent_path, skill, skill_path
from trimtab.api.diffs.checkout import opened
from trimtab.api.diffs.commits import history_by_level
from trimtab.api.diffs.comparer import Comparer
from trimtab.checks.levels import rules_behind_severity, severity_of, with_level
from trimtab.errors import InputError
from trimtab.stack.cache import ScanCache
from trimtab.stack.trees import MemoryTree

MAIN = skill_path("fact-check")
BREAKS = {"dangling-reference", "incoherent", "held"}
RULES = ".trimtab/rules.toml"


def having(severity, level, rules):
    return {rule for rule in rules.severity if severity_of(rule, with_level(rules, level)) == severity}


def test_what_each_level_fails_and_warns_of(rules):
    assert list(rules.check.levels) == ["guard", "review", "strict"]
    assert having("error", "guard", rules) == BREAKS
    assert having("warning", "guard", rules) == {"silent-interface-change", *rules.check.need_a_level}
    assert having("error", "review", rules) == BREAKS | {
        "silent-interface-change",
        "importance-tier",
        "cosmetic-creep",
    }
    assert having("off", "review", rules) == having("off", "strict", rules) == set()
    assert having("warning", "strict", rules) == {
        "ecosystem-ignorance",
        "direction-inflation",
        "description",
        *rules.check.need_a_level,
    }


def test_tiers_impacts_and_gates_are_shown_at_every_level(repo):
    stack = repo(8).modify("fact-check")
    guard, review, strict = (stack.check(level=level) for level in ("guard", "review", "strict"))
    assert guard.changes == review.changes == strict.changes and guard.changes[0].gate == "decompose"
    assert [(result.level, result.passed, len(result.violations)) for result in (guard, review, strict)] == [
        ("guard", True, 0),
        ("review", True, 3),
        ("strict", False, 3),
    ]
    with pytest.raises(InputError, match=r"no level gard.*Did you mean guard"):
        stack.check(level="gard")


def test_a_diff_cannot_lower_its_own_level(repo):
    stack = repo(8).modify("fact-check").write({RULES: 'check.level = "guard"'})
    assert not stack.check().passed
    assert stack.commit().edit(MAIN, "show it", "tell it").check().passed
    assert not stack.check(level="strict").passed


def test_the_new_rules_are_notes_until_a_level_is_chosen(repo, rules_with):
    stack = repo(0).write({MAIN: skill("fact-check", keys="allowed-tools: Bash\n")})
    result = stack.check()
    assert (result.level, result.level_chosen, result.violations) == ("strict", False, ())
    assert "gains Bash" in result.notes[0]
    assert stack.broken(rules=rules_with('check.level = "strict"')) == {"widened-permissions": "warning"}
    assert stack.broken(rules=rules_with('severity.widened-permissions = "error"')) == {
        "widened-permissions": "error"
    }


def test_an_explanation_cites_what_applied(rules, rules_with):
    def cited(rule, rules):
        return [value.key for value in rules_behind_severity(rule, rules)]

    own = rules_with('check.level = "review"\nseverity.big-bang = "error"')
    assert cited("big-bang", rules) == cited("big-bang", own) == ["severity.big-bang"]
    assert cited("over-budget", own) == ["check.level", "check.levels.review.over-budget"]
    assert cited("incoherent", own) == ["check.level", "severity.incoherent"]


@pytest.mark.parametrize("level", ["guard", "review"])
def test_below_strict_a_rename_by_hand_is_finished_and_not_taken_back(repo, level):
    stack = repo(8).rename(7)
    (remedy,) = {found.remedy for found in stack.check(level=level).violations if found.severity == "error"}
    assert "--rewrite" in remedy and "--approve" not in remedy and "REASON" not in remedy
    stack.paste(remedy)
    assert stack.check(level=level).passed and "proof-read" in stack.read(agent_path(7))


def test_one_replay_gives_what_a_replay_at_each_level_would(repo):
    stack = repo(8).modify("fact-check").commit().edit(MAIN, "---\n\n", "arguments: [file]\n---\n\n").commit()
    stack.edit(agent_path(0), "fact-check", "no-such").commit()
    steps = []
    with opened(stack.root, None, None) as checkout:
        results = history_by_level(checkout, 3, lambda done, _: steps.append(done))
    assert steps == [0, 1, 2]
    failed = {level: sum(not commit.passed for commit in result.commits) for level, result in results.items()}
    assert failed == {"guard": 1, "review": 2, "strict": 3}
    assert results["review"] == stack.check(history=3, level="review")


def test_two_trees_are_checked_without_git(rules):
    kept = {skill_path("a"): skill("a", "Use the `fact-check` skill.\n")}
    comparer = Comparer(with_level(rules, "guard"), (), ScanCache())
    result = comparer.check(MemoryTree(kept | {MAIN: skill("fact-check")}), MemoryTree(kept))
    assert (result.violations[0].rule, result.violations[0].file) == ("dangling-reference", skill_path("a"))
