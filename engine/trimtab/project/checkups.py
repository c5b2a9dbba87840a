"""A stack's health, and its findings."""

import datetime
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from trimtab.change.scoring import migration_magnitude
from trimtab.project.rules import Location, RulesArgument, rules_for
from trimtab.project.scanning import scan
from trimtab.ranking.board import IntendedChange
from trimtab.rules import Rules
from trimtab.stack.health.alignment import Alignment
from trimtab.stack.health.checkup import Health, examine
from trimtab.stack.health.findings import Finding, alignment_finding, dangling_finding, findings
from trimtab.stack.health.overhead import Group
from trimtab.stack.model import Stack
from trimtab.stack.trees import FolderTree
from trimtab.workspace.alignments import ALIGNMENTS
from trimtab.workspace.store import Store

__all__ = [
    "Checkup",
    "Finding",
    "Group",
    "Health",
    "alignment_finding",
    "checkup",
    "dangling_finding",
    "health",
    "intended_changes",
    "status_reaches",
]


class Checkup(msgspec.Struct, frozen=True):
    """A stack's health, with everything in it that could become a gap."""

    health: Health
    findings: tuple[Finding, ...]
    rules: Rules


def health(
    folder: Location = ".",
    *,
    rules: RulesArgument = None,
    today: datetime.date | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Health:
    """Count a stack's skills against their bands, and find weak descriptions, overlaps and unused skills.

    `today` is the day on which an alignment is or is not due.
    """
    in_force = rules_for(folder, rules)
    stack = scan(folder, rules=in_force, progress=progress)
    alignments, damaged = Store(Path(folder), in_force).load_all(ALIGNMENTS)
    result = examine(
        stack, FolderTree(folder), alignments.values(), in_force, today=today or datetime.date.today()
    )
    return msgspec.structs.replace(result, notes=(*stack.notes, *damaged))


def checkup(
    folder: Path, stack: Stack, alignments: Mapping[str, Alignment], rules: Rules, today: datetime.date
) -> Checkup:
    """The health and findings of a stack that is already scanned."""
    result = examine(stack, FolderTree(folder), alignments.values(), rules, today=today)
    return Checkup(result, findings(stack, result, alignments, rules), rules)


def status_reaches(status: str, bound: str, rules: Rules) -> bool:
    """Whether a status is `bound` or a worse one, as `--fail-on` asks."""
    return rules.band_named("registry", status).index >= rules.band_named("registry", bound).index


def intended_changes(finding: Finding, stack: Stack, rules: Rules) -> tuple[IntendedChange, ...]:
    """The changes that would put a finding right, where the finding itself says which."""
    assets = [stack.by_id[asset] for asset in finding.assets if asset in stack.by_id]
    if not assets or finding.kind == "alignment":
        return ()
    if finding.kind == "unreferenced":
        return (IntendedChange("remove", assets[0].id),)
    if finding.kind == "overlap":
        # The one with fewer dependents gives way, since fewer have to move.
        goes, *stays = sorted(assets, key=lambda asset: len(asset.dependents))
        return tuple(IntendedChange("replace", goes.id, successors=(each.id,)) for each in stays)
    return tuple(IntendedChange("change", asset.id, migration_magnitude(rules)) for asset in assets)
