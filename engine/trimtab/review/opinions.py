"""Several people's weights and tables, brought to one board. numpy is loaded by the first comparison."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Gap
from trimtab.ranking.board_edits import with_weights
from trimtab.ranking.same_gaps import spelled_alike
from trimtab.review.records import Dispute, Person, Review
from trimtab.rules import Rules
from trimtab.words import figure, listing, suggestion

if TYPE_CHECKING:
    from trimtab.ranking.people import People


def shares_of(person: Person, board: Board) -> list[float] | None:
    """A person's points scaled to 1. Until every criterion has some, and not all are 0, they abstain."""
    points = [person.points.get(criterion.name) for criterion in board.criteria]
    given = [point for point in points if point is not None]
    if len(given) < len(points) or not any(given):
        return None
    # Divided by the largest first, so that no total can overflow.
    relative = [points / max(given) for points in given]
    return [share / math.fsum(relative) for share in relative]


def given_weights(review: Review, board: Board) -> dict[str, dict[str, float]]:
    """The weights of those who have given them, by person and criterion."""
    names = [criterion.name for criterion in board.criteria]
    return {
        person.name: dict(zip(names, shares, strict=True))
        for person in review.people
        if (shares := shares_of(person, board))
    }


def mean_of(review: Review, board: Board) -> list[float] | None:
    given = given_weights(review, board).values()
    return (
        [math.fsum(weights[c.name] for weights in given) / len(given) for c in board.criteria]
        if given
        else None
    )


def agreement(review: Review, board: Board, rules: Rules) -> "People | None":
    """Whether people's weights change the shortlist. Raises `InputError` if the board has no ranking."""
    if not (given := given_weights(review, board)):
        return None
    from trimtab.ranking.matrix import matrix_of  # here and below: loads numpy
    from trimtab.ranking.people import compare_weights

    at_mean = with_weights(board, mean_of(review, board) or ())
    return compare_weights(matrix_of(at_mean, rules, normalize=True, skip_unranked=True), given, rules)


def with_people(review: Review, names: Sequence[str], rules: Rules) -> Review:
    """The review with those of these names that are new to it."""
    people = {_folded(person.name): person for person in review.people}
    for name in names:
        people.setdefault(_folded(name), Person(name=name))
    if len(people) > rules.review.max_people:
        cause = f"a review has at most {rules.review.max_people:,} people"
        raise InputError(cause, remedy="Raise review.max_people in the rules.")
    return replace(review, people=tuple(people.values()))


def with_tables(
    review: Review, board: Board, tables: Mapping[str, Board], files: Mapping[str, str], rules: Rules
) -> tuple[Review, Board]:
    """The board with the mean of one table for each person, and the review with the disputed cells."""
    from trimtab.ranking.matrix import matrix_of
    from trimtab.ranking.people import compare_boards, merge_boards

    review = with_people(review, list(tables), rules)
    spelling = {_folded(name): name for name in review.names}
    files = {spelling[_folded(person)]: file for person, file in files.items()}
    tables = spelled_alike({spelling[_folded(person)]: table for person, table in tables.items()})
    if board.gaps:
        tables = {person: _in_words_of(board, table, files[person]) for person, table in tables.items()}
    merged = merge_boards(tables, rules, normalize=True)
    compared = compare_boards(tables, merged, matrix_of(merged.board, rules, skip_unranked=True), rules)
    people = tuple(
        replace(person, table=files[person.name], points=person.points or _points(tables[person.name]))
        if person.name in tables
        else replace(person, table="")
        for person in review.people
    )
    computed = {criterion.name for criterion in board.criteria if criterion.computed}
    disputes = tuple(
        Dispute(gap=cell.gap, criterion=cell.criterion, scores=cell.scores)
        for cell in merged.disagreements
        if cell.criterion not in computed
    )
    review = replace(review, people=people, disputes=disputes, tables=compared.summary, weighed=False)
    return review, _scored(board, merged.board) if board.gaps else merged.board


def live_disputes(review: Review, board: Board) -> list[tuple[Dispute, Gap]]:
    """The disputed cells that are still on the board, the widest first."""
    gaps = {gap.id: gap for gap in board.gaps} if review.disputes else {}
    return [(d, gaps[d.gap]) for d in review.disputes if d.gap in gaps and d.criterion in board.columns]


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _points(table: Board) -> dict[str, float]:
    """A table without a row of weights is read with equal ones, which are nobody's opinion."""
    weights = {criterion.name: round(criterion.weight * 100, 6) for criterion in table.criteria}
    return weights if len(set(weights.values())) > 1 else {}


def _in_words_of(board: Board, table: Board, file: str) -> Board:
    """A table under the board's ids, criteria and scoring. It may name a gap by its title."""
    columns = {_folded(name): name for name in board.columns}
    if unknown := [name for name in table.columns if _folded(name) not in columns]:
        raise InputError(
            f"the board has no criterion {unknown[0]}",
            file=file,
            remedy=suggestion(unknown[0], board.columns),
        )
    ids = {_folded(gap.title): gap.id for gap in board.gaps} | {_folded(gap.id): gap.id for gap in board.gaps}
    stored = {gap.id: gap for gap in board.gaps}
    weights = {columns[_folded(criterion.name)]: criterion.weight for criterion in table.criteria}
    if absent := [c.name for c in board.criteria if c.name not in weights and not c.computed]:
        remedy = "Start from the board's own table: trimtab export --blank --output NAME.csv"
        raise InputError(f"it has no column for {listing(absent, last='or')}", file=file, remedy=remedy)
    gaps = []
    for gap in table.gaps:
        id = ids.get(_folded(gap.id)) or ids.get(_folded(gap.name), gap.id)
        scores = {columns[_folded(name)]: score for name, score in gap.scores.items()}
        ranges = {columns[_folded(name)]: ends for name, ends in gap.ranges.items() if name in gap.scores}
        for criterion in board.criteria:
            for score in ranges.get(criterion.name) or (scores.get(criterion.name),):
                _hold_to_scale(score, criterion.scale, f"{gap.name}, {criterion.name}", file)
        known = stored.get(id, gap)
        computed = {
            c.name: known.scores[c.name] for c in board.criteria if c.computed and c.name in known.scores
        }
        gaps.append(replace(known, scores=scores | computed, ranges=ranges))
    criteria = tuple(replace(c, weight=weights.get(c.name, 0.0)) for c in board.criteria)
    return replace(board, criteria=criteria, gaps=tuple(gaps))


def _hold_to_scale(score: float | None, scale: tuple[float, float] | None, place: str, file: str) -> None:
    if score is not None and scale and not scale[0] <= score <= scale[1]:
        cause = f"{figure(score)} is outside the board's scale, {figure(scale[0])} to {figure(scale[1])}"
        raise InputError(cause, file=file, place=place, remedy="Correct it, or widen the criterion's scale.")


def _scored(board: Board, merged: Board) -> Board:
    means = {gap.id: gap for gap in merged.gaps}
    kept = [_with_means(g, means.pop(g.id)) if g.id in means else g for g in board.gaps]
    return replace(board, gaps=(*kept, *means.values()))


def _with_means(gap: Gap, means: Gap) -> Gap:
    """A cell on which everyone abstained stays as it was."""
    ranges = {name: ends for name, ends in gap.ranges.items() if name not in means.scores}
    return replace(gap, scores=gap.scores | means.scores, ranges=ranges | means.ranges)
