"""Hold one diff to all the rules, and put the outcome into words."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

from trimtab.change.score import changes_interface, is_cosmetic
from trimtab.checks.callers import callers_of
from trimtab.checks.changes.quoted_tokens import quoted_losses
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.levels import is_only_noted, level_chosen
from trimtab.checks.plan_approvals import is_unedited
from trimtab.checks.results import Caller, CheckedChange, CheckResult, Violation, passes, tally
from trimtab.checks.rules.permission_rules import widenings_of
from trimtab.checks.rules.remedies import CheckCall, Remedies
from trimtab.checks.rules.runner import broken_rules
from trimtab.checks.rules.stack_rules import descriptions_not_judged, doubtful_leftovers, older_faults
from trimtab.checks.rules.table import CHECK_RULES
from trimtab.words import count, listing

HINT = "a possible interface change"
_REASONS_KEPT = 8
_HINTS_KEPT = 3

Hints = dict[str, list[str]]
"""The possible interface changes of each changed asset."""


def verdict(diff: Diff, call: CheckCall, hints: Hints | None = None) -> CheckResult:
    """The diff's changes, and its violations with the worst first. Their remedies repeat the `call`.

    `hints` are the same at every level and slow to find, so a caller that has them can pass them in.
    """
    every = list(broken_rules(diff))
    found = [broken for broken in every if not is_only_noted(broken.rule, diff.rules)]
    noted = [broken for broken in every if is_only_noted(broken.rule, diff.rules)]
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
            title=CHECK_RULES[broken.rule].title(diff.rules),
        )
        for broken in found
    ]
    hints = hints_of(diff) if hints is None else hints
    faults = {broken.place for broken in found if CHECK_RULES[broken.rule].breaks}
    changes = tuple(
        _checked(change, hints[change.id], callers_of(change, diff, faults), diff, call.commit or None)
        for change in diff.changes
    )
    outcome = "Passes" if passes(violations) else "Fails"
    changed = f"{count(len(changes), 'asset')} changed, with {tally(violations)}"
    return CheckResult(
        changes=changes,
        violations=worst_first(violations, changes),
        passed=passes(violations),
        summary=f"{outcome}: {changed if changes or violations else 'no asset changed'}.",
        base=call.base_commit,
        prefix="",
        older_faults=older_faults(diff),
        level=diff.rules.check.level,
        level_chosen=level_chosen(diff.rules),
        holds=tuple(diff.holds.values()),
        notes=(
            *(
                f"{broken.message} ({broken.rule}, at {broken.place[0]}:{broken.place[1]})."
                for broken in noted
            ),
            *(f"{change.name}: {hint}." for change in diff.changes for hint in hints[change.id]),
            *doubtful_leftovers(diff),
            *descriptions_not_judged(diff),
        ),
    )


def worst_first(violations: Iterable[Violation], changes: Sequence[CheckedChange]) -> tuple[Violation, ...]:
    """Errors before warnings. Of each, first what breaks, and then by the impact of the asset's change."""
    impacts = {(change.asset, change.commit): change.effective_impact for change in changes}

    def rank(violation: Violation) -> tuple[bool, bool, Decimal]:
        breaks = CHECK_RULES[violation.rule].breaks
        impact = None if breaks else impacts.get((violation.asset, violation.commit))
        return violation.severity == "error", breaks, impact or Decimal()

    return tuple(sorted(violations, key=rank, reverse=True))


def hints_of(diff: Diff) -> Hints:
    return {change.id: list(_hints(change, diff)) for change in diff.changes}


def _hints(change: ScoredChange, diff: Diff) -> Iterator[str]:
    if not (
        change.step
        or is_cosmetic(change.magnitude, diff.rules)
        or changes_interface(change.magnitude, diff.rules)
    ):
        for tokens, dependent in islice(quoted_losses(change.pair, diff.before, diff.after), _HINTS_KEPT):
            quoted = listing(tokens, most=_HINTS_KEPT)
            yield f"{HINT}: {dependent} quotes {quoted}, which it no longer has"


def _checked(
    change: ScoredChange, hints: list[str], callers: tuple[Caller, ...], diff: Diff, commit: str | None
) -> CheckedChange:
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
    if change.voided:
        reasons.append(f"the approval by {change.voided} is void, since it has changed after that")
    if change.reading.follows:
        reasons.append("its entries only follow assets that came or went, so it is outside the budget")
    if step:
        reasons.append(f"it is {step.text}, and takes that plan's gate")
        held = step.planned_session.plan.approved_content.get(change.id, "")
        if change.approved_by and not (step.applied or change.entry) and is_unedited(held):
            reasons.append(f"{change.approved_by} approved the plan before this edit was made")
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
        callers=callers,
        widened=tuple(text for _, text in widenings_of(change, diff)),
    )
