"""Rules for stack health and ecosystem alignment."""

from trimtab.rules.schema.base import Band, Section


class RegistryStatus(Band, frozen=True, kw_only=True):
    pass


class HealthRules(Section, frozen=True, kw_only=True):
    pass


class AlignmentRules(Section, frozen=True, kw_only=True):
    pass
