"""The matrix as lines: ranks, names, a window of score columns, and totals."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.app_model.gaps import (
    cell_text,
    is_computed,
    phrases,
    status,
    total_share,
    weight_miss,
    weight_sum,
)
from trimtab_tui import tones
from trimtab_tui.screens.gaps.cost_column import CostColumn
from trimtab_tui.screens.gaps.layout import CLOSED, ColumnLayout, in_two_lines, lay_out, title_of
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.ranking.board import Board
    from trimtab.ranking.live_ranks import LiveRanks

NAME = -1
"""The column of the names. The scores count from 0, and the totals and the costs come after them."""


class MatrixGrid(Lines):
    """A cursor on a cell. Above the first row stands the row of weights."""

    scopes = ("grid", "list")

    def __init__(self, moved: Callable[[], None]) -> None:
        super().__init__(on_move=lambda _: moved(), marker=False, id="grid")
        self.panel = Panel("Gaps", self, id="matrix")
        self._moved = moved
        self.column = 0
        self.on_weights = False
        self.entry: Entry | None = None
        self.rows: Sequence[int] = ()
        self._first_column = 0
        self._typed: Mapping[tuple[str, str], str] = {}
        self._layout_in_view = ColumnLayout()
        self._laid_out_for: object = None
        self._before: dict[int, tuple[object, Text]] = {}
        self._now: dict[int, tuple[object, Text]] = {}
        self.costs: CostColumn | None = None

    def show_board(
        self,
        ranked: "LiveRanks",
        rows: Sequence[int],
        typed: Mapping[tuple[str, str], str],
        cursor: int | None,
    ) -> None:
        """Show these gaps in this order. `typed` has what a table held in the cells it could not read."""
        self.ranked, self._board, self.rows, self._typed = ranked, ranked.board, rows, typed
        self.column, self._laid_out_for = min(self.column, self._last_column), None
        self.show(len(rows), self._gap_line, header=self._heading, cursor=cursor, empty="No gap matches.")

    def show_scores(self, board: "Board") -> None:
        """Show the same gaps with newer scores, beside the totals and ranks that they had."""
        self._board = board
        self.redraw()

    @property
    def total_column(self) -> int:
        return len(self._board.columns)

    @property
    def _last_column(self) -> int:
        return self.total_column + bool(self.costs and self._layout_in_view.cost)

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
            column = at if x >= edge + (layout.lent if column == NAME and index >= 0 else 0) else column
            edge += width
        before = self.on_weights, self.cursor, self.column
        self.place(row=None if index < 0 else index, column=column, weights=index < 0)
        return before == (self.on_weights, self.cursor, self.column)

    def _marks(self) -> str:
        """A key to the marks that are in view."""
        ranked, board, shown = self.ranked, self._board, self.rows[self.top : self.top + self.page]
        marks = {
            "= tied": any(index in ranked.tied for index in shown),
            "* has a reason": any(board.gaps[index].rationales for index in shown),
            "? incomplete": any(status(board.gaps[index], ranked.rules) == "incomplete" for index in shown),
            "↓ lower is better": any(criterion.cost for criterion in board.criteria),
        }
        return "  ".join(mark for mark, used in marks.items() if used)

    def _show_position(self) -> None:
        super()._show_position()
        self.panel.note(self._marks())

    def _heading(self, width: int) -> list[Text]:
        widths = self.costs.widths if self.costs else ()
        layout, laid_out_for = self._layout_in_view, (width, widths)
        if laid_out_for != self._laid_out_for or self.column not in layout.scores:
            layout = lay_out(self.ranked, self.rows, width, widths, self._first_column, self.column)
        self._laid_out_for = laid_out_for
        self._layout_in_view, self._before, self._now = layout, self._now, {}
        board, columns = self._board, list(layout.scores)
        self.column = min(self.column, self._last_column)
        self._first_column = columns[0] if columns else 0
        after = self.total_column - columns[-1] - 1 if columns else 0
        titles = tones.text(
            tones.cell("# ", layout.rank, tones.MUTED, right=True),
            tones.cell(" Gap", layout.name, tones.STRONG),
        )
        # The miss stands beside the sum, or where there is no room there, in the row's label.
        miss = weight_miss(self.ranked)
        aside = miss if len(miss) < layout.bar else ""
        label, tone = (" weight", tones.MUTED) if aside == miss else (f" {miss}", tones.WARN)
        label = f" weights{label}" if aside != miss and len(f" weights{label}") < layout.name else label
        weights = tones.text(" " * layout.rank, self._cell(None, NAME, label, layout.name, tone))
        above = Text(" " * (layout.rank + layout.name))
        # One space does not show where a heading of several words ends.
        run_together = not layout.stacked and any(" " in title_of(board, column) for column in columns)
        for column, cells in layout.scores.items():
            title = title_of(board, column)
            upper, lower = in_two_lines(title) if layout.stacked else ("", title)
            tone = tones.HEADING if column == self.column else tones.STRONG
            tone += " underline" if run_together else ""
            above += tones.cell(upper, cells - 1, tone, right=True) + " "
            titles += tones.cell(lower, cells - 1, tone, right=True) + " "
            weight = phrases.weight(board.criteria[column].weight) if column < len(board.criteria) else ""
            weights += self._cell(None, column, weight, cells, tones.ACCENT)
        sides = {"left": self._first_column, "right": after}
        hidden = ", ".join(f"{number} more to the {side}" for side, number in sides.items() if number)
        titles += tones.cell(board.customary or "total", layout.total - 1, tones.STRONG, right=True)
        self.panel.entitle(f"Gaps · {hidden}" if hidden else "Gaps")
        tone = tones.WARN if miss else tones.BAD if self.ranked.problem else tones.GOOD
        whole = phrases.weight(weight_sum(board))
        weights += self._cell(None, self.total_column, whole, layout.total, tone)
        if self.costs and layout.cost:
            titles += tones.text(" ", self.costs.heading(layout.cost))
            weights += self._cell(None, self._last_column, "", layout.cost, tones.MUTED)
        weights += tones.text((f" {aside}" if aside else "", tones.WARN))
        return [above, titles, weights] if layout.stacked else [titles, weights]

    def _gap_line(self, row: int, width: int) -> Text:
        ranked, layout, index = self.ranked, self._layout_in_view, self.rows[row]
        gap, rank = self._board.gaps[index], ranked.ranks[index]
        here = row == self.cursor and not self.on_weights
        place = f"{'=' if index in ranked.tied else ''}{rank}" if rank else ""
        mark = "?" if status(gap, ranked.rules) == "incomplete" else " "
        showing = gap, layout, self._board.columns, self._typed, ranked.total_text(index)
        # A key moves many ranks but one gap's scores, so those of the others are not drawn again.
        known = self._before.get(row)
        scores = known[1] if known and known[0] == showing and not here else self._scores(row)
        if not here:
            self._now[row] = showing, scores
        line = Text()
        line.append(place.rjust(layout.rank - 1), tones.STRONG if rank == 1 else tones.MUTED)
        line.append(mark, tones.WARN if mark == "?" else None)
        line.append_text(scores)
        if self.costs and layout.cost:
            line.append_text(self.costs.cell(gap, layout.cost, here and self.column == self._last_column))
        line.append(" " if layout.bar else "")
        line.append(
            tones.bar(total_share(ranked, index), max(0, layout.bar - 1)),
            tones.GOOD if rank == 1 else tones.ACCENT,
        )
        return line

    def _scores(self, row: int) -> Text:
        """A row from its name to its total."""
        layout, gap, names = self._layout_in_view, self._board.gaps[self.rows[row]], self._board.columns
        faded = tones.MUTED if gap.closed else ""
        lent = 0 if self.entry and row == self.cursor else layout.lent
        parts: list[Text | str] = [self._cell(row, NAME, f" {gap.name}", layout.name + lent, faded)]
        for column, width in layout.scores.items():
            name, cells = names[column], width - (lent if column == self._first_column else 0)
            if name in gap.scores:
                content, tone = cell_text(gap, name), faded
            elif (gap.id, name) in self._typed:
                content, tone = f"{self._typed[gap.id, name][:4]}?", f"bold {tones.BAD}"
            else:
                content, tone = "·", faded or tones.WARN
            mark = "*" if name in gap.rationales else " "
            if tone or mark.strip() or row == self.cursor or len(content) >= cells:
                parts.append(self._cell(row, column, content, cells, tone, mark))
            elif isinstance(parts[-1], str):  # plain numbers go in as one piece: a page has hundreds
                parts[-1] += f"{content} ".rjust(cells)
            else:
                parts.append(f"{content} ".rjust(cells))
        total = CLOSED if gap.closed else self.ranked.total_text(self.rows[row])
        return tones.text(
            *parts, self._cell(row, self.total_column, total, layout.total, faded or tones.STRONG)
        )

    def _cell(
        self, row: int | None, column: int, content: str, width: int, tone: str, mark: str = " "
    ) -> Text:
        """One cell with a space on each side, where the cursor puts its brackets."""
        here = column == self.column and (
            self.on_weights if row is None else row == self.cursor and not self.on_weights
        )
        right = column != NAME
        if not here:
            # A blank needs no style of its own, and every style is a piece more to render and to send.
            cell = tones.cell(content, width - 1, tone, right=right)
            return cell.append(mark, tones.MUTED if mark.strip() else None)
        inside = self.entry.shown(width - 2) if self.entry else tones.text((content.strip(), f"bold {tone}"))
        inside = tones.cell(inside, max(2, min(inside.cell_len, width - 2)), right=True)
        return tones.cell(tones.text(("[", tones.KEY), inside, ("]", tones.KEY)), width, right=right)
