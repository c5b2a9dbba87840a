"""Tick the assets that a signal touches."""

from collections.abc import Callable, Collection, Mapping

from rich.text import Text
from textual.widget import Widget

from trimtab.app_model.stack import Stack
from trimtab.errors import InputError
from trimtab.words import count, one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.dialogs.filter import Filter, matches
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page

_NAME_WIDTH = 28


class Checklist(Dialog[tuple[str, ...]]):
    """The proposed assets come first, each with its reason. `back` gets the ticks if it is left."""

    scopes = ("health.assets",)

    def __init__(
        self,
        title: str,
        stack: Stack,
        reasons: Mapping[str, str],
        ticked: Collection[str],
        back: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(title, classes="checklist")
        self._assets = sorted(stack.assets, key=lambda a: (a.id not in reasons, -len(a.dependents), a.name))
        self._reasons, self._back = reasons, back
        self._ticked = set(ticked) & stack.by_id.keys()
        self._shown, self._query = self._assets, ""
        self._intro = Page(classes="fit intro")
        self._list = Lines(classes="grows")
        self._show()

    def body(self) -> list[Widget]:
        return [self._intro, self._list]

    def action_tick(self) -> None:
        if self._shown:
            self._ticked ^= {self._shown[self._list.cursor].id}
            self._show()

    def action_tick_all(self) -> None:
        listed = {asset.id for asset in self._shown}
        self._ticked = self._ticked - listed if listed <= self._ticked else self._ticked | listed
        self._show()

    def action_filter(self) -> None:
        self.ask(Filter(self._query, self._filter))

    def action_submit(self) -> None:
        if not self._ticked:
            raise InputError("No asset is ticked", remedy="Tick one, or go back and choose no action.")
        self.answer(self._chosen)

    def action_close(self) -> None:
        self.close()
        self._back(self._chosen)

    @property
    def _chosen(self) -> tuple[str, ...]:
        return tuple(sorted(self._ticked))

    def _filter(self, query: str) -> None:
        self._query, self._list.cursor = query, 0
        self._shown = [
            a for a in self._assets if matches(query, a.name, a.id, a.kind, self._reasons.get(a.id, ""))
        ]
        self._show()

    def _show(self) -> None:
        proposed = (
            f"The trigger proposes {len(self._reasons):,}" if self._reasons else "The trigger proposes none"
        )
        self._intro.write(
            [f"Which assets does it touch? {proposed}; {count(len(self._ticked), 'is', 'are')} ticked."]
        )
        self._list.show(len(self._shown), self._row, empty="Nothing matches.")

    def _row(self, index: int, width: int) -> Text:
        asset = self._shown[index]
        return tones.text(
            ("[x] ", tones.GOOD) if asset.id in self._ticked else ("[ ] ", tones.MUTED),
            tones.cell(asset.name, _NAME_WIDTH),
            (f" used by {len(asset.dependents):<3,} ", tones.MUTED),
            (
                one_line(self._reasons.get(asset.id, asset.kind)),
                "" if asset.id in self._reasons else tones.MUTED,
            ),
        )
