"""Write a file whole or not at all, and take turns with other writers."""

import errno
import glob
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trimtab.errors import StorageError
from trimtab.storage.kinds import FOLDER

_LOCK = ".lock"
_IGNORED = f"# Trimtab's lock and unfinished saves.\n{_LOCK}\n.*.tmp\n"
_DRAFT_ENDING = f".{'[0-9a-f]' * 8}.tmp"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message with a way out."""
    try:
        yield
    except OSError as failure:
        if failure.errno in (errno.ENOSPC, errno.EDQUOT):
            cause, remedy = "the disk is full", "Free some space, or save to another place."
        elif failure.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            cause, remedy = "it is read-only here", "Get the right to write there, or save to another place."
        else:
            cause, remedy = f"it cannot be written ({failure.strerror})", "Save to another place."
        raise StorageError(cause, file=path, remedy=remedy) from None


def replace_file(path: Path, data: bytes, *, mode: int | None = None) -> None:
    """Put the bytes at the path in one step, on disk before it returns. A file keeps its mode."""
    stem = f".{path.name[:100]}"
    draft = path.with_name(f"{stem}.{os.urandom(4).hex()}.tmp")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if mode is None and path.exists():
            mode = stat.S_IMODE(path.stat().st_mode)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if mode is not None:
                draft.chmod(mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    sweep(path.parent, glob.escape(stem))
    sync_folder(path.parent)


def sweep(folder: Path, pattern: str) -> None:
    """Delete the temporary files that a killed save has left."""
    with suppress(OSError):
        for draft in list(folder.glob(pattern + _DRAFT_ENDING)):
            draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut, on systems that can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def inside(root: Path, path: str) -> Path:
    """The place to write, refused if a link would lead it out of the root."""
    if not Path(os.path.realpath(root / path)).is_relative_to(os.path.realpath(root)):
        remedy = "Replace the link with a real file or folder."
        raise StorageError("it leads outside the opened folder", file=root / path, remedy=remedy)
    return root / path


@contextmanager
def locked(root: Path, seconds: float) -> Iterator[None]:
    """Hold the folder's one lock, which a thread may take again. A killed process frees it."""
    with lock_in(root, FOLDER, seconds, "someone else is saving here"):
        if not (ignore := root / FOLDER / ".gitignore").exists():
            replace_file(ignore, _IGNORED.encode())
        # Documents and journals are written under the lock, so none of these is in use.
        for ending in (".toml", ".json.gz"):
            sweep(root / FOLDER, f"**/.*{ending}")
        yield


@contextmanager
def lock_in(root: Path, folder: str, seconds: float, busy: str) -> Iterator[None]:
    """Hold the lock of a folder in `.trimtab/`. `busy` is the cause to give if someone else keeps it."""
    from filelock import FileLock, Timeout

    path = inside(root, f"{folder}/{_LOCK}")
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.absolute(), is_singleton=True)
        try:
            lock.acquire(timeout=seconds)
        except Timeout:
            remedy = "Wait for the other Trimtab to finish, then try again."
            raise StorageError(busy, file=root / FOLDER, remedy=remedy) from None
    try:
        yield
    finally:
        lock.release()
