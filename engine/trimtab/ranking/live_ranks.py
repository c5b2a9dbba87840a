"""Totals and ranks of a board that is being edited. No numpy, so that a first frame need not wait."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from operator import is_not, mul
from typing import TypeVar

import msgspec

from trimtab.errors import InputError
from trimtab.ranking import formula, gates, phrases
from trimtab.ranking.board import Board, Gap
from trimtab.ranking.completeness import missing_scores
from trimtab.ranking.dominance import dominators
from trimtab.ranking.formula import Conversion
from trimtab.ranking.scales import Scale, effective_scale
from trimtab.rules import Rules
from trimtab.words import listing

Row = Sequence[float]
T = TypeVar("T")


class LiveRanks(msgspec.Struct, frozen=True, dict=True, eq=False):
    """Where each gap stands. Sequences follow `board.gaps`, with None for a gap that is not ranked."""

    board: Board
    rules: Rules
    weights: tuple[float, ...]
    """Scaled to 1. Empty when they cannot be."""
    problem: InputError | None
    """What is wrong with the weights or the method. Weights that merely miss 1 still give totals."""
    totals: Sequence[float | None]
    """As they are shown: RICE, ICE and WSJF have their customary ones."""
    ranks: Sequence[int | None]
    order: Sequence[int]
    """The indices of the ranked gaps, best first, and tied gaps in input order."""
    tied: frozenset[int]
    terms: Sequence[Row | None]
    """What the weights multiply: the scores once mirrored, scaled and divided by the size."""
    _rows: Sequence[Row | None]
    _sums: Sequence[float | None]
    _conversions: dict[int, Conversion]
    _scales: dict[str, Scale]

    def scale(self, column: int) -> Scale:
        """The declared or inferred scale of a criterion."""
        return _scale(self.board, column, self.rules, self._scales)

    @cached_property
    def dominated(self) -> dict[int, int]:
        """Each of the best gaps that another matches everywhere and beats somewhere, with that other."""
        best = self.order[: self.rules.scoring.dominance_top]
        found = dominators([self.terms[index] or () for index in best])
        return {best[loser]: best[winner] for loser, winner in found.items()}

    def total_text(self, index: int) -> str:
        """A gap's total as every screen and report writes it, or nothing."""
        total = self.totals[index]
        return "" if total is None else self._write_total(total)

    @cached_property
    def _write_total(self) -> Callable[[float], str]:
        return phrases.total_writer(self.totals[index] or 0.0 for index in self.order)

    def why_unranked(self, index: int) -> str:
        """Why a gap has no rank, or nothing when it has one."""
        if self.ranks[index] is not None:
            return ""
        reason = why_unranked(self.board.gaps[index], self.board, self.rules)
        return reason or (self.problem.cause if self.problem else "its total is too large to work with")


def why_unranked(gap: Gap, board: Board, rules: Rules) -> str:
    """What in the gap itself keeps it out of the ranking, if anything."""
    if gap.closed:
        return f"closed: {gap.closed}"
    if missing := missing_scores(gap, board):
        return f"no score for {listing(missing, last='or', most=3)}"
    method = formula.method_of(board, rules)
    for name in board.columns:
        if fault := gates.score_fault(gap.scores[name], is_size=name == board.per, method=method):
            return f"{name}: {fault[0]}"
    return ""


def live_ranks(board: Board, rules: Rules, previous: LiveRanks | None = None) -> LiveRanks:
    """Rank what can be ranked, and never refuse. With `previous`, only the edited gaps are read."""
    if previous and previous.board is board and previous.rules is rules:
        return previous
    if previous and not _is_like(previous, board, rules):
        previous = None
    edited: Sequence[int] = range(len(board.gaps))
    scales: dict[str, Scale] = {}
    if previous:
        old = previous.board.gaps
        edited = [*compress(edited, map(is_not, old, board.gaps)), *edited[len(old) :]]
        if len(old) <= len(board.gaps):
            scales = _still_valid(previous, board, edited)

    def refreshed(
        kept: Sequence[T | None], indices: Iterable[int], value: Callable[[int], T | None]
    ) -> list[T | None]:
        result = [*kept[: len(board.gaps)], *[None] * (len(board.gaps) - len(kept))]
        for index in indices:
            result[index] = value(index)
        return result

    is_product = formula.method_of(board, rules) == "product"
    read = _reader(board, is_product)
    rows = refreshed(previous._rows if previous else (), edited, lambda index: read(board.gaps[index]))
    weights, problem = _usable_weights(board, rules)
    conversions = {} if is_product else _conversions(board, rules, rows, scales)
    if previous and conversions != previous._conversions:
        edited = range(len(rows))
    convert = _converter(board, conversions, is_product)
    terms = refreshed(
        previous.terms if previous else (), edited, lambda i: convert(row) if (row := rows[i]) else None
    )
    if previous and weights != previous.weights:
        edited = range(len(rows))
    sums = refreshed(previous._sums if previous else (), edited, lambda i: _weighted(terms[i], weights))
    show = _presenter(board, is_product)
    totals = refreshed(previous.totals if previous else (), edited, lambda i: show(sums[i]))
    ranks, order, tied = _ranked(sums, terms, weights, is_product, rules)
    return LiveRanks(
        board, rules, weights, problem, totals, ranks, order, tied, terms, rows, sums, conversions, scales
    )


