"""Propose a change, and see its arithmetic, gate, protocol and reach while choosing."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.api.inputs.rules import Rules
from trimtab.api.plan import Proposal, cost_of, make_plan
from trimtab.app_model.intended_changes import AT_ONCE_KINDS, PACES
from trimtab.app_model.plan import asset_choices, impact_view, is_cosmetic
from trimtab.errors import InputError
from trimtab.words import count, listing
from trimtab_tui import tones
from trimtab_tui.dialogs.change_fields import direction_field, source_field
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens.plan.text import gate_tone

if TYPE_CHECKING:
    from trimtab.change.plan.model import ChangeKind
    from trimtab.stack.model import Stack

_KINDS: "dict[str, tuple[ChangeKind, str]]" = {
    "edit": ("change", "Change what it says or does. You make the edit."),
    "rename": ("rename", "Give it a new name. Trimtab moves every reference."),
    "merge": ("replace", "Retire it in favour of an asset that exists already."),
    "split": ("split", "Divide it into new assets, which you write."),
    "remove": ("remove", "Retire it, with nothing in its place."),
    "move": ("move", "Put it in another folder. Links, manifests and namespaces follow."),
    "text": ("replace-text", "Replace a model's or a tool's name in every asset."),
}
_SUCCESSOR_FIELDS = {
    "rename": "name",
    "replace": "into",
    "split": "parts",
    "move": "folder",
    "replace-text": "new",
}
_NAMED = 6


def proposal_form(
    root: Path, stack: "Stack", rules: Rules, others: Sequence[Proposal], start: Proposal
) -> Form[Proposal]:
    """The form for one more change of a plan that has `others` already."""
    called = asset_choices(stack)
    assets = [called[a.id] for a in sorted(stack.assets, key=lambda asset: -len(asset.dependents))]
    typed = ", ".join(start.successors)

    def kind_is(*words: str) -> Callable[[Values], bool]:
        return lambda values: values["kind"] in words

    def has_direction(values: Values) -> bool:
        return values["kind"] != "edit" or not is_cosmetic(values["magnitude"], rules)

    def about_magnitude(values: Values) -> str:
        magnitude = rules.magnitudes[values["magnitude"]]
        return magnitude.meaning.capitalize() + (f": {magnitude.example}." if magnitude.example else "")

    def submit(values: Values) -> Proposal:
        proposal = _proposal(values, has_direction(values))
        if not proposal.asset:
            raise InputError("it needs the word to replace", place="old", remedy="Fill this in.")
        if (place := _SUCCESSOR_FIELDS.get(proposal.kind)) and not proposal.successors:
            raise InputError("it needs a successor", place=place, remedy="Fill this in.")
        make_plan(root, stack, [*others, proposal], rules)
        return proposal

    fields = [
        Field(
            "asset",
            "Asset",
            called.get(start.asset, start.asset) or assets[0],
            "Type to find one.",
            assets,
            True,
            lambda values: values["kind"] != "text",
        ),
        Field("old", "Old word", "", "As the assets spell it. Only whole words count.", when=kind_is("text")),
        Field(
            "kind",
            "What",
            next(word for word, (kind, _) in _KINDS.items() if kind == start.kind),
            lambda values: _KINDS[values["kind"]][1],
            list(_KINDS),
        ),
        Field(
            "magnitude",
            "How much",
            start.magnitude or rules.plans.migration_magnitude,
            about_magnitude,
            list(rules.magnitudes),
            when=kind_is("edit"),
        ),
        Field("name", "New name", typed, "As its host will call it.", when=kind_is("rename")),
        Field("into", "Into", typed, "The asset that takes over.", assets, True, kind_is("merge")),
        Field("parts", "Parts", typed, "Two or more new names, with commas between.", when=kind_is("split")),
        Field("folder", "Folder", typed, "Its new parent folder, from the root.", when=kind_is("move")),
        Field("new", "New word", "", "What takes its place.", when=kind_is("text")),
        direction_field(rules, start.direction)._replace(when=has_direction),
        source_field(start.source)._replace(when=has_direction),
        Field(
            "pace",
            "When",
            PACES[start.at_once],
            "At once is one session with no notice, for a team that owns every caller.",
            PACES,
            when=lambda values: _KINDS[values["kind"]][0] in AT_ONCE_KINDS,
        ),
    ]
    return Form(
        "Propose a change",
        fields,
        submit,
        preview=lambda values: _preview(stack, _proposal(values, has_direction(values)), rules),
        start="kind" if start.asset else "asset",
    )


def _proposal(values: Values, directed: bool) -> Proposal:
    kind = _KINDS[values["kind"]][0]
    typed = values.get(_SUCCESSOR_FIELDS.get(kind, ""), "")
    return Proposal(
        kind,
        values["old" if kind == "replace-text" else "asset"],
        values["magnitude"] if kind == "change" else "",
        tuple(name.strip() for name in (typed.split(",") if kind == "split" else [typed]) if name.strip()),
        values["direction"] if directed else "",
        values["source"] if directed else "",
        kind in AT_ONCE_KINDS and values["pace"] == PACES[-1],
    )


def _preview(stack: "Stack", proposal: Proposal, rules: Rules) -> Iterator[str | Text]:
    if proposal.kind == "replace-text":
        yield ""
        yield "Each asset that has the word is one step, leaves first. You see every line before it changes."
        yield "At once, it is one session and takes an approval." if proposal.at_once else ""
        return
    seen = impact_view(stack, proposal, rules)
    impact, tone = seen.impact, gate_tone(seen.impact.gate, rules)

    def line(label: str, words: str) -> Text:
        return tones.text((f"{label}: ", tones.STRONG), words)

    yield ""
    yield tones.text((impact.score.arithmetic, tones.STRONG), "  ", (impact.gate.upper(), f"bold {tone}"))
    if impact.score.unsourced:
        yield tones.text((f"! Without a source, {impact.score.unsourced} gives no discount.", tones.WARN))
    yield tones.text((seen.nearness, tones.MUTED))
    yield line("The gate asks", impact.asks)
    yield line(f"{rules.tiers[impact.tier].label} ({impact.tier})", impact.protocol)
    beyond = {"indirect": impact.indirect_dependents, "possible": impact.possible_dependents}
    more = " and ".join(f"{len(ids):,} {word}" for word, ids in beyond.items() if ids)
    yield line(
        "Reaches", (listing(seen.direct, most=_NAMED) or "no other asset") + (more and f" (also {more})")
    )
    yield line("Frozen", ", ".join(seen.frozen))
    yield line("Free", ", ".join(seen.free))
    if proposal.successors or proposal.kind in ("change", "remove"):
        cost = cost_of(stack, [proposal], rules)
        yield line("Takes", count(cost.sessions, "session") + (" and an approval" if cost.approval else ""))
