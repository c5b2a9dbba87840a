"""Dependents before what they depend on: leaves first, foundations last, and cycles named."""

from collections.abc import Collection

import msgspec

from trimtab.change.impact import indirect_dependents
from trimtab.stack.model import Asset, Stack

_Weight = tuple[int, int, str]
"""How many assets rest on one, how many of them directly, and its id."""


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
    edges += links
    # Without a cycle the weights are an order already, and the plan need not wait for networkx to load.
    groups: list[tuple[str, ...]] = [(id,) for id in sorted(assets, key=weight.__getitem__)]
    if any(weight[earlier] > weight[later] for earlier, later in edges):
        groups = _with_cycles_joined(edges, weight)
    position = {id: index for index, group in enumerate(groups) for id in group}
    after: list[set[int]] = [set() for _ in groups]
    for earlier, later in edges:
        after[position[later]] |= {position[earlier]} - {position[later]}
    return Order(tuple(groups), tuple(tuple(sorted(earlier)) for earlier in after))


def _with_cycles_joined(edges: list[tuple[str, str]], weight: dict[str, _Weight]) -> list[tuple[str, ...]]:
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(edges)
    graph.add_nodes_from(weight)
    merged = networkx.condensation(graph)
    members = {node: tuple(sorted(merged.nodes[node]["members"], key=weight.__getitem__)) for node in merged}
    nodes = networkx.lexicographical_topological_sort(merged, key=lambda node: weight[members[node][-1]])
    return [members[node] for node in nodes]


def _weight(stack: Stack, asset: Asset) -> _Weight:
    direct = len(asset.dependents)
    return direct + len(indirect_dependents(stack, asset)), direct, asset.id
