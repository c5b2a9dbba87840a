"""The drawn neighbourhood as a panel, with a cursor that moves from neighbour to neighbour."""

from collections.abc import Callable, Mapping

from textual import events
from textual.strip import Strip

from trimtab.app_model.stack import Neighbour, Neighbourhood
from trimtab.words import count
from trimtab_tui.screens.stack.graph_layout import (
    LEFT,
    RIGHT,
    GraphDrawing,
    NeighbourPosition,
    draw,
    height_of,
)
from trimtab_tui.widgets.lines import Lines, Pressed


class Graph(Lines):
    has_cursor = False
    scopes = ("stack.graph", "list")

    def __init__(self, moved: Callable[[], object], picked: Callable[[NeighbourPosition], object]) -> None:
        super().__init__(classes="graph")
        self.position: NeighbourPosition | None = None
        self._moved, self._picked = moved, picked
        self._around: Neighbourhood | None = None
        self._tier_tones: Mapping[str, str] = {}
        self._drawing = GraphDrawing([], {}, 0)

    @property
    def chosen(self) -> Neighbour | None:
        return None if self.position is None else self._side(self.position.side)[self.position.row]

    @property
    def position_text(self) -> str:
        if self.position is None:
            return count(len(self._side(LEFT)) + len(self._side(RIGHT)), "neighbour")
        return f"{self.position.row + 1:,} of {len(self._side(self.position.side)):,}"

    def present(
        self, around: Neighbourhood, tier_tones: Mapping[str, str], position: NeighbourPosition | None
    ) -> None:
        """Draw a neighbourhood, with the cursor as near to `position` as there is a neighbour."""
        resized = self._around is None or height_of(self._around) != height_of(around)
        self._around, self._tier_tones = around, tier_tones
        self.position = (
            None
            if position is None
            else self._near(position) or self._near(NeighbourPosition(1 - position.side, 0))
        )
        if resized:
            self._lay_out_again()
        self.redraw()

    def action_dependents(self) -> None:
        self._cross(LEFT)

    def action_dependencies(self) -> None:
        self._cross(RIGHT)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if at := event.get_content_offset(self):
            position = self._drawing.positions.get((LEFT if at.x <= self._drawing.middle else RIGHT, at.y))
            if position is not None and position == self.position:
                self.post_message(Pressed("enter"))
            elif position is not None:
                self._picked(position)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return height_of(self._around) if self._around else 0

    def _side(self, side: int) -> tuple[Neighbour, ...]:
        return (self._around.dependents, self._around.dependencies)[side] if self._around else ()

    def _near(self, position: NeighbourPosition) -> NeighbourPosition | None:
        last = len(self._side(position.side)) - 1
        return NeighbourPosition(position.side, max(0, min(position.row, last))) if last >= 0 else None

    def _step(self, rows: int) -> None:
        if self.position:
            self._move(NeighbourPosition(self.position.side, self.position.row + rows))

    def action_first(self) -> None:
        self._step(-len(self._side(self.position.side)) if self.position else 0)

    def action_last(self) -> None:
        self._step(len(self._side(self.position.side)) if self.position else 0)

    def _cross(self, side: int) -> None:
        if self.position and self.position.side != side:
            self._move(NeighbourPosition(side, 0))

    def _move(self, position: NeighbourPosition) -> None:
        self.position = self._near(position) or self.position
        self.redraw()
        self._moved()

    def _lines(self, width: int, height: int) -> list[Strip]:
        if self._around:
            self._drawing = draw(self._around, max(1, width - 2), height, self._tier_tones, self.position)
        lines = self._drawing.lines[:height]
        self.count, self._row = len(lines), lambda index, _: lines[index]
        return super()._lines(width, height)
