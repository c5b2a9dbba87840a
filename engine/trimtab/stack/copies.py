"""Which assets are one asset, kept once for each host."""

import posixpath
from collections.abc import Iterator, Mapping
from itertools import combinations

from msgspec.structs import replace

from trimtab.stack.model import Asset


def with_copies(assets: Mapping[str, Asset], digests: Mapping[str, str]) -> dict[str, Asset]:
    """The assets, each naming its copies. A copy of a copy is one too."""
    namesakes: dict[tuple[str, str], list[Asset]] = {}
    for asset in assets.values():
        if asset.stem and asset.kind != "registry":
            namesakes.setdefault((asset.kind, _key(asset)), []).append(asset)
    groups: dict[str, frozenset[str]] = {}
    for alike in namesakes.values():
        for one, other in _pairs(alike, digests):
            group = frozenset({one, other, *groups.get(one, ()), *groups.get(other, ())})
            groups |= dict.fromkeys(group, group)
    return {
        key: replace(asset, copies=tuple(sorted(groups[key] - {key}))) if key in groups else asset
        for key, asset in assets.items()
    }


def _key(asset: Asset) -> str:
    """What stays the same when an asset is written out for another host."""
    if asset.kind == "agent":
        return asset.name.casefold().replace("_", "-").replace(" ", "-")
    route = asset.folder[len(asset.tree) :].strip("/").partition("/")[2]
    return asset.stem if asset.kind == "skill" else posixpath.join(route, asset.stem)


def _pairs(namesakes: list[Asset], digests: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    trees = [asset.tree for asset in namesakes]
    # Two of one name in a tree are a clash, and which of them another tree mirrors is unknown.
    for one, other in combinations([asset for asset in namesakes if trees.count(asset.tree) == 1], 2):
        same_text = one.id in digests and digests[one.id] == digests.get(other.id)
        same_purpose = same_text or (bool(one.description) and one.description == other.description)
        if _are_copies(one, other, same_purpose):
            yield one.id, other.id


def _are_copies(one: Asset, other: Asset, same_purpose: bool) -> bool:
    if one.namespace and other.namespace and one.plugin != other.plugin:
        return one.namespace == other.namespace
    (project, host), (other_project, other_host) = _split(one.tree), _split(other.tree)
    if project == other_project and host and other_host:
        return True
    # A source beside what is installed or built from it. Two projects' own assets stay apart.
    return same_purpose and host != other_host


def _split(tree: str) -> tuple[str, str]:
    """A tree's project, and its host's folder if it has one. A hidden folder is a host's, known or not."""
    above, _, name = tree.rpartition("/")
    return (above, name) if name.startswith(".") else (tree, "")
