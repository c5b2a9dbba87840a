"""Whether a text is English, so that the lack of an English phrase says something about it."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from trimtab.rules.schema.health import LanguageRules

# Names, paths and code are the same in every language.
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|(?<!\S)\S*?\w[-./_]\w\S*", re.DOTALL | re.ASCII)
_WORD = re.compile(r"[^\W\d_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f\ufe0f]")
_SAMPLE = 2_000


def is_english(text: str, rules: LanguageRules, body: Callable[[], str] = str) -> bool:
    """A few words may have no sure mark of any language. Then the `body` that they stand above decides."""
    verdict = _verdict(text, rules)
    return _verdict(body(), rules) is not False if verdict is None else verdict


def _verdict(text: str, rules: LanguageRules) -> bool | None:
    """It takes marks of English to be English, since no list holds the words of every other language."""
    text = unicodedata.normalize("NFC", text[:_SAMPLE])
    letters = (letter for letter in _NOT_ASCII.findall(text) if unicodedata.category(letter)[0] in "LM")
    if sum("LATIN" not in unicodedata.name(letter, "") for letter in letters) >= rules.other_letters:
        return False
    # An abbreviation in capitals, such as LA or DOS, is no word of another language.
    written = [word for word in _WORD.findall(_NOT_PROSE.sub(" ", text)) if not word.isupper()]
    words = [word.lower() for word in written]
    own, shared, foreign = map(_as_set, (rules.english_words, rules.shared_words, rules.other_words))
    english, either = sum(word in own for word in words), sum(word in shared for word in words)
    other = sum(word in foreign or (len(word) > 1 and not word.isascii()) for word in words)
    if other and other >= rules.other_share * (english + either + other):
        return False
    if english and english >= rules.english_share * len(words):
        return True
    hints = english + either + sum(word.endswith(rules.english_endings) for word in words)
    common = len(words) - sum(word[0].isupper() for word in written[1:])  # a name is in no language
    return None if common < rules.fewest_words or hints >= rules.ending_share * common else False


@lru_cache(maxsize=8)
def _as_set(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(words)
