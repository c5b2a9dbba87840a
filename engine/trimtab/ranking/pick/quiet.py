"""HiGHS prints lines of its own from C, whatever its options say. They would land in a screen or in JSON."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_STDOUT = 1


class _Redirection:
    """Shared by the threads that are solving: the first to come sets it up, and the last takes it down."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._saved: int | None = None
        self._c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._begin()
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._end()

    def _begin(self) -> None:
        self._c_library.fflush(None)
        with suppress(OSError):  # a process may have no standard output
            self._saved = os.dup(_STDOUT)
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), _STDOUT)

    def _end(self) -> None:
        # C holds back what it prints to a pipe, and would write it when the process ends.
        self._c_library.fflush(None)
        if self._saved is not None:
            os.dup2(self._saved, _STDOUT)
            os.close(self._saved)
            self._saved = None


without_stdout = _Redirection()
