"""People's stored judgments of two gaps."""

from collections.abc import Mapping

from trimtab.app_model.explanation import Explanation
from trimtab.app_model.state import DocumentEdit, State
from trimtab.pairwise.answers import IncompleteGapError
from trimtab.pairwise.close_calls import closest_call, gaps_to_pick
from trimtab.pairwise.judgment import Judgment
from trimtab.pairwise.stored_judgment import (
    JudgmentState,
    StoredJudgment,
    TieBreak,
    judgment_state_of,
    tie_break,
)
from trimtab.ranking import phrases
from trimtab.rules import Rules
from trimtab.storage.judgments import JUDGMENTS, SHEETS, file_name
from trimtab.storage.reviews import REVIEWS

__all__ = [
    "JUDGMENTS",
    "IncompleteGapError",
    "JudgmentState",
    "StoredJudgment",
    "TieBreak",
    "answers_renamed",
    "closest_call",
    "explain_judgment",
    "gaps_to_pick",
    "judgment_for",
    "judgment_state_of",
    "tie_break",
]


def answers_renamed(state: State, old: str, new: str) -> list[DocumentEdit]:
    """The edits that let everyone's stored answers and points follow a criterion to its new name."""
    if old == new:
        return []
    stored_judgments = (
        JUDGMENTS.put(name, renamed)
        for name, stored_judgment in state.all(JUDGMENTS).items()
        if stored_judgment.board == state.board_name
        and (renamed := stored_judgment.renamed(old, new)) != stored_judgment
    )
    sheets = (
        SHEETS.put(name, moved)
        for name, sheet in state.all(SHEETS).items()
        if (sheet.board, sheet.subject) == (state.board_name, "criteria")
        and (moved := sheet.renamed(old, new)) != sheet
    )
    # A finished review keeps its own board, and so the old name.
    reviews = (
        REVIEWS.put(name, carried)
        for name, review in state.all(REVIEWS).items()
        if review.board == state.board_name
        and review.end is None
        and (carried := review.renamed(old, new)) != review
    )
    return [*stored_judgments, *sheets, *reviews]


def judgment_for(
    stored: Mapping[str, StoredJudgment], board: str, a: str, b: str, person: str
) -> tuple[str, StoredJudgment]:
    """A person's stored judgment on two gaps, in either order, or else a new one; with its file's name."""
    for name, stored_judgment in stored.items():
        if stored_judgment.person == person and stored_judgment.is_about(board, a, b):
            return name, stored_judgment
    return file_name(board, *sorted((a, b)), person), StoredJudgment(board, a, b, person)


def explain_judgment(judgment: Judgment, rules: Rules) -> Explanation:
    """How the answers give the overall strength."""
    factors = [
        f"(1/{c.strength})^{phrases.weight(c.weight)}"
        if c.preferred == judgment.gap_b_id
        else f"{c.strength}^{phrases.weight(c.weight)}"
        for c in judgment.criteria_comparisons
    ]
    band = rules.band_named("pairwise.strengths", judgment.preference_strength)
    lines = (
        "A over B is the weighted geometric mean of the answers. One for B counts as its reciprocal.",
        "",
        f"  {' × '.join(factors)} = {judgment.ratio:.3g}",
        "",
        f"Above 1 prefers A, and below 1 B. Rounded to the scale that is {judgment.saaty_value}: "
        f"{band.name.replace('_', ' ')}. At exactly 1 the heaviest criteria decide, or else your lean.",
    )
    return Explanation("The overall judgment", lines, (*band.rules, rules.rule("pairwise.tie_tolerance")))
