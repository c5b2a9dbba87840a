"""`trimtab scan`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from trimtab.api.inputs.rules import Rules, rules_for
from trimtab.api.scan import (
    Asset,
    Problem,
    Reference,
    Stack,
    as_listing,
    dot,
    find_with_copies,
    mermaid,
    scan,
    summarize,
)
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.options import leave_to_the_collector, pause_garbage_collection, shared_options
from trimtab_tui.cli.output import counting, emit, table, wrapped

_DRAWINGS = {"mermaid": mermaid, "dot": dot}
_SHOWN = 12
_PLURALS = {"registry": ("registry", "registries"), "instructions": ("instructions file", "")}


@click.command("scan")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option(
    "--asset", metavar="ASSET", help="Show the evidence for one asset, or draw only its neighbours."
)
@click.option("--all", "everything", is_flag=True, help="List every asset, finding and skipped path.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", *_DRAWINGS]),
    default="text",
    help="Print the graph instead.",
)
@shared_options
def scan_command(
    folder: Path, asset: str | None, everything: bool, style: str, as_json: bool, rules: Path | None
) -> None:
    """Find the assets of a stack, what refers to each, and their tiers.

    \b
    Examples:
      trimtab scan
      trimtab scan --asset verify
      trimtab scan --asset verify --format mermaid
      trimtab scan ../plugins --json
    """
    if as_json and (asset or style != "text"):
        raise click.UsageError("--json prints the whole scan. Leave out --asset and --format, or --json.")
    pause_garbage_collection()
    in_force = rules_for(folder, rules)
    with counting("Files read") as progress:
        stack = scan(folder, rules=in_force, progress=progress)
    leave_to_the_collector(stack)
    meant = () if asset is None else find_with_copies(stack, asset, root=folder)
    chosen = meant[0] if meant else None
    most = None if everything else _SHOWN
    if as_json:
        emit(leave_to_the_collector(as_listing(stack)), True, lambda _: ())
    elif style in _DRAWINGS:
        emit(stack, False, lambda _: [_DRAWINGS[style](stack, chosen)])
    elif chosen:
        emit(stack, False, lambda _: _evidence(stack, meant, in_force, most))
    else:
        # The summary lists the problems itself.
        listed = {f"{problem}." for problem in stack.problems}
        notes = tuple(note for note in stack.notes if note not in listed)
        emit(replace(stack, notes=notes), False, lambda _: overview_text(stack, in_force, most))


def overview_text(stack: Stack, rules: Rules, most: int | None = _SHOWN) -> Iterator[str]:
    """The summary of a scan, with at most `most` entries in each list."""
    summary = summarize(stack)
    kinds = listing([count(number, *_PLURALS.get(kind, (kind,))) for kind, number in summary.kinds])
    copies = len(stack.assets) - len(summary.ranked)
    copied = f" {count(copies, 'is a copy', 'are copies')} of another." if copies else ""
    yield wrapped(f"{count(len(stack.assets), 'asset')}: {kinds}.{copied}")
    dangling = (
        count(len(stack.dangling), "reference dangles", "references dangle")
        if stack.dangling
        else "Nothing dangles"
    )
    certain = count(summary.certain, "dependency is", "dependencies are")
    yield wrapped(f"{certain} certain and {summary.possible:,} possible. {dangling}.")
    if summary.unproven and most:
        unfound = count(len(summary.unproven), "name or path", "names or paths")
        yield wrapped(f"Not found, but maybe an example or kept elsewhere: {unfound}; --all lists them.")
    if files := list(dict.fromkeys(pointer.file for pointer in stack.pointers)):
        where = listing(files, most=most and 2)
        yield wrapped(one_line(f"Assets are also named in {where}, which counts toward no tier."))
    yield ""
    tiers = reversed(rules.tiers.items())
    yield from table(
        [(name, t.label, count(summary.tiers[name], "asset"), t.protocol) for name, t in tiers], "<<>", "  "
    )
    yield from _assets([stack.by_id[asset] for asset in summary.ranked], most)
    if summary.dangling:
        yield "\nDangling"
        for group in summary.dangling[:most]:
            hint = f" Did you mean {group[0].nearest}?" if group[0].nearest else ""
            yield from _finding(f"{group[0].written}: {group[0].reason}.{hint}", group, most)
        yield from _more(summary.dangling, most)
    if summary.unproven and not most:
        yield "\nNot found, but maybe an example or kept elsewhere"
        for group in summary.unproven:
            yield from _finding(group[0].written, group, most)
    if summary.problems:
        yield "\nWarnings"
        for alike in summary.problems[:most]:
            yield from _finding(f"{alike[0].message}.", alike, most)
        yield from _more(summary.problems, most)
    skipped = "these:" if stack.skipped else "nothing."
    yield f"\nRead {count(len(stack.digests), 'file')}, and skipped {skipped}"
    for reason, paths in summary.skipped:
        yield wrapped(one_line(f"{reason}: {listing(paths, most=most and 2)}"), "  ")


def _finding(text: str, places: Sequence[Reference | Problem], most: int | None) -> Iterator[str]:
    yield wrapped(one_line(text), "  ")
    also = f" and {count(len(places) - 1, 'more place')}" if most and len(places) > 1 else ""
    yield from (
        f"      {one_line(reference.file)}:{reference.line}{also}" for reference in places[: most and 1]
    )


def _assets(ranked: list[Asset], most: int | None) -> Iterator[str]:
    shown = [asset for asset in ranked[:most] if not most or asset.dependents or asset.possible_dependents]
    if not shown:
        yield "\nNo asset refers to another."
        return
    uses = Counter((asset.kind, asset.name) for asset in ranked)
    rows = [
        (
            f"{asset.tier}↑" if asset.raised else asset.tier,
            f"{len(asset.dependents):,}",
            f"+{len(asset.possible_dependents):,}" if asset.possible_dependents else "",
            asset.kind,
            (asset.name if uses[asset.kind, asset.name] == 1 else asset.id)
            + (f" (and {count(len(asset.copies), 'copy', 'copies')})" if asset.copies else ""),
        )
        for asset in shown
    ]
    yield ""
    yield from table([("Tier", "Dependents", "Possible", "Kind", "Asset"), *rows], "<>>", "  ")
    yield from _more(ranked, len(shown))
    if any(asset.raised for asset in shown):
        yield "  ↑ one tier higher, in doubt; --asset NAME shows why"


def _evidence(stack: Stack, meant: Sequence[Asset], rules: Rules, most: int | None) -> Iterator[str]:
    asset = meant[0]
    tier = rules.tiers[asset.tier]
    yield wrapped(one_line(f"{asset.name} ({asset.kind}) is {asset.tier} {tier.label}: {asset.tier_reason}."))
    yield wrapped(f"A change to it asks for: {tier.protocol}.")
    yield one_line(asset.id)
    for copy in stack.with_copies(asset.id)[1:]:
        yield one_line(f"{copy.id} is a copy, with {count(len(copy.dependents), 'dependent')}")
    # A name means all copies, and a path only its own.
    incoming = [reference for copy in meant for reference in stack.references_to(copy.id)]
    pointers = {(p.file, p.start): p for copy in meant for p in stack.pointers_to(copy.id)}
    sections = {
        "Certain references to it": [reference for reference in incoming if reference.certainty == "certain"],
        "Possible references to it": [
            reference for reference in incoming if reference.certainty == "possible"
        ],
        "Settings, hooks, locks and links, which count toward no tier": list(pointers.values()),
        "Mentions, which count for nothing": [m for copy in meant for m in stack.mentions_of(copy.id)],
        "Its own dangling references": [
            reference for reference in stack.dangling if reference.source == asset.id
        ],
    }
    for title, references in sections.items():
        if references:
            yield f"\n{title} ({len(references):,})"
            yield from (line for reference in references[:most] for line in _quoted(reference))
            yield from _more(references, most)
    if needed := [stack.by_id[target].name for target in stack.dependencies(asset.id)]:
        yield "\n" + wrapped(one_line(f"It depends on {listing(needed, most=most)}."))


def _quoted(reference: Reference) -> Iterator[str]:
    place = f"{reference.file}:{reference.line}" if reference.line else reference.file
    yield one_line(f"  {place}  {reference.form}: {reference.reason}")
    if reference.quote:
        yield wrapped(one_line(reference.quote), "    │ ")


def _more(items: Sequence[object], shown: int | None) -> Iterator[str]:
    if shown is not None and len(items) > shown:
        yield f"  … and {len(items) - shown:,} more; --all lists them"
