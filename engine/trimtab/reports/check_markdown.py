"""A check as Markdown, for a job's summary or a pull request's comment."""

from collections.abc import Iterator, Sequence

from trimtab.change.score import shown
from trimtab.checks.results import HELD, CheckedChange, CheckResult, Violation, riskiest_first
from trimtab.reports.check_phrases import by_remedy, level_hint, older_faults_line, place_of
from trimtab.reports.markdown_text import fenced, inline, line, table
from trimtab.words import harmless, log_safe


def as_markdown(result: CheckResult) -> str:
    """The verdict, then the assets with the riskiest first and what they break, then notes and holds."""
    return log_safe(harmless("\n\n".join(filter(None, _blocks(result)))))


def _blocks(result: CheckResult) -> Iterator[str]:
    level = f" Level: {inline(result.level)}." if result.level_chosen else ""
    yield f"## Trimtab check\n\n**{inline(result.summary)}**{level}"
    if result.by_rule:
        titles = {violation.rule: violation.title for violation in result.violations}
        rows = [
            (f"{inline(titles[count.rule])} (`{count.rule}`)", str(count.failed), str(count.warned))
            for count in result.by_rule
        ]
        yield table(("Rule", "Commits failed", "Commits warned"), rows, numeric=(1, 2))
    holds = [violation for violation in result.violations if violation.rule == HELD]
    others = [violation for violation in result.violations if violation.rule != HELD]
    for commit in result.commits:
        if violations := [violation for violation in others if violation.commit == commit.commit]:
            yield f"### {commit.commit or 'Work tree'}: {inline(commit.subject)}"
            yield from _violations(violations)
    if not result.commits:
        if result.changes:
            header = ("Asset", "Magnitude", "Callers", "Tier", "Impact", "Gate", "Why")
            yield table(header, map(_row, riskiest_first(result)), numeric=(4,))
        yield from _violations(others)
    if notes := list(filter(None, (older_faults_line(result), *result.notes))):
        yield "### Notes"
        yield "\n".join(f"- {line(note)}" for note in notes)
    if holds:
        yield "### Holds"
        yield from _violations(holds)
    yield level_hint(result)


def _row(change: CheckedChange) -> list[str]:
    broken = {caller.asset for caller in change.callers if caller.state == "broken"}
    callers = f"{len(change.dependents):,}" + (f" ({len(broken):,} broken)" if broken else "")
    approval = [f"approved by {change.approved_by}"] if change.approved_by else []
    why = "; ".join((*change.widened, *change.reasons, *approval))
    impact = shown(change.effective_impact)
    return [*map(inline, (change.asset, change.magnitude, callers, change.tier, impact, change.gate, why))]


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
