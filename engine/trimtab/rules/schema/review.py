"""Rules for the review."""

from trimtab.rules.schema.base import Section


class ReviewRules(Section, frozen=True, kw_only=True):
    pass
