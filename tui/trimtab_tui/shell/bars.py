"""The top bar with the screens, and the footer with the keys."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.message import Message

from trimtab_tui import tones
from trimtab_tui.actions import Action
from trimtab_tui.screens import TABS
from trimtab_tui.widgets.lines import Pressed
from trimtab_tui.widgets.page import Page

_GAP = "  "
# Kept free, so that the tabs stand still as "saved" comes and goes.
_STATUS_WIDTH = len("saving")


class TabClicked(Message):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name


class _Bar(Page):
    """One line whose words can be clicked."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, classes="fit bar")
        self._spots: list[tuple[range, Callable[[], Message]]] = []
        self._showing: object = None

    def _is_new(self, *showing: object) -> bool:
        new, self._showing = showing != self._showing, showing
        return new

    def _add(self, line: Text, word: Text, message: Callable[[], Message] | None, gap: str = _GAP) -> None:
        line.append(gap if line else "")
        if message:
            self._spots.append((range(line.cell_len, line.cell_len + word.cell_len), message))
        line.append_text(word)

    def on_click(self, event: events.Click) -> None:
        for span, message in self._spots:
            if event.x - 1 in span:
                self.post_message(message())


class TopBar(_Bar):
    def update(self, current: str, status: Text) -> None:
        if self._is_new(current, status):
            self.write(lambda width: [self._line(current, status, width)])

    def _line(self, current: str, status: Text, width: int) -> Text:
        names = TABS if current in TABS else (*TABS, current)
        # As room runs out the name goes, then the wide spacing, and last the tabs from the right.
        fewer = (tuple(dict.fromkeys((*names[:kept], current))) for kept in range(len(names), -1, -1))
        ways = ((True, _GAP, names), (False, _GAP, names), *((False, " ", shown) for shown in fewer))
        for brand, gap, shown in ways:
            self._spots, line = [], tones.text(("trimtab" if brand else "", tones.HEADING))
            for name in shown:
                tone = "bold underline" if name == current else tones.MUTED
                self._add(line, tones.text((name.title(), tone)), partial(TabClicked, name), gap)
            if line.cell_len + max(status.cell_len, _STATUS_WIDTH) < width:
                break
        return tones.cell(line + tones.cell(status, width - line.cell_len, right=True), width)


class Footer(_Bar):
    """The keys that apply, as many as fit, or a message until the next key."""

    def update(
        self, actions: Sequence[Action], always: int = 0, message: Text | None = None, *, main: int = 0
    ) -> None:
        """The last `always` actions stay, but for the first `main` all of them go save the very last."""
        if self._is_new(tuple(actions), message):
            self._spots = []
            self.write([message] if message else lambda width: [self._line(actions, always, main, width)])

    def _line(self, actions: Sequence[Action], always: int, main: int, width: int) -> Text:
        shown = [(action, tones.text((action.key_text, tones.KEY), f" {action.label}")) for action in actions]
        while len(shown) > 1 and sum(word.cell_len + len(_GAP) for _, word in shown) - len(_GAP) > width:
            kept = 1 if main and len(shown) - always <= main else always
            del shown[max(0, len(shown) - kept - 1)]
        self._spots, line = [], Text()
        for action, word in shown:
            self._add(line, word, None if action.takes_key else partial(Pressed, action.keys[0]))
        return tones.cell(line, width)
