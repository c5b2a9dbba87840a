"""Effects that come with the ends of their confidence intervals. A ratio is pooled on the log scale."""

import math
import re
from collections.abc import Sequence
from statistics import NormalDist

from trimtab.tables.context import Context
from trimtab.tables.layout.header import Frame, RawColumn
from trimtab.tables.normalize import fold, folded, is_one_of, mentions
from trimtab.tables.numbers import parse_number
from trimtab.words import figure

_NUMBER = r"[-+−–]?(?:\d{1,3}(?:,\d{3}){1,4}\.\d{1,20}|\d{0,20}[.,·]?\d{1,20})"
_ENDS = re.compile(rf"[(\[]?\s?({_NUMBER})\s?(?:;|,\s|to|[-–—]|,)\s?({_NUMBER})\s?[)\]]?")
_WITH_ENDS = re.compile(rf"({_NUMBER})\s?([(\[].{{1,100}})")
_LEVEL = re.compile(r"(?<![\d.])([5-9]\d(?:\.\d)?)\s?%|(?<![\d.])(9[059])(?![\d.])")


def meanings(heading: str, context: Context) -> list[str]:
    """Which parts of an effect with its interval a heading names: `OR (95% CI)` is a `ratio`, and `both`."""
    words = context.rules.tables.trials
    parts = [part for part in fold(heading).split() if not part.isdecimal()]
    if not parts:
        return [key for key in ("low", "high") if is_one_of(heading, getattr(words, key))]
    rest = " ".join(part for part in parts if part not in folded(words.interval + words.low + words.high))
    bare = " ".join(part for part in rest.split() if part not in folded(words.logged))
    effect = (
        "ratio"
        if bare in folded(words.ratio)
        else "yi"
        if rest in folded(words.yi + words.difference)
        else ""
    )
    ends = [key for key in ("low", "high") if folded(getattr(words, key)).intersection(parts)]
    # `CI support` is no interval, where `Change (95% CI)` and `change_ci_low` are.
    is_interval = folded(words.plainly_interval).intersection(parts) and (ends or states_level(heading))
    if rest and not effect and not is_interval:
        return (
            ["ratio"] if is_one_of(heading, words.ratio) else ["yi"] if is_one_of(heading, words.yi) else []
        )
    if ends:
        return ends if len(ends) == 1 else ["interval"]
    if folded(words.interval).intersection(parts):
        return [effect or _kind_of(heading, context), "both"] if rest else ["interval"]
    return [effect] if effect else []


def states_level(heading: str) -> bool:
    return bool(_LEVEL.search(heading))


def _kind_of(heading: str, context: Context) -> str:
    """Of an effect whose heading has other words too, as `Adjusted OR` does."""
    return "ratio" if mentions(heading, context.rules.tables.trials.ratio) else "yi"


def effects_between(ends: dict[str, RawColumn], frame: Frame, context: Context) -> dict[str, list[RawColumn]]:
    """The columns that lie inside the interval in every row, by their kind, under whatever heading."""
    found: dict[str, list[RawColumn]] = {}
    for column in frame.columns:
        rows = [] if column in ends.values() else _numbers({**ends, "yi": column})
        if rows and all(low <= effect <= high for low, effect, high in rows):
            found.setdefault(_kind_of(column.heading, context), []).append(column)
    return found


def is_unnamed_ratio(found: dict[str, RawColumn], context: Context) -> bool:
    """Whether the heading leaves the kind of effect open, and it lies in its intervals as a ratio does."""
    words, heading = context.rules.tables.trials, found["yi"].heading
    is_named = mentions(heading.replace("(", " "), words.yi + words.difference + words.logged)
    is_open = mentions(heading, words.any_effect) or not is_named
    return is_open and _is_even_in_logs(_numbers(found), words.lopsided)


