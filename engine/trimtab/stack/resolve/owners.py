"""The asset at a path, or at the end of one."""

from collections.abc import Container, Iterable, Mapping
from functools import cached_property

from trimtab.stack.formats import ancestors, is_within
from trimtab.stack.matches.match import is_plain
from trimtab.stack.model import Asset

Owned = tuple[Asset, str]
"""An asset, and the real path of its file or folder."""


class Owners:
    def __init__(self, assets: Iterable[Asset], aliases: Mapping[str, list[str]]) -> None:
        self.at: dict[str, Owned] = {}
        """By every path to an asset's file, and to a skill's folder or a folder in it."""
        self._tails: dict[str, list[Owned]] = {}
        self._assets = sorted(assets, key=lambda asset: len(asset.folder))
        for asset in self._assets:
            for file in asset.files:
                for path in (file, *aliases.get(file, asset.links if file == asset.id else ())):
                    self.at.setdefault(path, (asset, file))
                    if asset.kind == "skill" and asset.folder and (path == file or file == asset.id):
                        self._add_folders(asset, path, file)

    def _add_folders(self, skill: Asset, path: str, file: str) -> None:
        for way, real in zip(ancestors(path), ancestors(file), strict=False):
            if not is_within(real, skill.folder):
                return
            self.at[way] = skill, real

    @cached_property
    def _by_end(self) -> dict[str, list[tuple[str, Owned]]]:
        """By the last part and the last two parts of a path. A main file also goes by its bare stem."""
        paths = list(self.at.items())
        for asset in self._assets:
            if asset.stem and asset.folder and asset.kind not in ("skill", "registry"):
                short = {f"{asset.folder}/{asset.stem}{ending}" for ending in ("", ".md")} - self.at.keys()
                paths += [(path, (asset, asset.id)) for path in short]
        found: dict[str, list[tuple[str, Owned]]] = {}
        for path, owned in paths:
            parts = path.rsplit("/", 2)
            if path in self.at:
                found.setdefault(parts[-1], []).append((path, owned))
            if len(parts) > 1:
                found.setdefault("/".join(parts[-2:]), []).append((path, owned))
        return found

    @cached_property
    def _skill_folders(self) -> dict[str, list[Owned]]:
        """By the last part of every path to one."""
        found: dict[str, list[Owned]] = {}
        for path, (asset, real) in self.at.items():
            if asset.kind == "skill" and real == asset.folder:
                found.setdefault(path.rpartition("/")[2], []).append((asset, real))
        return found

    def ending_in(self, tail: str) -> list[Owned]:
        candidates = self._by_end.get("/".join(tail.rsplit("/", 2)[-2:]), ())
        return [owned for path, owned in candidates if path == tail or path.endswith(f"/{tail}")]

    def by_tail(self, path: str, asset_folders: Container[str]) -> list[Owned]:
        """What a path fits once the folders of an installation are left off. The rest must name the asset."""
        if path not in self._tails:
            self._tails[path] = self._by_tail(path, asset_folders) if self.at else []
        return self._tails[path]

    def _by_tail(self, path: str, asset_folders: Container[str]) -> list[Owned]:
        parts = [part for part in path.split("/") if part not in (".", "..")]
        for index, first in enumerate(parts):
            in_place = index == 0 or parts[index - 1] in asset_folders
            if index < len(parts) - 1:
                fitting = self._named_in(parts[index:], in_place)
            elif index > 1 and parts[index - 2] in asset_folders:
                # An installer files a plugin's assets under its name: `commands/kit/ship.md`.
                installed = self._named_in([parts[index - 2], first], True)
                fitting = [owned for owned in installed if owned[0].namespace == parts[index - 1]]
                fitting = fitting or (self._by_file_name(first) if first.count(".") > 1 else [])
            elif index == 0 or first.count(".") > 1:  # a file name alone, or one as telling as x.agent.md
                fitting = self._by_file_name(first)
            else:
                fitting = []
            if not fitting:
                skills = self._skill_folders.get(first, ())
                fitting = [owned for owned in skills if _leads_to_skill(path, parts, index, owned[1])]
            if fitting:
                return fitting
        return []

    def _by_file_name(self, name: str) -> list[Owned]:
        return [
            (asset, real)
            for asset, real in self.ending_in(name)
            if real == asset.id and asset.stem and asset.kind not in ("skill", "registry")
        ]

    def _named_in(self, parts: list[str], in_place: bool) -> list[Owned]:
        return [
            (asset, real)
            for asset, real in self.ending_in("/".join(parts))
            if asset.stem
            and (asset.kind != "skill" or asset.stem in parts)
            and (in_place or parts[0] != asset.stem or real == asset.id or not is_plain(asset.stem))
        ]


def _leads_to_skill(path: str, parts: list[str], index: int, folder: str) -> bool:
    """Whether a part with a skill's name is that skill, though it is filed in a group or lacks the file."""
    above = parts[:index]
    if above[-1:] in (["skills"], ["skill"]) or (not above and path.startswith("../")):
        return True
    if is_plain(parts[index]):
        return False
    if above and folder.endswith(f"{above[-1]}/{parts[index]}"):
        return True
    return index == len(parts) - 1 and (not above or "skills" in above or above[-1] in folder.split("/"))
