"""Hold one diff to all the rules, and put the outcome into words."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice

from trimtab.change.coherence import Fault
from trimtab.change.score import changes_interface, is_cosmetic
from trimtab.checks.changes.quoted_tokens import quoted_losses
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.results import CheckedChange, CheckResult, Violation, passes, tally
from trimtab.checks.rules.asset_rules import gate_findings
from trimtab.checks.rules.findings import RuleFinding
from trimtab.checks.rules.remedies import CheckCall, Remedies
from trimtab.checks.rules.session_rules import session_findings
from trimtab.checks.rules.stack_rules import doubtful_leftovers, older_faults, stack_findings
from trimtab.words import count, listing

_REASONS_KEPT = 8
_HINTS_KEPT = 3


def findings_in(
    diff: Diff, new_corrections: tuple[str, ...], failed_commands: Sequence[Fault] = ()
) -> list[RuleFinding]:
    """What breaks a rule that is not turned off."""
    found = (
        *stack_findings(diff, new_corrections, failed_commands),
        *gate_findings(diff),
        *session_findings(diff),
    )
    return [finding for finding in found if diff.rules.severity[finding.rule] != "off"]


def verdict(diff: Diff, findings: Sequence[RuleFinding], setting: CheckCall) -> CheckResult:
    remedies = Remedies(findings, diff.before.tree, diff.after.tree, setting)
    violations = [
        Violation(
            rule=finding.rule,
            severity="error"
            if diff.rules.severity[finding.rule] == "error" and not finding.mild
            else "warning",
            asset=finding.asset,
            file=finding.place[0],
            line=finding.place[1],
            message=finding.message,
            remedy=remedies.command(finding),
            advice=finding.advice,
            commit=setting.commit or None,
        )
        for finding in findings
    ]
    violations.sort(key=lambda violation: violation.severity != "error")
    hints = {change.id: list(_hints(change, diff)) for change in diff.changes}
    changes = tuple(_checked(change, hints[change.id], setting.commit or None) for change in diff.changes)
    outcome = "Passes" if passes(violations) else "Fails"
    changed = f"{count(len(changes), 'asset')} changed, with {tally(violations)}"
    return CheckResult(
        changes=changes,
        violations=tuple(violations),
        passed=passes(violations),
        summary=f"{outcome}: {changed if changes or violations else 'no asset changed'}.",
        base=setting.base_commit,
        prefix="",
        older_faults=older_faults(diff),
        notes=(
            *(f"{change.name}: {hint}." for change in diff.changes for hint in hints[change.id]),
            *doubtful_leftovers(diff),
        ),
    )


def _hints(change: ScoredChange, diff: Diff) -> Iterator[str]:
    if not (
        change.step
        or is_cosmetic(change.magnitude, diff.rules)
        or changes_interface(change.magnitude, diff.rules)
    ):
        for tokens, dependent in islice(quoted_losses(change.pair, diff.before, diff.after), _HINTS_KEPT):
            quoted = listing(tokens, most=_HINTS_KEPT)
            yield f"a possible interface change: {dependent} quotes {quoted}, which it no longer has"


def _checked(change: ScoredChange, hints: list[str], commit: str | None) -> CheckedChange:
    pair, step = change.pair, change.step
    reasons = [
        difference.text
        if difference.file == pair.file or difference.file in difference.text
        else f"{difference.text} in {difference.file}"
        for difference in change.reading.differences
    ]
    reasons = list(dict.fromkeys(reasons))
    if len(reasons) > _REASONS_KEPT + 1:
        reasons[_REASONS_KEPT:] = [f"and {len(reasons) - _REASONS_KEPT} more differences"]
    if change.magnitude != change.reading.magnitude:
        reasons.insert(
            0, f"its record declares it {change.magnitude}; the diff reads as {change.reading.magnitude}"
        )
    if change.reading.follows:
        reasons.append("its entries only follow assets that came or went, so it is outside the budget")
    if step:
        reasons.append(f"it is {step.text}, and takes that plan's gate")
    return CheckedChange(
        asset=change.id,
        magnitude=change.magnitude,
        reasons=(*reasons, *hints),
        tier=change.tier,
        effective_impact=Decimal(str(step.change.impact)) if step else change.score.effective_impact,
        gate=change.gate,
        name=change.name,
        status=(
            "added"
            if not pair.old
            else "removed"
            if not pair.new
            else "renamed"
            if pair.renamed
            else "moved"
            if pair.moved
            else "changed"
        ),
        file=pair.file,
        dependents=pair.old.dependents if pair.old else (),
        arithmetic=step.change.arithmetic if step else change.score.arithmetic,
        recorded=change.entry is not None,
        plan=step.planned_session.name if step else None,
        approved_by=change.approved_by or None,
        commit=commit,
    )
