"""Score each changed asset under what its record or its plan declares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING

from trimtab.change.coherence import Fault
from trimtab.change.plan.model import Plan
from trimtab.change.score import Score, height, is_cosmetic, score
from trimtab.checks.changes.asset_pairs import AssetPair, changed_pairs
from trimtab.checks.changes.content_hash import has_content
from trimtab.checks.changes.magnitude import Converted, MagnitudeReader, MagnitudeResult
from trimtab.checks.changes.plan_steps import PlannedStep, PlanReader
from trimtab.checks.changes.versions import Version
from trimtab.checks.git_trees import submodules_of
from trimtab.checks.plan_approvals import covers
from trimtab.checks.records import ChangeRecord, Hold, RecordEntry, approves, declared, open_holds
from trimtab.rules import Rules
from trimtab.stack.health.listings import HostListings
from trimtab.stack.model import Reference, Stack
from trimtab.words import ends_as_report

if TYPE_CHECKING:
    from trimtab.change.occurrences.model import Found


@dataclass(frozen=True)
class ScoredChange:
    """One changed asset. `magnitude` is the one that it is scored by."""

    reading: MagnitudeResult
    name: str
    entry: RecordEntry | None
    step: PlannedStep | None
    magnitude: str
    tier: str
    score: Score
    approved_by: str
    understated: str
    """The lower magnitude that was declared for it and does not stand."""
    voided: str = ""
    """Who approved other content than it has now."""

    @property
    def pair(self) -> AssetPair:
        return self.reading.pair

    @property
    def id(self) -> str:
        return self.pair.asset.id

    @property
    def gate(self) -> str:
        return self.step.change.gate if self.step else self.score.gate

    @property
    def place(self) -> tuple[str, int]:
        """Where the difference that decides its magnitude stands."""
        first = self.reading.differences[0]
        return first.file, first.line


@dataclass(frozen=True)
class Diff:
    """Two versions of a stack, with the records that the second adds and the plans that it holds."""

    before: Version
    after: Version
    rules: Rules
    readings: tuple[MagnitudeResult, ...]
    records: Sequence[ChangeRecord] = ()
    """Oldest first."""
    plans: Mapping[str, Plan] = field(default_factory=dict)
    earlier_plans: Mapping[str, Plan] = field(default_factory=dict)
    corrected: Stack | None = None
    """The base under the corrections as the diff leaves them, if it changes them."""
    correction_files: tuple[str, ...] = ()
    """The files of corrections that it changes."""
    failed_commands: Sequence[Fault] = ()
    """The team's quality commands that newly fail, if they were run."""
    parents: Sequence["Diff"] = ()
    """For a merge that waits to be committed: its diff against each of the branches."""

    @cached_property
    def changes(self) -> tuple[ScoredChange, ...]:
        return tuple(map(self._assessed, self.readings))

    @cached_property
    def by_id(self) -> dict[str, ScoredChange]:
        return {change.id: change for change in self.changes}

    @cached_property
    def substantial(self) -> list[ScoredChange]:
        """The changes to existing assets that are more than cosmetic."""
        return [
            change
            for change in self.changes
            if change.pair.old and not is_cosmetic(change.magnitude, self.rules)
        ]

    @cached_property
    def predecessors(self) -> dict[str, str]:
        """For an asset that was renamed, moved or made as a successor: its id at the base."""
        marked = {new: asset.id for asset in self.after.stack.assets for new in asset.successors}
        moved = {change.pair.file: change.id for change in self.changes if change.pair.moved}
        return self._plans.predecessors() | marked | moved

    @cached_property
    def renames(self) -> dict[str, str]:
        """Each folder, path and name that the diff or its plans change, with what it becomes."""
        found: dict[str, str] = {}
        for new_id, old_id in self.predecessors.items():
            old, new = self.before.stack.by_id.get(old_id), self.after.stack.by_id.get(new_id)
            if old and new:
                found |= {old.folder: new.folder} if old.kind == "skill" else {old.id: new.id}
                if old.namespace and new.namespace:
                    found[f"{old.namespace}:{old.name}"] = f"{new.namespace}:{new.name}"
                found[old.name] = new.name
        return {old: new for old, new in found.items() if old and old != new}

    @cached_property
    def removed_names(self) -> frozenset[str]:
        """The names that no asset bears any more."""
        was, now = ({asset.name for asset in side.stack.assets} for side in (self.before, self.after))
        return frozenset(was - now)

    @cached_property
    def listings_before(self) -> HostListings:
        return HostListings(self.before.stack, self.before.tree, self.rules)

    @cached_property
    def listings_after(self) -> HostListings:
        return HostListings(self.after.stack, self.after.tree, self.rules)

    @cached_property
    def holds(self) -> dict[str, Hold]:
        return open_holds(self.records)

    @cached_property
    def submodules(self) -> Mapping[str, bool]:
        """The path of each, and whether its files could be read."""
        return {**submodules_of(self.before.tree), **submodules_of(self.after.tree)}

    def leftovers(self, change: ScoredChange) -> list[Reference]:
        """The references that still use an asset's old name or path."""
        return [reference for reference in self.after.stack.dangling if reference.former == change.id]

    @cached_property
    def occurrences(self) -> list["Found"]:
        """Every place that still spells the name of a renamed, moved or removed asset."""
        from trimtab.checks.old_names import old_names  # most checks never search

        return list(old_names((change.pair for change in self.changes), self.after, self.rules))

    @cached_property
    def _occurrences_by_file(self) -> dict[str, list["Found"]]:
        by_file: dict[str, list[Found]] = {}
        for found in self.occurrences:
            by_file.setdefault(found.file, []).append(found)
        return by_file

    def occurrence_at(self, reference: Reference) -> "Found | None":
        """The occurrence in a reference to an old name, if an edit there would point it at the new one."""
        gone = self.former_target(reference)
        if gone is None or gone.pair.new is None:
            return None
        near = self._occurrences_by_file.get(reference.file, ())
        inside = [
            one for one in near if reference.start <= one.start < reference.end and one.asset == gone.id
        ]
        editable = (one for one in inside if one.splices)
        return min(editable, key=lambda one: one.action != "rewrite", default=None)

    def former_target(self, reference: Reference) -> ScoredChange | None:
        """The removed, renamed or moved asset that a reference still names."""
        change = self.by_id.get(reference.former)
        return change if change and (change.pair.goes or change.pair.moved) else None

    def stale_mentions(self) -> list[Reference]:
        """Where a page or program outside the assets still uses an old name. A changelog or a report may."""
        past = [word.casefold() for word in self.rules.check.history_files]
        named = [
            mention for mention in self.after.stack.mentions if mention.former and self.former_target(mention)
        ]
        history = {
            file
            for file in {mention.file for mention in named}
            if any(word in file.casefold() for word in past) or ends_as_report(self.after.text(file))
        }
        return [mention for mention in named if mention.file not in history]

    def fits_one_session(self, change: ScoredChange) -> bool:
        """Whether the five steps of its rename or removal may share this diff."""
        kept = (
            dependent
            for dependent in change.pair.asset.dependents
            if self.before.stack.by_id[dependent].kind != "registry"
        )
        if all(asset_id in self.by_id and self.by_id[asset_id].pair.new is None for asset_id in kept):
            return True  # its dependents go with it, so that nobody is left to migrate
        # A lower magnitude, even an approved one, does not excuse the steps.
        return not self.rules.gates[
            _score(change.pair, change.reading.magnitude, change.entry, self.rules).gate
        ].stepwise

    @cached_property
    def _plans(self) -> PlanReader:
        return PlanReader(self.before, self.after, self.plans, self.earlier_plans, self.rules)

    def _covers(self, step: PlannedStep, reading: MagnitudeResult) -> bool:
        """Whether an edit takes its plan's gate. Understating a change is no way round an approval."""
        rules, change = self.rules, step.change
        if change.gate not in rules.gates or change.magnitude not in rules.magnitudes:
            return False
        if not step.outgrown:
            return True
        dependents = len(reading.pair.asset.dependents)
        real = score(dependents, reading.magnitude, rules, direction=change.direction, source=change.source)
        return step.applied and not (reading.pair.goes or rules.gates[real.gate].approval)

    def _assessed(self, reading: MagnitudeResult) -> ScoredChange:
        rules, pair, found = self.rules, reading.pair, reading.magnitude

        @cache
        def stands(content: str) -> bool:
            return not content or has_content(content, pair.new, self.after, rules)

        entry = declared(self.records, pair, stands, rules) if pair.old else None
        voided = entry.approved_by if entry and not stands(entry.approved_content) else ""
        step = self._plans.step(reading)
        magnitude, understated = found, ""
        if step and step.outgrown and not entry:
            understated = step.outgrown
        if step and not self._covers(step, reading):
            step = None
        if entry and height(entry.magnitude, rules) < height(found, rules):
            if entry.found and entry.why and not voided and approves(entry, [found], rules):
                magnitude = entry.magnitude
            elif not step:
                understated = entry.magnitude
        elif entry and entry.found:
            magnitude = entry.magnitude
        tiers = list(rules.tiers)
        tier = (
            max(pair.old.tier, entry.tier if entry and entry.tier else tiers[0], key=tiers.index)
            if pair.old
            else tiers[0]
        )
        approver = (
            entry.approved_by if entry and not voided and approves(entry, [found, magnitude], rules) else ""
        )
        if step and not approver and (plan := step.planned_session.plan).approved_by:
            earlier = self.earlier_plans.get(step.planned_session.name)
            if step.applied or covers(plan, earlier, pair, self.before, self.after, rules):
                approver, voided = plan.approved_by, ""
            else:
                voided = plan.approved_by
        scored = _score(pair, magnitude, entry, rules)
        name = (self.before if pair.old else self.after).label(pair.asset)
        return ScoredChange(
            reading, name, entry, step, magnitude, tier, scored, approver, understated, voided
        )


def _score(pair: AssetPair, magnitude: str, entry: RecordEntry | None, rules: Rules) -> Score:
    dependents = len(pair.old.dependents) if pair.old else 0
    direction, source = (entry.direction, entry.source) if entry else ("", "")
    return score(dependents, magnitude, rules, direction=direction, source=source)


def read_changes(
    before: Version, after: Version, rules: Rules, converted: Converted | None = None
) -> tuple[MagnitudeResult, ...]:
    """What became of each asset that differs, in order of id. A submodule answers for its own assets."""
    outside = tuple(f"{path}/" for side in (before, after) for path in submodules_of(side.tree))
    pairs = changed_pairs(before, after, rules.check.same_asset_from)
    pairs = [
        pair for pair in pairs if not (pair.asset.id.startswith(outside) and pair.file.startswith(outside))
    ]
    return tuple(filter(None, map(MagnitudeReader(before, after, pairs, rules, converted).read, pairs)))
