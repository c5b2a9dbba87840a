"""From a column of cells to numbers. What a cell means can depend on the rest of its column and table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import methodcaller

from trimtab.ranking.board import middle_of
from trimtab.tables.cells import ScoreCell
from trimtab.tables.context import Context
from trimtab.tables.layout.header import Frame, RawColumn, sample
from trimtab.tables.normalize import fold, mentions
from trimtab.tables.numbers import marks_shown, value_of
from trimtab.tables.options import DecimalMark
from trimtab.words import figure, listing

_SIMPLE = {
    "point": re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,20})?"),
    "comma": re.compile(r"-?[0-9]{1,15}(?:,[0-9]{1,20})?"),
}
_THREE_DECIMALS = re.compile(r"[.,]\d{3}(?!\d)")
_EITHER = re.compile(r"^[^\d\n]{0,4}[1-9]\d{0,2}[.,]\d{3}(?![\d.,]).*", re.MULTILINE)
_TWO_NUMBERS = re.compile(r"[\d.,]+ ?(?:-|–|\.\.) ?[\d.,]+")
_HUNDREDS = re.compile(r"\d{3}")


@dataclass
class Scores:
    """A column's cells by their text: those that are scores, and why the others are not."""

    values: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The ends of those that are ranges. Their value is the middle."""
    top: float | None = None
    legend: str = ""
    """What its words were read as."""

    def take(self, text: str, ends: Sequence[float]) -> None:
        """Enter a number, or the two ends of a range."""
        low, high = ends[0], ends[-1]
        self.values[text] = low if low == high else middle_of(low, high)
        if low < high:
            self.ranges[text] = low, high


def settle_decimal_mark(
    frame: Frame, columns: Sequence[RawColumn], more: Iterable[str], context: Context
) -> None:
    """Decide what `1,200` and `1.200` are from the table's other numbers, or refuse to guess."""
    if context.options.decimal:
        return
    doubtful = [c for c in columns if _THREE_DECIMALS.search("\n".join(c.cells))]
    cells = list(more)
    for texts in columns:
        cells += [
            cell for cell in dict.fromkeys(sample(texts.cells, context.cells)) if "." in cell or "," in cell
        ]
    shown, either = marks_shown(cells)
    if not either:
        either = [found[0] for column in doubtful if (found := _EITHER.search("\n".join(column.cells)))]
    if len(shown) == 1:
        (context.mark,) = shown
        if context.mark == "comma":
            context.notes.append("Commas in numbers were read as decimal marks.")
    if not either:
        return
    example = min(either)
    column = next((column for column in doubtful if example in column.cells), None)
    points, commas = (any(mark in cell for cell in either) for mark in ".,")
    # 1.200 beside 300 looks like thousands, unless the format has no room for a decimal comma.
    beside_hundreds = (
        points and column and frame.grid.separator != "," and any(map(_HUNDREDS.fullmatch, column.cells))
    )
    if len(shown) > 1 or (
        not shown and (frame.grid.separator == ";" or (points and commas) or beside_hundreds)
    ):
        cause = f"{example} can be read with a decimal point or with a decimal comma"
        remedy = "Say which the file uses: --decimal point or --decimal comma."
        if column is None:
            raise frame.grid.refusal(cause, remedy)
        raise frame.refusal(cause, remedy, column.cells.index(example), column)
    if commas == (context.mark == "point") or (not shown and frame.grid.separator != ","):
        other: DecimalMark = "comma" if context.mark == "point" else "point"
        cell = context.cells.read(example)
        value = value_of(cell.digits, context.mark) if cell else None
        if cell and value is not None:
            context.notes.append(
                f"{cell.digits} was read as {figure(value)}; --decimal {other} says otherwise."
            )


def read_scores(
    cells: Sequence[str], name: str, context: Context, own_words: dict[str, float] | None = None
) -> Scores:
    distinct = dict.fromkeys(filter(None, cells))
    if all(map(_SIMPLE[context.mark].fullmatch, distinct)):
        plain = distinct if context.mark == "point" else map(methodcaller("replace", ",", "."), distinct)
        return Scores(dict(zip(distinct, map(float, plain), strict=True)))
    counts, reader = Counter(cells), context.cells
    read = {text: cell for text in counts if (cell := reader.read(text))}
    words = word_scale(read, counts, name, context, own_words)
    found = _from_words(read, words) if words else _from_numbers(read, counts, context)
    for text in counts:
        if text not in found.values and text not in found.faults and not reader.is_missing(text):
            found.faults[text] = (
                "is not a score that the column's words cover" if words else _fault(text, context)
            )
    found.remarks.update(
        {text: cell.remark for text, cell in read.items() if cell.remark and text in found.values}
    )
    return found


