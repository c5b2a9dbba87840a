"""Comparing headings and words as people mean them: without case, accents, emphasis or punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f\ufe0e\ufe0f]")
BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """`Business_Value!` is `business value`. A text of symbols alone stays what it is."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(_WORD.findall(bare)) or bare.strip()


@lru_cache(maxsize=256)
def folded(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold, words))


def stem(text: str) -> str:
    """A folded heading without what stands in brackets."""
    return fold(BRACKETS.sub(" ", text).strip() or text)


def is_one_of(text: str, words: tuple[str, ...]) -> bool:
    return stem(text) in folded(words)


def mentions(text: str, words: tuple[str, ...]) -> bool:
    """Whether one of the words or phrases stands in the text, outside brackets."""
    padded = f" {stem(text)} "
    return any(f" {word} " in padded for word in folded(words))


def matching(name: str, choices: Iterable[str]) -> list[str]:
    """The choices that a typed name means: itself, else those equal but for case, else but for brackets."""
    known = list(choices)
    for simplify in (str.strip, str.casefold, fold, stem):
        if found := [choice for choice in known if simplify(choice) == simplify(name.strip())]:
            return found
    return []
