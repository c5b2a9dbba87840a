"""Step through a review. Each function gives the edit for the app to make; none writes."""

from collections.abc import Sequence
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.inputs.board_files import boards_at
from trimtab.api.inputs.board_names import usual_board
from trimtab.api.inputs.tables import TableOptions
from trimtab.app_model.explanation import Explanation
from trimtab.app_model.gaps import scored, typed_number
from trimtab.app_model.state import DocumentEdit, State
from trimtab.errors import InputError
from trimtab.ranking import board_edits, phrases
from trimtab.ranking.board import Gap
from trimtab.review import opinions
from trimtab.review.records import STEPS, Dispute, Person, Review, ReviewedChange, Step, remark_line
from trimtab.storage.boards import BOARDS
from trimtab.storage.reviews import REMARKS, REVIEWS, SNAPSHOTS, end_of, minutes_path, start_of
from trimtab.words import figure, one_line

if TYPE_CHECKING:
    from trimtab.change.plan.model import Plan

__all__ = [
    "REVIEWS",
    "STEPS",
    "Dispute",
    "Meeting",
    "Person",
    "Review",
    "ReviewedChange",
    "Step",
    "minutes_path",
    "opinions",
]

Edit = tuple[DocumentEdit, ...]


def in_order(state: State) -> dict[str, Review]:
    """The folder's reviews, the latest last."""
    return dict(
        sorted(
            state.all(REVIEWS).items(),
            key=lambda named_remark: (named_remark[1].date, named_remark[1].number),
        )
    )


def latest(state: State) -> tuple[str, Review] | None:
    """The last review of the board in view."""
    return next(
        (
            named_review
            for named_review in reversed(in_order(state).items())
            if named_review[1].board == state.board_name
        ),
        None,
    )


def under_way(state: State) -> str:
    """The name of the board's unfinished review, if it has one."""
    last = latest(state)
    return last[0] if last and last[1].end is None else ""


def remarks_on(state: State, gap: Gap) -> list[str]:
    """What has been noted or decided on a gap of the board in view, the latest first."""
    return [
        remark_line(remark, subject=False)
        for remark in reversed(state.all(REMARKS).values())
        if remark.is_on(gap.id, gap.name) and remark.board in ("", state.board_name)
    ]


def board_plans(state: State, board: str) -> "dict[str, Plan]":
    from trimtab.review.plan_states import plans_of  # loads the plan records
    from trimtab.storage.plans import PLANS

    return plans_of(state.all(PLANS), board, usual_board(state.names(BOARDS)))


