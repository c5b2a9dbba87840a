"""Hold a diff to the method."""

from dataclasses import replace

import msgspec

from trimtab.api.diffs import commits
from trimtab.api.diffs.checkout import Checkout, opened
from trimtab.api.diffs.comparer import Progress
from trimtab.api.diffs.quality_commands import failed_commands
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.checks.results import HELD, CheckedChange, CheckResult, Violation
from trimtab.checks.risk_order import riskiest_first
from trimtab.checks.rules.remedies import is_record
from trimtab.checks.verdict import verdict
from trimtab.errors import InputError
from trimtab.reports.check_github import as_annotations
from trimtab.reports.check_markdown import as_markdown
from trimtab.reports.check_phrases import (
    by_remedy,
    heading_of,
    level_hint,
    older_faults_line,
    place_of,
)
from trimtab.reports.check_sarif import as_sarif
from trimtab.words import one_line

__all__ = [
    "HELD",
    "CheckResult",
    "CheckedChange",
    "Violation",
    "as_annotations",
    "as_markdown",
    "as_sarif",
    "by_remedy",
    "check",
    "heading_of",
    "is_record",
    "level_hint",
    "older_faults_line",
    "place_of",
    "riskiest_first",
]


@at_stack_root
def check(
    folder: Location = ".",
    *,
    base: str | None = None,
    head: str | None = None,
    staged: bool = False,
    level: str | None = None,
    each_commit: bool = False,
    history: int | None = None,
    run_commands: bool = False,
    rules: RulesArgument = None,
    progress: Progress | None = None,
) -> CheckResult:
    """Hold the work tree's diff, untracked files included, to the method.

    Neither the work tree nor the index is changed.

    Parameters
    ----------
    folder
        The stack's root, in a git repository.
    base
        Compare with the merge base of HEAD and this revision. Default: HEAD.
    head
        Check this revision instead of the work tree, without checking it out.
    staged
        Check the index instead of the work tree. A repository's first commit then passes.
    level
        One of `check.levels`: guard, review or strict. Default: `check.level`, as the base has it.
    each_commit
        Take each commit since the base as a session of its own.
    history
        Replay this many past commits instead.
    run_commands
        Run the team's quality commands on the work tree.
    rules
        `Rules` to use as they are, or a file to lay over those that the folder had at the base.
    progress
        Called with the files or commits done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    CheckResult
        The scored `changes`, the `violations`, and whether it `passed`. A violation is no error.

    Raises
    ------
    InputError
        There is no repository or no such base, the clone is too shallow, `history` comes with `base` or
        `each_commit`, or `run_commands` with past commits.
    """
    if history is not None and (base is not None or each_commit):
        remedy = "Leave out --base and --each-commit, or leave out --history."
        raise InputError("--history replays the commits before HEAD, and has no base", remedy=remedy)
    if run_commands and (history is not None or each_commit or head is not None):
        remedy = "Run them in a plain trimtab check."
        raise InputError(
            "the team's commands can only run on the work tree, not on past commits", remedy=remedy
        )
    if staged and (head is not None or history is not None):
        remedy = "Leave out --head and --history, or leave out --staged."
        raise InputError("--staged checks what is about to be committed", remedy=remedy)
    with opened(folder, base, rules, head=head, level=level, staged=staged) as checkout:
        if not checkout.revisions.head:
            result = _first_commit(checkout)
        elif history is not None:
            result = commits.history(checkout, history, progress)
        elif each_commit:
            result = commits.each_commit(checkout, progress)
        else:
            result = _work_tree(checkout, run_commands, progress)
        return msgspec.structs.replace(result, prefix=checkout.revisions.prefix)


def _first_commit(checkout: Checkout) -> CheckResult:
    nothing = checkout.base_tree
    result = checkout.comparer(nothing, []).check(nothing, nothing)
    return msgspec.structs.replace(
        result, base="", summary="Passes: this is the first commit, and later ones are checked against it."
    )


def _work_tree(checkout: Checkout, run_commands: bool, progress: Progress | None) -> CheckResult:
    found = checkout.current(progress)
    diff, notes = found.diff, list(found.notes)
    older = 0
    if not diff.changes:
        if checkout.revisions.shallow and checkout.base is None and not checkout.staged:
            # This is what a CI job looks like that would pass every pull request unread.
            raise checkout.revisions.too_shallow(
                "nothing differs from HEAD, so --base must name an earlier commit"
            )
        since = f"the merge base with {checkout.base}" if checkout.base else "HEAD"
        way_on = "To check commits, name an earlier --base, such as origin/main."
        notes.append(
            f"Nothing staged changes an asset since {since}."
            if checkout.staged
            else f"No asset differs from {since}. {way_on}"
        )
    elif diff.rules.plans.commands and run_commands:
        faults, older = failed_commands(checkout.folder, diff)
        diff = replace(diff, failed_commands=faults)
    elif diff.rules.plans.commands:
        notes.append("The team's quality commands were skipped; --run-commands runs them.")
    result = verdict(diff, checkout.call())
    return msgspec.structs.replace(
        result, older_faults=result.older_faults + older, notes=tuple(map(one_line, (*notes, *result.notes)))
    )
