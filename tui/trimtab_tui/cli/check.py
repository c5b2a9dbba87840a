"""`trimtab check`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from trimtab.api.check import (
    CheckResult,
    Violation,
    as_annotations,
    as_markdown,
    by_remedy,
    check,
    older_faults_line,
    place_of,
)
from trimtab.words import count, one_line
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, table, wrapped

_CHANGES_SHOWN = 40
_SUBJECT_WIDTH = 60


@click.command("check")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option("--base", metavar="REV", help="Compare with where this branch left REV (default HEAD).")
@click.option("--each-commit", is_flag=True, help="Hold each commit since the base to the budget by itself.")
@click.option("--history", type=int, metavar="N", help="Replay the last N commits: what would have failed.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "github"]),
    default="text",
    help="Text, a Markdown summary, or GitHub annotations.",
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
      trimtab check --history 100                    what it would have said
    """
    with counting("files" if history is None and not each_commit else "commits") as progress:
        result = check(
            folder,
            base=base,
            each_commit=each_commit,
            history=history,
            run_commands=run_commands,
            rules=rules,
            progress=progress,
        )
    forms = {
        "text": _as_history if history is not None else _as_commits if each_commit else _as_text,
        "markdown": lambda shown: [as_markdown(shown)],
        "github": lambda shown: [as_annotations(shown)],
    }
    emit(result, as_json, forms[form])
    if result.fails(fail_on or ("error" if history is None else "never")):
        click.get_current_context().exit(1)


def _as_text(result: CheckResult) -> Iterator[str]:
    yield wrapped(result.summary)
    changes = sorted(result.changes, key=lambda change: -change.effective_impact)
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
        yield f"  and {len(changes) - len(shown):,} more of less impact; --json lists them all"
    yield from violation_lines(result.violations)
    if older := older_faults_line(result):
        yield from ("", wrapped(older))


def violation_lines(violations: Sequence[Violation]) -> Iterator[str]:
    """Each violation at its place, and after those that one command clears, that command."""
    for remedy, group in by_remedy(violations).items():
        yield ""
        for violation in group:
            yield one_line(f"{place_of(violation)}: {violation.severity}: {violation.rule}")
            yield wrapped(one_line(violation.message), "    ")
        if remedy:
            yield ""
            yield from (
                wrapped(one_line(advice), "  ")
                for advice in dict.fromkeys(violation.advice for violation in group)
            )
            yield f"  To clear {'it' if len(group) == 1 else f'these {len(group)}'}:  {remedy}"


def _as_commits(result: CheckResult) -> Iterator[str]:
    yield wrapped(result.summary)
    for commit in result.commits:
        title = one_line(f"{commit.commit or 'work tree'} {commit.subject}")
        yield from ("", f"{'✓' if commit.passed else '✗'} {title} ({count(commit.changes, 'asset')})")
        yield from violation_lines(
            [violation for violation in result.violations if violation.commit == commit.commit]
        )


def _as_history(result: CheckResult) -> Iterator[str]:
    yield wrapped(result.summary)
    if result.by_rule:
        counts = [(count.rule, f"{count.failed:,}", f"{count.warned:,}") for count in result.by_rule]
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
            yield wrapped(one_line(f"{rule}: {first.message}{place}"), "    ")
    if failed:
        yield from (
            "",
            wrapped("Each rule's severity can be set in .trimtab/rules.toml; --json lists every violation."),
        )
