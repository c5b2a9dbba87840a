"""Finders of the rules about the diff as one session: its budget, too much at once, and holds."""

from collections.abc import Iterator

from trimtab.change.budget import SessionChange, SessionFit, fit_session
from trimtab.change.score import height
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.rules.asset_rules import must_return, restoring, return_advice
from trimtab.checks.rules.findings import RecordFlags, RuleFinding, RunCommand, about
from trimtab.words import count, listing

_NAMES_SHOWN = 5


def over_budget(diff: Diff) -> Iterator[RuleFinding]:
    fit = session_fit(diff)
    if fit and not fit.fits:
        counted = _largest_first(fit, diff)
        yield _finding(f"{fit.reason}: {_names(counted)}", counted, diff)


def too_many_at_once(diff: Diff) -> Iterator[RuleFinding]:
    if fit := session_fit(diff):
        unplanned = [change for change in _largest_first(fit, diff) if not change.step]
        if len(unplanned) >= diff.rules.check.big_bang_from:
            message = f"{count(len(unplanned), 'existing asset')} change at once: {_names(unplanned)}"
            yield _finding(message, unplanned, diff)


def holds(diff: Diff) -> Iterator[RuleFinding]:
    for hold in diff.holds.values():
        change = diff.by_id.get(hold.asset)
        yield RuleFinding(
            hold.asset,
            change.place if change else (hold.asset, 1),
            f"{hold.by} holds {change.name if change else hold.asset}: {hold.why}",
            fix=RecordFlags((("--lift",),), hold.asset),
        )


def session_fit(diff: Diff) -> SessionFit | None:
    held = [change for change in diff.substantial if not change.reading.follows]
    open_plans = {
        change.step.planned_session.name
        for change in held
        if change.step and not change.step.planned_session.passed
    }
    # A plan's sessions were budgeted when it was made.
    if all(change.step for change in held) and len(open_plans) <= 1:
        return None
    return fit_session(
        (
            SessionChange(change.id, change.magnitude, _gate(change), frozenset(change.pair.asset.dependents))
            for change in held
        ),
        diff.rules,
    )


def _largest_first(fit: SessionFit, diff: Diff) -> list[ScoredChange]:
    counted = (diff.by_id[asset] for asset in fit.counted)
    return sorted(counted, key=lambda change: -height(change.magnitude, diff.rules))


def _gate(change: ScoredChange) -> str:
    """Dependents that were moved by hand before the plan was made still count."""
    unseen = change.step and change.score.dependents > change.step.change.dependents
    return change.score.gate if unseen else change.gate


def _names(changes: list[ScoredChange]) -> str:
    return listing([change.name for change in changes], most=_NAMES_SHOWN)


def _finding(message: str, changes: list[ScoredChange], diff: Diff) -> RuleFinding:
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
        return about(leader, message, return_advice(leader, diff), restoring(leader, diff))
    return about(leader, message, fix=split)
