"""Whether a text is English, so that the lack of an English phrase says something about it."""

import re
import unicodedata
from collections.abc import Callable

from trimtab.rules.schema.health import LanguageRules

# Names, paths and code are the same in every language.
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|(?<!\S)\S*?\w[-./_]\w\S*", re.DOTALL | re.ASCII)
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 2_000


def is_english(text: str, rules: LanguageRules, body: Callable[[], str] = str) -> bool:
    """A few words may have no mark of any language. Then the `body` that they stand above decides."""
    verdict = _verdict(text, rules)
    return _verdict(body(), rules) is not False if verdict is None else verdict


def _verdict(text: str, rules: LanguageRules) -> bool | None:
    text = unicodedata.normalize("NFC", text[:_SAMPLE])
    letters = (letter for letter in text if not letter.isascii() and letter.isalpha())
    if sum("LATIN" not in unicodedata.name(letter, "") for letter in letters) >= rules.other_letters:
        return False
    # An abbreviation in capitals, such as LA or DOS, is no word of another language.
    words = [word.lower() for word in _WORD.findall(_NOT_PROSE.sub(" ", text)) if not word.isupper()]
    english = sum(word in rules.english_words for word in words)
    other = sum(word in rules.other_words or (len(word) > 1 and not word.isascii()) for word in words)
    return other < rules.other_share * (english + other) if english or other else None
