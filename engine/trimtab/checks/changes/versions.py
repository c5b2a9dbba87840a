"""The stack on one side of a diff: its files, and what a scan found in them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from trimtab.checks.changes.typos import word_counts
from trimtab.stack.lookup import shortest_argument
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.stack.resolve.unproven import missing
from trimtab.stack.text import digest, readable
from trimtab.stack.trees import Tree, entry_at, read_or_none

_LARGE_FILE_POINTER = re.compile(rb"version \S+git-lfs\S+\noid sha256:([0-9a-f]{64})\n")


@dataclass(frozen=True)
class Version:
    """A tree with its scan."""

    tree: Tree
    stack: Stack

    def read(self, path: str) -> bytes:
        return read_or_none(self.tree, path) or b""

    def text(self, path: str) -> str:
        return readable(self.read(path))

    def label(self, asset: Asset) -> str:
        """An asset's name, with as much more as it takes to tell it from its namesakes."""
        return asset.name if self._names[asset.name] <= 1 else shortest_argument(self.stack, asset)

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(asset.name for asset in self.stack.assets)

    def digest(self, path: str) -> str:
        return self.stack.digests.get(path) or digest_at(self.tree, path)

    def texts(self) -> Iterator[bytes]:
        """Every file that the scan read."""
        return map(self.read, self.stack.digests)

    @cached_property
    def words(self) -> Counter[str]:
        return word_counts(self.texts())

    def references_in(self, file: str) -> list[Reference]:
        """Every place in a file that names another asset, whether or not that exists."""
        return self._by_file.get(file, [])

    @cached_property
    def _by_file(self) -> dict[str, list[Reference]]:
        found: dict[str, list[Reference]] = {}
        for reference in (*self.stack.references, *missing(self.stack), *self.stack.internal):
            found.setdefault(reference.file, []).append(reference)
        return found


def digest_at(tree: Tree, path: str) -> str:
    """A file's content id, or nothing where there is no such file."""
    entry = entry_at(tree, path)
    if entry is None or entry.digest:
        return entry.digest if entry else ""
    data = read_or_none(tree, path)
    return "" if data is None else digest(data)


def is_large_file_pointer(data: bytes) -> bool:
    return _LARGE_FILE_POINTER.match(data) is not None


def large_file_id(data: bytes) -> str:
    """The id that Git LFS gives a file, from its bytes or from its pointer."""
    pointer = _LARGE_FILE_POINTER.match(data)
    return pointer[1].decode() if pointer else hashlib.sha256(data).hexdigest()


def stands_for(stored: bytes, data: bytes) -> bool:
    """Whether a revision holds a Git LFS pointer to just these bytes."""
    return is_large_file_pointer(stored) and large_file_id(stored) == large_file_id(data)
