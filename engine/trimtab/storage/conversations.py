"""What the hook remembers of a conversation, in the user's cache. Losing it starts the conversation anew."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from trimtab import __version__
from trimtab.errors import StorageError
from trimtab.hooks.arrivals import GitPosition
from trimtab.hooks.events import HookEvent
from trimtab.hooks.snapshots import Snapshot
from trimtab.hooks.watch import LAST_FOLDER, WatchList, file_name, hooks_folder, state_file
from trimtab.stack.cache import ScanCache
from trimtab.stack.model import Stack
from trimtab.storage.files import writing

_DAY = 24 * 3600


class ConversationState(msgspec.Struct, kw_only=True):
    baseline: Snapshot
    stack: Stack
    """The baseline's scan."""
    last: Snapshot
    """The files when they were last looked at, and their `stamps` then."""
    stamps: dict[str, int]
    git: GitPosition
    between_replies: bool = False
    own: set[str] = set()
    """Each state that the agent has left a file in. It stays the agent's, however it comes back."""
    faults: set[str] = set()
    """Those of the last look."""
    excused: set[str] = set()
    """The faults that came with someone else's work."""
    said: set[str] = set()
    version: str = __version__


class ConversationFiles:
    """One conversation's files about one stack, and those that all conversations share."""

    def __init__(self, event: HookEvent, root: str) -> None:
        self._event, self._root = event, root
        self._top = Path(hooks_folder())
        self._shared = self._top / "shared"
        self._scan = self._shared / f"{file_name(root)}.scan"

    def _own(self, ending: str) -> Path:
        return Path(state_file(self._event, self._root, ending))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Parallel tools give parallel events. filelock would take longer to load than a scan takes."""
        if not self._top.is_absolute():
            raise StorageError("there is no home folder", remedy="Set HOME or XDG_CACHE_HOME.")
        with writing(self._top):
            # It holds copies of the stack's files, so it is for this user's eyes alone.
            self._top.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (self._shared, self._own("lock").parent):
                folder.mkdir(exist_ok=True)
        with writing(self._top), self._own("lock").open("wb") as file:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def load(self) -> ConversationState | None:
        try:
            state = msgspec.msgpack.decode(self._own("state").read_bytes(), type=ConversationState)
        except (OSError, ValueError):
            return None
        return state if state.version == __version__ else None

    def count_attempt(self) -> int:
        """Note that a baseline is about to be taken, and give how often that has been tried in a row."""
        with self._own("attempts").open("ab") as file:
            file.write(b".")
            return file.tell()

    def save(self, state: ConversationState, watched: WatchList) -> None:
        _write(self._own("state"), msgspec.msgpack.encode(state))
        self._own("attempts").unlink(missing_ok=True)
        self.save_watch_list(watched)

    def save_watch_list(self, watched: WatchList) -> None:
        _write(self._own("json"), json.dumps(watched).encode())
        for folder in (self._event.folder, LAST_FOLDER):
            _write(Path(state_file(self._event, folder, "root")), os.fsencode(self._root))

    def blob(self, digest: str) -> bytes:
        return (self._shared / digest).read_bytes()

    def add_blobs(self, blobs: Mapping[str, bytes]) -> None:
        for digest, data in blobs.items():
            if not self.renew([digest]):
                _write(self._shared / digest, data)

    def renew(self, digests: Iterable[str]) -> bool:
        """Keep these blobs from being swept. False if one is gone."""
        try:
            for digest in digests:
                os.utime(f"{self._shared}/{digest}")
        except FileNotFoundError:
            return False
        return True

    def load_scan_cache(self) -> ScanCache:
        """Not the one that `scan` keeps, which also covers the files that speak for no asset."""
        with suppress(OSError):
            return ScanCache.from_bytes(self._scan.read_bytes()) or ScanCache()
        return ScanCache()

    def save_scan_cache(self, cache: ScanCache) -> None:
        if cache.changed:
            _write(self._scan, cache.to_bytes())

    def sweep(self, days: float) -> None:
        """Delete what no conversation has used for so long."""
        for path in (*self._top.iterdir(), *self._shared.iterdir()):
            with suppress(OSError):
                if path != self._shared and time.time() - path.stat().st_mtime > days * _DAY:
                    for file in path.iterdir() if path.is_dir() else ():
                        file.unlink()
                    (path.rmdir if path.is_dir() else path.unlink)()


def _write(path: Path, data: bytes | bytearray) -> None:
    """Whole or not at all, for readers that take no lock. A cache is not worth waiting for the disk."""
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    draft.write_bytes(data)
    draft.replace(path)
