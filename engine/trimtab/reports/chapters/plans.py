"""Plans with their gates, approvals and impact maps, and the records of changes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from trimtab.change.plan.model import Change
from trimtab.change.plan.status import PlanStatus, SessionStatus
from trimtab.checks.records import ChangeRecord
from trimtab.reports.chapters.impact import impact_blocks
from trimtab.reports.diagrams import Node
from trimtab.reports.document import (
    Aside,
    Block,
    Chapter,
    Code,
    Heading,
    Verdict,
    grade,
    listed,
    points,
    rest,
)
from trimtab.review.records import PlanState
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.words import count, listing, one_line


class LivePlan(NamedTuple):
    """An unfinished plan, with the scan that its status was read from."""

    status: PlanStatus
    stack: Stack


def plans_chapter(states: Mapping[str, PlanState], live: Sequence[LivePlan], rules: Rules) -> Chapter:
    """`states` has every plan as its file has it. The `live` ones are shown as the stack has them."""
    passed = {p.status.name: sum(s.checkpoint == "passed" for s in p.status.sessions) for p in live}
    totals = {p.status.name: len(p.status.sessions) for p in live}
    rows = [
        (
            name,
            state.title,
            state.gate,
            f"{passed.get(name, state.done):,} of {totals.get(name, state.sessions):,}",
            "waits for one" if state.needs_approval else state.approved_by or "not needed",
        )
        for name, state in sorted(states.items(), key=lambda item: item[1].done == item[1].sessions)
    ]
    blocks = [
        *listed(("Plan", "Change", "Gate", "Sessions done", "Approval"), rows, rules.reports.rows, "<<<>")
    ]
    blocks += (block for plan in live for block in _plan(plan, rules))
    unfinished = sum(state.done < state.sessions for state in states.values())
    answer = (
        f"{count(len(states), 'plan')}, {unfinished:,} unfinished."
        if unfinished
        else "Every plan is finished."
    )
    if waiting := [name for name, state in states.items() if state.needs_approval]:
        answer += f" Waiting for an approval: {listing(waiting, most=3)}."
    if failed := [name for name, state in states.items() if state.failed]:
        answer += f" A checkpoint has failed in {listing(failed, most=3)}."
    return Chapter("Plans", tuple(blocks), Verdict(answer))


def _plan(plan: LivePlan, rules: Rules) -> Iterator[Block]:
    status, limits = plan.status, rules.reports
    approval = f" Approved by {status.approved_by}." if status.approved_by else ""
    yield Heading(status.title)
    yield Verdict(status.summary + approval, rules.gates[status.gate].label, grade(status.gate, rules.gates))
    for change in status.shown_changes[: limits.detailed]:
        if len(status.shown_changes) > 1:
            yield Heading(change.title, minor=True)
        tier = rules.tiers[change.tier]
        yield (
            f"{change.arithmetic}, so the gate is {change.gate}: {rules.gates[change.gate].meaning}. "
            f"{change.name} is {change.tier} {tier.label}: {tier.protocol}."
        )
        yield from _impact_map(change, plan, limits.rows)
        if change.record:
            yield Code("\n".join(map(one_line, change.record)))
    see = f"trimtab status {status.name}"
    yield from rest(len(status.shown_changes), limits.detailed, "change", see=see)
    rows = [
        (f"{number:,}", _steps(session, limits.rows), session.checkpoint)
        for number, session in enumerate(status.sessions, 1)
    ]
    yield from listed(("Session", "Steps", "Checkpoint"), rows, limits.rows, ">", see=see)
    yield from points([fault for session in status.sessions for fault in session.faults], limits.rows)
    if status.notes:
        yield Aside(" ".join(status.notes[: limits.rows]))


def _steps(session: SessionStatus, most: int) -> str:
    return " · ".join(
        f"{action.upper()} {listing([step.name + ' ✓' * step.done for step in steps], most=most)}"
        for action, steps in groupby(session.steps, key=lambda step: step.action)
    )


def _impact_map(change: Change, plan: LivePlan, most: int) -> Iterator[Block]:
    direct = {
        step.asset: Node(step.name, "✓ moved" if step.done else f"session {number}", "done" * step.done)
        for number, session in enumerate(plan.status.sessions, 1)
        for step in session.steps
        if step.action == "migrate" and step.of == change.asset
    }
    heirs = [successor.id for successor in change.successors]
    return impact_blocks(change.asset, change.name, plan.stack, most, planned=direct, heirs=heirs)


def records_chapter(records: Mapping[str, ChangeRecord], rules: Rules) -> Chapter:
    latest = sorted(records.items(), key=lambda item: (item[1].at, item[0]), reverse=True)
    rows = [
        (
            record.at.partition("T")[0],
            record.summary or name,
            entry.asset,
            ", ".join(filter(None, (entry.magnitude, entry.direction, entry.source))),
            record.by,
            entry.approved_by,
        )
        for name, record in latest
        for entry in record.changes
    ]
    accepted = [
        f"{acceptance.by} accepted {rule} in {record.summary or name}: {acceptance.why}"
        for name, record in latest
        for rule, acceptance in record.accepted.items()
    ]
    most, header = rules.reports.rows, ("Date", "Change", "Asset", "Declared as", "By", "Approved by")
    opening = f"{count(len(records), 'record')} of changes to the stack, the latest first."
    return Chapter("Change records", (opening, *listed(header, rows, most), *points(accepted, most)))
