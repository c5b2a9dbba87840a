"""A board that has passed the gates, as arrays: totals and ranks for many weight vectors at once."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from trimtab.errors import InputError
from trimtab.ranking import formula, gates
from trimtab.ranking.board import Board, Criterion, Gap, Method, Scaling, range_of
from trimtab.ranking.live_ranks import why_unranked
from trimtab.ranking.ranks import Floats, Ranks, batches, ranks_of
from trimtab.ranking.scales import effective_scale, fitting_scale
from trimtab.rules import Rules
from trimtab.words import count, figure, listing

# Stands in for the end of a range that reaches 0, where a score must be above it.
_NEARLY_ZERO = 1e-100


class ScoreTables(NamedTuple):
    """The scores with every range at its low end, its middle and its high end. A size is the last column."""

    low: Floats
    middle: Floats
    high: Floats


class Matrix(msgspec.Struct, frozen=True, dict=True, eq=False):
    """The ranked gaps in input order. Make one with `matrix_of`."""

    ids: Sequence[str]
    names: Sequence[str]
    """Titles, with the id beside any that two gaps share."""
    criteria: tuple[str, ...]
    weights: Floats
    """Scaled to exactly 1."""
    scores: Floats
    """As entered, a row for each gap."""
    terms: Floats
    """What the weights multiply, a row for each criterion. For a product these are logarithms."""
    method: Method
    scaling: Scaling
    frame: Board
    """The criteria and the options, without the gaps."""
    tolerance: float
    notes: tuple[str, ...]
    ranges: ScoreTables | None = None
    """None if no score is a range."""
    per: Floats | None = None
    """Each gap's size, where the totals are divided by one."""

    @cached_property
    def positions(self) -> dict[str, int]:
        return {gap: index for index, gap in enumerate(self.ids)}

    def title(self, gap: str) -> str:
        return gap if self.names is self.ids else self.names[self.positions[gap]]

    def ids_at(self, indices: NDArray[np.intp]) -> list[str]:
        found: list[str] = self._id_array[indices].tolist()
        return found

    @cached_property
    def _id_array(self) -> NDArray[np.object_]:
        return np.fromiter(self.ids, object, len(self.ids))

    @cached_property
    def _can_cancel(self) -> bool:
        return bool(self.terms.min() < 0)

    def totals(self, weights: Floats | None = None) -> Floats:
        """The weighted sums or products, for one vector of weights or for each row of them."""
        sums = (self.weights if weights is None else weights) @ self.terms
        with np.errstate(over="ignore"):
            return np.exp(sums) if self.method == "product" else sums

    def shown_totals(self, weights: Floats | None = None) -> Floats:
        """The totals as people expect them: RICE, ICE and WSJF have their customary ones."""
        return self.shown((self.weights if weights is None else weights) @ self.terms)

    def shown(self, sums: Floats) -> Floats:
        """The same from the weighted sums of terms."""
        factor = formula.customary_factor(self.frame)
        with np.errstate(over="ignore"):
            return np.exp(sums) ** factor if self.method == "product" else sums * factor

    def ranks(self, weights: Floats | None = None) -> Ranks:
        """The ranks, for one vector of weights or for each row of them."""
        given = self.weights if weights is None else weights
        rows = np.atleast_2d(given)
        ranks = np.empty((len(rows), len(self.ids)), np.int32)
        for batch in batches(*ranks.shape):
            ranks[batch] = self._ranks(rows[batch])
        return ranks if given.ndim > 1 else ranks[0]

    def _ranks(self, weights: Floats) -> Ranks:
        sums = weights @ self.terms
        if self.method == "product":
            return ranks_of(np.exp(sums - sums.max(axis=1, keepdims=True)), self.tolerance)
        if not self._can_cancel:
            return ranks_of(sums, self.tolerance)
        ends = np.abs(self.terms.T[np.stack([sums.argmax(axis=1), sums.argmin(axis=1)])])
        return ranks_of(sums, self.tolerance, formula.ROUNDING * (ends * weights).sum(axis=2).max(axis=0))


def matrix_of(
    board: Board,
    rules: Rules,
    *,
    normalize: bool = False,
    skip_unranked: bool = False,
    for_verdict: bool = True,
) -> Matrix:
    """Hold a board to the gates. Closed gaps are left out; with `skip_unranked`, so are unfinished ones.

    Unless it is `for_verdict`, one gap and one criterion are enough.
    """
    gaps = [gap for gap in board.gaps if not gap.closed]
    notes = []
    if closed := len(board.gaps) - len(gaps):
        notes.append(f"{count(closed, 'closed gap is', 'closed gaps are')} not ranked.")
    gates.check_open(len(board.gaps), closed)
    columns = board.columns
    blanks = [math.nan] * len(columns)
    scores = np.array([list(map(gap.scores.get, columns, blanks)) for gap in gaps], float)
    scores = scores.reshape(len(gaps), len(columns))
    usable = _usable(scores, board, rules).all(axis=1)
    if not usable.all():
        left = [gaps[index] for index in np.flatnonzero(~usable)]
        if not skip_unranked:
            raise _cell_error(left[0].id, [left[0].scores.get(name) for name in columns], board, rules)
        notes.append(_left_out(left, board, rules))
        gaps, scores = [gaps[index] for index in np.flatnonzero(usable)], scores[usable]
    criteria = board.criteria
    if len(gaps) < len(board.gaps):
        # A cost is mirrored within the scale that the grid shows, which the unranked gaps share in.
        criteria = tuple(
            msgspec.structs.replace(c, scale=effective_scale(c, board, rules)) if c.cost else c
            for c in criteria
        )
    ids = [gap.id for gap in gaps]
    gates.check_distinct(ids, "gap id")
    frame = msgspec.structs.replace(board, gaps=(), criteria=criteria)
    matrix = matrix_from(
        scores,
        frame,
        rules,
        ids=ids,
        names=_names(gaps),
        normalize=normalize,
        notes=notes,
        for_verdict=for_verdict,
    )
    return msgspec.structs.replace(matrix, ranges=_score_tables(gaps, scores, frame))


