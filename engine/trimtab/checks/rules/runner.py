"""Run the table's finders over a diff, and settle each finding's severity and remedy."""

from collections.abc import Iterator
from dataclasses import replace

from trimtab.checks.diff import Diff
from trimtab.checks.levels import severity_of
from trimtab.checks.rules.asset_rules import must_return, restoring, return_advice
from trimtab.checks.rules.findings import REASON, BrokenRule, RecordFlags, RuleFinding, TakeBack
from trimtab.checks.rules.table import CHECK_RULES, CheckRule


def broken_rules(diff: Diff) -> Iterator[BrokenRule]:
    """Each place where the diff breaks a rule that is not turned off."""
    active = [rule for rule in CHECK_RULES.values() if severity_of(rule.id, diff.rules) != "off"]
    for rule in active:
        for finding in _in_stack(rule, diff):
            yield _settled(rule, finding, diff)
    for change in (change for change in diff.changes if change.pair.old):
        for rule in active:
            for finding in rule.in_change(change, diff) if rule.in_change else ():
                broken = _settled(rule, finding, diff)
                # Recording a change that must be taken back anyway would be no help.
                if isinstance(broken.fix, RecordFlags) and must_return(change, diff):
                    broken = replace(broken, advice=return_advice(change, diff), fix=restoring(change, diff))
                yield broken
    for rule in active:
        for finding in rule.in_session(diff) if rule.in_session else ():
            yield _settled(rule, finding, diff)


def _in_stack(rule: CheckRule, diff: Diff) -> Iterator[RuleFinding]:
    if rule.in_stack is None:
        return
    # Two sound branches can break each other. That is the merge's fault, since it is new to both.
    first, *others = diff.parents if rule.breaks and diff.parents else [diff]
    also = [{finding.place for finding in rule.in_stack(other)} for other in others]
    submodules = tuple(f"{path}/" for path in diff.submodules)
    for finding in rule.in_stack(first):
        if all(finding.place in places for places in also) and not finding.place[0].startswith(submodules):
            yield finding


def _settled(rule: CheckRule, finding: RuleFinding, diff: Diff) -> BrokenRule:
    broken = BrokenRule(
        rule=rule.id,
        severity="error" if severity_of(rule.id, diff.rules) == "error" and not finding.mild else "warning",
        asset=finding.asset,
        place=finding.place,
        message=finding.message,
        advice=finding.advice or rule.advice,
        fix=finding.fix or rule.fix or TakeBack((finding.place[0],)),
    )
    acceptable = rule.advice_if_acceptable and rule.id in diff.rules.check.acceptable
    # No record excuses what has to be taken back.
    if acceptable and not isinstance(finding.fix, TakeBack):
        return _with_acceptance(rule, broken, diff)
    return broken


def _with_acceptance(rule: CheckRule, broken: BrokenRule, diff: Diff) -> BrokenRule:
    """A warning if a record accepts it with a name and a reason; otherwise its remedy is to accept it."""
    accepted = next(
        (record.accepted[rule.id] for record in reversed(diff.records) if rule.id in record.accepted), None
    )
    accept = ("--accept", rule.id)
    if accepted and accepted.by.strip() and accepted.why.strip():
        return replace(
            broken,
            severity="warning",
            message=f"{broken.message} (accepted by {accepted.by}: {accepted.why})",
            advice="",
            fix=RecordFlags((accept, ("--why", accepted.why))),
        )
    return replace(broken, advice=rule.advice_if_acceptable, fix=RecordFlags((accept, ("--why", REASON))))
