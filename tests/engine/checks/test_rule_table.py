"""The table of the check's rules, rules.toml and the manual name the same rules."""

import ast
import re
from pathlib import Path

import pytest

import trimtab
from tests.engine.checks.repositories import skill_path
from trimtab.checks.rules.findings import RuleFinding
from trimtab.checks.rules.table import CHECK_RULES, CheckRule
from trimtab.errors import RulesError

LENIENT = """
check.level = "lenient"
check.levels.lenient = { missing-record = "warning", stability-theater = "off" }
"""


def test_the_table_and_the_packaged_rules_are_in_step(rules):
    assert CHECK_RULES.keys() == rules.severity.keys() == rules.check.titles.keys()
    assert all(level.keys() <= CHECK_RULES.keys() for level in rules.check.levels.values())
    assert {rule.id for rule in CHECK_RULES.values() if rule.advice_if_acceptable} == set(
        rules.check.acceptable
    )


def test_each_rule_has_a_finder_and_a_title_of_its_own(rules):
    assert all(rule.in_stack or rule.in_change or rule.in_session for rule in CHECK_RULES.values())
    assert len({rule.title(rules) for rule in CHECK_RULES.values()} - {""}) == len(CHECK_RULES)


def test_the_manual_lists_each_rule():
    manual = (Path(__file__).parents[3] / "docs/rules.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)` \| (?:error|warning)", manual, re.MULTILINE)) == set(CHECK_RULES)


def test_each_id_is_spelled_once():
    # An id of one word, such as description, is also an ordinary key.
    ids = {rule for rule in CHECK_RULES if "-" in rule}
    package = Path(trimtab.__file__).parent / "checks"
    spelled = [
        node.value
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in ids
    ]
    assert sorted(spelled) == sorted(ids)


def test_a_row_is_all_the_code_that_a_rule_needs(repo, monkeypatch):
    path = skill_path("leaf-0")
    row = CheckRule(
        id="description", in_stack=lambda diff: [RuleFinding(path, (path, 3), "found")], advice="Mend it."
    )
    monkeypatch.setitem(CHECK_RULES, row.id, row)
    stack = repo(0, 1).modify("leaf-0")
    (violation,) = stack.check().violations
    assert (violation.rule, violation.severity, violation.advice) == ("description", "warning", "Mend it.")
    stack.paste(violation.remedy)
    assert stack.check().changes == ()


def test_a_level_is_values_alone_and_a_teams_severity_outranks_it(repo, rules_with):
    stack = repo(11).modify("fact-check")
    strict = {"missing-record": "error", "stability-theater": "error", "ecosystem-ignorance": "warning"}
    assert stack.broken() == strict
    assert stack.broken(rules=rules_with(LENIENT)) == {
        "missing-record": "warning",
        "ecosystem-ignorance": "warning",
    }
    own = rules_with(f'{LENIENT}severity.missing-record = "error"')
    assert stack.broken(rules=own) == {"missing-record": "error", "ecosystem-ignorance": "warning"}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('check.level = "strikt"', "no level strikt.*Did you mean strict"),
        ('check.levels.strict.big-bong = "off"', "no such rule.*Did you mean big-bang"),
        ('check.titles.big-bong = "Much"', "no such rule.*Did you mean big-bang"),
    ],
)
def test_an_unknown_level_or_rule_is_refused(text, says, rules_with):
    with pytest.raises(RulesError, match=says):
        rules_with(text)
