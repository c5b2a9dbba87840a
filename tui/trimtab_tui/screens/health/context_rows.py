"""The rows of the Budget section that tell what every conversation loads, and what was called."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from trimtab.api.health import Health
from trimtab.api.inputs.rules import Rules
from trimtab.app_model.health import AssetUsage, HealthFindings, Listing, ListingEntry, LoadedFile
from trimtab.words import count, one_line
from trimtab_tui import tones
from trimtab_tui.screens.health.sections import HealthRow, gauge, heading

_LONGEST_NAME = 34
_ROWS = 5
_LOADED = {
    "instructions": "instructions file",
    "import": "imported file",
    "rule": "rule",
    "agent": "subagent",
}


def listing_rows(found: HealthFindings, rules: Rules, usage_key: str) -> Iterator[HealthRow]:
    """Every listing; then what to trim and what else is loaded, for the fullest and the heaviest."""
    listings, by_key = found.health.listings, {f.key: f for f in (*found.minor, *found.findings)}
    if not listings:
        return
    width = min(_LONGEST_NAME, max(len(listing.label) for listing in listings))
    full = max(1.0, listings[0].characters / listings[0].budget)
    yield heading("Listings against their hosts' budgets", len(listings))
    for listing in listings:
        tone, share = tones.BAD if listing.over else tones.GOOD, listing.characters / listing.budget
        line = tones.text(
            tones.cell(listing.label, width),
            tones.cell(f"{share:.0%}", 6, right=True),
            " ",
            gauge(share, [1], full, tone),
            (f" {tones.SIGNS[tone]} {'over' if listing.over else 'fits'}", tone),
        )
        keys = (f"health.listings.{listing.host}.budget",)
        about = partial(_about_listing, listing, rules)
        yield HealthRow(line, about, by_key.get(listing.key), keys, key=listing.key)
    if found.health.logs is None:
        hint = tones.text((usage_key, tones.KEY), (" finds what was never called, in your logs", tones.MUTED))
        yield HealthRow(hint)
    fullest, heaviest = listings[0], max(listings, key=lambda listing: listing.other_characters)
    if entries := fullest.to_trim[: max(_ROWS, len(fullest.needed_trims(rules)))]:
        yield heading(f"Trim first for {one_line(fullest.label)}: characters saved", len(entries))
    for entry in entries:
        finding = by_key.get(f"description:{entry.asset}:too-long")
        about = partial(_about_entry, entry, rules)
        line, key = _sized(entry.saving, entry.name), f"trim:{entry.asset}"
        yield HealthRow(line, about, finding, ("health.descriptions.lines",), key=key, file=entry.asset)
    if loaded := heaviest.always_loaded:
        yield heading(f"Also always loaded by {one_line(heaviest.label)}: characters", len(loaded))
    for file in loaded:
        line, key = _sized(file.characters, file.file), f"loaded:{file.file}"
        yield HealthRow(line, partial(_about_file, file), key=key, file=file.file)


def cost(health: Health) -> Iterator[str | Text]:
    """The fullest listing and what its host loads beside it, with the method's estimate."""
    for fullest in health.listings[:1]:
        yield tones.text((one_line(fullest.label), tones.STRONG), (", in characters", tones.MUTED))
        share = f"{fullest.characters / fullest.budget:.0%} of its budget"
        listed = _sized(fullest.characters, "the listing, ")
        yield listed + tones.text((share, tones.BAD if fullest.over else tones.GOOD))
        for kind, label in _LOADED.items():
            if sizes := [file.characters for file in fullest.always_loaded if file.kind == kind]:
                yield _sized(sum(sizes), count(len(sizes), label))
        yield ""
    yield tones.text((health.cost, tones.MUTED))


def usage_rows(found: HealthFindings) -> Iterator[HealthRow]:
    health, by_key = found.health, {finding.key: finding for finding in found.findings}
    if health.logs is None:
        return
    yield heading(f"Calls {health.logs.period}, and characters", len(health.usage))
    for use in health.usage:
        key = f"unused:{use.asset}"
        finding = by_key.get(key) or by_key.get(f"unused:plugin:{use.name.partition(':')[0]}")
        line = tones.text(
            tones.cell(count(use.calls, "call") if use.calls else "never", 11, right=True),
            tones.cell(f"{use.characters:,}", 7, tones.MUTED, right=True),
            f"  {one_line(use.name)}",
            (f"  last {use.last}" if use.last else "", tones.MUTED),
        )
        yield HealthRow(line, partial(_about_use, use, health), finding, key=key)


def note_rows(health: Health) -> Iterator[HealthRow]:
    if health.notes:
        yield heading("Not counted, or not judged", len(health.notes))
    for note in map(one_line, health.notes):
        yield HealthRow(tones.text(("· ", tones.MUTED), note), partial(list, [note]), key=note)


def _sized(number: int, name: str) -> Text:
    return tones.text(tones.cell(f"{number:,}", 7, right=True), f"  {one_line(name)}")


def _about_listing(listing: Listing, rules: Rules) -> Iterator[str | Text]:
    yield tones.text((one_line(listing.label), tones.STRONG))
    hidden = (
        f" It leaves out {len(listing.unlisted):,} that the model cannot call." if listing.unlisted else ""
    )
    yield f"{count(listing.entries, 'entry has', 'entries have')} {listing.fill}.{hidden}"
    if listing.over:
        yield f"Past its budget, {rules.health.listings[listing.host].past_it}."
        yield tones.text((listing.remedy(rules), tones.ACCENT))
    if listing.budget_from:
        yield f"The budget is set by {one_line(listing.budget_from)}."
    if listing.always_loaded:
        yield f"Instructions and subagents add {count(listing.other_characters, 'character')} beside it."


def _about_entry(entry: ListingEntry, rules: Rules) -> Iterator[str | Text]:
    yield tones.text((one_line(entry.name), tones.STRONG), (f"  {one_line(entry.asset)}", tones.MUTED))
    cut = " The host cuts its text short already." if entry.cut else ""
    yield f"Its entry has {count(entry.characters, 'character')}.{cut}"
    length = rules.health.descriptions.longest
    yield tones.text((f"A description of {length:,} would save {entry.saving:,}.", tones.ACCENT))


def _about_file(file: LoadedFile) -> Iterator[str | Text]:
    yield tones.text((one_line(file.file), tones.STRONG), (f"  {file.kind}", tones.MUTED))
    what = "Its name and description add" if file.kind == "agent" else "It adds"
    yield f"{what} {count(file.characters, 'character')} to every conversation, outside the listing's budget."


def _about_use(use: AssetUsage, health: Health) -> Iterator[str | Text]:
    yield tones.text((one_line(use.name), tones.STRONG), (f"  {one_line(use.asset)}", tones.MUTED))
    elsewhere = f", and {use.calls_elsewhere:,} of its name in other folders" if use.calls_elsewhere else ""
    yield f"{count(use.calls, 'call')}{elsewhere}. It adds {count(use.characters, 'character')}."
    yield tones.text((health.usage_summary, tones.MUTED))
