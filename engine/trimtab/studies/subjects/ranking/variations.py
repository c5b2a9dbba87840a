"""The other axes of a ranking: a criterion or a gap dropped, one score moved, the method, the people."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.gates import checked_weights
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import Floats, Ranks, ranks_of
from trimtab.ranking.scenarios import moved_weights
from trimtab.studies.figures import brief, tidy
from trimtab.studies.subject import StudyScenario
from trimtab.studies.subjects.ranking.methods import METHODS, SCALINGS, Scorer, Variant
from trimtab.words import figure, listing, suggestion

_Step = tuple[int, int, float]
"""A gap, a column and its new score."""


class Reranked(NamedTuple):
    """A scenario's ranks. `dropped` is the gap that they lack, `cell` the score that moved."""

    scenario: StudyScenario
    kind: str
    label: str
    words: str
    ranks: Ranks
    dropped: int | None = None
    cell: tuple[int, int] | None = None


class Reversal(Struct, frozen=True):
    """Without the gap `dropped`, `passes` comes before `passed`, although neither's scores changed."""

    variant: str
    dropped: str
    passes: str
    passed: str


def by_weights(matrix: Matrix, weighted: Sequence[tuple[StudyScenario, Floats]]) -> Iterator[Reranked]:
    before = dict(zip(matrix.criteria, map(phrases.weight, matrix.weights.tolist()), strict=True))
    for scenario, weights in weighted:
        moves = [
            f"{name} {before[name]} → {phrases.weight(float(to))}" for name, to in scenario.values.items()
        ]
        yield Reranked(scenario, "weight", "", listing(moves), matrix.ranks(weights))


def without_criteria(scorer: Scorer) -> Iterator[Reranked]:
    matrix = scorer.matrix
    for column, name in enumerate(matrix.criteria):
        axis, ranks = f"without criterion {name}", matrix.ranks(moved_weights(matrix.weights, column, 0.0))
        yield Reranked(
            StudyScenario(axis, {axis: True}), "analysis", f"dropping {name}", f"without {name}", ranks
        )


def _without(scorer: Scorer, variant: Variant, gap: int) -> Ranks:
    ranks: Ranks = scorer.ranks(variant, np.delete(scorer.table, gap, axis=0)[None])[0]
    return ranks


def among_the_rest(ranks: Ranks, dropped: int) -> Ranks:
    """The ranks as they would be if dropping a gap only closed the hole."""
    return ranks_of(-np.delete(ranks, dropped).astype(float), 0)


def without_gaps(scorer: Scorer, gaps: Sequence[int]) -> Iterator[Reranked]:
    for gap in gaps:
        axis, words = (
            f"without gap {scorer.matrix.ids[gap]}",
            f"without {phrases.quoted(scorer.matrix.names[gap])}",
        )
        yield Reranked(
            StudyScenario(axis, {axis: True}),
            "analysis",
            words.replace("without", "dropping", 1),
            words,
            _without(scorer, scorer.own, gap),
            gap,
        )


def reversals(scorer: Scorer, variants: Sequence[Variant], gaps: Sequence[int]) -> Iterator[Reversal]:
    """For each way of scoring and each dropped gap, the highest pair that trades places."""
    ids = scorer.matrix.ids
    for variant in (variant for variant in variants if variant.is_relative):
        whole = scorer.ranks(variant, scorer.table[None])[0]
        for gap in gaps:
            after = _without(scorer, variant, gap)
            order = np.lexsort((after, np.delete(whole, gap)))
            placed = after[order]
            passed = np.flatnonzero(placed > np.minimum.accumulate(placed[::-1])[::-1])
            if len(passed):
                pair = order[[passed[0] + placed[passed[0] :].argmin(), passed[0]]].tolist()
                yield Reversal(variant.name, ids[gap], *(ids[at + (at >= gap)] for at in pair))


