"""`trimtab health`."""

from collections.abc import Iterator, Sequence, Sized
from itertools import groupby
from pathlib import Path

import click

from trimtab.api.health import Health, health, status_reaches
from trimtab.api.inputs.rules import Rules, rules_for
from trimtab.api.perturb import NEVER
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, table, wrapped

_ROWS = 10


@click.command("health")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option("--all", "everything", is_flag=True, help="List everything, not only the worst of each kind.")
@click.option(
    "--fail-on", default=NEVER, metavar="STATUS", help="Exit 1 at this status or a worse one, such as review."
)
@shared_options
def health_command(folder: Path, everything: bool, fail_on: str, as_json: bool, rules: Path | None) -> None:
    """Count the skills that load together, and find weak descriptions, overlaps and unused skills.

    \b
    Examples:
      trimtab health
      trimtab health ../plugins --all
      trimtab health --fail-on halt --json
    """
    in_force = rules_for(folder, rules)
    if fail_on != NEVER:
        in_force.band_named("registry", fail_on)
    with counting("Reading files") as progress:
        result = health(folder, rules=in_force, progress=progress)
    emit(result, as_json, lambda health: _as_text(health, in_force, None if everything else _ROWS))
    if fail_on != NEVER and status_reaches(result.status, fail_on, in_force):
        click.get_current_context().exit(1)


def _as_text(result: Health, rules: Rules, most: int | None) -> Iterator[str]:
    yield wrapped(f"{rules.registry[result.status].label.upper()}  {result.summary}")
    if result.skills:
        yield wrapped(result.cost)
    if result.faults:
        yield from ("", f"{count(len(result.faults), 'fault')} in what the hosts load")
        yield from (wrapped(one_line(f"{f.file}:{f.line}: {f.message}"), "  ") for f in result.faults[:most])
        yield from _more(result.faults, most)
    if len(result.groups) > 1:
        groups = [
            (g.name, count(g.skills, "skill"), f"{g.tokens[0]:,}-{g.tokens[1]:,} tokens", g.status)
            for g in result.groups
        ]
        yield from _section("Loaded together", groups, most, "<>>")
    if result.dangling:
        dangling = [(f"{entry.file}:{entry.line}", entry.name) for entry in result.dangling]
        yield from _section(count(len(dangling), "reference dangles", "references dangle"), dangling, most)
    for problem, group in groupby(result.descriptions, lambda description: description.problem):
        weak = [(f"{description.asset}:{description.line}", description.message) for description in group]
        yield from _section(f"{problem}: {count(len(weak), 'description')}", weak, most)
    if result.overlaps:
        overlaps = [
            (
                f"{o.similarity:.2f}",
                listing([f"{a}:{line}" for a, line in zip(o.assets, o.lines, strict=True)]),
            )
            for o in result.overlaps
        ]
        yield from _section(f"{count(len(overlaps), 'pair')} of skills alike enough to merge", overlaps, most)
    if result.unreferenced:
        unused = [(asset,) for asset in result.unreferenced]
        yield from _section(f"{count(len(unused), 'skill')} that nothing refers to", unused, most)
    yield ""
    if result.skills and not (result.descriptions or result.overlaps or result.unreferenced):
        yield wrapped("Every description says when to use its skill, none overlap, and all are referred to.")
    yield wrapped(result.reminder + (" See trimtab align --help." if result.alignment_due else ""))


def _section(title: str, rows: Sequence[Sequence[str]], most: int | None, align: str = "") -> Iterator[str]:
    yield from ("", title, *table(rows[:most], align, "  "))
    yield from _more(rows, most)


def _more(rows: Sized, most: int | None) -> Iterator[str]:
    if most is not None and len(rows) > most:
        yield f"  and {len(rows) - most:,} more; --all lists them"
