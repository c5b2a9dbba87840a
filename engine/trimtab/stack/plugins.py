"""What manifests say about the layout: where plugins are, what they are called, and what they list."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from trimtab.rules.schema.stack import KeyRules, Kind
from trimtab.stack.formats import FormatMatch, ancestors
from trimtab.stack.model import FrontMatter


def joined(folder: str, path: str) -> str | None:
    """A path from the root, or None if it climbs out."""
    result = f"{folder}/{path}" if folder and not path.startswith("/") else path
    if result.startswith(".") or result.endswith(("/", ".")) or "./" in result or "//" in result:
        result = posixpath.normpath(result)
    return None if result.startswith(("../", "/")) or result == ".." else "" if result == "." else result


def is_marketplace(fit: FormatMatch, front: FrontMatter) -> bool:
    return fit.name == "marketplace" or isinstance(front.data.get("plugins"), list)


class Plugins:
    """The plugins of a tree, by their folders."""

    def __init__(self, manifests: Mapping[str, tuple[FormatMatch, FrontMatter]], keys: KeyRules) -> None:
        self.names: dict[str, list[str]] = {}
        """What each is called; its own manifest's name comes first."""
        self._bases: dict[tuple[str, str], list[tuple[int, str | None]]] = {}
        """By marketplace and value: where each such value begins, and the folder of its entry's plugin."""
        self.listed: dict[str, Kind] = {}
        """The files and folders that a manifest lists as agents or commands."""
        self._keys = keys
        for fit, front in manifests.values():
            if not is_marketplace(fit, front):
                self._add(fit.above, front.text("name") or posixpath.basename(fit.above), front.data)
        for path, (fit, front) in manifests.items():
            folders: dict[int, str] = {}
            for folder, entry in self._entries(fit, front):
                self._add(folder, entry.get("name"), entry)
                folders.setdefault(id(entry), folder)
            starts: dict[str, list[int]] = {}
            for scalar in reversed(front.scalars if folders else ()):
                if scalar.keys[0] == "plugins":
                    starts.setdefault(scalar.value, []).append(scalar.start)
            for entry in front.data["plugins"] if folders else ():
                for value in filter(starts.get, _strings(entry)):
                    based = starts[value].pop(), folders.get(id(entry))
                    self._bases.setdefault((path, value), []).append(based)

    def base_of(self, marketplace: str, value: str, position: int) -> str | None:
        """The folder that a path of a marketplace is counted from; None if its plugin is not here."""
        before = [folder for start, folder in self._bases.get((marketplace, value), ()) if start <= position]
        return before[-1] if before else None

    def holding(self, path: str) -> str | None:
        return next((folder for folder in ancestors(path) if folder in self.names), None)

    def _add(self, folder: str, name: object, entry: dict[str, Any]) -> None:
        names = self.names.setdefault(folder, [])
        if isinstance(name, str) and name and name not in names:
            names.append(name)
        for key, (kind, *_) in self._keys.entries.items():
            if kind in ("agent", "command"):
                for value in _strings(entry.get(key)):
                    if path := joined(folder, value):
                        self.listed[path] = kind

    def _entries(self, fit: FormatMatch, front: FrontMatter) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each entry of a marketplace whose plugin is in this repository, with its folder."""
        entries, settings = front.data.get("plugins"), front.data.get("metadata")
        common = settings.get("pluginRoot") if isinstance(settings, dict) else None
        for entry in entries if isinstance(entries, list) else ():
            for key in self._keys.sources if isinstance(entry, dict) else ():
                table, _, last = key.rpartition(".")
                holder = entry.get(table) if table else entry
                if not isinstance(holder, dict) or (table and ("url" in holder or "repo" in holder)):
                    continue
                source = holder.get(last)
                if isinstance(source, str) and ":" not in source:
                    if isinstance(common, str) and not posixpath.normpath(source).startswith(
                        common.strip("./")
                    ):
                        source = posixpath.join(common, source)
                    if (folder := joined(fit.above, source)) is not None:
                        yield folder, entry


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
