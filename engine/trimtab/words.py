"""How names, counts and numbers are put into sentences."""

import re
from collections.abc import Iterable, Sequence

# Control characters but for the tab and the line feed, direction overrides, and lone surrogates.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"[ ]*[\t\r\n][ \t\r\n]*")
_LOG_COMMAND = re.compile(r"^(\s*:)(?=:)|(##)(?=\[|vso\[)", re.MULTILINE)
_CONTROL_PICTURES = 0x2400

REPORT_SIGNATURE = "Written by Trimtab"
"""How the last line of every report begins. It lies within the last `REPORT_ENDING` characters."""
REPORT_ENDING = 120


def harmless(text: str) -> str:
    """The text with every character that could steer a terminal replaced by a visible one."""
    return UNSAFE.sub(
        lambda match: chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd",
        text.replace("\r\n", "\n"),
    )


def ends_as_report(text: str) -> bool:
    return REPORT_SIGNATURE in text[-REPORT_ENDING:]


def one_line(text: str) -> str:
    """Harmless text without tabs or line breaks, for a cell or a title."""
    return text if text.isprintable() else harmless(_BREAKS.sub(" ", text))


def log_safe(text: str) -> str:
    """Text that a CI runner cannot take for one of its own commands, such as `::error::`."""
    return _LOG_COMMAND.sub(r"\1\2\\", text)


def capitalized(text: str) -> str:
    """With a capital first letter. `str.capitalize` would also lower the names that follow."""
    return text[:1].upper() + text[1:]


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 gap`, `1,200 gaps`, `2 criteria`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(words: Sequence[str], *, last: str = "and", most: int | None = None) -> str:
    """`a, b and c`; with `most`, the rest become `and 4 more`."""
    if most is not None and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(word: str) -> str:
    """A flag's value as it can be typed into any shell."""
    if re.fullmatch(r"[\w./:@%+=,-]+", word):
        return word
    return "'" + word.replace("'", "'\\''") + "'" if re.search(r'["$`!]', word) else f'"{word}"'


def figure(value: float) -> str:
    """A number as a person would type it: no trailing zeros and no rounding noise."""
    return f"{value + 0.0:.12g}"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a mistyped word most likely meant, if any is close."""
    from difflib import get_close_matches  # loading it would slow --help

    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), folded, n=1)
    return folded[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The way out after an unknown name: the nearest choice, or else the choices."""
    known = list(choices)
    if close := nearest(word, known):
        return f"Did you mean {close}?"
    return f"Use {listing(known, last='or', most=12)}." if known else ""
