"""The current diff as the app shows it: the check, each asset's lines, and a record to try out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from trimtab.api.diffs.checkout import opened
from trimtab.api.diffs.comparer import Comparer, Progress, TreeComparison, rules_change
from trimtab.api.diffs.demo_base import example_base
from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.inputs.person import usual_person
from trimtab.api.record import RecordDraft, drafted
from trimtab.app_model.explanation import Explanation
from trimtab.change.edits import Content, Edit, as_diff
from trimtab.change.score import changes_interface, rules_behind
from trimtab.checks.diff import ScoredChange
from trimtab.checks.levels import rules_behind_severity
from trimtab.checks.record_draft import ALL, Declaration
from trimtab.checks.records import ChangeRecord, unknown_name
from trimtab.checks.results import CheckResult
from trimtab.checks.rules.asset_rules import unattended
from trimtab.checks.rules.remedies import CheckCall
from trimtab.checks.verdict import verdict
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.cache import ScanCache
from trimtab.stack.trees import FolderTree, Tree, entry_at
from trimtab.storage.records import RECORDS
from trimtab.words import count

__all__ = ["ALL", "RECORDS", "CurrentDiff", "Declaration", "RecordDraft", "current_diff"]


@dataclass(frozen=True, eq=False)
class CurrentDiff:
    """`against` says in words what the work tree is compared with."""

    found: TreeComparison
    call: CheckCall
    head: Tree
    against: str
    user: str = ""
    release: Callable[[], None] = lambda: None
    """Ends the git process that reading the base starts again."""

    @property
    def rules(self) -> Rules:
        return self.found.diff.rules

    @cached_property
    def result(self) -> CheckResult:
        diff = self.found.diff
        try:
            return verdict(diff, self.call)
        finally:
            self.release()

    def with_records(self, stored: Mapping[str, ChangeRecord]) -> "CurrentDiff":
        """Under the records as the app holds them, which may be ahead of the disk."""
        diff = self.found.diff
        added = {
            name: record
            for name, record in sorted(stored.items(), key=lambda named_record: named_record[1].at)
            if not (entry_at(diff.before.tree, RECORDS.path(name)) or unknown_name(record, diff.rules))
        }
        return replace(
            self, found=replace(self.found, records=added, diff=replace(diff, records=[*added.values()]))
        )

    def draft(self, said: Declaration) -> RecordDraft:
        """The record that this declaration gives, and the check as it would then be. Nothing is saved."""
        try:
            return drafted(
                self.found, said, self.call, self.head, self.found.diff.after.tree, datetime.now(UTC)
            )
        finally:
            self.release()

    def declared(self) -> Declaration:
        """What the diff's records already say, to start a form from."""
        records = self.found.diff.records
        entries = [change.entry for change in self.found.diff.changes if change.entry]
        alike = len({(entry.direction, entry.source) for entry in entries}) == 1
        accepted = {rule: acceptance for record in records for rule, acceptance in record.accepted.items()}
        return Declaration(
            summary=records[-1].summary if records else "",
            direction=entries[0].direction if alike else "",
            source=entries[0].source if alike else "",
            internal=any(entry.internal for entry in entries),
            accept=tuple(accepted),
            why=next((acceptance.why for acceptance in accepted.values()), ""),
            by=self.user,
        )

    def unchecked(self) -> list[str]:
        """The names of the dependents that an interface change has left unattended."""
        diff = self.found.diff
        changes = (change for change in diff.changes if changes_interface(change.magnitude, diff.rules))
        return sorted(
            {diff.before.stack.by_id[id].name for change in changes for id in unattended(change, diff)}
        )

    def name_of(self, asset: str) -> str:
        return self.found.diff.before.stack.by_id[asset].name

    def patch(self, asset: str) -> str:
        """An asset's changed lines, as a unified diff."""
        diff = self.found.diff
        pair = diff.by_id[asset].pair
        alone = [(file, None) if pair.old else (None, file) for file in pair.asset.files]
        try:
            return as_diff(
                Edit(
                    new or old or "",
                    Content(diff.before.read(old).replace(b"\r\n", b"\n")) if old else None,
                    Content(diff.after.read(new).replace(b"\r\n", b"\n")) if new else None,
                )
                for old, new in (pair.files() if pair.old and pair.new else alone)
                if not (old and new) or diff.before.digest(old) != diff.after.digest(new)
            )
        finally:
            self.release()

    def quote(self, file: str, line: int) -> str:
        """One line of the work tree."""
        rows = self.found.diff.after.text(file).split("\n")
        return rows[line - 1].strip() if 0 < line <= len(rows) else ""

    def explain_change(self, asset: str) -> Explanation:
        change, rules = self.found.diff.by_id[asset], self.rules
        shown = next(change for change in self.result.changes if change.asset == asset)
        lines = (
            f"{shown.arithmetic}: {change.gate}, which asks for {rules.gates[change.gate].meaning}.",
            "",
            f"{_standing(change)}, counted before the change.",
            f"It is {change.magnitude} ({rules.magnitudes[change.magnitude].meaning}), because:",
            *(f"  {reason}" for reason in shown.reasons),
        )
        read = rules.rule(f"check.reads.{change.reading.differences[0].kind}")
        return Explanation(change.name, lines, (read, *rules_behind(change.score, rules)))

    def explain_violation(self, index: int) -> Explanation:
        violation = self.result.violations[index]
        way_out = (
            ("", violation.advice, "", "From a shell:", f"  {violation.remedy}") if violation.advice else ()
        )
        lines = (f"{violation.file}:{violation.line}: {violation.message}.", *way_out)
        return Explanation(violation.title, lines, rules_behind_severity(violation.rule, self.rules))


def _standing(change: ScoredChange) -> str:
    return f"{change.name} is {change.tier}, with {count(change.score.dependents, 'dependent')}"


def current_diff(
    root: Path, rules: Rules, *, base: str | None = None, progress: Progress | None = None
) -> CurrentDiff:
    """The work tree against its base, as `check` sees it."""
    try:
        with opened(root, base, rules) as checkout:
            if rules_change(checkout.base_tree, FolderTree(root)):
                checkout.extra_rules = None
            found = checkout.current(progress)
            against = f"where this branch left {base}" if base else "the last commit"
            release = checkout.revisions.repository.close
            return CurrentDiff(
                found, checkout.call(), checkout.head_tree, against, usual_person(root), release
            )
    except InputError:
        if base or (root / ".git").exists() or (example := example_base(root)) is None:
            raise
    comparer = Comparer(rules, corrections_in(example), ScanCache())
    before = comparer.version(example)
    found = comparer.compare(before, comparer.version(FolderTree(root), before))
    return CurrentDiff(found, CheckCall(), example, "the example's last commit", "You")