def _score_tables(gaps: Sequence[Gap], scores: Floats, frame: Board) -> ScoreTables | None:
    cells = [
        (row, column, ends)
        for row, gap in enumerate(gaps)
        if gap.ranges
        for column, name in enumerate(frame.columns)
        if (ends := range_of(gap, name))
    ]
    if not cells:
        return None
    low, high = scores.copy(), scores.copy()
    for row, column, ends in cells:
        low[row, column], high[row, column] = ends
    return ScoreTables(low, scores, high)


def matrix_from(
    scores: Floats,
    frame: Board,
    rules: Rules,
    *,
    ids: Sequence[str],
    names: Sequence[str],
    normalize: bool = False,
    notes: Sequence[str] = (),
    for_verdict: bool = True,
) -> Matrix:
    """Hold an array to the gates. It has a column for each of `frame.columns`, and the ids are distinct."""
    criteria = tuple(criterion.name for criterion in frame.criteria)
    if for_verdict or not ids or len(criteria) > rules.board.max_criteria:
        gates.check_size(len(ids), len(criteria), rules)
    gates.check_distinct(frame.columns, "column")
    given = [criterion.weight for criterion in frame.criteria]
    weights = gates.checked_weights(criteria, given, rules, normalize=normalize)
    method, scaling = formula.method_of(frame, rules), formula.scaling_of(frame, rules)
    gates.check_method(method, scaling)
    if not (usable := _usable(scores, frame, rules)).all():
        row = int(usable.all(axis=1).argmin())
        raise _cell_error(ids[row], scores[row].tolist(), frame, rules)
    terms = terms_of(scores, frame, rules)
    if not math.isclose(sum(given), 1):
        notes = [*notes, f"The weights sum to {figure(sum(given))} and were scaled to 1."]
    notes = [*notes, *_beyond_scales(scores, frame.criteria)]
    return Matrix(
        ids,
        names,
        criteria,
        np.array(weights),
        scores[:, : len(criteria)],
        terms,
        method,
        scaling,
        frame,
        max(rules.scoring.tie_tolerance, formula.ROUNDING),
        tuple(notes),
        per=None if frame.per is None else scores[:, -1],
    )


def _usable(scores: Floats, board: Board, rules: Rules) -> NDArray[np.bool_]:
    usable = np.isfinite(scores)
    if formula.method_of(board, rules) == "product":
        usable &= scores > 0
    elif board.per is not None:
        usable[:, -1] &= scores[:, -1] > 0
    return usable


def _cell_error(gap: str, row: Sequence[float | None], board: Board, rules: Rules) -> InputError:
    method = formula.method_of(board, rules)
    name, (cause, remedy) = next(
        (name, fault)
        for name, score in zip(board.columns, row, strict=True)
        if (fault := gates.score_fault(score, is_size=name == board.per, method=method))
    )
    return InputError(cause, place=f"{gap}, {name}", remedy=remedy)


def _left_out(gaps: Sequence[Gap], board: Board, rules: Rules) -> str:
    first = f"{gaps[0].name} ({why_unranked(gaps[0], board, rules)})"
    return f"Not ranked: {listing([first, *(gap.name for gap in gaps[1:])], most=3)}."


def _names(gaps: Sequence[Gap]) -> list[str]:
    names = [gap.name for gap in gaps]
    uses = Counter(names)
    if len(uses) == len(names):
        return names
    return [gap.name if uses[gap.name] == 1 else f"{gap.name} ({gap.id})" for gap in gaps]


def terms_of(scores: Floats, frame: Board, rules: Rules, *, scaled_like: Floats | None = None) -> Floats:
    """What the weights multiply. With `scaled_like`, columns are mirrored and scaled as those are."""
    basis, least = (scores, 0.0) if scaled_like is None else (scaled_like, _NEARLY_ZERO)
    terms = scores[:, : len(frame.criteria)].T.copy()
    sizes = None if frame.per is None else np.maximum(scores[:, -1], least)
    if formula.method_of(frame, rules) == "product":
        terms = np.log(np.maximum(terms, least)) * [
            [-1.0 if criterion.cost else 1.0] for criterion in frame.criteria
        ]
        return terms if sizes is None else terms - np.log(sizes)
    minmax = formula.scaling_of(frame, rules) == "minmax"
    with np.errstate(over="ignore", invalid="ignore"):
        for column, own, criterion in zip(terms, basis.T, frame.criteria, strict=False):
            if minmax or criterion.cost:
                lowest, highest = float(own.min()), float(own.max())
                base, origin, span = (
                    formula.min_maxed(lowest, highest, criterion.cost)
                    if minmax
                    else formula.mirrored(criterion.scale or fitting_scale(lowest, highest, rules))
                )
                column[:] = base + (column - origin) / span
        if sizes is not None:
            terms /= sizes
    if not (finite := np.isfinite(terms).all(axis=1)).all():
        name = frame.criteria[int(finite.argmin())].name
        raise InputError(
            "the scores are too large to work with", place=name, remedy="Give them in a larger unit."
        )
    return terms


def _beyond_scales(scores: Floats, criteria: Sequence[Criterion]) -> list[str]:
    return [
        f"{criterion.name} has scores outside its scale of {figure(scale[0])} to {figure(scale[1])}."
        for at, criterion in enumerate(criteria)
        if (scale := criterion.scale) and (scores[:, at].min() < scale[0] or scores[:, at].max() > scale[1])
    ]
