"""What a folder's last scan found, and how to tell without reading them that its files are still the same.

A file's stamp is made of its size, mode, inode and times of change. It is taken before the file is read, so
a write during a scan gives the file another one. A second write within one tick of the file system's clock
might not, so a file gets no stamp until that tick has passed.
"""

import errno
import os
import stat
from contextlib import suppress
from os import PathLike
from time import time_ns

import msgspec

from trimtab.stack.model import Stack
from trimtab.stack.text import digest, valid
from trimtab.stack.trees import BINARY, IGNORE_FILE, FolderTree, TreeEntry

_SECOND = 10**9
# With a margin: FAT keeps every other second, and the others' clocks tick at least 64 times in one.
_COARSE_TICK, _FINE_TICK = 3 * _SECOND, _SECOND // 20


class KnownFile(msgspec.Struct, array_like=True, gc=False):
    stamp: int | None
    digest: str
    """Nothing for a binary file."""
    data: bytes | None
    """Of an ignore file, which every walk needs."""


class LastScan(msgspec.Struct):
    files: dict[str, KnownFile] = {}
    settings: str = ""
    """The fingerprint of the code, the rules and the corrections; nothing if the result must not be used."""
    folders: dict[str, str] = {}
    """Each folder that was listed, with a digest of its entries' names, stamps and link targets."""
    stack: msgspec.Raw = msgspec.Raw(b"\xc0")


def _stamp(status: os.stat_result, now: int) -> int | None:
    if os.name == "nt":  # it has no time of change that a program cannot set back
        return None
    for time in status.st_mtime_ns, status.st_ctime_ns:
        if now - time < _COARSE_TICK and (now - time < _FINE_TICK or not time % _SECOND):
            return None
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_mode, status.st_ino))


class StampedTree(FolderTree):
    """A folder that gives the digest of each file whose stamp is the one that the last scan saw."""

    def __init__(self, folder: str | PathLike[str], last: LastScan) -> None:
        super().__init__(folder)
        self._last, self._now = last, time_ns()
        self._stamps: dict[str, int] = {}
        self._folders: dict[str, str] = {}
        self._ignore_files: dict[str, bytes] = {}
        self._is_repeatable = True
        """Whether the same stamps are sure to give the same result."""

    def _list(self, folder: str) -> dict[str, TreeEntry]:
        entries: dict[str, TreeEntry] = {}
        states: list[object] = []
        prefix = folder and f"{folder}/"
        try:
            for item in self._items(folder):
                path = prefix + item.name
                if item.is_file(follow_symlinks=False):
                    entries[item.name] = self._file(path, item)
                    states.append(self._stamps.get(path))
                else:
                    entry = entries[item.name] = self._entry(item)
                    states.append(self._target(path) if entry.kind == "link" else entry.kind)
        except OSError:
            self._is_repeatable = False
            raise
        self._is_repeatable &= valid(folder) == folder
        self._folders[folder] = digest(ascii((*entries, *states)).encode())
        return entries

    def _file(self, path: str, item: os.DirEntry[str]) -> TreeEntry:
        try:
            status = item.stat(follow_symlinks=False)
        except OSError:
            status = None
        if status is None or (stamp := _stamp(status, self._now)) is None:
            self._is_repeatable = False
            return self._entry(item)
        self._stamps[path] = stamp
        executable = None if path.endswith(".md") else bool(status.st_mode & stat.S_IXUSR)
        known = self._last.files.get(path)
        if known is None or known.stamp != stamp:
            return TreeEntry("file", "", executable)
        if known.data is not None:
            self._ignore_files[path] = known.data
        return TreeEntry("file", known.digest, executable, not known.digest)

    def _target(self, link: str) -> str | None:
        with suppress(OSError):
            return self.link(link)
        return None

    def read(self, path: str, most: int | None = None) -> bytes:
        data = self._ignore_files.get(path)
        if data is not None and (most is None or len(data) <= most):
            return data
        try:
            data = super().read(path, most)
        except OSError as failure:
            self._is_repeatable &= failure.errno == errno.EFBIG
            raise
        if path.rpartition("/")[2] == IGNORE_FILE:
            self._ignore_files[path] = data
        return data

    def last_result(self, settings: str) -> Stack | None:
        """The last scan's result, if nothing has changed that it hangs on."""
        last = self._last
        with suppress(OSError):
            if last.settings == settings and all(map(self._is_as_before, last.folders)):
                return msgspec.msgpack.decode(last.stack, type=Stack)
        return None

    def _is_as_before(self, folder: str) -> bool:
        self.children(folder)
        return self._folders[folder] == self._last.folders[folder]

    def recorded(self, stack: Stack, settings: str) -> LastScan:
        """What the next scan needs to know of this one."""
        digests = {path: digest(data) for path, data in self._ignore_files.items()}
        digests |= {skip.path: "" for skip in stack.skipped if skip.reason == BINARY} | stack.digests
        files = {
            path: KnownFile(self._lasting_stamp(path, found), found, self._ignore_files.get(path))
            for path, found in digests.items()
            if valid(path) == path
        }
        with suppress(UnicodeError):  # a link's target need not be UTF-8
            if self._is_repeatable:
                return LastScan(files, settings, self._folders, msgspec.Raw(msgspec.msgpack.encode(stack)))
        return LastScan(files)

    def _lasting_stamp(self, path: str, found: str) -> int | None:
        """A folder may have been swapped for another before a file in it was read, and be swapped back."""
        stamp, known = self._stamps.get(path), self._last.files.get(path)
        if known and (known.stamp, known.digest) == (stamp, found):
            return stamp
        with suppress(OSError):
            if stamp == _stamp(os.lstat(self._prefix + path), self._now):
                return stamp
        self._is_repeatable = False
        return None
