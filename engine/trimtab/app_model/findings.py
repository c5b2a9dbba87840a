"""Make gaps of a stack's findings."""

from collections.abc import Sequence

from msgspec.structs import replace

from trimtab.app_model.health import Finding, health_findings, intended_changes
from trimtab.app_model.state import State, slug
from trimtab.ranking import board_edits
from trimtab.ranking.board import Board
from trimtab.review.findings_to_gaps import gap_from, suggested_scores, title_for, worth_adding
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.storage.alignments import ALIGNMENTS

__all__ = ["findings_in", "with_finding", "with_suggestions", "worth_adding"]


def findings_in(state: State, stack: Stack) -> tuple[Finding, ...]:
    return health_findings(state.root, stack, state.all(ALIGNMENTS), state.rules, state.today).findings


def with_finding(board: Board, finding: Finding, stack: Stack, rules: Rules) -> tuple[Board, int]:
    """The board with the finding's gap, and that gap's index.

    A finding that has a gap gets no second one. If that was closed, the finding is back, so it reopens.
    """
    for index, gap in enumerate(board.gaps):
        if gap.finding == finding.key:
            return board_edits.with_gap(board, index, replace(gap, closed="")) if gap.closed else board, index
    title = title_for(finding, board)
    id = slug(title, {gap.id for gap in board.gaps})
    gap = gap_from(finding, id, title, intended_changes(finding, stack, rules))
    return board_edits.with_gaps_added(board, [gap]), len(board.gaps)


def with_suggestions(board: Board, findings: Sequence[Finding], stack: Stack, rules: Rules) -> Board:
    """The board with a gap for each of the worst findings that it lacks, scored as the rules suggest."""
    for finding in worth_adding(findings, board, rules):
        board, index = with_finding(board, finding, stack, rules)
        scores, rationales = suggested_scores(finding, board, stack, rules)
        board = board_edits.with_gap(
            board, index, replace(board.gaps[index], scores=scores, rationales=rationales)
        )
    return board
