"""What is said about one asset, in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from trimtab.api.impact import Impact, Score, assess_impact, rules_behind, shown
from trimtab.api.inputs.rules import Rules
from trimtab.app_model.explanation import Explanation
from trimtab.app_model.stack import (
    Asset,
    Neighbour,
    Neighbourhood,
    Reference,
    StackIndex,
    scores_by_magnitude,
)
from trimtab.words import count, listing, one_line
from trimtab_tui import tones
from trimtab_tui.screens.stack.asset_list import tier_tones

_NAMES = 12
_NEIGHBOURS = 4
_POINTERS = 10
_FILES = 3
_CYCLES = 5
SIGNS = {"certain": ("─", tones.GOOD), "possible": ("?", tones.WARN), "dangling": ("✗", tones.BAD)}


class TriedChange(NamedTuple):
    """The change that a person is trying out."""

    magnitude: str
    direction: str
    source: str = ""

    def impact(self, stack_index: StackIndex, asset: Asset, rules: Rules) -> Impact:
        return assess_impact(
            stack_index.stack, asset, self.magnitude, rules, direction=self.direction, source=self.source
        )

    def ladder(self, asset: Asset, rules: Rules) -> dict[str, Score]:
        """The score of this change at each magnitude."""
        return scores_by_magnitude(asset, rules, direction=self.direction, source=self.source)


def title(around: Neighbourhood, rules: Rules) -> str:
    asset = around.asset
    doubt = ", raised in doubt" if asset.raised else ""
    used = count(len(asset.dependents), "dependent")
    return f"{around.name} · {used}{doubt} · {rules.tiers[asset.tier].label} ({asset.tier})"


def tier_line(around: Neighbourhood, rules: Rules) -> Text:
    tier = rules.tiers[around.asset.tier]
    label = tier.label, f"bold {tier_tones(rules)[around.asset.tier]}"
    return tones.text(("Tier    ", tones.HEADING), label, f": {tier.protocol}.")


def gate_tone(gate: str, rules: Rules) -> str:
    entry = rules.gates[gate]
    mildest = gate == next(iter(rules.gates))
    return (
        tones.BAD
        if entry.approval
        else tones.WARN
        if entry.stepwise
        else tones.GOOD
        if mildest
        else tones.ACCENT
    )


def impact_lines(
    ladder: dict[str, Score], what_if: TriedChange, rules: Rules, cite_key: str, width: int
) -> list[Text]:
    """The impact at every magnitude, and the arithmetic and gate of the chosen one."""
    steps = [
        tones.text(
            (f"●{name} ", tones.STRONG) if name == what_if.magnitude else (f"{name} ", tones.MUTED),
            (shown(score.effective_impact), gate_tone(score.gate, rules)),
        )
        for name, score in ladder.items()
    ]
    # Where not all fit on the line, those furthest from the chosen one go.
    at = list(ladder).index(what_if.magnitude)
    while len(steps) > 1 and Text("  ").join(steps).cell_len > width:
        steps, at = (steps[1:], at - 1) if at >= len(steps) / 2 else (steps[:-1], at)
    chosen = ladder[what_if.magnitude]
    gate, tone = rules.gates[chosen.gate], gate_tone(chosen.gate, rules)
    arithmetic = tones.text(("A change scores ", tones.MUTED), chosen.arithmetic)
    if chosen.unsourced:
        cite = (f"! {chosen.unsourced} needs a source: ", tones.WARN), (cite_key, tones.KEY)
        arithmetic = tones.text(chosen.arithmetic, "  ", *cite)
    return [
        Text("  ").join(steps),
        arithmetic,
        tones.text((gate.label.upper(), f"bold {tone}"), f": {gate.meaning}."),
    ]


def explanation(asset: Asset, impact: Impact, rules: Rules) -> Explanation:
    lines = (
        f"Its tier is {rules.tiers[asset.tier].label} ({asset.tier}): {asset.tier_reason}",
        "",
        "Impact = certain dependents × magnitude × direction",
        f"  {impact.score.arithmetic}",
        f"The gate is {impact.gate}: {impact.asks}.",
        *impact.score.notes,
        "",
        *(f"  {line}" for line in impact.record),
    )
    behind = (*rules.band_named("tiers", asset.tier).rules, *rules_behind(impact.score, rules))
    return Explanation(f"The tier and impact of {asset.name}", lines, behind)


def details(
    around: Neighbourhood, chosen: Neighbour | None, stack_index: StackIndex, tier: Text
) -> Iterator[str | Text]:
    """The evidence for the chosen neighbour, the asset's reach, and the evidence for the others."""
    if chosen:
        yield from _quotes(chosen.references, stack_index, None)
        yield ""
    elif around.asset.description:
        yield from (tones.text((one_line(around.asset.description), "italic")), "")
    yield tier
    if around.asset.raised:
        yield tones.text(("In doubt  ", tones.WARN), around.asset.tier_reason)
    for problem in around.problems:
        yield tones.text(
            ("Fault   ", tones.BAD), f"{problem.message} ({problem.file.rpartition('/')[2]}:{problem.line})"
        )
    for copy in stack_index.stack.with_copies(around.asset.id)[1:]:
        used = f", with {count(len(copy.dependents), 'dependent')}"
        yield tones.text(("Copy    ", tones.HEADING), one_line(copy.id), (used, tones.MUTED))
    yield from _reach(around, stack_index)
    if around.pointers:
        yield from ("", tones.text(("Settings, hooks, locks and links, which do not count", tones.HEADING)))
        yield from _quotes(around.pointers, stack_index, _POINTERS)
    also = "Also " if chosen else ""
    for title, side in (("used by", around.dependents), ("uses", around.dependencies)):
        yield from _side(
            f"{also}{title}".capitalize(),
            [neighbour for neighbour in side if neighbour is not chosen],
            stack_index,
        )


