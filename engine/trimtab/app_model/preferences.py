"""A person's own settings for the app: theme, drawing and keys. They are not part of a team's work."""

import os
from pathlib import Path
from typing import Any, Literal

import msgspec

from trimtab.errors import InputError
from trimtab.storage.user_folders import user_folder
from trimtab.toml_files import convert, leaves, parse_toml, read_bytes


class Preferences(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    theme: Literal["dark", "light"] = "dark"
    ascii: bool = False
    keys: dict[str, Any] = {}

    def bindings(self) -> dict[str, tuple[str, ...]]:
        """The keys by `scope.action`."""
        return {
            ".".join(name): (keys,) if isinstance(keys, str) else tuple(keys)
            for name, keys in leaves(self.keys)
        }


def preferences_file() -> Path:
    """For a user without a home, a path at which no file can be."""
    return (user_folder("config") or Path(os.devnull)) / "settings.toml"


def load_preferences(file: Path) -> Preferences:
    if not file.is_file():
        return Preferences()
    preferences = convert(parse_toml(read_bytes(file), file), Preferences, file)
    for name, keys in leaves(preferences.keys):
        if not all(isinstance(key, str) and key for key in (keys if isinstance(keys, list) else [keys])):
            place, remedy = (
                ".".join(("keys", *name)),
                'Give a key or a list of keys, such as ["a", "ctrl+n"].',
            )
            raise InputError(f"{keys!r} is not a key", file=file, place=place, remedy=remedy)
    return preferences
