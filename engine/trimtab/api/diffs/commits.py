"""Check commit after commit: those of a branch, or the past ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from trimtab.api.diffs.checkout import SHORT, Checkout
from trimtab.api.diffs.comparer import Comparer, Progress, TreeComparison, rules_in
from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.scan import open_cache
from trimtab.checks.changes.versions import Version
from trimtab.checks.levels import level_chosen, with_level
from trimtab.checks.records import ChangeRecord
from trimtab.checks.results import CheckedCommit, CheckResult, RuleCount, passes
from trimtab.checks.revisions import Commit
from trimtab.checks.rules.remedies import is_record
from trimtab.checks.verdict import hints_of, verdict, worst_first
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.words import count

Outcome = tuple[Commit | None, CheckResult]
"""A commit, or None for the work tree, with its own result."""


def each_commit(checkout: Checkout, progress: Progress | None) -> CheckResult:
    """Every commit since the base as a session of its own, and then what is not yet committed."""
    notes: list[str] = []
    tree = checkout.after_tree()
    comparer = checkout.comparer(tree, notes)
    commits = checkout.revisions.since(checkout.base_commit, comparer.rules.check.max_commits)
    outcomes: list[Outcome] = [
        (commit, found.result(checkout.call(commit)))
        for commit, found in replayed(checkout, comparer, commits, progress)
    ]
    before = comparer.version(checkout.committed_tree)
    after = comparer.version(tree, before)
    if not (after.stack.assets or any(result.changes for _, result in outcomes)):
        raise checkout.no_assets()
    left = comparer.compare(before, after, checkout.converted)
    call = replace(checkout.call(), base="", base_commit=checkout.revisions.head[:SHORT], head=None)
    uncommitted = left.result(call)
    if unfinished := bool(uncommitted.changes or uncommitted.violations):
        outcomes.append((None, uncommitted))
    if not commits:
        notes.append(
            "There is no commit after the base. Name an earlier one with --base, such as origin/main."
        )
    notes += [note for _, result in outcomes for note in result.notes]
    failed = sum(not result.passed for _, result in outcomes)
    checked = count(len(commits), "commit") + (" and the work tree" if unfinished else "")
    summary = (
        f"Fails: {failed:,} of {checked} did not pass."
        if failed
        else f"Passes: {checked} checked one by one."
    )
    return _joined(outcomes, summary, checkout.base_commit, notes, comparer.rules)


def history(checkout: Checkout, number: int, progress: Progress | None) -> CheckResult:
    """The last commits under today's rules and corrections, which are what a team is about to enforce."""
    rules = rules_in(checkout.after_tree(), "", checkout.extra_rules)
    return _histories(checkout, number, [with_level(rules, checkout.level)], progress)[0]


def history_by_level(checkout: Checkout, number: int, progress: Progress | None) -> dict[str, CheckResult]:
    """`history` at every level, the most lenient first. Each commit is scanned and compared once."""
    rules = rules_in(checkout.after_tree(), "", checkout.extra_rules)
    levels = [with_level(rules, level) for level in rules.check.levels]
    return {result.level: result for result in _histories(checkout, number, levels, progress)}


def _histories(
    checkout: Checkout, number: int, levels: Sequence[Rules], progress: Progress | None
) -> list[CheckResult]:
    tree, rules = checkout.after_tree(), levels[0]
    if not 1 <= number <= rules.check.max_commits:
        remedy = f"Give from 1 to {rules.check.max_commits:,} (check.max_commits in the rules)."
        raise InputError(f"{number} commits cannot be replayed", place="--history", remedy=remedy)
    comparer = Comparer(rules, corrections_in(tree), open_cache(checkout.folder), strict=False)
    commits = checkout.revisions.latest(number)
    outcomes: list[list[Outcome]] = [[] for _ in levels]
    for commit, found in replayed(checkout, comparer, commits, progress):
        call, hints = checkout.call(commit), hints_of(found.diff)
        for level, of_level in zip(levels, outcomes, strict=True):
            call = replace(call, level=level.check.level) if len(levels) > 1 else call
            of_level.append((commit, verdict(replace(found.diff, rules=level), call, hints)))
    if not any(result.changes for _, result in outcomes[0]) and not comparer.version(tree).stack.assets:
        raise checkout.no_assets()
    notes = [f"The history has only {count(len(commits), 'commit')}."] if len(commits) < number else []
    base = commits[0].parent if commits else ""
    return [
        _joined(of_level, _history_summary(of_level), base, notes, level)
        for level, of_level in zip(levels, outcomes, strict=True)
    ]


