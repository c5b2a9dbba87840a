"""A check as Markdown, for a job's summary or a pull request's comment."""

import re
from collections.abc import Iterator, Sequence

from trimtab.change.diffs.results import CheckResult, Violation
from trimtab.change.scoring import shown
from trimtab.reports.check_wording import by_remedy, older_faults_line, place_of
from trimtab.wording import harmless, one_line

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$]")
# GitHub would notify a person, or link an address, that a file's text happens to name.
_LINKING = re.compile(r"(?<=@)(?=\w)|(?<=:)(?=//)|(?<=\bwww)(?=\.)")


def as_markdown(result: CheckResult) -> str:
    return harmless("\n\n".join(filter(None, _blocks(result))))


def _blocks(result: CheckResult) -> Iterator[str]:
    yield f"## Trimtab check\n\n**{_plain(result.summary)}**"
    if result.by_rule:
        rows = [(each.rule, str(each.failed), str(each.warned)) for each in result.by_rule]
        yield _table(("Rule", "Commits failed", "Commits warned"), rows)
    for commit in result.commits:
        if violations := [each for each in result.violations if each.commit == commit.commit]:
            yield f"### {commit.commit or 'Work tree'}: {_plain(commit.subject)}"
            yield from _violations(violations)
    if not result.commits:
        yield from _violations(result.violations)
    if result.changes and not result.commits:
        changes = [
            (
                each.asset,
                each.magnitude,
                each.tier,
                shown(each.effective_impact),
                each.gate,
                "; ".join(each.reasons),
            )
            for each in result.changes
        ]
        yield _table(("Asset", "Magnitude", "Tier", "Impact", "Gate", "Why"), changes)
    yield from map(_plain, (older_faults_line(result), *result.notes))


def _violations(violations: Sequence[Violation]) -> Iterator[str]:
    for remedy, group in by_remedy(violations).items():
        yield "\n".join(
            f"- **{each.severity}** `{each.rule}` {_plain(place_of(each))}: {_plain(each.message)}"
            for each in group
        )
        if remedy:
            yield " ".join(_plain(advice) for advice in dict.fromkeys(each.advice for each in group))
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", remedy)), default=0))
            yield f"{fence}sh\n{remedy}\n{fence}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(text: str) -> str:
    return _LINKING.sub("<!-- -->", _SPECIAL.sub(r"\\\g<0>", one_line(text)))
