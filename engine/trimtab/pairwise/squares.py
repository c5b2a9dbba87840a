"""From the cells of a square table to judgments. What cannot be one is refused with its cell."""

import math
from collections.abc import Iterable, Sequence
from typing import Protocol

from trimtab.errors import InputError
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.consistency import DIGITS
from trimtab.pairwise.scale import ratio_text, scale_values
from trimtab.ranking.gates import check_distinct
from trimtab.rules import Rules
from trimtab.words import figure, listing

_MOST_NAMED = 3


class RatioCell(Protocol):
    """A filled cell: the ratio of its row's item over its column's, and where it was written."""

    @property
    def row(self) -> str: ...
    @property
    def column(self) -> str: ...
    @property
    def value(self) -> float: ...
    @property
    def text(self) -> str: ...
    @property
    def place(self) -> str: ...


def check_items(items: Sequence[str], rules: Rules, file: str | None = None) -> None:
    if len(items) < 2:
        raise InputError("a comparison takes at least two items", file=file, remedy="Add another.")
    if len(items) > rules.pairwise.max_items:
        cause = f"there are {len(items):,} items, and at most {rules.pairwise.max_items:,} are compared"
        raise InputError(cause, file=file, remedy="Compare fewer, or raise pairwise.max_items.")
    check_distinct(items, "item")


def comparisons_of(
    items: Sequence[str], cells: Iterable[RatioCell], rules: Rules, file: str | None = None
) -> tuple[Comparisons, list[str]]:
    """The table's judgments, from either half or both, and notes on them."""
    check_items(items, rules, file)
    halves: dict[frozenset[str], RatioCell] = {}
    for cell in cells:
        _check_cell(cell, rules, file)
        if cell.row == cell.column:
            continue
        pair = frozenset((cell.row, cell.column))
        halves[pair] = _truer_half(halves[pair], cell, rules, file) if pair in halves else cell
    scale = scale_values(rules)
    off = [
        f"{cell.row} over {cell.column} is {cell.text}"
        for cell in halves.values()
        if cell.value not in scale and not any(_stands_for(cell.value, value, rules) for value in scale)
    ]
    note = (
        f"Off the 1-{rules.pairwise.strongest} scale, and used as written: {listing(off, most=_MOST_NAMED)}."
    )
    judgments = ((cell.row, cell.column, cell.value) for cell in halves.values())
    return Comparisons.of(items, judgments), [note] if off else []


def _check_cell(cell: RatioCell, rules: Rules, file: str | None) -> None:
    most = rules.pairwise.max_ratio
    if not 0 < cell.value < math.inf:
        cause = f"{cell.row} over {cell.column} is {cell.text}, and a ratio is a finite number above 0"
        remedy = "Write 3 for three times as much and 1/3 for a third, or leave it blank if it was not asked."
    elif cell.row == cell.column and cell.value != 1:
        cause, remedy = f"{cell.row} over itself is {cell.text}", "Write 1, or leave it blank."
    elif not 1 / most <= cell.value <= most:
        cause = f"{cell.row} over {cell.column} is {cell.text}, a factor of more than {figure(most)}"
        remedy = "Check the cell, or raise pairwise.max_ratio."
    else:
        return
    raise InputError(cause, file=file, place=cell.place, remedy=remedy)


def _stands_for(written: float, meant: float, rules: Rules) -> bool:
    """Whether a number is near enough to another, or is that one rounded or cut off."""
    if round(abs(written / meant - 1), DIGITS) <= rules.pairwise.contradiction:
        return True
    for decimals in range(rules.pairwise.rounding_decimals, DIGITS):
        if round(written, decimals) == written:
            return -1 < round((written - meant) * 10.0**decimals, DIGITS) <= 1 / 2
    return False


def _truer_half(first: RatioCell, second: RatioCell, rules: Rules, file: str | None) -> RatioCell:
    """Of two cells about one pair, the larger, which has lost the fewest digits to rounding."""
    smaller, larger = sorted((first, second), key=lambda cell: (cell.value, cell.row))
    if _stands_for(smaller.value, 1 / larger.value, rules):
        return larger
    raise InputError(
        f"{second.row} over {second.column} is {second.text}, which contradicts {first.row} over "
        f"{first.column}, {first.text} ({first.place})",
        file=file,
        place=second.place,
        remedy=f"Write {ratio_text(1 / first.value)} here, correct the other cell, or leave one blank.",
    )
