"""A file's bytes as text and back, without loss. Every position in a scan counts characters of this text."""

import codecs
import hashlib

_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# How far git itself looks for a zero byte.
_SNIFFED = 8000
_CONTROLS = bytes(range(32)).translate(None, b"\t\n\r")


def _codec(data: bytes) -> tuple[str, str]:
    if data[:2] in _WIDE and len(data) % 2 == 0:
        return _WIDE[data[:2]], "surrogatepass"
    return "utf-8", "surrogateescape"


def _ends_lines_in_cr(text: str) -> bool:
    return "\n" not in text and "\r" in text


def decode(data: bytes) -> str:
    """The text, with its byte-order mark, its line ends and even its invalid bytes kept.

    Only where every line ends in CR alone does each become LF, so that lines count as in an editor.
    """
    text = data.decode(*_codec(data))
    return text.replace("\r", "\n") if _ends_lines_in_cr(text) else text


def readable(data: bytes) -> str:
    """The text as it can be stored and shown, with a replacement character for each invalid byte."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return valid(decode(data))
    return text.replace("\r", "\n") if _ends_lines_in_cr(text) else text


def encode(text: str, like: bytes = b"") -> bytes:
    """Edited text in the encoding, and with the line ends, of the bytes that it came from."""
    if _ends_lines_in_cr(like.decode(*_codec(like))):
        text = text.replace("\n", "\r")
    return text.encode(*_codec(like))


def is_binary(data: bytes) -> bool:
    """Whether it has zero bytes, and more control characters than a slightly damaged text would."""
    if data.find(0, 0, _SNIFFED) < 0 or _codec(data)[0] != "utf-8":
        return False
    sample = data[:_SNIFFED]
    return len(sample) - len(sample.translate(None, _CONTROLS)) > len(sample) // 20


def digest(data: bytes | memoryview) -> str:
    """The id that git gives these bytes, so that a folder and a revision share cached work."""
    hashed = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    hashed.update(data)
    return hashed.hexdigest()


def valid(text: str) -> str:
    """The text with a replacement character for each invalid byte, so that it can be stored and shown."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return "".join("\ufffd" if "\ud800" <= character <= "\udfff" else character for character in text)
    return text
