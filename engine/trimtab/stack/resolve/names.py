"""Which assets answer to a name, and which of them is nearest to the file that uses it."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.formats import ancestors, is_within, shared_depth
from trimtab.stack.matches.match import is_plain
from trimtab.stack.model import Asset, Origin, Stack


class AssetName(NamedTuple):
    """One name of one asset."""

    asset: Asset
    text: str
    origin: Origin
    gone: bool
    """Whether only the earlier scan had it."""


def route_of(asset: Asset) -> str:
    """The folders between an asset and its `commands/`, `agents/` or `skills/`, joined by colons."""
    folders = asset.folder[len(asset.tree) :].strip("/").split("/")
    return ":".join(folders[1 : -1 if asset.kind == "skill" else None])


def _own_names(asset: Asset) -> Iterator[tuple[str, Origin]]:
    # The `name` of an instructions file or a template is a title, which no host resolves.
    declared = "" if asset.kind in ("instructions", "template") else asset.declared.rpartition(":")[2].strip()
    if " " in declared and asset.kind == "command":
        yield declared, "title"
    elif declared:
        yield declared, "declared"
    if asset.stem and asset.stem != declared:
        yield asset.stem, "stem"


def _answers(asset: Asset, gone: bool) -> Iterator[AssetName]:
    own = dict(_own_names(asset))
    yield from (AssetName(asset, text, origin, gone) for text, origin in own.items())
    if asset.kind in ("skill", "agent"):
        titles = {text.replace("-", " ").lower() for text in own}
        titles |= {text.replace(f"-{asset.kind}", f" {asset.kind}").lower() for text in own}
        titles -= {text.lower() for text in own}
        yield from (AssetName(asset, title, "title", gone) for title in sorted(titles))


class Names:
    def __init__(
        self, layout: AssetLayout, rules: ScanRules, earlier: Stack | None, enabled_plugins: frozenset[str]
    ) -> None:
        self._layout, self._rules = layout, rules
        self.enabled_plugins = enabled_plugins
        """Those of other repositories that the settings enable."""
        self.answers: dict[str, list[AssetName]] = {}
        """By the name in lower case."""
        living = [answer for asset in layout.assets.values() for answer in _answers(asset, False)]
        for answer in (*living, *(_departed(earlier, living) if earlier else ())):
            self.answers.setdefault(answer.text.lower(), []).append(answer)
        self._prefixes: dict[str, frozenset[str]] = {}
        self.learned: dict[str, dict[str, bool]] = {}
        """The prefixes that each tree uses for its own assets, and whether each is one subfolder's alone."""
        self.declared = {name for names in layout.plugins.names.values() for name in names}
        """The namespaces that plugins of this repository have."""
        self.declared |= (
            {asset.namespace for asset in earlier.assets if asset.namespace} if earlier else set()
        )

    def prefixes(self, asset: Asset) -> frozenset[str]:
        """Every namespace that the asset can be called under."""
        if asset.id not in self._prefixes:
            found = (
                {asset.namespace, *self._layout.plugins.names.get(asset.plugin, ())}
                if asset.plugin is not None
                else set()
            )
            found |= {posixpath.basename(asset.plugin or ""), posixpath.basename(asset.tree)}
            route, learned = route_of(asset), self.learned.get(asset.tree, {})
            found |= {prefix for prefix, is_route in learned.items() if not (route and is_route)}
            found |= {name.rpartition(":")[0] for name in (asset.declared, asset.name)}
            # A folder below commands/ or agents/ is a namespace, alone or after the plugin's.
            if route:
                found |= {route, *(f"{prefix}:{route}" for prefix in found if prefix)}
            if asset.kind == "agent" and asset.namespace:
                found.add(f"agent-{asset.namespace}")  # as in @agent-plugin:name
            self._prefixes[asset.id] = frozenset(found - {""})
        return self._prefixes[asset.id]

    def learn(self, uses: Iterable[tuple[FilePlace, Sequence[tuple[str, str, bool]]]]) -> None:
        """Take as a tree's own each prefix that it mostly puts before its own names."""
        fitting: dict[tuple[str, str], set[str]] = {}
        used: dict[tuple[str, str], set[str]] = {}
        convincing = set()
        for place, pairs in uses:
            for prefix, name, cued in pairs:
                trees = self._trees_meant(place, prefix, name)
                used.setdefault((place.tree, prefix), set()).add(name)
                for tree in trees:
                    fitting.setdefault((tree, prefix), set()).add(name)
                    if cued or not is_plain(name) or prefix in self.declared:
                        convincing.add((tree, prefix))
        for (tree, prefix), names in fitting.items():
            mostly = 2 * len(names) >= len(used.get((tree, prefix), ()))
            if len(names) >= self._rules.prefix_names and mostly and (tree, prefix) in convincing:
                is_route = all(
                    any(route_of(a.asset) == prefix for a in self.answers[name.lower()]) for name in names
                )
                self.learned.setdefault(tree, {})[prefix] = is_route
        for tree, plugin in self._mirrors():
            self.learned.setdefault(tree, {}).update(dict.fromkeys(self._layout.plugins.names[plugin], False))
        self._prefixes.clear()

    def _mirrors(self) -> Iterator[tuple[str, str]]:
        """Each tree that repeats most assets of a plugin below it, with that plugin."""
        held: dict[str, set[tuple[str, str]]] = {}
        for asset in self._layout.assets.values() if self._layout.plugins.names.keys() - {""} else ():
            if asset.kind in self._rules.wrappers:
                held.setdefault(asset.tree, set()).add((asset.kind, asset.stem))
        for plugin in filter(None, held.keys() & self._layout.plugins.names.keys()):
            for tree in filter(held.__contains__, ancestors(plugin)):
                repeated = len(held[plugin] & held[tree])
                if repeated >= self._rules.prefix_names and 2 * repeated > len(held[plugin]):
                    yield tree, plugin

    def _trees_meant(self, place: FilePlace, prefix: str, name: str) -> set[str]:
        answers = self.answers.get(name.lower(), [])
        if prefix not in self.declared:
            return {a.asset.tree for a in self.nearest(place, answers) if self.is_near(place, a.asset)}
        # The source or a copy of a plugin calls its own assets under that plugin's name.
        others = {a.asset.tree for a in answers if a.asset is not place.source}
        return others & {place.tree} if place.plugin != place.tree else set()

    @cached_property
    def other_files(self) -> set[str]:
        """The stems of files that a host may run under that name, in a format that the rules lack."""
        layout = self._layout
        paths = (path.split("/") for path in layout.listing.files if path not in layout.owners)
        return {
            p[-1].partition(".")[0] for p in paths if len(p) > 1 and p[-2] in self._rules.runnable_folders
        }

    @cached_property
    def own_namespaces(self) -> set[str]:
        """The prefixes under which a missing name is this repository's fault."""
        assets = self._layout.assets.values()
        found = {asset.namespace for asset in assets if asset.kind != "registry"}
        found |= {prefix for prefixes in self.learned.values() for prefix in prefixes}
        found |= {
            name.rpartition(":")[0]
            for a in assets
            if a.kind in ("skill", "command")
            for name in (a.declared, a.name)
        }
        return found - {""}

    def is_near(self, place: FilePlace, asset: Asset) -> bool:
        """Whether the two are loaded together, so that no prefix is needed."""
        if place.tree == asset.tree or (place.plugin and place.plugin == asset.plugin):
            return True
        if place.plugin and place.source and place.source.namespace in self.learned.get(asset.tree, ()):
            return False  # a plugin is never installed beside its mirror
        home = self._layout.formats.home
        own, other = home(place.tree), home(asset.tree)
        return is_within(own, other) or (is_within(other, own) and not (place.plugin and asset.plugin))

    def nearest(self, place: FilePlace, answers: list[AssetName]) -> list[AssetName]:
        """Those in the same tree, else in the same plugin, else closest in the folders."""
        if len(answers) < 2:
            return answers
        if own := [answer for answer in answers if answer.asset.tree == place.tree]:
            return own
        ranks = [self.closeness(place, answer.asset) for answer in answers]
        best = max(ranks)
        return [answer for answer, rank in zip(answers, ranks, strict=True) if rank == best]

    def closeness(self, place: FilePlace, asset: Asset) -> tuple[int, ...]:
        if place.tree == asset.tree:
            return (3,)
        home = self._layout.formats.home
        own, other = home(place.tree), home(asset.tree)
        shared = shared_depth(own, other) if own else 0
        above = is_within(own, other)
        same_plugin = place.plugin is not None and place.plugin == asset.plugin
        return (
            2 if same_plugin else int(self.is_near(place, asset)),
            shared,
            above,
            self._precedence(place.host, asset) if above else 0,
            above and other == asset.tree,
        )

    def _precedence(self, host: str, asset: Asset) -> int:
        """The higher, the sooner the host takes an asset from this tree; 0 if it never does."""
        order, folder = self._rules.folder_order.get(host, ()), posixpath.basename(asset.tree)
        if folder in order:
            return len(order) - order.index(folder)
        return int(bool(host) and host == asset.host)


def _departed(earlier: Stack, living: list[AssetName]) -> Iterator[AssetName]:
    """The earlier names that their asset has lost, unless a new file of that kind has taken them over."""
    kept = {(answer.asset.id, answer.text) for answer in living}
    moved = {(a.asset.kind, a.text) for a in living if a.asset.id not in earlier.by_id}
    for asset in earlier.assets:
        for answer in _answers(asset, True):
            if (asset.id, answer.text) not in kept and (asset.kind, answer.text) not in moved:
                yield answer