def quoted(reference: Reference) -> Text:
    """A reference's line, with the name marked."""
    line = tones.text(" ".join(reference.quote.split()))
    if reference.name:
        line.highlight_words([reference.name], f"bold {SIGNS.get(reference.certainty, ('', ''))[1]}")
    return line


def place(reference: Reference) -> str:
    return one_line(f"{reference.file}:{reference.line}" if reference.line else reference.file)


def ends(reference: Reference, stack_index: StackIndex) -> str:
    target = stack_index.names.get(reference.target, reference.written)
    return one_line(f"{stack_index.names.get(reference.source, reference.file)} → {target}")


def evidence(reference: Reference, stack_index: StackIndex) -> Iterator[Text]:
    """Where a reference stands, what the line says, and why it has its class."""
    yield tones.text((ends(reference, stack_index), tones.STRONG), "  ", (place(reference), tones.MUTED))
    if reference.quote:
        yield tones.text("  ", quoted(reference))
    nearest = f" Did you mean {reference.nearest}?" if reference.nearest else ""
    why = f" ({reference.form}): {reference.reason.rstrip('.')}.{nearest}"
    yield tones.text("  ", (reference.certainty, SIGNS[reference.certainty][1]), (one_line(why), tones.MUTED))
    if reference.warning not in ("", reference.reason):
        yield tones.text((f"  ! {reference.warning}", tones.WARN))


def _quotes(references: Sequence[Reference], stack_index: StackIndex, most: int | None) -> Iterator[Text]:
    for reference in references[:most]:
        yield from evidence(reference, stack_index)
    if most is not None and len(references) > most:
        yield tones.text((f"  and {count(len(references) - most, 'more line')}", tones.MUTED))


def _side(title: str, neighbours: Sequence[Neighbour], stack_index: StackIndex) -> Iterator[str | Text]:
    if neighbours:
        yield from ("", tones.text((title, tones.HEADING)))
    for neighbour in neighbours[:_NEIGHBOURS]:
        yield from _quotes(neighbour.references, stack_index, 1)
    if len(neighbours) > _NEIGHBOURS:
        yield tones.text(
            (f"and {len(neighbours) - _NEIGHBOURS:,} more; walk the drawing to see each", tones.MUTED)
        )


def _reach(around: Neighbourhood, stack_index: StackIndex) -> Iterator[Text]:
    def names(ids: Iterable[str]) -> list[str]:
        return [one_line(stack_index.names[asset_id]) for asset_id in ids]

    reach = "no asset depends on it indirectly"
    if around.indirect:
        further = listing(names(around.indirect), most=_NAMES)
        reach = f"{len(around.indirect):,} more through its dependents: {further}"
    yield tones.text(("Reach   ", tones.HEADING), reach)
    if not around.cycles:
        yield tones.text(("Cycles  ", tones.HEADING), "none")
    for cycle in around.cycles[:_CYCLES]:
        yield tones.text(("Cycle   ", tones.HEADING), " → ".join(names((*cycle, cycle[0]))))
    if len(around.cycles) > _CYCLES:
        yield tones.text((f"        and {count(len(around.cycles) - _CYCLES, 'longer cycle')}", tones.MUTED))
    if around.mentions:
        files = list(dict.fromkeys(one_line(mention.file) for mention in around.mentions))
        yield tones.text(
            ("Named   ", tones.HEADING), f"in {listing(files, most=_FILES)}, which does not count"
        )
