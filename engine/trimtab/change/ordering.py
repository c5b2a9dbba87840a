"""Dependents before what they depend on: leaves first, foundations last, and cycles named."""

from collections.abc import Collection

import msgspec

from trimtab.stack.model import Stack


class Order(msgspec.Struct, frozen=True):
    """Assets in groups, each a cycle or a single asset, with the groups that must come before each."""

    groups: tuple[tuple[str, ...], ...]
    after: tuple[tuple[int, ...], ...]

    @property
    def cycles(self) -> tuple[tuple[str, ...], ...]:
        return tuple(group for group in self.groups if len(group) > 1)


def order_of(stack: Stack, assets: Collection[str], links: Collection[tuple[str, str]] = ()) -> Order:
    """Order these assets by their references to each other, and by further (earlier, later) links."""
    edges = [(source, id) for id in assets for source in stack.by_id[id].dependents if source in assets]
    if len(assets) == 1:  # The usual plan, which need not wait for networkx to load.
        return Order((tuple(assets),), ((),))
    import networkx

    from trimtab.stack.graph import dependency_graph

    whole = dependency_graph(stack)
    weight = {id: (len(networkx.ancestors(whole, id)), whole.in_degree(id), id) for id in assets}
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
