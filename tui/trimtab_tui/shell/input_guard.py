"""Mend a terminal's input before it is parsed, so that no stray byte is taken for a key."""

import re

_ESCAPE = b"\x1b"
# After a tmux reattach, mouse reports come in the old style: three raw bytes that need not be UTF-8.
_OLD_MOUSE = re.compile(rb"\x1b\[M(?:[\x00-\xff]{3})")
_UNFINISHED = re.compile(rb"\x1b(?:O|\[M[\x00-\xff]{0,2}|\[[0-?]*[ -/]*)?\Z")
# The rest of a key or a mouse report whose Escape has already been passed on.
_REST = re.compile(rb"\[(?:[A-DHFZ]|M[\x00-\xff]{3}|[<\d][\d;]*[A-DHFMm~u])|O[A-DHF]")
_PASTE = re.compile(rb"\x1b\[20([01])~")

_ESCAPE_SECONDS = 0.05
_SEQUENCE_SECONDS = 2.0


class InputGuard:
    """Holds back the start of an escape sequence that a slow link has split, until the rest comes."""

    def __init__(self) -> None:
        self._held = b""
        self._held_at = 0.0
        self._escape_at = -_SEQUENCE_SECONDS
        self._pasting = False

    def feed(self, data: bytes, now: float) -> bytes:
        """The bytes that can be parsed now. Call it with none, too, to let time pass."""
        if not data:
            return self._give_up(now)
        if now - self._escape_at < _SEQUENCE_SECONDS and not self._held and _REST.match(data):
            data = _ESCAPE + data
        self._escape_at = -_SEQUENCE_SECONDS
        data = _OLD_MOUSE.sub(b"", self._held + data)
        unfinished = _UNFINISHED.search(data)
        end = unfinished.start() if unfinished else len(data)
        self._held, self._held_at = data[end:], now
        for mark in _PASTE.findall(data):
            self._pasting = mark == b"0"
        return data[:end]

    def _give_up(self, now: float) -> bytes:
        is_key = self._held == _ESCAPE and not self._pasting
        if not self._held or now - self._held_at < (_ESCAPE_SECONDS if is_key else _SEQUENCE_SECONDS):
            return b""
        self._held = b""
        if is_key:
            self._escape_at = now
        return _ESCAPE if is_key else b""

    @property
    def is_waiting(self) -> bool:
        return bool(self._held)
