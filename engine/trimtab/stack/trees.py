"""What a stack is read through: a folder, files in memory, or any tree with pending edits on top.

A path is counted from the tree's root and has `/` between its parts; the root itself is "".
"""

import errno
import os
import posixpath
import stat
from collections.abc import Iterable, Mapping
from io import DEFAULT_BUFFER_SIZE
from os import PathLike
from pathlib import Path
from typing import Literal, Protocol

import msgspec

from trimtab.errors import InputError

# The operating system's own bound on a chain of links, so that a scan sees what a host would.
_MOST_HOPS = 40
# Without O_NONBLOCK, opening a named pipe waits for a writer for ever.
_READ_FLAGS = sum(getattr(os, flag, 0) for flag in ("O_RDONLY", "O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))

IGNORE_FILE = ".gitignore"
BINARY = "binary"


class TreeEntry(msgspec.Struct, frozen=True, gc=False):
    """One thing in a folder. `digest` is its git blob id, where that is known without reading it."""

    kind: Literal["file", "folder", "link", "special"]
    digest: str = ""
    executable: bool | None = None
    """None where it is not known, as on Windows."""
    binary: bool = False
    """Whether it is known not to be text."""


FILE, FOLDER, LINK, SPECIAL = TreeEntry("file"), TreeEntry("folder"), TreeEntry("link"), TreeEntry("special")


class Tree(Protocol):
    """Paths, bytes and links. No method follows a link in the last part of its path."""

    @property
    def label(self) -> str:
        """What to call the tree in a message."""

    @property
    def name(self) -> str:
        """The name of the folder that is its root, if it has one."""

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        """What a folder holds, by name; nothing if it is not there. Raises OSError if it is unreadable."""

    def read(self, path: str, most: int | None = None) -> bytes:
        """A file's bytes. Raises OSError; its errno is EFBIG for a file of more than `most`."""

    def link(self, path: str) -> str:
        """Where a link points: from its own folder, or absolute if that is outside the tree."""


def too_large(path: str) -> OSError:
    return OSError(errno.EFBIG, os.strerror(errno.EFBIG), path)


def missing(path: str) -> OSError:
    return OSError(errno.ENOENT, os.strerror(errno.ENOENT), path)


def entry_at(tree: Tree, path: str) -> TreeEntry | None:
    folder, _, name = path.rpartition("/")
    try:
        return tree.children(folder).get(name) if path else FOLDER
    except OSError:
        return None


def real_path(tree: Tree, path: str) -> str | None:
    """The path with every link followed; None if it is missing, leaves the root or goes round a loop."""
    done: list[str] = []
    ahead, hops = path.split("/")[::-1], 0
    while ahead:
        part = ahead.pop()
        if part == "..":
            if not done:
                return None
            done.pop()
        elif part not in ("", "."):
            here = "/".join([*done, part])
            entry = entry_at(tree, here)
            if entry is None:
                return None
            if entry.kind != "link":
                done.append(part)
                continue
            hops += 1
            try:
                target = tree.link(here)
            except OSError:
                return None
            if hops > _MOST_HOPS or posixpath.isabs(target):
                return None
            ahead += target.split("/")[::-1]
    return "/".join(done)


def read_or_none(tree: Tree, path: str, most: int | None = None) -> bytes | None:
    """A file's bytes, through links that stay inside the tree; None if they cannot be had."""
    real = real_path(tree, path)
    try:
        return None if real is None else tree.read(real, most)
    except OSError:
        return None


class FolderTree:
    """A folder on disk. It remembers the listings that it has made, so make a new one after a change."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.label = str(folder)
        self.root = Path(os.path.realpath(folder))
        if not self.root.is_dir():
            cause = "it is not a folder" if self.root.exists() else "there is no such folder"
            raise InputError(cause, file=folder, remedy="Name the folder at the root of the stack.")
        self.name = self.root.name
        self._prefix = f"{self.root}{os.sep}"
        self._listings: dict[str, dict[str, TreeEntry]] = {}

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: str) -> dict[str, TreeEntry]:
        return {item.name: self._entry(item) for item in self._items(folder)}

    def _items(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(self._prefix + folder))
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return []

    @staticmethod
    def _entry(found: os.DirEntry[str]) -> TreeEntry:
        if found.is_symlink():
            return LINK
        if found.is_dir():
            return FOLDER
        if not found.is_file():
            return SPECIAL
        # Most files of a stack are pages, which nobody runs, and asking for a mode costs a system call.
        if os.name == "nt" or found.name.endswith(".md"):
            return FILE
        try:
            return TreeEntry("file", executable=bool(found.stat().st_mode & stat.S_IXUSR))
        except OSError:
            return FILE

    def read(self, path: str, most: int | None = None) -> bytes:
        descriptor = os.open(self._prefix + path, _READ_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise OSError(errno.EINVAL, "Not a regular file", path)
            if most is not None and status.st_size > most:
                raise too_large(path)
            # Its size may be out of date already, so only an empty read shows the end.
            pieces = [os.read(descriptor, status.st_size + 1)]
            while piece := os.read(descriptor, DEFAULT_BUFFER_SIZE):
                pieces.append(piece)
            return b"".join(pieces)
        finally:
            os.close(descriptor)

    def link(self, path: str) -> str:
        link = self.root / path
        written = link.readlink()
        if not written.is_absolute() and not os.path.normpath(Path(path).parent / written).startswith(".."):
            return written.as_posix()
        # It is absolute, or climbs above the root: it may still come back in.
        target = Path(os.path.realpath(link.parent / written))
        if not target.is_relative_to(self.root):
            return f"/{target.as_posix()}"
        return Path(os.path.relpath(target, link.parent)).as_posix()


def listings(entries: Iterable[tuple[str, TreeEntry]]) -> dict[str, dict[str, TreeEntry]]:
    """Each folder's children, from the paths of files and links."""
    folders: dict[str, dict[str, TreeEntry]] = {"": {}}
    for path, entry in entries:
        while True:
            folder, _, name = path.rpartition("/")
            known = folder in folders
            folders.setdefault(folder, {})[name] = entry
            if known:
                break
            path, entry = folder, FOLDER
    return folders


class MemoryTree:
    """Files given by path, and links given by path and target."""

    label, name = "the given files", ""

    def __init__(self, files: Mapping[str, str | bytes], links: Mapping[str, str] | None = None) -> None:
        self._files = {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
        self._links = dict(links or {})
        self._listings = listings((dict.fromkeys(files, FILE) | dict.fromkeys(self._links, LINK)).items())

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        return self._listings.get(folder, {})

    def read(self, path: str, most: int | None = None) -> bytes:
        if path not in self._files:
            raise missing(path)
        if most is not None and len(self._files[path]) > most:
            raise too_large(path)
        return self._files[path]

    def link(self, path: str) -> str:
        if path not in self._links:
            raise missing(path)
        return self._links[path]


class EditedTree:
    """Another tree with pending edits: new bytes by path, or None for a deletion."""

    def __init__(
        self, base: Tree, edits: Mapping[str, bytes | None], links: Mapping[str, str] | None = None
    ) -> None:
        self.label, self.name = base.label, base.name
        self.base = base
        self._new = MemoryTree({path: data for path, data in edits.items() if data is not None}, links)
        self._deleted = {path for path, data in edits.items() if data is None} - set(links or ())
        self._thinned = listings((path, FILE) for path in self._deleted)
        self._merged: dict[str, Mapping[str, TreeEntry]] = {}

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        if folder in self._merged:
            return self._merged[folder]
        if not self._new.children(folder) and folder not in self._thinned:
            return self.base.children(folder)
        found = dict(self.base.children(folder))
        for name, entry in self._thinned.get(folder, {}).items():
            if entry.kind == "file" or not self.children(posixpath.join(folder, name)):
                found.pop(name, None)
        for name, entry in self._new.children(folder).items():
            old = found.get(name)
            found[name] = TreeEntry(old.kind, "", old.executable) if old and old.kind == entry.kind else entry
        self._merged[folder] = found
        return found

    def read(self, path: str, most: int | None = None) -> bytes:
        return self._holding(path).read(path, most)

    def link(self, path: str) -> str:
        return self._holding(path).link(path)

    def _holding(self, path: str) -> Tree:
        return self._new if path in self._deleted or entry_at(self._new, path) else self.base
