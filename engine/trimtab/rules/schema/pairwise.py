"""Rules for pairwise judgment."""

from trimtab.rules.schema.base import Section


class PairwiseRules(Section, frozen=True, kw_only=True):
    pass
