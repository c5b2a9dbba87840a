"""`trimtab check`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from trimtab import __version__
from trimtab.api.check import (
    CheckResult,
    Violation,
    as_annotations,
    as_markdown,
    as_sarif,
    by_remedy,
    check,
    heading_of,
    level_hint,
    older_faults_line,
    place_of,
    riskiest_first,
)
from trimtab.words import count, log_safe, one_line
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, say, table, wrapped

_CHANGES_SHOWN = 40
_SUBJECT_WIDTH = 60
_SET_IN_HOOKS = ("PRE_COMMIT", "GIT_INDEX_FILE")


@click.command("check")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option("--base", metavar="REV", help="Compare with where this branch left REV (default HEAD).")
@click.option("--head", metavar="REV", help="Check REV, without checking it out, instead of the work tree.")
@click.option(
    "--staged/--no-staged",
    default=None,
    help="Check the index instead of the work tree (the default in a pre-commit hook).",
)
@click.option("--level", metavar="guard|review|strict", help="How much of the method applies (check.level).")
@click.option("--each-commit", is_flag=True, help="Hold each commit since the base to the budget by itself.")
@click.option("--history", type=int, metavar="N", help="Replay the last N commits: what would have failed.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "github", "sarif"]),
    default="text",
    help="Text, a Markdown summary, GitHub annotations, or SARIF 2.1.0.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["never", "error", "warning"]),
    help="What makes the exit code 1 (default error; never with --history).",
)
@click.option("--run-commands", is_flag=True, help="Let the team's own quality gates run.")
@shared_options
def check_command(
    folder: Path,
    base: str | None,
    head: str | None,
    staged: bool | None,
    level: str | None,
    each_commit: bool,
    history: int | None,
    form: str,
    fail_on: str | None,
    run_commands: bool,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Hold a diff to the method: read each change's magnitude, score it, and say what it breaks.

    The diff is the work tree, untracked files included. Only what it introduces can fail it, and
    every violation comes with the command that clears it.

    \b
    Examples:
      trimtab check                                  what is not yet committed
      trimtab check --base origin/main               the whole branch
      trimtab check --base origin/main --format github
      trimtab check --base main --head their-branch --level review
      trimtab check --history 100                    what it would have said
    """
    if staged is None:
        in_hook = any(os.environ.get(name) for name in _SET_IN_HOOKS)
        staged = in_hook and head is None and history is None and not each_commit
    with counting("files" if history is None and not each_commit else "commits") as progress:
        result = check(
            folder,
            base=base,
            head=head,
            staged=staged,
            level=level,
            each_commit=each_commit,
            history=history,
            run_commands=run_commands,
            rules=rules,
            progress=progress,
        )
    as_text = _as_history if history is not None else _as_commits if each_commit else _as_text
    forms = {
        "text": lambda shown: map(log_safe, as_text(shown)),
        "markdown": lambda shown: [as_markdown(shown)],
        "github": lambda shown: [as_annotations(shown)],
        "sarif": lambda shown: [as_sarif(shown, __version__)],
    }
    emit(result, as_json, forms[form])
    if form == "text" and not as_json and (hint := level_hint(result)):
        say(["", hint])
    if result.fails(fail_on or ("error" if history is None else "never")):
        click.get_current_context().exit(1)


def _summary(result: CheckResult) -> str:
    return wrapped(result.summary + (f" Level: {result.level}." if result.level_chosen else ""))


def _as_text(result: CheckResult) -> Iterator[str]:
    yield _summary(result)
    changes = riskiest_first(result)
    shown = changes[:_CHANGES_SHOWN]
    rows = table(
        (change.name, "new", "", "")
        if change.status == "added"
        else (
            change.name,
            change.tier,
            change.arithmetic,
            change.gate + (", recorded" if change.recorded else ""),
        )
        for change in shown
    )
    if rows:
        yield ""
    for change, row in zip(shown, rows, strict=True):
        yield f"  {row}"
        if change.status != "added":
            yield wrapped(one_line("; ".join(change.reasons)), "      ")
    if len(changes) > len(shown):
        yield f"  and {len(changes) - len(shown):,} more of less risk; --json lists them all"
    yield from violation_lines(result.violations)
    if older := older_faults_line(result):
        yield from ("", wrapped(older))


def violation_lines(violations: Sequence[Violation]) -> Iterator[str]:
    """Each violation at its place, and after those that one command clears, that command."""
    for remedy, group in by_remedy(violations).items():
        yield ""
        for violation in group:
            yield one_line(f"{place_of(violation)}: {violation.severity}: {heading_of(violation)}")
            yield wrapped(one_line(violation.message), "    ")
        if remedy:
            yield ""
            yield from (
                wrapped(one_line(advice), "  ")
                for advice in dict.fromkeys(violation.advice for violation in group)
            )
            yield f"  To clear {'it' if len(group) == 1 else f'these {len(group)}'}:  {remedy}"


def _as_commits(result: CheckResult) -> Iterator[str]:
    yield _summary(result)
    for commit in result.commits:
        title = one_line(f"{commit.commit or 'work tree'} {commit.subject}")
        yield from ("", f"{'✓' if commit.passed else '✗'} {title} ({count(commit.changes, 'asset')})")
        yield from violation_lines(
            [violation for violation in result.violations if violation.commit == commit.commit]
        )


def _as_history(result: CheckResult) -> Iterator[str]:
    yield _summary(result)
    if result.by_rule:
        headings = {violation.rule: heading_of(violation) for violation in result.violations}
        counts = [
            (headings[count.rule], f"{count.failed:,}", f"{count.warned:,}") for count in result.by_rule
        ]
        yield from ("", *table([("Commits, by rule", "failed", "warned"), *counts], "<>>", "  "))
    failed = [commit for commit in reversed(result.commits) if not commit.passed]
    for commit in failed:
        subject = (
            commit.subject if len(commit.subject) <= _SUBJECT_WIDTH else f"{commit.subject[:_SUBJECT_WIDTH]}…"
        )
        yield from ("", one_line(f"{commit.commit} {subject}"))
        for rule in commit.errors:
            first, *more = (
                violation
                for violation in result.violations
                if (violation.commit, violation.rule, violation.severity) == (commit.commit, rule, "error")
            )
            place = f" ({place_of(first)}{f', and {len(more):,} more' if more else ''})"
            yield wrapped(one_line(f"{first.title}: {first.message}{place}"), "    ")
    if failed:
        yield from (
            "",
            wrapped("Each rule's severity can be set in .trimtab/rules.toml; --json lists every violation."),
        )
