"""A plan, a checkpoint and a diff as text."""

import shlex
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from trimtab.api.inputs.rules import Rules
from trimtab.api.plan import PlanOutcome, PlanStatus
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.occurrence_text import occurrence_lines
from trimtab_tui.cli.output import wrapped

if TYPE_CHECKING:
    from trimtab.api.apply import Checkpoint
    from trimtab.change.plan.status import SessionStatus

_MARKS = {"passed": "✓", "failed": "✗", "pending": " "}


def plan_lines(
    plan: PlanStatus, rules: Rules, *, records: bool = False, every: bool = False
) -> Iterator[str]:
    approval = f" Approved by {plan.approved_by}." if plan.approved_by else ""
    yield wrapped(f"{plan.gate.upper()}: {plan.summary}{approval}")
    changes = plan.shown_changes
    if changes[0].texts and changes[1:]:
        changes = (max(changes, key=lambda change: change.impact),)
        yield from ("", wrapped(f"{plan.title}. The largest impact sets the gate:"))
    for change in changes:
        tier = f"{change.tier} {rules.tiers[change.tier].label}"
        yield ""
        yield one_line(f"{change.title}  ({tier}, {count(change.dependents, 'dependent')})")
        yield wrapped(f"{change.arithmetic}, {change.gate}: {rules.gates[change.gate].meaning}", "  ")
        if copies := plan.copies.get(change.asset):
            yield wrapped(
                f"{change.asset}, with its {'copies' if copies[1:] else 'copy'} {listing(copies)}", "  "
            )
    yield ""
    width = len(str(len(plan.sessions)))
    for number, session in enumerate(plan.sessions, 1):
        mark = _MARKS[session.checkpoint].strip() or ("▶" if number == plan.next_session else " ")
        yield one_line(f"{mark} Session {number:<{width}}  {_steps(session, plan)}")
        yield from (wrapped(f"checkpoint failed: {fault}", "    ") for fault in session.faults)
    yield from carry_over_lines(plan)
    for change in changes if records else ():
        if change.record:
            yield ""
            yield from (change.record)
    if plan.tally:
        yield ""
        yield from occurrence_lines(plan, every=every)
        yield wrapped(plan.tally)


def carry_over_lines(plan: PlanStatus) -> Iterator[str]:
    if plan.carry_over:
        yield ""
        yield "The merge waits until a person has carried over what only the old asset says:"
    for file, lines in groupby(plan.carry_over, lambda line: line.file):
        yield one_line(f"  {file}")
        yield from (f"  {line.line or '':>5}  {one_line(line.text)}" for line in lines)


def _steps(session: "SessionStatus", plan: PlanStatus) -> str:
    parts, copies = [], {copy for others in plan.copies.values() for copy in others}
    for (action, by_hand), steps in groupby(session.steps, lambda step: (step.action, step.by_hand)):
        names = [
            step.name
            + (f" (the copy in {step.asset.partition('/')[0]})" if step.asset in copies else "")
            + (" ✓" if step.done and session.checkpoint != "passed" else "")
            for step in steps
        ]
        named = "" if action == "verify" else f" {', '.join(names)}"
        parts.append(f"{action.upper()}{named}{' (by hand)' if by_hand else ''}")
    return " · ".join(parts)


def next_command(plan: PlanStatus, stack: Path, flags: str = "") -> str:
    if plan.next_session is None:
        return ""
    where = "" if stack == Path() else f" --stack {shlex.quote(str(stack))}"
    command = (
        f"approve {shlex.quote(plan.name or '')}"
        if plan.needs_approval
        else f"apply {shlex.quote(plan.name or '')}{flags}"
    )
    if any(found.blocks for found in plan.occurrences):
        command = f"decide {shlex.quote(plan.name or '')} --rewrite|--leave FILE:LINE"
    return f"Next: trimtab {command}{where}"


def checkpoint_lines(checkpoint: "Checkpoint", *, made: bool) -> Iterator[str]:
    verdict = ("passed" if made else "would pass") if checkpoint.passed else "fails"
    left = checkpoint.references_left
    more = f" {count(left, 'reference')} left." if left else ""
    more += f" {count(checkpoint.old_faults, 'older fault')} not counted." if checkpoint.old_faults else ""
    yield f"Checkpoint {checkpoint.session} {verdict}.{more}"
    for finding in checkpoint.checks:
        yield f"  {'✗' if finding.faults else '✓'} {finding.title}: {finding.evidence}"
        yield from (f"      {one_line(fault)}" for fault in finding.faults)


def leftover_lines(outcome: PlanOutcome) -> Iterator[str]:
    kinds = {"possible": ("possible reference", "--possible FILE:LINE"), "mention": ("mention", "--mentions")}
    for certainty, (noun, flag) in kinds.items():
        found = [leftover for leftover in outcome.leftovers if leftover.certainty == certainty]
        if not found:
            continue
        offer = ""
        if any(leftover.offered and not leftover.rewritten for leftover in found):
            offer = f" (to rewrite: {'undo, then apply with ' if outcome.written else ''}{flag})"
        yield ""
        yield wrapped(f"VERIFY found {count(len(found), noun)}{offer}:")
        for leftover in found:
            state = "rewritten" if leftover.rewritten else "! not prose" if leftover.risky else "left"
            yield one_line(f"  {state:11} {leftover.place}  {leftover.quote}")