def _history_summary(outcomes: Sequence[Outcome]) -> str:
    touching = [result for _, result in outcomes if result.changes]
    failed = sum(not result.passed for result in touching)
    summary = f"None of the last {count(len(outcomes), 'commit')} changed an asset."
    if touching:
        summary = (
            f"Of the last {count(len(outcomes), 'commit')}, {len(touching):,} changed an asset, "
            f"and {failed or 'none'} of those would have failed ({failed / len(touching):.0%})."
        )
    # Past commits were made without records, so the bare rate overstates what enforcing would cost.
    if cleared := sum(not result.passed and _lacks_only_a_record(result) for result in touching):
        which = "each" if failed > 1 else "it"
        if cleared < failed:
            which = f"{cleared:,} of them"
        summary += f" One trimtab record would have cleared {which}."
    if others := sum(not (result.passed or result.changes) for _, result in outcomes):
        summary += f" {count(others, 'commit')} that changed no asset would have failed."
    return summary


def _lacks_only_a_record(result: CheckResult) -> bool:
    return all(
        is_record(violation.remedy) for violation in result.violations if violation.severity == "error"
    )


def replayed(
    checkout: Checkout, comparer: Comparer, commits: Sequence[Commit], progress: Progress | None
) -> Iterator[tuple[Commit, TreeComparison]]:
    # A record that names a commit was written after it, and so is found in a later tree.
    afterwards = (
        comparer.records_added(checkout.tree(commits[0].parent), checkout.after_tree(), []) if commits else {}
    )
    # A hold is lifted in a later commit than the one that adds it.
    lifts = ChangeRecord(
        lifted={key: by for record in afterwards.values() for key, by in record.lifted.items()}
    )
    last: tuple[str, Version] | None = None
    for done, commit in enumerate(commits):
        if progress:
            progress(done, len(commits))
        before = (
            last[1] if last and last[0] == commit.parent else comparer.version(checkout.tree(commit.parent))
        )
        after = comparer.version(checkout.tree(commit.id), before)
        # A scan that knew the names before it finds more than the next commit's own base would.
        knew_more = any(reference.former for reference in (*after.stack.dangling, *after.stack.mentions))
        last = None if knew_more else (commit.id, after)
        found = comparer.compare(before, after)
        records = [record for record in found.diff.records if not record.commit]
        records += [
            record for record in afterwards.values() if record.commit and commit.id.startswith(record.commit)
        ]
        yield commit, replace(found, diff=replace(found.diff, records=[*records, lifts]))


def _joined(
    outcomes: Sequence[Outcome], summary: str, base: str, notes: Sequence[str], rules: Rules
) -> CheckResult:
    commits = []
    for commit, result in outcomes:
        errors = sorted({violation.rule for violation in result.violations if violation.severity == "error"})
        commits.append(
            CheckedCommit(
                commit=commit.id[:SHORT] if commit else None,
                subject=commit.subject if commit else "not yet committed",
                changes=len(result.changes),
                passed=result.passed,
                errors=tuple(errors),
                warnings=tuple(sorted({violation.rule for violation in result.violations} - set(errors))),
            )
        )
    failed = Counter(rule for commit in commits for rule in commit.errors)
    warned = Counter(rule for commit in commits for rule in commit.warnings)
    broken = sorted(failed + warned, key=lambda rule: (-failed[rule], -warned[rule], rule))
    violations = tuple(violation for _, result in outcomes for violation in result.violations)
    changes = tuple(change for _, result in outcomes for change in result.changes)
    return CheckResult(
        changes=changes,
        violations=worst_first(violations, changes),
        passed=passes(violations),
        summary=summary,
        base=base[:SHORT],
        prefix="",
        older_faults=outcomes[-1][1].older_faults if outcomes else 0,
        commits=tuple(commits),
        by_rule=tuple(RuleCount(rule=rule, failed=failed[rule], warned=warned[rule]) for rule in broken),
        level=rules.check.level,
        level_chosen=level_chosen(rules),
        holds=tuple(hold for _, result in outcomes for hold in result.holds),
        notes=tuple(dict.fromkeys(notes)),
    )
