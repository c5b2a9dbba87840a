"""`trimtab health`."""

from collections.abc import Container, Iterator, Sequence, Sized
from itertools import groupby
from pathlib import Path, PurePosixPath

import click
from msgspec.structs import replace

from trimtab.api.health import Health, health, status_reaches
from trimtab.api.inputs.rules import Rules, rules_for
from trimtab.api.perturb import NEVER
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, table, wrapped

_ROWS = 10
_NAMES = 5


@click.command("health")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option("--all", "everything", is_flag=True, help="List everything, not only the worst of each kind.")
@click.option(
    "--fail-on", default=NEVER, metavar="STATUS", help="Exit 1 at this status or a worse one, such as review."
)
@click.option(
    "--usage",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Count calls in these logs of Claude Code's, such as ~/.claude/projects.",
)
@shared_options
def health_command(
    folder: Path, everything: bool, fail_on: str, usage: Path | None, as_json: bool, rules: Path | None
) -> None:
    """Measure what every conversation loads, and find what to trim, reword or remove.

    \b
    Examples:
      trimtab health
      trimtab health ../plugins --all
      trimtab health ~/.claude --usage ~/.claude/projects
      trimtab health --fail-on halt --json
    """
    in_force = rules_for(folder, rules)
    if fail_on != NEVER:
        in_force.band_named("registry", fail_on)
    with counting("Reading files") as progress:
        result = health(folder, rules=in_force, progress=progress, usage=usage)
    if not as_json:
        listed = {f"{fault}." for fault in result.faults[: None if everything else _ROWS]}
        result = replace(result, notes=tuple(note for note in result.notes if note not in listed))
    emit(result, as_json, lambda health: _as_text(health, in_force, None if everything else _ROWS))
    if fail_on != NEVER and status_reaches(result.status, fail_on, in_force):
        click.get_current_context().exit(1)


def _as_text(result: Health, rules: Rules, most: int | None) -> Iterator[str]:
    label = rules.registry[result.status].label
    if overflow := result.overflow(rules):
        yield wrapped(f"{rules.health.over_label.upper()}  {one_line(overflow)}")
        yield wrapped(f"By the method's count: {label.upper()}. {result.summary}")
    else:
        yield wrapped(f"{label.upper()}  {result.summary}")
    if result.skills:
        yield wrapped(result.cost)
    yield from _listings(result, rules, most)
    yield from _usage(result, most)
    if result.faults:
        yield from ("", f"{count(len(result.faults), 'fault')} in what the hosts load")
        yield from (wrapped(one_line(f"{f.file}:{f.line}: {f.message}"), "  ") for f in result.faults[:most])
        yield from _more(result.faults, most)
    if len(result.groups) > 1:
        groups = [
            (g.name, count(g.skills, "skill"), f"{g.tokens[0]:,}-{g.tokens[1]:,} tokens", g.status)
            for g in result.groups
        ]
        yield from _section("The method's count of what loads together", groups, most, "<>>")
    yield from _dangling(result, most)
    trims = next((found.to_trim[:most] for found in result.listings if found.over), []) if most else []
    yield from _weaknesses(result, most, {entry.asset for entry in trims})
    yield ""
    if result.skills and not (
        result.descriptions or result.overlaps or result.unreferenced or result.not_judged
    ):
        yield wrapped("No description is weak, no two skills overlap, and none is unreferenced.")
    yield wrapped(result.reminder + (" See trimtab align --help." if result.alignment_due else ""))


def _dangling(result: Health, most: int | None) -> Iterator[str]:
    """A row for each file, so that one file cannot fill the list; with --all, for each reference."""
    places: dict[object, list[tuple[str, str]]] = {}
    for entry in result.dangling:
        places.setdefault(entry.file if most else entry, []).append(
            (f"{entry.file}:{entry.line}", entry.name)
        )
    rows = [
        (found[0][0], listing([*dict.fromkeys(name for _, name in found)], most=2))
        for found in places.values()
    ]
    if rows:
        yield from _section(count(len(result.dangling), "reference dangles", "references dangle"), rows, most)


