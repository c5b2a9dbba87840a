"""Cached work as bytes with a checksum, and the fingerprint of what it was found with."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from trimtab import __version__
from trimtab.stack.text import digest

T = TypeVar("T", bound=msgspec.Struct)
DIGEST_LENGTH = len(digest(b""))


@cache
def _source() -> str:
    """A digest of the scanner's code, so that no change to it can leave a stale result in use."""
    package = Path(__file__).parents[1]
    files = [f"{package}/words.py", f"{package}/rules/model.py"]
    for folder, inner, names in os.walk(package / "stack"):
        inner[:] = set(inner) - {"__pycache__"}
        files += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    return digest(b"".join(Path(file).read_bytes() for file in sorted(files)))


def fingerprint(*settings: object) -> str:
    return digest(msgspec.msgpack.encode((__version__, sys.version, _source(), settings)))


def to_bytes(record: msgspec.Struct) -> bytearray:
    data = bytearray()
    msgspec.msgpack.Encoder().encode_into(record, data, DIGEST_LENGTH)
    data[:DIGEST_LENGTH] = digest(memoryview(data)[DIGEST_LENGTH:]).encode()
    return data


def from_bytes(data: bytes | bytearray, kind: type[T]) -> T | None:
    """None if the bytes are damaged. A record in another version's form is merely empty."""
    body = memoryview(data)[DIGEST_LENGTH:]
    if digest(body).encode() != data[:DIGEST_LENGTH]:
        return None
    try:
        return msgspec.msgpack.decode(body, type=kind)
    except (msgspec.DecodeError, RecursionError):
        return kind()
