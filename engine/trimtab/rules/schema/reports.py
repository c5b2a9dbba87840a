"""Rules for reports."""

from trimtab.rules.schema.base import Count, PositiveCount, Section


class ReportRules(Section, frozen=True, kw_only=True):
    rows: PositiveCount
    long_rows: PositiveCount
    detailed: PositiveCount
    study_scores: Count
