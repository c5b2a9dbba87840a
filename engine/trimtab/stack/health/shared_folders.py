"""Plugins that share one folder, which a marketplace tells apart by listing the skills of each."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from trimtab.stack.model import Stack
from trimtab.stack.plugins import joined


class SharedFolderPlugin(NamedTuple):
    """One such plugin. Its `key` is the marketplace's file, a `#`, and its name."""

    key: str
    name: str
    paths: frozenset[str]


def holders(stack: Stack) -> dict[str, list[SharedFolderPlugin]]:
    """Those of each skill, by its id. One may list a skill's file, its folder, or the folder above."""
    by_path: dict[str, list[SharedFolderPlugin]] = {}
    for bundle in bundles(stack):
        for path in bundle.paths:
            by_path.setdefault(path, []).append(bundle)
    found = {}
    for skill in stack.assets if by_path else ():
        if skill.kind == "skill":
            ways = (skill.id, skill.folder, skill.folder.rpartition("/")[0])
            found[skill.id] = list(dict.fromkeys(bundle for way in ways for bundle in by_path.get(way, ())))
    return found


def bundles(stack: Stack) -> Iterator[SharedFolderPlugin]:
    for asset in stack.assets:
        listed = asset.front_matter.data.get("plugins") if asset.kind == "registry" else None
        entries = [entry for entry in listed if _lists_skills(entry)] if isinstance(listed, list) else []
        folders = [joined(asset.tree, entry["source"]) for entry in entries]
        sharing = Counter(folders)
        for entry, folder in zip(entries, folders, strict=True):
            if folder is not None and sharing[folder] > 1:
                paths = (joined(folder, path) for path in entry["skills"] if isinstance(path, str))
                yield SharedFolderPlugin(
                    f"{asset.id}#{entry['name']}", entry["name"], frozenset(filter(None, paths))
                )


def _lists_skills(entry: Any) -> bool:
    wanted = {"name": str, "source": str, "skills": list}
    return isinstance(entry, dict) and all(isinstance(entry.get(key), kind) for key, kind in wanted.items())
