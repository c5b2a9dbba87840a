"""Share a first scan's work with forked processes.

A helper only fills the cache. The scan itself then finds that work done, or does it if the helper
failed, so the result never depends on how the work was shared.
"""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from trimtab.rules.schema.stack import ScanLimits
from trimtab.stack.cache import LinkedFile, ScanCache, SearchedFile
from trimtab.stack.model import FrontMatter

Item = TypeVar("Item")
Result = TypeVar("Result")
_SHARES = 256  # each is a byte in a pipe
_Done = tuple[dict[str, str], dict[str, FrontMatter], dict[str, SearchedFile], dict[str, LinkedFile]]


def processes_for(files: int, limits: ScanLimits) -> int:
    """One, unless this is Linux and no other thread runs, for only then is a fork safe."""
    with suppress(OSError, AttributeError):
        if len(list(Path("/proc/self/task").iterdir())) == 1:
            cores = len(os.sched_getaffinity(0))
            return max(1, min(cores, limits.processes, files // limits.files_per_process))
    return 1


class ParallelWork:
    def __init__(self, processes: int, cache: ScanCache, digests: dict[str, str]) -> None:
        self.processes = processes
        self._tables: tuple[dict[str, Any], ...] = digests, cache.front_matter, cache.searched, cache.linked
        self._cache = cache

    def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], meanwhile: Callable[[], object] = bool
    ) -> list[Result]:
        """The result for each item, in order. `work` must be quick once its result is in the cache.

        `meanwhile` is called once the helpers have begun, before this process takes a share of its own.
        """
        # The first item loads and builds what all of them need, so that the helpers inherit it.
        own = {0: work(items[0])} if items else {}
        with ExitStack() as helpers:
            if self.processes > 1 and (untaken := _queue(helpers, len(items))):
                share = (items[index] for index in untaken)
                pipes = [self._start(helpers, work, share) for _ in range(1, self.processes)]
                meanwhile()
                own |= {index: work(items[index]) for index in untaken}
                for pipe in filter(None, pipes):
                    self._take_over(pipe.read())
        return [own[index] if index in own else work(item) for index, item in enumerate(items)]

    def _take_over(self, data: bytes) -> None:
        with suppress(msgspec.DecodeError):
            done: Sequence[Any] = msgspec.msgpack.decode(data, type=_Done)
            for table, entries in zip(self._tables, done, strict=True):
                table.update(entries)
            self._cache.changed = True

    def _start(
        self, helpers: ExitStack, work: Callable[[Item], object], items: Iterable[Item]
    ) -> IO[bytes] | None:
        """The pipe from a new helper, which ends with `helpers`; None if the system has none to spare."""
        try:
            ends = os.pipe()
            reading, writing = helpers.enter_context(os.fdopen(ends[0], "rb")), os.fdopen(ends[1], "wb")
            with writing:
                if not (helper := os.fork()):
                    self._help(work, items, reading, writing)
        except OSError:
            return None
        helpers.callback(_end, helper)
        return reading

    def _help(
        self, work: Callable[[Item], object], items: Iterable[Item], reading: IO[bytes], writing: IO[bytes]
    ) -> None:
        try:
            reading.close()  # or it would wait for ever to write, should the scan be killed
            known = [len(table) for table in self._tables]
            for item in items:
                work(item)
            new = [dict(islice(t.items(), n, None)) for t, n in zip(self._tables, known, strict=True)]
            writing.write(msgspec.msgpack.encode(new))
            writing.flush()
        finally:
            os._exit(0)  # whatever happens, it must not go on as a copy of the program


def _queue(helpers: ExitStack, items: int) -> Iterator[int] | None:
    """The indices after the first. Each goes to whichever process asks for more, so that none waits long."""
    try:
        reading, writing = os.pipe()
    except OSError:
        return None
    helpers.callback(os.close, reading)
    os.write(writing, bytes(range(_SHARES)))
    os.close(writing)
    shares = iter(lambda: os.read(reading, 1), b"")
    return (index for share in shares for index in range(share[0] + 1, items, _SHARES))


def _end(helper: int) -> None:
    with suppress(OSError):
        os.kill(helper, signal.SIGKILL)
        os.waitpid(helper, 0)
