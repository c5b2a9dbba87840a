"""From two trees to a diff: scan both, and gather the rules, records and plans that bear on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import msgspec

from trimtab.api.inputs.corrections import CORRECTIONS, corrections_in
from trimtab.api.inputs.rules import RulesArgument
from trimtab.checks.changes.magnitude import Converted
from trimtab.checks.changes.versions import Version
from trimtab.checks.diff import Diff, read_changes
from trimtab.checks.records import ChangeRecord, unknown_name
from trimtab.checks.results import CheckResult
from trimtab.checks.rules.remedies import CheckCall
from trimtab.checks.verdict import verdict
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.rules.layers import TEAM_RULES, layer_rules, parse_layer, read_layers
from trimtab.stack.cache import ScanCache
from trimtab.stack.model import Correction
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import Tree, read_or_none
from trimtab.storage.corrections import read_corrections
from trimtab.storage.kinds import FOLDER, Kind
from trimtab.storage.plans import PLANS
from trimtab.storage.records import RECORDS
from trimtab.words import one_line, suggestion

T = TypeVar("T", bound=msgspec.Struct)
Progress = Callable[[int, int], None]


def rules_in(tree: Tree, label: str, rules: RulesArgument) -> Rules:
    """The rules as a tree has them, under those of a `--rules` file."""
    if isinstance(rules, Rules):
        return rules
    data = read_or_none(tree, TEAM_RULES)
    team = [] if data is None else [parse_layer(f"{TEAM_RULES}{label}", data)]
    return layer_rules([*team, *read_layers(None, rules)])


@dataclass(frozen=True)
class TreeComparison:
    """A diff, with the names of the records that it adds and what came up while it was read."""

    diff: Diff
    records: dict[str, ChangeRecord]
    notes: tuple[str, ...]

    def result(self, call: CheckCall) -> CheckResult:
        result = verdict(self.diff, call)
        return msgspec.structs.replace(result, notes=tuple(map(one_line, (*self.notes, *result.notes))))


@dataclass(frozen=True)
class Comparer:
    """Compares trees under one set of rules and corrections, parsing each version of a file once."""

    rules: Rules
    corrections: Sequence[Correction]
    cache: ScanCache
    strict: bool = True
    """Whether a damaged record or plan that the diff brings is refused, rather than noted."""
    mentions: bool = True

    def version(
        self, tree: Tree, earlier: Version | None = None, progress: Progress | None = None
    ) -> Version:
        stack = scan_tree(
            tree,
            self.rules,
            corrections=[*self.corrections, *_left_in(tree)],
            earlier=earlier.stack if earlier else None,
            cache=self.cache,
            progress=progress,
            mentions=self.mentions,
        )
        return Version(tree, stack)

    def check(self, before: Tree, after: Tree) -> CheckResult:
        """Hold the diff of any two trees to the rules. It needs no git."""
        earlier = self.version(before)
        return self.compare(earlier, self.version(after, earlier)).result(CheckCall())

    def compare(self, before: Version, after: Version, converted: Converted | None = None) -> TreeComparison:
        notes: list[str] = []
        readings = read_changes(before, after, self.rules, converted)
        records = self.records_added(before.tree, after.tree, notes)
        plans = dict(self._documents(PLANS, after.tree, before.tree, notes))
        earlier = dict(self._documents(PLANS, before.tree, before.tree, []))
        diff = Diff(before, after, self.rules, readings, list(records.values()), plans, earlier)
        files = {
            CORRECTIONS.path(name)
            for side in (before, after)
            for name, correction in read_corrections(side.tree)[0].items()
            if correction.action != "leave"
        }
        changed = tuple(sorted(file for file in files if _differs(before.tree, after.tree, file)))
        if changed and self.strict:
            notes.append("This diff changes the scan's corrections. It is checked under those of the base.")
            corrected = replace(self, corrections=corrections_in(after.tree)).version(before.tree)
            diff = replace(diff, corrected=corrected.stack, correction_files=changed)
        return TreeComparison(diff, records, tuple(notes))

    def records_added(self, before: Tree, after: Tree, notes: list[str]) -> dict[str, ChangeRecord]:
        """The records that count for a diff, oldest first. An old one does not, even under a new name."""
        old = _names(RECORDS, before)
        new = [name for name in _names(RECORDS, after) if name not in old]
        known = [record for _, record in self._documents(RECORDS, before, before, [])] if new else []
        found = {
            name: record
            for name, record in self._documents(RECORDS, after, before, notes, new)
            if record not in known
        }
        return {
            name: found[name] for name in sorted(found, key=lambda name: (found[name].at, len(name), name))
        }

    def _documents(
        self, kind: Kind[T], tree: Tree, base: Tree, notes: list[str], names: Sequence[str] | None = None
    ) -> Iterator[tuple[str, T]]:
        for name in _names(kind, tree) if names is None else names:
            path = kind.path(name)
            try:
                document = kind.decode(
                    read_or_none(tree, path, self.rules.workspace.max_file_bytes) or b"", path
                )
                if isinstance(document, ChangeRecord) and (unknown := unknown_name(document, self.rules)):
                    place, value, choices = unknown
                    raise InputError(
                        f"{value!r} is not allowed", file=path, place=place, remedy=suggestion(value, choices)
                    )
            except InputError as error:
                if self.strict and _differs(base, tree, path):
                    raise
                notes.append(f"Left out: {error}")
            else:
                yield name, document


def _left_in(tree: Tree) -> list[Correction]:
    """What is left on purpose counts in the diff that leaves it. It can lower no tier."""
    return [correction for correction in corrections_in(tree) if correction.action == "leave"]


def _names(kind: Kind[Any], tree: Tree) -> list[str]:
    folder = f"{FOLDER}/{kind.folder}"
    return sorted(filter(None, (kind.name(f"{folder}/{name}") for name in tree.children(folder))))


def _differs(before: Tree, after: Tree, path: str) -> bool:
    was, now = (read_or_none(tree, path) for tree in (before, after))
    return (was and was.split()) != (now and now.split())


def rules_change(before: Tree, after: Tree) -> bool:
    return _differs(before, after, TEAM_RULES)
