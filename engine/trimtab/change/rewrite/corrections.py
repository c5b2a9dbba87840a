"""A team's corrections to the scan follow an asset to its new name."""

import re

from msgspec.structs import replace

from trimtab.change.plan.model import Change
from trimtab.stack.model import Correction


def is_about(correction: Correction, change: Change) -> bool:
    if correction.action == "leave":
        return change.departs and f"{correction.source}/".startswith(f"{_own_path(change.asset)}/")
    return change.departs and change.asset in (correction.source, correction.target)


def _own_path(asset: str) -> str:
    return asset.removesuffix("/SKILL.md")


def inherited(correction: Correction, change: Change) -> Correction | None:
    """What a correction about the old asset becomes once that has gone, if it still means something."""
    successor = change.successor
    if correction.action == "leave":
        inner = correction.source.removeprefix(_own_path(change.asset))
        copied = successor and change.kind != "replace"
        return replace(correction, source=_own_path(successor.id) + inner) if successor and copied else None
    if correction.source == change.asset:
        return replace(correction, source=successor.id) if successor and change.kind == "rename" else None
    if correction.action == "reject":
        # The line keeps the old name, and would now pass for a dangling reference.
        return replace(correction, target=change.name)
    if successor is None or successor.id == correction.source:
        return None
    name = rf"(?<![\w-]){re.escape(change.name)}(?![\w-])"
    return replace(
        correction, target=successor.id, quote=re.sub(name, lambda _: successor.name, correction.quote)
    )
