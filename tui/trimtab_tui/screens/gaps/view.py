"""The Gaps screen's actions: from keys to named edits."""

from functools import partial
from typing import TYPE_CHECKING

from trimtab.api.inputs.tables import read_pasted
from trimtab.app_model import gaps
from trimtab.app_model.gap_explanations import explain_score, explain_total, explain_weights
from trimtab.app_model.gaps import board_edits, phrases
from trimtab.errors import InputError
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.screens import lead_warnings
from trimtab_tui.screens.gaps.grid import NAME
from trimtab_tui.screens.gaps.plan_actions import PlanActions

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.ranking.board import Board


class GapsView(PlanActions):
    about = (
        "Each row is a gap: something worth working on. Score it on every criterion, and it is ranked by "
        "its total. Pasted lines become gaps.\n\n"
        "= tied   * has a reason   ? incomplete\n\n"
        "A gap with an intended change shows how many sessions that takes, and its gate where there is room. "
        "The gaps marked today are the best next session: those with the highest total that fit one together."
    )
    _greeted = False

    @property
    def scopes(self) -> tuple[str, ...]:
        if self.typing:
            return ("gaps.typing",)
        if not self.state.board.gaps:
            return ("gaps.welcome", "gaps")
        return ("gaps.weights" if self.grid.on_weights else "gaps.scores", "gaps", "gaps.board")

    def show(self, state: "State") -> None:
        super().show(state)
        table = state.table
        doubtful = table and table.reading and table.reading.choices.doubtful
        if doubtful and not (
            self._greeted or state.read_only or state.board_name in state.names(gaps.BOARDS)
        ):
            self.shell.then(self.action_import)
        self._greeted = True

    def reveal(self, *, gap: str = "", edit: bool = False, afresh: bool = False) -> None:
        if afresh and self.state.board.gaps:
            self.narrow("")
            self.sort()
            self.grid.place(row=0, column=0)
        for index, candidate in enumerate(self.state.board.gaps):
            if candidate.id == gap:
                self.go_to_gap(index)
                if edit:
                    self.action_describe()

    def why_not(self, action: str) -> str:
        if action == "normalize" and not self.grid.ranked.problem:
            return "The weights already sum to 1."
        if action == "import" and self.state.table is None:
            return "No table is open. Open one with: trimtab FILE"
        return super().why_not(action)

    def take_paste(self, text: str) -> bool:
        if self.grid.entry is not None:
            self.grid.entry.paste(text)
            self.grid.redraw()
            return True
        board = self.state.board
        reading = read_pasted(text, board, self.state.rules)
        if not reading.board.gaps:
            raise InputError("The pasted text has no line to make a gap of")
        added = count(len(reading.board.gaps), "gap")
        self.change(f"paste {added}", gaps.with_pasted(board, reading.board))
        self.go_to_gap(len(board.gaps))
        remarks = [
            *reading.notes,
            *(f"{problem.place}: {problem.cause}." for problem in reading.problems[:1]),
        ]
        self.say(" ".join([f"Added {added}.", *remarks]), tones.WARN if reading.problems else tones.GOOD)
        return True

    def action_heavier(self, direction: int = 1) -> None:
        board, column = self.state.board, self._criterion()
        nudged = gaps.nudged_weight(board, column, direction, self.state.rules)
        self.change(f"weigh {board.columns[column]}", nudged)

    def action_lighter(self) -> None:
        self.action_heavier(-1)

    def action_normalize(self) -> None:
        self.change("scale the weights", board_edits.normalized(self.state.board))

    def action_weights(self) -> None:
        last = len(self.state.board.criteria) - 1
        self.grid.place(column=max(0, min(self.grid.column, last)), weights=not self.grid.on_weights)

    def action_back(self) -> None:
        if self.grid.on_weights:
            self.grid.place()
        else:
            self.narrow("")

    def action_begin(self) -> None:
        if self.state.board_name in self.state.damaged(gaps.BOARDS):
            self.action_boards()
        elif self.state.shows_table and self.state.table and self.state.table.problem:
            self.action_import()
        elif self._findings:
            self.action_from_findings()
        else:
            self.action_add()

    def action_add(self) -> None:
        from trimtab_tui.screens.gaps.forms import gap_form  # here and below: the first frame loads no dialog

        def added(board: "Board") -> None:
            self.change(f"add {board.gaps[-1].name}", board)
            self.go_to_gap(len(board.gaps) - 1)

        self.ask(gap_form(lambda: self.state, None), added)

    def action_add_criterion(self) -> None:
        from trimtab_tui.screens.gaps.forms import criterion_form

        def added(board: "Board") -> None:
            self.change(f"add {board.criteria[-1].name}", board)
            if board.gaps:
                self.grid.place(row=0, column=len(board.criteria) - 1)

        self.ask(criterion_form(lambda: self.state, None), added)

    def action_describe(self) -> None:
        from trimtab_tui.screens.gaps.forms import gap_form

        index = self._gap()
        label = f"describe {self.state.board.gaps[index].name}"
        self.ask(gap_form(lambda: self.state, index), lambda board: self.change(label, board))

    def action_edit(self) -> None:
        from trimtab_tui.screens.gaps.forms import criterion_form, score_form

        columns, column = self.state.board.columns, self.grid.column
        if self.grid.on_weights:
            self.ask(
                criterion_form(lambda: self.state, self._criterion()), partial(self._edited, columns[column])
            )
        elif 0 <= column < len(columns):
            label = self._score_label()
            self.ask(
                score_form(lambda: self.state, self._gap(), columns[column]), lambda b: self.change(label, b)
            )
        elif column > self.grid.total_column:
            self.action_intend()
        else:
            self.action_describe()

    def _edited(self, criterion: str, board: "Board") -> None:
        from trimtab.app_model.judgments import answers_renamed  # loads the pairwise package

        state = self.state
        name = next((name for name in board.columns if name not in state.board.columns), criterion)
        self.edit(f"edit {criterion}", *state.put_board(board), *answers_renamed(state, criterion, name))

    def action_one_scale(self) -> None:
        lead_warnings.put_on_one_scale(self)

    def action_options(self) -> None:
        from trimtab_tui.screens.gaps.forms import options_form

        self.ask(options_form(lambda: self.state), lambda board: self.change("change the options", board))

    def action_delete(self) -> None:
        board = self.state.board
        if self.grid.on_weights:
            column = self._criterion()
            name, edited = board.columns[column], board_edits.without_criterion(board, column)
        else:
            name, edited = board.gaps[self._gap()].name, board_edits.without_gap(board, self._gap())
        self.change(f"delete {name}", edited)
        self.say(f"Deleted {phrases.quoted(name)}. {self.key_for('shell', 'undo')} brings it back.")

    def action_explain(self) -> None:
        column = self.grid.column
        if self.grid.on_weights:
            self.explain(explain_weights(self.ranked, column))
        elif column > self.grid.total_column:
            from trimtab.app_model.intended_changes import explain_cost  # loads the planner

            gap = self.state.board.gaps[self._gap()]
            self.explain(explain_cost(gap, self.shell.gap_sync.costs.get(gap.id), self.state.rules))
        elif column in (NAME, self.grid.total_column):
            self.explain(explain_total(self.ranked, self._gap()))
        else:
            self.explain(explain_score(self.ranked, self._gap(), column))

    def action_filter(self) -> None:
        from trimtab_tui.dialogs.filter import Filter

        self.ask(Filter(self.query_text, self.narrow))

    def action_sort(self) -> None:
        self.sort()

    def action_sort_column(self) -> None:
        self.sort(self.grid.column)

    def action_compare(self) -> None:
        pair = self._gap(), gaps.closest_rival(self.ranked, self._gap())
        self.go("compare", pair=tuple(self.state.board.gaps[index].id for index in pair))

    def action_boards(self) -> None:
        from trimtab_tui.screens.gaps.files import ask_for_board

        ask_for_board(self)

    def action_import(self) -> None:
        from trimtab_tui.screens.gaps.files import preview_table

        preview_table(self)

    def action_export(self) -> None:
        from trimtab_tui.screens.gaps.files import ask_for_export

        ask_for_export(self)
