"""Rules for sensitivity studies."""

from trimtab.rules.schema.base import Section


class StudyRules(Section, frozen=True, kw_only=True):
    pass
