"""The impact map of an asset: those that refer to it, and those that refer to them."""

from collections.abc import Collection, Iterator, Mapping

from trimtab.reports.diagrams import Node, impact_map
from trimtab.reports.document import Block, Figure, Points
from trimtab.stack.model import Stack
from trimtab.words import listing

_POSSIBLE = "possible"


def impact_blocks(
    asset: str,
    name: str,
    stack: Stack,
    most: int,
    *,
    planned: Mapping[str, Node],
    heirs: Collection[str] = (),
) -> Iterator[Block]:
    """`planned` has the dependents that a plan moves, some of which may no longer refer to the asset."""
    assets, own, direct = stack.by_id, {asset, *heirs}, dict(planned)
    if found := assets.get(asset):
        for ids, doubt in ((found.dependents, ""), (found.possible_dependents, _POSSIBLE)):
            direct |= {i: Node(assets[i].name, doubt, doubt) for i in ids if i not in direct and i not in own}
    if not direct:
        yield f"No other asset refers to {name}."
        return
    through: dict[str, set[int]] = {}
    for row, (near, node) in enumerate(direct.items()):
        for far in assets[near].dependents if near in assets and node.style != _POSSIBLE else ():
            if far not in direct and far not in own:
                through.setdefault(far, set()).add(min(row, most))
    indirect = [
        Node(assets[far].name, style="far", through=(*sorted(rows),)) for far, rows in through.items()
    ]
    rings = {"Refers to it": [*direct.values()], "Refers to those": indirect}
    words = [
        f"{title}: {listing([f'{n.name} ({n.detail})' if n.detail else n.name for n in ring], most=most)}."
        for title, ring in rings.items()
        if ring
    ]
    near_ring, far_ring = (
        ring[:most] + ([Node(f"and {len(ring) - most:,} more", style="more")] if len(ring) > most else [])
        for ring in rings.values()
    )
    caption = f"Impact map of {name}"
    drawing = impact_map(caption, Node(name, style="changed"), near_ring, far_ring)
    yield Figure((drawing,), instead=(f"{caption}:", Points(tuple(words))))