def _steps(scorer: Scorer, gaps: Sequence[int]) -> Iterator[_Step]:
    """Each cell with the score a step up, and a step down, as far as its scale allows."""
    for gap in gaps:
        for at, (column, score) in enumerate(zip(scorer.columns, scorer.table[gap].tolist(), strict=True)):
            if score < column.highest and column.step:
                yield gap, at, tidy(min(score + column.step, column.highest))
            lower = tidy(max(score - column.step, column.lowest))
            if lower < tidy(score) and (lower > 0 or not scorer.needs_positive(at)):
                yield gap, at, lower


def _rescored(scorer: Scorer, steps: Sequence[_Step]) -> Iterator[Floats]:
    """The totals after each step. Most steps move one total, so their rows are all scored in one table."""
    table, gaps = scorer.table, len(scorer.table)
    rows = table[[gap for gap, _, _ in steps]]
    rescaling = []
    for row, (gap, at, value) in zip(rows, steps, strict=True):
        before, after = table[:, at], table[:, at].copy()
        after[gap] = value
        # Min-max scaling moves every total when a column's range does.
        rescaling.append(
            scorer.own.is_relative and (after.min(), after.max()) != (before.min(), before.max())
        )
        if not rescaling[-1]:
            row[at] = value
    together = scorer.totals(scorer.own, np.vstack([table, rows])[None])[0]
    for (gap, at, value), total, rescales in zip(steps, together[gaps:], rescaling, strict=True):
        if rescales:
            moved = table.copy()
            moved[gap, at] = value
            yield scorer.totals(scorer.own, moved[None])[0]
        else:
            totals = together[:gaps].copy()
            totals[gap] = total
            yield totals


def single_scores(scorer: Scorer, gaps: Sequence[int]) -> Iterator[Reranked]:
    matrix, steps = scorer.matrix, list(_steps(scorer, gaps))
    for (gap, at, value), totals in zip(steps, _rescored(scorer, steps), strict=True):
        name = scorer.columns[at].name
        axis, label = f"score {matrix.ids[gap]}.{name}", f"{name} of {phrases.quoted(matrix.names[gap])}"
        words = f"{label} {brief(float(scorer.table[gap, at]))} → {brief(value)}"
        scenario = StudyScenario(f"{axis}={figure(value)}", {axis: value})
        yield Reranked(scenario, "input", label, words, ranks_of(totals, matrix.tolerance), cell=(gap, at))


def other_variants(scorer: Scorer, vary: Sequence[str]) -> dict[Variant, str]:
    """The other ways of scoring that the study asks for, each with its axis."""
    found: dict[Variant, str] = {}
    by_sum = scorer.own.method == "sum"
    if "methods" in vary:
        found |= {variant: "scoring method" for variant in METHODS if variant.method != scorer.own.method}
    if "scalings" in vary:
        found |= {v: "score scaling" for v in SCALINGS if v != scorer.own and (by_sum or v not in METHODS)}
    return found


def by_variant(scorer: Scorer, variant: Variant, axis: str) -> Reranked:
    ranks = scorer.ranks(variant, scorer.table[None])[0]
    return Reranked(
        StudyScenario(variant.name, {axis: variant.name}), "model", axis, f"by {variant.name}", ranks
    )


def by_people(scorer: Scorer, people: Mapping[str, Mapping[str, float]]) -> Iterator[Reranked]:
    matrix = scorer.matrix
    for person, points in people.items():
        for name in points:
            if name not in matrix.criteria:
                remedy = suggestion(name, matrix.criteria)
                raise InputError("there is no such criterion", place=f"people.{person}.{name}", remedy=remedy)
        try:
            given = [points.get(name, 0) for name in matrix.criteria]
            weights = checked_weights(matrix.criteria, given, scorer.rules, normalize=True)
        except InputError as error:
            raise InputError(
                error.cause, place=f"people.{person}", remedy="Give points of 0 or more."
            ) from None
        axis = f"{person}'s weights"
        yield Reranked(
            StudyScenario(axis, {axis: True}), "weight", axis, f"by {axis}", matrix.ranks(np.array(weights))
        )
