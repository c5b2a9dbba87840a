"""The files of `.trimtab/` held in memory, each decoded when it is first asked for."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from trimtab.errors import InputError
from trimtab.storage.kinds import FOLDER, Kind
from trimtab.storage.store import Store

Stamp = tuple[int, int, int, int]


class StoredFile:
    """One version of a file: its bytes, its record, or both. It never changes."""

    def __init__(
        self,
        data: bytes | None = None,
        kind: Kind[Any] | None = None,
        record: msgspec.Struct | None = None,
        error: InputError | None = None,
    ) -> None:
        self.data = data
        self.kind = kind
        self._record = record
        self._error = error

    def prepare(self, kind: Kind[Any], path: str) -> None:
        """Decode it now, which a thread can do so that a screen need not."""
        if self._record is None and self._error is None and self.data is not None:
            try:
                self._record, self.kind = kind.decode(self.data, path), kind
            except InputError as error:
                self._error = error

    def record(self, kind: Kind[Any], path: str) -> Any:
        """The record, or None if there is no file. A damaged file raises `InputError`."""
        self.prepare(kind, path)
        if self._error:
            raise self._error.with_traceback(None)
        return self._record


ABSENT = StoredFile()


def stamps(root: Path) -> dict[str, Stamp]:
    """Enough about each file to notice cheaply that it has changed."""
    return dict(_stamps(root, FOLDER))


def stamps_of(paths: Iterable[Path]) -> dict[Path, Stamp | None]:
    """None for a file that is not there."""
    found: dict[Path, Stamp | None] = {}
    for path in paths:
        try:
            found[path] = _stamp(path.lstat())
        except OSError:
            found[path] = None
    return found


def _stamp(about: os.stat_result) -> Stamp:
    return about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns


def _stamps(root: Path, folder: str) -> Iterator[tuple[str, Stamp]]:
    try:
        entries = list(os.scandir(root / folder))
    except OSError:
        return
    for entry in entries:
        try:
            if entry.name.endswith(".toml") and entry.is_file():
                yield f"{folder}/{entry.name}", _stamp(entry.stat())
            elif folder == FOLDER and entry.is_dir():
                yield from _stamps(root, f"{folder}/{entry.name}")
        except OSError:  # it went away between the listing and the look
            continue


def read_changed(
    store: Store, known: Mapping[str, StoredFile], before: Mapping[str, Stamp], now: Mapping[str, Stamp]
) -> dict[str, StoredFile]:
    """The documents whose bytes on disk differ from the known ones; `ABSENT` for one that went."""
    changed = {path: ABSENT for path in known if path not in now and known[path] is not ABSENT}
    for path, stamp in now.items():
        if before.get(path) != stamp:
            try:
                data = store.read(path)
            except InputError as error:
                changed[path] = StoredFile(error=error)
                continue
            if data != known.get(path, ABSENT).data:
                changed[path] = ABSENT if data is None else StoredFile(data)
    return changed
