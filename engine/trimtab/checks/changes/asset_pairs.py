"""Which asset before a diff is which asset after it, through renames and moved folders."""

import posixpath
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from trimtab.checks.changes.versions import Version
from trimtab.stack.model import Asset


@dataclass(frozen=True)
class AssetPair:
    """One asset on both sides. A new one has no `old`, and a removed one no `new`."""

    old: Asset | None
    new: Asset | None

    @property
    def asset(self) -> Asset:
        """As it was at the base, if it was there."""
        asset = self.old or self.new
        assert asset
        return asset

    @property
    def file(self) -> str:
        """Its main file, as a person finds it now."""
        return (self.new or self.asset).id

    @property
    def moved(self) -> bool:
        return bool(self.old and self.new and self.old.id != self.new.id)

    @property
    def renamed(self) -> bool:
        """Whether its host now calls it something else, and no link answers to the old name."""
        if not (self.old and self.new) or self.old.id in self.new.links:
            return False
        return self.old.name != self.new.name or (self.moved and self.old.namespace != self.new.namespace)

    @property
    def goes(self) -> bool:
        """Whether its dependents can no longer call it as they did."""
        return self.new is None or self.renamed

    @property
    def status(self) -> Literal["added", "changed", "moved", "renamed", "removed"]:
        if not self.old:
            return "added"
        if not self.new:
            return "removed"
        if self.renamed:
            return "renamed"
        return "moved" if self.moved else "changed"

    def files(self) -> Iterator[tuple[str | None, str | None]]:
        """Its files before and after, matched by their place in its folder."""
        assert self.old and self.new
        yield self.old.id, self.new.id
        old, new = (
            {posixpath.relpath(file, asset.folder or "."): file for file in asset.files if file != asset.id}
            for asset in (self.old, self.new)
        )
        for place in sorted(old.keys() | new.keys()):
            yield old.get(place), new.get(place)


def changed_pairs(before: Version, after: Version, same_from: float) -> list[AssetPair]:
    """Every asset that came, went or has a file that differs, in order of id."""
    old, new = before.stack.by_id, after.stack.by_id
    pairs = [
        AssetPair(asset, new[asset.id])
        for asset in before.stack.assets
        if asset.id in new
        and (
            asset.files != new[asset.id].files
            or any(before.digest(file) != after.digest(file) for file in asset.files)
        )
    ]
    gone = [asset for asset in before.stack.assets if asset.id not in new]
    come = [asset for asset in after.stack.assets if asset.id not in old]
    # A manifest that has become one of a plugin's several, or a file that has become a link, is still there.
    linked = {link for asset in after.stack.assets if asset.id in old for link in asset.links}
    absorbed = [
        asset
        for asset in gone
        if asset.id in linked or (asset.kind == "registry" and asset.id in after.stack.owners)
    ]
    pairs += [
        AssetPair(asset, replace(asset, files=tuple(filter(after.digest, asset.files)))) for asset in absorbed
    ]
    gone = [asset for asset in gone if asset not in absorbed]
    # An asset whose successor was already there is being removed, however alike a newcomer may be.
    pairs += [AssetPair(asset, None) for asset in gone if asset.successors]
    pairs += _followed([asset for asset in gone if not asset.successors], come, before, after, same_from)
    return sorted(pairs, key=lambda pair: pair.asset.id)


def _followed(
    gone: list[Asset], come: list[Asset], before: Version, after: Version, least: float
) -> list[AssetPair]:
    pairs: list[AssetPair] = []
    pairs += [AssetPair(old, new) for new in come if new.links for old in gone if old.id == new.links[0]]
    gone, come = _unpaired(gone, come, pairs)
    keys: tuple[Callable[[Asset, Version], Hashable], ...] = (
        lambda asset, side: (asset.name, side.digest(asset.id)),
        lambda asset, _: (asset.kind, asset.namespace, asset.name),
        lambda asset, side: side.digest(asset.id),
    )
    for key in keys:
        was, now = [key(asset, before) for asset in gone], [key(asset, after) for asset in come]
        times, by_key = Counter(was) + Counter(now), dict(zip(now, come, strict=True))
        pairs += [
            AssetPair(asset, by_key[old_key])
            for asset, old_key in zip(gone, was, strict=True)
            if old_key in by_key and times[old_key] == len((before, after))
        ]
        gone, come = _unpaired(gone, come, pairs)
    pairs += _alike(gone, come, before, after, least)
    gone, come = _unpaired(gone, come, pairs)
    return [*pairs, *(AssetPair(asset, None) for asset in gone), *(AssetPair(None, asset) for asset in come)]


def _unpaired(
    gone: list[Asset], come: list[Asset], pairs: list[AssetPair]
) -> tuple[list[Asset], list[Asset]]:
    taken = {asset.id for pair in pairs for asset in (pair.old, pair.new) if asset}
    return (
        [asset for asset in gone if asset.id not in taken],
        [asset for asset in come if asset.id not in taken],
    )


def _alike(
    gone: Sequence[Asset], come: Sequence[Asset], before: Version, after: Version, least: float
) -> Iterator[AssetPair]:
    """Pairs by the share of lines in common, the most alike first."""
    if not (gone and come):
        return
    arrivals = [_lines(asset, after) for asset in come]
    holders: dict[bytes, list[int]] = {}
    for index, lines in enumerate(arrivals):
        for line in lines:
            holders.setdefault(line, []).append(index)
    candidates = []
    for asset in gone:
        lines = _lines(asset, before)
        for index, shared in Counter(i for line in lines for i in holders.get(line, ())).items():
            share = shared / max(len(lines), len(arrivals[index]))
            if share >= least or (asset.kind, asset.name) == (come[index].kind, come[index].name):
                candidates.append((-share, asset.name != come[index].name, asset.id, come[index].id))
    taken: set[str] = set()
    for *_, old, new in sorted(candidates):
        if taken.isdisjoint((old, new)):
            taken |= {old, new}
            yield AssetPair(before.stack.by_id[old], after.stack.by_id[new])


def _lines(asset: Asset, side: Version) -> set[bytes]:
    """Its lines that hold a word, without its own name, which a rename changes."""
    data = side.read(asset.id).lower().replace(asset.name.lower().encode(errors="replace"), b"name")
    return {line.strip() for line in data.splitlines() if line.strip(b" \t-`#|{}[],")}
