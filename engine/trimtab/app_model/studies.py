"""What the Studies screen needs: the stored studies, a run of one on the open state, and explanations."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from trimtab.api.assess import since, with_subject
from trimtab.api.inputs.study_sources import Sources
from trimtab.app_model.explanation import Explanation
from trimtab.app_model.state import State
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.ranking.board_edits import by_shares
from trimtab.rules import Rules
from trimtab.storage.boards import BOARDS
from trimtab.storage.kinds import FOLDER
from trimtab.storage.studies import RUNS, STUDIES
from trimtab.studies.figures import brief, spelled
from trimtab.studies.history import saved_run
from trimtab.studies.results import Assessment, ScenarioResult
from trimtab.studies.runner import checked_subject, run_study
from trimtab.studies.study import Decision, Study

__all__ = [
    "RUNS",
    "STUDIES",
    "Assessment",
    "Study",
    "board_names",
    "brief",
    "check_study",
    "criteria_of",
    "explain_scenario",
    "explain_verdict",
    "needs_stack",
    "run_inputs",
    "run_stored",
    "saved_run",
    "since",
    "spelled",
    "with_decision",
    "with_subject",
]


def _sources(study: Study, state: State) -> Sources:
    """The board is the one on screen, edits and all, even before it is stored."""
    board = None
    if study.board == state.board_name:
        board = state.board
    elif study.board in state.names(BOARDS):
        board = state.require(BOARDS, BOARDS.path(study.board))
    board = board and by_shares(board)
    return Sources(
        state.root, state.root / FOLDER / STUDIES.folder, state.rules, board=board, stack=state.stack
    )


def needs_stack(study: Study) -> bool:
    return bool(study.change and study.change.asset and not study.change.stack)


def run_inputs(study: Study, state: State) -> tuple[object, ...]:
    """Everything that a run rests on, so that it is repeated only when one of them changes."""
    try:
        sources = _sources(study, state)
        table = study.trials or ("" if sources.board else study.board)
        stamp = table and _stamp(sources.path(table))
    except InputError as error:
        return (study, str(error))
    return study, state.rules, sources.board, stamp, state.stack if needs_stack(study) else None


def _stamp(path: Path) -> tuple[int, int] | None:
    about = path.stat() if path.is_file() else None
    return about and (about.st_size, about.st_mtime_ns)


def run_stored(study: Study, state: State, progress: Callable[[int, int], None] | None = None) -> Assessment:
    """Assess a study against the open folder."""
    sources = _sources(study, state)
    result = run_study(with_subject(study), sources.material(study), state.rules, progress)
    return replace(result, notes=(*sources.notes, *result.notes))


def check_study(study: Study, state: State) -> None:
    """Refuse a study that cannot begin, without running its scenarios."""
    checked_subject(with_subject(study), _sources(study, state).material(study), state.rules)


def board_names(state: State) -> list[str]:
    return [state.board_name, *state.names(BOARDS)]


def criteria_of(board: str, state: State) -> list[str]:
    """The criteria of a study's board; none if it cannot be read, which running the study will explain."""
    study = Study(board=board)
    try:
        found = _sources(study, state).material(study)
    except InputError:
        return []
    return [criterion.name for criterion in found.criteria] if isinstance(found, Board) else []


def with_decision(study: Study | None, text: str, owner: str, state: State) -> Study:
    if study is None:
        raise InputError("the study has gone", remedy="Someone else has deleted it.")
    if not text:
        raise InputError("nothing is decided", place="text", remedy="Write what you will do.")
    return replace(study, decisions=(*study.decisions, Decision(text, owner, state.today.isoformat())))


def explain_verdict(result: Assessment, rules: Rules) -> Explanation:
    lines = (
        result.summary,
        f"The verdict is {result.verdict_label}: {result.verdict_reason}.",
        f"The fragility index is {result.fragility_shown}: {result.fragility_reason}.",
        "It runs from 0 (robust) to 1. From 0.5 up, one axis alone changes the conclusion within the range "
        "tried. It is not a probability.",
    )
    return Explanation(result.title or "The verdict", lines, tuple(map(rules.rule, result.verdict_rules)))


def explain_scenario(scenario: ScenarioResult, result: Assessment) -> Explanation:
    report = result.sensitivity_report
    lines = [f"{scenario.evidence}."]
    if scenario.effect is not None:
        lines.append(f'Its effect is {brief(scenario.effect)}, by the metric "{report.metric}".')
    if scenario.band:
        lines.append(f"That is in the band {scenario.band}; the baseline is in {report.baseline_band}.")
    if not scenario.error:
        verb = "changes" if scenario.conclusion_changed else "does not change"
        lines.append(f"It {verb} the conclusion: {report.conclusion}.")
    return Explanation(scenario.scenario_id, tuple(lines))
