"""The drawn neighbourhood as a panel, with a cursor that moves from neighbour to neighbour."""

from collections.abc import Callable, Mapping

from textual import events
from textual.strip import Strip

from trimtab.project.exploring import Neighbour, Neighbourhood
from trimtab_tui.screens.stack.drawing import LEFT, RIGHT, Drawing, Spot, draw, height_of
from trimtab_tui.widgets.lines import Lines, Pressed


class Graph(Lines):
    has_cursor = False
    scopes = ("stack.graph", "list")

    def __init__(self, moved: Callable[[], object], picked: Callable[[Spot], object]) -> None:
        super().__init__(classes="graph")
        self.spot: Spot | None = None
        self._moved, self._picked = moved, picked
        self._around: Neighbourhood | None = None
        self._tier_tones: Mapping[str, str] = {}
        self._drawing = Drawing([], {}, 0)

    @property
    def chosen(self) -> Neighbour | None:
        return None if self.spot is None else self._side(self.spot.side)[self.spot.row]

    def present(self, around: Neighbourhood, tier_tones: Mapping[str, str], spot: Spot | None) -> None:
        """Draw a neighbourhood, with the cursor as near to `spot` as there is a neighbour."""
        resized = self._around is None or height_of(self._around) != height_of(around)
        self._around, self._tier_tones = around, tier_tones
        self.spot = None if spot is None else self._near(spot) or self._near(Spot(1 - spot.side, 0))
        if resized:
            self.refresh(layout=True)
        self.redraw()

    def action_dependents(self) -> None:
        self._cross(LEFT)

    def action_dependencies(self) -> None:
        self._cross(RIGHT)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if at := event.get_content_offset(self):
            spot = self._drawing.spots.get((LEFT if at.x <= self._drawing.middle else RIGHT, at.y))
            if spot is not None and spot == self.spot:
                self.post_message(Pressed("enter"))
            elif spot is not None:
                self._picked(spot)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return height_of(self._around) if self._around else 0

    def _side(self, side: int) -> tuple[Neighbour, ...]:
        return (self._around.dependents, self._around.dependencies)[side] if self._around else ()

    def _near(self, spot: Spot) -> Spot | None:
        last = len(self._side(spot.side)) - 1
        return Spot(spot.side, max(0, min(spot.row, last))) if last >= 0 else None

    def _step(self, rows: int) -> None:
        if self.spot:
            self._move(Spot(self.spot.side, self.spot.row + rows))

    def action_first(self) -> None:
        self._step(-len(self._side(self.spot.side)) if self.spot else 0)

    def action_last(self) -> None:
        self._step(len(self._side(self.spot.side)) if self.spot else 0)

    def _cross(self, side: int) -> None:
        if self.spot and self.spot.side != side:
            self._move(Spot(side, 0))

    def _move(self, spot: Spot) -> None:
        self.spot = self._near(spot) or self.spot
        self.redraw()
        self._moved()

    def _lines(self, width: int, height: int) -> list[Strip]:
        if self._around:
            self._drawing = draw(self._around, max(1, width - 2), height, self._tier_tones, self.spot)
        lines = self._drawing.lines[:height]
        self.count, self._row = len(lines), lambda index, _: lines[index]
        return super()._lines(width, height)
