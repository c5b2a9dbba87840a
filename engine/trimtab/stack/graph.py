"""Reach and cycles, over certain references."""

from typing import TYPE_CHECKING

from trimtab.stack.model import Stack

if TYPE_CHECKING:
    import networkx


def dependency_graph(stack: Stack) -> "networkx.DiGraph[str]":
    """An edge from each dependent to the asset that it depends on. Build it once for many questions."""
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(stack.by_id)
    graph.add_edges_from((source, asset.id) for asset in stack.assets for source in asset.dependents)
    return graph


def indirect_dependents(graph: "networkx.DiGraph[str]", asset: str) -> dict[str, int]:
    """Those that reach the asset only through others, with the number of steps, nearest first."""
    import networkx

    steps = networkx.single_source_shortest_path_length(graph.reverse(copy=False), asset)
    return {name: far for far, name in sorted((far, name) for name, far in steps.items() if far > 1)}


def cycles(graph: "networkx.DiGraph[str]") -> tuple[tuple[str, ...], ...]:
    """Each group of assets that all depend on each other, directly or not."""
    import networkx

    groups = networkx.strongly_connected_components(graph)
    return tuple(sorted(tuple(sorted(group)) for group in groups if len(group) > 1))


def cycles_through(graph: "networkx.DiGraph[str]", asset: str) -> tuple[tuple[str, ...], ...]:
    """The shortest way back to the asset through each of its dependencies, shortest first.

    A cycle begins with the asset, and each member depends on the next.
    """
    import networkx

    back = networkx.single_source_shortest_path(graph.reverse(copy=False), asset)
    found = [(asset, *back[first][:0:-1]) for first in graph.successors(asset) if first in back]
    return tuple(sorted(found, key=lambda cycle: (len(cycle), cycle)))
