"""Which two gaps are most worth settling."""

from itertools import pairwise
from typing import NamedTuple

from trimtab.ranking import phrases
from trimtab.ranking.board import Board
from trimtab.ranking.completeness import status
from trimtab.ranking.live_ranks import live_ranks
from trimtab.rules import Rules


class CloseCall(NamedTuple):
    a: str
    b: str
    summary: str


class Candidate(NamedTuple):
    id: str
    name: str
    standing: str


def closest_call(board: Board, rules: Rules) -> CloseCall | None:
    """Of the two contests that decide something, for first place and for the shortlist's last, the closer."""
    table, top = live_ranks(board, rules), board.top or rules.perturbation.top
    contests = []
    for place, (upper, lower) in enumerate(pairwise(table.order[: top + 1]), 1):
        totals = table.totals[upper] or 0.0, table.totals[lower] or 0.0
        is_tie = table.ranks[upper] == table.ranks[lower]
        if place in (1, top):
            # Rounded, so that equal leads are told apart by their place and not by rounding error.
            lead = 0 if is_tie else float(f"{totals[0] - totals[1]:.9g}")
            shown = table.total_text(upper), table.total_text(lower)
            contests.append((lead, place, board.gaps[upper], board.gaps[lower], shown))
    if not contests:
        return None
    lead, place, a, b, shown = min(contests, key=lambda contest: contest[:2])
    prize = "first place" if place == 1 else f"the last place in the top {top}"
    names = phrases.quoted(a.name), phrases.quoted(b.name)
    if lead:
        return CloseCall(a.id, b.id, f"{names[0]} has {prize}, by {shown[0]} to {shown[1]} over {names[1]}.")
    return CloseCall(a.id, b.id, f"{names[0]} and {names[1]} tie for {prize}, at {shown[0]}.")


def gaps_to_pick(board: Board, rules: Rules, against: str | None = None) -> list[Candidate]:
    """The open gaps, best first; or the opponents of one, nearest in rank first."""
    ranks = live_ranks(board, rules).ranks
    start = next((rank for gap, rank in zip(board.gaps, ranks, strict=True) if gap.id == against), None) or 0
    open_gaps = [
        (g, rank) for g, rank in zip(board.gaps, ranks, strict=True) if not g.closed and g.id != against
    ]
    open_gaps.sort(key=lambda flip: (flip[1] is None, abs((flip[1] or 0) - start)))
    return [
        Candidate(
            gap.id,
            gap.name,
            ("unranked" if rank is None else f"rank {rank}")
            + (", incomplete" if status(gap, rules) != "complete" else ""),
        )
        for gap, rank in open_gaps
    ]
