"""Judge two gaps against each other."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from trimtab.api.inputs.board_files import board_at, is_stored, source_name, table_at
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableOptions, record_table
from trimtab.errors import InputError
from trimtab.pairwise.answers import Answer, parse_answer, reasons_of
from trimtab.pairwise.judgment import Judgment, judge_gaps
from trimtab.ranking.board import Board
from trimtab.ranking.board_edits import with_weights
from trimtab.ranking.gates import checked_weights
from trimtab.rules import Rules

__all__ = ["Answer", "Judgment", "judge"]


def judge(
    board: Board | Location | Mapping[str, Any] | Sequence[Mapping[str, Any]],
    a: str,
    b: str,
    *,
    answers: Iterable[Answer | str] = (),
    because: Mapping[str, str] | Iterable[str] = (),
    lean: str | None = None,
    options: TableOptions | None = None,
    rules: RulesArgument = None,
) -> Judgment:
    """Settle two gaps against each other. Nothing is stored.

    Parameters
    ----------
    board
        A table, a stored board or a folder; or the gaps' records, as a JSON file would hold them.
    a, b
        The two gaps, by id or title.
    answers
        Each is `"CRITERION=GAP:N"`, where N says how strongly the gap is better, or `"CRITERION=equal"`. A
        criterion without one is answered from the scores.
    because
        The rationale of each answer, by criterion or as `"CRITERION=TEXT"`.
    lean
        The gap to prefer if the answers cancel out.
    options
        How to read a table, where it does not say.
    rules
        `Rules` to use as they are, or a file to lay over those of the board's `.trimtab/`, else the working
        folder's.

    Returns
    -------
    Judgment
        The `preferred_gap`, the `preference_strength`, and the comparison on each criterion.

    Raises
    ------
    InputError
        The board cannot be read, a gap is unknown or incomplete, an answer cannot be used, or the answers
        cancel out and there is no `lean`.
    """
    file = board if isinstance(board, str | PathLike) else None
    in_force = rules_for(file, rules)
    found, notes = (
        (board, ())
        if isinstance(board, Board)
        else _read(file or record_table(board), options or TableOptions(), in_force)
    )
    try:
        given = [
            parse_answer(answer, found, in_force) if isinstance(answer, str) else answer for answer in answers
        ]
        judgment = judge_gaps(found, a, b, given, in_force, lean=lean, reasons=reasons_of(because, found))
    except InputError as error:
        error.file = error.file or source_name(file or "")
        raise
    return replace(judgment, notes=(*notes, *judgment.notes))


def _read(path: Location, options: TableOptions, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    if is_stored(Path(path)):
        board, notes = board_at(Path(path), options, rules)
        if options.normalize:
            names, points = [c.name for c in board.criteria], [c.weight for c in board.criteria]
            board = with_weights(board, checked_weights(names, points, rules, normalize=True))
        return board, notes
    reading = table_at(path, options, rules, strict=False)
    # A blank score matters only where no answer stands in for it, and the judgment says so itself.
    faults = tuple(problem for problem in reading.problems if problem.text.strip() or not problem.gap)
    return replace(reading, problems=faults).checked().board, tuple(reading.notes)
