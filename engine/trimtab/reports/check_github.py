"""A check as GitHub workflow commands, which show each violation beside its line in a pull request."""

from trimtab.checks.results import CheckResult
from trimtab.reports.check_phrases import older_faults_line
from trimtab.words import harmless, one_line

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_annotations(result: CheckResult) -> str:
    """One line for each violation, with its file counted from the top of the repository."""
    lines = []
    for violation in result.violations:
        title = f"trimtab {violation.rule}" + (f" in {violation.commit}" if violation.commit else "")
        place = {"file": result.prefix + violation.file, "line": str(violation.line), "title": title}
        properties = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in place.items())
        parts = [
            violation.message,
            *([violation.advice, f"To clear it: {violation.remedy}"] if violation.advice else []),
        ]
        message = "\n".join(map(one_line, parts)).translate(_IN_MESSAGE)
        lines.append(f"::{violation.severity} {properties}::{message}")
    return harmless("\n".join(filter(None, [*lines, result.summary, older_faults_line(result)])))
