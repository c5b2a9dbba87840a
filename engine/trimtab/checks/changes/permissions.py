"""What a file's keys allow after a diff, and did not before it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from trimtab.checks.changes.values import Keys, items_of, key_form, switch_form
from trimtab.rules.schema.check import PermissionRules
from trimtab.words import listing

_ITEMS_SHOWN = 5
Table = Mapping[str, Any]


class Widening(NamedTuple):
    """`text` goes on from the name of the asset or the file: "gains Bash"."""

    keys: Keys
    text: str


@dataclass(frozen=True)
class PermissionReader:
    """Compares two versions of one file's keys."""

    rules: PermissionRules
    old: Table
    new: Table
    renames: Mapping[str, str]
    """The names and folders that the diff changes, so that an entry which follows one is not new."""
    removed: frozenset[str]
    """The names of the assets that it removes, which need no deny rule any more."""

    def of_asset(self, kind: str) -> Iterator[Widening]:
        for key in (*self.rules.limits, *self.rules.grants):
            yield from self._allowed(
                key, limits=key in self.rules.limits and kind in self.rules.limited_kinds
            )
        yield from self.hooks()
        yield from self.restrictions()

    def restrictions(self) -> Iterator[Widening]:
        still: list[str] = []
        for key in self.rules.denials:
            still += [item for value in _found(self.new, key).values() for item in _entries(value)]
            for keys, value in _found(self.old, key).items():
                lost = self._uncovered(map(self._renamed, _entries(value)), still)
                if lost := [item for item in lost if self._subject(item) not in self.removed]:
                    yield Widening(keys, f"loses {listing(lost, most=_ITEMS_SHOWN)} from {'.'.join(keys)}")
        for key, steps in self.rules.switches.items():
            yield from self._switched(key, steps)

    def hooks(self) -> Iterator[Widening]:
        for key in self.rules.hooks:
            had = {
                (event, self._renamed(action))
                for value in _found(self.old, key).values()
                for event, action in self._actions(value, "")
            }
            for keys, value in _found(self.new, key).items():
                for event, action in self._actions(value, ""):
                    if (event, action) not in had:
                        yield Widening(keys, f"gains a {event} hook" if event else "gains hooks")

    def _actions(self, value: Any, event: str) -> Iterator[tuple[str, str]]:
        """Each event with what runs at it. A manifest may give the path of a file of hooks instead."""
        if isinstance(value, list):
            for item in value:
                yield from self._actions(item, event)
        elif isinstance(value, dict):
            for key, item in value.items():
                if event and key in self.rules.hook_actions:
                    yield event, str(item)
                elif isinstance(item, dict | list):
                    yield from self._actions(item, event or key)
        elif value:
            yield event, str(value)

    def _allowed(self, key: str, *, limits: bool) -> Iterator[Widening]:
        old, new = _found(self.old, key), _found(self.new, key)
        was, now = (next(iter(side.values()), None) for side in (old, new))
        keys = next(iter(new or old), ())
        # A table of tools turns single ones off, and is read as switches.
        if limits and (was in (None, "") or isinstance(was, dict) or isinstance(now, dict)):
            return
        if limits and now in (None, ""):
            yield Widening(keys, f"loses its list of {key}, and so gains them all")
        elif gained := self._uncovered(_entries(now), [*map(self._renamed, _entries(was))]):
            yield Widening(keys, f"gains {listing(gained, most=_ITEMS_SHOWN)} in {keys[-1]}")

    def _switched(self, key: str, steps: tuple[tuple[str, ...], ...]) -> Iterator[Widening]:
        widths = {switch_form(value): width for width, values in enumerate(steps) for value in values}
        old = {tuple(map(self._renamed, keys)): value for keys, value in _found(self.old, key).items()}
        new = _found(self.new, key)
        for keys in old | new:
            was, now = (switch_form(side.get(keys, "")) for side in (old, new))
            if was in widths and widths.get(now, -1) > widths[was] and keys[-1] not in self.removed:
                name = ".".join(keys)
                if not now:
                    yield Widening(keys, f"loses the restriction {name}: {old[keys]}")
                else:
                    yield Widening(keys, f"widens {name}{f' from {old[keys]}' if was else ''} to {new[keys]}")

    def _renamed(self, text: str) -> str:
        for old, new in self.renames.items():
            if old in text:
                text = new.join(re.split(rf"(?<![\w-])(?<!\w:){re.escape(old)}(?![\w-])", text))
        return text

    @staticmethod
    def _subject(entry: str) -> str:
        """`deploy` of `Skill(deploy *)`."""
        return (entry.partition("(")[2] or entry).rstrip(" :*)")

    @staticmethod
    def _uncovered(entries: Iterable[str], patterns: list[str]) -> list[str]:
        return [entry for entry in entries if not any(_covers(pattern, entry) for pattern in patterns)]


def _covers(pattern: str, entry: str) -> bool:
    """`Bash` and `Bash(git *)` both hold `Bash(git log)`, and a server or a set holds each of its tools."""
    pattern, entry = (text.casefold().replace(":*)", " *)").removesuffix("(*)") for text in (pattern, entry))
    if pattern == entry or entry.startswith((f"{pattern}(", f"{pattern}/", f"{pattern}__")):
        return True
    return fnmatchcase(entry, pattern.replace("[", "[[]")) or entry == pattern.replace(" *)", ")")


def _entries(value: Any) -> list[str]:
    """A list's items, a table's keys, or the words of one line. `Agent(a, b)` is one entry for each."""
    if isinstance(value, list):
        return [entry for item in value for entry in _entries(item)]
    entries: list[str] = []
    for entry in value if isinstance(value, dict) else items_of(value):
        call = re.fullmatch(r"(\w+)\(([\w:-]+(?:, *[\w:-]+)+)\)", entry)
        entries += [f"{call[1]}({name.strip()})" for name in call[2].split(",")] if call else [entry]
    return entries


def _found(table: Table, dotted: str) -> dict[Keys, Any]:
    """The values at a dotted key, by their keys as they are written."""
    found: dict[Keys, Any] = {(): table}
    for part in dotted.split("."):
        found = {
            (*keys, key): item
            for keys, value in found.items()
            if isinstance(value, dict)
            for key, item in value.items()
            if part == "*" or key_form(key) == key_form(part)
        }
    return found
