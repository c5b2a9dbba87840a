"""The panel for one asset: its tier, its neighbourhood, the impact of a change, and the evidence."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from trimtab.api.inputs.rules import Rules
from trimtab.app_model.stack import Neighbour, Neighbourhood, StackIndex
from trimtab_tui.screens.stack import facts
from trimtab_tui.screens.stack.asset_list import tier_tones
from trimtab_tui.screens.stack.graph import Graph
from trimtab_tui.screens.stack.graph_layout import NeighbourPosition
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel


class AssetPanel(Widget):
    def __init__(self, picked: Callable[[NeighbourPosition], object]) -> None:
        super().__init__(classes="asset")
        self.graph = Graph(self._show_facts, picked)
        self.around: Neighbourhood | None = None
        self._stack_index: StackIndex | None = None
        self._impact = Page(classes="fit")
        self._facts = Page()
        self._drawing = Panel("", self.graph, self._impact, classes="drawing")
        self._evidence = Panel("", self._facts, classes="facts")
        self._tier = Text()

    def compose(self) -> ComposeResult:
        yield from (self._drawing, self._evidence)

    @property
    def chosen(self) -> Neighbour | None:
        return self.graph.chosen

    def present(
        self, stack_index: StackIndex, asset: str, rules: Rules, position: NeighbourPosition | None
    ) -> Neighbourhood:
        """Show an asset. With a `position`, a neighbour is chosen and the drawing can take the focus."""
        if self.around is None or self._stack_index is not stack_index or self.around.asset.id != asset:
            self._stack_index, self.around = stack_index, stack_index.neighbourhood(asset)
        self._drawing.entitle(facts.title(self.around, rules))
        self._evidence.entitle(asset)
        self._tier = facts.tier_line(self.around, rules)
        self.graph.can_focus = position is not None
        self.graph.present(self.around, tier_tones(rules), position)
        self._show_facts()
        return self.around

    def try_out(self, what_if: facts.TriedChange, rules: Rules, cite_key: str) -> None:
        if self._stack_index and self.around:
            ladder = what_if.ladder(self.around.asset, rules)
            self._impact.write(partial(facts.impact_lines, ladder, what_if, rules, cite_key))

    def _show_facts(self) -> None:
        around, chosen, stack_index, tier = self.around, self.chosen, self._stack_index, self._tier
        if around and stack_index:
            # A function, so that nothing is worded while the panel is hidden.
            self._facts.write(lambda width: facts.details(around, chosen, stack_index, tier))
