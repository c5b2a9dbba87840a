"""Rules for finding assets and references, and for tiers."""

from typing import Literal

from trimtab.rules.schema.base import Band, Count, Section


class ScanRules(Section, frozen=True, kw_only=True):
    interface_keys: tuple[str, ...]


class Tier(Band, frozen=True, kw_only=True):
    protocol: str
    scope: Literal["none", "direct", "stack"]
    sample: Count
    deprecation: bool
    record: bool
    request: bool
