"""A checked diff as a list to step through: the riskiest asset first, and like patches as one entry."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from trimtab.checks.changes.lines import is_prose
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.patches.file_patch import FilePatch
from trimtab.checks.records import Hold
from trimtab.checks.results import Caller, CheckedChange, CheckResult, Violation
from trimtab.checks.risk_order import is_overall, riskiest_first
from trimtab.checks.rules.table import CHECK_RULES
from trimtab.checks.verdict import HINT
from trimtab.words import count

_STATUS_WORDS = {"added": "new", "removed": "removed", "renamed": "renamed", "moved": "moved"}
_CALLER_ORDER = ("broken", "unchanged", "checked", "updated", "dropped")
_KIND_WORDS = {"form": "cosmetic", "addition": "added to", "interface": "interface", "shape": "rearranged"}


@dataclass(frozen=True, eq=False)
class ChangeEntry:
    """One or more `assets`, what concerns the change `overall`, or the `files` that are no assets."""

    kind: Literal["assets", "overall", "files"]
    name: str
    words: str
    """What changed, in a word or two."""
    changes: tuple[CheckedChange, ...] = ()
    violations: tuple[Violation, ...] = ()
    holds: tuple[Hold, ...] = ()
    reasons: tuple[str, ...] = ()
    """What changed in its first asset, the weightiest first."""

    @property
    def assets(self) -> tuple[str, ...]:
        return tuple(change.asset for change in self.changes)

    @cached_property
    def callers(self) -> tuple[Caller, ...]:
        """The broken ones first, then those that nobody has looked at."""
        every = dict.fromkeys(caller for change in self.changes for caller in change.callers)
        return tuple(sorted(every, key=lambda caller: _CALLER_ORDER.index(caller.state)))

    @property
    def hints(self) -> list[str]:
        """Where a caller quotes what the change takes away."""
        return [reason for change in self.changes for reason in change.reasons if reason.startswith(HINT)]

    @cached_property
    def faults(self) -> tuple[Violation, ...]:
        """What it breaks, other than at a caller's line."""
        calls = {(caller.file, caller.line) for caller in self.callers}
        return tuple(
            v for v in self.violations if CHECK_RULES[v.rule].breaks and (v.file, v.line) not in calls
        )

    @property
    def breaks_a_caller(self) -> bool:
        return any(caller.state == "broken" for caller in self.callers)

    @property
    def fails(self) -> bool:
        return any(violation.severity == "error" for violation in self.violations)

    @property
    def needs_a_look(self) -> bool:
        return bool(self.violations or self.breaks_a_caller or any(change.widened for change in self.changes))

    @property
    def is_approved(self) -> bool:
        return bool(self.changes) and all(change.approved_by for change in self.changes)


def entries_of(
    result: CheckResult, diff: Diff, patches: Mapping[str, Sequence[FilePatch]], other_files: int
) -> list[ChangeEntry]:
    """`patches` has each changed asset's, by its id."""
    groups: dict[Hashable, list[CheckedChange]] = {}
    for change in riskiest_first(result):
        likeness = change.status, frozenset(patch.likeness for patch in patches[change.asset])
        # A file's name can be all that a rename changes, and two of those are not the same edit.
        groups.setdefault(change.asset if change.status == "renamed" else likeness, []).append(change)
    entries = [_of_assets(group, result, diff, patches[group[0].asset]) for group in groups.values()]
    placed = {violation for entry in entries for violation in entry.violations}
    rest = tuple(violation for violation in result.violations if violation not in placed)
    if rest or (result.notes and entries):
        holds = tuple(hold for hold in result.holds if hold.asset not in diff.by_id)
        words = count(len(rest), "finding") if rest else count(len(result.notes), "note")
        entries.insert(0, ChangeEntry("overall", "Overall", words, violations=rest, holds=holds))
    if other_files:
        entries.append(ChangeEntry("files", count(other_files, "other file"), ""))
    return entries


def _of_assets(
    changes: list[CheckedChange], result: CheckResult, diff: Diff, patches: Sequence[FilePatch]
) -> ChangeEntry:
    ids = {change.asset for change in changes}
    own = ids | {change.file for change in changes}
    broken = {(c.file, c.line) for change in changes for c in change.callers if c.state == "broken"}

    def concerns(violation: Violation) -> bool:
        breaks_call = CHECK_RULES[violation.rule].breaks and (violation.file, violation.line) in broken
        return not is_overall(violation) and (violation.asset in own or breaks_call)

    first = changes[0]
    name, words = first.name, _words(first, diff.by_id[first.asset], patches)
    if len(changes) > 1:
        kind, *others = {diff.by_id[asset].pair.asset.kind for asset in ids}
        name = count(len(changes), "asset" if others or kind in ("instructions", "registry") else kind)
        words = words if first.widened or first.status != "changed" else "same edit"
    violations = tuple(filter(concerns, result.violations))
    holds = tuple(hold for hold in result.holds if hold.asset in ids)
    return ChangeEntry(
        "assets", name, words, tuple(changes), violations, holds, _reasons(first, diff.by_id[first.asset])
    )


def _reasons(change: CheckedChange, scored: ScoredChange) -> tuple[str, ...]:
    """Without the cosmetic ones where there are others, and with paths from the asset's own folder."""
    cosmetic = tuple(found.text for found in scored.reading.differences if found.kind == "form")
    reasons = [reason for reason in change.reasons if not (scored.voided and " is void" in reason)]
    weighty = [reason for reason in reasons if not reason.startswith((*cosmetic, HINT))]
    folder = "" if scored.pair.moved else scored.pair.asset.folder
    return tuple(reason.replace(f" {folder}/", " ") if folder else reason for reason in weighty or reasons)


def _words(change: CheckedChange, scored: ScoredChange, patches: Sequence[FilePatch]) -> str:
    if change.status in _STATUS_WORDS:
        return _STATUS_WORDS[change.status]
    if change.widened:
        verb, *what = change.widened[0].partition(" in ")[0].split()
        return f"{verb} {what[0]}" if len(what) == 1 and what[0].isalnum() else "may do more"
    first = scored.reading.differences[0]
    if first.kind == "form" and any(difference.typos for difference in scored.reading.differences):
        return "typo"
    if first.kind in _KIND_WORDS:
        return _KIND_WORDS[first.kind]
    if all(patch.counts[1] and not patch.counts[0] for patch in patches):
        return "shortened"
    return "reworded" if is_prose(first.file, "") else "edited"
