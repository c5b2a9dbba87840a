"""What the keys of the Stack screen do."""

from collections.abc import Sequence
from pathlib import Path

from trimtab.app_model.health import Finding, dangling_finding
from trimtab.app_model.stack import IntendedChange, Reference
from trimtab_tui.dialogs.filter import Filter
from trimtab_tui.screens.stack import corrections, dialogs, facts
from trimtab_tui.screens.stack.asset_list import ORDERS
from trimtab_tui.screens.stack.browser import START, Browser, VisitedAsset
from trimtab_tui.screens.stack.graph_layout import NeighbourPosition


class StackView(Browser):
    about = (
        "Every agent, skill and prompt in this folder, by how many others depend on it. In the drawing, "
        "dependents stand on the left and dependencies on the right. ─── is a certain reference, ?┄┄ a "
        "possible one, ──✗ one that dangles, and ↻ marks a cycle. Under it is what a change would score."
    )

    @property
    def scopes(self) -> tuple[str, ...]:
        if self._stack_index is None:
            return ("stack.empty",)
        if self._is_settling:
            return ("stack.settle",)
        return ("stack.walk" if self._trail else "stack.list", "stack")

    @property
    def subject(self) -> str:
        return f"asset {self._asset.name}" if self._stack_index and self._asset_id else ""

    @property
    def finding(self) -> Finding | None:
        """The dangling reference that has focus, or else the first of the asset that has."""
        if self._stack_index is None:
            return None
        chosen = self._references or self._stack_index.dangling.get(self._asset_id, ())
        dangling = (reference for reference in chosen if reference.certainty == "dangling")
        return next((dangling_finding(self._stack_index.stack, reference) for reference in dangling), None)

    def why_not(self, action: str) -> str:
        if self._stack_index is None:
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
        if action == "confirm" and not any(
            reference.certainty == "possible" for reference in self._references
        ):
            return f"Only a possible reference can be confirmed; this is {self._references[0].certainty}."
        return ""

    def action_open(self) -> None:
        self._picked(START)

    def action_walk(self) -> None:
        if (chosen := self._panel.chosen) and chosen.asset:
            self._keep_spot()
            self._trail.append(
                VisitedAsset(chosen.asset.id, NeighbourPosition(self._trail[-1].position.side, 0))
            )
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
        self._arrived(self._stack_index)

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
        corrections.confirm(self, self._known, self._references)

    def action_reject(self) -> None:
        corrections.reject(self, self._known, self._references)

    def action_add(self) -> None:
        corrections.add(self, self._known, self._asset)

    def action_doubt(self) -> None:
        corrections.doubt(self, self._asset)

    def action_exclude(self) -> None:
        corrections.exclude(self, self._known, self._asset_id)

    def action_corrections(self) -> None:
        corrections.review(self)

    def action_coverage(self) -> None:
        self.ask(dialogs.coverage(self._known.stack))

    def action_rescan(self) -> None:
        self.shell.shared_scan.rescan()
        self.say("Scanning again.")

    def _filter(self, query: str) -> None:
        self._query = query
        self._arrived(self._stack_index)


def _after(current: str, choices: Sequence[str]) -> str:
    return choices[(choices.index(current) + 1) % len(choices)]
