"""The Stack screen's dialogs that change nothing."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.text import Text

from trimtab.api.inputs.rules import Rules
from trimtab.app_model.stack import Asset, Reference, Stack, StackIndex
from trimtab.words import count, listing, one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.change_fields import direction_field, magnitude_field, source_field
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Form, Values
from trimtab_tui.dialogs.message import Message
from trimtab_tui.screens.stack import facts
from trimtab_tui.shell.part import Part

_RECORD_WIDTH = 140


def impact_form(
    stack_index: StackIndex, asset: Asset, what_if: facts.TriedChange, rules: Rules
) -> Form[facts.TriedChange]:
    """Choose a change, and watch its record."""

    def chosen(values: Values) -> facts.TriedChange:
        return facts.TriedChange(values["magnitude"], values["direction"], values["source"])

    def preview(values: Values) -> list[str | Text]:
        impact = chosen(values).impact(stack_index, asset, rules)
        record = [tones.text(line) for line in impact.record]
        for line in record:
            line.truncate(_RECORD_WIDTH, overflow="ellipsis")
        asks = tones.text(
            (f"{rules.gates[impact.gate].label}: {impact.asks}.", facts.gate_tone(impact.gate, rules))
        )
        unsourced = f"! Without a source, {impact.score.unsourced} is scored as {impact.direction}."
        return [
            "",
            *record,
            "",
            asks,
            *([tones.text((unsourced, tones.WARN))] if impact.score.unsourced else []),
        ]

    fields = [
        magnitude_field(rules, what_if.magnitude),
        direction_field(rules, what_if.direction),
        source_field(what_if.source),
    ]
    return Form(f"The impact of changing {stack_index.names[asset.id]}", fields, chosen, preview=preview)


def which_lines(
    part: Part,
    title: str,
    references: Sequence[Reference],
    then: Callable[[Sequence[Reference]], object],
    *,
    offer_all: bool = False,
) -> None:
    """Go on with some of the references, asking which only if they stand on several lines."""
    lines: dict[str, list[Reference]] = {}
    for reference in references:
        lines.setdefault(facts.place(reference), []).append(reference)
    if len(lines) == 1:
        then(references)
        return
    options: list[Option[Sequence[Reference]]] = (
        [Option(references, f"All {len(lines):,} lines")] if offer_all else []
    )
    options += [Option(on, place.rpartition("/")[2], one_line(on[0].quote)) for place, on in lines.items()]
    part.ask(Choice(title, options), then)


def coverage(stack: Stack) -> Message:
    """What the scan read and found, and what it left out."""
    kinds = Counter(asset.kind for asset in stack.assets)
    classes = Counter(reference.certainty for reference in stack.references)
    lines: list[str | Text] = [
        f"Read {count(len(stack.digests), 'file')}.",
        f"Assets: {', '.join(f'{kind} {number:,}' for kind, number in kinds.most_common())}.",
        "References: "
        + listing(
            [
                f"{classes['certain']:,} certain",
                f"{classes['possible']:,} possible",
                f"{len(stack.dangling):,} dangling",
                f"{len(stack.external):,} external",
                f"{len(stack.rejected):,} rejected",
                count(len(stack.mentions), "mention"),
            ]
        )
        + ".",
    ]
    sections = {
        "Skipped": [f"{skipped.path}: {skipped.reason}" for skipped in stack.skipped] or ["nothing"],
        "Faults": [str(problem) for problem in stack.problems],
        "Notes": list(stack.notes),
    }
    for title, entries in sections.items():
        if entries:
            lines += ["", tones.text((title, tones.HEADING)), *(f"  {one_line(entry)}" for entry in entries)]
    return Message("What the scan read", lines, classes="large")
