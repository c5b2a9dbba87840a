"""Rules for checking a diff."""

from typing import Literal

from trimtab.rules.schema.base import Count, PositiveCount, Section, Share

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


class CheckRules(Section, frozen=True, kw_only=True):
    big_bang_from: PositiveCount
    acceptable: tuple[str, ...]
    same_asset_from: Share
    version_keys: tuple[str, ...]
    flag_keys: tuple[str, ...]
    unordered_keys: tuple[str, ...]
    interface_sections: tuple[str, ...]
    history_files: tuple[str, ...]
    max_compared_lines: PositiveCount
    max_commits: PositiveCount
    reads: Readings
    typos: TypoRules
