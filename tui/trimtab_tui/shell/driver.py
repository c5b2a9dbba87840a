"""Textual's POSIX driver, made to survive a slow link, stray bytes and a terminal that vanishes."""

import os
import select
import signal
import time
from codecs import getincrementaldecoder
from contextlib import suppress
from typing import IO, cast

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from trimtab_tui.shell.input_guard import InputGuard

_IDLE_SECONDS = 0.1
_WAITING_SECONDS = 0.02


class _Output:
    """The terminal's stream. Textual's writer would die on a closed one, and then quitting would hang."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def fileno(self) -> int:
        return self._stream.fileno()


class GuardedDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        if self._file is not None and not isinstance(self._file, _Output):
            self._file = cast("None", _Output(self._file))
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def _enable_mouse_support(self) -> None:
        # Clicks and the wheel only: a report for every movement would be traffic for nothing.
        self.write("\x1b[?1000h\x1b[?1006h")

    def run_input_thread(self) -> None:
        parser, guard = XTermParser(), InputGuard()
        decode = getincrementaldecoder(os.device_encoding(self.fileno) or "utf-8")("ignore").decode
        while not self.exit_event.is_set():
            data = self._read(_WAITING_SECONDS if guard.is_waiting else _IDLE_SECONDS)
            if data is None:
                os.kill(os.getpid(), signal.SIGHUP)
                return
            text = decode(guard.feed(data, time.monotonic()))
            if text == "\x1b":
                self.process_message(events.Key("escape", text))
            elif text:
                for event in parser.feed(text):
                    self.process_message(event)
            for event in parser.tick():
                self.process_message(event)

    def _read(self, seconds: float) -> bytes | None:
        """What arrives in time, or None at the end of the input."""
        try:
            if not select.select([self.fileno], [], [], seconds)[0]:
                return b""
            return os.read(self.fileno, 1 << 16) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None
