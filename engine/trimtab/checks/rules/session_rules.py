"""The rules about the diff as one session: its budget, and too much at once."""

from collections.abc import Iterator

from trimtab.change.budget import SessionChange, fit_session
from trimtab.change.score import height
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.rules.asset_rules import must_return, restoring, return_advice
from trimtab.checks.rules.findings import RecordFlags, RuleFinding, RunCommand, about
from trimtab.words import count, listing

_NAMES_SHOWN = 5
_REASON = ("--why", "these changes only work together")


def session_findings(diff: Diff) -> Iterator[RuleFinding]:
    held = [change for change in diff.substantial if not change.reading.follows]
    open_plans = {
        change.step.planned_session.name
        for change in held
        if change.step and not change.step.planned_session.passed
    }
    # A plan's sessions were budgeted when it was made.
    if all(change.step for change in held) and len(open_plans) <= 1:
        return
    fit = fit_session(
        (
            SessionChange(change.id, change.magnitude, _gate(change), frozenset(change.pair.asset.dependents))
            for change in held
        ),
        diff.rules,
    )
    counted = sorted(
        (diff.by_id[asset] for asset in fit.counted), key=lambda c: -height(c.magnitude, diff.rules)
    )
    if not fit.fits:
        yield _finding("over-budget", f"{fit.reason}: {_names(counted)}", counted, diff)
    unplanned = [change for change in counted if not change.step]
    if len(unplanned) >= diff.rules.check.big_bang_from:
        message = f"{count(len(unplanned), 'existing asset')} change at once: {_names(unplanned)}"
        yield _finding("big-bang", message, unplanned, diff)


def _gate(change: ScoredChange) -> str:
    """Dependents that were moved by hand before the plan was made still count."""
    unseen = change.step and change.score.dependents > change.step.change.dependents
    return change.score.gate if unseen else change.gate


def _names(changes: list[ScoredChange]) -> str:
    return listing([change.name for change in changes], most=_NAMES_SHOWN)


def _finding(rule: str, message: str, changes: list[ScoredChange], diff: Diff) -> RuleFinding:
    requests = (
        ("--change", f"{change.id}={change.magnitude}")
        for change in changes
        if change.pair.new and not change.pair.moved
    )
    split = RunCommand(("plan", *(word for request in requests for word in request)))
    leader = changes[0]
    if must_return(leader, diff) and {change.id for change in changes[1:]} <= set(
        leader.pair.asset.dependents
    ):
        return about(leader, rule, message, return_advice(leader, diff), restoring(leader, diff))
    if rule not in diff.rules.check.acceptable:
        return about(changes[0], rule, message, "Split the diff into the sessions that a plan shows.", split)
    accepted = next(
        (record.accepted[rule] for record in reversed(diff.records) if rule in record.accepted), None
    )
    cure = RecordFlags((("--accept", rule), _REASON))
    if accepted and accepted.by.strip() and accepted.why.strip():
        message += f" (accepted by {accepted.by}: {accepted.why})"
        cure = RecordFlags((("--accept", rule), ("--why", accepted.why)))
        return about(changes[0], rule, message, "", cure, mild=True)
    advice = "Split the diff (trimtab plan shows how), or accept this with your own reason (--accept, --why)."
    return about(changes[0], rule, message, advice, cure)
