"""The order of a plan's assets, against networkx."""

import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from trimtab.change.plan.order import _with_cycles_joined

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
