"""A board's scores under other methods and scalings, for many versions of the table at once."""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from trimtab.ranking.board import Board, Criterion
from trimtab.ranking.matrix import Matrix, matrix_from
from trimtab.ranking.ranks import Floats, Ranks, ranks_of
from trimtab.ranking.scales import effective_scale
from trimtab.rules import Rules


class Variant(NamedTuple):
    name: str
    method: str
    scaling: str = "none"

    @property
    def is_relative(self) -> bool:
        """Whether a gap's total depends on the other gaps' scores."""
        return self.method == "topsis" or self.scaling != "none"


METHODS = (
    Variant("weighted sum", "sum"),
    Variant("weighted product", "product"),
    Variant("TOPSIS", "topsis"),
)
SCALINGS = (
    METHODS[0],
    Variant("min-max scaling", "sum", "minmax"),
    Variant("column shares", "sum", "shares"),
)


class ScoreBounds(NamedTuple):
    """How the scores of a column may move."""

    name: str
    step: float
    lowest: float
    highest: float


class Scorer:
    """`table` has a row for each ranked gap, and a column for each criterion and for the size, if any."""

    def __init__(self, board: Board, matrix: Matrix, rules: Rules) -> None:
        self.matrix, self.rules = matrix, rules
        self.own = next(v for v in (*METHODS, *SCALINGS) if v[1:] == (matrix.method, matrix.scaling))
        self.table = matrix.scores
        # Scales are pinned, so that a moved score or a dropped gap does not move the mirror of a cost.
        criteria = [replace(c, scale=effective_scale(c, board, rules)) for c in matrix.frame.criteria]
        self._frame = replace(matrix.frame, criteria=tuple(criteria), per=None, method="sum", scaling="none")
        columns = list(board.criteria)
        if board.per is not None:
            sizes = {gap.id: gap.scores.get(board.per) for gap in board.gaps}
            self.table = np.column_stack([matrix.scores, np.array([sizes[gap] for gap in matrix.ids])])
            columns.append(Criterion(board.per, 0))
        self.columns = [self._column(criterion, board) for criterion in columns]

    def _column(self, criterion: Criterion, board: Board) -> ScoreBounds:
        own = self.rules.studies.ranking
        low, high = scale = effective_scale(criterion, board, self.rules)
        stepped = own.score_step < high - low <= own.score_step * own.stepped_span
        step = own.score_step if stepped else own.range_step * ((high - low) or abs(high))
        if criterion.scale is None and scale not in self.rules.board.inferred_scales:
            # The column's own range is no limit to what a score could have been.
            low, high = 0 if low >= 0 else -math.inf, math.inf
        return ScoreBounds(criterion.name, step, low, high)

    def needs_positive(self, column: int) -> bool:
        return self.own.method == "product" or column == len(self.matrix.criteria)

    def obstacle(self, variant: Variant) -> str:
        """Why the board cannot be scored that way, if it cannot."""
        if variant.method == "product" and self.table.min() <= 0:
            return "it needs scores above 0"
        if variant.scaling == "shares" and self._terms(self.table[None], "sum").min() < 0:
            return "it needs scores of 0 or more"
        return ""

    def ranks(self, variant: Variant, tables: Floats, weights: Floats | None = None) -> Ranks:
        """A row of ranks for each table, under the board's weights or a row of `weights` each."""
        return ranks_of(self.totals(variant, tables, weights), self.matrix.tolerance)

    def totals(self, variant: Variant, tables: Floats, weights: Floats | None = None) -> Floats:
        by = np.atleast_2d(self.matrix.weights if weights is None else weights)[:, None, :]
        criteria = len(self.matrix.criteria)
        totals: Floats
        if variant.method == "topsis":
            totals = _closeness(tables[..., :criteria], by, [c.cost for c in self._frame.criteria])
        else:
            totals = (_scaled(self._terms(tables, variant.method), variant.scaling) * by).sum(axis=2)
        if variant.method == "product":
            totals = np.exp(totals - totals.max(axis=1, keepdims=True))
        return totals if tables.shape[2] == criteria else totals / tables[..., -1]

    def _terms(self, tables: Floats, method: str) -> Floats:
        """What the weights multiply: costs mirrored, and logarithms for a product."""
        scores = tables[..., : len(self.matrix.criteria)]
        rows = scores.reshape(-1, scores.shape[2])
        frame = replace(self._frame, method=method)
        unnamed = [""] * len(rows)
        stacked = matrix_from(rows, frame, self.rules, ids=unnamed, names=unnamed, normalize=True)
        return stacked.terms.T.reshape(scores.shape)


def _divided(top: Floats, bottom: Floats) -> Floats:
    quotient: Floats = top / np.where(bottom == 0, np.inf, bottom)
    return quotient


def _scaled(terms: Floats, scaling: str) -> Floats:
    if scaling == "minmax":
        return _divided(terms - terms.min(axis=1, keepdims=True), np.ptp(terms, axis=1, keepdims=True))
    return _divided(terms, terms.sum(axis=1, keepdims=True)) if scaling == "shares" else terms


def _closeness(scores: Floats, weights: Floats, costs: list[bool]) -> Floats:
    """TOPSIS with vector normalisation: how much nearer a gap is to the ideal than to the worst."""
    unit = _divided(scores, np.abs(scores).max(axis=1, keepdims=True))
    weighted = _divided(unit, np.linalg.norm(unit, axis=1, keepdims=True)) * weights * np.where(costs, -1, 1)
    to_best = np.linalg.norm(weighted - weighted.max(axis=1, keepdims=True), axis=2)
    to_worst = np.linalg.norm(weighted - weighted.min(axis=1, keepdims=True), axis=2)
    return _divided(to_worst, to_best + to_worst)
