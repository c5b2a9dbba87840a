"""What a check gives."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

import msgspec

from trimtab.checks.records import Hold
from trimtab.words import count

HELD = "held"
"""The rule that a hold breaks."""

ViolationSeverity = Literal["error", "warning"]


class Caller(msgspec.Struct, frozen=True, kw_only=True):
    """A line that calls a changed asset. One that the diff `dropped` has its place at the base."""

    asset: str
    file: str
    line: int
    quote: str
    state: Literal["broken", "unchanged", "checked", "updated", "dropped"]


class CheckedChange(msgspec.Struct, frozen=True, kw_only=True):
    """One changed asset. `asset` is its id at the base, if it had one, and `file` its main file now."""

    asset: str
    magnitude: str
    reasons: tuple[str, ...]
    tier: str
    effective_impact: Decimal
    gate: str
    name: str
    status: Literal["added", "changed", "moved", "renamed", "removed"]
    file: str
    dependents: tuple[str, ...]
    arithmetic: str
    recorded: bool
    plan: str | None
    approved_by: str | None
    commit: str | None = None
    callers: tuple[Caller, ...] = ()
    widened: tuple[str, ...] = ()
    """What it may do now and could not before, such as "gains Bash in tools"."""


class Violation(msgspec.Struct, frozen=True, kw_only=True):
    """`remedy` is a shell command that clears it; `advice` says what that does, and what else would."""

    rule: str
    severity: ViolationSeverity
    asset: str
    file: str
    line: int
    message: str
    remedy: str
    advice: str
    commit: str | None = None
    title: str = ""
    """The rule in plain words."""


class CheckedCommit(msgspec.Struct, frozen=True, kw_only=True):
    """One commit against its parent. The work tree's `commit` is None."""

    commit: str | None
    subject: str
    changes: int
    passed: bool
    errors: tuple[str, ...]
    warnings: tuple[str, ...]


class RuleCount(msgspec.Struct, frozen=True, kw_only=True):
    """In how many commits a rule was an error, and in how many others only a warning."""

    rule: str
    failed: int
    warned: int


class CheckResult(msgspec.Struct, frozen=True, kw_only=True):
    """Files are counted from the stack's root, which is `prefix` within its repository."""

    changes: tuple[CheckedChange, ...]
    violations: tuple[Violation, ...]
    passed: bool
    summary: str
    base: str
    prefix: str
    older_faults: int
    commits: tuple[CheckedCommit, ...] = ()
    by_rule: tuple[RuleCount, ...] = ()
    notes: tuple[str, ...] = ()
    level: str = ""
    level_chosen: bool = False
    """False where `level` is only the default."""
    holds: tuple[Hold, ...] = ()

    def fails(self, on: str) -> bool:
        """Whether it holds a violation of this severity or a worse one; `never` is never met."""
        return {"error": not self.passed, "warning": bool(self.violations)}.get(on, False)


def passes(violations: Iterable[Violation]) -> bool:
    return all(violation.severity != "error" for violation in violations)


def tally(violations: Iterable[Violation]) -> str:
    """`2 errors and 1 warning`, or `no violations`."""
    severities = [violation.severity for violation in violations]
    parts = [count(severities.count(name), name) for name in ("error", "warning") if name in severities]
    return " and ".join(parts) or "no violations"
