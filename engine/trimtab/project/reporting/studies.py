"""Run the studies that a report shows."""

from collections.abc import Callable
from dataclasses import replace

from trimtab.errors import InputError
from trimtab.project.assessing import assess, since, with_subject
from trimtab.project.reporting.subject import Subject
from trimtab.project.state import State
from trimtab.project.studies import run_stored
from trimtab.ranking.board import Board
from trimtab.sensitivity.results import Assessment
from trimtab.sensitivity.runner import run_study
from trimtab.sensitivity.study import Study
from trimtab.workspace.boards import BOARDS
from trimtab.workspace.studies import RUNS, STUDIES

Progress = Callable[[int, int], None] | None


def studied(
    subject: Subject, state: State, board: Board | None, is_ranked: bool, progress: Progress
) -> dict[str, Assessment]:
    """By name. A ranked board without a stored study gets the one that `trimtab assess` makes of it."""
    rules, name = subject.rules, state.board_name
    results: dict[str, Assessment] = {}
    stored = {} if subject.is_study else subject.stored(STUDIES)
    stored = {key: each for key, each in stored.items() if subject.is_whole or each.board == name}
    if subject.is_study:
        results[subject.path.name] = assess(
            subject.path, options=subject.options, rules=rules, progress=progress
        )
    elif board and not any(each.board == name for each in stored.values()):
        if len(board.gaps) * len(board.criteria) > rules.reports.study_scores:
            subject.notes.append("A board of this size gets no study of its own here: see trimtab assess.")
        elif is_ranked:
            with subject.or_note("The study of the ranking is left out"):
                own = with_subject(Study(board=name))
                results["What first place hangs on"] = run_study(own, board, rules, progress)
    for key, study in stored.items():
        with subject.or_note(f"The study {key} is left out"):
            _cite(subject, state, key, study)
            result = run_stored(study, _as_ranked(state, board, study), progress)
            results[key] = since(result, subject.stored(RUNS).get(key))
    subject.notes += (
        f"{key}: {note}" for key, each in results.items() for note in each.notes if note not in subject.notes
    )
    return results


def _cite(subject: Subject, state: State, key: str, study: Study) -> None:
    for path in (STUDIES.path(key), RUNS.path(key)):
        subject.cite(path)
    if study.board in state.names(BOARDS):
        subject.cite(BOARDS.path(study.board))
    if table := study.trials or study.board:
        subject.cite(subject.sources().path(table))


def _as_ranked(state: State, board: Board | None, study: Study) -> State:
    """A study sees the board that the report ranks, with its flags or as its review left it."""
    if study.board != state.board_name:
        return state
    if board is None:
        raise InputError(f"its board {study.board} cannot be read")
    documents = {path: each for path, each in state.documents.items() if path != BOARDS.path(study.board)}
    return replace(state, blank=board, documents=documents)
