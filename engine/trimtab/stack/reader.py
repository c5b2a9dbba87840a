"""Read a tree's files for one scan, and parse only what the cache has not seen."""

import errno
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import ScanCache, SearchedFile
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.matches.match import Role
from trimtab.stack.matches.vocabulary import Vocabulary
from trimtab.stack.model import FrontMatter, Skipped
from trimtab.stack.text import decode, digest, is_binary, valid
from trimtab.stack.trees import Tree
from trimtab.stack.walk import LEFT_OUT, FileList, Progress

if TYPE_CHECKING:
    from trimtab.stack.matches.finder import MatchFinder


_pack = msgspec.msgpack.Encoder().encode


class Reader:
    def __init__(
        self, tree: Tree, listing: FileList, rules: ScanRules, cache: ScanCache, progress: Progress
    ) -> None:
        self._tree, self._listing, self._rules, self._cache = tree, listing, rules, cache
        self._progress = progress
        self.digests: dict[str, str] = {}
        self.skipped: dict[str, Skipped] = {}
        self._last = "", b""
        self._done = 0
        self._changed_names: dict[str, Vocabulary] = {}

    @cached_property
    def _finder(self) -> "MatchFinder":
        from trimtab.stack.matches.finder import MatchFinder  # a scan from the cache never loads it

        return MatchFinder(self._rules)

    def front_matter(self, path: str) -> FrontMatter:
        self._progress(self._done, len(self._listing.files))
        version = self._digest(path)
        key = f"{version} {path.rpartition('.')[2]}"
        if version and key not in self._cache.front_matter and (text := self.text(path)) is not None:
            self._cache.front_matter[key] = read_front_matter(text, path, self._rules.limits)
        return self._cache.front_matter.get(key) or FrontMatter()

    def searched(self, path: str, role: Role, keyed: bool, vocabulary: Vocabulary) -> SearchedFile | None:
        """What the file holds; None if it cannot be read. `keyed` says whether its keys count."""
        self._done += 1
        self._progress(self._done, len(self._listing.files))
        version = self._digest(path)
        key = f"{version} {role} {keyed and path.rpartition('.')[2]}"
        known = self._cache.searched.get(key)
        if known and known.vocabulary == vocabulary.id:
            return known
        text = self.text(path) if version else None
        if text is None:
            return None
        self._cache.vocabularies[vocabulary.id] = vocabulary.names
        untouched = known is not None and self._lacks_changed_names(text, known.vocabulary, vocabulary)
        spans = [] if untouched else vocabulary.find(text)
        hits = digest(_pack(spans))
        if known and (untouched or known.hits == hits):
            known = msgspec.structs.replace(known, vocabulary=vocabulary.id)
        else:
            seen = self._finder.search(text, spans, self.front_matter(path) if keyed else FrontMatter(), role)
            prefixed = {(s.namespace, s.name, s.cue in ("call", "word")) for s in seen.found if s.namespace}
            known = SearchedFile(
                vocabulary.id, hits, _pack(seen), tuple(sorted(prefixed)), seen.successors, seen.cut_short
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
        data = self._bytes(path)
        return None if data is None else valid(decode(data))

    def _digest(self, path: str) -> str:
        if path not in self.digests and path not in self.skipped:
            if path.endswith(self._rules.skipped_endings):
                self.skipped[path] = Skipped(path, LEFT_OUT)
            elif known := self._listing.files[path].digest:
                self.digests[path] = known
            elif (data := self._bytes(path)) is not None:
                self.digests[path] = digest(data)
        return self.digests.get(path, "")

    def _bytes(self, path: str) -> bytes | None:
        if self._last[0] == path:
            return self._last[1]
        most = self._rules.limits.file_bytes
        try:
            data = self._tree.read(path, most)
        except OSError as failure:
            large = failure.errno == errno.EFBIG
            reason = f"larger than {most:,} bytes" if large else f"unreadable ({failure.strerror})"
        else:
            if not is_binary(data):
                self._last = path, data
                return data
            reason = "binary"
        self.digests.pop(path, None)
        self.skipped[path] = Skipped(path, reason)
        return None
