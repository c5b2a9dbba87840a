"""The overall judgment of two gaps, from an answer for each criterion."""

import math
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from trimtab.errors import InputError
from trimtab.pairwise.answers import (
    Answer,
    answer_words,
    checked_answer,
    contenders,
    one_of,
    suggested_answer,
)
from trimtab.pairwise.scale import half_up
from trimtab.ranking.board import Board, Gap
from trimtab.ranking.gates import checked_weights
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.phrases import quoted
from trimtab.rules import Rules
from trimtab.words import listing

_MOST_NAMED = 3


class CriterionComparison(msgspec.Struct, frozen=True):
    """The answer on one criterion. `preferred` is a gap's id, or None where they are equal."""

    criterion: str
    weight: float
    preferred: str | None
    rationale: str
    strength: int


class Judgment(msgspec.Struct, frozen=True):
    """Which of two gaps is preferred, how strongly, and why."""

    gap_a_id: str
    gap_b_id: str
    criteria_comparisons: tuple[CriterionComparison, ...]
    preferred_gap: str
    preference_strength: str
    saaty_value: int | str
    """The strength for A, and `"1/n"` for B."""
    overall_rationale: str
    ratio: float
    """Of A over B: the weighted geometric mean of the answers."""
    summary: str
    against_board: bool
    notes: tuple[str, ...]


class TieError(InputError):
    """The answers cancel out, and a person must name a lean."""


def judge_gaps(
    board: Board,
    a: str,
    b: str,
    answers: Iterable[Answer],
    rules: Rules,
    *,
    lean: str | None = None,
    reasons: Mapping[str, str] | None = None,
) -> Judgment:
    """Judge two gaps. A criterion without an answer is answered from the scores."""
    first, second = contenders(board, a, b, rules)
    leaning = None if lean is None else one_of(lean, first, second, "the lean")
    comparisons = _comparisons(board, first, second, answers, reasons or {}, rules)
    log_ratio = math.fsum(
        _pull(comparison) * (1 if comparison.preferred == first.id else -1) for comparison in comparisons
    )
    factor = math.exp(abs(log_ratio))
    notes = []
    if factor - 1 > rules.pairwise.tie_tolerance:
        winner, tie_break = first if log_ratio > 0 else second, ""
    else:
        winner, tie_break = _break_tie(comparisons, first, second, leaning, rules)
    if leaning and leaning is not winner:
        notes.append(f"The lean to {leaning.id} was not used: the answers decide.")
    if board.per:
        notes.append(f"{board.per} divides the board's totals, but is no criterion and was not judged.")
    loser = second if winner is first else first
    against = _against_board(board, winner, loser, rules)
    strength = half_up(factor, rules)
    band = rules.band("pairwise.strengths", strength)
    article = "an" if band.label.startswith(tuple("aeiou")) else "a"
    summary = f"{quoted(winner.name)} is preferred to {quoted(loser.name)}, by {article} {band.label} margin."
    return Judgment(
        gap_a_id=first.id,
        gap_b_id=second.id,
        criteria_comparisons=comparisons,
        preferred_gap=winner.id,
        preference_strength=band.name,
        saaty_value=strength if winner is first or strength == 1 else f"1/{strength}",
        overall_rationale=" ".join(filter(None, (summary, _grounds(comparisons, winner, loser), tie_break))),
        ratio=math.exp(log_ratio),
        summary=summary,
        against_board=bool(against),
        notes=(against, *notes) if against else tuple(notes),
    )


def _pull(comparison: CriterionComparison) -> float:
    return comparison.weight * math.log(comparison.strength)


def _comparisons(
    board: Board, a: Gap, b: Gap, answers: Iterable[Answer], reasons: Mapping[str, str], rules: Rules
) -> tuple[CriterionComparison, ...]:
    weights = checked_weights([c.name for c in board.criteria], [c.weight for c in board.criteria], rules)
    given: dict[str, Answer] = {}
    for answer in (checked_answer(answer, board, a, b, rules) for answer in answers):
        if given.setdefault(answer.criterion, answer) != answer:
            raise InputError(f"{answer.criterion} has two different answers", remedy="Keep one of them.")
    names = {a.id: a.name, b.id: b.name, None: None}
    found = []
    for criterion, weight in zip(board.criteria, weights, strict=True):
        name = criterion.name
        used = given.get(name) or suggested_answer(board, criterion, a, b, rules)
        if used is None:
            unscored = listing([gap.id for gap in (a, b) if name not in gap.scores])
            remedy = f"Give the score, or answer with --answer {name}=GAP:N."
            raise InputError(f"there is no answer, and no score for {unscored}", place=name, remedy=remedy)
        why = used.why or f"Answered: {answer_words(names[used.preferred], used.strength, rules)}."
        if name in reasons:
            # An answer from the scores goes on saying so.
            why = reasons[name] if name in given else f"{why} {reasons[name]}"
        found.append(CriterionComparison(name, weight, used.preferred, why, used.strength))
    return tuple(found)


def _break_tie(
    comparisons: Sequence[CriterionComparison], a: Gap, b: Gap, leaning: Gap | None, rules: Rules
) -> tuple[Gap, str]:
    """The winner of answers that cancel out, and the sentence that says how."""
    decided = [comparison for comparison in comparisons if comparison.preferred]
    most = max((comparison.weight for comparison in decided), default=0)
    heaviest = [
        comparison for comparison in decided if most - comparison.weight <= rules.pairwise.tie_tolerance
    ]
    names = listing([comparison.criterion for comparison in heaviest], most=_MOST_NAMED)
    if len({comparison.preferred for comparison in heaviest}) == 1:
        winner = a if heaviest[0].preferred == a.id else b
        return winner, f"The answers cancel out, so the heaviest with a preference decided: {names}."
    if leaning:
        return leaning, "The answers leave them level, so the lean decided."
    why = (
        f"the answers cancel out, and the heaviest ({names}) disagree" if decided else "every answer is equal"
    )
    raise TieError(f"{a.id} and {b.id} tie: {why}", remedy=f"Name a lean: --lean {a.id} or --lean {b.id}.")


def _grounds(comparisons: Sequence[CriterionComparison], winner: Gap, loser: Gap) -> str:
    def won_by(gap: Gap) -> list[str]:
        won = (comparison for comparison in comparisons if comparison.preferred == gap.id)
        return [comparison.criterion for comparison in sorted(won, key=_pull, reverse=True)]

    ahead, behind = won_by(winner), won_by(loser)
    if not ahead:
        return "Neither is better on any criterion."
    trailing = f"trails on {listing(behind, most=_MOST_NAMED)}" if behind else "is nowhere behind"
    return f"It leads on {listing(ahead, most=_MOST_NAMED)}, and {trailing}."


def _against_board(board: Board, winner: Gap, loser: Gap, rules: Rules) -> str:
    table = live_ranks(board, rules)
    won, lost = (next(i for i, gap in enumerate(board.gaps) if gap is other) for other in (winner, loser))
    ranks = table.ranks[won], table.ranks[lost]
    if ranks[0] is None or ranks[1] is None or ranks[0] <= ranks[1]:
        return ""
    return (
        f"This goes against the board's totals, where {quoted(loser.name)} leads with "
        f"{table.total_text(lost)} to {table.total_text(won)}."
    )
