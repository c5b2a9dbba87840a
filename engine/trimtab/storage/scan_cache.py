"""The scan cache of each stack, in the user's cache folder. Losing it costs only time.

One file has the last scan of the folder. The other has the work on each version of a file, which a scan of
an unchanged folder does not need.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from trimtab.cache_folder import cache_folder
from trimtab.stack.cache import ScanCache
from trimtab.stack.cache_format import from_bytes, to_bytes
from trimtab.stack.last_scan import LastScan
from trimtab.stack.text import digest

T = TypeVar("T", LastScan, ScanCache)
_ENDINGS: dict[type[msgspec.Struct], str] = {LastScan: ".msgpack", ScanCache: "-files.msgpack"}
_UNUSED_SECONDS = 30 * 24 * 3600


def cache_file(folder: Path, kind: type[msgspec.Struct] = LastScan) -> Path | None:
    """None for a user without a home."""
    home = Path(cache_folder())
    name = digest(os.fsencode(os.path.realpath(folder))) + _ENDINGS[kind]
    return home / "scans" / name if home.is_absolute() else None


def load(folder: Path, kind: type[T]) -> tuple[T, list[str]]:
    """That part of the stack's cache, or an empty one, with a note if it was damaged."""
    file = cache_file(folder, kind)
    try:
        found = from_bytes(file.read_bytes(), kind) if file and file.is_file() else kind()
    except OSError:
        found = None
    if found is None:
        return kind(), [f"The scan cache in {file and file.parent} was damaged, so everything was read anew."]
    return found, []


def save(folder: Path, part: LastScan | ScanCache) -> list[str]:
    """Store a part of the cache if it has changed. A failure is a note."""
    if isinstance(part, ScanCache):
        if not part.changed:
            return []
        part.changed = False
    if (file := cache_file(folder, type(part))) is None:
        return []
    draft = file.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        # It quotes the stack's lines, so it is for this user's eyes alone.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(to_bytes(part))
        with suppress(FileNotFoundError):  # a scan beside this one has saved, and swept the draft away
            draft.replace(file)
    except OSError as failure:
        with suppress(OSError):
            draft.unlink()
        return [
            f"The scan cache cannot be written to {file.parent} ({failure.strerror}), so rescans are slower."
        ]
    from trimtab.storage.files import sweep  # an unchanged folder never loads it

    sweep(file.parent, f"{file.stem.partition('-')[0]}*")
    _forget_old(file.parent)
    return []


def _forget_old(folder: Path) -> None:
    with suppress(OSError):
        for file in folder.iterdir():
            if time.time() - file.stat().st_mtime > _UNUSED_SECONDS:
                file.unlink()
