"""The order of a plan's assets, against networkx."""

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trimtab.change.plan.order import _weights, _with_cycles_joined
from trimtab.stack.model import Asset, Stack

NAMES = list("abcdefgh")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=14))
def test_cycles_are_joined_and_the_lightest_ready_group_is_next(edges):
    graph = networkx.DiGraph(edges)
    graph.add_nodes_from(NAMES)
    merged = networkx.condensation(graph)
    members = {node: tuple(sorted(merged.nodes[node]["members"])) for node in merged}
    expected = networkx.lexicographical_topological_sort(merged, key=lambda node: members[node][-1])
    weights = {name: (0, 0, name) for name in NAMES}
    assert _with_cycles_joined(edges, weights) == [members[node] for node in expected]


@pytest.mark.parametrize("seed", range(8))
def test_a_weight_counts_all_that_rest_on_the_asset(seed):
    graph = networkx.relabel_nodes(networkx.gnm_random_graph(40, 30 + 8 * seed, seed, directed=True), str)
    assets = (Asset(id=id, kind="skill", name=id, dependents=tuple(graph.predecessors(id))) for id in graph)
    chosen = list(graph)[::3]
    expected = {id: (len(networkx.ancestors(graph, id)), graph.in_degree(id), id) for id in chosen}
    assert _weights(Stack(assets=tuple(assets)), chosen) == expected
