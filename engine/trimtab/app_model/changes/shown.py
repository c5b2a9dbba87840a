"""A range, or one commit of it, as it is shown: the check, the patches, and a record to try out."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from trimtab.api.diffs.comparer import Progress, TreeComparison
from trimtab.api.diffs.ranges import RevisionRange, open_range
from trimtab.api.inputs.rules import RulesArgument
from trimtab.api.record import RecordDraft, drafted
from trimtab.change.score import changes_interface
from trimtab.checks.diff import Diff
from trimtab.checks.patches.changed_files import (
    PathPair,
    as_pair,
    changed_paths,
    patch_of,
    paths_of,
    with_moves,
)
from trimtab.checks.patches.entries import ChangeEntry, entries_of
from trimtab.checks.patches.file_patch import FilePatch, FileVersion, PatchLine, file_version
from trimtab.checks.record_draft import ALL, Declaration
from trimtab.checks.records import ChangeRecord, unknown_name
from trimtab.checks.results import Caller, CheckResult
from trimtab.checks.revisions import Commit
from trimtab.checks.rules.asset_rules import unattended
from trimtab.checks.rules.remedies import CheckCall
from trimtab.rules import Rules
from trimtab.rules.layers import TEAM_RULES
from trimtab.stack.trees import entry_at
from trimtab.storage.documents import stamps_of
from trimtab.storage.kinds import FOLDER
from trimtab.storage.records import RECORDS

__all__ = [
    "ALL",
    "RECORDS",
    "Caller",
    "ChangeEntry",
    "Commit",
    "Declaration",
    "FilePatch",
    "PatchLine",
    "RecordDraft",
    "ShownChange",
    "read_change",
    "stamps_of",
]

# The rest of Trimtab's own folder is what a review writes, and no part of what it reads.
_OWN_FILES_SHOWN = (TEAM_RULES, f"{FOLDER}/corrections")


@dataclass(frozen=True, eq=False)
class ShownChange:
    """`commit` is None for the whole range. Whatever reads a tree is work for a thread."""

    range: RevisionRange
    found: TreeComparison
    call: CheckCall
    commit: Commit | None
    patches: Mapping[str, tuple[FilePatch, ...]]
    """Each changed asset's, by its id."""
    base_digests: Mapping[str, tuple[str, ...]]
    """Those of all its files before the change."""
    other_files: tuple[PathPair, ...]
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def diff(self) -> Diff:
        return self.found.diff

    @property
    def rules(self) -> Rules:
        return self.diff.rules

    @cached_property
    def result(self) -> CheckResult:
        with self._reading():
            return self.found.result(self.call)

    @cached_property
    def entries(self) -> list[ChangeEntry]:
        return entries_of(self.result, self.diff, self.patches, len(self.other_files))

    @cached_property
    def other_patches(self) -> tuple[FilePatch, ...]:
        with self._reading():
            return tuple(patch_of(paths, self.diff) for paths in self.other_files)

    @cached_property
    def has_uncommitted_record(self) -> bool:
        return any(not entry_at(self.range.committed, RECORDS.path(name)) for name in self.found.records)

    def sources(self, root: Path) -> list[Path]:
        """The files whose change on disk outdates it: the changed assets, their callers, and git's own."""
        own = {patch.path for patches in self.patches.values() for patch in patches}
        own |= {caller.file for change in self.result.changes for caller in change.callers}
        return [*self.range.git_files, *(root / path for path in own if self.range.checked_out)]

    def commits(self) -> list[Commit]:
        with self._reading():
            return self.range.commits()

    def at(self, commit: Commit) -> "ShownChange":
        """One commit against its parent."""
        with self._reading():
            return _shown(self.range, *self.range.one(commit), commit, self.lock)

    def with_records(self, stored: Mapping[str, ChangeRecord]) -> "ShownChange":
        """Under the records as the app holds them, which may be ahead of the disk."""
        diff = self.diff
        new = [name for name in stored if not entry_at(diff.before.tree, RECORDS.path(name))]
        old = [record for name, record in stored.items() if name not in new]
        added = {
            name: stored[name]
            for name in sorted(new, key=lambda name: (stored[name].at, len(name), name))
            if not (stored[name] in old or unknown_name(stored[name], diff.rules))
        }
        if self.commit or not self.range.checked_out or added == self.found.records:
            return self
        found = replace(self.found, records=added, diff=replace(diff, records=[*added.values()]))
        return replace(self, found=found)

    def draft(self, said: Declaration) -> RecordDraft:
        """The record that this declaration gives, and the check as it would then be. Nothing is saved."""
        with self._reading():
            now = datetime.now(UTC)
            return drafted(self.found, said, self.call, self.range.committed, self.diff.after.tree, now)

    def declared(self) -> Declaration:
        """What the diff's records already say, to start a form from."""
        records = self.diff.records
        entries = [change.entry for change in self.diff.changes if change.entry]
        alike = len({(entry.direction, entry.source) for entry in entries}) == 1
        accepted = {rule: acceptance for record in records for rule, acceptance in record.accepted.items()}
        return Declaration(
            summary=records[-1].summary if records else "",
            direction=entries[0].direction if alike else "",
            source=entries[0].source if alike else "",
            internal=any(entry.internal for entry in entries),
            accept=tuple(accepted),
            why=next((acceptance.why for acceptance in accepted.values()), ""),
        )

    def unchecked(self) -> list[str]:
        """The names of the dependents that an interface change has left unattended."""
        diff = self.diff
        changes = (change for change in diff.changes if changes_interface(change.magnitude, diff.rules))
        return sorted({self.name_of(asset) for change in changes for asset in unattended(change, diff)})

    def name_of(self, asset: str) -> str:
        known = self.diff.before.stack.by_id.get(asset) or self.diff.after.stack.by_id.get(asset)
        return known.name if known else asset

    def names_of(self, entry: ChangeEntry) -> list[str]:
        """What callers call its assets, before the change and after it."""
        pairs = (self.diff.by_id[asset].pair for asset in entry.assets)
        return [name for pair in pairs for side in (pair.old, pair.new) if side for name in side.names]

    def version_now(self, path: str) -> FileVersion | None:
        with self._reading():
            return file_version(self.diff.after.tree, path, self.rules.review.patches.max_file_bytes)

    def around(self, caller: Caller) -> list[PatchLine]:
        """A caller's line, with those above and below it."""
        with self._reading():
            lines = (self.diff.before if caller.state == "dropped" else self.diff.after).text(caller.file)
        reach = self.rules.review.patches.context_lines
        return [
            PatchLine(" ", number, text)
            for number, text in enumerate(lines.replace("\r\n", "\n").split("\n"), 1)
            if abs(number - caller.line) <= 2 * reach
        ]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """One git process serves all of a range's trees, and none is left running while the app idles."""
        with self.lock:
            try:
                yield
            finally:
                self.range.close()