def _fault(text: str, context: Context) -> str:
    if context.cells.is_date(text):
        return "is a date. A spreadsheet makes one of a range such as 3-5, and leaves 3..5 alone"
    return (
        "is not a number, nor a range from low to high" if _TWO_NUMBERS.fullmatch(text) else "is not a number"
    )


def _key(cell: ScoreCell) -> str:
    return "" if cell.upper else cell.word or cell.digits


def word_scale(
    read: dict[str, ScoreCell],
    counts: Counter[str],
    name: str,
    context: Context,
    own: dict[str, float] | None,
) -> dict[str, float]:
    """The set of words that reads more of the column than numbers would, if there is one."""
    if not any(cell.word and not context.cells.is_missing(text) for text, cell in read.items()):
        return {}
    scales = [own or {}, *context.rules.tables.score_words.values()]
    scales = [{fold(word): value for word, value in scale.items()} for scale in scales]
    covered = [sum(counts[text] for text, cell in read.items() if _key(cell) in scale) for scale in scales]
    if max(covered) <= sum(counts[text] for text, cell in read.items() if cell.digits):
        return {}
    best = [scale for scale, count in zip(scales, covered, strict=True) if count == max(covered)]
    used = {_key(cell) for cell in read.values()}
    orders = {tuple(sorted(used & set(scale), key=lambda word: (scale[word], word))) for scale in best}
    if len(orders) > 1 and best[0] is not scales[0] and all(len(word) == 1 for word in used):
        # With only M and L, L is low or large. Effort is the one that people give in sizes.
        context.doubtful = True
        return best[-1] if mentions(name, context.marks.cost_like) else best[0]
    return best[0]


def _from_words(read: dict[str, ScoreCell], words: dict[str, float]) -> Scores:
    found = Scores({text: float(words[_key(cell)]) for text, cell in read.items() if _key(cell) in words})
    used = sorted({_key(read[text]) for text in found.values}, key=lambda word: (words[word], word))
    found.legend = listing([f"{word.title()} is {figure(words[word])}" for word in used])
    return found


def _from_numbers(read: dict[str, ScoreCell], counts: Counter[str], context: Context) -> Scores:
    found = Scores()
    numbers = {text: cell for text, cell in read.items() if cell.digits}
    if len({cell.times for cell in numbers.values()} - {""}) > 1:
        # The factor that is the same in every cell is the weight, whichever is written first.
        worked = {text: cell for text, cell in numbers.items() if cell.times}
        same_first = len({cell.digits for cell in worked.values()}) == 1
        numbers = {text: cell for text, cell in numbers.items() if text not in worked}
        numbers |= {text: ScoreCell(cell.times) for text, cell in worked.items() if same_first}
    units, tops = Counter[str](), Counter[str]()
    for text, cell in numbers.items():
        units[cell.unit if context.cells.is_measure(cell.unit) else ""] += counts[text]
        tops[cell.top] += counts[text]
    unit, top = (next((key for key, _ in seen.most_common() if key), "") for seen in (units, tops))
    found.top = value_of(top, context.mark) if top else None
    for text, cell in numbers.items():
        ends, value = cell.ends(context.mark), value_of((cell.upper or cell).digits, context.mark)
        if value is None or not ends or ends[0] > ends[-1]:
            continue
        if cell.unit not in ("", unit) and context.cells.is_measure(cell.unit):
            found.faults[text] = f"has another unit than the rest of the column ({unit})"
        elif unit == "%" and cell.unit != unit and value > 1:
            found.faults[text] = "stands among percentages without being one"
        elif cell.top not in ("", top) or (found.top is not None and value > found.top):
            found.faults[text] = f"does not fit the column's scores out of {top}"
        else:
            found.take(text, ends)
    return found
