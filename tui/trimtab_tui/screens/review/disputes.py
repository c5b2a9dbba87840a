"""The step of the scores, when each person has brought a table: only the cells that lie far apart."""

from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from trimtab.app_model import gaps
from trimtab.app_model.review_steps import Dispute, opinions
from trimtab.words import count, figure
from trimtab_tui import tones
from trimtab_tui.dialogs.form import Field, Form
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import DocumentEdit, State
    from trimtab.ranking.board import Gap

_CRITERION_WIDTH = 16
_NUMBER_WIDTH = 8
_GAP_WIDTH = 60


class DisputesPage(View):
    about = (
        "The board has the mean of everyone's tables. These are the cells on which they lie far apart, the "
        "widest first. One that is left unsettled keeps the mean, and is an open point in the minutes."
    )
    scopes = ("review.disputes",)

    def __init__(self) -> None:
        super().__init__(classes="step")
        self._headline = Page(classes="fit headline")
        self._list = Lines(on_move=lambda _: self._show_detail())
        self._detail = Page()
        self._cells: list[tuple[Dispute, Gap]] = []
        self._widths = 0, 0

    def compose(self) -> ComposeResult:
        yield from (
            self._headline,
            Panel("Disputed scores", self._list),
            Panel("Who gave what", self._detail, classes="votes"),
        )

    @property
    def subject(self) -> str:
        if not self._cells:
            return ""
        cell, gap = self._cells[self._list.cursor]
        return f"the {cell.criterion} of {gap.name}"

    @property
    def gap_id(self) -> str:
        return self._cells[self._list.cursor][1].id if self._cells else ""

    def show(self, state: "State") -> None:
        review = self.shell.review_guide.meeting.review
        self._cells = cells = opinions.live_disputes(review, state.board)
        left = sum(not cell.settled for cell, _ in cells)
        distance = figure(state.rules.scoring.disagreement)
        apart = f"{count(len(cells), 'cell is', 'cells are')} {distance} or more apart"
        progress = f"{left:,} to settle" if left else "all settled"
        self._headline.write([tones.text((review.tables, tones.STRONG)), f"{apart}: {progress}."])
        self._widths = (
            min(_GAP_WIDTH, max((cell_len(gap.name) for _, gap in cells), default=0) + 2),
            min(_CRITERION_WIDTH, max(map(cell_len, ("criterion", *state.board.columns))) + 1),
        )
        self._list.show(len(cells), self._row, header=self._heading)
        self._show_detail()

    def action_digit(self, key: str) -> None:
        board, (cell, _) = self.state.board, self._cells[self._list.cursor]
        ranked = gaps.live_ranks(board, self.state.rules)
        if key.isdigit() and gaps.one_digit_scale(ranked, board.columns.index(cell.criterion)):
            self._settle(cell, float(key))
        else:
            self.action_edit(key)

    def action_keep(self) -> None:
        self._settle(self._cells[self._list.cursor][0], None)

    def action_edit(self, typed: str = "") -> None:
        cell, gap = self._cells[self._list.cursor]
        field = Field("score", "Score", typed, _votes(cell))
        form = Form(
            f"{cell.criterion} of {gap.name}",
            [field],
            lambda values: self.shell.review_guide.meeting.settle(
                cell, gaps.typed_number(values["score"], "score")
            ),
        )
        self.ask(form, self._settled)

    def action_board(self) -> None:
        self.go("gaps", gap=self.gap_id)
        self.say(f"{self.key_for('meeting', 'meet')} goes back to the disputed cells.")

    def _settle(self, cell: Dispute, score: float | None) -> None:
        self._settled(self.shell.review_guide.meeting.settle(cell, score))

    def _settled(self, edits: "tuple[DocumentEdit, ...]") -> None:
        self.edit(f"settle {self.subject}", *edits)
        self._list.move_to(self._list.cursor + 1)

    def _show_detail(self) -> None:
        if self._cells:
            cell, gap = self._cells[self._list.cursor]
            self._detail.write([tones.text((_votes(cell), tones.STRONG)), gap.name, gap.description])

    def _line(self, width: int, mark: Text, gap: str, criterion: str, *numbers: str) -> Text:
        name = min(self._widths[0], width - 2 - self._widths[1] - _NUMBER_WIDTH * len(numbers))
        cells = (tones.cell(number, _NUMBER_WIDTH, right=True) for number in numbers)
        return tones.text(
            mark, tones.cell(gap, name - 1), " ", tones.cell(criterion, self._widths[1]), *cells
        )

    def _heading(self, width: int) -> list[Text]:
        line = self._line(width, Text("  "), "Gap", "criterion", "lowest", "highest", "board")
        return [tones.cell(line, width, tones.MUTED)]

    def _row(self, index: int, width: int) -> Text:
        cell, gap = self._cells[index]
        given, now = cell.scores.values(), gap.scores.get(cell.criterion)
        numbers = (min(given, default=None), max(given, default=None), now)
        mark = tones.text(("✓ ", tones.GOOD) if cell.settled else ("! ", tones.WARN))
        return self._line(width, mark, gap.name, cell.criterion, *map(gaps.score_text, numbers))


def _votes(cell: Dispute) -> str:
    return ", ".join(f"{name} {figure(score)}" for name, score in cell.scores.items())
