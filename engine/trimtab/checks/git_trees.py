"""What git would commit, as trees: the index, the work tree, submodules, and the two sides of a merge."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from trimtab.errors import InputError
from trimtab.stack.git import GitTree, Repository, entry_for
from trimtab.stack.trees import (
    FILE,
    FolderTree,
    MemoryTree,
    Tree,
    TreeEntry,
    entry_at,
    listings,
    missing,
    too_large,
)

_SUBMODULE_MODE = "160000"
_OUTSIDE_SPARSE_CHECKOUT = "S"
_INTENT_TO_ADD = 1 << 29
_NANOSECONDS = 10**9
_CONVERSIONS = ("filter", "ident", "working-tree-encoding")
_INDEX_ROW = re.compile(
    r"(\S) (\d+) (\w+) (\d)\t([^\0]*)\0[^\0]*?mtime: (\d+):(\d+)[^\0]*?size: (\d+)\sflags: (\w+)\n"
)


class IndexRow(NamedTuple):
    """One file of the index, with the time and the size that it had on disk when git last read it."""

    tag: str
    mode: str
    digest: str
    conflicted: bool
    path: str
    seen: tuple[int, int]
    staged: bool

    @property
    def entry(self) -> TreeEntry:
        return entry_for(self.mode, self.digest)


def _index_rows(repository: Repository) -> list[IndexRow]:
    listed = os.fsdecode(repository.run("ls-files", "-z", "--stage", "-t", "--debug"))
    return [
        IndexRow(
            tag,
            mode,
            digest,
            stage != "0",
            path,
            (int(seconds) * _NANOSECONDS + int(fraction), int(size)),
            not int(flags, 16) & _INTENT_TO_ADD,
        )
        for tag, mode, digest, stage, path, seconds, fraction, size, flags in _INDEX_ROW.findall(listed)
    ]


def _filtered(repository: Repository, rows: list[IndexRow]) -> list[IndexRow]:
    """The files whose bytes git converts when it stages them."""
    given = os.fsencode("".join(f"{row.path}\0" for row in rows))
    answers = os.fsdecode(repository.run("check-attr", "-z", "--stdin", "--all", given=given))
    paths = {
        path
        for path, attribute, value in re.findall(r"([^\0]*)\0([^\0]*)\0([^\0]*)\0", answers)
        if attribute in _CONVERSIONS and value != "unset"
    }
    return [row for row in rows if row.path in paths and not row.conflicted]


class IndexTree:
    """What is staged."""

    def __init__(self, repository: Repository, rows: list[IndexRow] | None = None) -> None:
        self.label, self.name = f"{repository.folder} as staged", repository.folder.resolve().name
        self._repository = repository
        rows = [row for row in (_index_rows(repository) if rows is None else rows) if row.staged]
        if conflicts := [row.path for row in rows if row.conflicted]:
            remedy = "Resolve it, and stage the file with git add."
            raise InputError("it has a conflict", file=repository.folder / conflicts[0], remedy=remedy)
        self.submodules = {row.path: row.digest for row in rows if row.mode == _SUBMODULE_MODE}
        self.entries = {row.path: row.entry for row in rows if row.mode != _SUBMODULE_MODE}
        self._listings = listings(self.entries.items())

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        return self._listings.get(folder, {})

    def read(self, path: str, most: int | None = None) -> bytes:
        if path not in self.entries:
            raise missing(path)
        data = self._repository.blob(self.entries[path].digest)
        if most is not None and len(data) > most:
            raise too_large(path)
        return data

    def link(self, path: str) -> str:
        return os.fsdecode(self.read(path))


class WorkTree:
    """The stack's folder as a commit of everything would hold it: without ignored files and submodules.

    No filter is run. A file that has one is read from the index, if it is untouched since git filtered it.
    """

    def __init__(self, repository: Repository, always: str) -> None:
        """The folder `always` is shown even if git ignores it."""
        self._disk = FolderTree(repository.folder)
        self._repository, self._always = repository, always
        self.label, self.name = self._disk.label, self._disk.name
        rows = _index_rows(repository)
        self.submodules = {row.path: "HEAD" for row in rows if row.mode == _SUBMODULE_MODE}
        paths = os.fsdecode(repository.run("ls-files", "-z", "--others", "--exclude-standard")).split("\0")
        paths += [row.path for row in rows if row.mode != _SUBMODULE_MODE]
        self._listed = listings((path, FILE) for path in (*paths, always) if path and not path.endswith("/"))
        sparse = (row for row in rows if row.tag == _OUTSIDE_SPARSE_CHECKOUT and not self._stamp(row.path))
        filtered = _filtered(repository, rows)
        untouched = (row for row in filtered if self._stamp(row.path) == row.seen)
        self._index = IndexTree(repository, [*sparse, *untouched])
        self.unfiltered = {row.path for row in filtered} - self._index.entries.keys()
        """The files that a filter would change, and that are read as they are on disk."""
        trusted = (
            repository.run("config", "--type=bool", "--default=true", "core.fileMode").strip() == b"true"
        )
        self._modes = {} if trusted else {row.path: entry_for(row.mode, "") for row in rows}
        """Where the disk's execute bits mean nothing to git, those of the index."""
        self._children: dict[str, Mapping[str, TreeEntry]] = {}
        self._rows = {row.path: row for row in rows}

    def indexed_digest(self, path: str) -> str:
        """A file's content id without reading it, if it is untouched since git did; else nothing."""
        row = self._rows.get(path)
        return (
            row.digest if row and row.staged and not row.conflicted and self._stamp(path) == row.seen else ""
        )

    def seems_to_hold(self, path: str, stored: bytes) -> bool:
        """Whether a filtered file was probably only touched since git made these bytes of it.

        Only the filter could tell. But it changes the size, and the disk has the size that git saw.
        """
        row, stamp = self._rows.get(path), self._stamp(path)
        if not (row and stamp and path in self.unfiltered):
            return False
        return stamp[1] == row.seen[1] != len(stored) and self._repository.blob(row.digest) == stored

    def on_disk(self, endings: Sequence[str]) -> Iterator[str]:
        """These paths below each folder that git lists, where they exist, ignored or not."""
        for folder in self._listed:
            for ending in endings:
                path = posixpath.join(folder, ending)
                if os.path.lexists(f"{self._disk.root}/{path}") and entry_at(self._disk, path):
                    yield path

    def _stamp(self, path: str) -> tuple[int, int] | None:
        with suppress(OSError):
            status = Path(self._disk.root, path).lstat()
            return status.st_mtime_ns, status.st_size
        return None

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        if f"{folder}/".startswith(f"{self._always}/"):
            return self._disk.children(folder)
        if folder not in self._children:
            listed = self._listed.get(folder, {})
            on_disk = {name: entry for name, entry in self._disk.children(folder).items() if name in listed}
            for name, entry in on_disk.items() if self._modes else ():
                known = self._modes.get(posixpath.join(folder, name), FILE)
                on_disk[name] = known if known.kind == entry.kind else entry
            self._children[folder] = on_disk | dict(self._index.children(folder))
        return self._children[folder]

    def read(self, path: str, most: int | None = None) -> bytes:
        return (self._index if path in self._index.entries else self._disk).read(path, most)

    def link(self, path: str) -> str:
        return (self._index if path in self._index.entries else self._disk).link(path)


