"""The screen: it keeps the cursor and the what-if, and asks for everything else."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from trimtab.api.perturb import phrases
from trimtab.app_model import stability
from trimtab.app_model.judgments import JUDGMENTS
from trimtab.app_model.stability_explanations import explain_verdict
from trimtab.errors import TrimtabError
from trimtab_tui.screens import lead_warnings
from trimtab_tui.screens.gaps.forms import options_form
from trimtab_tui.screens.stability.answer import answer, nothing_to_test
from trimtab_tui.screens.stability.chart import DEPTH, RankChart
from trimtab_tui.screens.stability.evidence import Evidence, EvidenceRow, kinds_of_evidence
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.explanation import Explanation
    from trimtab.app_model.state import State
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.whatif import RankPath, WhatIf

_CHART = "Chart"
_FAR_STEPS = 10


class StabilityView(View):
    about = (
        "Each weight is moved up and down, and the gaps are ranked again. A safe gap is in your pick every "
        "time; a contested one only sometimes. A bar shows the range of one weight over which the answer "
        "holds, with ● at its present value. The agreement of two orders (τ) is 1 when no two gaps change "
        "places."
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._answer = Page(["Ranking the scenarios…"], id="answer", classes="fit")
        self._list = Lines(on_move=lambda _: self._follow_cursor(), id="evidence")
        self._chart = RankChart(self._try)
        self._panel = Panel("", self._list, self._chart, id="kinds")
        self._reason = Page()
        self._reason_panel = Panel("Why", self._reason, id="reason")
        self._empty = Page(classes="fit")
        self._result: Perturbation | None = None
        self._kinds: dict[str, Evidence] = {}
        self._kind = self._last_list = ""
        self._chart.display = False
        self._calls: list[stability.JudgedCloseCall] = []
        self._criterion = ""
        self._tried: float | None = None
        self._paths: dict[str, RankPath] = {}

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._answer, self._panel, self._reason_panel)

    @property
    def scopes(self) -> tuple[str, ...]:
        if self._result is None:
            return ("stability.empty",)
        trying = () if self._tried is None else ("stability.what_if",)
        return (*trying, "stability", *(("stability.chart",) if self._kind == _CHART else ()))

    @property
    def subject(self) -> str:
        if self._kind == _CHART:
            return f"weight of {self._criterion}"
        return self._row.subject if self._row else ""

    @property
    def _row(self) -> EvidenceRow | None:
        return self._kinds[self._kind].row(self._list.cursor) if self._kind in self._kinds else None

    @property
    def _tabs(self) -> list[str]:
        return [*self._kinds, _CHART]

    def show(self, state: State) -> None:
        board, rules = state.board, state.rules
        self.derive(
            "stability",
            (board, rules),
            lambda _: stability.examined(board, rules),
            self._take,
            failed=self._refused,
        )
        self._show_answer()

    def _take(self, result: Perturbation) -> None:
        self._result, self._kinds, self._paths = result, kinds_of_evidence(result), {}
        self._empty.write(())
        if self._criterion not in result.weights:
            self._criterion, self._tried = result.touchiest, None
        self._show_answer()
        self._show_kind(self._kind)

    def _show_kind(self, kind: str) -> None:
        tabs, before = self._tabs, self._kind
        self._kind = kind = kind if kind in tabs else tabs[0]
        self._panel.offer(tabs, tabs.index(kind), lambda index: self._show_kind(tabs[index]))
        self._panel.note(f"{self.key_for('stability', 'evidence')} shows the next evidence")
        self._list.display, self._chart.display = kind != _CHART, kind == _CHART
        self._panel.counted = shown = self._chart if kind == _CHART else self._list
        if evidence := self._kinds.get(kind):
            cursor = None if self._last_list == kind else 0
            self._tried, self._last_list = None, kind
            self._list.show(
                evidence.length,
                lambda index, width: evidence.row(index).draw(width),
                header=evidence.header,
                cursor=cursor,
            )
            self._follow_cursor()
        if before and before != kind:
            self.focus_on(shown)
        self._show_chart()

    def _refused(self, problem: TrimtabError) -> None:
        self._result = self._tried = None
        self._kinds, self._kind = {}, ""
        self._answer.write(())
        self._list.show(0, lambda index, width: Text())
        self._chart.write(())
        key = self.key_for("stability.empty", "open_gaps")
        self._empty.write(nothing_to_test(problem, bool(self.state.board.gaps), key))
        self._show_mode()

    def _show_mode(self) -> None:
        self.set_class(self._result is None, "empty")
        self.set_class(self._kind in self._kinds, "listing")

    def _show_answer(self) -> None:
        if result := self._result:
            state = self.state
            self._calls = stability.close_calls(result, state.all(JUDGMENTS).values(), state.board_name)
            unranked = max(0, len(state.board.gaps) - len(result.baseline_ranking))
            key = self.key_for("stability", "compare")
            warnings = lead_warnings.worded(self, result.warnings, "stability")
            self._answer.write(
                partial(answer, result, warnings, self._calls, key, unranked, self._answer.wrap)
            )

    def _show_chart(self) -> None:
        self._show_mode()
        if (result := self._result) is None or self._kind != _CHART:
            return
        criterion, tried, paths = self._criterion, self._tried, self._paths
        weight = result.weights[criterion] if tried is None else tried
        known = paths.get(criterion)

        def work(_: object) -> tuple[RankPath, WhatIf]:
            path = known or stability.rank_path(result, criterion)
            return path, stability.what_if(result, criterion, weight, DEPTH)

        def done(found: tuple[RankPath, WhatIf]) -> None:
            paths[criterion] = found[0]
            if result is self._result:
                self._chart.plot(result, *found, tried is not None)

        self.derive("chart", (result, criterion, tried), work, done)

    def _follow_cursor(self) -> None:
        if self._row and self._row.criterion:
            self._criterion = self._row.criterion
        if self._row and self.has_class("wide"):
            explain, place = self._row.explain, (self._result, self._kind, self._list.cursor)
            self.derive("reason", place, lambda _: explain(), self._show_reason)

    def _show_reason(self, explanation: Explanation) -> None:
        self._reason_panel.entitle(explanation.title)
        self._reason.write(explanation.lines)

    def on_resize(self, event: events.Resize) -> None:
        self.call_next(self._follow_cursor)

    def _try(self, weight: float) -> None:
        self._tried = weight
        self._show_kind(_CHART)

    def action_evidence(self, step: int = 1) -> None:
        tabs = self._tabs
        self._show_kind(tabs[(tabs.index(self._kind) + step) % len(tabs)])

    def action_previous_evidence(self) -> None:
        self.action_evidence(-1)

    def action_next_weight(self, step: int = 1) -> None:
        if self._result:
            criteria = list(self._result.weights)
            self._criterion = criteria[(criteria.index(self._criterion) + step) % len(criteria)]
            self._tried = None
            self._show_chart()

    def action_previous_weight(self) -> None:
        self.action_next_weight(-1)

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
        self._show_kind(self._last_list)

    def action_keep(self) -> None:
        if (weight := self._tried) is not None:
            board = stability.with_weight(self.state.board, self._criterion, weight)
            self._tried = None
            self.edit(f"set the weight of {self._criterion}", *self.state.put_board(board))
            self._show_chart()
            undo = self.key_for("shell", "undo")
            self.say(f"{self._criterion} now weighs {phrases.weight(weight)}; {undo} takes it back.")

    def action_explain(self) -> None:
        if self._row:
            self.explain(self._row.explain())
        elif self._result:
            self.explain(explain_verdict(self._result))

    def action_compare(self) -> None:
        from trimtab_tui.screens.compare.open_wizard import open_judgment  # loads the Compare screen

        if self._result:
            pair, gap = (self._row.pair, self._row.gap) if self._row else (None, "")
            open_judgment(self, *(pair or stability.pair_to_judge(self._result, self._calls, gap)))

    def action_one_scale(self) -> None:
        lead_warnings.put_on_one_scale(self)

    def action_options(self) -> None:
        form = options_form(lambda: self.state)
        self.ask(form, lambda board: self.edit("change the options", *self.state.put_board(board)))

    def action_open_gaps(self) -> None:
        self.go("gaps")
