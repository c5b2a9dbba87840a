"""Which of the matrix's columns are in view, and how wide each is."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len

from trimtab.project.gaps import phrases, score_text

if TYPE_CHECKING:
    from trimtab.ranking.board import Board
    from trimtab.ranking.standings import Standings

_NAME_WIDTHS = 14, 48
_NAME_SHARE = 0.3
# Beside a column of costs, headings are shortened before any criterion is scrolled out of view.
_HEADING_WIDTHS = 14, 7, 6, 5
_BAR_WIDTHS = 4, 24
# Columns are sized on the first rows only, so that a huge board costs no more than a small one.
_SAMPLE = 100


class Layout(NamedTuple):
    rank: int = 0
    name: int = 0
    scores: dict[int, int] = {}  # noqa: RUF012
    """The width of each column in view."""
    total: int = 0
    cost: int = 0
    bar: int = 0


def title_of(board: "Board", column: int) -> str:
    if column == len(board.criteria):
        return f"÷{board.per}"
    return board.criteria[column].name + "↓" * board.criteria[column].cost


def lay_out(
    ranked: "Standings", rows: Sequence[int], width: int, cost: int, first: int, cursor: int
) -> Layout:
    """The columns from `first` on, or from as near to it as keeps the cursor's in view."""
    board, columns = ranked.board, ranked.board.columns
    sample = [board.gaps[index] for index in rows[:_SAMPLE]]
    totals = [total for index in rows[:_SAMPLE] if (total := ranked.totals[index]) is not None]
    rank, total = len(f"{len(board.gaps)}") + 3, max([len("1.00 ✓"), *map(len, phrases.totals(totals))]) + 2
    longest = max((cell_len(gap.name) for gap in sample), default=0) + 2
    name = max(_NAME_WIDTHS[0], min(longest, _NAME_WIDTHS[1]))
    room = width - rank - total - cost - min(name, max(_NAME_WIDTHS[0], int(width * _NAME_SHARE)))

    @cache
    def digits(column: int) -> int:
        scores = {gap.scores.get(columns[column], 0) for gap in sample}
        return max([4, *(len(score_text(score)) for score in scores)]) + 2

    def needed(column: int, heading: int) -> int:
        return max(min(cell_len(title_of(board, column)), heading) + 1, digits(column))

    def window(start: int, heading: int) -> dict[int, int]:
        scores: dict[int, int] = {}
        for column in range(start, len(columns)):
            if scores and sum(scores.values()) + needed(column, heading) > room:
                break
            scores[column] = needed(column, heading)
        return scores

    whole = (each for heading in _HEADING_WIDTHS if len(each := window(0, heading)) == len(columns))
    if not (scores := next(whole, {}) if cost else {}):
        heading, target = _HEADING_WIDTHS[bool(cost)], max(0, min(cursor, len(columns) - 1))
        first = min(first, target)
        while first < target and sum(needed(at, heading) for at in range(first, target + 1)) > room:
            first += 1
        scores = window(first, heading)
    spare = width - rank - total - cost - sum(scores.values())
    name = max(min(name, spare), 4)
    bar = min(spare - name, _BAR_WIDTHS[1])
    return Layout(rank, name, scores, total, cost, bar if bar >= _BAR_WIDTHS[0] else 0)
