"""Compare front matter, JSON and TOML as values, whatever their quoting, order of keys and layout."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from trimtab.checks.changes.differences import Difference, Kind, verb_for
from trimtab.rules import Rules

Keys = tuple[str, ...]

_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|(?<![^\s\[<(])[A-Za-z][\w-]*(?==)")
_ITEM = re.compile(r"(?:\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|[^\s,])+")
_SWITCHES = {"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}


def key_form(key: str) -> str:
    """A key as it is matched against the rules: `allowed-tools` and `allowedTools` are one."""
    return re.sub(r"[-_ ]", "", key).casefold()


def items_of(value: Any) -> list[str]:
    """The items of a list, however it is written. `Bash(git add)` is one."""
    return _ITEM.findall(_flat(value))


def switch_form(value: Any) -> str:
    """A plain value as it is matched against the rules: `Yes` and `true` are one."""
    text = _flat(value).strip().casefold()
    return _SWITCHES.get(text, text)


@dataclass(frozen=True)
class ValueReader:
    """Reads the differences between two versions of one file's keys."""

    rules: Rules
    file: str
    line_of: Callable[[Keys], int]
    compare_texts: Callable[[str, str], Iterator[Difference]]
    masked: Callable[[str], str]
    """Blanks out the references in a value: replacing one is an edit, wherever it stands."""

    def differences(self, old: dict[str, Any], new: dict[str, Any], *, main: bool) -> Iterator[Difference]:
        """Only an asset's `main` file has interface keys."""
        for key in dict.fromkeys([*old, *new]):
            was, now = old.get(key), new.get(key)
            if was == now:
                continue
            if main and among(key, self.rules.scan.interface_keys):
                yield from self._interface(key, was, now)
            else:
                yield from self._changes((key,), was, now)

    def _interface(self, key: str, old: Any, new: Any) -> Iterator[Difference]:
        if among(key, self.rules.check.flag_keys):
            flags = [set(_FLAG.findall(_flat(value))) for value in (old, new)]
            if flags[0] == flags[1]:
                yield from self._changes((key,), old, new)
            else:
                yield self._at((key,), "interface", f"the flags of {key} changed{_gains(*flags)}")
        elif self._settled(key, old, str) == self._settled(key, new, str):
            return
        elif self._settled(key, old, self.masked) == self._settled(key, new, self.masked):
            yield self._at((key,), "edit", f"a reference in {key} was replaced")
        else:
            verb = verb_for(was_there=old is not None, is_there=new is not None)
            if among(key, self.rules.check.unordered_keys) and verb == "changed":
                verb += _gains(*(set(items_of(value)) for value in (old, new)))
            yield self._at((key,), "interface", f"the interface key {key} {verb}")

    def _settled(self, key: str, value: Any, shown: Callable[[str], str]) -> object:
        """An interface value without what a host takes no notice of."""
        if value is None:
            return None
        if among(key, self.rules.check.unordered_keys):
            return sorted(map(shown, set(items_of(value))))
        text = " ".join(_flat(value).split())
        return _SWITCHES.get(text.lower()) or (text if key == "name" else shown(text))

    def _changes(self, keys: Keys, old: Any, new: Any) -> Iterator[Difference]:
        name = ".".join(keys)
        if old == new:
            return
        if among(keys[-1], self.rules.check.version_keys):
            yield self._at(keys, "form", f"the version or date key {name} changed")
        elif isinstance(old or {}, dict) and isinstance(new or {}, dict) and (old or new):
            for key in dict.fromkeys([*(old or {}), *(new or {})]):
                yield from self._changes((*keys, key), (old or {}).get(key), (new or {}).get(key))
        elif old is None:
            yield self._at(keys, "addition", f"the key {name} was added")
        elif new is None:
            yield self._at(keys, "edit", f"the key {name} was removed")
        elif isinstance(old, list) or isinstance(new, list):
            yield from self._items(
                keys, *(value if isinstance(value, list) else [value] for value in (old, new))
            )
        elif isinstance(old, str) and isinstance(new, str):
            for found in self.compare_texts(old, new):
                text = f"the value of {name} changed" if found.kind == "edit" else f"{name}: {found.text}"
                yield msgspec.structs.replace(found, text=text, line=self.line_of(keys))
        else:
            yield self._at(keys, "edit", f"the value of {name} changed")

    def _items(self, keys: Keys, old: list[Any], new: list[Any]) -> Iterator[Difference]:
        """A list only grows if its old items are still there, in order. A named table may itself change."""
        rest = iter(new)
        kept = [
            (item, next((other for other in rest if _label(other) == _label(item)), None)) for item in old
        ]
        if all(now is not None for _, now in kept):
            for was, now in kept:
                yield from self._changes(keys, was, now)
            if len(new) > len(old):
                yield self._at(keys, "addition", f"{'.'.join(keys)} gained entries, and lost none")
        elif len(old) == len(new):
            for was, now in zip(old, new, strict=True):
                yield from self._changes(keys, was, now)
        else:
            yield self._at(keys, "edit", f"entries of {'.'.join(keys)} changed or went")

    def _at(self, keys: Keys, kind: Kind, text: str) -> Difference:
        return Difference(kind, text, self.file, self.line_of(keys))


def among(key: str, keys: tuple[str, ...]) -> bool:
    return key_form(key) in map(key_form, keys)


def _label(item: Any) -> Any:
    return ("name", item["name"]) if isinstance(item, dict) and "name" in item else item


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}:({_flat(item)})" for key, item in sorted(value.items()))
    if isinstance(value, list):
        return ", ".join(map(_flat, value))
    return "" if value is None else str(value)


def _gains(old: set[str], new: set[str]) -> str:
    parts = [
        f"{verb} {', '.join(sorted(items))}"
        for verb, items in (("lost", old - new), ("gained", new - old))
        if items
    ]
    return f" ({'; '.join(parts)})" if parts else ""
