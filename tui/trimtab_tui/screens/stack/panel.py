"""The panel for one asset: its tier, its neighbourhood, the impact of a change, and the evidence."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget

from trimtab.project.exploring import Atlas, Neighbour, Neighbourhood
from trimtab.project.rules import Rules
from trimtab.wording import one_line
from trimtab_tui import tones
from trimtab_tui.screens.stack import facts
from trimtab_tui.screens.stack.drawing import Spot
from trimtab_tui.screens.stack.graph import Graph
from trimtab_tui.screens.stack.listing import tier_tones
from trimtab_tui.widgets.page import Page


class AssetPanel(Widget):
    def __init__(self, picked: Callable[[Spot], object]) -> None:
        super().__init__(classes="asset")
        self.graph = Graph(self._show_facts, picked)
        self.around: Neighbourhood | None = None
        self._atlas: Atlas | None = None
        self._tier = Page(classes="fit")
        self._impact = Page(classes="fit")
        self._facts = Page(classes="facts under")

    def compose(self) -> ComposeResult:
        yield from (self._tier, self.graph, self._impact, self._facts)

    @property
    def chosen(self) -> Neighbour | None:
        return self.graph.chosen

    def present(self, atlas: Atlas, asset: str, rules: Rules, spot: Spot | None) -> Neighbourhood:
        """Show an asset. With a `spot`, a neighbour is chosen and the drawing can take the focus."""
        if self.around is None or self._atlas is not atlas or self.around.asset.id != asset:
            self._atlas, self.around = atlas, atlas.neighbourhood(asset)
        self._facts.border_title = tones.text(one_line(asset))
        self._tier.write(facts.tier_line(self.around, rules))
        self.graph.can_focus = spot is not None
        self.graph.present(self.around, tier_tones(rules), spot)
        self._show_facts()
        return self.around

    def try_out(self, what_if: facts.WhatIf, rules: Rules, cite_key: str) -> None:
        if self._atlas and self.around:
            ladder = what_if.ladder(self.around.asset, rules)
            self._impact.write(partial(facts.impact_lines, ladder, what_if, rules, cite_key))

    def _show_facts(self) -> None:
        around, chosen, atlas = self.around, self.chosen, self._atlas
        if around and atlas:
            # A function, so that nothing is worded while the panel is hidden.
            self._facts.write(lambda width: facts.details(around, chosen, atlas))
