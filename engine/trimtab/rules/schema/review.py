"""Rules for the review."""

from trimtab.rules.schema.base import PositiveCount, Section


class FirstBoardRules(Section, frozen=True, kw_only=True):
    gaps: PositiveCount
    by_finding: dict[str, dict[str, float]]
    by_tier: dict[str, dict[str, float]]


class ReviewRules(Section, frozen=True, kw_only=True):
    max_people: PositiveCount
    listed: PositiveCount
    search_limit: PositiveCount
    first_board: FirstBoardRules