def _listings(result: Health, rules: Rules, most: int | None) -> Iterator[str]:
    if not result.listings:
        return
    rows = [
        (
            found.label,
            f"{found.entries:,}",
            f"{found.characters:,} of {found.budget:,}",
            f"{found.characters / found.budget:.0%}",
            "over" if found.over else "fits",
            f"{found.other_characters:,}",
        )
        for found in result.listings
    ]
    yield from (
        "",
        *table([("Listing", "entries", "characters", "", "", "also loaded"), *rows[:most]], "<>>><>"),
    )
    yield from _more(rows, most)
    for source in dict.fromkeys(found.budget_from for found in result.listings if found.budget_from):
        yield wrapped(one_line(f"The budget is set by {source}."))
    if unlisted := [_name(asset) for asset in result.for_people]:
        yield wrapped(
            one_line(f"Left to people, and so not counted: {listing(unlisted, most=most and _NAMES)}.")
        )
    over = [found for found in result.listings if found.over]
    for found in over[: most and 1]:
        savings = [(f"{entry.saving:,}", entry.asset) for entry in found.to_trim]
        title = wrapped(one_line(f"Trim first for {found.label}, by characters saved. {found.remedy(rules)}"))
        yield from _section(title, savings, most, ">")
    by_size = sorted(result.listings, key=lambda found: -found.other_characters)
    for found in by_size[: most and 1]:
        if loaded := [(f"{file.characters:,}", file.file, file.kind) for file in found.always_loaded]:
            yield from _section(
                f"Also always loaded by {one_line(found.label)}, in characters", loaded, most and _NAMES, ">"
            )


def _usage(result: Health, most: int | None) -> Iterator[str]:
    if result.logs is None:
        return
    never = set(result.never_called)
    rows = [(f"{use.characters:,}", use.name, use.asset) for use in result.usage if use.asset in never]
    yield from _section(wrapped(result.usage_summary), rows, most, ">")
    called = [
        (count(use.calls, "call"), use.name, f"last {use.last or 'undated'}")
        for use in result.usage
        if use.calls
    ]
    if called:
        yield from _section(f"Called, in {count(result.logs.files, 'log')}", called[::-1], most, ">")


def _weaknesses(result: Health, most: int | None, to_trim: Container[str]) -> Iterator[str]:
    """What is worth an edit. The rest is counted in one line, and listed with --all."""
    everything = most is None
    unsaid = [weak for weak in result.descriptions if weak.problem != "too-long" or weak.asset not in to_trim]
    descriptions = [weak for weak in unsaid if everything or not weak.minor]
    for problem, group in groupby(descriptions, lambda description: description.problem):
        weak = [(f"{description.asset}:{description.line}", description.message) for description in group]
        yield from _section(f"{problem}: {count(len(weak), 'description')}", weak, most)
    overlaps = [
        (f"{o.similarity:.2f}", listing([f"{a}:{line}" for a, line in zip(o.assets, o.lines, strict=True)]))
        for o in result.overlaps
        if everything or not o.minor
    ]
    if overlaps:
        yield from _section(f"{count(len(overlaps), 'pair')} of skills alike enough to merge", overlaps, most)
    unused = result.unreferenced if everything else result.likely_unused
    if unused:
        yield from _section(
            f"{count(len(unused), 'skill')} that nothing refers to", [(a,) for a in unused], most
        )

    def minor_names(problem: str) -> list[str]:
        return [_name(weak.asset) for weak in unsaid if weak.minor and weak.problem == problem]

    minor = {
        "missing, but in an archive": minor_names("missing"),
        "too-long, but not the first to trim": minor_names("too-long"),
        "no-trigger, but called by name or saying when in other words": minor_names("no-trigger"),
        "alike on purpose": ["/".join(map(_name, o.assets)) for o in result.overlaps if o.minor],
        "unreferenced, but a model or a person can pick them": [
            _name(a) for a in result.unreferenced if a not in unused
        ],
    }
    if not everything and any(minor.values()):
        yield from ("", "Probably not worth an edit (--all lists them)")
        for title, names in minor.items():
            if names:
                yield wrapped(
                    one_line(f"{len(names):,} {title}: {listing([*dict.fromkeys(names)], most=_NAMES)}"), "  "
                )


def _name(skill: str) -> str:
    return PurePosixPath(skill).parent.name or skill


def _section(title: str, rows: Sequence[Sequence[str]], most: int | None, align: str = "") -> Iterator[str]:
    yield from ("", title, *table(rows[:most], align, "  "))
    yield from _more(rows, most)


def _more(rows: Sized, most: int | None) -> Iterator[str]:
    if most is not None and len(rows) > most:
        yield f"  and {len(rows) - most:,} more; --all lists them"
