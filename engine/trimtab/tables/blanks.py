"""What a tracker or a form changes in a finished reading: a blank is no fault, and people have boards."""

from msgspec.structs import replace

from trimtab.ranking.board import Board, Gap
from trimtab.tables.context import Context
from trimtab.tables.result import CellProblem
from trimtab.words import count, listing, quoted


def by_person(board: Board, context: Context) -> tuple[Board, dict[str, Board]]:
    """From a board with a gap for each answer, the mean of people's scores and each person's own."""
    from trimtab.ranking.people import merge_boards  # loads numpy

    answers: dict[str, dict[str, Gap]] = {}
    blank: dict[str, Gap] = {}
    for answer in board.gaps:
        person, gap = context.answers.get(answer.id, ("", answer.id))
        blank.setdefault(gap, replace(answer, id=gap, title=gap, scores={}, rationales={}, sizes={}))
        if answer.scores:
            answers.setdefault(person, {})[gap] = replace(answer, id=gap, title=gap)
    people = {person: replace(board, gaps=tuple((blank | own).values())) for person, own in answers.items()}
    # The weights are the same for all, and what is wrong with them is among the problems already.
    even = tuple(replace(criterion, weight=1) for criterion in board.criteria)
    evenly = {person: replace(own, criteria=even) for person, own in people.items()}
    gaps = merge_boards(evenly, context.rules, normalize=True).board.gaps if people else blank.values()
    merged = replace(board, gaps=tuple(gaps))
    _without_abstentions(merged, context)
    if context.anonymous:
        context.notes.append("Read as a form's responses. It names nobody, so each score is a plain mean.")
        return merged, {}
    context.notes.append(f"Read as a form's responses, from {listing(list(people), most=8) or 'nobody'}.")
    return merged, people


def _without_abstentions(merged: Board, context: Context) -> None:
    """A blank is a fault only where nobody has given that score."""
    gaps = {gap.id: gap for gap in merged.gaps}
    problems, unscored = [], set[tuple[str, str]]()
    for problem in context.problems:
        gap = context.answers.get(problem.gap, ("", problem.gap))[1]
        if not gap or not context.cells.is_missing(problem.text):
            problems.append(replace(problem, gap=gap))
        elif problem.criterion not in gaps[gap].scores and (gap, problem.criterion) not in unscored:
            unscored.add((gap, problem.criterion))
            problems.append(
                replace(problem, gap=gap, cause=f"nobody has scored the {problem.criterion} of {gap}")
            )
    context.problems = problems


def allow_unscored(board: Board, file: str, context: Context) -> None:
    """Most of a backlog is not scored yet. An issue with some of its scores is still at fault."""
    waiting = [gap for gap in board.gaps if not gap.closed]
    unscored = {gap.id for gap in waiting if not gap.scores}
    context.problems = [
        problem
        for problem in context.problems
        if problem.gap not in unscored or not context.cells.is_missing(problem.text)
    ]
    if waiting and len(unscored) == len(waiting):
        cause = f"it is a tracker's export with {count(len(waiting), 'gap')} to score, and no scores yet"
        remedy = "Add columns of scores, or save it as a file and score the gaps in the app: trimtab FILE"
        if file != "standard input":
            remedy = f"Add columns of scores, or score the gaps in the app: trimtab {quoted(file)}"
        context.problems.append(CellProblem(gap=waiting[0].id, cause=cause, remedy=remedy))
