"""`trimtab init`."""

from collections.abc import Iterator
from pathlib import Path

import click

from trimtab.api.check import place_of
from trimtab.api.init import PARTS, InitResult, init
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, table, wrapped

_COMMITS_SHOWN = 8
_SUBJECT_WIDTH = 60


@click.command("init")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option("--level", metavar="L", help="guard, review or strict (default: yours, else the recommended).")
@click.option("--with", "parts", type=click.Choice(PARTS), multiple=True, help="Set this up too; repeatable.")
@click.option("--from", "source", metavar="URL@REV", help="Where CI and pre-commit install Trimtab from.")
@click.option("--write", is_flag=True, help="Write the files. Without it they are only shown.")
@shared_options
def init_command(
    folder: Path,
    level: str | None,
    parts: tuple[str, ...],
    source: str | None,
    write: bool,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Guard a repository: replay its history at each level, recommend one, and set up the check.

    It merges into the files that are there, and changes nothing when it is run again.

    \b
    Examples:
      trimtab init                                    what each level would have failed
      trimtab init --with ci --with claude --write    the level, a CI job and Claude Code's hooks
    """
    with counting("commits") as progress:
        result = init(
            folder, level=level, with_=parts, from_=source, write=write, rules=rules, progress=progress
        )
    emit(result, as_json, _as_text)


def _as_text(result: InitResult) -> Iterator[str]:
    yield from _history(result)
    yield wrapped(f"Recommended: {result.recommended}, because {result.reason}.")
    if result.level != result.recommended:
        yield wrapped(f"The level is {result.level}, as you chose; --level {result.recommended} changes it.")
    for file in result.files:
        yield from ("", one_line(f"{file.action} {file.path}"))
        yield from (f"  {line}" for line in file.diff.split("\n")[2:-1])
    yield ""
    changed = count(sum(file.action != "keep" for file in result.files), "file")
    if result.written:
        yield f"Wrote {changed}. Read the changes, then commit them."
    elif any(file.diff for file in result.files):
        yield f"Nothing is written yet. Add --write to write {changed}."
    else:
        yield "That is all set up already."
    if result.suggested:
        yield wrapped(
            f"Also for this repository: {listing([f'--with {part}' for part in result.suggested])}."
        )


def _history(result: InitResult) -> Iterator[str]:
    if not (touching := result.levels[0].commits):
        return
    yield wrapped(f"Of the last {count(result.replayed, 'commit')}, {touching:,} changed an asset.")
    rows = [(row.level, f"{row.failed:,}", f"{row.failed / touching:.0%}") for row in result.levels]
    yield from ("", *table([("Level", "would have failed", ""), *rows], "<>>", "  "), "")
    if not result.breaking:
        return
    yield f"{count(len(result.breaking), 'commit')} broke something:"
    for commit in result.breaking[:_COMMITS_SHOWN]:
        cut = "…" if len(commit.subject) > _SUBJECT_WIDTH else ""
        first, *more = commit.violations
        yield one_line(f"  {commit.commit} {commit.subject[:_SUBJECT_WIDTH]}{cut}")
        others = f" (and {len(more):,} more)" if more else ""
        yield wrapped(one_line(f"{place_of(first)}: {first.message}{others}"), "      ")
    if (left := len(result.breaking) - _COMMITS_SHOWN) > 0:
        yield f"  and {left:,} more; --json lists them all"
    yield ""
