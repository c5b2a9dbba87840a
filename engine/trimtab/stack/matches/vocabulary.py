"""Find every known name in a text in one pass, as whole words, the longest match winning."""

import re
from collections.abc import Iterable
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick

from trimtab.stack.matches.letters import continues
from trimtab.stack.text import digest


def _is_word(character: str) -> bool:
    return character.isalnum() or character in "-_"


# One byte for each character: a letter in lower case, and a space for whatever ends a word. A name
# between two spaces is then a whole word, and its place in the bytes is its place in the text.
_FOLD = bytes(ord(c.lower()) if _is_word(c) else 32 for c in map(chr, range(256)))
# An underscore at the edge of a word is emphasis; inside one, it is a part of the word.
_EMPHASIS = re.compile(rb"_(?:(?<= _)|(?= ))")
_BESIDE_A_HYPHEN = re.compile(rb"\?(?:(?<=-\?)|-)")


def _folded(text: str) -> bytes:
    narrow = f" {text} ".encode("latin-1", "replace")
    # Other scripts have become question marks. A hyphen beside one joins no name: `scout-агент`.
    if not text.isascii() and _BESIDE_A_HYPHEN.search(narrow):
        narrow = narrow.replace(b"-?", b" ?").replace(b"?-", b"? ")
    return _EMPHASIS.sub(b" ", narrow.translate(_FOLD))


class Vocabulary:
    """Names in lower case."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(name for name in names if any(map(str.isalnum, name)))
        self.id = digest("\n".join(sorted(self.names)).encode())
        self._searchers: tuple[BytesAhoCorasick, AhoCorasick | None] | None = None

    def _build(self) -> tuple[BytesAhoCorasick, AhoCorasick | None]:
        latin = [name for name in self.names if max(name) <= "\xff"]
        other = list(self.names.difference(latin))
        words = {_folded(name) for name in latin}
        return BytesAhoCorasick(list(words)), AhoCorasick(other) if other else None

    def find(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each name, in order."""
        latin, other = self._searchers = self._searchers or self._build()
        spans = [(start, end - 2) for _, start, end in latin.find_matches_as_indexes(_folded(text), True)]
        if not text.isascii():
            spans = [
                (start, end)
                for start, end in spans
                if text[max(0, start - 1) : end + 1].isascii() or not _has_latin_neighbour(text, start, end)
            ]
        if other and len(lower := text.lower()) == len(text):
            spans += [
                (start, end)
                for _, start, end in other.find_matches_as_indexes(lower, True)
                if _is_whole(lower, start, end)
            ]
        # By start, and the longest first. Two stable sorts are quicker than one with a computed key.
        spans.sort(reverse=True)
        spans.sort(key=itemgetter(0))
        found, reached = [], 0
        for span in spans:
            start, end = span
            if start >= reached and text[start:end].lower() in self.names:
                found.append(span)
                reached = end
        return found


def _is_whole(text: str, start: int, end: int) -> bool:
    before, after = text[start - 1 : start], text[end : end + 1]
    return not continues(before, text[start]) and not continues(after, text[end - 1])


def _has_latin_neighbour(text: str, start: int, end: int) -> bool:
    """Whether the word goes on with a letter that Latin-1 lacks, as `plan` does in the Turkish `planı`."""
    before, after = text[start - 1 : start], text[end : end + 1]
    return (before > "\xff" and continues(before, "a")) or (after > "\xff" and continues(after, "a"))
