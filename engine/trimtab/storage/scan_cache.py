"""The scan cache of each stack, in the user's cache folder. Losing it costs only time."""

import os
import time
from contextlib import suppress
from pathlib import Path

from trimtab.stack.cache import ScanCache
from trimtab.stack.text import digest
from trimtab.storage import files
from trimtab.storage.user_folders import user_folder

_UNUSED_SECONDS = 30 * 24 * 3600


def cache_file(folder: Path) -> Path | None:
    """None for a user without a home."""
    home = user_folder("cache")
    return home and home / "scans" / f"{digest(os.fsencode(os.path.realpath(folder)))}.msgpack"


def load(folder: Path) -> tuple[ScanCache, list[str]]:
    """The stack's cache, or an empty one, with a note if it was damaged."""
    file = cache_file(folder)
    try:
        cache = ScanCache.from_bytes(file.read_bytes()) if file and file.is_file() else ScanCache()
    except OSError:
        cache = None
    if cache is None:
        return ScanCache(changed=True), [f"The scan cache {file} was damaged, so everything was read anew."]
    return cache, []


def save(folder: Path, cache: ScanCache) -> list[str]:
    """Store the cache if it has changed. A failure is a note."""
    file = cache_file(folder) if cache.changed else None
    if file is None:
        return []
    draft = file.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        # It quotes the stack's lines, so it is for this user's eyes alone.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(cache.to_bytes())
        draft.replace(file)
    except OSError as failure:
        with suppress(OSError):
            draft.unlink()
        return [
            f"The scan cache cannot be written to {file.parent} ({failure.strerror}), so rescans are slower."
        ]
    cache.changed = False
    files.sweep(file.parent, file.stem)
    _forget_old(file.parent)
    return []


def _forget_old(folder: Path) -> None:
    with suppress(OSError):
        for file in folder.iterdir():
            if time.time() - file.stat().st_mtime > _UNUSED_SECONDS:
                file.unlink()
