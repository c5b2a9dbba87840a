"""From bytes to text."""

import codecs
import re

from trimtab.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE = 4096
_FOREIGN = re.compile(r"[^\x00-\x7f]")
# A capital or a symbol inside a lower-case word is the sign of a wrong code page.
_GARBLED = re.compile(r"[a-z][À-ÞŽŠŒŸ†‡ˆ‰‹›ƒ„‚˜¤¦¨¬¯¸]|[†‡ˆ‰‹›ƒ‚˜][a-z]")


def decode(data: bytes, file: str, asked: str | None, fallbacks: tuple[str, ...]) -> tuple[str, list[str]]:
    """The text with `\\n` for every line end, and a note if the encoding was a guess."""
    notes = []
    named = asked or _announced(data)
    try:
        text = data.decode(named or "utf-8")
    except LookupError:
        remedy = "Give --encoding a name such as utf-8, cp1252 or shift_jis."
        raise InputError(f"there is no text encoding {named}", file=file, remedy=remedy) from None
    except ValueError as failure:
        guess = None if named else _best_fallback(data, fallbacks)
        if guess is None:
            place = f"line {data.count(10, 0, getattr(failure, 'start', 0)) + 1}"
            remedy = "Name its encoding with --encoding, or save it as UTF-8."
            cause = f"it is not {named or 'UTF-8'} text"
            raise InputError(cause, file=file, place=place, remedy=remedy) from None
        text = data.decode(guess)
        notes.append(f"The file is not UTF-8 and was read as {guess}; if names look wrong, use --encoding.")
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0\0" in text or text.count("\0") > text.count("\n"):
        remedy = "Give a CSV, TSV, Markdown or JSON file or a workbook, or name its encoding with --encoding."
        raise InputError("it is not text", file=file, remedy=remedy)
    if "\0" in text:
        notes.append("Dropped the NUL characters in the file.")
        text = text.replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), notes


def _announced(data: bytes) -> str | None:
    """The encoding that a byte-order mark names, or that every second byte being zero gives away."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    if odd.count(0) * 2 > len(odd) and not even.count(0):
        return "utf-16-le"
    if even.count(0) * 2 > len(even) and not odd.count(0):
        return "utf-16-be"
    return None


def _best_fallback(data: bytes, names: tuple[str, ...]) -> str | None:
    garbled = {}
    for name in names:
        try:
            text = data.decode(name)
        except ValueError:
            continue
        first = _FOREIGN.search(text)
        start = max(first.start() - 1, 0) if first else 0
        garbled[name] = len(_GARBLED.findall(text, start, start + _SAMPLE))
        if not garbled[name]:
            break
    return min(garbled, key=garbled.__getitem__, default=None)
