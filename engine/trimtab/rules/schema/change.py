"""Rules for scoring and planning a change."""

from trimtab.rules.schema.base import Band, Section


class Magnitude(Section, frozen=True, kw_only=True):
    pass


class Direction(Section, frozen=True, kw_only=True):
    pass


class Gate(Band, frozen=True, kw_only=True):
    pass


class PlanRules(Section, frozen=True, kw_only=True):
    pass
