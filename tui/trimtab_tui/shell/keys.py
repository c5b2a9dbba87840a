"""The table of actions with a person's own keys, and the way from a key to its action."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from trimtab.app_model.preferences import Preferences
from trimtab.errors import InputError
from trimtab.words import suggestion
from trimtab_tui.actions import Action, Scopes, action_table


class AvailableAction(NamedTuple):
    """An action, and the part of the app that would run it."""

    owner: object
    scope: str
    action: Action


class KeyBindings:
    def __init__(self, preferences: Preferences, file: Path) -> None:
        self.table: Scopes = action_table()
        for name, keys in preferences.bindings().items():
            self._rebind(name, keys, file)
        for name, keys in preferences.bindings().items():
            scope, _, action = name.rpartition(".")
            for other in self.table[scope]:
                if other.name != action and (shared := set(other.keys) & set(keys)):
                    cause = f"{min(shared)} is also the key of {scope}.{other.name}"
                    raise InputError(cause, file=file, place=f"keys.{name}", remedy="Rebind that one too.")

    def action(self, scope: str, name: str) -> Action:
        return next(action for action in self.table[scope] if action.name == name)

    def available_actions(self, chain: Sequence[object]) -> Iterator[AvailableAction]:
        """The actions of these parts, nearest first, each with only the keys that reach it."""
        taken: set[str] = set()
        for owner in chain:
            for scope in getattr(owner, "scopes", ()):
                for action in self.table[scope]:
                    free = action.keys
                    if not taken.isdisjoint(free):
                        free = tuple(key for key in free if key not in taken)
                    if free or not action.keys:
                        taken.update(free)
                        yield AvailableAction(
                            owner, scope, action if free == action.keys else action._replace(keys=free)
                        )

    def _rebind(self, name: str, keys: tuple[str, ...], file: Path) -> None:
        known = [f"{scope}.{action.name}" for scope, actions in self.table.items() for action in actions]
        if name not in known:
            raise InputError(
                "there is no such action", file=file, place=f"keys.{name}", remedy=suggestion(name, known)
            )
        scope, _, wanted = name.rpartition(".")
        if self.action(scope, wanted).takes_key:
            remedy = "Remove this line."
            raise InputError(
                "this action's keys are its values", file=file, place=f"keys.{name}", remedy=remedy
            )
        self.table[scope] = tuple(
            action._replace(keys=keys, shown="") if action.name == wanted else action
            for action in self.table[scope]
        )
