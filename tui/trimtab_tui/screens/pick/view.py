"""The screen: it keeps the cursor, the filter and the evidence in view, and asks for everything else."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.api.perturb import phrases
from trimtab.api.pick import sentences
from trimtab.app_model import pick
from trimtab.errors import CancelledError, TrimtabError
from trimtab.words import capitalized
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.filter import Filter
from trimtab_tui.screens import lead_warnings
from trimtab_tui.screens.pick import forms
from trimtab_tui.screens.pick.evidence import KINDS, curve, other_sets, overview
from trimtab_tui.screens.pick.gap_rows import GapRows
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import DocumentEdit, State
    from trimtab.ranking.board import Board, Gap
    from trimtab.ranking.pick.result import BestSet
    from trimtab_tui.shell.jobs import Progress

_FAR_STEPS = 5
# On a larger board the set, its scenarios and its curve are shown in turn. A smaller one would only flicker.
_AT_ONCE_GAPS = 20


class PickView(View):
    about = (
        "The set of gaps that is worth the most and fits the budget. It is chosen again with each weight and "
        "each budget moved up and down. A core gap is picked every time, and a borderline one only in some "
        "of those scenarios. Not doing a gap is worth 0."
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._answer = Page(["Looking for the best set…"], id="answer", classes="fit")
        self._list = Lines()
        self._evidence = Page()
        self._gaps_panel = Panel("Gaps", self._list, id="gaps")
        self._evidence_panel = Panel("", self._evidence, id="evidence")
        self._rows: GapRows | None = None
        self._result: BestSet | None = None
        self._problem: TrimtabError | None = None
        self._is_tested = self._has_curve = self._has_moved = False
        self._order: list[str] = []
        self._first_budget = self._query = ""
        self._kind = 0

    def compose(self) -> ComposeResult:
        yield from (self._answer, Container(self._gaps_panel, self._evidence_panel, id="panels"))

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("pick.empty",) if self.has_class("empty") else ("pick",)

    @property
    def _board(self) -> Board:
        return pick.budgeted(self.state.board, self.state.rules, self._first_budget)

    @property
    def _gap(self) -> Gap | None:
        return self._rows.gaps[self._list.cursor] if self._rows and self._rows.gaps else None

    @property
    def gap_id(self) -> str:
        return self._gap.id if self._gap else ""

    @property
    def subject(self) -> str:
        return f"gap {self._gap.name}" if self._gap else ""

    def why_not(self, action: str) -> str:
        if action in ("explain", "must", "rule_out", "edit", "sizes") and self._gap is None:
            return "No gap matches."
        if action in ("explain", "record") and self._problem:
            return "There is no set yet."
        if action == "record" and self._result and not self._result.picked:
            return "The set is empty."
        if action == "next_budget" and len(self.state.board.budgets) < 2:
            return f"There is only one budget; {self.key_for('pick', 'budgets')} sets more."
        return ""

    def show(self, state: State) -> None:
        board, rules = self._board, state.rules
        self.set_class(all(gap.closed for gap in board.gaps), "empty")
        if self.has_class("empty"):
            self._rows = None
            key = self.key_for("pick.empty", "open_gaps")
            self._answer.write([f"There is nothing to pick from yet. Add and score some gaps first: {key}."])
            return
        at_once = len(board.gaps) <= _AT_ONCE_GAPS

        def work(progress: Progress) -> BestSet:
            result = pick.searched(board, rules, progress)
            return pick.examined(result, progress, curve=True) if at_once else result

        inputs = board, tuple(board.budgets), rules
        self.derive(
            "set",
            inputs,
            work,
            partial(self._take, is_tested=at_once, has_curve=at_once),
            failed=self._refused,
        )
        if self._rows is None or (self._result and self._result.board == board):
            self._draw()

    def _take(self, result: BestSet, is_tested: bool, has_curve: bool) -> None:
        self._result, self._problem, self._is_tested, self._has_curve = result, None, is_tested, has_curve
        self._order = result.by_value(list(result.titles))
        self._draw()

        def done(_: BestSet) -> None:
            if result is self._result:
                self._take(result, True, is_tested)

        if not has_curve:
            work = partial(pick.examined, result, curve=is_tested)
            self.derive("further", (result, is_tested), work, done, failed=self._refused)

    def _refused(self, problem: TrimtabError) -> None:
        if not isinstance(problem, CancelledError):
            self._result, self._problem = None, problem
            self._draw()

    def _draw(self) -> None:
        if self.has_class("empty"):
            return
        result, here = self._result, self.gap_id if self._has_moved else ""
        rows = GapRows(
            result.board if result else self._board, result, self._is_tested, self._order, self._query
        )
        cursor = next((at for at, gap in enumerate(rows.gaps) if gap.id == here), 0)
        self._rows, self._has_moved = rows, bool(self._order or self._problem)
        self._list.show(len(rows.gaps), rows.row, header=rows.header, cursor=cursor, empty="No gap matches.")
        self._answer.write(list(self._lead()))
        self._gaps_panel.entitle(f'Gaps that match "{self._query}"' if self._query else "Gaps")
        self._show_evidence(keep_place=True)

    def _lead(self) -> Iterator[str | Text]:
        if problem := self._problem:
            said = self.shell.worded(problem).replace(pick.MET_FLAG, f"with {self.key_for('pick', 'met')}")
            yield tones.text((f"✗ {capitalized(said)}", tones.BAD))
        elif (result := self._result) is None:
            yield "Looking for the best set…"
        else:
            for warning in lead_warnings.worded(
                self, result.lead_warnings if self._is_tested else (), "pick"
            ):
                yield tones.text((f"! {warning}", tones.WARN))
            yield (
                tones.text((sentences.advice(result), tones.STRONG))
                if self._is_tested
                else "Testing the set…"
            )
            yield sentences.outcome(result)
            if self._is_tested:
                yield from (
                    tones.text((text, tones.MUTED if result.holds_in_ranges else tones.WARN))
                    for text in result.ranges
                )
            warnings = (sentences.stopped(result), *result.warnings)
            yield from (tones.text((f"! {warning}", tones.WARN)) for warning in warnings if warning)
        board, key = self.state.board, partial(self.key_for, "pick")
        if not board.sizes and not pick.amount_columns(board, self.state.rules):
            offer = (
                f"This board has no sizes. To budget days or money, add a column of them: {key('add_sizes')}"
            )
            yield tones.text((offer, tones.ACCENT))
        elif not board.budgets:
            yield tones.text((f"This budget is only a start: {key('budgets')} sets yours.", tones.ACCENT))

    def _show_evidence(self, *, keep_place: bool = False) -> None:
        panel, result, draw = self._evidence, self._result, list(KINDS.values())[self._kind]
        draw = overview if draw is other_sets and self._has_curve else draw
        self._evidence_panel.offer(list(KINDS), self._kind, self._open_evidence)
        self._evidence_panel.note(f"{self.key_for('pick', 'evidence')} next")
        if result and (self._has_curve if draw is curve else self._is_tested):
            panel.write(lambda width: draw(result, width, panel.size.height), keep_place=keep_place)
        else:
            panel.write(["Working this out…"] if result else ())

    def _put(self, label: str, board: Board) -> None:
        self.edit(label, *self.state.put_board(board))

    def action_raise(self, steps: int = 1) -> None:
        self._put("change the budget", pick.stepped(self._board, steps, self.state.rules))

    def action_lower(self) -> None:
        self.action_raise(-1)

    def action_raise_far(self) -> None:
        self.action_raise(_FAR_STEPS)

    def action_lower_far(self) -> None:
        self.action_raise(-_FAR_STEPS)

    def action_budgets(self) -> None:
        self.ask(forms.budgets_form(self, self._board), partial(self._put, "set the budgets"))

    def action_next_budget(self) -> None:
        columns, now = list(self.state.board.budgets), next(iter(self._board.budgets))
        self._first_budget = columns[(columns.index(now) + 1) % len(columns)]
        self.show(self.state)
        self.say(f"The arrows and the curve now follow {self._first_budget}.")

    def action_must(self) -> None:
        self._put("change a must", pick.toggled(self.state.board, self.gap_id, must=True))

    def action_rule_out(self) -> None:
        self._put("rule a gap out or in", pick.toggled(self.state.board, self.gap_id, out=True))

    def action_met(self) -> None:
        self._put("count outside needs as met", pick.with_outside_needs_met(self.state.board))

    def action_edit(self) -> None:
        if gap := next((gap for gap in self.state.board.gaps if gap.id == self.gap_id), None):
            self.ask(forms.gap_form(self, gap), partial(self._put, f"edit {phrases.quoted(gap.name)}"))

    def action_add_sizes(self) -> None:
        self.ask(forms.column_form(self), self._ask_for_sizes)

    def action_sizes(self) -> None:
        columns = [size.name for size in self.state.board.sizes]
        if len(columns) > 1:
            self.ask(Choice("Which sizes?", [Option(name, name) for name in columns]), self._ask_for_sizes)
        elif columns:
            self._ask_for_sizes(columns[0])
        else:
            self.action_add_sizes()

    def _ask_for_sizes(self, column: str) -> None:
        gaps = GapRows(self.state.board, None, False, self._order, "").gaps
        self.ask(forms.sizes_form(self, column, gaps, self.gap_id), partial(self._put, f"set the {column}"))

    def _current(self) -> BestSet:
        if not (self._result and self._is_tested and self._result.board == self._board):
            raise TrimtabError("The set is still being worked out", remedy="Try again in a moment.")
        return self._result

    def action_explain(self) -> None:
        result, gap = self._current(), self.gap_id
        self.derive("why", (object(),), lambda _: pick.explained(result, gap), self.explain)

    def action_record(self) -> None:
        def save(edits: tuple[DocumentEdit, ...]) -> None:
            self.edit("pick these", *edits)
            self.say("Recorded as a decision, for the minutes and the report.", tones.GOOD)

        self.ask(forms.owners_form(self, self._current()), save)

    def action_evidence(self) -> None:
        self._open_evidence((self._kind + 1) % len(KINDS))

    def _open_evidence(self, kind: int) -> None:
        self._kind = kind
        self._show_evidence()

    def action_one_scale(self) -> None:
        lead_warnings.put_on_one_scale(self)

    def action_filter(self) -> None:
        self.ask(Filter(self._query, self._narrow))

    def action_back(self) -> None:
        self._narrow("")

    def _narrow(self, query: str) -> None:
        self._query = query
        self._draw()

    def action_open_gaps(self) -> None:
        self.go("gaps")
