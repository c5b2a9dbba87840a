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


def find(phrases: tuple[str, ...], text: str) -> re.Match[str] | None:
    """The first place where the text has one of the phrases as whole words, in any case."""
    lower = text.lower()
    # Looking for a phrase's plain parts first is far quicker than trying its expression everywhere.
    likely = [
        pattern
        for parts, pattern in _compiled(phrases)
        if parts[0] in lower and all(map(lower.__contains__, parts))
    ]
    return min(filter(None, (pattern.search(text) for pattern in likely)), key=re.Match.start, default=None)


@lru_cache(maxsize=32)
def _compiled(phrases: tuple[str, ...]) -> list[tuple[list[str], re.Pattern[str]]]:
    return [
        (
            _PARTS.split(phrase.lower().strip("^ "))[::2],
            re.compile(_expression(phrase.strip()), re.IGNORECASE),
        )
        for phrase in phrases
        if phrase.replace("^", "").strip()
    ]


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
