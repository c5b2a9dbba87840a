"""What the Stability screen shows. numpy is loaded by the first call, which a worker makes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from trimtab.api.perturb import stability_of
from trimtab.app_model.judgments import tie_break
from trimtab.errors import InputError
from trimtab.ranking import board_edits
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.words import listing

if TYPE_CHECKING:
    from trimtab.pairwise.stored_judgment import StoredJudgment
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.whatif import RankPath, WhatIf

# Finer than any step, and coarse enough to drop the binary noise of adding steps up.
_DECIMALS = 12


class JudgedCloseCall(NamedTuple):
    """Two gaps that the scores do not settle, and what people have judged of them, in words."""

    pair: tuple[str, str]
    judged: str


def examined(board: Board, rules: Rules) -> Perturbation:
    """The board's stability with the slow parts worked out, so that drawing it does not wait."""
    result = stability_of(board, rules)
    for field in (
        "sentences",
        "notes",
        "shortlist_flips",
        "rank_ranges",
        "baseline_ranks",
        "totals",
        "rhos",
        "warnings",
    ):
        getattr(result, field)
    return result


def close_calls(
    result: Perturbation, stored_judgments: Iterable[StoredJudgment], board_name: str
) -> list[JudgedCloseCall]:
    """The ties and contested places, the most pressing first, each with its stored tie-break."""
    from trimtab.ranking import rivals  # here and below: loads numpy

    stored, calls = list(stored_judgments), []
    for pair in rivals.close_calls(result):
        judged = ""
        if found := tie_break(stored, board_name, *pair, result.rules):
            people = listing([person for person in found.people if person], most=3)
            by = f" by {people}" if people else ""
            if found.preferred and found.other:
                outcome = f"{result.naming([found.preferred])} over {result.naming([found.other])}"
                judged = f"Judged{by}: {outcome} ({found.label})."
            else:
                judged = f"Judged{by}: {result.naming(pair)} come out even."
        calls.append(JudgedCloseCall(pair, judged))
    return calls


def pair_to_judge(result: Perturbation, calls: Sequence[JudgedCloseCall], gap: str = "") -> tuple[str, str]:
    """The close call that most needs a judgment: this gap's if it has one, or any if it is the leader."""
    from trimtab.ranking.rivals import neighbour

    leader = result.baseline_ranking[0]
    fitting = [call for call in calls if gap in (*call.pair, leader, "")]
    if fitting:
        return min(fitting, key=lambda call: bool(call.judged)).pair
    return neighbour(result, gap or leader)


def rank_path(result: Perturbation, criterion: str) -> RankPath:
    """Every gap's rank along one weight."""
    from trimtab.ranking import whatif

    return whatif.rank_path(result.matrix, criterion)


def what_if(result: Perturbation, criterion: str, weight: float, depth: int) -> WhatIf:
    """The first places with one weight changed and the others in proportion."""
    from trimtab.ranking import whatif

    return whatif.what_if(result, criterion, weight, depth)


def stepped(weight: float, steps: int, rules: Rules) -> float:
    """A what-if weight after some steps up or down, within 0 to 1."""
    return round(min(1.0, max(0.0, weight + steps * rules.perturbation.what_if_step)), _DECIMALS)


def with_weight(board: Board, criterion: str, weight: float) -> Board:
    """The board with a what-if made real."""
    names = [criterion.name for criterion in board.criteria]
    if criterion not in names:
        raise InputError(f"{criterion} is no longer a criterion", remedy="Try another weight.")
    return board_edits.with_share(board, names.index(criterion), weight)
