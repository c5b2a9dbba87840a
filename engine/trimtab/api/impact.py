"""Score a change to one asset."""

from pathlib import Path

from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.change.impact import Impact, assess_impact, interface_parts, names
from trimtab.change.score import Score, gates_from, rules_behind, shown
from trimtab.stack.lookup import find_asset

__all__ = [
    "Impact",
    "Score",
    "assess_impact",
    "gates_from",
    "impact",
    "interface_parts",
    "names",
    "rules_behind",
    "shown",
]


def impact(
    asset: str,
    magnitude: str,
    *,
    direction: str | None = None,
    source: str | None = None,
    stack: Location = ".",
    rules: RulesArgument = None,
) -> Impact:
    """The impact, gate and record of a change to an asset, given as a name, `kind:name` or a path."""
    from trimtab.api.scan import scan

    in_force = rules_for(stack, rules)
    found = scan(stack, rules=in_force)
    chosen = find_asset(found, asset, root=Path(stack))
    return assess_impact(found, chosen, magnitude, in_force, direction=direction, source=source)
