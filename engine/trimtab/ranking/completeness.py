"""A gap's status, and what it lacks."""

from typing import Literal

from trimtab.ranking.board import Board, Gap
from trimtab.rules import Rules

Status = Literal["complete", "incomplete"]


def lacking_fields(gap: Gap, rules: Rules) -> tuple[str, ...]:
    """The required fields that are empty."""
    return tuple(field for field in rules.board.required_fields if not "".join(getattr(gap, field)).strip())


def status(gap: Gap, rules: Rules) -> Status:
    """An incomplete gap still ranks, but it cannot be judged against another."""
    return "incomplete" if gap.incomplete or lacking_fields(gap, rules) else "complete"


def missing_scores(gap: Gap, board: Board) -> tuple[str, ...]:
    """The columns in which the gap has no score."""
    return tuple(name for name in board.columns if name not in gap.scores)
