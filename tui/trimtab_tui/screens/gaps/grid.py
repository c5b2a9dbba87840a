"""The matrix as lines: ranks, names, a window of score columns, and totals."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from trimtab.project.gaps import is_computed, phrases, score_text, status, total_share, weight_sum
from trimtab_tui import tones
from trimtab_tui.screens.gaps.cost_column import CostColumn
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.lines import Lines

if TYPE_CHECKING:
    from trimtab.ranking.standings import Standings

NAME = -1
"""The column of the names. The scores count from 0, and the totals and the costs come after them."""

_NAME_WIDTHS = 14, 48
# Beside a column of costs, headings are shortened before any criterion is scrolled out of view.
_HEADING_WIDTHS = 14, 7, 5
_BAR_WIDTHS = 4, 24
# Columns are sized on the first rows only, so that a huge board costs no more than a small one.
_SAMPLE = 100


class _Layout(NamedTuple):
    rank: int
    name: int
    scores: dict[int, int]
    total: int
    cost: int
    bar: int


class Grid(Lines):
    """A cursor on a cell. Above the first row stands the row of weights."""

    scopes = ("grid", "list")

    def __init__(self, moved: Callable[[], None]) -> None:
        super().__init__(on_move=lambda _: moved(), marker=False, id="grid")
        self._moved = moved
        self.column = 0
        self.on_weights = False
        self.entry: Entry | None = None
        self.rows: Sequence[int] = ()
        self._first_column = 0
        self._typed: Mapping[tuple[str, str], str] = {}
        self._layout_in_view = _Layout(0, 0, {}, 0, 0, 0)
        self.costs: CostColumn | None = None
        self._totals: dict[int, str] = {}

    def show_board(
        self,
        ranked: "Standings",
        rows: Sequence[int],
        typed: Mapping[tuple[str, str], str],
        cursor: int | None,
    ) -> None:
        """Show these gaps in this order. `typed` has what a table held in the cells it could not read."""
        self._ranked, self._board, self.rows, self._typed = ranked, ranked.board, rows, typed
        self.column = min(self.column, self._last_column)
        self.show(len(rows), self._gap_line, header=self._heading, cursor=cursor, empty="No gap matches.")

    @property
    def total_column(self) -> int:
        return len(self._board.columns)

    @property
    def _last_column(self) -> int:
        return self.total_column + bool(self.costs)

    @property
    def gap_index(self) -> int | None:
        return None if self.on_weights or not self.rows else self.rows[self.cursor]

    def place(self, *, row: int | None = None, column: int | None = None, weights: bool = False) -> None:
        self.on_weights = weights
        self.cursor = self.cursor if row is None else max(0, min(row, self.count - 1))
        self.column = self.column if column is None else max(NAME, min(column, self._last_column))
        self._moved()
        self.redraw()

    def advance(self) -> None:
        """Go to the next score that a person gives, as one reads; after the very last one, stay."""
        board = self._board
        if self.on_weights:
            self.place(column=min(self.column + 1, len(board.criteria) - 1), weights=True)
        elif later := [at for at in self._typed_columns(self.cursor) if at > self.column]:
            self.place(column=later[0])
        elif self.cursor + 1 < self.count:
            # A new criterion is scored down its column, so the next row begins at its first empty cell.
            scores, columns = (
                board.gaps[self.rows[self.cursor + 1]].scores,
                self._typed_columns(self.cursor + 1),
            )
            empty = [at for at in columns if board.columns[at] not in scores]
            self.place(row=self.cursor + 1, column=next(iter(empty or columns), 0))

    def _typed_columns(self, row: int) -> list[int]:
        gap = self._board.gaps[self.rows[row]]
        return [at for at, name in enumerate(self._board.columns) if not is_computed(self._board, gap, name)]

    def action_left(self) -> None:
        self.place(column=self.column - 1, weights=self.on_weights)

    def action_right(self) -> None:
        self.place(column=self.column + 1, weights=self.on_weights)

    def _step(self, rows: int) -> None:
        if self.entry is not None:
            return
        if rows == -1 and self.cursor == 0:
            self.place(weights=True)
        elif self.on_weights and abs(rows) == 1:
            self.place(weights=rows < 0)
        else:
            self.place(row=self.cursor + rows)

    def clicked(self, index: int, x: int) -> bool:
        if self.entry is not None:
            return True
        layout, column = self._layout_in_view, NAME
        edge = layout.rank + layout.name
        for at, width in (*layout.scores.items(), (self.total_column, layout.total), (self._last_column, 0)):
            column = at if x >= edge else column
            edge += width
        before = self.on_weights, self.cursor, self.column
        self.place(row=None if index < 0 else index, column=column, weights=index < 0)
        return before == (self.on_weights, self.cursor, self.column)

    def _lay_out(self, width: int) -> _Layout:
        for longest in (
            _HEADING_WIDTHS if self.costs and self.total_column < width // _HEADING_WIDTHS[-1] else ()
        ):
            if len((layout := self._fitted(width, longest, 0)).scores) == self.total_column:
                return layout
        return self._fitted(width, _HEADING_WIDTHS[0], self._first_column)

    def _fitted(self, width: int, longest_heading: int, first: int) -> _Layout:
        board = self._board
        cost = self.costs.width if self.costs and width >= self.costs.fits_from else 0
        share, width = width // (4 if cost else 3), width - cost
        sample = [board.gaps[index] for index in self.rows[:_SAMPLE]]
        rank = len(f"{len(board.gaps)}") + 3
        totals = [total for index in self.rows[:_SAMPLE] if (total := self._ranked.totals[index]) is not None]
        total = max([len("1.00 ✓"), *map(len, phrases.totals(totals))]) + 2
        longest = max((cell_len(gap.name) for gap in sample), default=0) + 2
        name = max(_NAME_WIDTHS[0], min(longest, _NAME_WIDTHS[1]))
        room = width - rank - total - min(name, max(_NAME_WIDTHS[0], share))
        known: dict[int, int] = {}

        def needed(column: int) -> int:
            if column not in known:
                heading = board.columns[column]
                cells = (len(score_text(score)) for score in {gap.scores.get(heading, 0) for gap in sample})
                known[column] = max(
                    min(cell_len(self._title(column)), longest_heading) + 1, max([4, *cells]) + 2
                )
            return known[column]

        target = max(0, min(self.column, self.total_column - 1))
        first = min(first, target)
        while first < target and sum(map(needed, range(first, target + 1))) > room:
            first += 1
        scores: dict[int, int] = {}
        for column in range(first, self.total_column):
            if scores and sum(scores.values()) + needed(column) > room:
                break
            scores[column] = needed(column)
        spare = width - rank - total - sum(scores.values())
        name = max(min(name, spare), 4)
        bar = min(spare - name, _BAR_WIDTHS[1])
        return _Layout(rank, name, scores, total, cost, bar if bar >= _BAR_WIDTHS[0] else 0)

    def _title(self, column: int) -> str:
        criteria = self._board.criteria
        if column == len(criteria):
            return f"÷{self._board.per}"
        return criteria[column].name + "↓" * criteria[column].cost

    def _heading(self, width: int) -> list[Text]:
        layout = self._layout_in_view = self._lay_out(width)
        board, columns = self._board, list(layout.scores)
        self._first_column = columns[0] if columns else 0
        before = f"‹{columns[0]}" if columns and columns[0] else ""
        after = self.total_column - columns[-1] - 1 if columns else 0
        titles = tones.text(
            tones.cell("#  ", layout.rank, tones.MUTED, right=True),
            tones.cell(" Gap", layout.name - len(before), tones.STRONG),
            (before, tones.WARN),
        )
        weights = tones.text(" " * layout.rank, self._cell(None, NAME, " weight", layout.name, tones.MUTED))
        for column, cells in layout.scores.items():
            tone = tones.HEADING if column == self.column else tones.STRONG
            titles += tones.cell(self._title(column), cells - 1, tone, right=True) + " "
            weight = phrases.weight(board.criteria[column].weight) if column < len(board.criteria) else ""
            weights += self._cell(None, column, weight, cells, tones.ACCENT)
        more = f"{after}›" if after else ""
        titles += tones.text((more, tones.WARN))
        titles += tones.cell(
            board.customary or "total", layout.total - 1 - len(more), tones.STRONG, right=True
        )
        if self.costs and layout.cost:
            titles += self.costs.heading()
        tone = tones.BAD if self._ranked.problem else tones.GOOD
        whole = f"{weight_sum(board):.2f} {tones.SIGNS[tone]}"
        weights += self._cell(None, self.total_column, whole, layout.total, tone)
        weights += self._cell(None, self.total_column + 1, "", layout.cost, "") if layout.cost else ""
        self._totals = {}
        return [titles, weights]

    def _total(self, index: int) -> str:
        """The totals in view share their number of decimals."""
        if index not in self._totals:
            near = (*self.rows[self.top : self.top + self.page], index)
            totals = {at: total for at in near if (total := self._ranked.totals[at]) is not None}
            self._totals = {index: ""} | dict(zip(totals, phrases.totals([*totals.values()]), strict=True))
        return self._totals[index]

    def _gap_line(self, row: int, width: int) -> Text:
        ranked, layout, index = self._ranked, self._layout_in_view, self.rows[row]
        gap, rank = self._board.gaps[index], ranked.ranks[index]
        faded = tones.MUTED if gap.closed else ""
        place = f"{'=' * (index in ranked.tied)}{rank}" if rank else "✓" if gap.closed else "·"
        mark = "?" if status(gap, ranked.rules) == "incomplete" else "▽" * (index in ranked.dominated)
        line = tones.text(
            tones.cell(place, layout.rank - 2, tones.STRONG if rank == 1 else tones.MUTED, right=True),
            tones.cell(f" {mark}", 2, tones.WARN if mark == "?" else tones.MUTED),
            self._cell(row, NAME, f" {gap.name}", layout.name, faded),
        )
        for column, cells in layout.scores.items():
            name = self._board.columns[column]
            if name in gap.scores:
                content, tone = score_text(gap.scores[name]), faded
            elif (gap.id, name) in self._typed:
                content, tone = f"{self._typed[gap.id, name][:4]}?", f"bold {tones.BAD}"
            else:
                content, tone = "·", faded or tones.WARN
            line += self._cell(row, column, content, cells, tone, "*" if name in gap.rationales else " ")
        line += self._cell(row, self.total_column, self._total(index), layout.total, tones.STRONG)
        if self.costs and layout.cost:
            line += self.costs.cell(
                gap, (row, self._last_column) == (self.cursor, self.column) and not self.on_weights
            )
        shade = tones.GOOD if rank == 1 else tones.ACCENT
        return line + tones.text((tones.bar(total_share(ranked, index), layout.bar), shade))

    def _cell(
        self, row: int | None, column: int, content: str, width: int, tone: str, mark: str = " "
    ) -> Text:
        """One cell with a space on each side, where the cursor puts its brackets."""
        here = column == self.column and (
            self.on_weights if row is None else row == self.cursor and not self.on_weights
        )
        right = column != NAME
        if not here:
            return tones.cell(content, width - 1, tone, right=right) + Text.assemble((mark, tones.MUTED))
        inside = self.entry.shown(width - 2) if self.entry else tones.text((content.strip(), f"bold {tone}"))
        inside = tones.cell(inside, max(2, min(inside.cell_len, width - 2)), right=True)
        return tones.cell(tones.text(("[", tones.KEY), inside, ("]", tones.KEY)), width, right=right)
