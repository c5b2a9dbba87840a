"""A broken rule, before it has its severity and its command."""

from dataclasses import dataclass

from trimtab.checks.diff import ScoredChange

KEPT = "No work is lost: what is not yet committed goes into git stash."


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


Cure = RecordFlags | TakeBack | RunCommand


@dataclass(frozen=True)
class RuleFinding:
    rule: str
    asset: str
    place: tuple[str, int]
    message: str
    advice: str
    cure: Cure
    mild: bool = False
    """Whether it is a warning at most, whatever the rule's severity."""


def about(
    change: ScoredChange, rule: str, message: str, advice: str, cure: Cure, *, mild: bool = False
) -> RuleFinding:
    """A finding at the place that decides a change's magnitude."""
    return RuleFinding(rule, change.id, change.place, message, advice, cure, mild)


def record_with(*flags: str) -> RecordFlags:
    return RecordFlags((flags,))
