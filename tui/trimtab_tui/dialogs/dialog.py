"""A box over the screen, with a title and its own footer."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.shell.bars import Footer
from trimtab_tui.shell.part import Part

T = TypeVar("T")


class Dialog(Part, ModalScreen[None], Generic[T]):
    """Make its widgets in `__init__` and give them in `body`. End it with `answer` or `close`.

    The class `large` makes it fill most of the screen.
    """

    def __init__(self, title: str, *, classes: str = "") -> None:
        super().__init__(classes=f"dialog {classes}")
        self.heading = title
        self.footer = Footer()
        self.then: Callable[[T], object] | None = None

    def body(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), self.footer, classes="box")
        box.border_title = tones.text(one_line(self.heading))
        yield box

    def opened(self) -> None:
        """Called once its widgets are mounted, before it gets a key."""

    def answer(self, result: T) -> None:
        self.close()
        if self.then:
            self.then(result)

    def close(self) -> None:
        self.shell.dismiss_dialog(self)

    def action_close(self) -> None:
        self.close()
