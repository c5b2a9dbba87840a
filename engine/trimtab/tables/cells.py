"""The forms that a score takes in a cell: `1,200`, `80%`, `3x`, `4/5`, `7 (14.0)`, `★★★☆☆`, `High`, `3-5`."""

import math
import re
from collections.abc import Iterable
from unicodedata import category

import msgspec

from trimtab.rules.schema.tables import TableRules
from trimtab.tables.normalize import fold, folded
from trimtab.tables.numbers import DIGITS, narrow, value_of
from trimtab.tables.options import DecimalMark

_LONGEST = 2000
_ORNAMENTS = " \t*`'←→\ufe0f"
_CURRENCY = "[$€£¥₹]"
_REMARK = re.compile(r"\s?[(\[（]|\s[-–—]\s(?!\s*\d)|[:,;]\s(?!\s*\d)|\s?[—\n]")
_NUMBER = re.compile(
    rf"[~≈=]?\s?(?P<sign>-(?={_CURRENCY}))?(?P<currency>{_CURRENCY}|(?:USD|EUR|GBP|CHF)\s|[x×])?\s?"
    rf"(?P<digits>{DIGITS})(?:\s?(?:/|out of|of)\s?(?P<top>{DIGITS}))?"
    rf"(?P<space>\s*)(?P<unit>[%％×]|{_CURRENCY}|/?[^\W\d_](?:[^\W\d_]|[-/. ]){{0,30}})?"
)
_WORKED = re.compile(rf"({DIGITS})\s?[×x*·]\s?({DIGITS})%?\s?=\s?\**{DIGITS}\**")
_NEAR = re.compile(r"(?i)[-+<>~≤≥]?(?:\d.{0,11}|nan|inf|infinity|∞)|#[A-Z/0]{3,6}[!?]?|[a-z]\d")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}[- ]?[QHW]\d")
_BETWEEN = re.compile(r"(?<=\S)\s?(?:\.{2,3}|…|[-–—~～]|\bto\b)\s?(?=\S)")
_LONGEST_RANGE = 60
_OUTLINE_NUMBER = re.compile(r"\d+-\d+")
"""Beside 1-1, the cell 1-2 numbers a row."""
# 03-05, 2024-05, 5-2024 and 2024-2025 are dates.
_NO_RANGE = re.compile(r"0\d-\d+|\d+-0\d+|(?:19|20)\d\d-\d\d?|\d\d?-20[2-9][1-9]|20[1-3]\d[-–]20[1-4]\d")
_SMALL = r"(?:0?[1-9]|[12]\d|3[01])"
_DAY_AND_MONTH = re.compile(
    rf"\d{{4}}-{_SMALL}-{_SMALL}(?:[T ]00:00:00)?|{_SMALL}([-/.]){_SMALL}\1(?:20)?\d\d|{_SMALL}月{_SMALL}日"
)
_NAMED_MONTH = re.compile(rf"{_SMALL}[-. /]+([^\W\d_]+)\.?(?:[- ]\d{{2,4}})?|([^\W\d_]+)\.?[- ]\d\d?")


class ScoreCell(msgspec.Struct, frozen=True):
    """A score as it was written. It has `digits` or a `word`; what the digits mean depends on the table."""

    digits: str = ""
    word: str = ""
    top: str = ""
    """The 5 of 4/5."""
    times: str = ""
    """The 0.3 of 7 × 0.3 = 2.1."""
    unit: str = ""
    factor: float = 1
    remark: str = ""
    upper: "ScoreCell | None" = None
    """The 5 of the range 3-5, of which this cell is the 3."""

    def ends(self, mark: DecimalMark) -> list[float]:
        """The number, or the two ends of a range. Empty if the digits make none."""
        ends = []
        for end in filter(None, (self, self.upper)):
            value = value_of(end.digits, mark) if end.digits else None
            if value is None or not math.isfinite(value * end.factor):
                return []
            ends.append(value / 100 if end.unit == "%" else value * end.factor)
        return ends