def read_change(
    root: Path, base: str | None, head: str | None, rules: RulesArgument, progress: Progress | None = None
) -> ShownChange:
    """The whole range, as `check` sees it."""
    opened = open_range(root, base, head, rules, progress)
    try:
        return _shown(opened, opened.whole, opened.call, None, threading.RLock())
    finally:
        opened.close()


def _shown(
    opened: RevisionRange,
    found: TreeComparison,
    call: CheckCall,
    commit: Commit | None,
    lock: threading.RLock,
) -> ShownChange:
    diff = found.diff
    changed = set(changed_paths(diff.before.tree, diff.after.tree))
    pairs = [reading.pair for reading in diff.readings]
    patches = {
        pair.asset.id: tuple(patch_of(paths, diff) for paths in paths_of(pair, changed, diff))
        for pair in pairs
    }
    changed -= {file for pair in pairs for asset in (pair.old, pair.new) if asset for file in asset.files}
    others = [
        as_pair(path, diff)
        for path in sorted(changed)
        if path.startswith(_OWN_FILES_SHOWN) or not path.startswith(f"{FOLDER}/")
    ]
    digests = {
        pair.asset.id: tuple(map(diff.before.digest, pair.old.files if pair.old else ())) for pair in pairs
    }
    return ShownChange(opened, found, call, commit, patches, digests, tuple(with_moves(others, diff)), lock)
