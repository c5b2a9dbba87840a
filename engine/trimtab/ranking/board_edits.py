"""Edits to a board. Each gives a new board in which the untouched gaps are the same objects."""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Criterion, Gap, middle_of, range_of, with_doubt
from trimtab.rules import Rules
from trimtab.words import figure

# Far finer than the tolerance for ties, and enough to keep 0.30000000000000004 out of a file.
_WEIGHT_DIGITS = 13

Score = float | tuple[float, float]
"""A number, or the ends of a range."""


def with_gap(board: Board, index: int, gap: Gap) -> Board:
    return replace(board, gaps=(*board.gaps[:index], gap, *board.gaps[index + 1 :]))


def with_gaps_added(board: Board, gaps: Iterable[Gap]) -> Board:
    return replace(board, gaps=(*board.gaps, *gaps))


def without_gap(board: Board, index: int) -> Board:
    """The other gaps no longer need it."""
    gone = board.gaps[index].id
    gaps = (
        replace(gap, needs=tuple(need for need in gap.needs if need != gone)) if gone in gap.needs else gap
        for gap in (*board.gaps[:index], *board.gaps[index + 1 :])
    )
    return replace(board, gaps=tuple(gaps))


def with_score(board: Board, index: int, column: str, score: Score | None, why: str | None = None) -> Board:
    """Set or clear one score or range, and its rationale if one is given. A declared scale must hold it."""
    gap = board.gaps[index]
    ends = score if isinstance(score, tuple) else () if score is None else (score,)
    criterion = next((criterion for criterion in board.criteria if criterion.name == column), None)
    if criterion and criterion.scale:
        low, high = criterion.scale
        if outside := [end for end in ends if not low <= end <= high]:
            cause = f"{figure(outside[0])} is outside the scale of {column}, {figure(low)} to {figure(high)}"
            raise InputError(cause, remedy="Give a score on that scale, or widen the criterion's scale.")
    scores = {**gap.scores, column: middle_of(*score) if isinstance(score, tuple) else score}
    ranges = {name: kept for name, kept in gap.ranges.items() if name != column}
    rationales = gap.rationales if why is None else {**gap.rationales, column: why}
    edited = replace(
        gap,
        scores={name: value for name in (*board.columns, *scores) if (value := scores.get(name)) is not None},
        rationales={name: text for name, text in rationales.items() if text},
        ranges=gap.ranges | {column: score} if isinstance(score, tuple) else ranges,
    )
    return with_gap(board, index, edited)


def with_weight(board: Board, column: int, weight: float) -> Board:
    """Set one weight, and leave the others as they are."""
    weights = [criterion.weight for criterion in board.criteria]
    return with_weights(board, [*weights[:column], weight, *weights[column + 1 :]])


def with_share(board: Board, column: int, share: float) -> Board:
    """Set one weight, and rescale the others in proportion so that all sum to 1, as a what-if does."""
    others = _shares([c.weight for at, c in enumerate(board.criteria) if at != column], 1 - share)
    return with_weights(board, [*others[:column], share if others else 1.0, *others[column:]])


def with_weights(board: Board, weights: Sequence[float]) -> Board:
    rounded = (round(weight, _WEIGHT_DIGITS) for weight in weights)
    criteria = (
        replace(criterion, weight=weight) for criterion, weight in zip(board.criteria, rounded, strict=True)
    )
    return replace(board, criteria=tuple(criteria))


def normalized(board: Board) -> Board:
    return with_weights(board, _shares([criterion.weight for criterion in board.criteria], 1))


def by_shares(board: Board) -> Board:
    """The board as the app ranks it, if its weights merely miss 1. Any other fault stays, to be refused."""
    weights = [criterion.weight for criterion in board.criteria]
    return (
        normalized(board)
        if any(weights) and min(weights) >= 0 and not math.isclose(sum(weights), 1)
        else board
    )


def equal_share(board: Board) -> float:
    """The weight that gives a new criterion an equal say, while the others stay as they are."""
    weights = [criterion.weight for criterion in board.criteria]
    return round(sum(weights) / len(weights), _WEIGHT_DIGITS) if any(weights) else 1.0


def with_criterion(board: Board, column: int | None, criterion: Criterion, rules: Rules) -> Board:
    """Change a criterion, or add one if the column is None. That settles whether it is a cost.

    Its scores follow a new name.
    """
    old = None if column is None else board.criteria[column]
    _check_criterion(board, old, criterion, rules)
    criterion = with_doubt(criterion, False)
    at = len(board.criteria) if column is None else column
    board = replace(board, criteria=(*board.criteria[:at], criterion, *board.criteria[at + 1 :]))
    if old and old.name != criterion.name:
        board = _renamed(board, old.name, criterion.name)
    if old is None or old.cost != criterion.cost:
        board = replace(board, customary=None)
    return board


def without_criterion(board: Board, column: int) -> Board:
    """Remove a criterion with its scores. The other weights stay as they are."""
    if len(board.criteria) == 1:
        raise InputError("a board needs a criterion", remedy="Add another before you delete this one.")
    kept = (*board.criteria[:column], *board.criteria[column + 1 :])
    return _renamed(replace(board, criteria=kept, customary=None), board.criteria[column].name, None)


def _shares(weights: Sequence[float], total: float) -> list[float]:
    """The weights in proportion, summing to the total. If all are zero they share it equally."""
    usable = [max(weight, 0.0) for weight in weights]
    whole = math.fsum(usable)
    return [total * (weight / whole if whole else 1 / len(usable)) for weight in usable]


def _renamed(board: Board, old: str, new: str | None) -> Board:
    def moved(gap: Gap) -> Gap:
        scores, rationales, ranges = (
            {new if name == old else name: value for name, value in cells.items() if name != old or new}
            for cells in (gap.scores, gap.rationales, gap.ranges)
        )
        return replace(gap, scores=scores, rationales=rationales, ranges=ranges)

    budgets = {kept: limit for name, limit in board.budgets.items() if (kept := new if name == old else name)}
    return replace(board, gaps=tuple(map(moved, board.gaps)), budgets=budgets)


def _check_criterion(board: Board, old: Criterion | None, new: Criterion, rules: Rules) -> None:
    taken = {name.casefold() for name in board.columns if old is None or name != old.name}
    if not new.name:
        raise InputError("a criterion needs a name", place="name")
    if new.name.casefold() in taken | {size.name.casefold() for size in board.sizes}:
        raise InputError(
            f"there is already a column called {new.name}", place="name", remedy="Choose another name."
        )
    if len(taken) >= rules.board.max_criteria:
        raise InputError(
            f"a board has at most {rules.board.max_criteria:,} criteria", remedy="Delete one first."
        )
    if new.scale and new.scale[0] >= new.scale[1]:
        raise InputError(
            "the scale does not rise", place="scale", remedy="Write the lowest score first: 1-5."
        )
    if new.scale and old and new.scale != old.scale:
        for gap in board.gaps:
            ends = range_of(gap, old.name) or (gap.scores.get(old.name, new.scale[0]),)
            if outside := [end for end in ends if not new.scale[0] <= end <= new.scale[1]]:
                cause = f"{gap.name} has {figure(outside[0])}, which is outside that scale"
                raise InputError(cause, place="scale", remedy="Change that score first, or widen the scale.")
