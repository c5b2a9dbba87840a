"""Count each asset's dependents, and give it its tier."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.stack.model import Asset, Correction, Reference
from trimtab.words import count


def with_tiers(
    assets: Mapping[str, Asset],
    references: Iterable[Reference],
    corrections: Sequence[Correction],
    rules: Rules,
) -> tuple[Asset, ...]:
    certain: dict[str, set[str]] = {}
    possible: dict[str, set[str]] = {}
    for reference in references:
        sources = certain if reference.certainty == "certain" else possible
        sources.setdefault(reference.target, set()).add(reference.source)
    doubted = {correction.target: correction for correction in corrections if correction.action == "doubt"}
    names = list(rules.tiers)
    level = cache(lambda dependents: rules.band("tiers", dependents).index)
    tiered = []
    for asset in assets.values():
        sure = _once(certain.get(asset.id, set()), assets)
        unsure = possible.get(asset.id, set()) - certain.get(asset.id, set())
        unsure = {s for s in _once(unsure, assets) if not sure.intersection(assets[s].successors)}
        own = level(len(sure))
        doubt = ""
        if asset.id in doubted:
            mark = doubted[asset.id]
            doubt = f"{mark.by or 'the team'} marked it as doubtful" + (
                f" ({mark.reason})" if mark.reason else ""
            )
        elif (higher := level(len(sure) + len(unsure))) > own:
            doubt = f"{count(len(unsure), 'possible dependent')} would make it {names[higher]}"
        raised = bool(doubt) and own + 1 < len(names)
        reason = count(len(sure), "dependent")
        if raised:
            reason += f" would be {names[own]}; one tier higher because {doubt}"
        tiered.append(
            replace(
                asset,
                dependents=tuple(sorted(sure)),
                possible_dependents=tuple(sorted(unsure)),
                tier=names[own + raised],
                raised=raised,
                tier_reason=reason,
            )
        )
    return tuple(tiered)


def _once(sources: set[str], assets: Mapping[str, Asset]) -> set[str]:
    """An asset and its successor count as one dependent: the successor, which is the one that stays."""
    left = set(sources)
    for source in sorted(source for source in sources if assets[source].successors):
        if left.intersection(assets[source].successors):
            left.remove(source)
    return left
