"""From digits to a number, whichever marks separate its decimals and its thousands."""

import math
import re
import unicodedata
from collections.abc import Iterable

from trimtab.tables.options import DecimalMark

_SPACES = " '’_\u00a0\u202f\u2009"
DIGITS = rf"[-+−–]?(?:\d{{1,3}}(?:[{_SPACES}]\d{{3}})+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)(?:[eE][-+]?\d+)?"
_DIGITS = re.compile(DIGITS)
_PLAIN = str.maketrans("−–", "--", _SPACES)
_EITHER = re.compile(r"[-+−–]?[1-9]\d{0,2}[.,]\d{3}")
_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?"),
    "comma": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?(?:[eE][-+]?\d+)?"),
}
_RATIO = re.compile(rf"({DIGITS})\s*(?:[/:⁄÷]\s*({DIGITS})|(%))?")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_LONGEST = 400


def narrow(text: str) -> str:
    """Full-width digits and signs as the usual ones, and a lone ⅓ as 1⁄3."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text) if len(text) == 1 else text.translate(_FULL_WIDTH)


def value_of(digits: str, mark: DecimalMark) -> float | None:
    """The number, if it is finite. `mark` decides only what could be read both ways, such as 1,200."""
    if len(digits) > _LONGEST:
        return None
    plain = digits.translate(_PLAIN)
    for tried in (mark, *_FORMS):
        if _FORMS[tried].fullmatch(plain):
            bare = plain.replace(",", "") if tried == "point" else plain.replace(".", "").replace(",", ".")
            value = float(bare)
            return value if math.isfinite(value) else None
    return None


def parse_number(text: str, mark: DecimalMark = "point") -> float | None:
    """A cell that is a number and nothing else: `0,4`, `1,200`, `40%`, `1/3`, `⅓` or `3:1`."""
    if len(text) > _LONGEST:
        return None
    text = narrow(text)
    found = _RATIO.fullmatch(text.strip().strip("*").lstrip("'=").strip())
    if not found:
        return None
    above = value_of(found[1], mark)
    below = 100 if found[3] else value_of(found[2], mark) if found[2] else 1
    return above / below if above is not None and below and math.isfinite(above / below) else None


def marks_shown(cells: Iterable[str]) -> tuple[set[DecimalMark], list[str]]:
    """The decimal marks that these cells prove, and the cells that could be read both ways."""
    shown: set[DecimalMark] = set()
    either = []
    for cell in cells:
        if ("." in cell or "," in cell) and (found := _DIGITS.search(cell[:_LONGEST])):
            if _EITHER.fullmatch(found[0]):
                either.append(cell)
                continue
            plain = found[0].translate(_PLAIN)
            fitting = [mark for mark, form in _FORMS.items() if form.fullmatch(plain)]
            shown.update(fitting if len(fitting) == 1 else ())
    return shown, either
