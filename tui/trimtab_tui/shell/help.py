"""The help and the command palette, both made from the table of actions."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.message import Message
from trimtab_tui.screens import SCREENS, screen_named
from trimtab_tui.shell.keys import AvailableAction
from trimtab_tui.shell.protocols import Shell

_MOVING = ("list", "grid")
# The room that the names for a person's own key bindings need.
_NAME_WIDTH = 30
_LEAST_WIDTH = 10
_HEADINGS = {"shell": "Everywhere"} | dict.fromkeys(_MOVING, "Moving")


def help_dialog(title: str, about: str, available_actions: Sequence[AvailableAction]) -> Message:
    ordered = sorted(
        available_actions, key=lambda available: (available.scope == "shell", available.scope in _MOVING)
    )
    key_width = max(cell_len(available.action.all_keys_text) for available in available_actions) + 2
    about_width = max(cell_len(available.action.about) for available in available_actions) + 2

    def lines(width: int) -> Iterator[str | Text]:
        yield about
        for heading, group in groupby(ordered, lambda available: _HEADINGS.get(available.scope, "Here")):
            yield from ("", tones.text((heading, tones.HEADING)))
            for _, scope, action in group:
                first, *rest = textwrap.wrap(action.about, max(_LEAST_WIDTH, width - key_width - 2))
                line = tones.text("  ", tones.cell(action.all_keys_text or ":", key_width, tones.KEY), first)
                if width - key_width - about_width >= _NAME_WIDTH and not action.takes_key:
                    line = tones.text(
                        tones.cell(line, 2 + key_width + about_width), (f"{scope}.{action.name}", tones.MUTED)
                    )
                yield line
                yield from (" " * (key_width + 2) + more for more in rest)

    return Message(f"Help: {title}", lines, classes="large help")


def palette(shell: Shell, available_actions: Sequence[AvailableAction]) -> Choice[Callable[[], object]]:
    """Every action that applies, with its key, and every screen."""
    options: list[Option[Callable[[], object]]] = [
        Option(
            partial(shell.run_available, available),
            available.action.about,
            "",
            available.action.all_keys_text.split(" ")[0],
        )
        for available in available_actions
        if available.scope not in _MOVING and not available.action.takes_key
    ]
    options += [
        Option(partial(shell.go, name), f"Go to {name.title()}")
        for name in SCREENS
        if screen_named(name) == name
    ]
    return Choice("Commands", options, search=True)
