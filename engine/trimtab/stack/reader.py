"""Read a tree's files for one scan, and parse only what the cache has not seen.

A file may be written at any moment, so a result is stored under the digest of the bytes that gave it.
"""

import errno
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import ScanCache, SearchedFile
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.matches.match import Role
from trimtab.stack.matches.programs import programs_in
from trimtab.stack.matches.vocabulary import Vocabulary
from trimtab.stack.model import FrontMatter, Skipped
from trimtab.stack.text import digest, is_binary, readable
from trimtab.stack.trees import BINARY, Tree
from trimtab.stack.walk import LEFT_OUT, FileList, Progress

if TYPE_CHECKING:
    from trimtab.stack.matches.finder import MatchFinder


_pack = msgspec.msgpack.Encoder().encode


class _FileVersion(NamedTuple):
    digest: str
    data: bytes

    @property
    def text(self) -> str:
        return readable(self.data)


class Reader:
    def __init__(
        self, tree: Tree, listing: FileList, rules: ScanRules, cache: ScanCache, progress: Progress
    ) -> None:
        self._tree, self._listing, self._rules, self._cache = tree, listing, rules, cache
        self._progress = progress
        self.digests: dict[str, str] = {}
        self.skipped: dict[str, Skipped] = {}
        self._held: dict[str, _FileVersion | None] = {}
        """Files that several steps read, so that all of them see one version."""
        self._searched: set[str] = set()
        self._done = 0
        self._changed_names: dict[str, Vocabulary] = {}

    @cached_property
    def finder(self) -> "MatchFinder":
        from trimtab.stack.matches.finder import MatchFinder  # a scan from the cache never loads it

        return MatchFinder(self._rules)

    def front_matter(self, path: str) -> FrontMatter:
        self._progress(self._done, len(self._listing.files))
        listed = self._listing.files[path].digest
        if known := self._cache.front_matter.get(f"{listed} {_ending(path)}"):
            self.digests.setdefault(path, listed)
            return known
        version = self._hold(path)
        return self._parsed(path, version) if version else FrontMatter()

    def _parsed(self, path: str, version: _FileVersion) -> FrontMatter:
        key = f"{version.digest} {_ending(path)}"
        if key not in self._cache.front_matter:
            self._cache.front_matter[key] = read_front_matter(version.text, path, self._rules.limits)
            self._cache.changed = True
        return self._cache.front_matter[key]

    def searched(self, path: str, role: Role, keyed: bool, vocabulary: Vocabulary) -> SearchedFile | None:
        """What the file holds; None if it cannot be read. `keyed` says whether its keys count."""
        self._done += 1
        self._progress(self._done, len(self._listing.files))
        self._searched.add(path)
        how = f"{role} {keyed and _ending(path)}"
        # A digest from the tree or from a forked process may find a result, but never names a new one.
        expected = self.digests.get(path) or self._listing.files[path].digest
        known = self._cache.searched.get(f"{expected} {how}")
        if known and known.vocabulary == vocabulary.id and not path.endswith(self._rules.skipped_endings):
            self.digests[path] = expected
            return known
        version = self._held[path] if path in self._held else self._read(path)
        if version is None:
            self.digests.pop(path, None)
            return None
        self.digests[path], key = version.digest, f"{version.digest} {how}"
        known = self._cache.searched.get(key)
        if known and known.vocabulary == vocabulary.id:
            return known
        text = version.text
        self._cache.vocabularies[vocabulary.id] = vocabulary.names
        untouched = known is not None and self._lacks_changed_names(text, known.vocabulary, vocabulary)
        spans = [] if untouched else vocabulary.find(text)
        hits = digest(_pack(spans))
        if known and (untouched or known.hits == hits):
            known = msgspec.structs.replace(known, vocabulary=vocabulary.id)
        else:
            front = self._parsed(path, version) if keyed else FrontMatter()
            seen = self.finder.search(text, spans, front, role)
            prefixed = {(s.namespace, s.name, s.cue in ("call", "word")) for s in seen.found if s.namespace}
            known = SearchedFile(
                vocabulary.id,
                hits,
                _pack(seen),
                tuple(sorted(prefixed)),
                seen.successors,
                seen.cut_short,
                programs_in(text, self._rules) if keyed and role == "prose" else (),
            )
        self._cache.searched[key], self._cache.changed = known, True
        return known

    def _lacks_changed_names(self, text: str, earlier: str, vocabulary: Vocabulary) -> bool:
        """Searching for the few names that came or went is quicker than searching for all."""
        if earlier not in self._cache.vocabularies:
            return False
        if earlier not in self._changed_names:
            self._changed_names[earlier] = Vocabulary(self._cache.vocabularies[earlier] ^ vocabulary.names)
        return not self._changed_names[earlier].find(text)

    def text(self, path: str) -> str | None:
        version = self._hold(path)
        return version.text if version else None

    def _hold(self, path: str) -> _FileVersion | None:
        if path not in self._held:
            self._held[path] = version = self._read(path)
            # Once a file is searched, its digest stands for the version that its references are in.
            if version and path not in self._searched:
                self.digests[path] = version.digest
        return self._held[path]

    def _read(self, path: str) -> _FileVersion | None:
        if path.endswith(self._rules.skipped_endings):
            self.skipped[path] = Skipped(path, LEFT_OUT)
            return None
        if self._listing.files[path].binary:
            self.skipped[path] = Skipped(path, BINARY)
            return None
        most = self._rules.limits.file_bytes
        try:
            data = self._tree.read(path, most)
        except OSError as failure:
            large = failure.errno == errno.EFBIG
            reason = f"larger than {most:,} bytes" if large else f"unreadable ({failure.strerror})"
        else:
            if not is_binary(data):
                return _FileVersion(digest(data), data)
            reason = BINARY
        self.skipped[path] = Skipped(path, reason)
        return None


def _ending(path: str) -> str:
    return path.rpartition(".")[2]
