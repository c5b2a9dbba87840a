"""Recognising RICE, ICE and WSJF by their headings."""

import math
from typing import Literal

from trimtab.ranking.board import Method
from trimtab.rules.schema.tables import Scheme, Words
from trimtab.tables.context import Context
from trimtab.tables.folding import fold, is_one_of, mentions
from trimtab.tables.header import sample
from trimtab.tables.numbers import parse_number
from trimtab.tables.slots import Slot, having

Name = Literal["RICE", "ICE", "WSJF"]
METHODS: dict[Name, Method] = {"RICE": "product", "WSJF": "sum", "ICE": "product"}
"""The most particular first: RICE has the headings of ICE too."""


def recognise(slots: list[Slot], caption: str, context: Context) -> Name | None:
    """The scheme that these columns spell, if any. Its columns get their part in it."""
    for name, method in METHODS.items():
        scheme: Scheme = getattr(context.rules.tables.schemes, name)
        is_named = mentions(caption, (name,)) or any(mentions(slot.name, (name,)) for slot in slots)
        if not is_named and not any(mentions(slot.name, scheme.signs) for slot in slots):
            continue
        free = [slot for slot in slots if _may_count(slot, context)]
        subtotal = _take(free, scheme.subtotal)
        divisor = _take(free, scheme.divisor)
        factors = {factor: _take(free, words) for factor, words in scheme.factors.items()}
        inverse = _take(free, scheme.inverse) if is_named and None in list(factors.values())[-1:] else None
        if inverse:
            factors[list(factors)[-1]] = inverse
        parts = {factor: slot for factor, slot in factors.items() if slot}
        extra = [slot for slot in free if slot.role == "criterion" and not slot.kept]
        if len(parts) < len(factors) and subtotal:
            # The subtotal is then all that can be relied on.
            extra, parts, subtotal = [*extra, *parts.values()], {"": subtotal}, None
        elif len(parts) < len(factors) and not (is_named and method == "sum" and len(parts) > 1):
            continue
        numbers = [slot for slot in extra if slot.numeric]
        if (scheme.divisor and not divisor) or (numbers and not is_named and not divisor):
            continue
        if any(slot.weight for slot in having(slots, "criterion")):
            context.notes.append(
                f"The headings are those of {name}, but the table has weights and was read by them."
            )
            return None
        for factor, slot in parts.items():
            slot.role, slot.words, slot.percent = (
                "criterion",
                scheme.words.get(factor),
                factor in scheme.percent,
            )
        for slot in extra:
            slot.skip(f"not a part of {name}")
            context.doubtful = context.doubtful or slot.numeric
        if subtotal and not subtotal.kept:
            subtotal.skip("a subtotal")
        formula = (" × " if method == "product" else " + ").join(
            s.name for s in parts.values() if s is not inverse
        )
        if inverse and _multiplies(list(parts.values()), slots, context):
            formula += f" × {inverse.name}"
        elif below := divisor or inverse:
            below.role, below.cost = ("criterion", True) if method == "product" else ("size", None)
            formula = f"{formula if method == 'product' or len(parts) < 2 else f'({formula})'} ÷ {below.name}"
        context.notes.append(f"Recognised {name}: the total is {formula}.")
        return name
    return None


def _may_count(slot: Slot, context: Context) -> bool:
    """A column of typos or ranges still belongs to the scheme, so that its cells are reported."""
    if slot.role == "criterion":
        return True
    cells = sample(slot.column.cells, context.cells)
    return (
        slot.role == "skipped"
        and slot.detail in ("text", "empty")
        and not any(len(cell) > 40 for cell in cells)
    )


def _take(free: list[Slot], words: Words) -> Slot | None:
    """The column with one of these headings, or else the only one that has such a word in its heading."""
    whole = tuple(word for word in words if len(fold(word)) > 1)
    found = [slot for slot in free if is_one_of(slot.name, words)]
    found = found or [slot for slot in free if mentions(slot.name, whole)]
    found = [slot for slot in found if slot.role == "criterion"] or found
    if not found or (len(found) > 1 and not is_one_of(found[0].name, words)):
        return None
    free.remove(found[0])
    return found[0]


def _multiplies(parts: list[Slot], slots: list[Slot], context: Context) -> bool:
    """Whether the table's own totals show that its last factor is scored as ease, whatever it is called."""
    for total in having(slots, "total"):
        rows = list(zip(total.column.cells, *(slot.column.cells for slot in parts), strict=True))
        numbers = [[parse_number(cell, context.mark) or 0 for cell in row] for row in rows]
        rising = sum(
            any(abs(stated - made) < 0.1 for made in (math.prod(rest), sum(rest), sum(rest) / len(rest)))
            for stated, *rest in numbers
            if rest[-1] != 1
        )
        if rising * 2 > sum(row[-1] != 1 for row in numbers):
            return True
    return False
