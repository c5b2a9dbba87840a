"""Rules for checking a diff."""

from collections.abc import Iterator
from typing import Literal

from trimtab.rules.schema.base import Count, Family, Fault, PositiveCount, Section, Share
from trimtab.words import suggestion

Severity = Literal["error", "warning", "off"]


class Readings(Section, frozen=True, kw_only=True):
    """The magnitude that each kind of difference is read as."""

    form: str
    addition: str
    edit: str
    interface: str
    shape: str


class TypoRules(Section, frozen=True, kw_only=True):
    """What may pass as a typo fix."""

    most: Count
    protected_words: tuple[str, ...]
    negating_prefixes: tuple[str, ...]
    shortest_negated: PositiveCount


class PermissionRules(Section, frozen=True, kw_only=True):
    """The keys that say what an asset may do."""

    limits: tuple[str, ...]
    limited_kinds: tuple[str, ...]
    grants: tuple[str, ...]
    denials: tuple[str, ...]
    hooks: tuple[str, ...]
    hook_actions: tuple[str, ...]
    asset_files: tuple[str, ...]
    plugin_files: tuple[str, ...]
    settings_files: tuple[str, ...]
    switches: dict[str, tuple[tuple[str, ...], ...]]


class CheckRules(Family, frozen=True, kw_only=True):
    level: str
    need_a_level: tuple[str, ...]
    doubt_warns_at: tuple[str, ...]
    plugin_words: tuple[str, ...]
    context_growth: Share
    big_bang_from: PositiveCount
    acceptable: tuple[str, ...]
    same_asset_from: Share
    approval_keeps: Share
    version_keys: tuple[str, ...]
    flag_keys: tuple[str, ...]
    unordered_keys: tuple[str, ...]
    interface_sections: tuple[str, ...]
    history_files: tuple[str, ...]
    max_compared_lines: PositiveCount
    max_commits: PositiveCount
    reads: Readings
    typos: TypoRules
    permissions: PermissionRules
    titles: dict[str, str]
    levels: dict[str, dict[str, Severity]]

    def faults(self) -> Iterator[Fault]:
        if self.level not in self.levels:
            yield "level", f"there is no level {self.level}", suggestion(self.level, self.levels)


def check_rule_named(keys: tuple[str, ...]) -> str | None:
    """The id of the check's rule that a key gives a value for, if it is such a key."""
    match keys:
        case ("severity", rule, *_) | ("check", "titles", rule, *_) | ("check", "levels", _, rule, *_):
            return rule
    return None
