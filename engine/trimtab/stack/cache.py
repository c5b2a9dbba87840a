"""Work that one scan can take over from another, keyed by the content of each file."""

import sys
from functools import cache
from pathlib import Path
from typing import Self

import msgspec

from trimtab import __version__
from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.model import FrontMatter, Reference
from trimtab.stack.pointers.targets import PointerContent
from trimtab.stack.resolve.usage import Usage
from trimtab.stack.text import digest

_DIGEST_LENGTH = len(digest(b""))


@cache
def _source() -> str:
    """A digest of the scanner's code, so that no change to it can leave a stale result in use."""
    return digest(b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))


class SearchedFile(msgspec.Struct, array_like=True):
    """One version of a file, searched for one set of names."""

    vocabulary: str
    hits: str
    """A digest of where the names stood. Other names that give the same hits give the same matches."""
    packed: bytes
    """Its `FileMatches`, which are unpacked only to link them anew."""
    prefixed: tuple[tuple[str, str, bool], ...]
    successors: tuple[str, ...]
    cut_short: bool
    programs: tuple[tuple[str, int], ...]
    """The paths that it runs directly, with their lines."""


class LinkedFile(msgspec.Struct, array_like=True):
    """One file's references, with digests of what they hang on."""

    content: str
    world: str
    words: str
    facts: str
    """Of all that goes by its `words`; nothing if any change at all may matter."""
    references: list[Reference]
    is_catalogue: bool
    usage: Usage


class ScanCache(msgspec.Struct):
    """Share one between scans. It holds no result that a changed file or changed rules would falsify."""

    rules: str = ""
    front_matter: dict[str, FrontMatter] = {}
    searched: dict[str, SearchedFile] = {}
    linked: dict[str, LinkedFile] = {}
    pointers: dict[str, PointerContent] = {}
    vocabularies: dict[str, frozenset[str]] = {}
    """The names that files were searched for, by `SearchedFile.vocabulary`."""
    changed: bool = False

    def prepare(self, rules: ScanRules) -> None:
        """Forget what was found under other rules, or by another version of the scanner."""
        fingerprint = digest(msgspec.msgpack.encode((__version__, sys.version, _source(), rules)))
        if fingerprint != self.rules:
            self.rules, self.front_matter, self.searched, self.linked = fingerprint, {}, {}, {}
            self.pointers = {}

    def keep_only(self, digests: dict[str, str]) -> None:
        """Drop what is not about these files, so that a stored cache does not grow for ever."""
        wanted = set(digests.values())
        self.front_matter = {k: v for k, v in self.front_matter.items() if k[:_DIGEST_LENGTH] in wanted}
        self.searched = {k: v for k, v in self.searched.items() if k[:_DIGEST_LENGTH] in wanted}
        self.pointers = {k: v for k, v in self.pointers.items() if k[:_DIGEST_LENGTH] in wanted}
        used = {file.vocabulary for file in self.searched.values()}
        self.vocabularies = {k: v for k, v in self.vocabularies.items() if k in used}
        self.linked = {path: linked for path, linked in self.linked.items() if path in digests}

    def to_bytes(self) -> bytes:
        body = msgspec.msgpack.encode(msgspec.structs.replace(self, changed=False))
        return digest(body).encode() + body

    @classmethod
    def from_bytes(cls, data: bytes) -> Self | None:
        """None if the bytes are damaged. A cache in another version's form is merely empty."""
        body = memoryview(data)[_DIGEST_LENGTH:]
        if digest(body).encode() != data[:_DIGEST_LENGTH]:
            return None
        try:
            return msgspec.msgpack.decode(body, type=cls)
        except (msgspec.DecodeError, RecursionError):
            return cls()
