"""The record of a diff as it is stored, and what a diff's records declare together."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from trimtab.change.plan.model import PlanPart
from trimtab.change.score import height, highest
from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.rules import Rules

NEWEST_FORMAT = 2


class RecordEntry(PlanPart, frozen=True, kw_only=True):
    """What a record says of one asset."""

    asset: str
    magnitude: str
    summary: str = ""
    """Its own, where the record has none for all."""
    found: str = ""
    """The magnitude that was read from the diff, where a person declared another."""
    tier: str = ""
    direction: str = ""
    source: str = ""
    internal: bool = False
    checked: tuple[str, ...] = ()
    """The dependents that were looked at and need no edit."""
    why: str = ""
    approved_by: str = ""
    approved: str = ""
    """The magnitude that the approval covers."""
    approved_content: str = ""
    """The `content_hash` of what was approved. Without one, the approval covers any content."""
    steps_done: bool = False
    """Whether a hand-made rename or removal was verified as complete."""
    lines: tuple[str, ...] = ()
    """The seven lines, for people. `check` works them out again."""


class Acceptance(PlanPart, frozen=True, kw_only=True):
    by: str
    why: str


class Hold(PlanPart, frozen=True, kw_only=True):
    """Someone's objection to the change of an asset."""

    asset: str
    by: str
    why: str


class ChangeRecord(PlanPart, frozen=True, kw_only=True):
    """It counts only in the diff that adds its file."""

    summary: str = ""
    by: str = ""
    at: str = ""
    """When it was last drafted, in UTC. Of two records that disagree, the later one holds."""
    base: str = ""
    commit: str = ""
    """The one commit that it is about, if it was written after that commit."""
    accepted: dict[str, Acceptance] = msgspec.field(default_factory=dict)
    holds: dict[str, Hold] = msgspec.field(default_factory=dict)
    """By an id of their own, so that a hold and its lifting need no order in time."""
    lifted: dict[str, str] = msgspec.field(default_factory=dict)
    """Who lifted the hold with each id."""
    changes: tuple[RecordEntry, ...] = ()


def format_of(record: ChangeRecord) -> int:
    """Format 1 has no holds, no approved content, and one summary for all."""
    newer = any(entry.approved_content or entry.summary for entry in record.changes)
    return NEWEST_FORMAT if newer or record.holds or record.lifted else 1


def open_holds(records: Sequence[ChangeRecord]) -> dict[str, Hold]:
    """The holds that nobody has put their name to lifting, by id."""
    lifted = {key for record in records for key, name in record.lifted.items() if name.strip()}
    return {key: hold for record in records for key, hold in record.holds.items() if key not in lifted}


def declared(
    records: Sequence[ChangeRecord], pair: AssetPair, stands: Callable[[str], bool], rules: Rules
) -> RecordEntry | None:
    """All that the records, oldest first, say of one asset. A branch may add one with each commit.

    `stands` says of an approved content whether the asset still has it.
    """
    ids = {asset.id for asset in (pair.old, pair.new) if asset}
    entries = [entry for record in records for entry in record.changes if entry.asset in ids]
    if not entries:
        return None
    latest = entries[-1]
    largest = (
        latest if latest.found else max(reversed(entries), key=lambda entry: height(entry.magnitude, rules))
    )
    approvals = [entry for entry in entries if entry.approved_by]
    approval = max(
        approvals,
        key=lambda entry: (stands(entry.approved_content), height(entry.approved or entry.magnitude, rules)),
        default=None,
    )
    # Dependents that were checked against a smaller change were not checked against this one.
    as_large = [
        entry for entry in entries if height(entry.magnitude, rules) >= height(largest.magnitude, rules)
    ]
    tiers = list(rules.tiers)
    return msgspec.structs.replace(
        largest,
        tier=max((entry.tier for entry in entries if entry.tier), key=tiers.index, default=""),
        direction=_last(entry.direction for entry in entries),
        source=_last(entry.source for entry in entries),
        internal=any(entry.internal for entry in entries),
        checked=tuple(sorted({asset for entry in as_large for asset in entry.checked})),
        approved_by=approval.approved_by if approval else "",
        approved=approval.approved or approval.magnitude if approval else "",
        approved_content=approval.approved_content if approval else "",
        steps_done=any(entry.steps_done for entry in entries),
    )


def _last(values: Iterable[str]) -> str:
    return next(filter(None, reversed(list(values))), "")


def approves(entry: RecordEntry | None, magnitudes: Iterable[str], rules: Rules) -> bool:
    """Whether an approval covers these magnitudes. A higher one than it approved voids it."""
    if entry is None or not entry.approved_by:
        return False
    return height(highest(magnitudes, rules), rules) <= height(entry.approved, rules)


def unknown_name(record: ChangeRecord, rules: Rules) -> tuple[str, str, Iterable[str]] | None:
    """The first value that the rules do not know: its key, the value, and the choices."""
    for entry in record.changes:
        for key, choices in (
            ("magnitude", rules.magnitudes),
            ("found", rules.magnitudes),
            ("approved", rules.magnitudes),
            ("tier", rules.tiers),
            ("direction", rules.directions),
        ):
            value = getattr(entry, key)
            if (value or key == "magnitude") and value not in choices:
                return f"changes.{entry.asset}.{key}", value, choices
    return None
