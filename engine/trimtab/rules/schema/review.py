"""Rules for the review."""

from trimtab.rules.schema.base import Count, PositiveCount, Section, Share


class FirstBoardRules(Section, frozen=True, kw_only=True):
    gaps: PositiveCount
    by_finding: dict[str, dict[str, float]]
    by_tier: dict[str, dict[str, float]]


class PatchRules(Section, frozen=True, kw_only=True):
    context_lines: Count
    context_characters: PositiveCount
    marked_up_to: Share
    long_line: PositiveCount
    max_line_edits: PositiveCount
    max_word_edits: PositiveCount
    max_file_bytes: PositiveCount
    max_marks: PositiveCount


class ReviewRules(Section, frozen=True, kw_only=True):
    max_people: PositiveCount
    listed: PositiveCount
    search_limit: PositiveCount
    patches: PatchRules
    first_board: FirstBoardRules
