"""Where a path in a settings file or a link leads, and whether its absence is a fault."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.formats import ancestors
from trimtab.stack.ignore_patterns import Patterns, lines_of
from trimtab.stack.model import Asset, Stack
from trimtab.stack.plugins import joined
from trimtab.stack.resolve.nearest_name import closest
from trimtab.stack.text import valid
from trimtab.stack.trees import IGNORE_FILE, Tree, entry_at, real_path
from trimtab.stack.walk import EXCLUDED

_SUBMODULE = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)


class PointerPaths:
    def __init__(self, tree: Tree, layout: AssetLayout, rules: ScanRules, earlier: Stack | None) -> None:
        self._tree, self._layout, self._rules, self._earlier = tree, layout, rules, earlier
        self._ignoring: dict[str, Patterns] = {}

    def owner(self, path: str) -> Asset | None:
        """The asset whose file or folder this is, or would be."""
        return _holding(self._now, path)

    def former_owner(self, path: str) -> Asset | None:
        """The asset that had this path in the earlier scan, and has lost it."""
        asset = _holding(self._before, path)
        return asset if asset and not self.owner(path) else None

    @cached_property
    def last_parts(self) -> set[str]:
        """The names of the assets' files and folders, now and in the earlier scan."""
        return {path.rpartition("/")[2] for path in (*self._now, *self._before)}

    def was_here(self, path: str) -> bool:
        return self._earlier is not None and path in self._earlier.digests

    def may_be_absent(self, path: str) -> bool:
        """Whether a build makes it, git ignores it, or it lies outside the repository."""
        parts, ways = path.split("/"), [path, *ancestors(path)][:-1]
        if any(part in self._made_folders for part in parts[:-1]) and not self.was_here(path):
            return True
        if any(way in self._unread or self._leaves_the_root(way) for way in ways):
            return True
        for folder in ancestors(path):
            if folder not in self._ignoring:
                self._ignoring[folder] = Patterns(folder, self._lines(posixpath.join(folder, IGNORE_FILE)))
            patterns = self._ignoring[folder]
            below = (way for way in ways if len(way) > len(folder))
            # A missing thing may have been a folder.
            if any(patterns.verdict(way, posixpath.basename(way), True) for way in below):
                return not self.was_here(path)
        return False

    def has_other_ending(self, path: str) -> bool:
        """An interpreter such as node adds the ending itself."""
        folder, name = posixpath.split(path)
        return any(real_path(self._tree, posixpath.join(folder, name + e)) for e in self._endings)

    def nearest(self, path: str) -> str:
        """The path with its first missing part replaced by the most similar one that is there."""
        there = next(folder for folder in ancestors(path) if real_path(self._tree, folder) is not None)
        name, slash, rest = path[len(there) :].lstrip("/").partition("/")
        real = real_path(self._tree, there) or ""
        names = frozenset(self._tree.children(real) if real in self._layout.listing.folders else ())
        close = closest(name, names, self._rules.nearest_likeness)
        guess = posixpath.join(there, close + slash + rest)
        return guess if close and real_path(self._tree, guess) else ""

    def link_target(self, link: str) -> str:
        """What a link says; nothing if it is no link, or cannot be read."""
        entry = entry_at(self._tree, link)
        try:
            return valid(self._tree.link(link)) if entry and entry.kind == "link" else ""
        except OSError:
            return ""

    def _leaves_the_root(self, path: str) -> bool:
        target = self.link_target(path)
        return bool(target) and joined(posixpath.dirname(path), target) is None

    def _lines(self, file: str) -> list[str]:
        return lines_of(self._tree, file, self._rules.limits.file_bytes)

    @property
    def _endings(self) -> tuple[str, ...]:
        return self._rules.pointers.script_endings

    @cached_property
    def _made_folders(self) -> set[str]:
        return {*self._rules.pointers.built_folders, *self._rules.skipped_folders}

    @cached_property
    def _unread(self) -> set[str]:
        excluded = (skip.path for skip in self._layout.listing.skipped if skip.reason == EXCLUDED)
        return {*excluded, *_SUBMODULE.findall("\n".join(self._lines(".gitmodules")))}

    @cached_property
    def _now(self) -> dict[str, Asset]:
        return _by_path(self._layout.assets.values())

    @cached_property
    def _before(self) -> dict[str, Asset]:
        return _by_path(self._earlier.assets if self._earlier else ())


def _by_path(assets: Iterable[Asset]) -> dict[str, Asset]:
    """Each asset by its main file or, for a skill, its folder; also by way of a link."""
    return {
        posixpath.dirname(way) or way if asset.kind == "skill" else way: asset
        for asset in assets
        for way in (asset.id, *asset.links)
    }


def _holding(assets: dict[str, Asset], path: str) -> Asset | None:
    return next((assets[way] for way in (path, *ancestors(path)) if way in assets), None)
