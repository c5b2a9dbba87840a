"""How much of the method a diff is held to."""

import msgspec

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.rules.layers import PACKAGED
from trimtab.rules.model import Rule
from trimtab.rules.schema.check import Severity
from trimtab.words import suggestion

_LEVEL = "check.level"


def level_chosen(rules: Rules) -> bool:
    """Whether somebody chose the level, even if it is the default one."""
    return rules.rule(_LEVEL).source != PACKAGED


def with_level(rules: Rules, level: str | None) -> Rules:
    """The rules at another level; with None, as they are."""
    if level is None:
        return rules
    if level not in rules.check.levels:
        remedy = suggestion(level, rules.check.levels)
        raise InputError(f"there is no level {level}", place="--level", remedy=remedy)
    return msgspec.structs.replace(
        rules,
        check=msgspec.structs.replace(rules.check, level=level),
        listed=rules.listed | {_LEVEL: Rule(_LEVEL, level, "--level")},
    )


def severity_rule(rule: str, rules: Rules) -> Rule:
    """The value that sets a rule's severity. What a team sets under `[severity]` outranks its level."""
    own = rules.rule(f"severity.{rule}")
    if own.source != PACKAGED:
        return own
    return rules.listed.get(f"check.levels.{rules.check.level}.{rule}", own)


def severity_of(rule: str, rules: Rules) -> Severity:
    severity: Severity = severity_rule(rule, rules).value
    return severity


def rules_behind_severity(rule: str, rules: Rules) -> tuple[Rule, ...]:
    """For an explanation: the level, if it had a say, and the value that applied."""
    outranked = rules.rule(f"severity.{rule}").source != PACKAGED
    level = [rules.rule(_LEVEL)] if level_chosen(rules) and not outranked else []
    return *level, severity_rule(rule, rules)


def is_only_noted(rule: str, rules: Rules) -> bool:
    """Whether a rule waits for the team to choose a level, so that no running CI job turns red."""
    waits = rule in rules.check.need_a_level and not level_chosen(rules)
    return waits and severity_rule(rule, rules).source == PACKAGED
