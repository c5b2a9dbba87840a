"""A check as Markdown, for a job's summary or a pull request's comment."""

from collections.abc import Iterator, Sequence

from trimtab.change.score import shown
from trimtab.checks.results import CheckResult, Violation
from trimtab.reports.check_phrases import by_remedy, older_faults_line, place_of
from trimtab.reports.markdown_text import fenced, inline, line, table
from trimtab.words import harmless


def as_markdown(result: CheckResult) -> str:
    return harmless("\n\n".join(filter(None, _blocks(result))))


def _blocks(result: CheckResult) -> Iterator[str]:
    yield f"## Trimtab check\n\n**{inline(result.summary)}**"
    if result.by_rule:
        rows = [(count.rule, str(count.failed), str(count.warned)) for count in result.by_rule]
        yield table(("Rule", "Commits failed", "Commits warned"), rows, numeric=(1, 2))
    for commit in result.commits:
        if violations := [violation for violation in result.violations if violation.commit == commit.commit]:
            yield f"### {commit.commit or 'Work tree'}: {inline(commit.subject)}"
            yield from _violations(violations)
    if not result.commits:
        yield from _violations(result.violations)
    if result.changes and not result.commits:
        changes = [
            (
                change.asset,
                change.magnitude,
                change.tier,
                shown(change.effective_impact),
                change.gate,
                "; ".join(change.reasons),
            )
            for change in result.changes
        ]
        yield table(
            ("Asset", "Magnitude", "Tier", "Impact", "Gate", "Why"),
            ([*map(inline, row)] for row in changes),
            numeric=(3,),
        )
    yield from map(line, (older_faults_line(result), *result.notes))


def _violations(violations: Sequence[Violation]) -> Iterator[str]:
    for remedy, group in by_remedy(violations).items():
        yield "\n".join(
            f"- **{violation.severity}** `{violation.rule}` "
            f"{inline(place_of(violation))}: {inline(violation.message)}"
            for violation in group
        )
        if remedy:
            yield " ".join(
                inline(advice) for advice in dict.fromkeys(violation.advice for violation in group)
            )
            yield fenced(remedy, "sh")
