"""What a rule's finder gives, and the kinds of fix that clear it."""

from dataclasses import dataclass

from trimtab.checks.diff import ScoredChange
from trimtab.checks.results import ViolationSeverity

REASON = "REASON"
"""What a printed command has in place of a reason, which only a person can give."""
KEPT = "No work is lost: what is not yet committed goes into git stash."
SET_ASIDE = f"As a last resort, the command takes your edit back. {KEPT}"


@dataclass(frozen=True)
class RecordFlags:
    """Cleared by `trimtab record` with these flags. With an `asset`, they are for that asset alone."""

    flags: tuple[tuple[str, ...], ...] = ()
    asset: str = ""


@dataclass(frozen=True)
class TakeBack:
    """Cleared by making these paths as they were at the base, and `then` by a Trimtab command."""

    paths: tuple[str, ...]
    then: tuple[str, ...] = ()


@dataclass(frozen=True)
class RunCommand:
    """Cleared by another Trimtab command."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class CopyFiles:
    """Cleared by copying each first path over the second, which the diff has not touched."""

    paths: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class MakeExecutable:
    """Cleared by giving a script its execute bit."""

    path: str


FileFix = MakeExecutable | CopyFiles
Fix = RecordFlags | TakeBack | RunCommand | FileFix


@dataclass(frozen=True)
class RuleFinding:
    """One place where a rule is broken. The table of rules says which rule, and what usually clears it."""

    asset: str
    place: tuple[str, int]
    message: str
    advice: str | None = None
    """Given where the rule's own advice does not fit."""
    fix: Fix | None = None
    """Given where the rule has no fix of its own, or that one does not fit."""
    mild: bool = False
    """Whether it is a warning at most, whatever the rule's severity."""


@dataclass(frozen=True, kw_only=True)
class BrokenRule:
    """A finding with its rule, severity and remedy settled. One that a record accepts has no advice."""

    rule: str
    severity: ViolationSeverity
    asset: str
    place: tuple[str, int]
    message: str
    advice: str
    fix: Fix


def about(
    change: ScoredChange,
    message: str,
    advice: str | None = None,
    fix: Fix | None = None,
    *,
    mild: bool = False,
) -> RuleFinding:
    """A finding at the place that decides a change's magnitude."""
    return RuleFinding(change.id, change.place, message, advice, fix, mild)


def record_with(*flags: str) -> RecordFlags:
    return RecordFlags((flags,))
