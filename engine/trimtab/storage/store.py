"""The documents in a folder's `.trimtab/`. Saving is: lock, compare, merge, replace."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from trimtab.errors import InputError, StorageError
from trimtab.rules import Rules
from trimtab.storage import files
from trimtab.storage.kinds import FOLDER, Kind
from trimtab.storage.merge import MergeConflict, Side, merge
from trimtab.toml_files import read_bytes
from trimtab.words import listing

T = TypeVar("T", bound=msgspec.Struct)


class ConflictError(StorageError):
    """Someone else changed the same values."""

    def __init__(self, file: str | Path, conflicts: tuple[MergeConflict, ...]) -> None:
        places = listing([conflict.place or "the whole file" for conflict in conflicts], most=3)
        remedy = "Look at their version, then make your change again."
        super().__init__(f"someone else has also changed {places}", file=file, remedy=remedy)
        self.conflicts = conflicts


class Store:
    """Reads and writes documents. Nothing is created before the first save."""

    def __init__(self, root: Path, rules: Rules) -> None:
        self.root = root
        self._rules = rules.workspace

    def read(self, path: str) -> bytes | None:
        """The bytes at a path from the root, or None if nothing is there."""
        file = self.root / path
        return read_bytes(file, most=self._rules.max_file_bytes) if file.is_file() else None

    def names(self, kind: Kind[Any]) -> list[str]:
        found = (self.root / FOLDER / kind.folder).glob("*.toml")
        return sorted(filter(None, (kind.name(path.relative_to(self.root).as_posix()) for path in found)))

    def load(self, kind: Kind[T], name: str) -> T | None:
        """One document, or None if there is none. A damaged one raises `InputError`."""
        return self._decode(kind, kind.path(name), self.read(kind.path(name)))

    def load_all(self, kind: Kind[T]) -> tuple[dict[str, T], list[str]]:
        """Every readable document by name, and a note for each damaged one."""
        records, notes = {}, []
        for name in self.names(kind):
            try:
                if (record := self.load(kind, name)) is not None:
                    records[name] = record
            except InputError as error:
                notes.append(str(error))
        return records, notes

    def locked(self) -> AbstractContextManager[None]:
        """Keep other writers out while several files change together."""
        return files.locked(self.root, self._rules.lock_seconds)

    def save(self, kind: Kind[T], name: str, record: T | None, *, base: T | None) -> T | None:
        """Store the change from `base` (as it was loaded; None if new) to `record` (None deletes).

        Whatever someone else has saved since is kept, and the result is returned. Raises
        `ConflictError` where both changed one value, and `InputError` rather than overwrite a
        damaged file.
        """
        return self.save_at(kind, kind.path(name), record, base=base)[0]

    def update(self, kind: Kind[T], name: str, change: Callable[[T | None], T | None]) -> T | None:
        """Load, change and save one document under the lock."""
        with self.locked():
            base = self.load(kind, name)
            return self.save(kind, name, change(base), base=base)

    def save_at(
        self,
        kind: Kind[T],
        path: str,
        record: T | None,
        *,
        base: T | None,
        base_data: bytes | None = None,
        prefer: Side | None = None,
    ) -> tuple[T | None, bytes | None]:
        """`save` by path, with the bytes now on disk. The base's bytes spare reading an unchanged file."""
        with self.locked():
            data = self.read(path)
            theirs = base if data is not None and data == base_data else self._decode(kind, path, data)
            merged, conflicts = merge(base, record, theirs, kind.keyed, prefer or "mine")
            if conflicts and prefer is None:
                raise ConflictError(self.root / path, conflicts)
            if merged == theirs:
                return merged, data
            target = files.inside(self.root, path)
            if merged is None:
                with files.writing(target):
                    target.unlink(missing_ok=True)
                return None, None
            data = kind.encode(merged)
            files.replace_file(target, data)
            return merged, data

    def _decode(self, kind: Kind[T], path: str, data: bytes | None) -> T | None:
        return None if data is None else kind.decode(data, str(self.root / path))
