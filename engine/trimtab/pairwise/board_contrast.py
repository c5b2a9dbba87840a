"""What comparisons say beside what the board says."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from trimtab.pairwise.priorities import Priorities
from trimtab.pairwise.sheets import Subject
from trimtab.ranking.board import Board
from trimtab.ranking.correlation import compare_rankings
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.phrases import quoted
from trimtab.rules import Rules
from trimtab.words import count, listing

_MOST_NAMED = 2


class Shift(msgspec.Struct, frozen=True):
    """A gap's rank on the board, and by the comparisons. `large` is a move that the rules call so."""

    id: str
    name: str
    on_board: int
    compared: int
    large: bool


class BoardContrast(msgspec.Struct, frozen=True):
    """The board's ranking against the one that the comparisons give, directly or through new weights."""

    kendall_tau: float
    spearman_rho: float
    shifts: tuple[Shift, ...]
    """Every gap that both rank, best first by the comparisons."""
    summary: str


def with_weights(board: Board, weights: Mapping[str, float]) -> Board:
    """The board under new weights. RICE and its like are equal weights by definition, so that name goes."""
    criteria = tuple(replace(c, weight=float(f"{weights[c.name]:.12g}")) for c in board.criteria)
    return replace(board, criteria=criteria, customary=None)


def against_board(
    board: Board, subject: Subject, priorities: Priorities, rules: Rules
) -> BoardContrast | None:
    """None when fewer than two gaps have a rank in both."""
    before = _ranks(board, rules)
    after = priorities.ranks if subject == "gaps" else _ranks(with_weights(board, priorities.weights), rules)
    shared = [gap for gap in before if gap in after]
    if len(shared) < 2:
        return None
    before, after = _among(before, shared), _among(after, shared)
    agreement = compare_rankings(before, after, rules)
    large = {move.id for move in agreement.large_moves}
    names = {gap.id: gap.name for gap in board.gaps}
    shifts = tuple(
        Shift(gap, names[gap], before[gap], after[gap], gap in large)
        for gap in sorted(shared, key=after.__getitem__)
    )
    return BoardContrast(agreement.kendall_tau, agreement.spearman_rho, shifts, _summary(shifts, subject))


def _ranks(board: Board, rules: Rules) -> dict[str, int]:
    ranks = live_ranks(board, rules).ranks
    return {gap.id: rank for gap, rank in zip(board.gaps, ranks, strict=True) if rank is not None}


def _among(ranks: Mapping[str, int], gaps: list[str]) -> dict[str, int]:
    """Ranks counted among these gaps only, so that one that is left out moves no other."""
    closed_up: dict[int, int] = {}
    for place, rank in enumerate(sorted(ranks[gap] for gap in gaps), 1):
        closed_up.setdefault(rank, place)
    return {gap: closed_up[ranks[gap]] for gap in gaps}


def _summary(shifts: tuple[Shift, ...], subject: Subject) -> str:
    moved = sum(shift.on_board != shift.compared for shift in shifts)
    if not moved:
        return "The ranking would not change." if subject == "criteria" else "The board has the same order."
    leaders = [quoted(shift.name) for shift in shifts if shift.compared == 1]
    same = all((shift.on_board == 1) == (shift.compared == 1) for shift in shifts)
    if subject == "criteria":
        lead = "The leader would stay" if same else f"{listing(leaders, most=_MOST_NAMED)} would lead"
        return f"{lead}, and {count(moved, 'gap')} would move."
    which = "the same" if same else "another"
    return f"The board has {which} leader, and places {count(moved, 'gap')} differently."
