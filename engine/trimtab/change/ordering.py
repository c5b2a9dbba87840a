"""Dependents before what they depend on: leaves first, foundations last, and cycles named."""

from collections.abc import Collection

import msgspec

from trimtab.change.impact import indirect_dependents
from trimtab.stack.model import Asset, Stack


class Order(msgspec.Struct, frozen=True):
    """Assets in groups, each a cycle or a single asset, with the groups that must come before each."""

    groups: tuple[tuple[str, ...], ...]
    after: tuple[tuple[int, ...], ...]

    @property
    def cycles(self) -> tuple[tuple[str, ...], ...]:
        return tuple(group for group in self.groups if len(group) > 1)


def order_of(stack: Stack, assets: Collection[str], links: Collection[tuple[str, str]] = ()) -> Order:
    """Order these assets by their references to each other, and by further (earlier, later) links.

    Where those leave a choice, the asset that fewer others rest on comes first.
    """
    edges = [(source, id) for id in assets for source in stack.by_id[id].dependents if source in assets]
    weight = {id: _weight(stack, stack.by_id[id]) for id in assets}
    if not edges and not links:  # The usual plan, which need not wait for networkx to load.
        return Order(tuple((id,) for id in sorted(assets, key=weight.__getitem__)), ((),) * len(assets))
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph([*edges, *links])
    graph.add_nodes_from(assets)
    merged = networkx.condensation(graph)
    members = {node: tuple(sorted(merged.nodes[node]["members"], key=weight.__getitem__)) for node in merged}
    nodes = list(
        networkx.lexicographical_topological_sort(merged, key=lambda node: weight[members[node][-1]])
    )
    position = {node: index for index, node in enumerate(nodes)}
    return Order(
        tuple(members[node] for node in nodes),
        tuple(tuple(sorted(position[earlier] for earlier in merged.predecessors(node))) for node in nodes),
    )


def _weight(stack: Stack, asset: Asset) -> tuple[int, int, str]:
    direct = len(asset.dependents)
    return direct + len(indirect_dependents(stack, asset)), direct, asset.id
