"""Recognising RICE, ICE and WSJF by their headings."""

import math
from typing import Literal

from trimtab.ranking.board import Method
from trimtab.rules.schema.tables import Scheme, Words
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import sample
from trimtab.tables.layout.totals import agrees
from trimtab.tables.normalize import fold, is_one_of, mentions
from trimtab.tables.numbers import parse_number
from trimtab.words import listing

Name = Literal["RICE", "ICE", "WSJF"]
METHODS: dict[Name, Method] = {"RICE": "product", "WSJF": "sum", "ICE": "product"}
"""The most particular first: RICE has the headings of ICE too."""


def recognise(columns: list[Column], caption: str, context: Context) -> Name | None:
    """The scheme that these columns spell, if any. Its columns get their part in it."""
    for name, method in METHODS.items():
        scheme: Scheme = getattr(context.rules.tables.schemes, name)
        is_named = mentions(caption, (name,)) or any(mentions(column.name, (name,)) for column in columns)
        if not is_named and not any(mentions(column.name, scheme.signs) for column in columns):
            continue
        free = [column for column in columns if _may_count(column, context)]
        subtotal = _take(free, scheme.subtotal)
        divisor = _take(free, scheme.divisor)
        factors = {factor: _take(free, words) for factor, words in scheme.factors.items()}
        inverse = _take(free, scheme.inverse) if is_named and None in list(factors.values())[-1:] else None
        if inverse:
            factors[list(factors)[-1]] = inverse
        parts = {factor: column for factor, column in factors.items() if column}
        extra = [column for column in free if column.role == "criterion" and not column.kept]
        if len(parts) < len(factors) and subtotal:
            # The subtotal is then all that can be relied on.
            extra, parts, subtotal = [*extra, *parts.values()], {"": subtotal}, None
        elif len(parts) < len(factors) and not (is_named and method == "sum" and len(parts) > 1):
            continue
        numbers = [column for column in extra if column.numeric]
        if (scheme.divisor and not divisor) or (numbers and not is_named and not divisor):
            continue
        if any(column.weight for column in having(columns, "criterion")):
            context.notes.append(
                f"The headings are those of {name}, but the table has weights and was read by them."
            )
            return None
        for factor, column in parts.items():
            column.role, column.words = "criterion", scheme.words.get(factor)
            column.percent = factor in scheme.percent
        for column in extra:
            column.skip(f"not a part of {name}")
            context.doubtful = context.doubtful or column.numeric
        if subtotal and not subtotal.kept:
            subtotal.skip("a subtotal")
        formula = (" × " if method == "product" else " + ").join(
            part.name for part in parts.values() if part is not inverse
        )
        if inverse and _multiplies(list(parts.values()), columns, context):
            formula += f" × {inverse.name}"
        elif below := divisor or inverse:
            below.role, below.cost = ("criterion", True) if method == "product" else ("size", None)
            if method == "sum" and len(parts) > 1:
                formula = f"({formula})"
            formula += f" ÷ {below.name}"
        if name == "ICE" and (added := added_up(columns, context)):
            formula = f"the {added} of {listing([part.name for part in parts.values()])}, as in the table"
        context.notes.append(f"Recognised {name}: the total is {formula}.")
        return name
    return None


def added_up(columns: list[Column], context: Context) -> Literal["average", "sum"] | None:
    """How the table's own totals are made, if it is not by multiplying. ICE is kept in all three ways."""
    parts = having(columns, "criterion")
    if any(part.cost for part in parts):
        return None
    for total in having(columns, "total"):
        if agrees(total, parts, math.prod, context):
            return None
        if agrees(total, parts, lambda row: sum(row) / len(row), context):
            return "average"
        if agrees(total, parts, sum, context):
            return "sum"
    return None


def _may_count(column: Column, context: Context) -> bool:
    """A column of typos or ranges still belongs to the scheme, so that its cells are reported."""
    if column.role in ("criterion", "amount"):
        return True
    cells = sample(column.cells, context.cells)
    return (
        column.role == "skipped"
        and column.detail in ("text", "empty")
        and not any(len(cell) > 40 for cell in cells)
    )


def _take(free: list[Column], words: Words) -> Column | None:
    """The column with one of these headings, or else the only one that has such a word in its heading."""
    whole = tuple(word for word in words if len(fold(word)) > 1)
    found = [column for column in free if is_one_of(column.name, words)]
    found = found or [column for column in free if mentions(column.name, whole)]
    found = [column for column in found if column.role == "criterion"] or found
    if not found or (len(found) > 1 and not is_one_of(found[0].name, words)):
        return None
    free.remove(found[0])
    return found[0]


def _multiplies(parts: list[Column], columns: list[Column], context: Context) -> bool:
    """Whether the table's own totals show that its last factor is scored as ease, whatever it is called."""
    for total in having(columns, "total"):
        rows = list(zip(total.cells, *(column.cells for column in parts), strict=True))
        numbers = [[parse_number(cell, context.mark) or 0 for cell in row] for row in rows]
        rising = sum(
            any(abs(stated - made) < 0.1 for made in (math.prod(rest), sum(rest), sum(rest) / len(rest)))
            for stated, *rest in numbers
            if rest[-1] != 1
        )
        if rising * 2 > sum(row[-1] != 1 for row in numbers):
            return True
    return False
