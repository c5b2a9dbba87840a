"""A check as GitHub workflow commands, which show each violation beside its line in a pull request."""

from collections import Counter

from trimtab.checks.results import CheckResult, Violation, tally
from trimtab.reports.check_phrases import (
    details_of,
    heading_of,
    level_hint,
    older_faults_line,
    place_of,
)
from trimtab.words import harmless, log_safe, one_line

# GitHub's own bound for one step and severity. It drops the rest without a word.
_MOST_ANNOTATIONS = 10
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_annotations(result: CheckResult) -> str:
    """The worst violations as annotations, and then the summary with those that GitHub has no room for."""
    annotations, rest = [], []
    seen: Counter[str] = Counter()
    for violation in result.violations:
        seen[violation.severity] += 1
        if seen[violation.severity] <= _MOST_ANNOTATIONS:
            annotations.append(_annotation(violation, result.prefix))
        else:
            rest.append(violation)
    summary = [result.summary, *([f"Beyond the annotations, {tally(rest)}:"] if rest else [])]
    summary += [
        f"{result.prefix}{place_of(violation)}: {violation.severity}: {heading_of(violation)}: "
        + " ".join(details_of(violation))
        for violation in rest
    ]
    summary += filter(None, (older_faults_line(result), level_hint(result)))
    return harmless("\n".join([*annotations, *(log_safe(one_line(line)) for line in summary)]))


def _annotation(violation: Violation, prefix: str) -> str:
    """Its file is counted from the top of the repository."""
    title = heading_of(violation) + (f" in {violation.commit}" if violation.commit else "")
    place = {"file": prefix + violation.file, "line": str(violation.line), "title": title}
    properties = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in place.items())
    message = "\n".join(details_of(violation)).translate(_IN_MESSAGE)
    return f"::{violation.severity} {properties}::{message}"
