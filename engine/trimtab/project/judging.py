"""Judge two gaps against each other: at once, or in a stored sitting."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.pairwise.answers import Answer, IncompleteGapError, parse_answer
from trimtab.pairwise.close_calls import closest_call, gaps_to_pick
from trimtab.pairwise.judgment import Judgment, judge_gaps
from trimtab.pairwise.sittings import Hearing, Sitting, TieBreak, hear, tie_break
from trimtab.project.explanation import Explanation
from trimtab.project.perturbation import board_at, is_stored
from trimtab.project.rules import Location, RulesArgument, rules_for
from trimtab.project.state import Put, State
from trimtab.project.tabular import TableOptions, read_table
from trimtab.ranking.board import Board
from trimtab.ranking.editing import with_weights
from trimtab.ranking.gates import checked_weights
from trimtab.rules import Rules
from trimtab.workspace.judgments import JUDGMENTS, SHEETS, file_name
from trimtab.workspace.reviews import REVIEWS

__all__ = [
    "JUDGMENTS",
    "Answer",
    "Hearing",
    "IncompleteGapError",
    "Judgment",
    "Sitting",
    "TieBreak",
    "answers_renamed",
    "closest_call",
    "explain_judgment",
    "gaps_to_pick",
    "hear",
    "judge",
    "sitting_for",
    "tie_break",
]


def judge(
    board: Board | Location,
    a: str,
    b: str,
    *,
    answers: Iterable[Answer | str] = (),
    lean: str | None = None,
    options: TableOptions | None = None,
    rules: RulesArgument = None,
) -> Judgment:
    """Settle two gaps of a board, a table or a folder against each other. Nothing is stored.

    An answer is an `Answer` or `"CRITERION=GAP:N"`; a criterion without one is answered from the
    scores. Answers that cancel out raise `InputError` unless `lean` names a gap.
    """
    file = None if isinstance(board, Board) else board
    in_force = rules_for(file, rules)
    found, notes = (
        (board, ()) if isinstance(board, Board) else _read(board, options or TableOptions(), in_force)
    )
    try:
        given = [parse_answer(each, found, in_force) if isinstance(each, str) else each for each in answers]
        judgment = judge_gaps(found, a, b, given, in_force, lean=lean)
    except InputError as error:
        error.file = error.file or str(file or "")
        raise
    return replace(judgment, notes=(*notes, *judgment.notes))


def _read(path: Location, options: TableOptions, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    if is_stored(Path(path)):
        board, notes = board_at(Path(path), options, rules)
        if options.normalize:
            names, points = [c.name for c in board.criteria], [c.weight for c in board.criteria]
            board = with_weights(board, checked_weights(names, points, rules, normalize=True))
        return board, notes
    reading = read_table(path, options=options, strict=False, rules=rules)
    # A blank score matters only where no answer stands in for it, and the judgment says so itself.
    faults = tuple(problem for problem in reading.problems if problem.text.strip() or not problem.gap)
    return replace(reading, problems=faults).checked().board, tuple(reading.notes)


def answers_renamed(state: State, old: str, new: str) -> list[Put]:
    """The edits that let everyone's stored answers and points follow a criterion to its new name."""
    if old == new:
        return []
    sittings = (
        JUDGMENTS.put(name, renamed)
        for name, sitting in state.all(JUDGMENTS).items()
        if sitting.board == state.board_name and (renamed := sitting.renamed(old, new)) != sitting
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
    return [*sittings, *sheets, *reviews]


def sitting_for(
    stored: Mapping[str, Sitting], board: str, a: str, b: str, person: str
) -> tuple[str, Sitting]:
    """A person's stored sitting on two gaps, in either order, or else a new one; with its document's name."""
    for name, sitting in stored.items():
        if sitting.person == person and sitting.is_about(board, a, b):
            return name, sitting
    return file_name(board, *sorted((a, b)), person), Sitting(board, a, b, person)


def explain_judgment(judgment: Judgment, rules: Rules) -> Explanation:
    """How the answers give the overall strength."""
    factors = [
        f"(1/{c.strength})^{c.weight:.3g}"
        if c.preferred == judgment.gap_b_id
        else f"{c.strength}^{c.weight:.3g}"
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