def _numbers(found: dict[str, RawColumn]) -> list[tuple[float, float, float]]:
    """The low end, the effect and the high end of the rows that have all three."""
    columns = split_ends(found)

    def numbers(key: str) -> list[float | None]:
        return [parse_number(cell, "comma" if "." not in cell else "point") for cell in columns[key].cells]

    rows = zip(numbers("low"), numbers("yi"), numbers("high"), strict=True)
    return [
        (low, mid, high)
        for low, mid, high in rows
        if low is not None and mid is not None and high is not None
    ]


def split_ends(found: dict[str, RawColumn]) -> dict[str, RawColumn]:
    """`0.5 to 0.9`, or `0.7 (0.5, 0.9)`, as a column for each number. Anything else stays, to be refused."""
    found = dict(found)
    key = "ratio" if "ratio" in found else "yi"
    if "both" in found:
        both = found.pop("both")
        parts = [_WITH_ENDS.fullmatch(cell) for cell in both.cells]
        effects = [part[1] if part else cell for part, cell in zip(parts, both.cells, strict=True)]
        found[key] = RawColumn(both.heading, [effect.replace("·", ".") for effect in effects])
        found["interval"] = RawColumn(both.heading, [part[2] if part else "" for part in parts])
    if "interval" in found:
        interval = found.pop("interval")
        ends = [_ENDS.fullmatch(cell.replace("·", ".")) for cell in interval.cells]
        for at, end in enumerate(("low", "high"), 1):
            cells = [pair[at] if pair else cell for pair, cell in zip(ends, interval.cells, strict=True)]
            found[end] = RawColumn(interval.heading, cells)
    return found


def with_variances(
    figures: Sequence[dict[str, float]], found: dict[str, RawColumn], frame: Frame, context: Context
) -> tuple[list[dict[str, float]], bool]:
    """Each trial's `yi` and `vi` from its effect and ends, and whether `yi` is a logarithm of it."""
    words, key = context.rules.tables.trials, "ratio" if "ratio" in found else "yi"
    rows = [(row["low"], row[key], row["high"]) for row in figures]
    for at, (low, effect, high) in enumerate(rows):
        if not low <= effect <= high or low == high:
            cause = f"{figure(effect)} is not inside an interval from {figure(low)} to {figure(high)}"
            raise frame.refusal(cause, "Correct the cells.", at, found["low"])
    heading = found[key].heading
    is_logged = mentions(heading.replace("(", " "), words.logged)
    is_ratio = key == "ratio" and not is_logged
    if is_ratio and (bad := [at for at, row in enumerate(rows) if row[0] <= 0]):
        remedy = f"Give more digits, or if these are logarithms head the column log {heading}."
        raise frame.refusal("a ratio and its interval must be above 0", remedy, bad[0], found["low"])
    if key == "yi" and is_unnamed_ratio(found, context):
        is_ratio = True
        context.doubt(
            f"{heading} lies in its intervals as a ratio does. If it is none, head the column difference."
        )
    stated = _LEVEL.search(found["low"].heading)
    level = float(stated[1] or stated[2]) / 100 if stated else words.level
    width = 2 * NormalDist().inv_cdf((1 + level) / 2)
    context.notes.append(
        f"The variances are from the intervals, read as {figure(level * 100)}% ones."
        + (f" {heading} is a ratio, so it is pooled on the log scale." if is_ratio else "")
    )
    if is_ratio:
        rows = [(math.log(low), math.log(effect), math.log(high)) for low, effect, high in rows]
    errors = [(effect, (high - low) / width) for low, effect, high in rows]
    return [{"yi": effect, "vi": error * error} for effect, error in errors], is_ratio


def _is_even_in_logs(rows: Sequence[tuple[float, float, float]], lopsided: float) -> bool:
    """Whether the effects are off the middle of their intervals, but in it once logarithms are taken."""
    if not rows or any(low <= 0 for low, _, _ in rows):
        return False

    def off_middle(ends: Sequence[Sequence[float]]) -> float:
        return sum(abs((low + high) / 2 - effect) / (high - low or 1) for low, effect, high in ends) / len(
            ends
        )

    plain = off_middle(rows)
    return plain > lopsided and off_middle([list(map(math.log, row)) for row in rows]) * 2 < plain
