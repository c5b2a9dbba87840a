"""One person's read marks and draft notes, in their own state folder. A file each, so windows never clash."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from trimtab.checks.patches.file_patch import FileVersion
from trimtab.errors import StorageError
from trimtab.storage import files
from trimtab.storage.user_folders import user_folder

_KEY_LENGTH = 16
_PRIVATE = 0o600


class LineNote(msgspec.Struct, frozen=True, kw_only=True):
    """`quote` is the line as it was, by which the note finds it again. Line 0 is the file as a whole."""

    file: str
    line: int = 0
    quote: str = ""
    removed: bool = False
    """Whether the line is one that the change takes away."""
    text: str
    by: str
    objection: bool = False
    """It stands in for a hold on a branch that is not checked out."""


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:_KEY_LENGTH]


@dataclass(frozen=True)
class PersonalStore:
    """Marks hold on any branch, since they are of content. Notes belong to one."""

    root: Path
    branch: str

    @property
    def folders(self) -> tuple[Path, ...]:
        """Those of the marks and of the notes; none for a user without a home."""
        if (home := user_folder("state")) is None:
            return ()
        own = home / "changes" / key_of(os.path.realpath(self.root))
        return own / "read", own / "notes" / key_of(self.branch)

    def marks(self) -> list[str]:
        """Their names, the oldest first."""
        return [path.stem for folder in self.folders[:1] for path in _oldest_first(folder)]

    def as_read(self, mark: str) -> list[FileVersion] | None:
        """The files as they were when they were marked; None if that is lost."""
        with suppress(OSError, ValueError, msgspec.ValidationError):
            return msgspec.convert(json.loads(self._file(0, mark).read_bytes()), list[FileVersion])
        return None

    def mark(self, marks: dict[str, list[FileVersion] | None], most: int) -> None:
        """None takes a mark away. Only the latest `most` are kept."""
        for name, versions in marks.items():
            self._put(self._file(0, name), versions)
        for name in self.marks()[:-most]:
            self._put(self._file(0, name), None)

    def notes(self) -> dict[str, LineNote]:
        found = {}
        for path in (path for folder in self.folders[1:] for path in _oldest_first(folder)):
            with suppress(OSError, ValueError, msgspec.ValidationError):
                found[path.stem] = msgspec.convert(json.loads(path.read_bytes()), LineNote)
        return found

    def put_note(self, name: str, note: LineNote | None) -> None:
        self._put(self._file(1, name), note)

    def _file(self, folder: int, name: str) -> Path:
        if not self.folders:
            raise StorageError("There is no home folder to keep it in", remedy="Set XDG_STATE_HOME.")
        return self.folders[folder] / f"{name}.json"

    def _put(self, path: Path, content: object) -> None:
        if content is None:
            with files.writing(path):
                path.unlink(missing_ok=True)
        else:
            # A path need not be valid Unicode, which only the standard library's JSON can write.
            files.replace_file(path, json.dumps(msgspec.to_builtins(content)).encode(), mode=_PRIVATE)


def _oldest_first(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob("*.json"), key=lambda path: (path.stat().st_mtime_ns, path.name))
    return []
