"""From bytes to text."""

from trimtab.errors import InputError
from trimtab.tables.formats.registry import READ_TITLES

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


def decode(data: bytes, file: str, asked: str | None, code_pages: tuple[str, ...]) -> tuple[str, list[str]]:
    """The text with `\\n` for every line end, and a note if it was taken to be in one of the code pages."""
    encoding = asked or _detected(data, code_pages)
    try:
        text = data.decode(encoding)
    except LookupError:
        remedy = "Give --encoding a name such as utf-8, cp1252 or shift_jis."
        raise InputError(f"there is no text encoding {encoding}", file=file, remedy=remedy) from None
    except ValueError as failure:
        place = f"line {data.count(10, 0, getattr(failure, 'start', 0)) + 1}"
        remedy = "Name its encoding with --encoding, or save it as UTF-8."
        raise InputError(f"it is not {encoding} text", file=file, place=place, remedy=remedy) from None
    notes = []
    if not asked and encoding.lower() not in _UNICODE and not text.isascii():
        notes.append(
            f"The file is not UTF-8 and was read as {encoding}; if names look wrong, use --encoding."
        )
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0\0" in text or text.count("\0") > text.count("\n"):
        remedy = f"Give a {READ_TITLES}, or name its encoding with --encoding."
        raise InputError("it is not text", file=file, remedy=remedy)
    if "\0" in text:
        notes.append("Dropped the NUL characters in the file.")
        text = text.replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), notes


def _detected(data: bytes, code_pages: tuple[str, ...]) -> str:
    import chardet
    from chardet.registry import lookup_encoding

    # chardet answers with its own names, and some are wider: its shift_jis_2004 has ¥ for a backslash.
    names: dict[str | None, str] = {
        lookup_encoding(name.replace("_", "-")): name for name in reversed(code_pages)
    }
    names |= {name: name for name in _UNICODE}
    # It has no answer for what looks binary, and text does if it starts with BM or holds control characters.
    names[None] = names["ascii"] = names["utf-8"] = "UTF-8"
    found = chardet.detect(
        data,
        # Left to itself it reads only the start, and would miss a late accent.
        max_bytes=len(data) or 1,
        include_encodings=filter(None, names),
        no_match_encoding="utf-8",
        compat_names=False,
        prefer_superset=False,
    )
    return names[found["encoding"]]
