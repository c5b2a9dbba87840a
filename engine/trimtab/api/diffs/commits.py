"""Check commit after commit: those of a branch, or the past ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from trimtab.api.diffs.checkout import SHORT, Checkout
from trimtab.api.diffs.comparer import Comparer, Progress, TreeComparison, rules_in
from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.scan import open_cache
from trimtab.checks.changes.versions import Version
from trimtab.checks.results import CheckedCommit, CheckResult, RuleCount, passes
from trimtab.checks.revisions import Commit
from trimtab.checks.rules.remedies import CheckCall, is_record
from trimtab.checks.verdict import verdict
from trimtab.errors import InputError
from trimtab.words import count

Outcome = tuple[Commit | None, CheckResult]
"""A commit, or None for the work tree, with its own result."""


def each_commit(checkout: Checkout, progress: Progress | None) -> CheckResult:
    """Every commit since the base as a session of its own, and then what is not yet committed."""
    notes: list[str] = []
    tree = checkout.work_tree()
    comparer = checkout.comparer(tree, notes)
    commits = checkout.revisions.since(checkout.base_commit, comparer.rules.check.max_commits)
    outcomes: list[Outcome] = list(_replayed(checkout, comparer, commits, progress))
    before = comparer.version(checkout.head_tree)
    after = comparer.version(tree, before)
    if not (after.stack.assets or any(result.changes for _, result in outcomes)):
        raise checkout.no_assets()
    left = comparer.compare(before, after, checkout.revisions.converts_line_ends)
    if left.diff.changes:
        call = replace(checkout.call(), base="", base_commit=checkout.revisions.head[:SHORT], head=None)
        outcomes.append((None, _result_of(left, call)))
    if not commits:
        notes.append(
            "There is no commit after the base. Name an earlier one with --base, such as origin/main."
        )
    notes += [note for _, result in outcomes for note in result.notes]
    failed = sum(not result.passed for _, result in outcomes)
    checked = count(len(commits), "commit") + (" and the work tree" if left.diff.changes else "")
    summary = (
        f"Fails: {failed:,} of {checked} did not pass."
        if failed
        else f"Passes: {checked} checked one by one."
    )
    return _joined(outcomes, summary, checkout.base_commit, notes)


def history(checkout: Checkout, number: int, progress: Progress | None) -> CheckResult:
    """The last commits under today's rules and corrections, which are what a team is about to enforce."""
    tree = checkout.work_tree()
    rules = rules_in(tree, "", checkout.extra_rules)
    if not 1 <= number <= rules.check.max_commits:
        remedy = f"Give from 1 to {rules.check.max_commits:,} (check.max_commits in the rules)."
        raise InputError(f"{number} commits cannot be replayed", place="--history", remedy=remedy)
    comparer = Comparer(rules, corrections_in(tree), open_cache(checkout.folder), strict=False)
    commits = checkout.revisions.latest(number)
    outcomes: list[Outcome] = list(_replayed(checkout, comparer, commits, progress))
    touching = [result for _, result in outcomes if result.changes]
    if not touching and not comparer.version(tree).stack.assets:
        raise checkout.no_assets()
    failed = sum(not result.passed for result in touching)
    summary = f"None of the last {count(len(commits), 'commit')} changed an asset."
    if touching:
        summary = (
            f"Of the last {count(len(commits), 'commit')}, {len(touching):,} changed an asset, "
            f"and {failed or 'none'} of those would have failed ({failed / len(touching):.0%})."
        )
    # Past commits were made without records, so the bare rate overstates what enforcing would cost.
    if cleared := sum(not result.passed and _lacks_only_a_record(result) for result in touching):
        which = "each" if failed > 1 else "it"
        if cleared < failed:
            which = f"{cleared:,} of them"
        summary += f" One trimtab record would have cleared {which}."
    notes = [f"The history has only {count(len(commits), 'commit')}."] if len(commits) < number else []
    return _joined(outcomes, summary, commits[0].parent if commits else "", notes)


def _lacks_only_a_record(result: CheckResult) -> bool:
    return all(
        is_record(violation.remedy) for violation in result.violations if violation.severity == "error"
    )


def _replayed(
    checkout: Checkout, comparer: Comparer, commits: Sequence[Commit], progress: Progress | None
) -> Iterator[Outcome]:
    # A record that names a commit was written after it, and so is found in a later tree.
    afterwards = (
        comparer.records_added(checkout.tree(commits[0].parent), checkout.work_tree(), []) if commits else {}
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
        yield (
            commit,
            _result_of(replace(found, diff=replace(found.diff, records=records)), checkout.call(commit)),
        )


def _result_of(found: TreeComparison, call: CheckCall) -> CheckResult:
    result = verdict(found.diff, call)
    return msgspec.structs.replace(result, notes=(*found.notes, *result.notes))


def _joined(outcomes: Sequence[Outcome], summary: str, base: str, notes: Sequence[str]) -> CheckResult:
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
    rules = sorted(failed + warned, key=lambda rule: (-failed[rule], -warned[rule], rule))
    violations = tuple(violation for _, result in outcomes for violation in result.violations)
    return CheckResult(
        changes=tuple(change for _, result in outcomes for change in result.changes),
        violations=violations,
        passed=passes(violations),
        summary=summary,
        base=base[:SHORT],
        prefix="",
        older_faults=outcomes[-1][1].older_faults if outcomes else 0,
        commits=tuple(commits),
        by_rule=tuple(RuleCount(rule=rule, failed=failed[rule], warned=warned[rule]) for rule in rules),
        notes=tuple(dict.fromkeys(notes)),
    )
