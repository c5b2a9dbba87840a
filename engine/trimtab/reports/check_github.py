"""A check as GitHub workflow commands, which show each violation beside its line in a pull request."""

from trimtab.change.diffs.results import CheckResult
from trimtab.reports.check_wording import older_faults_line
from trimtab.wording import harmless, one_line

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_annotations(result: CheckResult) -> str:
    """One line for each violation, with its file counted from the top of the repository."""
    lines = []
    for each in result.violations:
        title = f"trimtab {each.rule}" + (f" in {each.commit}" if each.commit else "")
        place = {"file": result.prefix + each.file, "line": str(each.line), "title": title}
        properties = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in place.items())
        parts = [each.message, *([each.advice, f"To clear it: {each.remedy}"] if each.advice else [])]
        message = "\n".join(map(one_line, parts)).translate(_IN_MESSAGE)
        lines.append(f"::{each.severity} {properties}::{message}")
    return harmless("\n".join(filter(None, [*lines, result.summary, older_faults_line(result)])))
