"""The Gaps screen's acting half: from keys to named edits."""

from typing import TYPE_CHECKING

from trimtab.errors import InputError
from trimtab.project import gaps
from trimtab.wording import count, figure
from trimtab_tui import tones
from trimtab_tui.screens.gaps.grid import NAME
from trimtab_tui.screens.gaps.matrix import Matrix
from trimtab_tui.widgets.entry import Entry

if TYPE_CHECKING:
    from trimtab.project.state import State
    from trimtab.ranking.board import Board


class GapsView(Matrix):
    about = (
        "Each row is a gap: something worth working on. Score it on every criterion, and it is ranked by "
        "its total. Pasted lines become gaps.\n\n"
        "= tied   · no score yet   * has a rationale   ↓ lower is better   ✓ closed   ? incomplete\n"
        "▽ dominated: another gap is at least as good on every criterion"
    )
    _leaving = False
    _greeted = False

    @property
    def scopes(self) -> tuple[str, ...]:
        if self.typing:
            return ("gaps.typing",)
        if not self.state.board.gaps:
            return ("gaps",)
        return ("gaps.weights" if self.grid.on_weights else "gaps.scores", "gaps", "gaps.board")

    @property
    def typing(self) -> bool:
        return self.grid.entry is not None

    def show(self, state: "State") -> None:
        super().show(state)
        table = state.table
        doubtful = table and table.reading and table.reading.choices.doubtful
        if doubtful and not (
            self._greeted or state.read_only or state.board_name in state.names(gaps.BOARDS)
        ):
            self.shell.then(self.action_import)
        self._greeted = True

    def reveal(self, *, gap: str = "", edit: bool = False) -> None:
        for index, each in enumerate(self.state.board.gaps):
            if each.id == gap:
                self.go_to_gap(index)
                if edit:
                    self.action_describe()

    def why_not(self, action: str) -> str:
        if action == "normalize" and not self.ranked.problem:
            return "The weights already sum to 1."
        if action == "import" and self.state.table is None:
            return "No table is open. Open one with: trimtab FILE"
        return ""

    def change(self, label: str, board: "Board") -> None:
        self.edit(label, *self.state.put_board(board))

    def take_key(self, key: str) -> bool:
        self._leaving = self._leaving and key == "escape"
        if self.grid.entry is None or not self.grid.entry.take_key(key):
            return False
        self.grid.redraw()
        return True

    def take_paste(self, text: str) -> bool:
        if self.grid.entry is not None:
            self.grid.entry.paste(text)
            self.grid.redraw()
            return True
        from trimtab.project.tabular import read_pasted

        board = self.state.board
        reading = read_pasted(text, board, self.state.rules)
        if not reading.board.gaps:
            raise InputError("The pasted text has no line to make a gap of")
        added = count(len(reading.board.gaps), "gap")
        self.change(f"paste {added}", gaps.with_pasted(board, reading.board))
        self.go_to_gap(len(board.gaps))
        remarks = [*reading.notes, *(f"{each.place}: {each.cause}." for each in reading.problems[:1])]
        self.say(" ".join([f"Added {added}.", *remarks]), tones.WARN if reading.problems else tones.GOOD)
        return True

    def action_digit(self, key: str) -> None:
        self._start_typing(key)
        scale = None if self.grid.on_weights else gaps.one_digit_scale(self.ranked, self.grid.column)
        if scale and key.isdigit():
            if scale[0] <= int(key) <= scale[1]:
                self.action_commit()
            elif self.state.board.criteria[self.grid.column].scale:
                self._stop_typing()
                raise InputError(f"{key} is outside this scale, {figure(scale[0])} to {figure(scale[1])}")
            else:
                self.say(
                    f"The other scores run from {figure(scale[0])} to {figure(scale[1])}. Enter keeps it.",
                    tones.WARN,
                )

    def action_type(self, key: str) -> None:
        self._start_typing(key.strip("="))

    def action_commit(self) -> None:
        self._commit()
        self.grid.advance()

    def action_commit_and_move(self, key: str) -> None:
        self._commit()
        (self.grid.action_up if key == "up" else self.grid.action_down)()

    def action_cancel(self) -> None:
        """A stray Escape must not lose what was typed, so it takes two."""
        if self._leaving or not (self.grid.entry and self.grid.entry.text):
            self._stop_typing()
        else:
            self._leaving = True
            self.say("Not saved yet: enter saves, and esc again throws it away.", tones.WARN)

    def action_clear(self) -> None:
        self._start_typing("")
        self._commit()

    def action_heavier(self, direction: int = 1) -> None:
        board, column = self.state.board, self._criterion()
        nudged = gaps.nudged_weight(board, column, direction, self.state.rules)
        self.change(f"weigh {board.columns[column]}", nudged)

    def action_lighter(self) -> None:
        self.action_heavier(-1)

    def action_normalize(self) -> None:
        self.change("scale the weights", gaps.editing.normalized(self.state.board))

    def action_weights(self) -> None:
        last = len(self.state.board.criteria) - 1
        self.grid.place(column=max(0, min(self.grid.column, last)), weights=not self.grid.on_weights)

    def action_back(self) -> None:
        if self.grid.on_weights:
            self.grid.place()
        else:
            self.narrow("")

    def action_add(self) -> None:
        from trimtab_tui.screens.gaps.forms import gap_form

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
            form = criterion_form(lambda: self.state, self._criterion())
            self.ask(form, lambda board: self.change(f"edit {columns[column]}", board))
        elif 0 <= column < len(columns):
            label = self._score_label()
            self.ask(
                score_form(lambda: self.state, self._gap(), columns[column]), lambda b: self.change(label, b)
            )
        else:
            self.action_describe()

    def action_options(self) -> None:
        from trimtab_tui.screens.gaps.forms import options_form

        self.ask(options_form(lambda: self.state), lambda board: self.change("change the options", board))

    def action_delete(self) -> None:
        board = self.state.board
        if self.grid.on_weights:
            name, edited = (
                board.columns[self._criterion()],
                gaps.editing.without_criterion(board, self._criterion()),
            )
        else:
            name, edited = board.gaps[self._gap()].name, gaps.editing.without_gap(board, self._gap())
        self.change(f"delete {name}", edited)
        self.say(f"Deleted {gaps.phrases.quoted(name)}. {self.key_for('shell', 'undo')} brings it back.")

    def action_explain(self) -> None:
        from trimtab.project.gap_explanations import explain_score, explain_total, explain_weights

        column = self.grid.column
        if self.grid.on_weights:
            self.explain(explain_weights(self.ranked, column))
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

    def _gap(self) -> int:
        if (index := self.grid.gap_index) is None:
            raise InputError("The cursor is not on a gap")
        return index

    def _criterion(self) -> int:
        if not 0 <= self.grid.column < len(self.state.board.criteria):
            raise InputError("The cursor is not on a criterion", remedy="Move left or right to one.")
        return self.grid.column

    def _score_label(self) -> str:
        board = self.state.board
        return f"score {board.columns[self.grid.column]} of {board.gaps[self._gap()].name}"

    def _start_typing(self, text: str) -> None:
        if self.grid.on_weights:
            self._criterion()
        else:
            self._gap()
            if self.grid.column in (NAME, self.grid.total_column):
                raise InputError("The cursor is not on a score", remedy="Move left or right to one.")
        self.grid.entry = Entry(text)

    def _stop_typing(self) -> None:
        self.grid.entry, self._leaving = None, False
        self.grid.redraw()

    def _commit(self) -> None:
        """Store what was typed. If it is refused, it stays in the cell to be corrected."""
        board, column = self.state.board, self.grid.column
        text = self.grid.entry.text.strip() if self.grid.entry else ""
        if self.grid.on_weights:
            label = f"weigh {board.columns[column]}"
            edited = gaps.editing.with_weight(board, column, gaps.typed_weight(text)) if text else board
        else:
            label = self._score_label()
            edited = gaps.editing.with_score(
                board, self._gap(), board.columns[column], gaps.typed_score(text)
            )
        self.change(label, edited)
        self._stop_typing()
