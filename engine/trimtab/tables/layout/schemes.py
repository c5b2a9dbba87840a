"""Recognising RICE, ICE and WSJF by their headings."""

import math
from typing import Literal

from trimtab.ranking.board import Method
from trimtab.rules.schema.tables import Scheme, Words
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import ColumnInfo, having
from trimtab.tables.layout.header import sample
from trimtab.tables.normalize import fold, is_one_of, mentions
from trimtab.tables.numbers import parse_number

Name = Literal["RICE", "ICE", "WSJF"]
METHODS: dict[Name, Method] = {"RICE": "product", "WSJF": "sum", "ICE": "product"}
"""The most particular first: RICE has the headings of ICE too."""


def recognise(column_infos: list[ColumnInfo], caption: str, context: Context) -> Name | None:
    """The scheme that these columns spell, if any. Its columns get their part in it."""
    for name, method in METHODS.items():
        scheme: Scheme = getattr(context.rules.tables.schemes, name)
        is_named = mentions(caption, (name,)) or any(
            mentions(column_info.name, (name,)) for column_info in column_infos
        )
        if not is_named and not any(mentions(column_info.name, scheme.signs) for column_info in column_infos):
            continue
        free = [column_info for column_info in column_infos if _may_count(column_info, context)]
        subtotal = _take(free, scheme.subtotal)
        divisor = _take(free, scheme.divisor)
        factors = {factor: _take(free, words) for factor, words in scheme.factors.items()}
        inverse = _take(free, scheme.inverse) if is_named and None in list(factors.values())[-1:] else None
        if inverse:
            factors[list(factors)[-1]] = inverse
        parts = {factor: column_info for factor, column_info in factors.items() if column_info}
        extra = [
            column_info for column_info in free if column_info.role == "criterion" and not column_info.kept
        ]
        if len(parts) < len(factors) and subtotal:
            # The subtotal is then all that can be relied on.
            extra, parts, subtotal = [*extra, *parts.values()], {"": subtotal}, None
        elif len(parts) < len(factors) and not (is_named and method == "sum" and len(parts) > 1):
            continue
        numbers = [column_info for column_info in extra if column_info.numeric]
        if (scheme.divisor and not divisor) or (numbers and not is_named and not divisor):
            continue
        if any(column_info.weight for column_info in having(column_infos, "criterion")):
            context.notes.append(
                f"The headings are those of {name}, but the table has weights and was read by them."
            )
            return None
        for factor, column_info in parts.items():
            column_info.role, column_info.words, column_info.percent = (
                "criterion",
                scheme.words.get(factor),
                factor in scheme.percent,
            )
        for column_info in extra:
            column_info.skip(f"not a part of {name}")
            context.doubtful = context.doubtful or column_info.numeric
        if subtotal and not subtotal.kept:
            subtotal.skip("a subtotal")
        formula = (" × " if method == "product" else " + ").join(
            s.name for s in parts.values() if s is not inverse
        )
        if inverse and _multiplies(list(parts.values()), column_infos, context):
            formula += f" × {inverse.name}"
        elif below := divisor or inverse:
            below.role, below.cost = ("criterion", True) if method == "product" else ("size", None)
            formula = f"{formula if method == 'product' or len(parts) < 2 else f'({formula})'} ÷ {below.name}"
        context.notes.append(f"Recognised {name}: the total is {formula}.")
        return name
    return None


def _may_count(column_info: ColumnInfo, context: Context) -> bool:
    """A column of typos or ranges still belongs to the scheme, so that its cells are reported."""
    if column_info.role == "criterion":
        return True
    cells = sample(column_info.column.cells, context.cells)
    return (
        column_info.role == "skipped"
        and column_info.detail in ("text", "empty")
        and not any(len(cell) > 40 for cell in cells)
    )


def _take(free: list[ColumnInfo], words: Words) -> ColumnInfo | None:
    """The column with one of these headings, or else the only one that has such a word in its heading."""
    whole = tuple(word for word in words if len(fold(word)) > 1)
    found = [column_info for column_info in free if is_one_of(column_info.name, words)]
    found = found or [column_info for column_info in free if mentions(column_info.name, whole)]
    found = [column_info for column_info in found if column_info.role == "criterion"] or found
    if not found or (len(found) > 1 and not is_one_of(found[0].name, words)):
        return None
    free.remove(found[0])
    return found[0]


def _multiplies(parts: list[ColumnInfo], column_infos: list[ColumnInfo], context: Context) -> bool:
    """Whether the table's own totals show that its last factor is scored as ease, whatever it is called."""
    for total in having(column_infos, "total"):
        rows = list(
            zip(total.column.cells, *(column_info.column.cells for column_info in parts), strict=True)
        )
        numbers = [[parse_number(cell, context.mark) or 0 for cell in row] for row in rows]
        rising = sum(
            any(abs(stated - made) < 0.1 for made in (math.prod(rest), sum(rest), sum(rest) / len(rest)))
            for stated, *rest in numbers
            if rest[-1] != 1
        )
        if rising * 2 > sum(row[-1] != 1 for row in numbers):
            return True
    return False
