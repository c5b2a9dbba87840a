"""Work in threads that only post their results back, and that never hold up quitting."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from trimtab.errors import CancelledError

Progress = Callable[[int, int], None]

_PROGRESS_SECONDS = 0.2
# A key may paint nothing, so a job waits for its frame no longer than this.
_HOLD_SECONDS = 0.1


@dataclass(eq=False)
class Job:
    """One piece of work, begun on one revision of the state."""

    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    revision: int
    counting: str = ""
    """What its progress is called in the top bar. Such a job can be cancelled with Escape."""
    writes: bool = False
    cancelled: threading.Event = field(default_factory=threading.Event)


class Jobs:
    """Runs one job a key at a time. A job for a later revision makes the earlier result stale."""

    def __init__(self, post: Callable[[Callable[[], object]], object], counted: Callable[[], None]) -> None:
        self._post = post
        self._counted = counted
        self._running: dict[Hashable, tuple[Job, threading.Thread]] = {}
        self._waiting: dict[Hashable, Job] = {}
        self._released = threading.Event()
        self.counts: dict[Job, tuple[int, int]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def hold(self) -> None:
        """Let new jobs wait for the next frame, which they would otherwise slow down. They begin held."""
        self._released.clear()

    def release(self) -> None:
        self._released.set()

    def is_running(self, key: Hashable) -> bool:
        return key in self._running

    def start(self, key: Hashable, job: Job) -> None:
        if key in self._running:
            self._waiting[key] = job
            if not self._running[key][0].writes:
                self._running[key][0].cancelled.set()
            return
        thread = threading.Thread(target=self._run, args=(key, job), daemon=True)
        self._running[key] = job, thread
        thread.start()

    def cancel_counted(self) -> bool:
        """Stop the long jobs that a person can see; whether there were any."""
        jobs = [job for job, _ in self._running.values() if job.counting and not job.writes]
        for job in jobs:
            job.cancelled.set()
        return bool(jobs)

    def close(self) -> None:
        """Cancel what only reads, and wait for what writes."""
        self.release()
        for job, thread in list(self._running.values()):
            if job.writes:
                thread.join()
            else:
                job.cancelled.set()

    def _run(self, key: Hashable, job: Job) -> None:
        self._released.wait(_HOLD_SECONDS)
        due = time.monotonic() + _PROGRESS_SECONDS

        def progress(done: int, total: int) -> None:
            nonlocal due
            if job.cancelled.is_set():
                raise CancelledError
            if job.counting and time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_SECONDS
                self._post(partial(self._count, job, done, total))

        outcome: Callable[[], object]
        try:
            outcome = partial(job.done, job.work(progress))
        except Exception as error:
            outcome = partial(job.failed, error)
        self._post(partial(self._finish, key, job, outcome))

    def _count(self, job: Job, done: int, total: int) -> None:
        self.counts[job] = done, total
        self._counted()

    def _finish(self, key: Hashable, job: Job, outcome: Callable[[], object]) -> object:
        del self._running[key]
        if self.counts.pop(job, None):
            self._counted()
        later = self._waiting.pop(key, None)
        if later:
            self.start(key, later)
        is_stale = later is not None and later.revision >= job.revision and not job.writes
        return None if is_stale else outcome()
