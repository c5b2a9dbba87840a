"""The rows of the Health screen's three sections, and what is said about each."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from rich.text import Text

from trimtab.api.align import Alignment
from trimtab.api.health import Health
from trimtab.api.inputs.rules import Rules
from trimtab.app_model.explanation import Explanation
from trimtab.app_model.health import Finding, Group, HealthFindings, alignment_finding
from trimtab.app_model.stack import Stack
from trimtab.errors import InputError
from trimtab.words import count, one_line
from trimtab_tui import tones

_KINDS = {
    "budget": ("Over budget", tones.BAD),
    "dangling": ("Dangling references", tones.BAD),
    "fault": ("Faults", tones.BAD),
    "alignment": ("Alignment", tones.WARN),
    "unused": ("Never called", tones.WARN),
    "overlap": ("Alike enough to merge", tones.WARN),
    "description": ("Descriptions", tones.WARN),
    "unreferenced": ("Unreferenced", tones.MUTED),
}
_GAUGE = 16
_ASSETS = 20
_LONGEST_NAME = 28


class HealthRow(NamedTuple):
    """A line of the list. One without a `detail` is a heading."""

    line: Text
    detail: Callable[[], Iterable[str | Text]] | None = None
    finding: Finding | None = None
    rules: tuple[str, ...] = ()
    alignment: str = ""
    """The name of the stored alignment that it shows."""
    key: str = ""
    """What keeps the cursor on it when the list changes."""
    trigger: str = ""
    file: str = ""
    """What to edit, where the row is no finding."""

    @property
    def place(self) -> tuple[str, int]:
        return (self.finding.file, self.finding.line) if self.finding else (self.file, 0)

    @property
    def starts_alignment(self) -> bool:
        return bool(self.trigger) or (self.finding is not None and self.finding.kind == "alignment")

    def explanation(self, rules: Rules) -> Explanation:
        title, *lines = [str(line) for line in self.detail()] if self.detail else [self.line.plain]
        return Explanation("Why", (title, *lines), tuple(rules.rule(key) for key in self.rules))


def status_tone(status: str, rules: Rules) -> str:
    return tones.grade(list(rules.registry).index(status), len(rules.registry))


def headline(health: Health, rules: Rules) -> list[str | Text]:
    tone = status_tone(health.status, rules)
    status = f"{tones.SIGNS[tone]} {rules.registry[health.status].label.upper()}"
    if overflow := health.overflow(rules):
        over = f"{tones.SIGNS[tones.BAD]} {rules.health.over_label.upper()}"
        return [
            tones.text((over, f"bold {tones.BAD}"), "  ", one_line(overflow)),
            tones.text("By the method's count: ", (status, tone), "  ", health.summary),
        ]
    fullest = [f"The listing of {one_line(host.label)} has {host.fill}." for host in health.listings[:1]]
    return [tones.text((status, f"bold {tone}"), "  ", health.summary), *fullest]


def finding_rows(found: Sequence[Finding], minor: Sequence[Finding]) -> Iterator[HealthRow]:
    for kind, group in groupby(found, lambda finding: finding.kind):
        members = list(group)
        title, tone = _KINDS[kind]
        head, places = heading(title, len(members)), sum(member.occurrences for member in members)
        if places > len(members):
            head.line.append(f", in {count(places, 'place')}", tones.MUTED)
        yield head
        yield from (_finding_row(finding, tone) for finding in members)
    if minor:
        yield heading("Probably not worth an edit", len(minor))
    yield from (_finding_row(finding, tones.MUTED) for finding in minor)


def _finding_row(finding: Finding, tone: str) -> HealthRow:
    line = tones.text((f"{tones.SIGNS.get(tone, '·')} ", tone), one_line(finding.title))
    about = partial(_about_finding, finding)
    return HealthRow(line, about, finding, finding.rules, finding.alignment, finding.key)


def budget_rows(health_findings: HealthFindings, rules: Rules) -> Iterator[HealthRow]:
    groups = health_findings.health.groups
    over = {finding.key: finding for finding in (*health_findings.findings, *health_findings.minor)}
    width = min(_LONGEST_NAME, max((len(group.name) for group in groups), default=0))
    bounds = [band.bound for band in rules.registry.values() if band.bound is not None]
    full = max([1, *bounds, *(group.listed for group in groups)])
    if groups:
        yield heading("The method's count of skills that load together", len(groups))
    for group in groups:
        tone = status_tone(group.status, rules)
        line = tones.text(
            tones.cell(group.name, width),
            tones.cell(f"{group.listed:,}", 6, right=True),
            " ",
            gauge(group.listed, bounds, full, tone),
            (f" {tones.SIGNS[tone]} {rules.registry[group.status].label}", tone),
        )
        keys = (*(r.key for r in rules.band_named("registry", group.status).rules), "health.tokens_per_skill")
        key = f"budget:{group.folder}"
        yield HealthRow(line, partial(_about_group, group, rules), over.get(key), keys, key=key)


def ecosystem_rows(
    health_findings: HealthFindings,
    log: Mapping[str, Alignment],
    damaged: Mapping[str, InputError],
    rules: Rules,
    align_key: str,
) -> Iterator[HealthRow]:
    health = health_findings.health
    due = next(
        (
            finding
            for finding in health_findings.findings
            if finding.kind == "alignment" and not finding.alignment
        ),
        None,
    )
    yield heading("Responses to the ecosystem", len(log))
    tone = tones.WARN if health.alignment_due else tones.GOOD
    start = tones.text(
        (align_key, tones.KEY), " starts one, in five steps: signal, concern, assets, plan, record."
    )
    reminder = tones.text((f"{tones.SIGNS[tone]} ", tone), health.reminder)
    yield HealthRow(
        reminder, lambda: [health.reminder, "", start], due, rules=("alignment.due_after_days",), key="due"
    )
    for name, error in damaged.items():
        yield HealthRow(
            tones.text((f"✗ {name} cannot be read", tones.BAD)), partial(list, [str(error)]), key=name
        )
    for name, alignment in sorted(log.items(), key=lambda item: item[1].date, reverse=True):
        sign = ("! ", tones.WARN) if alignment.is_open else ("✓ ", tones.GOOD)
        line = tones.text(
            sign,
            f"{alignment.date}  {one_line(alignment.title(rules))}  ",
            (one_line(alignment.response), tones.MUTED),
        )
        finding = alignment_finding(name, alignment, rules) if alignment.is_open else None
        yield HealthRow(line, partial(_about_alignment, alignment, rules), finding, alignment=name, key=name)
    yield heading("What we watch", len(rules.alignment.pillars))
    for name, pillar in rules.alignment.pillars.items():
        sources = one_line(", ".join(pillar.sources)) or "no sources yet"
        line = tones.text(tones.cell(pillar.label, 20), " ", (sources, tones.MUTED))
        yield HealthRow(
            line, partial(_about_pillar, name, rules), rules=(f"alignment.pillars.{name}.sources",), key=name
        )
    yield heading("What calls for a response", len(rules.alignment.triggers))
    for name, trigger in rules.alignment.triggers.items():
        line = tones.text(tones.cell(trigger.priority, 7, tones.MUTED), one_line(trigger.label))
        about = [trigger.label, f"Review {trigger.review}.", f"Its plan is {trigger.direction}.", "", start]
        yield HealthRow(
            line,
            partial(list, about),
            rules=(f"alignment.triggers.{name}.direction",),
            key=f"trigger:{name}",
            trigger=name,
        )


def concerned(finding: Finding, stack: Stack, rules: Rules) -> Iterator[str | Text]:
    """The assets of a finding, with how much hangs on each."""
    assets = [stack.by_id[asset] for asset in finding.assets if asset in stack.by_id]
    if assets:
        yield tones.text(("It concerns", tones.HEADING))
    for asset in assets[:_ASSETS]:
        tier = f"{rules.tiers[asset.tier].label}, {asset.tier}"
        used = f"  {asset.kind}, used by {len(asset.dependents):,} ({tier})"
        yield tones.text(f"  {one_line(asset.name)}", (used, tones.MUTED))
    if len(assets) > _ASSETS:
        yield tones.text((f"  and {len(assets) - _ASSETS:,} more", tones.MUTED))


def heading(title: str, number: int) -> HealthRow:
    return HealthRow(tones.text((title, tones.HEADING), (f" · {number:,}", tones.MUTED)))


def gauge(amount: float, bounds: Sequence[float], full: float, tone: str) -> Text:
    """A bar, on a track with a tick where each band begins."""
    bar = tones.bar(amount / full, _GAUGE).rstrip()
    ticks = {min(_GAUGE - 1, int(bound / full * _GAUGE)) for bound in bounds}
    track = "".join("┊" if at in ticks else "·" for at in range(len(bar), _GAUGE))
    return tones.text((bar, tone), (track, tones.MUTED))


def _about_finding(finding: Finding) -> Iterator[str | Text]:
    yield tones.text((one_line(finding.title), tones.STRONG))
    if finding.file:
        yield tones.text((one_line(finding.place), tones.MUTED))
    yield from (tones.text((f"  {line}", "italic")) for line in finding.evidence.splitlines())
    yield tones.text((finding.remedy, tones.ACCENT))


def _about_group(group: Group, rules: Rules) -> Iterator[str | Text]:
    low, high = rules.health.tokens_per_skill
    yield tones.text(
        (one_line(group.name), tones.STRONG),
        (f"  {one_line(group.folder)}" if group.folder != group.name else "", tones.MUTED),
    )
    cost = f"{group.tokens[0]:,} to {group.tokens[1]:,} tokens"
    yield f"{count(group.skills, 'skill')} × {low} to {high} tokens = {cost}."
    yield f"Their names, descriptions and paths have {count(group.characters, 'character')}."
    if group.listed < group.skills:
        yield f"The model can call {group.listed:,} of them, and those give the status."
    for name, band in rules.registry.items():
        here = name == group.status
        advice = f": {band.advice}" if band.advice else ""
        words = f"{band.label} ({rules.band_named('registry', name).span}){advice}"
        yield tones.text(
            (f"{'●' if here else '○'} {words}", status_tone(name, rules) if here else tones.MUTED)
        )


def _about_alignment(alignment: Alignment, rules: Rules) -> Iterator[str | Text]:
    by = f", by {alignment.by}" if alignment.by else ""
    yield tones.text((one_line(alignment.title(rules)), tones.STRONG))
    yield tones.text((f"{alignment.date}, {alignment.trigger}{by}", tones.MUTED))
    yield f"Source: {alignment.source}"
    yield f"Response: {alignment.response}"
    yield from (f"  {one_line(asset)}" for asset in alignment.assets)


def _about_pillar(name: str, rules: Rules) -> Iterator[str | Text]:
    pillar = rules.alignment.pillars[name]
    yield tones.text((pillar.label, tones.STRONG))
    yield from (f"Watch {pillar.watch}.", f"It has drifted when {pillar.drift}.")
    yield from (tones.text((f"  {source}", tones.ACCENT)) for source in pillar.sources)
    if not pillar.sources:
        yield "To list yours, put this line at the top of .trimtab/rules.toml:"
        yield tones.text((f'  alignment.pillars.{name}.sources = ["https://..."]', tones.ACCENT))
