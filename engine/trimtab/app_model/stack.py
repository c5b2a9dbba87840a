"""Look around a scanned stack."""

from trimtab.change.score import Score, default_direction, migration_magnitude, score
from trimtab.ranking.board import IntendedChange
from trimtab.rules import Rules
from trimtab.stack.ignore_patterns import Patterns
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.stack.neighbourhood import Neighbour, Neighbourhood, StackIndex

__all__ = [
    "Asset",
    "IntendedChange",
    "Neighbour",
    "Neighbourhood",
    "Reference",
    "Stack",
    "StackIndex",
    "default_direction",
    "excluded_by",
    "index_stack",
    "migration_magnitude",
    "scores_by_magnitude",
]


def index_stack(stack: Stack) -> StackIndex:
    """The stack with its indexes built, which is too slow for the thread that draws."""
    stack_index = StackIndex(stack)
    _ = stack_index.names, stack_index.in_cycles, stack_index.unsettled
    return stack_index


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
