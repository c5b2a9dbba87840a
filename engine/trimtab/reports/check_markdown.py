"""A check as Markdown, for a job's summary or a pull request's comment."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trimtab.change.score import shown
from trimtab.checks.results import HELD, CheckedChange, CheckResult, Violation
from trimtab.checks.risk_order import riskiest_first
from trimtab.reports.check_phrases import by_remedy, level_hint, older_faults_line, place_of
from trimtab.reports.markdown_text import fenced, inline, line, table
from trimtab.words import count, harmless, log_safe

ASSET_COLUMNS = ("Asset", "Magnitude", "Callers", "Tier", "Impact", "Gate", "Why")


class ReviewerNotes(NamedTuple):
    """What a person who has stepped through the change adds to the check."""

    other_files: int = 0
    notes: tuple[str, ...] = ()
    objections: tuple[str, ...] = ()


def as_markdown(result: CheckResult, reviewer: ReviewerNotes | None = None) -> str:
    """The verdict, then the assets with the riskiest first and what they break, then notes and holds."""
    return log_safe(harmless("\n\n".join(filter(None, _blocks(result, reviewer or ReviewerNotes())))))


def asset_rows(result: CheckResult) -> list[tuple[str, ...]]:
    """The cells under `ASSET_COLUMNS`, as plain text."""
    return list(map(_row, riskiest_first(result)))


def points(result: CheckResult, reviewer: ReviewerNotes) -> tuple[str, ...]:
    """What follows the assets, as plain text and without the commands."""
    holds, others = _holds_and_others(result)
    broken = (f"{found.title} ({found.severity}), {place_of(found)}: {found.message}" for found in others)
    return *broken, *_notes(result, reviewer), *(hold.message for hold in holds), *reviewer.objections


def _holds_and_others(result: CheckResult) -> tuple[list[Violation], list[Violation]]:
    holds = [violation for violation in result.violations if violation.rule == HELD]
    return holds, [violation for violation in result.violations if violation.rule != HELD]


def _notes(result: CheckResult, reviewer: ReviewerNotes) -> list[str]:
    others = f"{count(reviewer.other_files, 'other file')} changed too." if reviewer.other_files else ""
    return list(filter(None, (*reviewer.notes, others, older_faults_line(result), *result.notes)))


def _blocks(result: CheckResult, reviewer: ReviewerNotes) -> Iterator[str]:
    level = f" Level: {inline(result.level)}." if result.level_chosen else ""
    yield f"## Trimtab check\n\n**{inline(result.summary)}**{level}"
    if result.by_rule:
        titles = {violation.rule: violation.title for violation in result.violations}
        rows = [
            (f"{inline(titles[tally.rule])} (`{tally.rule}`)", str(tally.failed), str(tally.warned))
            for tally in result.by_rule
        ]
        yield table(("Rule", "Commits failed", "Commits warned"), rows, numeric=(1, 2))
    holds, others = _holds_and_others(result)
    for commit in result.commits:
        if violations := [violation for violation in others if violation.commit == commit.commit]:
            yield f"### {commit.commit or 'Work tree'}: {inline(commit.subject)}"
            yield from _violations(violations)
    if not result.commits:
        if result.changes:
            yield table(ASSET_COLUMNS, (list(map(inline, row)) for row in asset_rows(result)), numeric=(4,))
        yield from _violations(others)
    if notes := _notes(result, reviewer):
        yield "### Notes"
        yield "\n".join(f"- {line(note)}" for note in notes)
    if holds or reviewer.objections:
        yield "### Holds"
        yield "\n".join(f"- {line(objection)}" for objection in reviewer.objections)
        yield from _violations(holds)
    yield level_hint(result)


def _row(change: CheckedChange) -> tuple[str, ...]:
    broken = {caller.asset for caller in change.callers if caller.state == "broken"}
    callers = f"{len(change.dependents):,}" + (f" ({len(broken):,} broken)" if broken else "")
    approval = [f"approved by {change.approved_by}"] if change.approved_by else []
    why = "; ".join((*change.widened, *change.reasons, *approval))
    impact = shown(change.effective_impact)
    return change.asset, change.magnitude, callers, change.tier, impact, change.gate, why


def _violations(violations: Sequence[Violation]) -> Iterator[str]:
    for remedy, group in by_remedy(violations).items():
        yield "\n".join(
            f"- **{inline(violation.title)}** ({violation.severity}, `{violation.rule}`) "
            f"{inline(place_of(violation))}: {inline(violation.message)}"
            for violation in group
        )
        if remedy:
            yield " ".join(
                inline(advice) for advice in dict.fromkeys(violation.advice for violation in group)
            )
            yield fenced(remedy, "sh")
