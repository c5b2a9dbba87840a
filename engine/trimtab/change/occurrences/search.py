"""Find words in a tree's text files and links. It knows nothing of cues, and uses no cache."""

import errno
import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ahocorasick_rs import BytesAhoCorasick

from trimtab.rules import Rules
from trimtab.stack import text
from trimtab.stack.matches.wordlists import any_of
from trimtab.stack.trees import Tree, entry_at
from trimtab.stack.walk import walk

Span = tuple[int, int]

_ESCAPES = ("\\n", "\\t")


def lowered(content: str) -> str:
    """In lower case, with every character at its position: only a dotted capital I would become two."""
    return content.replace("\u0130", "i").lower()


def _ascii_lowered(content: str) -> str:
    """Enough to find ASCII words, and much faster on a text with even one other character."""
    return content.replace("\u0130", "i").encode("ascii", "replace").lower().decode()


class WordFinder:
    """Finds whole words in any letter case. One that is a part of a `longer` word is none."""

    def __init__(self, words: Collection[str], rules: Rules, longer: Iterable[str] = ()) -> None:
        self.words = set(map(lowered, words))
        holding = [word for word in map(lowered, longer) if any(own in word for own in self.words)]
        self._patterns = [re.compile(re.escape(word)) for word in sorted({*self.words, *holding})]
        is_ascii = all(map(str.isascii, (*self.words, *holding)))
        self._lowered = _ascii_lowered if is_ascii else lowered
        endings = any_of(ending.lstrip(".") for ending in rules.occurrences.file_endings)
        self.file_ending = re.compile(rf"(?:\.[a-z]+){{0,2}}?\.(?:{endings})(?![a-z0-9_]|\.[a-z0-9])", re.I)

    def spans(self, content: str) -> list[Span]:
        folded = self._lowered(content) if self.words else ""
        whole = [
            found.span()
            for pattern in self._patterns
            for found in pattern.finditer(folded)
            if self._is_whole(content, *found.span())
        ]
        spans, covered = [], 0
        for start, end in sorted(whole, key=lambda span: (span[0], -span[1])):
            if start >= covered:
                covered = end
                if folded[start:end] in self.words:
                    spans.append((start, end))
        return spans

    def _is_whole(self, content: str, start: int, end: int) -> bool:
        word, before = content[start:end], content[max(0, start - 2) : start]
        if before not in _ESCAPES and _goes_on(before[::-1], word):
            return False
        return not _goes_on(content[end : end + 2], word[::-1]) or bool(self.file_ending.match(content, end))


def _goes_on(outward: str, inward: str) -> bool:
    """Whether the characters beside a word make it a longer one. Both texts begin at the word's edge."""
    neighbour = outward[1:] if outward[:1] in ("-", ".") else outward[:1]
    if not neighbour:
        return False
    if neighbour == "_" or neighbour.isdigit() or unicodedata.combining(neighbour):
        return True
    letter = next(filter(str.isalpha, inward), "a")
    return neighbour.isalpha() and _script(neighbour) == _script(letter)


def _script(letter: str) -> str:
    return "LATIN" if letter.isascii() else re.split("[ -]", unicodedata.name(letter, ""))[0]


@dataclass(frozen=True)
class FileHits:
    """A file's text, or a link's target, with where the words stand in it."""

    content: str
    spans: list[Span]
    is_link: bool = False


@dataclass
class SearchResult:
    files: dict[str, FileHits] = field(default_factory=dict)
    """Only those that hold a word."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """Each file or folder that could not be searched, with the cause."""
    paths: list[str] = field(default_factory=list)
    """All that was looked at."""


def search_tree(tree: Tree, finders: Sequence[WordFinder], rules: Rules) -> list[SearchResult]:
    """For each finder, search all that git does not ignore, and the hosts' local settings."""
    listing = walk(tree, rules.scan, (), lambda done, total: None)
    # A broken link is among what the walk skips.
    links = [s.path for s in listing.skipped if s.reason.startswith("a link")]
    personal = (path for row in rules.scan.pointers.files.values() if row.personal for path in row.paths)
    names = (*rules.occurrences.local_files, *personal)
    unreadable = {s.path: s.reason for s in listing.skipped if s.reason.startswith("unreadable")}
    local = [
        posixpath.join(folder, name)
        for folder in listing.folders - unreadable.keys()
        for name in names
        if name.partition("/")[0] in tree.children(folder)
        if entry_at(tree, posixpath.join(folder, name))
    ]
    paths = sorted({*listing.files, *listing.links, *links, *local})
    results = [SearchResult({}, unreadable, paths) for _ in finders]
    wanted = [(word, at) for at, finder in enumerate(finders) for word in finder.words if word]
    words = BytesAhoCorasick([word.encode(errors="replace") for word, _ in wanted])
    for path, content, is_link in _texts(tree, SearchResult({}, unreadable, paths), rules):
        chosen = {0}
        if len(finders) != 1:
            found = words.find_matches_as_indexes(lowered(content).encode(errors="replace"), overlapping=True)
            chosen = {wanted[index][1] for index, _, _ in found}
        for at in chosen:
            if spans := finders[at].spans(content):
                results[at].files[path] = FileHits(content, spans, is_link)
    return results


def search_paths(tree: Tree, paths: Iterable[str], finder: WordFinder, rules: Rules) -> SearchResult:
    result = SearchResult(paths=sorted(paths))
    for path, content, is_link in _texts(tree, result, rules):
        if spans := finder.spans(content):
            result.files[path] = FileHits(content, spans, is_link)
    return result


def _texts(tree: Tree, result: SearchResult, rules: Rules) -> Iterator[tuple[str, str, bool]]:
    most = rules.occurrences.file_bytes
    for path in result.paths:
        entry = entry_at(tree, path)
        try:
            if entry and entry.kind == "link":
                yield path, tree.link(path), True
            elif entry and entry.kind == "file" and not path.endswith(rules.occurrences.binary_endings):
                data = tree.read(path, most)
                if not text.is_binary(data):
                    yield path, text.decode(data), False
        except OSError as failure:
            large = f"larger than occurrences.file_bytes, {most:,}"
            cause = large if failure.errno == errno.EFBIG else f"unreadable ({failure.strerror})"
            result.unreadable[path] = cause
