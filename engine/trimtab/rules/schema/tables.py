"""Rules for reading tables."""

from trimtab.rules.schema.base import Section


class TableRules(Section, frozen=True, kw_only=True):
    pass
