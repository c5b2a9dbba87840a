"""Rules for boards, scoring and weight perturbation."""

from trimtab.rules.schema.base import Band, Section


class BoardRules(Section, frozen=True, kw_only=True):
    pass


class ScoringRules(Section, frozen=True, kw_only=True):
    pass


class PerturbationRules(Section, frozen=True, kw_only=True):
    pass


class Verdict(Band, frozen=True, kw_only=True):
    pass
