"""Hold one diff to all the rules, and put the outcome into words."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from trimtab.change.score import changes_interface, is_cosmetic
from trimtab.checks.changes.quoted_tokens import quoted_losses
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.results import CheckedChange, CheckResult, Violation, passes, tally
from trimtab.checks.rules.remedies import CheckCall, Remedies
from trimtab.checks.rules.runner import broken_rules
from trimtab.checks.rules.stack_rules import doubtful_leftovers, older_faults
from trimtab.words import count, listing

_REASONS_KEPT = 8
_HINTS_KEPT = 3


def verdict(diff: Diff, call: CheckCall) -> CheckResult:
    """The diff's changes, and its violations with errors first. Their remedies repeat the `call`."""
    found = list(broken_rules(diff))
    remedies = Remedies(found, diff.before.tree, diff.after.tree, call)
    violations = [
        Violation(
            rule=broken.rule,
            severity=broken.severity,
            asset=broken.asset,
            file=broken.place[0],
            line=broken.place[1],
            message=broken.message,
            remedy=remedies.command(broken),
            advice=broken.advice,
            commit=call.commit or None,
        )
        for broken in found
    ]
    violations.sort(key=lambda violation: violation.severity != "error")
    hints = {change.id: list(_hints(change, diff)) for change in diff.changes}
    changes = tuple(_checked(change, hints[change.id], call.commit or None) for change in diff.changes)
    outcome = "Passes" if passes(violations) else "Fails"
    changed = f"{count(len(changes), 'asset')} changed, with {tally(violations)}"
    return CheckResult(
        changes=changes,
        violations=tuple(violations),
        passed=passes(violations),
        summary=f"{outcome}: {changed if changes or violations else 'no asset changed'}.",
        base=call.base_commit,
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
        status=pair.status,
        file=pair.file,
        dependents=pair.old.dependents if pair.old else (),
        arithmetic=step.change.arithmetic if step else change.score.arithmetic,
        recorded=change.entry is not None,
        plan=step.planned_session.name if step else None,
        approved_by=change.approved_by or None,
        commit=commit,
    )
