"""The Stack screen's three modes: the list of assets, the walk through the graph, and settling."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.errors import InputError
from trimtab.project.checkups import Finding, dangling_finding
from trimtab.project.exploring import (
    Asset,
    Atlas,
    IntendedChange,
    Reference,
    atlas_of,
    default_direction,
    migration_magnitude,
)
from trimtab.project.state import State
from trimtab.wording import one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.filter import Filter
from trimtab_tui.screens.stack import correcting, dialogs, facts
from trimtab_tui.screens.stack.drawing import LEFT, Spot
from trimtab_tui.screens.stack.listing import ORDERS, Listing, headline
from trimtab_tui.screens.stack.panel import AssetPanel
from trimtab_tui.screens.stack.settling import Settling
from trimtab_tui.screens.waiting import without_stack
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page

_START = Spot(LEFT, 0)
_TRAIL_SHOWN = 4


class Stop(NamedTuple):
    """An asset on the way walked, and where the cursor stood there."""

    asset: str
    spot: Spot = _START


class StackView(View):
    about = (
        "Every agent, skill and prompt in this folder, by how many others depend on it. In the drawing, "
        "dependents stand on the left and dependencies on the right. ─── is a certain reference, ?┄┄ a "
        "possible one, ──✗ one that dangles, and ↻ marks a cycle. Under it is what a change would score."
    )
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
        yield from (self._headline, self._panels, self._settling)

    @property
    def scopes(self) -> tuple[str, ...]:
        if self._atlas is None:
            return ("stack.empty",)
        if self._is_settling:
            return ("stack.settle",)
        return ("stack.walk" if self._trail else "stack.list", "stack")

    @property
    def subject(self) -> str:
        return f"asset {self._asset.name}" if self._atlas and self._asset_id else ""

    @property
    def finding(self) -> Finding | None:
        """The dangling reference that has focus, or else the first of the asset that has."""
        if self._atlas is None:
            return None
        chosen = self._references or self._atlas.dangling.get(self._asset_id, ())
        dangling = (reference for reference in chosen if reference.certainty == "dangling")
        return next((dangling_finding(self._atlas.stack, reference) for reference in dangling), None)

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

    def why_not(self, action: str) -> str:
        if self._atlas is None:
            return ""
        if (
            action in ("open", "plan", "impact", "explain", "edit_asset", "add", "doubt")
            and not self._asset_id
        ):
            return "No asset passes the filter."
        if action in ("walk", "visit", "edit", "confirm", "reject") and not self._references:
            return "Nothing is left to settle." if self._is_settling else "This asset has no neighbours."
        if action == "walk" and not self._references[0].target:
            return f"{self._references[0].written} does not exist, so there is nowhere to walk to."
        if action == "confirm" and not any(each.certainty == "possible" for each in self._references):
            return f"Only a possible reference can be confirmed, and this one is {self._references[0].certainty}."
        return ""

    def action_open(self) -> None:
        self._picked(_START)

    def action_walk(self) -> None:
        if (chosen := self._panel.chosen) and chosen.asset:
            self._keep_spot()
            self._trail.append(Stop(chosen.asset.id, Spot(self._trail[-1].spot.side, 0)))
            self._draw()

    def action_back(self) -> None:
        if self._is_settling:
            self._is_settling = False
        else:
            self._trail.pop()
        self._draw()
        self._focus()

    def action_settle(self) -> None:
        self._keep_spot()
        self._is_settling = True
        self._draw()
        self._focus()

    def action_visit(self) -> None:
        self.reveal(self._references[0].target or self._references[0].source)

    def action_filter(self) -> None:
        self.ask(Filter(self._query, self._filter))

    def action_clear(self) -> None:
        self._filter("")

    def action_sort(self) -> None:
        self._order = _after(self._order, ORDERS)
        self._arrived(self._atlas)

    def action_magnitude(self) -> None:
        self._try(
            self._what_if._replace(
                magnitude=_after(self._what_if.magnitude, list(self.state.rules.magnitudes))
            )
        )

    def action_direction(self) -> None:
        self._try(
            self._what_if._replace(
                direction=_after(self._what_if.direction, list(self.state.rules.directions))
            )
        )

    def action_impact(self) -> None:
        self.ask(dialogs.impact_form(self._known, self._asset, self._what_if, self.state.rules), self._try)

    def action_explain(self) -> None:
        impact = self._what_if.impact(self._known, self._asset, self.state.rules)
        self.explain(facts.explanation(self._asset, impact, self.state.rules))

    def action_plan(self) -> None:
        magnitude, direction, source = self._what_if
        self.go("plan", changes=(IntendedChange("change", self._asset_id, magnitude, (), direction, source),))

    def action_edit(self) -> None:
        def open_first(chosen: Sequence[Reference]) -> None:
            self.shell.open_editor(Path(chosen[0].file), chosen[0].line)

        dialogs.which_lines(self, "Open which line?", self._references, open_first)

    def action_edit_asset(self) -> None:
        self.shell.open_editor(Path(self._asset_id))

    def action_confirm(self) -> None:
        correcting.confirm(self, self._known, self._references)

    def action_reject(self) -> None:
        correcting.reject(self, self._known, self._references)

    def action_add(self) -> None:
        correcting.add(self, self._known, self._asset)

    def action_doubt(self) -> None:
        correcting.doubt(self, self._asset)

    def action_exclude(self) -> None:
        correcting.exclude(self, self._known, self._asset_id)

    def action_corrections(self) -> None:
        correcting.review(self)

    def action_coverage(self) -> None:
        self.ask(dialogs.coverage(self._known.stack))

    def action_rescan(self) -> None:
        self.shell.scanning.rescan()
        self.say("Scanning again.")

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

    def _filter(self, query: str) -> None:
        self._query = query
        self._arrived(self._atlas)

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
        self.set_class(atlas is None, "waiting")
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
            return [tones.text((" › ".join(way), tones.MUTED), (here, tones.STRONG))]
        key = "" if self._is_settling else self.key_for("stack", "settle")
        lines = headline(atlas, self.state.rules, key, Counter(each.certainty for each in self._unsettled))
        if self._query and self._listing and not self._is_settling:
            passed = f"{len(self._listing.assets):,} of {len(atlas.stack.assets):,} assets"
            lines[0] = tones.text(
                (passed, tones.STRONG), " pass the filter ", (one_line(self._query), tones.ACCENT)
            )
        return lines


def _after(current: str, choices: Sequence[str]) -> str:
    return choices[(choices.index(current) + 1) % len(choices)]
