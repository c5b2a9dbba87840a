"""`trimtab record`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from trimtab.api.record import RecordResult, record
from trimtab.words import count, listing, log_safe, one_line
from trimtab_tui.cli.check import violation_lines
from trimtab_tui.cli.options import shared_options, stack_option
from trimtab_tui.cli.output import counting, emit, wrapped

_ENTRIES_SHOWN = 10


@click.command("record")
@click.argument("assets", nargs=-1, metavar="[ASSET]...")
@click.option("--base", metavar="REV", help="The same base as for check (default HEAD).")
@click.option("--commit", metavar="REV", help="Record one earlier commit, for check --each-commit.")
@click.option("--summary", metavar="TEXT", help="What changes, in a few words.")
@click.option(
    "--magnitude", metavar="M", help="A higher one than the diff shows; a lower needs --why and --approve."
)
@click.option("--tier", metavar="T", help="A higher tier than the dependents give.")
@click.option("--direction", metavar="D", help="Such as vendor-aligned; a discount needs --source.")
@click.option("--source", metavar="TEXT", help="The guidance or practice that the change follows.")
@click.option("--internal", is_flag=True, help="It follows no outside signal, on purpose.")
@click.option(
    "--checked", multiple=True, metavar="ASSET|all", help="A dependent that you read, and that still fits."
)
@click.option(
    "--accept", multiple=True, metavar="RULE", help="Accept a violation, such as over-budget; needs --why."
)
@click.option("--why", metavar="TEXT", help="The reason for --accept, --hold, --leave or a lower magnitude.")
@click.option("--approve", is_flag=True, help="Approve the change as it is now.")
@click.option("--hold", is_flag=True, help="Object to the change, so that check fails; needs --why.")
@click.option("--lift", is_flag=True, help="Lift the holds, in your name.")
@click.option("--by", metavar="NAME", help="Who says so (default git's user).")
@click.option("--rewrite", is_flag=True, help="First rewrite what is left of a renamed asset's old name.")
@click.option("--mentions", is_flag=True, help="With --rewrite, also the mentions outside assets.")
@click.option("--leave", multiple=True, metavar="FILE:LINE", help="An old name stays here; needs --why.")
@click.option("--level", metavar="LEVEL", help="The same level as for check.")
@click.option("--staged", is_flag=True, help="Record what is staged, not the work tree.")
@stack_option
@shared_options
def record_command(assets: tuple[str, ...], as_json: bool, stack: Path, **options: Any) -> None:
    """Draft the change record from the diff, for some assets or all, and save it in .trimtab/records.

    Commit it with the change: it counts only in the diff that adds it.

    \b
    Examples:
      trimtab record
      trimtab record verify --summary "ask for evidence" --checked all
      trimtab record --direction vendor-aligned --source https://example.com/naming
      trimtab record --base origin/main --accept over-budget --why "one fix in three places"
    """
    with counting("files") as progress:
        result = record(assets, stack=stack, progress=progress, **options)
    emit(result, as_json, lambda shown: map(log_safe, _as_text(shown)))


def _as_text(result: RecordResult) -> Iterator[str]:
    outcome = "The check now passes" if result.passed else "The check still fails"
    saved = f"Recorded {count(len(result.changes), 'change')} in {result.file}; commit it with the change."
    if result.held or result.lifted:
        done = f"{'Recorded' if result.held else 'Lifted'} {count(len(result.held or result.lifted), 'hold')}"
        saved = f"{done} in {result.file}; it counts for others once it is committed and pushed."
    yield wrapped(f"{saved if result.file else 'Nothing to record.'} {outcome}.")
    if result.rewritten:
        yield wrapped(f"Rewrote the old name in {listing(result.rewritten, most=_ENTRIES_SHOWN)}.")
    for entry in result.changes[:_ENTRIES_SHOWN]:
        yield from ("", *(f"  {one_line(line)}" for line in entry.lines))
        extras = [
            f"{count(len(entry.checked), 'dependent')} checked" if entry.checked else "",
            f"approved as {entry.approved} by {entry.approved_by}" if entry.approved_by else "",
            "the five steps are done" if entry.steps_done else "",
        ]
        if any(extras):
            yield f"  ({'; '.join(filter(None, extras))})"
    if len(result.changes) > _ENTRIES_SHOWN:
        yield from ("", f"  and {len(result.changes) - _ENTRIES_SHOWN:,} more in the file")
    yield from violation_lines(result.violations)
