"""The list of gaps: which are picked, what each is worth and takes, and how sure that is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.pick import is_count, sentences
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.filter import matches

if TYPE_CHECKING:
    from trimtab.ranking.board import Board, Gap
    from trimtab.ranking.pick.result import BestSet

_BETWEEN = " · "
_MARK, _VALUE, _LEAST_REMARK, _LONGEST_HEADING = 7, 7, 20, 12


class GapRows:
    """By falling value, so that a row stays where it is while the budget moves."""

    def __init__(
        self, board: Board, result: BestSet | None, is_tested: bool, order: list[str], query: str
    ) -> None:
        self._board, self._result, self._is_tested = board, result, is_tested
        self._picked = set(result.picked) if result else set()
        self._titles = {gap.id: gap.name for gap in board.gaps}
        at = {gap: index for index, gap in enumerate(order)}
        shown = [gap for gap in board.gaps if not gap.closed and matches(query, gap.id, gap.title)]
        self.gaps = sorted(shown, key=lambda gap: at.get(gap.id, len(at)))
        self._name_width = max((cell_len(one_line(gap.name)) for gap in shown), default=0) + 1
        values = result.values.values() if result else [0]
        texts = (
            [sentences.value_text(result, value) for value in (min(values), max(values))] if result else []
        )
        self._value_width = max(_VALUE, *(len(text) + 1 for text in texts), 0)
        self._columns = {
            column: 2
            + max(min(cell_len(column), _LONGEST_HEADING), *(len(self._size(g, column)) for g in shown), 0)
            for column in board.budgets
            if not is_count(board, column)
        }

    def header(self, width: int) -> list[Text]:
        cells = [("", ""), ("Gap", ""), ("value", ""), *((column, "") for column in self._columns)]
        line = self._line(cells, Text("in the scenarios"), width)
        line.stylize(tones.MUTED)
        return [line]

    def row(self, index: int, width: int) -> Text:
        gap, result = self.gaps[index], self._result
        is_picked = gap.id in self._picked
        tone = "" if is_picked or not result else tones.MUTED
        value = (
            sentences.value_text(result, result.values[gap.id]) if result and gap.id in result.values else ""
        )
        cells = [("✓ pick" if is_picked else "", tones.GOOD), (gap.name, tone), (value, tone)]
        cells += [(self._size(gap, column), tone) for column in self._columns]
        return self._line(cells, self._remark(gap), width)

    def _line(self, cells: list[tuple[str, str]], remark: Text, width: int) -> Text:
        numbers = [self._value_width, *self._columns.values()]
        room = width - _MARK - sum(numbers)
        name = max(min(self._name_width, room - _LEAST_REMARK), min(self._name_width, room // 2), 4)
        parts = [
            tones.cell(text, size, tone, right=at > 1)
            for at, ((text, tone), size) in enumerate(zip(cells, [_MARK, name, *numbers], strict=True))
        ]
        # A condition that has no room is left to Enter, and not cut to a letter.
        fits = remark.cell_len <= room - name - 2
        return tones.text(*parts, "  ", remark if fits else remark.split(_BETWEEN)[0])

    def _size(self, gap: Gap, column: str) -> str:
        return sentences.size_text(self._board, gap, column)

    def _remark(self, gap: Gap) -> Text:
        result = self._result
        standing = "must" if gap.must else "ruled out" if gap.out else ""
        if result and self._is_tested:
            standing = sentences.standing(result, gap.id)
        is_sure = gap.id in self._picked and not (result and self._is_tested and gap.id in result.borderline)
        parts = [(standing, tones.GOOD if is_sure else tones.WARN)] if standing else []
        if gap.needs and not standing.startswith("needs"):
            parts.append(
                (f"needs {', '.join(self._titles.get(need, need) for need in gap.needs)}", tones.MUTED)
            )
        parts += [(f"one of {group}", tones.MUTED) for group in gap.one_of]
        return Text(_BETWEEN).join(tones.text((one_line(text), tone)) for text, tone in parts)
