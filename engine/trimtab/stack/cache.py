"""Work that one scan can take over from another, keyed by the content of each file."""

from typing import Self

import msgspec

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache_format import DIGEST_LENGTH, fingerprint, from_bytes, to_bytes
from trimtab.stack.model import FrontMatter, Reference
from trimtab.stack.pointers.targets import PointerContent
from trimtab.stack.resolve.usage import Usage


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
        if (current := fingerprint(rules)) != self.rules:
            self.rules, self.front_matter, self.searched, self.linked = current, {}, {}, {}
            self.pointers = {}

    def keep_only(self, digests: dict[str, str]) -> None:
        """Drop what is not about these files, so that a stored cache does not grow for ever."""
        wanted = set(digests.values())
        self.front_matter = {k: v for k, v in self.front_matter.items() if k[:DIGEST_LENGTH] in wanted}
        self.searched = {k: v for k, v in self.searched.items() if k[:DIGEST_LENGTH] in wanted}
        self.pointers = {k: v for k, v in self.pointers.items() if k[:DIGEST_LENGTH] in wanted}
        used = {file.vocabulary for file in self.searched.values()}
        self.vocabularies = {k: v for k, v in self.vocabularies.items() if k in used}
        self.linked = {path: linked for path, linked in self.linked.items() if path in digests}

    def to_bytes(self) -> bytearray:
        return to_bytes(msgspec.structs.replace(self, changed=False))

    @classmethod
    def from_bytes(cls, data: bytes | bytearray) -> Self | None:
        return from_bytes(data, cls)
