"""Look around a scanned stack."""

from trimtab.change.scoring import Score, default_direction, migration_magnitude, score
from trimtab.ranking.board import IntendedChange
from trimtab.rules import Rules
from trimtab.stack.ignoring import Patterns
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.stack.neighbourhood import Atlas, Neighbour, Neighbourhood

__all__ = [
    "Asset",
    "Atlas",
    "IntendedChange",
    "Neighbour",
    "Neighbourhood",
    "Reference",
    "Stack",
    "atlas_of",
    "default_direction",
    "excluded_by",
    "migration_magnitude",
    "scores_by_magnitude",
]


def atlas_of(stack: Stack) -> Atlas:
    """The stack with its indexes built, which is too slow for the thread that draws."""
    atlas = Atlas(stack)
    _ = atlas.names, atlas.in_cycles, atlas.unsettled
    return atlas


def scores_by_magnitude(asset: Asset, rules: Rules, *, direction: str, source: str) -> dict[str, Score]:
    """What a change to the asset would score at each magnitude, the lowest first."""
    dependents = len(asset.dependents)
    return {
        name: score(dependents, name, rules, direction=direction, source=source) for name in rules.magnitudes
    }


def excluded_by(stack: Stack, pattern: str) -> list[Asset]:
    """The assets that an exclusion would leave out, judged folder by folder as the scan does."""
    patterns = Patterns("", [pattern])

    def is_excluded(path: str) -> bool:
        parts = path.split("/")
        return any(
            patterns.verdict("/".join(parts[:at]), name, at < len(parts)) for at, name in enumerate(parts, 1)
        )

    return [asset for asset in stack.assets if is_excluded(asset.id)]
