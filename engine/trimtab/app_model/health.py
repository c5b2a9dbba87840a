"""A scanned stack's health, with the findings that could become gaps."""

import datetime
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from trimtab.api.inputs.home import installed_stack
from trimtab.change.score import migration_magnitude
from trimtab.ranking.board import IntendedChange
from trimtab.rules import Rules
from trimtab.stack.health.alignment import Alignment
from trimtab.stack.health.always_loaded import LoadedFile
from trimtab.stack.health.findings import (
    Finding,
    alignment_finding,
    dangling_finding,
    findings,
    minor_findings,
)
from trimtab.stack.health.listings import Listing, ListingEntry
from trimtab.stack.health.overhead import Group
from trimtab.stack.health.summary import Health, examine
from trimtab.stack.health.usage import USUAL_LOGS, AssetUsage
from trimtab.stack.model import Stack
from trimtab.stack.trees import FolderTree

__all__ = [
    "USUAL_LOGS",
    "AssetUsage",
    "Finding",
    "Group",
    "HealthFindings",
    "Listing",
    "ListingEntry",
    "LoadedFile",
    "alignment_finding",
    "dangling_finding",
    "health_findings",
    "intended_changes",
]


class HealthFindings(msgspec.Struct, frozen=True):
    """A stack's health, with everything in it that could become a gap."""

    health: Health
    findings: tuple[Finding, ...]
    rules: Rules
    minor: tuple[Finding, ...] = ()
    """What is probably not worth an edit. It is never offered, but can become a gap as well."""


def health_findings(
    folder: Path,
    stack: Stack,
    alignments: Mapping[str, Alignment],
    rules: Rules,
    today: datetime.date,
    logs: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> HealthFindings:
    """The health and findings of a stack that is already scanned, with the calls in these `logs`."""
    stack, tree, plugins = installed_stack(folder, rules) or (stack, FolderTree(folder), None)
    result = examine(
        stack, tree, alignments.values(), rules, today=today, plugins=plugins, logs=logs, progress=progress
    )
    return HealthFindings(
        result, findings(stack, result, alignments, rules), rules, minor_findings(stack, result, rules)
    )


def intended_changes(finding: Finding, stack: Stack, rules: Rules) -> tuple[IntendedChange, ...]:
    """The changes that would put a finding right, where the finding itself says which."""
    assets = [stack.by_id[asset] for asset in finding.assets if asset in stack.by_id]
    if not assets or finding.kind == "alignment":
        return ()
    if finding.kind in ("unreferenced", "unused"):
        return (IntendedChange("remove", assets[0].id),)
    if finding.kind == "overlap":
        # The one with fewer dependents gives way, since fewer have to move.
        goes, *stays = sorted(assets, key=lambda asset: len(asset.dependents))
        return tuple(IntendedChange("replace", goes.id, successors=(kept.id,)) for kept in stays)
    return tuple(IntendedChange("change", asset.id, migration_magnitude(rules)) for asset in assets)
