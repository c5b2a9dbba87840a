"""Count each asset's dependents, and give it its tier."""

from collections import defaultdict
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
    certain: dict[str, set[str]] = defaultdict(set)
    possible: dict[str, set[str]] = defaultdict(set)
    for reference in references:
        (certain if reference.certainty == "certain" else possible)[reference.target].add(reference.source)
    successors = {asset.id: asset.successors for asset in assets.values() if asset.successors}
    doubted = {correction.target: correction for correction in corrections if correction.action == "doubt"}
    names = list(rules.tiers)
    level = cache(lambda dependents: rules.band("tiers", dependents).index)
    tiered = []
    for asset in assets.values():
        sure = _once(certain[asset.id], successors)
        unsure = _once(possible[asset.id] - certain[asset.id], successors)
        unsure = {source for source in unsure if sure.isdisjoint(successors.get(source, ()))}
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


def _once(sources: set[str], successors: Mapping[str, tuple[str, ...]]) -> set[str]:
    """An asset and its successor count as one dependent: the successor, which is the one that stays."""
    left = set(sources)
    for source in sorted(filter(successors.__contains__, sources)):
        if left.intersection(successors[source]):
            left.remove(source)
    return left
