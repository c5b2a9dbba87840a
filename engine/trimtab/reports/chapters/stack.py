"""A stack's tiers, and its health with the findings."""

from collections.abc import Iterator, Sequence

from trimtab.change.impact import names
from trimtab.reports.chapters.impact import impact_blocks
from trimtab.reports.document import (
    Aside,
    Block,
    Chapter,
    Chart,
    Folded,
    Heading,
    Verdict,
    grade,
    listed,
    rest,
    table,
)
from trimtab.reports.tracks import Mark, TrackScale
from trimtab.rules import Rules
from trimtab.stack.health.descriptions import not_judged_note
from trimtab.stack.health.findings import Finding
from trimtab.stack.health.summary import Health
from trimtab.stack.model import Stack
from trimtab.stack.summary import summarize
from trimtab.words import count, listing


def stack_chapter(stack: Stack, rules: Rules) -> Chapter:
    summary, most = summarize(stack), rules.reports.rows
    needed = [stack.by_id[asset_id] for asset_id in summary.ranked if stack.by_id[asset_id].dependents]
    kinds = listing([count(n, *_noun(kind)) for kind, n in summary.kinds])
    tiers = [
        (f"{name} {tier.label}", f"{summary.tiers[name]:,}", tier.protocol)
        for name, tier in reversed(rules.tiers.items())
    ]
    blocks: list[Block] = [
        f"{count(len(stack.assets), 'asset')}: {kinds}. The more refer to one, the higher its tier.",
        table(("Tier", "Assets", "What a change asks for"), tiers, "<>"),
    ]
    answer = f"{count(len(stack.assets), 'asset')}, and none depends on another."
    if shown := needed[:most]:
        first, scale = (
            shown[0],
            TrackScale([0, *(len(a.dependents) + len(a.possible_dependents) for a in shown)]),
        )
        answer = (
            f"{count(len(stack.assets), 'asset')}. The most depended on is {first.name} ({first.tier}), "
            f"with {count(len(first.dependents), 'dependent')}."
        )
        rows, tracks = [], []
        for asset, name in zip(shown, names(stack, [asset.id for asset in shown]), strict=True):
            certain, possible = len(asset.dependents), len(asset.possible_dependents)
            tier = asset.tier + (" (in doubt)" if asset.raised else "")
            rows.append((name, asset.kind, tier, f"{certain:,}", f"{possible:,}" if possible else ""))
            doubt = [Mark("bar", scale(certain), scale(certain + possible), alarm=True)] if possible else []
            tracks.append((*doubt, Mark("bar", 0, scale(certain))))
        chart = table(("Asset", "Kind", "Tier", "Dependents", "Possible"), rows, "<<<>>")
        blocks += [Heading("Most depended on"), Chart(chart, tuple(tracks), len(chart.header))]
        blocks += rest(
            len(needed), most, "asset with dependents", "assets with dependents", see="trimtab scan"
        )
        blocks += impact_blocks(first.id, first.name, stack, most, planned={})
    if stack.dangling:
        answer += f" {count(len(stack.dangling), 'reference dangles', 'references dangle')}."
    return Chapter("Stack", tuple(blocks), Verdict(answer))


def _noun(kind: str) -> tuple[str, str]:
    return {"registry": ("registry", "registries"), "instructions": ("instructions file", "")}.get(
        kind, (kind, "")
    )


def health_chapter(health: Health, findings: Sequence[Finding], rules: Rules) -> Chapter:
    label, tone = rules.registry[health.status].label, grade(health.status, rules.registry)
    found = f"{count(len(findings), 'finding')}, led by: {findings[0].title}." if findings else "No findings."
    blocks = (*_listings(health, rules), *_overhead(health, rules), *_findings(findings, rules))
    if health.overflow(rules) and not rules.registry[health.status].full:
        label, tone = rules.health.over_label, grade(list(rules.registry)[-1], rules.registry)
    return Chapter("Health", blocks, Verdict(f"{health.summary} {found}", label, tone))


def _listings(health: Health, rules: Rules) -> Iterator[Block]:
    if not health.listings:
        return
    fullest = health.listings[0]
    if fullest.over:
        yield f"{health.overflow(rules)} {fullest.remedy(rules)}"
    rows = [
        (
            found.label,
            *(f"{n:,}" for n in (found.entries, found.characters, found.budget, found.other_characters)),
            "over" if found.over else "fits",
        )
        for found in health.listings
    ]
    header = ("Listing", "Entries", "Characters", "Budget", "Also always loaded", "Status")
    yield from listed(header, rows, rules.reports.rows, "<>>>>")
    if fullest.over and fullest.to_trim:
        savings = [(entry.name, f"{entry.characters:,}", f"{entry.saving:,}") for entry in fullest.to_trim]
        yield from listed(("Trim first", "Characters", "Would save"), savings, rules.reports.rows, "<>>")
    if health.not_judged:
        yield Aside(not_judged_note(len(health.not_judged)))


def _overhead(health: Health, rules: Rules) -> Iterator[Block]:
    yield f"{health.summary} {health.cost}" if health.skills else health.summary
    if len(health.groups) > 1:
        rows = [
            (
                group.name,
                f"{group.skills:,}",
                "{:,}–{:,}".format(*group.tokens),
                rules.registry[group.status].label,
            )
            for group in health.groups
        ]
        yield from listed(("Loaded together", "Skills", "Tokens", "Status"), rows, rules.reports.rows, "<>>")
    if health.last_alignment:
        yield Aside(
            f"Last alignment: {health.last_alignment}. The next falls due on {health.alignment_due_on}."
        )


def _findings(findings: Sequence[Finding], rules: Rules) -> Iterator[Block]:
    if findings:
        yield Heading("Findings, the worst first")
        rows = [(finding.title, finding.place, finding.remedy) for finding in findings]
        header, most, longest = (
            ("Finding", "Where", "What to do"),
            rules.reports.rows,
            rules.reports.long_rows,
        )
        yield table(header, rows[:most])
        if later := rows[most:longest]:
            yield Folded(count(len(later), "more finding"), (table(header, later),))
        yield from rest(len(rows), max(most, longest), "finding", see="the Health screen")
