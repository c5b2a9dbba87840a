"""Which files of a tree point at assets, and what each says."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from trimtab.rules.schema.stack import PointerFile, ScanRules
from trimtab.stack.cache import ScanCache
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.formats import is_within
from trimtab.stack.model import Problem
from trimtab.stack.plugins import joined
from trimtab.stack.pointers.targets import PointerContent, PointerTarget
from trimtab.stack.text import digest, readable
from trimtab.stack.trees import Tree, read_or_none
from trimtab.stack.walk import IGNORED


class PointerSource(NamedTuple):
    """A file that points at assets, with the folders that its paths are counted from."""

    file: str
    asset: str
    """The asset that it is a file of, if any."""
    name: str
    row: PointerFile
    project: str | None
    """None in a plugin, which runs in other people's projects."""
    plugin: str | None
    targets: list[PointerTarget]


class PointerFiles:
    def __init__(self, tree: Tree, layout: AssetLayout, rules: ScanRules, cache: ScanCache) -> None:
        self._tree, self._layout, self._rules, self._cache = tree, layout, rules, cache
        self._trees = {asset.tree for asset in layout.assets.values()}
        # An application with a CLAUDE.md may have a settings.json of its own beside it.
        called = ("skill", "agent", "command")
        self._called_trees = {asset.tree for asset in layout.assets.values() if asset.kind in called}
        self._skills = {asset.folder for asset in layout.assets.values() if asset.kind == "skill"}
        self.digests: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.sources: dict[str, PointerSource] = {}
        for file, name, above in (*self._by_path(), *self._with_hooks()) if layout.assets else ():
            self._add(file, name, above)
        enabled = {t.value for s in self.sources.values() for t in s.targets if t.form == "plugin"}
        own = {name for names in layout.plugins.names.values() for name in names}
        self.enabled_plugins = frozenset(enabled - own)
        """The plugins of other repositories that the settings enable."""

    def _by_path(self) -> Iterator[tuple[str, str, str]]:
        """Each file that fits a row, with the row's name and the folder above the part that fits."""
        listing, rows = self._layout.listing, self._rules.pointers.files
        ignored = [skip.path for skip in listing.skipped if skip.reason == IGNORED]
        endings = tuple(path.rpartition("*")[2] for row in rows.values() for path in row.paths)
        ways = [(file, file) for file in (*listing.files, *ignored) if file.endswith(endings)]
        ways += [
            (way, file) for file, other in listing.aliases.items() for way in other if way.endswith(endings)
        ]
        for name, row in rows.items():
            for pattern in row.paths:
                # Few files hold a pattern's longest plain run, so few patterns are ever compiled.
                run = max(pattern.split("*"), key=len)
                for way, file in ways:
                    if run in way and (found := re.search(_regex(pattern), way)):
                        above = way[: found.start()]
                        if (row.personal or file in listing.files) and self._is_in_force(way, row, above):
                            yield file, name, above

    def _is_in_force(self, path: str, row: PointerFile, above: str) -> bool:
        """A fixture's settings, or those that a skill ships as a sample, are read by no host."""
        layout, rules = self._layout, self._rules
        owner = layout.assets.get(layout.owners.get(path, ""))
        is_plugin = above in layout.plugins.names
        if owner and owner.kind == "skill" and owner.folder and not (is_plugin and above == owner.folder):
            return False
        if layout.formats.lies_in(path, (*rules.test_folders, *rules.sample_folders), self._skills):
            return False
        if row.root == "plugin":
            return is_plugin or above in self._called_trees
        return any(is_within(tree, above) for tree in self._trees) or not row.keys

    def _with_hooks(self) -> Iterator[tuple[str, str, str]]:
        for name, row in self._rules.pointers.files.items():
            for asset in self._layout.assets.values() if row.front_matter else ():
                if row.front_matter in asset.front_matter.data and asset.kind != "registry":
                    yield asset.id, name, self._layout.formats.home(asset.tree)

    def _add(self, file: str, name: str, above: str) -> None:
        if file in self.sources:
            return
        layout, row = self._layout, self._rules.pointers.files[name]
        owner = layout.assets.get(layout.owners.get(file, ""))
        plugin = above if row.root == "plugin" else layout.plugins.holding(file)
        shipped = row.root == "plugin" or (row.front_matter and owner and owner.tree == above)
        content = self._content(file, name, row)
        targets = content.targets
        asset = owner.id if owner and (owner.id == file or owner.kind == "registry") else ""
        if content.problem and not asset:  # an asset's own faults are told with it
            message = f"{content.problem}, so none of its rules or hooks is in force"
            self.problems.append(Problem(file, content.problem_line, "", "loading", message))
        self.sources[file] = PointerSource(
            file, asset, name, row, None if shipped else above, plugin, targets
        )
        for target in targets:
            if target.form == "hook-file" and (path := joined(above, target.value)) in layout.listing.files:
                self._add(path or "", name, above)

    def _content(self, file: str, name: str, row: PointerFile) -> PointerContent:
        entry, ending = self._layout.listing.files.get(file), posixpath.splitext(file)[1]
        version = entry.digest if entry else ""
        if f"{version} {name}{ending}" not in self._cache.pointers:
            data = read_or_none(self._tree, file, self._rules.limits.file_bytes)
            if data is None:
                return PointerContent()
            version = digest(data)
            if (key := f"{version} {name}{ending}") not in self._cache.pointers:
                from trimtab.stack.pointers.settings import content_of  # a scan from the cache never loads it

                self._cache.pointers[key] = content_of(readable(data), file, row, self._rules)
                self._cache.changed = True
        self.digests[file] = version
        return self._cache.pointers[f"{version} {name}{ending}"]


def _regex(pattern: str) -> str:
    return "(?:^|/)" + re.escape(pattern).replace(r"\*\*/", "(?:[^/]+/)*").replace(r"\*", "[^/]*") + "$"