class CellReader:
    """Knows the rules' words, units and symbols, and remembers the cells that it has seen."""

    def __init__(self, rules: TableRules) -> None:
        self.rules = rules
        own = (words for scheme in msgspec.structs.astuple(rules.schemes) for words in scheme.words.values())
        self._words = {fold(word) for words in (*rules.score_words.values(), *own) for word in words}
        self._missing = {"", *(word.casefold() for word in rules.marks.missing)}
        self._units = folded(rules.marks.units)
        self._seen: dict[str, ScoreCell | None] = {}

    def is_missing(self, text: str) -> bool:
        return text.partition(" (")[0].casefold() in self._missing

    def is_score(self, text: str) -> bool:
        return not self.is_missing(text) and self.read(text) is not None

    def is_number(self, text: str) -> bool:
        cell = self.read(text)
        return cell is not None and bool(cell.digits)

    def is_text(self, text: str) -> bool:
        return not self.is_missing(text) and self.read(text) is None

    def is_near(self, text: str) -> bool:
        """Whether a cell that is no score was meant as one: `4o`, `5-3`, `nan`, `#REF!`."""
        return bool(_NEAR.fullmatch(text)) and not _DATE.match(text)

    def is_date(self, text: str) -> bool:
        """Whether it is a day and a month, which is what a spreadsheet makes of a range such as 3-5."""
        named = _NAMED_MONTH.fullmatch(text)
        if named:
            return fold(named[1] or named[2]) in folded(self.rules.marks.months)
        return bool(_DAY_AND_MONTH.fullmatch(text))

    def holds_scores(self, cells: Iterable[str]) -> bool:
        """Whether a column is one of scores, perhaps with typos."""
        filled = [cell for cell in cells if not self.is_missing(cell)]
        if "1-1" in filled and all(map(_OUTLINE_NUMBER.fullmatch, filled)):
            return False
        scores = sum(map(self.is_score, filled))
        near = sum(self.is_near(cell) or self.is_date(cell) for cell in filled if not self.is_score(cell))
        return bool(scores) and scores + near >= self.rules.score_share * len(filled)

    def read(self, text: str) -> ScoreCell | None:
        if text not in self._seen:
            self._seen[text] = (
                self._parsed(text if len(text) == 1 else narrow(text)) if 0 < len(text) <= _LONGEST else None
            )
        return self._seen[text]

    def is_measure(self, unit: str) -> bool:
        """Whether it is a known unit or currency, rather than a word of explanation."""
        return unit in self._units or not unit.replace(" ", "").isalpha()

    def _parsed(self, text: str) -> ScoreCell | None:
        if self.is_date(text):
            return None
        if whole := self._range(_bare(text)):
            return whole
        opening = _REMARK.search(text, 1)
        head, remark = (text[: opening.start()], text[opening.end() :].strip(" *")) if opening else (text, "")
        if remark.endswith((")", "]", "）")) and opening and opening[0][-1] in "([（":
            remark = remark[:-1]
        cell = self._range(_bare(head)) or self._number(_bare(head)) or self._stars(head) or self._word(head)
        if cell is None or not remark:
            return cell
        stated = self._number(remark)
        if stated and cell.word:
            return stated  # High (3)
        # A number in brackets is the score times its weight.
        return cell if stated and not stated.unit else msgspec.structs.replace(cell, remark=remark)

    def _range(self, text: str) -> ScoreCell | None:
        """`3-5`, `-2..1`, `3 to 5 days`, `$10-20k`. A unit on one end is that of both."""
        if len(text) > _LONGEST_RANGE or _NO_RANGE.fullmatch(text):
            return None
        for between in _BETWEEN.finditer(text):
            low, high = self._number(text[: between.start()]), self._number(text[between.end() :])
            if (
                not low
                or not high
                or low.times
                or high.times
                or not (low.ends("point") and high.ends("point"))
            ):
                continue
            if not self.is_measure(low.unit or "%") or low.top not in ("", high.top):
                continue
            if low.unit and high.unit and low.unit != high.unit:
                continue
            unit = low.unit or high.unit
            high = msgspec.structs.replace(high, unit=unit)
            # 10-20k begins at 10k, and 500-2k at 500.
            for factor in (high.factor, 1) if low.factor == 1 else (low.factor,):
                cell = ScoreCell(low.digits, top=high.top, unit=unit, factor=factor, upper=high)
                if any(ends and ends[0] <= ends[1] for ends in (cell.ends("point"), cell.ends("comma"))):
                    return cell
        return None

    def _number(self, text: str) -> ScoreCell | None:
        found = _NUMBER.fullmatch(text)
        if not found:
            worked = _WORKED.fullmatch(text)
            return ScoreCell(worked[1], times=worked[2]) if worked else None
        digits, unit, factor = (found["sign"] or "") + found["digits"], (found["unit"] or "").strip(" ."), 1.0
        if unit in ("%", "％"):
            return ScoreCell(digits, top=found["top"] or "", unit="%", factor=0.01)
        first = re.split("[ /]", unit)[0]
        if first in self.rules.marks.multiples:
            factor, unit = self.rules.marks.multiples[first], unit[len(first) :].strip()
        elif unit[:1].isalpha() and unit.isascii() and not found["space"] and not self._unit(first):
            return None  # 4o is a typo, not four of something.
        elif len(unit) == 1 and unit.isascii() and unit.isalpha() and not self._unit(unit):
            return None
        unit = (found["currency"] or "").strip() + (self._unit(unit) or unit.casefold())
        return ScoreCell(digits, top=found["top"] or "", unit=unit.replace("×", "x"), factor=factor)

    def _unit(self, word: str) -> str:
        return next((unit for unit in (fold(word), fold(word).removesuffix("s")) if unit in self._units), "")

    def _stars(self, text: str) -> ScoreCell | None:
        marks = self.rules.marks
        symbols = text.replace("\ufe0f", "").replace(" ", "")
        if not symbols.rstrip("½") or symbols.rstrip("½").strip(marks.full_stars + marks.empty_stars + "*"):
            return None
        full = sum(symbol in marks.full_stars for symbol in symbols)
        if "*" in symbols and not full:
            full = symbols.count("*") if not symbols.strip("*") else 0
        return ScoreCell(f"{full}.5" if symbols.endswith("½") else str(full))

    def _word(self, text: str) -> ScoreCell | None:
        bare = _bare(text)
        # Folding drops signs, and `-low` or `high?` is not plainly that word.
        if bare[:1].isalnum() != bare[-1:].isalnum() and not bare.endswith("."):
            return None
        word = fold(bare or text.strip("* "))
        return ScoreCell(word=word) if word in self._words else None


def _bare(text: str) -> str:
    """Without the emoji, the emphasis and a spreadsheet's mark for text around it."""
    if text.isascii():
        return text.strip(_ORNAMENTS)
    symbols = "".join(symbol for symbol in set(text) if category(symbol) in ("So", "Cf"))
    return text.strip(_ORNAMENTS + symbols)
