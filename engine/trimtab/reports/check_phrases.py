"""What every form of a check's report words alike."""

from collections.abc import Iterable

from trimtab.checks.results import CheckResult, Violation
from trimtab.words import count


def place_of(violation: Violation) -> str:
    return f"{violation.file}:{violation.line}"


def by_remedy(violations: Iterable[Violation]) -> dict[str, list[Violation]]:
    """The violations under the command that clears them, so that each command is shown once."""
    groups: dict[str, list[Violation]] = {}
    for violation in violations:
        # One that a record has accepted has no advice, and there is nothing left to run.
        groups.setdefault(violation.remedy if violation.advice else "", []).append(violation)
    return groups


def older_faults_line(result: CheckResult) -> str:
    if not result.older_faults:
        return ""
    verb = "was" if result.older_faults == 1 else "were"
    return f"{count(result.older_faults, 'older fault')} {verb} there before; trimtab scan lists them."
