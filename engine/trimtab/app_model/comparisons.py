"""People's stored comparisons of many criteria or gaps."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from trimtab.app_model.explanation import Explanation
from trimtab.pairwise.scale import preference_text, strength_words
from trimtab.pairwise.sheets import Preference, Sheet, Subject, items_of
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.storage.judgments import SHEETS, file_name

if TYPE_CHECKING:
    from trimtab.pairwise.surveys import Survey

__all__ = [
    "SHEETS",
    "Preference",
    "Sheet",
    "explain_survey",
    "items_of",
    "preference_text",
    "sheet_for",
    "sheets_on",
    "strength_words",
    "survey",
    "with_weights",
]


def sheets_on(stored: Mapping[str, Sheet], board: str, subject: Subject) -> list[Sheet]:
    """Everyone's sheets on a board's criteria or gaps, by person."""
    found = (
        sheet
        for sheet in stored.values()
        if (sheet.board, sheet.subject) == (board, subject) and sheet.answers
    )
    return sorted(found, key=lambda sheet: sheet.person)


def sheet_for(stored: Mapping[str, Sheet], board: str, subject: Subject, person: str) -> tuple[str, Sheet]:
    """A person's stored sheet, or else a new one; with its document's name."""
    for name, sheet in stored.items():
        if (sheet.board, sheet.subject, sheet.person) == (board, subject, person):
            return name, sheet
    return file_name(board, subject, person), Sheet(board, subject, person)


def survey(
    board: Board,
    subject: Subject,
    sheets: Sequence[Sheet],
    rules: Rules,
    *,
    skipped: Collection[tuple[str, str]] = (),
) -> "Survey":
    """The order so far from these sheets, how settled it is, and the next question."""
    from trimtab.pairwise import surveys  # loads numpy

    return surveys.survey(board, subject, sheets, rules, skipped=skipped)


def with_weights(board: Board, weights: Mapping[str, float]) -> Board:
    """The board with a weight for each of its criteria replaced."""
    from trimtab.pairwise import board_contrast  # loads numpy

    return board_contrast.with_weights(board, weights)


def explain_survey(result: "Survey", rules: Rules) -> Explanation:
    """Where the weights, the consistency and the settledness come from."""
    priorities, size = result.priorities, len(result.names)
    if priorities is None:
        return Explanation("No order yet", (result.advice,))
    lines = [
        f"The answers fill a table of ratios. Unasked pairs get the values that fit best. "
        f"The weights are that table's {priorities.priorities.replace('-', ' ')}.",
        "",
    ]
    if priorities.cr is None:
        lines.append("An answer tests the others only when they already imply it, and none does yet.")
    else:
        ci, ri = f"{priorities.ci:.3f}", f"{priorities.ri:.4g} ({priorities.random_index})"
        lines += [
            f"The table's largest eigenvalue (λmax) is {size} when all answers fit, and grows as they "
            "conflict. That gives the consistency index (CI). Over that of random answers (RI), it is "
            "the inconsistency (CR).",
            f"  CI = (λmax − n) ÷ (n − 1) = ({priorities.lambda_max:.3f} − {size}) ÷ {size - 1} = {ci}",
            f"  CR = CI ÷ RI = {ci} ÷ {ri} = {priorities.cr:.3f}",
        ]
    margin = "weight_drift" if result.subject == "criteria" else "close_enough"
    lines += [
        "",
        f"Settled: if each answer is somewhat off, many results fit them. In {result.settled:.0%} of those "
        f"{result.aim} stays about as it is.",
    ]
    keys = ("priorities", "random_index", "max_cr", "questions.stop_at", f"questions.{margin}")
    return Explanation(
        "How this is worked out", tuple(lines), tuple(rules.rule(f"pairwise.{k}") for k in keys)
    )
