"""The order in which people read a change."""

from trimtab.checks.results import CheckedChange, CheckResult, Violation
from trimtab.checks.rules.table import CHECK_RULES


def is_overall(violation: Violation) -> bool:
    """Whether it is about the size of the whole diff, and names an asset only to have a place."""
    return CHECK_RULES[violation.rule].in_session is not None


def riskiest_first(result: CheckResult) -> list[CheckedChange]:
    """Those that break a caller, then those with an error or a warning, and among equals by impact."""
    found = {(v.asset, v.commit, v.severity) for v in result.violations if not is_overall(v)}
    return sorted(
        result.changes,
        key=lambda change: (
            any(caller.state == "broken" for caller in change.callers),
            (change.asset, change.commit, "error") in found,
            bool(change.widened),
            (change.asset, change.commit, "warning") in found,
            change.effective_impact,
        ),
        reverse=True,
    )
