"""Change several files whole or not at all, and only inside the stack's root.

A journal of every file before and after is on disk before the first one is touched. It is removed, or
kept for undo, in one step at the end. If it is found still pending, the writer was killed, and the files
are put back.
"""

import os
import signal
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from trimtab.change.edits import Edit
from trimtab.errors import StorageError
from trimtab.rules import Rules
from trimtab.storage import files
from trimtab.storage.journal import (
    JOURNALS,
    PENDING,
    FileState,
    Journal,
    Rewrite,
    journal_folder,
    read_journal,
    write_journal,
)
from trimtab.words import listing

_DRAFT = ".trimtab-draft.tmp"
_NAMED = 4


class ChangedFileError(StorageError):
    """A file is no longer as it was when the edit to it was worked out."""


def rewrites_for(root: Path, edits: Iterable[Edit]) -> list[Rewrite]:
    """The edits with each file's mode. A file that is not as the edit expects is refused."""
    found = []
    for edit in edits:
        now = state_at(root, edit.path)
        expected = FileState(edit.before.data, edit.before.link) if edit.before else None
        if not _alike(now, expected) and not (now and expected and now.link and expected.link):
            cause = "it has changed since it was read, so nothing was written"
            raise ChangedFileError(cause, file=root / edit.path, remedy="Run the command again.")
        model = now or (state_at(root, edit.like) if edit.like else None)
        mode = model.mode if model else None
        after = FileState(edit.after.data, edit.after.link, mode) if edit.after else None
        found.append(Rewrite(edit.path, now, after))
    return found


def state_at(root: Path, path: str) -> FileState | None:
    place = _place(root, path)
    with files.writing(place):
        try:
            mode = place.lstat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        if stat.S_ISLNK(mode):
            return FileState(os.fsencode(os.readlink(place)), link=True)  # noqa: PTH115 (Path would tidy it)
        if not stat.S_ISREG(mode):
            raise StorageError("it is not a file", file=place, remedy="Move it away, then try again.")
        return FileState(place.read_bytes(), mode=stat.S_IMODE(mode))


def changed_since(root: Path, rewrites: Iterable[Rewrite]) -> list[str]:
    """The paths that are no longer as these rewrites left them."""
    return [rewrite.path for rewrite in rewrites if not _alike(state_at(root, rewrite.path), rewrite.after)]


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Make a hang-up or a request to end wait for the last file, where the system can."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP, signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@_undisturbed()
def write_all(root: Path, journal: Journal, keep_as: Path | None = None) -> None:
    """Make every rewrite, or none. The caller holds the folder's lock."""
    pending = journal_folder(root) / PENDING
    write_journal(pending, journal)
    try:
        _make_folders(root, journal)
        # What is new comes first, so that a host which reads meanwhile never misses an asset.
        for rewrite in sorted(
            journal.rewrites, key=lambda rewrite: (rewrite.after is None, rewrite.before is not None)
        ):
            _put(root, rewrite.path, rewrite.after)
        _tidy(root, journal.rewrites)
        with files.writing(pending):
            pending.replace(keep_as) if keep_as else pending.unlink()
    except BaseException:
        _take_back(root)
        raise
    files.sync_folder(pending.parent)


def interrupted(root: Path) -> bool:
    """Whether a write is under way, or was killed halfway and has not been taken back yet."""
    return (root / JOURNALS / PENDING).is_file()


def recovered(root: Path, rules: Rules) -> list[str]:
    """Take back a write that was killed halfway, if there is one, and say so."""
    if not interrupted(root):
        return []
    # A writer that is still alive holds the lock, and has removed its journal once it lets go.
    with files.locked(root, rules.workspace.lock_seconds):
        return _take_back(root)


def _take_back(root: Path) -> list[str]:
    pending = journal_folder(root) / PENDING
    if not pending.is_file():
        return []
    journal, kept = read_journal(pending), []
    _make_folders(root, journal)
    for rewrite in journal.rewrites:
        now = state_at(root, rewrite.path)
        if _alike(now, rewrite.after) and not _alike(now, rewrite.before):
            _put(root, rewrite.path, rewrite.before)
        elif not _alike(now, rewrite.before):
            kept.append(rewrite.path)
    _tidy(root, journal.rewrites)
    with files.writing(pending):
        pending.unlink()
    said = f"{journal.label} was interrupted, and has been taken back."
    return [said + (f" Edited since, and left alone: {listing(kept, most=_NAMED)}." if kept else "")]


def folders_of(root: Path, paths: Iterable[str]) -> dict[str, int]:
    """The modes of the folders that these files are in, outermost first, to make them again if they go."""
    found = {parent.as_posix() for path in paths for parent in Path(path).parents[:-1]}
    return {
        name: stat.S_IMODE((root / name).stat().st_mode) for name in sorted(found) if (root / name).is_dir()
    }


def _alike(one: FileState | None, other: FileState | None) -> bool:
    return (one and (one.data, one.link)) == (other and (other.data, other.link))


def _place(root: Path, path: str) -> Path:
    """Where a path is. Its last part may be a link, which is never followed; the rest must stay inside."""
    parent, _, name = path.rpartition("/")
    if Path(path).anchor or {"", ".", "..", ".git"} & set(path.casefold().replace("\\", "/").split("/")):
        raise StorageError(f"{path!r} is not a path inside the stack", remedy="Correct the plan.")
    return files.inside(root, parent) / name


def _make_folders(root: Path, journal: Journal) -> None:
    for folder, mode in journal.folders.items():
        if not (place := _place(root, folder)).exists():
            with files.writing(place):
                place.mkdir(mode, parents=True)
                place.chmod(mode)


def _put(root: Path, path: str, state: FileState | None) -> None:
    place = _place(root, path)
    draft = place.with_name(_DRAFT)
    with files.writing(place):
        if state is None:
            place.unlink(missing_ok=True)
            return
        place.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        if state.link:
            draft.symlink_to(os.fsdecode(state.data))
        else:
            with draft.open("xb") as file:
                file.write(state.data)
                file.flush()
                os.fsync(file.fileno())
            if state.mode is not None:
                draft.chmod(state.mode)
        draft.replace(place)


def _tidy(root: Path, rewrites: Sequence[Rewrite]) -> None:
    """Remove unfinished drafts and the folders left empty, and make the rest survive a power cut."""
    for folder in sorted(
        {parent for rewrite in rewrites for parent in Path(rewrite.path).parents}, reverse=True
    ):
        place = root / folder
        with suppress(OSError):
            (place / _DRAFT).unlink(missing_ok=True)
        files.sync_folder(place)
        if folder != Path():
            with suppress(OSError):
                place.rmdir()


def reversed_rewrites(rewrites: Iterable[Rewrite]) -> list[Rewrite]:
    return [
        msgspec.structs.replace(rewrite, before=rewrite.after, after=rewrite.before) for rewrite in rewrites
    ]
