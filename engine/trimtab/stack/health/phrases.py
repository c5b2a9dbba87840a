"""Find the phrases that a rule lists. They are plain words with a few wildcards, not expressions."""

import re
from functools import lru_cache

_PARTS = re.compile(r"( \.\.\. |\*|#|\s+)")
_WILDCARDS = {
    # A full stop inside a word, as in a file name, does not end the sentence.
    " ... ": r"\b(?:[^.!?;]|[.!?](?=\w)){0,200}?\b",
    "*": r"[\w.-]{0,60}",
    "#": r"\d",
}
_SENTENCE_START = r"(?:^|(?<=[.!?;:—–-]\s)|(?<=[(。]))"
_NOTHING = "(?!)"


@lru_cache(maxsize=32)
def pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """An expression for any of the phrases as whole words, in any case."""
    found = [_expression(phrase.strip()) for phrase in phrases if phrase.strip("^ ")]
    return re.compile("|".join(found) or _NOTHING, re.IGNORECASE)


def _expression(phrase: str) -> str:
    words = phrase.removeprefix("^").strip()
    parts = [
        _WILDCARDS.get(part) or (r"\s+" if part.isspace() else re.escape(part))
        for part in _PARTS.split(words)
    ]
    # Scripts that are written without spaces have no word edges to ask for.
    before = r"(?<!\w)" if words[0].isascii() else ""
    after = r"(?!\w)" if words[-1].isascii() else ""
    return (_SENTENCE_START if phrase.startswith("^") else before) + "".join(parts) + after
