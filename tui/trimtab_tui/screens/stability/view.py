"""The screen: it keeps the cursor and the what-if, and asks for everything else."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.api.perturb import phrases
from trimtab.app_model import stability
from trimtab.app_model.judgments import JUDGMENTS
from trimtab.errors import TrimtabError
from trimtab_tui.screens.gaps.forms import options_form
from trimtab_tui.screens.stability.answer import answer, nothing_to_test
from trimtab_tui.screens.stability.chart import DEPTH, RankChart
from trimtab_tui.screens.stability.evidence import Evidence, EvidenceRow
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.whatif import RankPath, WhatIf

_TALL_FROM = 34
_FAR_STEPS = 10


class StabilityView(View):
    about = (
        "Each weight is moved up and down, and the gaps are ranked again. A safe gap is in your pick every "
        "time; a contested one only sometimes. A bar shows the range of one weight over which the answer "
        "holds, with ● at its present value. τ is 1 when no two gaps change places. In the chart, #4 is "
        "the gap that now ranks fourth."
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._answer = Page(["Ranking the scenarios…"], id="answer", classes="fit")
        self._list = Lines(on_move=lambda _: self._follow_cursor(), id="evidence")
        self._chart = RankChart(self._try)
        self._panels = Container(self._list, self._chart, id="panels")
        self._empty = Page(classes="fit")
        self._result: Perturbation | None = None
        self._evidence: Evidence | None = None
        self._calls: list[stability.JudgedCloseCall] = []
        self._criterion = ""
        self._tried: float | None = None
        self._paths: dict[str, RankPath] = {}

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._answer, self._panels)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.height >= _TALL_FROM, "tall")

    @property
    def scopes(self) -> tuple[str, ...]:
        if self._result is None:
            return ("stability.empty",)
        return ("stability",) if self._tried is None else ("stability.what_if", "stability")

    @property
    def subject(self) -> str:
        return self._row.subject if self._evidence else ""

    @property
    def _row(self) -> EvidenceRow:
        assert self._evidence
        return self._evidence[self._list.cursor]

    def show(self, state: State) -> None:
        board, rules = state.board, state.rules
        self.derive(
            "stability",
            (board, rules),
            lambda _: stability.examined(board, rules, state.table_warnings),
            self._take,
            failed=self._refused,
        )
        self._show_answer()

    def _take(self, result: Perturbation) -> None:
        subject = self.subject
        self._result, self._evidence, self._paths = result, (evidence := Evidence(result)), {}
        self._empty.write(())
        self._list.show(
            evidence.count,
            lambda index, width: evidence[index].draw(width),
            selectable=lambda index: evidence[index].explain is not None,
            cursor=evidence.index_of(subject),
        )
        if self._criterion not in result.weights:
            self._criterion, self._tried = result.touchiest, None
        self._show_answer()
        self._show_chart()

    def _refused(self, problem: TrimtabError) -> None:
        self._result = self._evidence = self._tried = None
        self._answer.write(())
        self._list.show(0, lambda index, width: Text())
        self._chart.write(())
        key = self.key_for("stability.empty", "open_gaps")
        self._empty.write(nothing_to_test(problem, bool(self.state.board.gaps), key))
        self._show_mode()

    def _show_mode(self) -> None:
        self.set_class(self._tried is not None, "trying")
        self.set_class(self._result is None, "empty")

    def _show_answer(self) -> None:
        if result := self._result:
            state = self.state
            self._calls = stability.close_calls(result, state.all(JUDGMENTS).values(), state.board_name)
            unranked = max(0, len(state.board.gaps) - len(result.baseline_ranking))
            key = self.key_for("stability", "compare")
            self._answer.write(partial(answer, result, self._calls, key, unranked, self._answer.wrap))

    def _show_chart(self) -> None:
        self._show_mode()
        if (result := self._result) is None:
            return
        criterion, tried, paths = self._criterion, self._tried, self._paths
        weight = result.weights[criterion] if tried is None else tried
        known = paths.get(criterion)

        def work(_: object) -> tuple[RankPath, WhatIf]:
            path = known or stability.rank_path(result, criterion, DEPTH)
            return path, stability.what_if(result, criterion, weight, DEPTH)

        def done(found: tuple[RankPath, WhatIf]) -> None:
            paths[criterion] = found[0]
            if result is self._result:
                self._chart.plot(result, *found, tried is not None)

        self.derive("chart", (result, criterion, tried), work, done)

    def _follow_cursor(self) -> None:
        if (criterion := self._row.criterion) and criterion != self._criterion and self._result:
            self._criterion = criterion
            # The chart stays open, so that a person can go through the weights one by one.
            self._tried = None if self._tried is None else self._result.weights[criterion]
            self._show_chart()

    def _try(self, weight: float) -> None:
        self._tried = weight
        self._show_chart()

    def action_raise(self, steps: int = 1) -> None:
        if self._result:
            weight = self._result.weights[self._criterion] if self._tried is None else self._tried
            self._try(stability.stepped(weight, steps, self.state.rules))

    def action_lower(self) -> None:
        self.action_raise(-1)

    def action_raise_far(self) -> None:
        self.action_raise(_FAR_STEPS)

    def action_lower_far(self) -> None:
        self.action_raise(-_FAR_STEPS)

    def action_reset(self) -> None:
        self._tried = None
        self._show_chart()

    def action_keep(self) -> None:
        if (weight := self._tried) is not None:
            board = stability.with_weight(self.state.board, self._criterion, weight)
            self._tried = None
            self.edit(f"set the weight of {self._criterion}", *self.state.put_board(board))
            self._show_chart()
            undo = self.key_for("shell", "undo")
            self.say(f"{self._criterion} now weighs {phrases.weight(weight)}; {undo} takes it back.")

    def action_explain(self) -> None:
        if explain := self._row.explain:
            self.explain(explain())

    def action_compare(self) -> None:
        from trimtab_tui.screens.compare.open_wizard import open_judgment  # loads the Compare screen

        if self._result:
            row = self._row
            open_judgment(self, *(row.pair or stability.pair_to_judge(self._result, self._calls, row.gap)))

    def action_options(self) -> None:
        form = options_form(lambda: self.state)
        self.ask(form, lambda board: self.edit("change the options", *self.state.put_board(board)))

    def action_open_gaps(self) -> None:
        self.go("gaps")
