"""What a host's settings files say about its listing."""

import math
import posixpath
from collections.abc import Iterable
from typing import Any

from trimtab.rules.schema.health import ListingRules
from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.model import Asset, FrontMatter
from trimtab.stack.text import decode
from trimtab.stack.trees import Tree, read_or_none

_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def is_true(value: object) -> bool:
    return str(value).strip().lower() in _TRUE


def is_false(value: object) -> bool:
    return str(value).strip().lower() in _FALSE


def value_at(data: Any, key: str) -> Any:
    """The value under a dotted key, or None."""
    for part in key.split("."):
        data = data.get(part) if isinstance(data, dict) else None
    return data


def keys_of(tree: Tree, path: str, rules: ScanRules) -> FrontMatter:
    """The keys of a JSON, TOML or YAML file; none if it is not there."""
    data = read_or_none(tree, path, rules.limits.file_bytes)
    if not data:
        return FrontMatter()
    text = decode(data).removeprefix("\ufeff")
    if path.endswith(".yaml"):
        text = f"---\n{text.removeprefix('---')}\n---\n"
    return read_front_matter(text, path, rules.limits)


class HostSettings:
    """One host's settings files, of which a later one wins."""

    def __init__(self, tree: Tree, files: Iterable[str], row: ListingRules, rules: ScanRules) -> None:
        self._row = row
        read = {file: keys_of(tree, file, rules) for file in files}
        self._data = {file: keys.data for file, keys in read.items() if not keys.problem}
        self.files = tuple(read)
        self.unread = {file: keys.problem for file, keys in read.items() if keys.problem}
        self.notes: list[str] = []
        self.budget, self.budget_from = self._budget()
        limit = self._number(row.sets_limit)
        self.text_limit = math.ceil(limit[0]) if limit else row.text_limit
        self.overrides = self.table(row.overrides)
        lists = (value_at(data, row.disabled) for data in self._data.values())
        self._disabled = [item for items in lists if isinstance(items, list) for item in items]

    def table(self, key: str) -> dict[str, Any]:
        tables = (value_at(data, key) for data in self._data.values())
        return {name: value for table in tables if isinstance(table, dict) for name, value in table.items()}

    def disables(self, skill: Asset, name: str) -> bool:
        ending = f"/skills/{skill.stem}"
        for item in self._disabled:
            if isinstance(item, dict) and is_false(item.get("enabled")):
                folder = posixpath.normpath(f"/{item.get('path')}").removesuffix("/SKILL.md")
                if item.get("name") == name or folder.endswith(ending):
                    return True
        return name in self._disabled

    def _budget(self) -> tuple[int, str]:
        """In characters, with the setting that gives it."""
        row = self._row
        units = row.sets_budget | {key: row.budget / default for key, default in row.scales_budget.items()}
        for key, unit in units.items():
            if found := self._number(key):
                characters = min(found[0] * unit, row.most_budget.get(key, math.inf))
                if math.isfinite(characters):
                    return max(1, round(characters)), f"{key} in {found[1]}"
        return row.budget, ""

    def _number(self, key: str) -> tuple[float, str] | None:
        for file, data in reversed(self._data.items()):
            if (value := value_at(data, key)) is None:
                continue
            try:
                number = float(str(value))
            except ValueError:
                number = 0
            is_share = key in self._row.scales_budget
            if 0 < number < math.inf and not (is_share and number > 1):
                return number, file
            wanted = "a number above 0 and at most 1" if is_share else "a number above 0"
            self.notes.append(f"{file}: {key} is not {wanted}, so it is not counted.")
        return None
