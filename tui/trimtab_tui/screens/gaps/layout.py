"""Which of the matrix's columns are in view, and how wide each is."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, takewhile
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len

from trimtab.app_model.gaps import cell_text, score_text

if TYPE_CHECKING:
    from trimtab.ranking.board import Board
    from trimtab.ranking.live_ranks import LiveRanks

CLOSED = "closed"

_NAME_WIDTHS = 14, 60
_COSTS_FROM = 100
_ROOMY_NAME = 32
_HEADING_WIDTH = 18
_BAR_WIDTHS = 4, 24
# Columns are sized on the first rows only, so that a huge board costs no more than a small one.
_SAMPLE = 100


class ColumnLayout(NamedTuple):
    rank: int = 0
    name: int = 0
    scores: dict[int, int] = {}  # noqa: RUF012
    """The width of each column in view."""
    total: int = 0
    cost: int = 0
    bar: int = 0
    lent: int = 0
    """The blank cells under the first heading that a long name may run into."""
    stacked: bool = False
    """Whether the headings take two lines."""


def title_of(board: "Board", column: int) -> str:
    if column == len(board.criteria):
        return f"÷{board.per}"
    criterion = board.criteria[column]
    return f"{criterion.name}↓" if criterion.cost else criterion.name


@cache
def in_two_lines(title: str) -> tuple[str, str]:
    """Broken between the words that leave it narrowest."""
    breaks = [at + 1 for at, character in enumerate(title[:-1]) if character in " _-/"]
    ways = [(title[:at].rstrip(), title[at:]) for at in (0, *breaks)]
    return min(ways, key=lambda lines: max(map(cell_len, lines)))


def lay_out(
    ranked: "LiveRanks", rows: Sequence[int], width: int, costs: Sequence[int], first: int, cursor: int
) -> ColumnLayout:
    """The columns from `first` on, or else the page of them that has the cursor's.

    `costs` are the widths that the column of costs can have, widest first. It gives way to the names
    and the scores.
    """
    board, columns = ranked.board, ranked.board.columns
    sample = [board.gaps[index] for index in rows[:_SAMPLE]]
    totals = map(ranked.total_text, rows[:_SAMPLE])
    headings = board.customary or "total", CLOSED if any(map(attrgetter("closed"), board.gaps)) else ""
    rank = len(f"={len(board.gaps)}?")
    total = max(*(len(words) + 1 for words in headings), *(len(t) + 2 for t in totals))
    longest = max((cell_len(gap.name) for gap in sample), default=0) + 2
    name = max(_NAME_WIDTHS[0], min(longest, _NAME_WIDTHS[1]))

    @cache
    def digits(column: int) -> int:
        scores = {gap.scores.get(columns[column], 0) for gap in sample}
        ranges = (cell_text(gap, columns[column]) for gap in sample if gap.ranges)
        return max([2, *map(len, map(score_text, scores)), *map(len, ranges)]) + 2

    def needed(column: int) -> int:
        return needed_if(column, stacked)

    @cache
    def needed_if(column: int, stacked: bool) -> int:
        title = title_of(board, column)
        heading = max(map(cell_len, in_two_lines(title) if stacked else (title,)))
        return max(min(heading, _HEADING_WIDTH) + 1, digits(column), len("[0.20]"))

    def leaves_room(cost: int, for_name: int = _ROOMY_NAME) -> bool:
        lent = needed(0) - digits(0) if columns else 0
        left = width - rank - total - cost - min(name, for_name) + lent
        return all(used <= left for used in accumulate(map(needed, range(len(columns)))))

    titles = [title_of(board, column) for column in range(min(len(columns), _SAMPLE))]
    stacked = False
    cramped = not leaves_room(costs[-1] if costs else 0, name) or any(len(t) > _HEADING_WIDTH for t in titles)
    stacked = cramped and any(in_two_lines(title)[0] for title in titles)
    cost = next(filter(leaves_room, (*costs, 0)), costs[-1] if costs and width >= _COSTS_FROM else 0)
    room = width - rank - total - cost - min(name, max(_NAME_WIDTHS[0], width // 3 - cost))
    if leaves_room(cost):
        room = max(room, sum(map(needed, range(len(columns)))))
    target = max(0, min(cursor, len(columns) - 1))

    def first_of_page_to(last: int) -> int:
        widths = accumulate(map(needed, range(last, -1, -1)))
        return last + 1 - max(1, sum(1 for _ in takewhile(lambda used: used <= room, widths)))

    # Moving sideways repaints every row, so it goes a page at a time.
    if target < first:
        first = first_of_page_to(target)
    elif first < first_of_page_to(target):
        first = target
    first = max(0, min(first, first_of_page_to(len(columns) - 1)))
    scores: dict[int, int] = {}
    for column in range(first, len(columns)):
        if scores and sum(scores.values()) + needed(column) > room:
            break
        scores[column] = needed(column)
    spare = width - rank - total - cost - sum(scores.values())
    shown = max(min(name, spare), 4)
    lent = max(0, min(longest - shown, needed(first) - digits(first))) if scores else 0
    bar = min(spare - shown, _BAR_WIDTHS[1])
    return ColumnLayout(rank, shown, scores, total, cost, bar if bar >= _BAR_WIDTHS[0] else 0, lent, stacked)
