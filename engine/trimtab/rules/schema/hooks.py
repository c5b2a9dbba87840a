"""Rules for setting Trimtab up in a repository, and for answering a coding agent."""

from trimtab.rules.schema.base import Count, Positive, PositiveCount, Section, Share


class InitRules(Section, frozen=True, kw_only=True):
    commits: PositiveCount
    fewest_commits: Count
    most_failing: Share


class HookRules(Section, frozen=True, kw_only=True):
    lines: PositiveCount
    line_characters: PositiveCount
    seconds: PositiveCount
    attempts: PositiveCount
    keep_days: Positive
