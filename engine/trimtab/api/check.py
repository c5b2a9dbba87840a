"""Hold a diff to the method."""

from dataclasses import replace

import msgspec

from trimtab.api.diffs import commits
from trimtab.api.diffs.checkout import Checkout, opened
from trimtab.api.diffs.comparer import Progress
from trimtab.api.diffs.quality_commands import failed_commands
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.checks.results import CheckedChange, CheckResult, Violation
from trimtab.checks.rules.remedies import is_record
from trimtab.checks.verdict import verdict
from trimtab.errors import InputError
from trimtab.reports.check_github import as_annotations
from trimtab.reports.check_markdown import as_markdown
from trimtab.reports.check_phrases import by_remedy, older_faults_line, place_of

__all__ = [
    "CheckResult",
    "CheckedChange",
    "Violation",
    "as_annotations",
    "as_markdown",
    "by_remedy",
    "check",
    "is_record",
    "older_faults_line",
    "place_of",
]


def check(
    folder: Location = ".",
    *,
    base: str | None = None,
    each_commit: bool = False,
    history: int | None = None,
    run_commands: bool = False,
    rules: RulesArgument = None,
    progress: Progress | None = None,
) -> CheckResult:
    """Check the work tree, untracked files included, against its merge base with `base` (default HEAD).

    With `each_commit`, every commit since the base is a session of its own. With `history`, that
    many past commits are replayed instead. `run_commands` lets the team's quality gates run.
    Neither the work tree nor the index is changed.
    """
    if history is not None and (base is not None or each_commit):
        remedy = "Leave out --base and --each-commit, or leave out --history."
        raise InputError("--history replays the commits before HEAD, and has no base", remedy=remedy)
    if run_commands and (history is not None or each_commit):
        remedy = "Run them in a plain trimtab check."
        raise InputError(
            "the team's commands can only run on the work tree, not on past commits", remedy=remedy
        )
    with opened(folder, base, rules) as checkout:
        if history is not None:
            result = commits.history(checkout, history, progress)
        elif each_commit:
            result = commits.each_commit(checkout, progress)
        else:
            result = _work_tree(checkout, run_commands, progress)
        return msgspec.structs.replace(result, prefix=checkout.revisions.prefix)


def _work_tree(checkout: Checkout, run_commands: bool, progress: Progress | None) -> CheckResult:
    found = checkout.current(progress)
    diff, notes = found.diff, list(found.notes)
    older = 0
    if not diff.changes:
        if checkout.revisions.shallow and checkout.base is None:
            # This is what a CI job looks like that would pass every pull request unread.
            raise checkout.revisions.too_shallow(
                "nothing differs from HEAD, so --base must name an earlier commit"
            )
        since = f"the merge base with {checkout.base}" if checkout.base else "HEAD"
        notes.append(
            f"No asset differs from {since}. To check commits, name an earlier --base, such as origin/main."
        )
    elif diff.rules.plans.commands and run_commands:
        faults, older = failed_commands(checkout.folder, diff)
        diff = replace(diff, failed_commands=faults)
    elif diff.rules.plans.commands:
        notes.append("The team's quality commands were skipped; --run-commands runs them.")
    result = verdict(diff, checkout.call())
    return msgspec.structs.replace(
        result, older_faults=result.older_faults + older, notes=(*notes, *result.notes)
    )
