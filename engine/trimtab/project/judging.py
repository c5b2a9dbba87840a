"""Judge two gaps against each other: at once, or in a stored sitting."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.pairwise.answers import Answer, IncompleteGapError, answer_words, parse_answer
from trimtab.pairwise.judgment import Judgment, judge_gaps
from trimtab.pairwise.sittings import Hearing, Sitting, TieBreak, hear, tie_break
from trimtab.project.boards import load_board
from trimtab.project.rules import Location, RulesArgument, rules_for
from trimtab.project.tabular import TableOptions, read_table
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.workspace.judgments import JUDGMENTS, file_name

__all__ = [
    "JUDGMENTS",
    "Answer",
    "Hearing",
    "IncompleteGapError",
    "Judgment",
    "Sitting",
    "TieBreak",
    "answer_words",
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
    found, notes = (board, ()) if isinstance(board, Board) else _read(board, options, in_force)
    try:
        given = [parse_answer(each, found, in_force) if isinstance(each, str) else each for each in answers]
        judgment = judge_gaps(found, a, b, given, in_force, lean=lean)
    except InputError as error:
        error.file = error.file or str(file or "")
        raise
    return replace(judgment, notes=(*notes, *judgment.notes))


def _read(path: Location, options: TableOptions | None, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    if Path(path).is_dir() or Path(path).suffix == ".toml":
        return load_board(Path(path), rules), ()
    reading = read_table(path, options=options, strict=False, rules=rules)
    # A blank score matters only where no answer stands in for it, and the judgment says so itself.
    faults = tuple(problem for problem in reading.problems if problem.text.strip() or not problem.gap)
    return replace(reading, problems=faults).checked().board, tuple(reading.notes)


def sitting_for(
    stored: Mapping[str, Sitting], board: str, a: str, b: str, person: str
) -> tuple[str, Sitting]:
    """A person's stored sitting on two gaps, in either order, or else a new one; with its document's name."""
    for name, sitting in stored.items():
        if sitting.person == person and sitting.is_about(board, a, b):
            return name, sitting
    return file_name(board, *sorted((a, b)), person), Sitting(board, a, b, person)
