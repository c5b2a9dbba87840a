"""Pick one of several things. Typing narrows a long list."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from trimtab.errors import InputError
from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Content, Page

T = TypeVar("T")


class Option(NamedTuple, Generic[T]):
    value: T
    label: str
    detail: str = ""
    key: str = ""
    """A key that chooses it at once, in a list that is not searched; else it is only shown."""


class Choice(Dialog[T]):
    scopes = ("choice",)

    def __init__(
        self,
        title: str,
        options: Sequence[Option[T]],
        *,
        intro: Content = (),
        search: bool = False,
        cursor: int = 0,
    ) -> None:
        super().__init__(title, classes="searched" if search else "")
        self._options = self._shown = list(options)
        self._query = Entry() if search else None
        self._intro = Page(intro, classes="fit intro") if intro else None
        self._search = Page(classes="fit")
        self._list = Lines(classes="grows")
        self._list.cursor = cursor
        self._show()

    def body(self) -> list[Widget]:
        return [*filter(None, [self._intro]), *([self._search] if self._query else []), self._list]

    def take_key(self, key: str) -> bool:
        if self._query is None:
            chosen = next((option for option in self._options if option.key == key), None)
            if chosen:
                self.answer(chosen.value)
            return chosen is not None
        if not self._query.take_key(key):
            return False
        self._list.cursor = 0
        self._show()
        return True

    def take_paste(self, text: str) -> bool:
        if self._query:
            self._query.paste(text)
            self._show()
        return self._query is not None

    def action_choose(self) -> None:
        if not self._shown:
            raise InputError("Nothing matches", remedy="Type less.")
        self.answer(self._shown[self._list.cursor].value)

    def _show(self) -> None:
        if query := self._query:
            self._shown = _matching(self._options, query.text)
            self._search.write(lambda width: [tones.text(("› ", tones.ACCENT), query.shown(width - 2))])
        self._label_width = max((cell_len(option.label) for option in self._shown), default=0)
        self._key_width = max((cell_len(option.key) + 2 for option in self._options if option.key), default=0)
        self._list.show(len(self._shown), self._row, empty="Nothing matches.")

    def _row(self, index: int, width: int) -> Text:
        option = self._shown[index]
        label = tones.cell(option.label, min(self._label_width, width - self._key_width))
        key = tones.cell(option.key, self._key_width, tones.KEY)
        return tones.text(key, label, (option.detail and f"  {option.detail}", tones.MUTED))


def _matching(options: list[Option[T]], query: str) -> list[Option[T]]:
    """The options that have every word, those with it at the start of a word of their label first."""
    if not (words := query.casefold().split()):
        return options
    found = [o for o in options if all(word in f"{o.label} {o.detail}".casefold() for word in words)]
    start = f" {' '.join(words)}"

    def distance(option: Option[T]) -> tuple[bool, ...]:
        label = f" {option.label} ".casefold()
        return label != f"{start} ", not label.startswith(start), start not in label

    return sorted(found, key=distance)


def confirmation(title: str, content: Content, yes: str, no: str = "Leave it") -> Choice[bool]:
    """A question whose answer is True or False. The cursor starts on the harmless one."""
    return Choice(title, [Option(True, yes, key="y"), Option(False, no, key="n")], intro=content, cursor=1)
