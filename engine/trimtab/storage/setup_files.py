"""Read the files that `init` merges into, and write all of them or none."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from trimtab.change.edits import Content, Edit
from trimtab.errors import InputError, StorageError
from trimtab.storage.files import inside, replace_file
from trimtab.toml_files import read_bytes


def read(top: Path, path: str, most: int) -> bytes | None:
    """None if there is no such file. A link is followed, so that it is still a link afterwards."""
    file = _real(top, path)
    if not os.path.lexists(file):
        return None
    if not file.is_file():
        raise InputError("it is not a regular file", file=top / path, remedy="Move it out of the way.")
    return read_bytes(file, most=most)


def write(top: Path, edits: Sequence[Edit], most: int) -> None:
    for edit in edits:
        if read(top, edit.path, most) != (edit.before and edit.before.data):
            raise StorageError("it has changed meanwhile", file=top / edit.path, remedy="Run this again.")
    done: list[Edit] = []
    try:
        for edit in edits:
            _put(top, edit.path, edit.after)
            done.append(edit)
    except BaseException:
        for edit in done:
            with suppress(OSError, StorageError):
                _put(top, edit.path, edit.before)
        raise


def _put(top: Path, path: str, content: Content | None) -> None:
    if content is None:
        _real(top, path).unlink()
    else:
        replace_file(_real(top, path), content.data)


def _real(top: Path, path: str) -> Path:
    return Path(os.path.realpath(inside(top, path)))
