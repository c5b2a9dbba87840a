"""Take a review's minutes, from the app's state or from a folder."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from trimtab.api.inputs.costs import best_next_session, costs_in, gap_costs, session_line
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.app_model.lead_warnings import with_keys
from trimtab.app_model.open_path import open_path
from trimtab.app_model.review_steps import REVIEWS, board_plans, in_order
from trimtab.app_model.state import DocumentEdit, State
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.ranking.live_ranks import live_ranks
from trimtab.reports.minutes_markdown import minutes_markdown, printed_minutes
from trimtab.review.costs import with_costs
from trimtab.review.minutes import Minutes, take_minutes
from trimtab.review.outline import MinutesSection, TextTable, outline, remark_line
from trimtab.review.plan_states import plan_states
from trimtab.review.records import Ending, Review
from trimtab.rules.layers import TEAM_RULES
from trimtab.storage.boards import BOARDS
from trimtab.storage.plans import PLANS
from trimtab.storage.reviews import REMARKS, SNAPSHOTS, end_of, minutes_path, start_of, write_minutes
from trimtab.words import suggestion

__all__ = [
    "Minutes",
    "MinutesSection",
    "TextTable",
    "finish_review",
    "minutes",
    "minutes_markdown",
    "minutes_of",
    "outline",
    "printed_minutes",
    "remark_line",
    "save_minutes",
]


def minutes(folder: Location = ".", *, review: str | None = None, rules: RulesArgument = None) -> Minutes:
    """The minutes of the named review in a folder, or of its latest. Nothing is written.

    A finished review gives its board and plans as they were when it ended.
    """
    open_folder = open_path(Path(folder), read_only=True)
    open_folder.set(rules=rules_for(open_folder.state.root, rules))
    state = open_folder.state
    known = state.names(REVIEWS)
    name = review or next(reversed(in_order(state)), "") or max(known, default="")
    name = name if name in known else Path(name).stem
    if name not in known:
        remedy = suggestion(name, known) or "Hold one with: trimtab --screen review"
        raise InputError(f"there is no review {review or ''}".strip(), file=folder, remedy=remedy)
    return minutes_of(state, name)


def _without_flags(warnings: Iterable[str]) -> list[str]:
    return [with_keys(text, 'the command "one scale" of the app', "its form in the app") for text in warnings]


def minutes_of(
    state: State, name: str, worded: Callable[[Iterable[str]], list[str]] = _without_flags
) -> Minutes:
    """The minutes as the state has them. It scans the stack if it has to, so it is work for a thread.

    No flag changes a review's board, so `worded` gives the warnings the app's ways out.
    """
    review = _review(state, name)
    ended = state.get(SNAPSHOTS, end_of(name)) if review.end else None
    board, now = (ended, review.end) if ended and review.end else _present(state, review)
    remarks = list(state.all(REMARKS).values())
    start = state.get(SNAPSHOTS, start_of(name))
    taken = take_minutes(name, review, start, board, review.end or now, remarks, state.rules)
    notes = [str(error) for kind in (REMARKS, PLANS) for error in state.damaged(kind).values()]
    if review.end and not ended:
        notes.append("The board as the review left it cannot be read, so this is the board of today.")
    # The minutes are shared, so they name the team's rules file from the folder and not from this machine.
    changed = (
        replace(r, source=TEAM_RULES) if Path(r.source).match(TEAM_RULES) else r for r in taken.changed_rules
    )
    return replace(
        taken, warnings=tuple(worded(taken.warnings)), notes=tuple(notes), changed_rules=tuple(changed)
    )


def finish_review(state: State, name: str) -> tuple[DocumentEdit, ...]:
    """The edit that ends a review, and keeps what its minutes rest on."""
    review = _review(state, name)
    board, now = _present(state, review)
    return REVIEWS.put(name, replace(review, end=now)), SNAPSHOTS.put(end_of(name), board)


def save_minutes(root: Path, taken: Minutes) -> str:
    """Write the Markdown beside the review's record; its path from the root."""
    write_minutes(root, taken.name, minutes_markdown(taken))
    return minutes_path(taken.name)


def _review(state: State, name: str) -> Review:
    if (review := state.require(REVIEWS, REVIEWS.path(name))) is None:
        raise InputError(f"there is no review {name}")
    return review


def _present(state: State, review: Review) -> tuple[Board, Ending]:
    """The review's board and the plans as they are now."""
    rules = state.rules
    board = state.require(BOARDS, BOARDS.path(review.board)) or state.blank
    if stack := state.stack:
        costs = gap_costs(board.gaps, stack, board_plans(state, review.board), rules)
    else:
        stack, costs = costs_in(state.root, review.board, board, rules)
    board = with_costs(board, costs)
    session = best_next_session(live_ranks(board, rules), costs, stack) if stack else None
    plans = plan_states(state.all(PLANS), rules)
    return board, Ending(date=state.today, next_session=session_line(session, board), plans=plans)
