"""One asset among its neighbours, and the references that wait for a person's word."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import msgspec

from trimtab.stack import graph
from trimtab.stack.lookup import by_use
from trimtab.stack.model import Asset, Problem, Reference, Stack

if TYPE_CHECKING:
    import networkx

Link = Literal["certain", "possible", "dangling"]

_FIRMEST_FIRST: tuple[Link, ...] = ("certain", "possible", "dangling")


class Neighbour(msgspec.Struct, frozen=True):
    """What is at the other end of some references: an asset, or a name that nothing has."""

    name: str
    asset: Asset | None
    link: Link
    references: tuple[Reference, ...]
    mutual: bool
    """Whether each of the two certainly refers to the other."""


class Neighbourhood(msgspec.Struct, frozen=True, kw_only=True):
    """Each side has its certain neighbours first, and of those the most used."""

    asset: Asset
    name: str
    dependents: tuple[Neighbour, ...]
    dependencies: tuple[Neighbour, ...]
    indirect: dict[str, int]
    """The assets that reach it only through others, with the number of steps, nearest first."""
    cycles: tuple[tuple[str, ...], ...]
    mentions: tuple[Reference, ...]
    problems: tuple[Problem, ...]
    pointers: tuple[Reference, ...] = ()


class StackIndex:
    """A scanned stack, indexed to answer for one asset after another."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack

    @cached_property
    def names(self) -> dict[str, str]:
        """Each asset's shortest name that no other of its kind has. Of copies, the most used keeps it."""
        choices = {asset.id: _ever_longer(asset) for asset in self.stack.assets}
        for copy in self.folded:
            choices[copy] = [name for name in choices[copy] if "/" in name]
        uses = Counter((asset.kind, name) for asset in self.stack.assets for name in set(choices[asset.id]))
        return {
            asset.id: next((name for name in choices[asset.id] if uses[asset.kind, name] == 1), asset.id)
            for asset in self.stack.assets
        }

    @cached_property
    def folded(self) -> dict[str, str]:
        """Each copy that another stands for in a list, with that one."""
        first = {a.id: by_use(self.stack.with_copies(a.id))[0].id for a in self.stack.assets if a.copies}
        return {copy: shown for copy, shown in first.items() if copy != shown}

    @cached_property
    def dangling(self) -> dict[str, list[Reference]]:
        """The dangling references of each asset that has any."""
        return _grouped(self.stack.dangling, lambda reference: reference.source)

    @cached_property
    def in_cycles(self) -> frozenset[str]:
        return frozenset(asset for cycle in graph.cycles(self._graph) for asset in cycle)

    @cached_property
    def unsettled(self) -> tuple[Reference, ...]:
        """The dangling references, then the possible ones by how much hangs on them."""

        def stakes(reference: Reference) -> tuple[bool, bool]:
            target = self.stack.by_id[reference.target]
            return reference.source not in target.possible_dependents, not target.raised

        possible = [reference for reference in self.stack.references if reference.certainty == "possible"]
        return (*self.stack.dangling, *sorted(possible, key=stakes))

    def neighbourhood(self, asset_id: str) -> Neighbourhood:
        stack, asset = self.stack, self.stack.by_id[asset_id]
        # During a migration an asset and its successor are one dependent, so only one of them is drawn.
        counted = {*asset.dependents, *asset.possible_dependents}
        inward = _grouped(stack.references_to(asset_id), lambda reference: reference.source)
        outward = _grouped(stack.references_from(asset_id), lambda reference: reference.target)
        missing = _grouped(self.dangling.get(asset_id, ()), lambda reference: reference.written)
        return Neighbourhood(
            asset=asset,
            name=self.names[asset_id],
            dependents=_ordered(
                self._neighbour(asset, *link) for link in inward.items() if link[0] in counted
            ),
            dependencies=(
                *_ordered(self._neighbour(asset, *link) for link in outward.items()),
                *(Neighbour(name, None, "dangling", tuple(found), False) for name, found in missing.items()),
            ),
            indirect=graph.indirect_dependents(self._graph, asset_id),
            cycles=graph.cycles_through(self._graph, asset_id) if asset_id in self.in_cycles else (),
            mentions=stack.mentions_of(asset_id),
            pointers=stack.pointers_to(asset_id),
            problems=tuple(problem for problem in stack.problems if problem.asset == asset_id),
        )

    @cached_property
    def _graph(self) -> "networkx.DiGraph[str]":
        return graph.dependency_graph(self.stack)

    def _neighbour(self, asset: Asset, other_id: str, references: list[Reference]) -> Neighbour:
        other = self.stack.by_id[other_id]
        certain_first = tuple(sorted(references, key=lambda reference: reference.certainty != "certain"))
        link: Link = "certain" if certain_first[0].certainty == "certain" else "possible"
        mutual = self._graph.has_edge(asset.id, other_id) and self._graph.has_edge(other_id, asset.id)
        return Neighbour(self.names[other_id], other, link, certain_first, mutual)


def _ever_longer(asset: Asset) -> list[str]:
    """What an asset could be called: its name, with its plugin, then more and more of its path."""
    parts = asset.id.removesuffix("/SKILL.md").split("/")
    paths = ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]
    if asset.name == asset.id:
        return paths
    return [asset.name, *([f"{asset.namespace}:{asset.name}"] if asset.namespace else []), *paths[1:]]


def _ordered(neighbours: Iterable[Neighbour]) -> tuple[Neighbour, ...]:
    def place(neighbour: Neighbour) -> tuple[int, int, str]:
        return (
            _FIRMEST_FIRST.index(neighbour.link),
            -len(neighbour.asset.dependents if neighbour.asset else ()),
            neighbour.name,
        )

    return tuple(sorted(neighbours, key=place))


def _grouped(references: Iterable[Reference], key: Callable[[Reference], str]) -> dict[str, list[Reference]]:
    groups: dict[str, list[Reference]] = {}
    for reference in references:
        groups.setdefault(key(reference), []).append(reference)
    return groups
