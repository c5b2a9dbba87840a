"""Typing scores and weights into the matrix."""

from typing import TYPE_CHECKING

from trimtab.app_model import gaps
from trimtab.app_model.gaps import board_edits
from trimtab.errors import InputError
from trimtab.words import figure
from trimtab_tui import tones
from trimtab_tui.screens.gaps.matrix import MatrixView
from trimtab_tui.widgets.entry import Entry

if TYPE_CHECKING:
    from trimtab.ranking.board import Board


class ScoreInput(MatrixView):
    _leaving = False

    @property
    def typing(self) -> bool:
        return self.grid.entry is not None

    def change(self, label: str, board: "Board") -> None:
        self.edit(label, *self.state.put_board(board))

    def take_key(self, key: str) -> bool:
        self._leaving = self._leaving and key == "escape"
        if self.grid.entry is None or not self.grid.entry.take_key(key):
            return False
        self.grid.redraw()
        return True

    def action_digit(self, key: str) -> None:
        self._start_typing(key)
        scale = None if self.grid.on_weights else gaps.one_digit_scale(self.grid.ranked, self.grid.column)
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
            board, index = self.state.board, self._gap()
            if not 0 <= self.grid.column < self.grid.total_column:
                raise InputError("The cursor is not on a score", remedy="Move left or right to one.")
            gaps.refuse_computed(board, board.gaps[index], board.columns[self.grid.column])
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
            edited = board_edits.with_weight(board, column, gaps.typed_weight(text)) if text else board
        else:
            label = self._score_label()
            edited = gaps.scored(board, self._gap(), board.columns[column], gaps.typed_score(text))
        self.change(label, edited)
        self._stop_typing()
        if self.grid.on_weights and text and (remark := gaps.weight_remark(edited, column)):
            self.say(remark, tones.WARN)
