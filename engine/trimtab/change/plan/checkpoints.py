"""A session's checkpoint: its steps are done, and the four coherence checks find nothing new."""

from collections.abc import Collection, Iterable

import msgspec
from msgspec.structs import replace

from trimtab.change.coherence import Check, Fault, faults_in, scope_of
from trimtab.change.plan.model import Change, Session
from trimtab.change.plan.progress import Progress
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.words import count


class CheckpointItem(msgspec.Struct, frozen=True):
    """One of the four checks: what it looked at, and the new faults."""

    check: Check
    title: str
    evidence: str
    faults: tuple[str, ...]


class Checkpoint(msgspec.Struct, frozen=True, kw_only=True):
    session: int
    passed: bool
    checks: tuple[CheckpointItem, ...]
    scope: tuple[str, ...]
    old_faults: int
    references_left: int | None
    """Certain references to the assets that are going; None if none is."""

    @property
    def faults(self) -> tuple[str, ...]:
        return tuple(fault for finding in self.checks for fault in finding.faults)


def old_faults(stack: Stack, changes: Iterable[Change], rules: Rules) -> tuple[str, ...]:
    """The faults at planning of all that a person's edit could break."""
    near = _with_dependents(stack, _with_dependents(stack, {change.asset for change in changes}))
    return tuple(sorted({fault.key({}) for fault in faults_in(stack, near, rules)}))


def run_checkpoint(
    number: int, session: Session, before: Progress, after: Progress, by_hand: Collection[str], rules: Rules
) -> Checkpoint:
    """Compare the stack before Trimtab's edits with that after them.

    What people edited `by_hand` is in both, so there the faults are compared with those at planning.
    """
    changes = [before.changes[subject] for subject in dict.fromkeys(step.subject for step in session.steps)]
    scope = {step.asset for step in session.steps} | {
        successor.id for change in changes for successor in change.successors
    }
    for change in changes:
        sides = [
            (before.stack, change.asset),
            *((after.stack, successor.id) for successor in change.successors),
        ]
        for stack, asset in sides:
            scope |= (
                scope_of(stack, stack.by_id[asset], rules, change.tier) if asset in stack.by_id else set()
            )
    scope |= {reference.source for reference in after.stack.dangling if reference.former}
    scope |= {
        reference.source
        for change in changes
        if change.departs
        for reference in before.references_left(change)
    }
    suspects = _with_dependents(after.stack, by_hand)
    predecessors, planned = before.predecessors, set(before.plan.old_faults)
    # A call that was in the wrong form before a merge is the same fault after it.
    merged = {change.asset: change.successors[0].id for change in changes if change.kind == "replace"}
    known = {
        replace(fault, about=about).key(predecessors)
        for fault in faults_in(before.stack, {*scope, *predecessors.values()}, rules)
        if fault.key(predecessors) in planned or fault.asset not in suspects
        for about in (fault.about, merged.get(fault.about, fault.about))
    }
    scope &= after.stack.by_id.keys()
    found = faults_in(after.stack, scope, rules)
    new = [fault for fault in found if fault.key(predecessors) not in known]
    new += _undone(session, after, new)
    new += _unwritten(session, before, after, new)
    going = [change for change in changes if change.departs]
    return Checkpoint(
        session=number,
        passed=not new,
        checks=_findings(after.stack, scope, new),
        scope=tuple(sorted(scope)),
        old_faults=sum(fault.key(predecessors) in known for fault in found),
        references_left=sum(len(after.references_left(change)) for change in going) if going else None,
    )


def narrowed(checkpoint: Checkpoint, stack: Stack, assets: set[str]) -> Checkpoint:
    """The part of a passed checkpoint that is about these assets."""
    scope = assets & stack.by_id.keys()
    return replace(checkpoint, checks=_findings(stack, scope, []), scope=tuple(sorted(scope)), old_faults=0)


def with_commands(checkpoint: Checkpoint, runs: int, faults: tuple[str, ...]) -> Checkpoint:
    """The checkpoint once the team's own commands, which belong to the quality gates, have run."""
    quality, *others = checkpoint.checks
    evidence = f"{quality.evidence}, {count(runs, 'run')} of the team's commands"
    quality = replace(quality, evidence=evidence, faults=(*quality.faults, *faults))
    return replace(checkpoint, passed=checkpoint.passed and not faults, checks=(quality, *others))


def _undone(session: Session, after: Progress, said: list[Fault]) -> list[Fault]:
    """The steps that the tree does not show even with the session's edits."""
    faults, places = [], {(fault.file, fault.line) for fault in said}
    for step in session.steps:
        change = after.changes[step.subject]
        if step.action == "bridge":
            for successor in (new for new in change.successors if new.id not in after.stack.by_id):
                faults.append(
                    Fault("quality", successor.id, successor.id, 1, f"{successor.name} does not load", "")
                )
        elif change.texts:
            faults += [
                Fault("references", step.asset, found.file, found.line, f"still has {found.written}", "")
                for found in after.texts_left(step.asset)
            ]
        elif change.departs and step.action in ("migrate", "remove"):
            for left in after.left_in(step) if step.action == "migrate" else after.references_left(change):
                if (left.file, left.line) not in places:
                    places.add((left.file, left.line))
                    message = f"still refers to {change.name}"
                    faults.append(Fault("references", left.source, left.file, left.line, message, ""))
    return faults


def _unwritten(session: Session, before: Progress, after: Progress, said: list[Fault]) -> list[Fault]:
    """What the search still finds after REMOVE, although it was to be rewritten."""
    faults, places = [], {(fault.file, fault.line) for fault in said}
    for change in (after.changes[step.subject] for step in session.steps if step.action == "remove"):
        due = {
            (found.file, found.key) for found in before.occurrences_of(change) if found.action == "rewrite"
        }
        for found in after.occurrences_of(change):
            stays = found.written.casefold() in (successor.name.casefold() for successor in change.successors)
            is_due = found.action == "rewrite" and (found.file, found.key) in due
            if is_due and not stays and (found.file, found.line) not in places:
                message = f"still names {change.name}"
                faults.append(Fault("references", found.source, found.file, found.line, message, ""))
    return faults


def _findings(stack: Stack, scope: set[str], new: list[Fault]) -> tuple[CheckpointItem, ...]:
    made = [
        reference
        for asset in scope
        for reference in stack.references_from(asset)
        if reference.certainty == "certain"
    ]
    registries = {asset for asset in scope if stack.by_id[asset].kind == "registry"}
    entries = sum(reference.source in registries for reference in made)
    calls = sum(reference.origin != "path" and reference.source not in registries for reference in made)
    checks: dict[Check, tuple[str, str]] = {
        "quality": ("Quality gates", count(len(scope), "asset")),
        "interface": ("Interfaces", count(calls, "call")),
        "references": ("References", f"{len(made) - entries:,} followed"),
        "registries": ("Registries", count(entries, "entry", "entries") if registries else "none in scope"),
    }
    return tuple(
        CheckpointItem(check, title, evidence, tuple(str(fault) for fault in new if fault.check == check))
        for check, (title, evidence) in checks.items()
    )


def _with_dependents(stack: Stack, assets: Collection[str]) -> set[str]:
    found = [stack.by_id[asset] for asset in assets if asset in stack.by_id]
    return {asset_id for asset in found for asset_id in (asset.id, *asset.dependents, *asset.successors)}
