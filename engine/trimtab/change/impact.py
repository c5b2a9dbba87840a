"""The impact of a change to one asset: its score, its record, and what it reaches."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

import msgspec

from trimtab.change.impact_record import record_lines
from trimtab.change.score import Score, score
from trimtab.rules import Rules
from trimtab.stack.model import Asset, Stack


class Impact(msgspec.Struct, frozen=True, kw_only=True):
    """A scored change. `direction` and `multiplier` are as applied: None and 1 if it is cosmetic."""

    asset: str
    tier: str
    dependents: tuple[str, ...]
    base_impact: Decimal
    direction: str | None
    multiplier: Decimal
    effective_impact: Decimal
    gate: str
    record: tuple[str, ...]
    name: str
    possible_dependents: tuple[str, ...]
    indirect_dependents: tuple[str, ...]
    asks: str
    """What the gate asks for."""
    protocol: str
    """What the tier asks for."""
    score: Score
    notes: tuple[str, ...]


def assess_impact(
    stack: Stack,
    asset: Asset,
    magnitude: str,
    rules: Rules,
    *,
    direction: str | None = None,
    source: str | None = None,
    summary: str = "",
) -> Impact:
    """Score a change to an asset of this stack."""
    scored = score(len(asset.dependents), magnitude, rules, direction=direction, source=source)
    summary = summary or f"{scored.magnitude}: {rules.magnitudes[scored.magnitude].meaning}"
    doubt = (f"{asset.name} is {asset.tier} in doubt: {asset.tier_reason}",) if asset.raised else ()
    return Impact(
        asset=asset.id,
        tier=asset.tier,
        dependents=asset.dependents,
        base_impact=scored.base_impact,
        direction=scored.direction,
        multiplier=scored.multiplier,
        effective_impact=scored.effective_impact,
        gate=scored.gate,
        record=record_lines(summary, asset.name, asset.tier, scored, names(stack, asset.dependents), rules),
        name=asset.name,
        possible_dependents=asset.possible_dependents,
        indirect_dependents=indirect_dependents(stack, asset),
        asks=rules.gates[scored.gate].meaning,
        protocol=rules.tiers[asset.tier].protocol,
        score=scored,
        notes=(*scored.notes, *doubt),
    )


def names(stack: Stack, ids: Iterable[str]) -> list[str]:
    """Assets by their short names, or by id where two of them share one."""
    short = {asset_id: short_name(stack.by_id[asset_id].name) for asset_id in ids}
    uses = Counter(short.values())
    return [name if uses[name] == 1 else asset_id for asset_id, name in short.items()]


def short_name(name: str) -> str:
    """An instructions file is named by its path, of which the last part is enough to read."""
    return name.rpartition("/")[2] if name.endswith(".md") else name


def indirect_dependents(stack: Stack, asset: Asset) -> tuple[str, ...]:
    """Those that reach the asset only through others, nearest first.

    Walked here, because loading a graph library takes longer than a small stack takes to scan.
    """
    seen, ring = {asset.id, *asset.dependents}, list(asset.dependents)
    found: list[str] = []
    while ring:
        ring = sorted({far for near in ring for far in stack.by_id[near].dependents} - seen)
        seen.update(ring)
        found += ring
    return tuple(found)


def interface_parts(asset: Asset, rules: Rules) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The parts of an asset that are frozen interface, and those that are free."""
    keys = [key for key in asset.front_matter.data if key != "name"]
    frozen = [key for key in keys if key in rules.scan.interface_keys]
    free = [key for key in keys if key not in frozen]
    return ("name", "path", *frozen, *rules.plans.frozen_parts), (*free, *rules.plans.free_parts)
