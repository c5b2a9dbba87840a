"""The scale of a criterion: the declared one, or else the one that its scores suggest."""

from collections.abc import Iterable

from trimtab.ranking.board import Board, Criterion
from trimtab.rules import Rules

Scale = tuple[float, float]


def starting_criteria(rules: Rules) -> tuple[Criterion, ...]:
    """The criteria of a new board."""
    return tuple(Criterion(c.name, c.weight, c.cost, rules.board.scale) for c in rules.board.criteria)


def fitting_scale(lowest: float, highest: float, rules: Rules) -> Scale:
    """The first usual scale that holds both scores, or else their own range."""
    usual = (scale for scale in rules.board.inferred_scales if scale[0] <= lowest and highest <= scale[1])
    return next(usual, (lowest, highest))


def inferred_scale(scores: Iterable[float], rules: Rules) -> Scale:
    """The scale of a column that declares none. An empty column has a new criterion's."""
    known = list(scores)
    return fitting_scale(min(known), max(known), rules) if known else rules.board.scale


def effective_scale(criterion: Criterion, board: Board, rules: Rules) -> Scale:
    """The lowest and the highest score. They are equal for a constant column that fits no usual scale."""
    name = criterion.name
    return criterion.scale or inferred_scale((g.scores[name] for g in board.gaps if name in g.scores), rules)