class BorrowedFile(NamedTuple):
    tree: Tree
    path: str
    entry: TreeEntry


def _files(tree: Tree, folder: str = "") -> Iterator[BorrowedFile]:
    for name, entry in tree.children(folder).items():
        path = posixpath.join(folder, name)
        yield from _files(tree, path) if entry.kind == "folder" else [BorrowedFile(tree, path, entry)]


class CombinedTree:
    """A tree with files of other trees laid over it. `submodules` says of each whether its files are here."""

    def __init__(self, base: Tree, files: Mapping[str, BorrowedFile], submodules: Mapping[str, bool]) -> None:
        self.label, self.name = base.label, base.name
        self.base, self.submodules = base, submodules
        self._files = files
        self._listings = listings((path, file.entry) for path, file in files.items())

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        return {**self.base.children(folder), **self._listings.get(folder, {})}

    def read(self, path: str, most: int | None = None) -> bytes:
        file = self._files.get(path)
        return file.tree.read(file.path, most) if file else self.base.read(path, most)

    def link(self, path: str) -> str:
        file = self._files.get(path)
        return file.tree.link(file.path) if file else self.base.link(path)


def submodules_of(tree: Tree) -> Mapping[str, bool]:
    return tree.submodules if isinstance(tree, CombinedTree) else {}


def with_submodules(tree: GitTree | IndexTree | WorkTree, repository: Repository) -> Tree:
    """The tree with the files of each submodule that is checked out, at the commit that it names."""
    files: dict[str, BorrowedFile] = {}
    present = dict.fromkeys(tree.submodules, False)
    for path, commit in tree.submodules.items():
        submodule = repository.submodule(path)
        # A shallow submodule has only the commit that it is at.
        for revision in (commit, "HEAD"):
            if submodule and not present[path]:
                with suppress(InputError):
                    inner = with_submodules(submodule.tree(revision), submodule)
                    files |= {f"{path}/{file.path}": file for file in _files(inner)}
                    present[path] = True
    return CombinedTree(tree, files, present) if present else tree


def merged(ours: Tree, theirs: Tree, ancestor: Tree, result: Tree) -> Tree:
    """What a merge brings together. Of a file that both branches changed, that is the `result`'s version."""
    sides = [{file.path: file for file in _files(tree)} for tree in (ours, theirs, ancestor, result)]
    files = {}
    for path in sorted(sides[0].keys() | sides[1].keys()):
        versions = [side.get(path) for side in sides]
        own, other, common, _ = (file and file.entry for file in versions)
        if chosen := versions[0 if other in (common, own) else 1 if own == common else -1]:
            files[path] = chosen
    tree = CombinedTree(MemoryTree({}), files, {**submodules_of(ours), **submodules_of(theirs)})
    tree.label, tree.name = ours.label, ours.name
    return tree
