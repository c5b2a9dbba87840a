"""The filter line. It stands over the footer, and the list behind it narrows as one types."""

from collections.abc import Callable

from textual.widget import Widget

from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.page import Page


class Filter(Dialog[str]):
    scopes = ("filter",)

    def __init__(self, current: str, changed: Callable[[str], object]) -> None:
        super().__init__("", classes="filter")
        self._entry = Entry(current)
        self._changed = changed
        self._line = Page(classes="fit")
        self._show()

    def body(self) -> list[Widget]:
        return [self._line]

    def take_key(self, key: str) -> bool:
        return self._entry.take_key(key) and self._typed()

    def take_paste(self, text: str) -> bool:
        self._entry.paste(text)
        return self._typed()

    def action_keep(self) -> None:
        self.answer(self._entry.text)

    def action_clear(self) -> None:
        self._changed("")
        self.close()

    def _typed(self) -> bool:
        self._show()
        self._changed(self._entry.text)
        return True

    def _show(self) -> None:
        self._line.write(lambda width: [tones.text(("/", tones.KEY), self._entry.shown(width - 1))])


def matches(query: str, *texts: str) -> bool:
    """Whether every word of a filter is in one of the texts, whatever its case."""
    found = " ".join(texts).casefold()
    return all(word in found for word in query.casefold().split())
