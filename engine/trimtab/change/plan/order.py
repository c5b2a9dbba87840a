"""Dependents before what they depend on: leaves first, foundations last, and cycles named."""

from collections.abc import Collection
from functools import reduce
from graphlib import TopologicalSorter
from heapq import heappop, heappush
from operator import or_

import msgspec

from trimtab.stack.model import Stack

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
    weight = _weights(stack, assets)
    edges += links
    # Without a cycle the weights are an order already.
    groups: list[tuple[str, ...]] = [(id,) for id in sorted(assets, key=weight.__getitem__)]
    if any(weight[earlier] > weight[later] for earlier, later in edges):
        groups = _with_cycles_joined(edges, weight)
    position = {id: index for index, group in enumerate(groups) for id in group}
    after: list[set[int]] = [set() for _ in groups]
    for earlier, later in edges:
        after[position[later]] |= {position[earlier]} - {position[later]}
    return Order(tuple(groups), tuple(tuple(sorted(earlier)) for earlier in after))


def _with_cycles_joined(edges: list[tuple[str, str]], weight: dict[str, _Weight]) -> list[tuple[str, ...]]:
    """Without networkx, whose import would be the slowest part of most plans."""
    ahead: dict[str, set[str]] = {id: set() for id in weight}
    behind: dict[str, set[str]] = {id: set() for id in weight}
    for earlier, later in edges:
        ahead[earlier].add(later)
        behind[later].add(earlier)
    groups: dict[str, tuple[str, ...]] = {}
    # Every cycle has an edge that runs against the weights.
    for id in (earlier for earlier, later in edges if weight[earlier] > weight[later]):
        if id not in groups:
            cycle = tuple(sorted(_reached(id, ahead) & _reached(id, behind), key=weight.__getitem__))
            groups |= dict.fromkeys(cycle, cycle)
    groups = {id: (id,) for id in weight} | groups
    # A group goes by its heaviest asset.
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for id, group in groups.items():
        sorter.add(group[-1], *{groups[earlier][-1] for earlier in behind[id]} - {group[-1]})
    sorter.prepare()
    ready: list[_Weight] = []
    ordered = []
    while sorter.is_active():
        for id in sorter.get_ready():
            heappush(ready, weight[id])
        lightest = heappop(ready)[2]
        ordered.append(groups[lightest])
        sorter.done(lightest)
    return ordered


def _reached(start: str, neighbours: dict[str, set[str]]) -> set[str]:
    found, newest = {start}, {start}
    while newest := {other for id in newest for other in neighbours[id]} - found:
        found |= newest
    return found


def _weights(stack: Stack, assets: Collection[str]) -> dict[str, _Weight]:
    """What rests on an asset is a set of bits, which it takes over from its dependents until none changes."""
    bits: dict[str, int] = {}
    finished, ahead = [], [(id, False) for id in assets]
    while ahead:  # depth first, so that outside cycles each comes after its dependents
        id, is_finished = ahead.pop()
        if is_finished:
            finished.append(id)
        elif id not in bits:
            bits[id] = 1 << len(bits)
            ahead += [(id, True), *((source, False) for source in stack.by_id[id].dependents)]
    earlier = None
    while bits != earlier:
        earlier = dict(bits)
        for id in (*finished, *reversed(finished)):
            bits[id] = reduce(or_, map(bits.__getitem__, stack.by_id[id].dependents), bits[id])
    return {id: (bits[id].bit_count() - 1, len(stack.by_id[id].dependents), id) for id in assets}
