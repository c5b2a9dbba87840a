"""A person's home folder as its hosts see it: their own folders, and the plugins that are enabled."""

# ruff: noqa: PTH100, PTH112, PTH113 - pathlib would follow a link, or raise in a closed folder

import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.cache import ScanCache
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.health.home_signs import CLAUDE, PLUGINS, RECORD
from trimtab.stack.health.host_settings import HostSettings, is_false, is_true, keys_of
from trimtab.stack.health.scopes import ENABLED_PLUGINS, PLUGIN_HOST
from trimtab.stack.health.shared_folders import holders
from trimtab.stack.model import Asset, Stack
from trimtab.stack.reader import Reader
from trimtab.stack.trees import FILE, FOLDER, FolderTree, TreeEntry
from trimtab.stack.walk import root_folder, walk
from trimtab.words import count, listing

_EVERYWHERE = ("user", "managed")


class HomeTree(FolderTree):
    """`~` or a host's folder in it. It leaves out all else in `~`, and follows an asset's link anywhere."""

    def __init__(self, folder: Path, rules: Rules) -> None:
        super().__init__(folder)
        self._scan, self._shown = rules.scan, dict[str, Mapping[str, TreeEntry]]()
        self._followed: dict[str, Path] = {}
        self.name = Path(os.path.abspath(folder)).name  # `~/.claude` is often a link into dotfiles
        self.own = root_folder(FolderTree(folder), rules.scan) or (
            self.name if self._is_hosts(self.name) else ""
        )

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        if folder not in self._shown:
            self._shown[folder] = {
                name: self._through_link(posixpath.join(folder, name)) if entry.kind == "link" else entry
                for name, entry in super().children(folder).items()
                if folder or self.own or self._is_hosts(name) or name.endswith(".md")
            }
        return self._shown[folder]

    def read(self, path: str, most: int | None = None) -> bytes:
        if target := self._followed.get(path):
            return FolderTree(target.parent).read(target.name, most)
        return super().read(path, most)

    def _is_hosts(self, name: str) -> bool:
        return name in self._scan.host_folders or name.removeprefix(".") in self._scan.hosts

    def _through_link(self, path: str) -> TreeEntry:
        target = Path(os.path.realpath(self.root / path))
        inside = target.relative_to(self.root).parts if target.is_relative_to(self.root) else None
        in_view = inside is not None and (self.own or not inside or self._is_hosts(inside[0]))
        # Only links near the top are followed, so that none can lead round in a circle.
        depth = path.count("/") + (1 if self.own else 0)
        if not in_view and depth <= 2 and not self.root.is_relative_to(target):
            if os.path.isdir(target):
                return FOLDER
            if os.path.isfile(target):
                self._followed[path] = target
                return replace(FILE, executable=os.access(target, os.X_OK))
        return TreeEntry("link")


class InstalledPlugins:
    """The skills, commands and agents of the plugins that load in every project."""

    def __init__(self, tree: HomeTree, rules: Rules) -> None:
        self._tree, self._rules = tree, rules
        self._base = "" if tree.own else CLAUDE
        self.folder = posixpath.join(self._base, PLUGINS)
        self.assets: list[Asset] = []
        self.notes: list[str] = []
        self._left_out: dict[str, list[str]] = {}
        record = keys_of(tree, posixpath.join(self._base, RECORD), rules.scan)
        plugins = record.data.get(PLUGINS, {})
        if record.problem or not isinstance(plugins, dict):
            cause = record.problem or "its plugins are no table"
            self.notes.append(f"{RECORD} cannot be read, so no plugin is counted: {cause}.")
        elif row := rules.health.listings.get(PLUGIN_HOST):
            files = [posixpath.join(self._base, posixpath.basename(file)) for file in row.settings]
            enabled = HostSettings(tree, files, row, rules.scan).table(ENABLED_PLUGINS)
            for key, installs in plugins.items():
                self._add(key, installs if isinstance(installs, list) else [installs], enabled.get(key))
            for key, on in enabled.items():
                if is_true(on) and key not in plugins:
                    self._leave_out(key, "enabled but not installed")
        for reason, names in self._left_out.items():
            self.notes.append(
                f"Not counted, as {reason}: {count(len(names), 'plugin')} ({listing(names, most=5)})."
            )

    def _add(self, key: str, installs: list[Any], enabled: object) -> None:
        tables = [install for install in installs if isinstance(install, dict)]
        everywhere = [table for table in tables if table.get("scope", _EVERYWHERE[0]) in _EVERYWHERE]
        if is_false(enabled):
            return self._leave_out(key, "disabled")
        if tables and not everywhere:
            return self._leave_out(key, "installed for one project")
        folder = next(filter(None, (self._folder(table.get("installPath")) for table in everywhere)), None)
        if folder is None:
            return self._leave_out(key, "missing from this home folder")
        try:
            assets = self._assets_in(folder)
        except InputError as error:
            return self._leave_out(key, f"unreadable ({error.cause})")
        manifests = (
            asset.front_matter.data for asset in assets if asset.kind == "registry" and not asset.tree
        )
        if enabled is None and any(is_false(manifest.get("defaultEnabled")) for manifest in manifests):
            return self._leave_out(key, "disabled")
        self.assets += self._placed(assets, key.partition("@")[0], folder)
        return None

    def _leave_out(self, key: str, reason: str) -> None:
        self._left_out.setdefault(reason, []).append(key.partition("@")[0])

    def _folder(self, written: object) -> Path | None:
        """The record has absolute paths, which are another folder's in a copy of a home folder."""
        if not isinstance(written, str) or not written or "\0" in written:
            return None
        own, path = self._tree.root / self._base, written.replace("\\", "/")
        pieces = path.split(f"/{PLUGINS}/")
        moved = [own / PLUGINS / f"/{PLUGINS}/".join(pieces[at:]) for at in range(1, len(pieces))]
        ways = (Path(os.path.normpath(way)) for way in (*moved, own / path))
        return next((way for way in ways if way.is_relative_to(own.parent) and os.path.isdir(way)), None)

    def _assets_in(self, folder: Path) -> list[Asset]:
        tree, rules = FolderTree(folder), self._rules.scan
        files = walk(tree, rules, (), lambda *_: None)
        reader = Reader(tree, files, rules, ScanCache(), lambda *_: None)
        return list(AssetLayout(files, rules, reader.front_matter).assets.values())

    def _placed(self, assets: list[Asset], name: str, folder: Path) -> Iterator[Asset]:
        """The plugin's own assets, with paths from the home folder. Its clone may hold other plugins' too."""
        prefix = Path(os.path.relpath(folder, self._tree.root)).as_posix()
        shared = holders(Stack(assets=tuple(assets)))
        own = {skill for skill, plugins in shared.items() if any(plugin.name == name for plugin in plugins)}
        for asset in assets:
            if asset.kind == "skill" and own and asset.id not in own:
                continue
            if asset.kind in ("skill", "command", "agent") and not asset.tree and not asset.plugin:
                path = f"{prefix}/{asset.id}"
                yield replace(
                    asset, id=path, namespace=name, plugin=prefix, tree=self._base, files=(path,), links=()
                )
