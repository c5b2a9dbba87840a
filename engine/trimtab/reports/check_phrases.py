"""What every form of a check's report words alike."""

from collections.abc import Iterable

from trimtab.checks.results import CheckResult, Violation
from trimtab.words import count, one_line


def heading_of(violation: Violation) -> str:
    """The rule in plain words, and then by the id that rules.toml knows."""
    return f"{violation.title} ({violation.rule})" if violation.title else violation.rule


def details_of(violation: Violation) -> list[str]:
    """What is wrong, and the way out, a line each."""
    way_out = [violation.advice, f"To clear it: {violation.remedy}"] if violation.advice else []
    return [one_line(part) for part in (violation.message, *way_out)]


def level_hint(result: CheckResult) -> str:
    """The last line of a failing check, where nobody has chosen a level."""
    if result.passed or result.level_chosen:
        return ""
    return "No level is chosen, so the whole method applies: trimtab init recommends one from your history."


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
