"""Where a word ends, in any writing system."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from trimtab.stack.matches.match import BEFORE

LATIN = r"A-Za-z0-9_\xc0-\xd6\xd8-\xf6\xf8-\u024f\u1e00-\u1eff"
"""For a pattern's character class: what a word in Latin letters consists of."""

_FIRST_WORD = re.compile(r"[A-Z]*")


@lru_cache(maxsize=1 << 13)
def script_of(character: str) -> str:
    """LATIN, CYRILLIC, HANGUL, KATAKANA, CJK and so on; nothing for what is no letter."""
    found = _FIRST_WORD.match(unicodedata.name(character, "")) if character.isalpha() else None
    return found[0] if found else ""


def is_syllabic(character: str) -> bool:
    """Whether it is a whole syllable. Such scripts join particles or the next word without a space."""
    return character.isalpha() and unicodedata.east_asian_width(character) == "W"


def continues(neighbour: str, edge: str) -> bool:
    """Whether the word that has the letter `edge` at one end goes on into its neighbour."""
    if not neighbour.isalpha():
        return (neighbour.isalnum() or neighbour in ("-", "_")) and not is_syllabic(edge)
    return script_of(neighbour) == (script_of(edge) or "LATIN") and not is_syllabic(edge)


def first_word(text: str) -> str:
    """The letters that a text begins with, up to the first change of script."""
    return text if text.isascii() and text.isalpha() else "".join(next(groupby(text, script_of))[1])


@lru_cache(maxsize=1 << 12)
def stem_of(word: str, side: str, letters: int, syllables: int) -> str:
    """What the inflected forms of a word share. Without spaces, that is the end nearest to the name."""
    if not is_syllabic(word[0]):
        return word[:letters]
    return word[-syllables:] if side == BEFORE and script_of(word[0]) != "HANGUL" else word[:syllables]
