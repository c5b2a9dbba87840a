"""Rules for finding assets and references, and for tiers."""

from trimtab.rules.schema.base import Band, Section


class ScanRules(Section, frozen=True, kw_only=True):
    pass


class Tier(Band, frozen=True, kw_only=True):
    pass
