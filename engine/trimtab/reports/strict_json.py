"""A result as JSON: its fields in their declared order, and never NaN."""

from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath

import msgspec

from trimtab.wording import UNSAFE


def _plain(value: object) -> object:
    if isinstance(value, Fraction | Decimal):
        return float(value)
    if isinstance(value, PurePath):
        return value.as_posix()
    if hasattr(value, "json_fields"):  # a result that builds its long lists only when asked
        return value.json_fields()
    if hasattr(value, "tolist"):  # a numpy array or number
        return value.tolist()
    raise NotImplementedError(f"{type(value).__name__} has no JSON form")


def to_json(result: object) -> str:
    """The result's JSON. A number that is not finite becomes null."""
    encoded = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number").encode(result)
    text = msgspec.json.format(encoded, indent=2).decode()
    # JSON may carry C1 controls and direction overrides as they are, but a terminal obeys them.
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
