"""Where a person is on the Stack screen (in the list, on a walk, or settling), and what that shows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.errors import InputError
from trimtab.project.exploring import (
    Asset,
    Atlas,
    Reference,
    atlas_of,
    default_direction,
    migration_magnitude,
)
from trimtab.project.state import State
from trimtab.wording import one_line
from trimtab_tui import tones
from trimtab_tui.screens.stack import correcting, facts
from trimtab_tui.screens.stack.drawing import LEFT, Spot
from trimtab_tui.screens.stack.listing import ORDERS, Listing, headline
from trimtab_tui.screens.stack.panel import AssetPanel
from trimtab_tui.screens.stack.settling import Settling
from trimtab_tui.screens.waiting import without_stack
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page

START = Spot(LEFT, 0)
_TRAIL_SHOWN = 2
_LEGEND = "─── certain   ?┄┄ possible   ──✗ dangling   ↻ each uses the other"


class Stop(NamedTuple):
    """An asset on the way walked, and where the cursor stood there."""

    asset: str
    spot: Spot = START


class Browser(View):
    needs_stack = True

    def __init__(self, *, classes: str) -> None:
        super().__init__(classes=classes)
        self._headline = Page(classes="fit headline")
        self._list = Lines(on_move=self._moved, classes="assets")
        self._panel = AssetPanel(self._picked)
        self._panels = Container(self._list, self._panel, classes="panels")
        self._settling = Settling()
        self._atlas: Atlas | None = None
        self._listing: Listing | None = None
        self._unsettled: Sequence[Reference] = ()
        self._listed = ""
        self._trail: list[Stop] = []
        self._is_settling = False
        self._order, self._query = ORDERS[0], ""
        self._tried = facts.WhatIf("", "")

    def compose(self) -> ComposeResult:
        legend = Page([tones.text((_LEGEND, tones.MUTED))], classes="fit legend")
        yield from (self._headline, legend, self._panels, self._settling)

    def show(self, state: State) -> None:
        if (stack := state.stack) is None:
            self._atlas = None
        else:
            self.derive("atlas", (id(stack), stack), lambda _: atlas_of(stack), self._arrived)
        self._arrived(self._atlas)

    def reveal(self, asset: str = "", **others: Any) -> None:
        """Walk from an asset. It may be named before the scan has arrived."""
        if asset:
            self._listed, self._trail, self._is_settling, self._query = asset, [Stop(asset)], False, ""
            self._arrived(self._atlas)
            self._focus()

    @property
    def _known(self) -> Atlas:
        if self._atlas is None:
            raise InputError("The scan has not finished")
        return self._atlas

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
    def _what_if(self) -> facts.WhatIf:
        """What was last tried, as far as the rules still have it."""
        rules, (magnitude, direction, source) = self.state.rules, self._tried
        return facts.WhatIf(
            magnitude if magnitude in rules.magnitudes else migration_magnitude(rules),
            direction if direction in rules.directions else default_direction(rules),
            source,
        )

    def _try(self, what_if: facts.WhatIf) -> None:
        self._tried = what_if
        self._panel.try_out(self._what_if, self.state.rules, self.key_for("stack", "impact"))

    def _moved(self, index: int) -> None:
        self._trail = []
        self._listed = self._asset_id
        self._draw()

    def _picked(self, spot: Spot) -> None:
        self._trail = [*self._trail[:-1], Stop(self._asset_id, spot)]
        self._draw()
        self._focus()

    def _keep_spot(self) -> None:
        around, spot = self._panel.around, self._panel.graph.spot
        if self._trail and spot and around and around.asset.id == self._trail[-1].asset:
            self._trail[-1] = Stop(around.asset.id, spot)

    def _focus(self) -> None:
        if self._atlas:
            self.focus_on(
                self._settling.queue
                if self._is_settling
                else self._panel.graph
                if self._trail
                else self._list
            )

    def _arrived(self, atlas: Atlas | None) -> None:
        """Lay out a scan, keeping the place wherever its assets still exist."""
        state, is_first = self.state, self._atlas is None
        # Rules that were edited a moment ago may no longer have the tiers of the last scan.
        fits = atlas and state.stack and all(asset.tier in state.rules.tiers for asset in atlas.stack.assets)
        self._atlas = atlas = atlas if fits else None
        if atlas:
            self._keep_spot()
            self._trail = [stop for stop in self._trail if stop.asset in atlas.stack.by_id]
            self._unsettled = correcting.still_open(state, atlas)
            self._listing = listing = Listing(atlas, state.rules, self._order, self._query)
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
        atlas, rules = self._atlas, self.state.rules
        self._panels.display = atlas is not None and not self._is_settling
        self._settling.display = atlas is not None and self._is_settling
        self.set_class(bool(atlas and self._trail) and not self._is_settling, "walking")
        if atlas is None:
            self._headline.write(without_stack(self.state, self.key_for("stack.empty", "rescan")))
            return
        self._headline.write(self._opening(atlas))
        self._panel.display = bool(self._asset_id)
        if self._is_settling:
            confirm, reject, edit = (
                self.key_for("stack.settle", each) for each in ("confirm", "reject", "edit")
            )
            self._settling.present(atlas, self._unsettled, (confirm, reject, edit))
        elif self._asset_id:
            self._panel.present(atlas, self._asset_id, rules, self._trail[-1].spot if self._trail else None)
            self._try(self._tried)

    def _opening(self, atlas: Atlas) -> list[Text]:
        if self._trail and not self._is_settling:
            *before, here = (one_line(atlas.names[stop.asset]) for stop in self._trail)
            way = ["Assets", *["…"] * (len(before) > _TRAIL_SHOWN), *before[-_TRAIL_SHOWN:], ""]
            trail = tones.text((" › ".join(way), tones.MUTED), (here, tones.STRONG))
            trail.no_wrap = True
            return [trail]
        key = "" if self._is_settling else self.key_for("stack", "settle")
        lines = headline(atlas, self.state.rules, key, Counter(each.certainty for each in self._unsettled))
        if self._query and self._listing and not self._is_settling:
            passed = f"{len(self._listing.assets):,} of {len(atlas.stack.assets):,} assets"
            lines[0] = tones.text(
                (passed, tones.STRONG), " pass the filter ", (one_line(self._query), tones.ACCENT)
            )
        return lines