def _is_like(previous: LiveRanks, board: Board, rules: Rules) -> bool:
    """Whether the two boards differ in nothing but gaps and weights."""

    def frame(of: Board) -> object:
        return [(c.name, c.cost, c.scale) for c in of.criteria], of.method, of.scaling, of.per, of.customary

    return previous.rules is rules and frame(previous.board) == frame(board)


def _still_valid(previous: LiveRanks, board: Board, edited: Sequence[int]) -> dict[str, Scale]:
    """The known scales of the columns in which no score changed."""
    old = previous.board.gaps
    return {
        name: scale
        for name, scale in list(previous._scales.items())
        if all(
            board.gaps[i].scores.get(name) == (old[i].scores.get(name) if i < len(old) else None)
            for i in edited
        )
    }


def _scale(board: Board, column: int, rules: Rules, known: dict[str, Scale]) -> Scale:
    criterion = board.criteria[column]
    if criterion.name not in known:
        known[criterion.name] = effective_scale(criterion, board, rules)
    return known[criterion.name]


def _usable_weights(board: Board, rules: Rules) -> tuple[tuple[float, ...], InputError | None]:
    names, given = [c.name for c in board.criteria], [c.weight for c in board.criteria]
    weights: tuple[float, ...] = ()
    try:
        if not names:
            raise InputError("there is no criterion", remedy="Add one.")
        gates.check_method(formula.method_of(board, rules), formula.scaling_of(board, rules))
        weights = gates.checked_weights(names, given, rules, normalize=True)
        return gates.checked_weights(names, given, rules), None
    except InputError as error:
        return weights, error


def _reader(board: Board, is_product: bool) -> Callable[[Gap], Row | None]:
    columns = board.columns

    def read(gap: Gap) -> Row | None:
        try:
            row = tuple(map(gap.scores.__getitem__, columns))
        except KeyError:
            return None
        if gap.closed or not row or (is_product and min(row) <= 0) or (board.per and row[-1] <= 0):
            return None
        return row

    return read


def _conversions(
    board: Board, rules: Rules, rows: Sequence[Row | None], scales: dict[str, Scale]
) -> dict[int, Conversion]:
    if formula.scaling_of(board, rules) == "minmax":
        columns = zip(board.criteria, zip(*filter(None, rows), strict=True), strict=False)
        return {at: formula.min_maxed(min(v), max(v), c.cost) for at, (c, v) in enumerate(columns)}
    costs = (at for at, criterion in enumerate(board.criteria) if criterion.cost)
    return {at: formula.mirrored(_scale(board, at, rules, scales)) for at in costs}


def _converter(board: Board, conversions: dict[int, Conversion], is_product: bool) -> Callable[[Row], Row]:
    signs = [-1.0 if criterion.cost else 1.0 for criterion in board.criteria]

    def logarithms(row: Row) -> Row:
        terms = list(map(mul, signs, map(math.log, row)))
        return [term - math.log(row[-1]) for term in terms] if board.per else terms

    def summands(row: Row) -> Row:
        terms = list(row)
        for at, (base, origin, span) in conversions.items():
            terms[at] = base + (row[at] - origin) / span
        return [term / row[-1] for term in terms[:-1]] if board.per else terms

    if is_product:
        return logarithms
    return summands if conversions or board.per else lambda row: row


def _weighted(terms: Row | None, weights: Row) -> float | None:
    if not terms or not weights:
        return None
    total: float = sum(map(mul, terms, weights))
    return total if math.isfinite(total) else None


def _presenter(board: Board, is_product: bool) -> Callable[[float | None], float | None]:
    factor = formula.customary_factor(board)

    def show(weighted: float | None) -> float | None:
        if weighted is None:
            return None
        try:
            return math.exp(weighted * factor) if is_product else weighted * factor
        except OverflowError:
            return math.inf

    return show


def _ranked(
    sums: Sequence[float | None], terms: Sequence[Row | None], weights: Row, is_product: bool, rules: Rules
) -> tuple[list[int | None], list[int], frozenset[int]]:
    ranks: list[int | None] = [None] * len(sums)
    totals = {index: total for index, total in enumerate(sums) if total is not None}
    if not totals:
        return ranks, [], frozenset()
    if is_product:
        highest = max(totals.values())
        totals = {index: math.exp(total - highest) for index, total in totals.items()}
    order = sorted(totals, key=totals.__getitem__, reverse=True)
    margin = rules.scoring.tie_tolerance * max(totals[order[0]], -totals[order[-1]])
    if not is_product:
        ends = (terms[order[0]] or (), terms[order[-1]] or ())
        margin = max(margin, *(formula.ROUNDING * sum(map(mul, map(abs, row), weights)) for row in ends))
    tied: list[int] = []
    start, above = 0, totals[order[0]]
    for place, total in enumerate([*map(totals.__getitem__, order), -math.inf]):
        if above - total > margin:
            if place - start > 1:
                order[start:place] = group = sorted(order[start:place])
                tied += group
            for index in order[start:place]:
                ranks[index] = start + 1
            start = place
        above = total
    return ranks, order, frozenset(tied)
