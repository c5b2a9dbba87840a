"""The journal of applied sessions. It holds whole files, so it stays in this clone and out of git."""

import gzip
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.storage import files
from trimtab.storage.kinds import FOLDER, FORMAT
from trimtab.toml_files import read_bytes

JOURNALS = f"{FOLDER}/journal"
_ENDING = ".json.gz"
PENDING = f"pending{_ENDING}"
_SECONDS_A_DAY = 24 * 60 * 60
_MODE = 0o600  # It may hold a file that only its owner can read.


class FileState(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file's bytes and mode, or where a link points."""

    data: bytes
    link: bool = False
    mode: int | None = None


class Rewrite(msgspec.Struct, frozen=True):
    path: str
    before: FileState | None
    after: FileState | None


class Journal(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    label: str
    session: int = 0
    """Which of the plan's sessions it was, from 0."""
    rewrites: tuple[Rewrite, ...]
    folders: dict[str, int] = {}
    """The folders that must be there, with their modes."""
    seen: dict[str, str] = {}
    """Where the plan's file is not among the rewrites: its fingerprints that changed, as they were."""


def journal_folder(root: Path) -> Path:
    return files.inside(root, JOURNALS)


def only_writer(root: Path, seconds: float) -> AbstractContextManager[None]:
    """Keep other applies and undos out, from the first read to the last write, but not the app's saves."""
    return files.lock_in(root, JOURNALS, seconds, "another apply or undo is under way")


def kept_journals(root: Path, plan: str) -> list[Path]:
    """The journals of a plan's applied sessions, oldest first."""
    return sorted(path for path in journal_folder(root).glob(f"*{_ENDING}") if _parts(path)[0] == plan)


def prune(root: Path, days: float) -> None:
    """Delete the journals of the sessions that were applied longer ago than this."""
    for path in journal_folder(root).glob(f"*.*{_ENDING}"):
        with files.writing(path):
            if path.lstat().st_mtime < time.time() - days * _SECONDS_A_DAY:
                path.unlink()


def _parts(path: Path) -> tuple[str, str]:
    """A kept journal's plan and number."""
    plan, _, number = path.name.removesuffix(_ENDING).rpartition(".")
    return plan, number


def last_session(root: Path, plan: str) -> tuple[list[str], Journal | None]:
    """The last applied session as one journal, and its files: a checkpoint that ran again adds one."""
    paths: list[str] = []
    whole: Journal | None = None
    for path in reversed(kept_journals(root, plan)):
        journal = read_journal(path)
        if whole and whole.session != journal.session:
            break
        rewrites = {rewrite.path: rewrite for rewrite in journal.rewrites}
        for later in whole.rewrites if whole else ():
            rewrites[later.path] = replace(rewrites.get(later.path, later), after=later.after)
        whole = replace(journal, rewrites=tuple(rewrites.values()))
        paths.append(path.relative_to(root).as_posix())
    return paths, whole


def next_journals(root: Path, plan: str) -> Iterator[Path]:
    numbers = (_parts(path)[1] for path in kept_journals(root, plan))
    first = max((int(number) for number in numbers if number.isdecimal()), default=0) + 1
    folder = journal_folder(root)
    return (folder / f"{plan}.{number:06}{_ENDING}" for number in count(first))


def as_rewrite(path: Path, journal: Journal) -> Rewrite:
    """A journal as one more file of a larger write."""
    return Rewrite(f"{JOURNALS}/{path.name}", None, FileState(_packed(journal), mode=_MODE))


def _packed(journal: Journal) -> bytes:
    return gzip.compress(msgspec.json.encode(journal), compresslevel=3)


def write_journal(path: Path, journal: Journal) -> None:
    if not (ignore := path.with_name(".gitignore")).exists():
        files.replace_file(ignore, b"*\n")
    files.replace_file(path, _packed(journal), mode=_MODE)


def read_journal(path: Path) -> Journal:
    try:
        journal = msgspec.json.decode(gzip.decompress(read_bytes(path)), type=Journal)
    except (msgspec.DecodeError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        remedy = "Check the stack against version control, then delete this file."
        raise InputError(f"this journal is damaged ({error})", file=path, remedy=remedy) from None
    if journal.format > FORMAT:
        raise InputError("this journal is from a newer Trimtab", file=path, remedy="Upgrade Trimtab.")
    return journal
