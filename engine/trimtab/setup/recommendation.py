"""The level that a repository's history supports."""

from collections.abc import Mapping

import msgspec

from trimtab.checks.results import CheckResult, Violation
from trimtab.rules import Rules
from trimtab.rules.model import exact
from trimtab.words import count, figure


class LevelCount(msgspec.Struct, frozen=True, kw_only=True):
    """How many of the replayed commits changed an asset, and how many of those a level would have failed."""

    level: str
    commits: int
    failed: int


class BreakingCommit(msgspec.Struct, frozen=True, kw_only=True):
    """A past commit that fails even the mildest level, with its errors there."""

    commit: str
    subject: str
    violations: tuple[Violation, ...]


def level_counts(histories: Mapping[str, CheckResult], rules: Rules) -> tuple[LevelCount, ...]:
    """Every level, the mildest first; with zeros if there was no history to replay."""
    counts = []
    for level in rules.check.levels:
        commits = [commit for commit in histories[level].commits if commit.changes] if histories else []
        failed = sum(not commit.passed for commit in commits)
        counts.append(LevelCount(level=level, commits=len(commits), failed=failed))
    return tuple(counts)


def breaking_commits(mildest: CheckResult) -> tuple[BreakingCommit, ...]:
    """Newest first."""
    errors = [violation for violation in mildest.violations if violation.severity == "error"]
    return tuple(
        BreakingCommit(
            commit=commit.commit or "",
            subject=commit.subject,
            violations=tuple(error for error in errors if error.commit == commit.commit),
        )
        for commit in reversed(mildest.commits)
        if not commit.passed
    )


def recommend(counts: tuple[LevelCount, ...], rules: Rules) -> tuple[str, str]:
    """A level, and why, as a clause."""
    mildest, limits = counts[0], rules.init
    share = f"{figure(limits.most_failing * 100)}%"
    if mildest.commits < limits.fewest_commits:
        few = f"only {count(mildest.commits, 'commit')}" if mildest.commits else "no commit"
        return (
            mildest.level,
            f"{few} changed an asset, and it takes {limits.fewest_commits:,} to judge a level",
        )
    passing = [found for found in counts if found.failed <= exact(limits.most_failing) * found.commits]
    if not passing:
        return mildest.level, f"every level would have failed more than {share}, so mend what breaks first"
    # A team's own level may stand anywhere in the list; the stricter of two is the one that fails more.
    strictest = max(reversed(passing), key=lambda found: found.failed)
    return strictest.level, f"it is the strictest level that would have failed at most {share}"
