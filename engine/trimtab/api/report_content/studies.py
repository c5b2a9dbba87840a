"""Run the studies that a report shows."""

from collections.abc import Callable
from dataclasses import replace

from trimtab.api.assess import assess, since, with_subject
from trimtab.api.report_content.subject import ReportSubject
from trimtab.app_model.state import State
from trimtab.app_model.studies import run_stored
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.storage.boards import BOARDS
from trimtab.storage.studies import RUNS, STUDIES
from trimtab.studies.results import Assessment
from trimtab.studies.runner import run_study
from trimtab.studies.study import Study

Progress = Callable[[int, int], None] | None


def studied(
    subject: ReportSubject, state: State, board: Board | None, is_ranked: bool, progress: Progress
) -> dict[str, Assessment]:
    """By name. A ranked board without a stored study gets the one that `trimtab assess` makes of it."""
    rules, name = subject.rules, state.board_name
    results: dict[str, Assessment] = {}
    stored = {} if subject.is_study else subject.stored(STUDIES)
    stored = {key: study for key, study in stored.items() if subject.is_whole or study.board == name}
    if subject.is_study:
        results[subject.path.name] = assess(
            subject.path, options=subject.options, rules=rules, progress=progress
        )
    elif board and not any(study.board == name for study in stored.values()):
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
        f"{key}: {note}"
        for key, assessment in results.items()
        for note in assessment.notes
        if note not in subject.notes
    )
    return results


def _cite(subject: ReportSubject, state: State, key: str, study: Study) -> None:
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
    documents = {path: file for path, file in state.documents.items() if path != BOARDS.path(study.board)}
    return replace(state, blank=board, documents=documents)