class Meeting:
    """The review of that name, or the one that the next edit will begin."""

    def __init__(self, state: State, name: str = "") -> None:
        self._state = state
        stored = state.get(REVIEWS, name) if name else None
        self.begun = stored is not None
        self.name, self.review = (name, stored) if stored else _new(state)

    def put(self, review: Review) -> Edit:
        """The first edit also notes how things stand, so that the minutes can say what changed."""
        if self.begun:
            return (REVIEWS.put(self.name, review),)
        from trimtab.review.plan_states import plan_states
        from trimtab.storage.plans import PLANS

        state = self._state
        review = replace(review, plans_before=plan_states(state.all(PLANS), state.rules))
        board = state.put_board(state.board) if state.shows_table else ()
        return SNAPSHOTS.put(start_of(self.name), state.board), REVIEWS.put(self.name, review), *board

    @property
    def pending_mean(self) -> list[float] | None:
        """The mean of people's weights, unless weights have been chosen since they were given."""
        return None if self.review.weighed else opinions.mean_of(self.review, self._state.board)

    def why_weight(self, column: int) -> Explanation:
        """From each person's points to the mean weight of one criterion."""
        board = self._state.board
        criterion, lines = board.criteria[column], []
        for person in self.review.people:
            if shares := opinions.shares_of(person, board):
                total = sum(person.points[criterion.name] for criterion in board.criteria)
                points = f"{figure(person.points[criterion.name])} of {figure(total)} points"
                lines.append(f"  {person.name}: {points} = {phrases.weight(shares[column])}")
            else:
                lines.append(f"  {person.name} abstains until the row is full.")
        mean = opinions.mean_of(self.review, board)
        lead = f"Its mean weight is {phrases.weight(mean[column])}." if mean else "It has no mean weight yet."
        return Explanation(
            f"The weight of {criterion.name}",
            (
                f"{lead} Each person's points are scaled to 1, so everyone has the same say.",
                *lines,
                f"On the board it weighs {phrases.weight(criterion.weight)}.",
            ),
        )

    def go_on(self, change: ReviewedChange | None = None) -> Edit:
        """To the next step. Leaving the weights takes their mean, and leaving the changes their summary."""
        review, state = replace(self.review, step=self._step_beside(1)), self._state
        if state.base or state.head:
            review = replace(review, base=state.base, head=state.head)
        if self.review.step == "changes" and change:
            review = replace(review, change=change if change.assets or change.points else None)
        if self.review.step == "weights" and (mean := self.pending_mean):
            return self._priorities(review, mean)
        return self.put(review)

    def go_back(self) -> Edit:
        """To the step before; a finished review is opened again where it ended."""
        if self.review.end:
            return *self.put(replace(self.review, end=None)), SNAPSHOTS.put(end_of(self.name), None)
        return self.put(replace(self.review, step=self._step_beside(-1)))

    def with_names(self, text: str) -> Edit:
        names = [name for part in one_line(text).split(",") if (name := part.strip())]
        if not names:
            raise InputError("nobody is named", place="names", remedy="Type names with commas between them.")
        return self.put(opinions.with_people(self.review, names, self._state.rules))

    def without(self, person: Person) -> Edit:
        people = tuple(other for other in self.review.people if other.name != person.name)
        return self.put(
            replace(self.review, people=people, weighed=self.review.weighed and not person.points)
        )

    def with_points(self, person: Person, criterion: str, text: str) -> Edit:
        """One cell of the grid of weights, as it was typed. An empty text clears it."""
        points = {name: value for name, value in person.points.items() if text or name != criterion}
        if text:
            # Among points, 40% is 40 of them.
            points[criterion] = typed_number(text.removesuffix("%"))
            if points[criterion] < 0:
                raise InputError("points cannot be negative", remedy="Give 0 to what does not count.")
        people = (
            replace(other, points=points) if other.name == person.name else other
            for other in self.review.people
        )
        return self.put(replace(self.review, people=tuple(people), weighed=False))

    def with_weights(self, weights: Sequence[float]) -> Edit:
        return self._priorities(self.review, weights)

    def with_tables(self, text: str) -> Edit:
        """A form's responses, or a table for each person: paths or patterns, with commas between them."""
        state = self._state
        read = boards_at(_files(text, state.root), TableOptions(normalize=True), state.rules)
        if len(read.boards) < 2:
            remedy = "Give one for each person, or a form's responses."
            raise InputError("it takes two tables or more", place="files", remedy=remedy)
        files = {
            name: (path.relative_to(state.root) if path.is_relative_to(state.root) else path).as_posix()
            for name, path in read.files.items()
        }
        review, board = opinions.with_tables(self.review, state.board, read.boards, files, state.rules)
        return *self.put(review), *state.put_board(board)

    def settle(self, dispute: Dispute, score: float | None) -> Edit:
        """A disputed cell gets the agreed score, or with None keeps the one that it has."""
        disputes = tuple(
            replace(other, settled=True) if other == dispute else other for other in self.review.disputes
        )
        edit, board = self.put(replace(self.review, disputes=disputes)), self._state.board
        index = next((at for at, gap in enumerate(board.gaps) if gap.id == dispute.gap), None)
        if score is None or index is None:
            return edit
        return *edit, *self._state.put_board(scored(board, index, dispute.criterion, score))

    def with_range(self, base: str, head: str) -> Edit:
        return self.put(replace(self.review, base=base, head=head))

    def _step_beside(self, direction: int) -> Step:
        at = STEPS.index(self.review.step) + direction
        has_no_stack = self._state.table is not None or self._state.stack_problem is not None
        return STEPS[at + direction if STEPS[at] == "changes" and has_no_stack else at]

    def _priorities(self, review: Review, weights: Sequence[float]) -> Edit:
        board = board_edits.with_weights(self._state.board, weights)
        return *self.put(replace(review, weighed=True)), *self._state.put_board(board)


def _new(state: State) -> tuple[str, Review]:
    taken, name, number = state.names(REVIEWS), str(state.today), 1
    while name in taken:
        number += 1
        name = f"{state.today}-{number}"
    return name, Review(board=state.board_name, date=state.today, number=number)


def _files(text: str, root: Path) -> list[Path]:
    paths: list[Path] = []
    for part in filter(None, map(str.strip, text.split(","))):
        given = Path(part).expanduser()
        found = [given] if (root / given).is_file() else sorted(glob(str(given), root_dir=root))  # noqa: PTH207
        if not (files := [root / path for path in found if (root / path).is_file()]):
            raise InputError(
                f"no file fits {part}", place="files", remedy="Paths start at the opened folder."
            )
        paths += files
    if not paths:
        raise InputError("no file is named", place="files", remedy="Give a table for each person.")
    return paths
