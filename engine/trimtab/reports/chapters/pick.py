"""The best set for the board's budgets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from trimtab.ranking.pick import sentences
from trimtab.ranking.pick.budgets import number_text
from trimtab.reports.document import Block, Chapter, Folded, Verdict, points
from trimtab.review.outline import TextTable

if TYPE_CHECKING:
    from trimtab.ranking.pick.result import BestSet


def pick_chapter(result: BestSet) -> Chapter:
    most, column = result.rules.reports.rows, next(iter(result.budgets))
    others = [gap for gap in result.borderline if gap not in result.picked]
    rows = tuple(
        (
            result.titles[gap],
            "yes" if gap in result.picked else "no",
            sentences.value_text(result, result.values[gap]),
            *map(number_text, result.spending([gap]).values()),
            sentences.standing(result, gap),
        )
        for gap in (*result.by_value(result.picked), *result.by_value(others)[:most])
    )
    header = ("Gap", "Picked", "Value", *result.budgets, "In the scenarios")
    scenarios = tuple(
        (sentences.scenario_name(s), sentences.scenario_change(result, s)) for s in result.scenarios
    )
    curve = tuple((number_text(p.budget), sentences.curve_value(result, p)) for p in result.curve)
    blocks: list[Block] = [
        " ".join([sentences.outcome(result), *result.ranges]),
        *([TextTable(header, rows, frozenset(range(2, len(header) - 1)))] if rows else []),
        *points([sentences.by_rank(result), *sentences.more_budget(result), *result.notes], most),
        Folded("The set in each scenario", (TextTable(("Scenario", "Picks"), scenarios),)),
        Folded("Value against budget", (TextTable((column, "Best value"), curve, frozenset({0, 1})),)),
    ]
    return Chapter(
        "The best set", tuple(blocks), Verdict(sentences.advice(result)).after(result.lead_warnings)
    )
