"""A stack's files at one moment, kept without git: a list of its paths, and the bytes that were read."""

from collections.abc import Callable, Collection, Mapping

import msgspec
from msgspec.structs import replace

from trimtab.hooks.watch import stamp
from trimtab.stack.text import digest
from trimtab.stack.trees import FolderTree, TreeEntry, missing, too_large

Blobs = Callable[[str], bytes]
"""The stored bytes for a digest. Raises OSError."""


class Snapshot(msgspec.Struct, frozen=True):
    """Each folder that was listed, with its entries. Only a file that was read has a digest."""

    folders: dict[str, dict[str, TreeEntry]] = {}
    links: dict[str, str] = {}

    def entry(self, path: str) -> TreeEntry | None:
        folder, _, name = path.rpartition("/")
        return self.folders.get(folder, {}).get(name)

    def state(self, path: str) -> str:
        """The same text for the same thing at the same path."""
        return f"{path}\n{self.entry(path)}\n{self.links.get(path)}"

    def digests(self) -> set[str]:
        return {entry.digest for entries in self.folders.values() for entry in entries.values()} - {""}

    def differences(self, other: "Snapshot") -> set[str]:
        found = {path for path, _ in self.links.items() ^ other.links.items()}
        for folder in self.folders.keys() | other.folders.keys():
            own, others = self.folders.get(folder, {}), other.folders.get(folder, {})
            if own != others:
                found |= {f"{folder}/{name}".removeprefix("/") for name, _ in own.items() ^ others.items()}
        return found

    def taking(self, paths: Collection[str], source: "Snapshot") -> "Snapshot":
        """With these paths as the source has them."""
        folders = {folder: dict(entries) for folder, entries in self.folders.items()}
        links = {path: target for path, target in self.links.items() if path not in paths}
        links |= {path: target for path, target in source.links.items() if path in paths}
        for path in sorted(paths, reverse=True):  # what a folder holds comes before the folder
            folder, _, name = path.rpartition("/")
            if entry := source.entry(path):
                folders.setdefault(folder, {})[name] = entry
                while folder:
                    folder, _, name = folder.rpartition("/")
                    folders.setdefault(folder, {})[name] = TreeEntry("folder")
            elif not folders.get(path):
                folders.get(folder, {}).pop(name, None)
        return Snapshot(folders, links)


class SnapshotTree:
    label = "the files as the conversation found them"

    def __init__(self, snapshot: Snapshot, blobs: Blobs, name: str) -> None:
        self._snapshot, self._blobs, self.name = snapshot, blobs, name

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        return self._snapshot.folders.get(folder, {})

    def read(self, path: str, most: int | None = None) -> bytes:
        entry = self._snapshot.entry(path)
        if not (entry and entry.digest):
            raise missing(path)
        data = self._blobs(entry.digest)
        if most is not None and len(data) > most:
            raise too_large(path)
        return data

    def link(self, path: str) -> str:
        if path not in self._snapshot.links:
            raise missing(path)
        return self._snapshot.links[path]


class RecordedTree(FolderTree):
    """A folder on disk that notes what is read of it. Each file is read once, so an edit made meanwhile
    cannot give it two contents; and not at all if it has the stamp that it had in the last snapshot."""

    def __init__(self, root: str, last: Snapshot, stamps: Mapping[str, int], blobs: Blobs) -> None:
        super().__init__(root)
        self._last, self._last_stamps, self._blobs = last, stamps, blobs
        self._seen = Snapshot()
        self.stamps: dict[str, int] = {}
        """Of each folder that was listed and each file that was read, taken just before."""
        self.new_blobs: dict[str, bytes] = {}

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        if folder not in self._seen.folders:
            self.stamps[folder] = stamp(self.label, folder)
            entries = self._seen.folders[folder] = dict(super().children(folder))
            for name, last in self._last.folders.get(folder, {}).items():
                if last.digest and name in entries and entries[name].kind == "file":
                    path = f"{folder}/{name}" if folder else name
                    self.stamps[path] = stamp(self.label, path)
                    if self.stamps[path] == self._last_stamps.get(path):
                        entries[name] = last
        return self._seen.folders[folder]

    def read(self, path: str, most: int | None = None) -> bytes:
        folder, _, name = path.rpartition("/")
        entry = self.children(folder).get(name)
        if entry is None:
            raise missing(path)
        if not entry.digest:
            self.stamps[path] = stamp(self.label, path)
            data = super().read(path, most)
            entry = self._seen.folders[folder][name] = replace(entry, digest=digest(data))
            self.new_blobs[entry.digest] = data
        data = self.new_blobs[entry.digest] if entry.digest in self.new_blobs else self._blobs(entry.digest)
        if most is not None and len(data) > most:
            raise too_large(path)
        return data

    def link(self, path: str) -> str:
        if path not in self._seen.links:
            self._seen.links[path] = super().link(path)
        return self._seen.links[path]

    def snapshot(self) -> Snapshot:
        """All that has been listed and read so far."""
        folders = {folder: dict(entries) for folder, entries in self._seen.folders.items()}
        return Snapshot(folders, dict(self._seen.links))
