"""What a heading says besides a name: `Effort (20%, cost)`, `Value ×2`, `Risk ↓ (1-5)`."""

import re

import msgspec

from trimtab.tables.context import Context
from trimtab.tables.normalize import BRACKETS, fold, folded, is_one_of, stem
from trimtab.tables.numbers import parse_number

_NUMBER = r"\d{0,9}[.,]?\d{1,20}"
_WEIGHT = re.compile(
    rf"(?:(?P<label>[^\W\d_×x][^\W\d_]{{0,20}})\.?\s?[:=]?\s?)?(?P<times>[x×*]\s?)?"
    rf"(?P<number>{_NUMBER}(?:\s?%|/\d{{1,3}})?)(?P<after>\s?[x×])?(?:\s(?P<word>[^\W\d_]{{1,20}}))?"
)
_TRAILING = re.compile(
    rf"(?:\s?[:=@]\s?|\s[-–—]\s|\s)((?:w\s?=\s?)?{_NUMBER}\s?%|0[.,]\d+|[x×]\s?{_NUMBER}|{_NUMBER}[x×])$"
)
_BOUND = r"-?\d{1,20}(?:\.\d{1,20})?(?:e[-+]?\d{1,3})?"
_SCALE = re.compile(rf"({_BOUND})\s?(?:[-–—]|to|\.\.)\s?({_BOUND})")
_OUT_OF = re.compile(r" (?:out of|of|max|from \d+ to) \d+\b")
_PARTS = re.compile(r",\s|,(?!\d)|;")
_LONGEST = 500


class ColumnHeading(msgspec.Struct, frozen=True):
    name: str
    weight: str = ""
    multiplies: bool = False
    """Written `×2`, so that a heading without one counts once."""
    bare: bool = False
    """A whole number in brackets, which is a weight only if the other headings have one too."""
    cost: bool | None = None
    scale: tuple[float, float] | None = None


def parse_heading(text: str, context: Context) -> ColumnHeading:
    if text in context.options.keep or len(text) > _LONGEST:
        return ColumnHeading(text)
    found = ColumnHeading("")

    def taken(brackets: re.Match[str]) -> str:
        nonlocal found
        left = []
        parts = _PARTS.split(brackets[1])
        for part in parts:
            known = _with_mark(found, part.strip(), context)
            if known:
                found = known
            else:
                left.append(part.strip())
        if len(left) == len(parts):
            return brackets[0]
        return f"({', '.join(left)})" if left else " "

    name = BRACKETS.sub(taken, text)
    for cost, marks in ((True, context.marks.cost), (False, context.marks.benefit)):
        for arrow in (mark for mark in marks if mark and mark in name and not mark[0].isalnum()):
            name, found = (
                name.replace(arrow, " ").replace("\ufe0f", ""),
                msgspec.structs.replace(found, cost=cost),
            )
    name = " ".join(name.split())
    if not found.weight and (trailing := _TRAILING.search(name)):
        name, found = name[: trailing.start()], _with_mark(found, trailing[1], context) or found
    return msgspec.structs.replace(found, name=name) if name else ColumnHeading(text)


def _with_mark(heading: ColumnHeading, mark: str, context: Context) -> ColumnHeading | None:
    if (cost := direction_of(mark, context)) is not None:
        return msgspec.structs.replace(heading, cost=cost)
    if scale := scale_of(mark):
        return msgspec.structs.replace(heading, scale=scale)
    found = _WEIGHT.fullmatch(mark)
    if not found or any(
        word and not is_one_of(word, context.words.weight) for word in found.group("label", "word")
    ):
        return None
    multiplies = bool(found["times"] or found["after"])
    bare = mark.isdecimal()
    if bare and int(mark) > 100:
        return None  # A year, rather than a percentage.
    return msgspec.structs.replace(heading, weight=found["number"], multiplies=multiplies, bare=bare)


def direction_of(text: str, context: Context) -> bool | None:
    """True for a cost, False for a benefit. `Lower = better` is `lower better`."""
    if fold(text) in folded(context.marks.cost):
        return True
    return False if fold(text) in folded(context.marks.benefit) else None


def scale_of(text: str) -> tuple[float, float] | None:
    found = _SCALE.fullmatch(text)
    low, high = (parse_number(found[1]), parse_number(found[2])) if found else (None, None)
    return (low, high) if low is not None and high is not None and low < high else None


def only_of(text: str, words: tuple[str, ...], needing: tuple[str, ...] = ()) -> bool:
    """Whether a heading has only these words, one of them of `needing`: `Total score`, not `Total cost`."""
    parts = [part for part in _OUT_OF.sub("", stem(text)).split() if not part.isdecimal()]
    if is_one_of(text, needing or words):
        return True
    return bool(set(parts) & folded(needing or words)) and set(parts) <= folded(words + needing)


def is_weight_label(text: str, context: Context) -> bool:
    """`Weights`, `Criterion weight (%)`; but `Weight (kg)` is a criterion."""
    words = context.words
    units = (found for found in BRACKETS.findall(text) if is_one_of(found, context.marks.units))
    return only_of(text, words.criteria + words.weight_too, words.weight) and not any(map(fold, units))


def companion_of(text: str, suffixes: tuple[str, ...]) -> str:
    """What stands beside one of these words, folded: `value` in `Value rationale` or `Why: value`."""
    whole = fold(text)
    for suffix in sorted(folded(suffixes), key=len, reverse=True):
        if whole.endswith(f" {suffix}") or whole.startswith(f"{suffix} "):
            return whole[: -len(suffix) - 1] if whole.endswith(f" {suffix}") else whole[len(suffix) + 1 :]
    return ""
