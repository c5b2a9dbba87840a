"""Score a change to one asset."""

from pathlib import Path

from trimtab.api.inputs.root import at_stack_root, with_note
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.scan import scan
from trimtab.change.impact import Impact, assess_impact, interface_parts, names
from trimtab.change.score import Score, gates_from, rules_behind, shown
from trimtab.stack.lookup import find_with_copies
from trimtab.words import count, listing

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


@at_stack_root
def impact(
    asset: str,
    magnitude: str,
    *,
    direction: str | None = None,
    source: str | None = None,
    stack: Location = ".",
    rules: RulesArgument = None,
) -> Impact:
    """Score a change to one asset.

    Parameters
    ----------
    asset
        The asset, by name, `kind:name` or path.
    magnitude
        One of the rules' `magnitudes`, such as `structural`.
    direction
        One of the rules' `directions`. Default: the rule `plans.default_direction`.
    source
        The guidance that the direction cites. Without one, no discount applies.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.

    Returns
    -------
    Impact
        The `tier`, the `dependents`, the `effective_impact`, the `gate`, and the lines of the `record`.

    Raises
    ------
    InputError
        The stack has no such asset or several, or the magnitude or the direction is unknown.
    """

    in_force = rules_for(stack, rules)
    found = scan(stack, rules=in_force)
    chosen, *copies = find_with_copies(found, asset, root=Path(stack))
    result = assess_impact(found, chosen, magnitude, in_force, direction=direction, source=source)
    others = listing([f"{copy.id} ({count(len(copy.dependents), 'dependent')})" for copy in copies])
    note = f"This scores {chosen.id}, the most used of its copies. A change also takes in {others}."
    return with_note(result, note) if copies else result
