"""What an action is, and how its keys are written for people."""

from typing import NamedTuple

_KEY_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "delete": "del",
}


class Action(NamedTuple):
    """One thing a person can do. The part of the app that has its scope runs `action_<name>`."""

    name: str
    keys: tuple[str, ...]
    """A printable key as its character (`?`, `A`), any other by name (`enter`, `space`, `ctrl+r`)."""
    label: str
    """A word or two for the footer."""
    about: str
    """A phrase for the help and the palette."""
    footer: bool = False
    edits: bool = False
    """It changes stored work, so it is refused when following read-only."""
    shown: str = ""
    """The keys as the footer writes them, where the first alone would mislead: `0-9`, `← →`."""
    takes_key: bool = False
    """The method is given the key that was pressed. Such an action is not in the palette."""

    @property
    def key_text(self) -> str:
        return self.shown or (key_name(self.keys[0]) if self.keys else "")

    @property
    def all_keys_text(self) -> str:
        return self.shown if self.takes_key and self.shown else " ".join(map(key_name, self.keys))


Scopes = dict[str, tuple[Action, ...]]
"""Actions by scope: a screen (`gaps`), one of its modes (`compare.wizard`), or a shared part (`list`)."""


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)
