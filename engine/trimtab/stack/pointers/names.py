"""Which assets a name in a settings file means."""

from collections.abc import Iterable
from typing import NamedTuple

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import is_within
from trimtab.stack.hosts import is_built_in
from trimtab.stack.model import Asset, Certainty
from trimtab.stack.pointers.files import PointerSource
from trimtab.stack.pointers.targets import PointerTarget
from trimtab.stack.resolve.nearest_name import closest


class NamedAssets(NamedTuple):
    """The assets that a name means; if it dangles, those that it meant in the earlier scan."""

    certainty: Certainty
    reason: str
    assets: tuple[Asset, ...] = ()


class PointerNames:
    def __init__(
        self, assets: Iterable[Asset], earlier: Iterable[Asset], plugins: frozenset[str], rules: ScanRules
    ) -> None:
        self._assets, self._plugins, self._rules = list(assets), plugins, rules
        self._now, self._before = _by_name(self._assets), _by_name(earlier)

    def resolve(self, source: PointerSource, target: PointerTarget) -> NamedAssets:
        now, before = (_fitting(index, target) for index in (self._now, self._before))
        loaded, lost = ([a for a in assets if _is_loaded(a, source, target)] for assets in (now, before))
        reason = "its host reads this name here"
        if called := [asset for asset in loaded if asset.name.rpartition(":")[2] == target.value]:
            return NamedAssets("certain", reason, tuple(called))
        # A file's old name may live on in its other names, though the host no longer calls it that.
        if gone := [asset for asset in lost if asset.name == target.value or not loaded]:
            return NamedAssets("dangling", gone_reason(gone[0]), tuple(gone[:1]))
        if others := [asset for asset in loaded if source.row.any_name or target.value == asset.declared]:
            return NamedAssets("certain", reason, tuple(others))
        hosts = [self._rules.host_folders.get(folder, "") for folder in source.row.loads[:1]]
        if not target.namespace and is_built_in(target.value, target.kinds, hosts, self._rules):
            return NamedAssets("external", "it is built into the host")
        if elsewhere := [asset for asset in now if asset not in loaded]:
            return NamedAssets("possible", "the host may not load that asset from here", tuple(elsewhere))
        if target.namespace and all(target.namespace != asset.namespace for asset in self._assets):
            return NamedAssets("external", "it belongs to a plugin of another repository")
        if not target.required:
            return NamedAssets("external", "it may be installed outside this repository")
        # A plugin's agents always go by their namespace; its skills need not.
        if self._plugins and not target.namespace and "skill" in target.kinds and target.form == "permission":
            return NamedAssets("external", "it may belong to a plugin that the settings enable")
        return NamedAssets("dangling", f"no {target.kinds[0]} has this name, so the entry has no effect")

    def nearest(self, target: PointerTarget) -> str:
        same_file = (asset.name for asset in _fitting(self._now, target) if asset.name != target.value)
        names = frozenset(asset.name for asset in self._assets if asset.kind in target.kinds)
        return next(same_file, "") or closest(
            target.value, names - {target.value}, self._rules.nearest_likeness
        )


def gone_reason(asset: Asset) -> str:
    return f"it meant the {asset.kind} {asset.name}, which is gone or renamed"


def _by_name(assets: Iterable[Asset]) -> dict[str, list[Asset]]:
    found: dict[str, list[Asset]] = {}
    for asset in assets:
        linked = (link.split("/")[-2] for link in asset.links if asset.kind == "skill" and "/" in link)
        for name in dict.fromkeys(name.rpartition(":")[2] for name in (*asset.names, *linked)):
            found.setdefault(name, []).append(asset)
    return found


def _fitting(index: dict[str, list[Asset]], target: PointerTarget) -> list[Asset]:
    """A namespace is a plugin's name, or folders on the way to the asset, or both."""
    return [
        asset
        for asset in index.get(target.value, ())
        if asset.kind in target.kinds
        and all(
            part == asset.namespace or f"/{part}/" in f"/{asset.id}" or f"{part}:" in asset.declared
            for part in filter(None, target.namespace.split(":"))
        )
    ]


def _is_loaded(asset: Asset, source: PointerSource, target: PointerTarget) -> bool:
    """Whether the host that reads the file also loads the asset."""
    if target.namespace or asset.kind == "registry":
        return True
    if source.project is None:
        return source.plugin in (asset.plugin, asset.tree)
    folders = [f"{source.project}/{folder}".strip("/") for folder in source.row.loads or ("",)]
    return any(is_within(way, folder) for way in (asset.id, *asset.links) for folder in folders)
