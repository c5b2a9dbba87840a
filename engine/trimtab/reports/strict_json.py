"""A result as JSON: its fields in their declared order, and never NaN."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath

import msgspec

from trimtab.words import UNSAFE

_HARMLESS = bytes(range(0x20, 0x7F)).replace(b"#", b"")


def _plain(value: object) -> object:
    if isinstance(value, Fraction | Decimal):
        return float(value)
    if isinstance(value, str):  # a subclass
        return str(value)
    if isinstance(value, PurePath):
        return value.as_posix()
    if hasattr(value, "json_fields"):  # a result that builds its long lists only when asked
        return value.json_fields()
    if hasattr(value, "tolist"):  # a numpy array or number
        return value.tolist()
    raise NotImplementedError(f"{type(value).__name__} has no JSON form")


def to_json(result: object) -> str:
    """A result as strict JSON.

    Parameters
    ----------
    result
        What any of Trimtab's functions returned, or a part of it.

    Returns
    -------
    str
        Indented JSON, with the fields in their declared order. A number that is not finite becomes null.

    Raises
    ------
    NotImplementedError
        A value has no JSON form.
    """
    return _formatted(result).decode()


def _formatted(result: object) -> bytes:
    encoded = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number").encode(result)
    rest = encoded.translate(None, _HARMLESS).decode()  # far less to search than the text
    if "##" in rest:
        # A CI runner takes this for the start of a command, wherever in a line it stands.
        encoded = encoded.replace(b"##[", b"##\\u005b")
    if UNSAFE.search(rest):
        # JSON may carry C1 controls and direction overrides as they are, but a terminal obeys them.
        encoded = UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded.decode()).encode()
    return msgspec.json.format(encoded, indent=2)


def json_pieces(value: object, margin: str = "\n") -> Iterator[bytes]:
    """`to_json` in pieces. A result that builds its long lists when asked never has them all in memory."""
    inner = f"{margin}  "
    if hasattr(value, "json_fields"):
        brackets, parts = "{}", [(f'"{key}": ', part) for key, part in value.json_fields().items()]
    elif isinstance(value, list) and value and hasattr(value[0], "json_fields"):
        brackets, parts = "[]", [("", part) for part in value]
    else:
        yield _formatted(value) if margin == "\n" else _formatted(value).replace(b"\n", margin.encode())
        return
    for at, (label, part) in enumerate(parts):
        yield f"{',' if at else brackets[0]}{inner}{label}".encode()
        yield from json_pieces(part, inner)
    yield (margin + brackets[1]).encode()
