"""A program in a real pseudo-terminal, for tests and benchmarks."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

from tests.limits import HANG_SECONDS

TRIMTAB = (sys.executable, "-m", "trimtab_tui")


class Terminal:
    def __init__(self, *command, size=(80, 24), env=None, controlling=True):
        """Without a `controlling` terminal, closing it sends no SIGHUP."""
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.fd, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **(env or {})},
            start_new_session=True,
            preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if controlling else None,
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def receive(self, seconds):
        """The bytes that arrive first within this time, not yet drawn."""
        try:
            return os.read(self.fd, 1 << 16) if select.select([self.fd], [], [], seconds)[0] else b""
        except OSError:
            time.sleep(min(seconds, 0.01))
            return b""

    def draw(self, data):
        self.output += data
        self._stream.feed(data)

    def until(self, condition):
        deadline = time.monotonic() + HANG_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"it did not happen:\n{self.text}"
            if self.fd is None:
                time.sleep(0.02)
            else:
                self.draw(self.receive(0.02))

    def wait(self, text):
        self.until(lambda: text in self.text)

    def send(self, data):
        os.write(self.fd, data.encode() if isinstance(data, str) else data)

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def exit_code(self):
        self.until(lambda: self.process.poll() is not None)
        while self.fd is not None and (data := self.receive(0)):
            self.draw(data)
        return self.process.returncode
