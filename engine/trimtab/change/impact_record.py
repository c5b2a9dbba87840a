"""The seven-line record of a change."""

import re
from collections.abc import Iterable

from trimtab.change.score import Score, shown
from trimtab.rules import Rules
from trimtab.words import one_line


def record_lines(
    summary: str, name: str, tier: str, scored: Score, scope: Iterable[str], rules: Rules
) -> tuple[str, ...]:
    """CHANGE, ASSET, BASE, DIR, EFF, GATE and SCOPE. `scope` is the names of the dependents."""
    direction = f"none ({scored.magnitude})"
    if scored.direction is not None:
        source = scored.source or rules.plans.no_source
        direction = f"{scored.direction} ({shown(scored.multiplier)}) — {source}"
    fields = {
        "CHANGE": summary,
        "ASSET": f"{name} ({re.sub(r'^T(?=[0-9]+$)', 'Tier ', tier)})",
        "BASE": f"{scored.dependents} × {shown(scored.value)} = {shown(scored.base_impact)}",
        "DIR": direction,
        "EFF": shown(scored.effective_impact),
        "GATE": scored.gate,
        "SCOPE": ", ".join(sorted(scope, key=str.casefold)) or "none",
    }
    return tuple(f"{f'{label}:':8}{one_line(text)}" for label, text in fields.items())
