"""Where a person is on the Stack screen (in the list, on a walk, or settling), and what that shows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.app_model.stack import (
    Asset,
    Reference,
    StackIndex,
    default_direction,
    index_stack,
    migration_magnitude,
)
from trimtab.app_model.state import State
from trimtab.errors import InputError
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.screens.no_stack import without_stack
from trimtab_tui.screens.stack import corrections, facts
from trimtab_tui.screens.stack.asset_list import ORDERS, AssetList, headline
from trimtab_tui.screens.stack.graph_layout import LEFT, NeighbourPosition
from trimtab_tui.screens.stack.open_references import OpenReferences
from trimtab_tui.screens.stack.panel import AssetPanel
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

START = NeighbourPosition(LEFT, 0)
_TRAIL_SHOWN = 2
_LEGEND = "─── certain   ?┄┄ possible   ──✗ dangling   ↻ each uses the other"


class VisitedAsset(NamedTuple):
    """An asset on the way walked, and where the cursor stood there."""

    asset: str
    position: NeighbourPosition = START


class Browser(View):
    needs_stack = True

    def __init__(self, *, classes: str) -> None:
        super().__init__(classes=classes)
        self._headline = Page(classes="fit headline")
        self._list = Lines(on_move=self._moved)
        self._panel = AssetPanel(self._picked)
        self._assets = Panel("Assets", self._list, classes="assets")
        self._panels = Container(self._assets, self._panel, classes="panels")
        self._settling = OpenReferences()
        self._stack_index: StackIndex | None = None
        self._listing: AssetList | None = None
        self._unsettled: Sequence[Reference] = ()
        self._listed = ""
        self._trail: list[VisitedAsset] = []
        self._is_settling = False
        self._order, self._query = ORDERS[0], ""
        self._tried = facts.TriedChange("", "")

    def compose(self) -> ComposeResult:
        legend = Page([tones.text((_LEGEND, tones.MUTED))], classes="fit legend")
        yield from (self._headline, legend, self._panels, self._settling)

    def show(self, state: State) -> None:
        if (stack := state.stack) is None:
            self._stack_index = None
        else:
            self.derive("index", (id(stack), stack), lambda _: index_stack(stack), self._arrived)
        self._arrived(self._stack_index)

    def reveal(self, asset: str = "", **others: Any) -> None:
        """Walk from an asset. It may be named before the scan has arrived."""
        if asset:
            self._listed, self._trail, self._is_settling, self._query = (
                asset,
                [VisitedAsset(asset)],
                False,
                "",
            )
            self._arrived(self._stack_index)
            self._focus()

    @property
    def _known(self) -> StackIndex:
        if self._stack_index is None:
            raise InputError("The scan has not finished")
        return self._stack_index

    @property
    def _asset_id(self) -> str:
        if self._trail:
            return self._trail[-1].asset
        asset = self._listing.asset_at(self._list.cursor) if self._listing else None
        return asset.id if asset else ""

    @property
    def _asset(self) -> Asset:
        return self._known.stack.by_id[self._asset_id]

    @property
    def _references(self) -> Sequence[Reference]:
        """Those that have focus: the one to settle, or all between the asset and the chosen neighbour."""
        if self._is_settling:
            return [self._settling.reference] if self._settling.reference else []
        return self._panel.chosen.references if self._trail and self._panel.chosen else ()

    @property
    def _what_if(self) -> facts.TriedChange:
        """What was last tried, as far as the rules still have it."""
        rules, (magnitude, direction, source) = self.state.rules, self._tried
        return facts.TriedChange(
            magnitude if magnitude in rules.magnitudes else migration_magnitude(rules),
            direction if direction in rules.directions else default_direction(rules),
            source,
        )

    def _try(self, what_if: facts.TriedChange) -> None:
        self._tried = what_if
        self._panel.try_out(self._what_if, self.state.rules, self.key_for("stack", "impact"))

    def _moved(self, index: int) -> None:
        self._trail = []
        self._listed = self._asset_id
        self._draw()

    def _picked(self, position: NeighbourPosition) -> None:
        self._trail = [*self._trail[:-1], VisitedAsset(self._asset_id, position)]
        self._draw()
        self._focus()

    def _keep_spot(self) -> None:
        around, position = self._panel.around, self._panel.graph.position
        if self._trail and position and around and around.asset.id == self._trail[-1].asset:
            self._trail[-1] = VisitedAsset(around.asset.id, position)

    def _focus(self) -> None:
        if self._stack_index:
            self.focus_on(
                self._settling.queue
                if self._is_settling
                else self._panel.graph
                if self._trail
                else self._list
            )

    def _arrived(self, stack_index: StackIndex | None) -> None:
        """Lay out a scan, keeping the place wherever its assets still exist."""
        state, is_first = self.state, self._stack_index is None
        # Rules that were edited a moment ago may no longer have the tiers of the last scan.
        fits = (
            stack_index
            and state.stack
            and all(asset.tier in state.rules.tiers for asset in stack_index.stack.assets)
        )
        self._stack_index = stack_index = stack_index if fits else None
        if stack_index:
            self._keep_spot()
            self._trail = [stop for stop in self._trail if stop.asset in stack_index.stack.by_id]
            self._unsettled = corrections.still_open(state, stack_index)
            self._listing = listing = AssetList(stack_index, state.rules, self._order, self._query)
            self._assets.entitle(f"Assets by {self._order}")
            self._list.show(
                len(listing.rows),
                listing.row,
                header=listing.header,
                selectable=lambda index: listing.asset_at(index) is not None,
                cursor=listing.index_of(self._listed) or 0,
                empty="No asset passes the filter. Escape clears it.",
            )
        self._draw()
        if is_first and self.display and self.screen.is_current:
            self._focus()

    def _draw(self) -> None:
        stack_index, rules = self._stack_index, self.state.rules
        self._panels.display = stack_index is not None and not self._is_settling
        self._settling.display = stack_index is not None and self._is_settling
        self.set_class(bool(stack_index and self._trail) and not self._is_settling, "walking")
        if stack_index is None:
            self._headline.write(without_stack(self.state, self.key_for("stack.empty", "rescan")))
            return
        self._headline.write(self._opening(stack_index))
        self._panel.display = bool(self._asset_id)
        if listing := self._listing:
            self._assets.note(listing.key_to_marks(listing.asset_at(self._list.cursor)))
        if self._is_settling:
            confirm, reject, edit = (
                self.key_for("stack.settle", action) for action in ("confirm", "reject", "edit")
            )
            self._settling.present(stack_index, self._unsettled, (confirm, reject, edit))
        elif self._asset_id:
            self._panel.present(
                stack_index, self._asset_id, rules, self._trail[-1].position if self._trail else None
            )
            self._try(self._tried)

    def _opening(self, stack_index: StackIndex) -> list[Text]:
        if self._trail and not self._is_settling:
            *before, here = (one_line(stack_index.names[stop.asset]) for stop in self._trail)
            way = ["Assets", *(["…"] if len(before) > _TRAIL_SHOWN else []), *before[-_TRAIL_SHOWN:], ""]
            trail = tones.text((" › ".join(way), tones.MUTED), (here, tones.STRONG))
            trail.no_wrap = True
            return [trail]
        key = "" if self._is_settling else self.key_for("stack", "settle")
        lines = headline(stack_index, key, Counter(reference.certainty for reference in self._unsettled))
        if self._query and self._listing and not self._is_settling:
            passed = f"{len(self._listing.assets):,} of {len(stack_index.stack.assets):,} assets"
            lines[0] = tones.text(
                (passed, tones.STRONG), " pass the filter ", (one_line(self._query), tones.ACCENT)
            )
        return lines
