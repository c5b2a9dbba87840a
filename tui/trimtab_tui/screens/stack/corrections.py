"""Correct the scan. Each correction is an edit like any other: saved at once, and undone with one key."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath

from trimtab.api.inputs.corrections import (
    CORRECTIONS,
    Correction,
    check,
    confirmation,
    correction_name,
    rejection,
)
from trimtab.app_model.stack import Asset, Reference, StackIndex, excluded_by
from trimtab.app_model.state import State
from trimtab.errors import InputError
from trimtab.words import count, listing, one_line
from trimtab_tui import tones
from trimtab_tui.dialogs import choice
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens.stack import facts
from trimtab_tui.screens.stack.dialogs import which_lines
from trimtab_tui.shell.part import Part

_NAMED = 4


def still_open(state: State, stack_index: StackIndex) -> Sequence[Reference]:
    """What is left to settle. A reference leaves at once, so that the next key cannot hit it again."""
    settled = set(state.names(CORRECTIONS)) - set(state.damaged(CORRECTIONS))
    if not settled:
        return stack_index.unsettled
    return [
        correction
        for correction in stack_index.unsettled
        if correction_name(rejection(correction)) not in settled
    ]


def confirm(part: Part, stack_index: StackIndex, references: Sequence[Reference]) -> None:
    def store(chosen: Sequence[Reference]) -> None:
        _store(part, f"confirm {facts.ends(chosen[0], stack_index)}", "Confirmed", map(confirmation, chosen))

    possible = [reference for reference in references if reference.certainty == "possible"]
    which_lines(part, "Confirm which line?", possible, store, offer_all=True)


def reject(part: Part, stack_index: StackIndex, references: Sequence[Reference]) -> None:
    def with_reason(chosen: Sequence[Reference]) -> None:
        store = partial(_store, part, f"reject {facts.ends(chosen[0], stack_index)}", "Rejected")
        if all(reference.certainty != "certain" for reference in chosen):
            store(map(rejection, chosen))
            return
        field = Field(
            "reason", "Reason", hint="This can lower a tier, so it needs a reason that others can read."
        )
        form = Form(
            "Reject a certain reference",
            [field],
            lambda values: [rejection(reference, reason=values["reason"]) for reference in chosen],
            intro=list(facts.evidence(chosen[0], stack_index)),
        )
        part.ask(form, store)

    if added := next((reference for reference in references if not reference.line), None):
        edge = Correction(action="add", source=added.source, target=added.target)
        _withdraw(part, correction_name(edge), _describe(edge))
    else:
        which_lines(part, "Reject which line?", references, with_reason, offer_all=True)


def add(part: Part, stack_index: StackIndex, asset: Asset) -> None:
    name = stack_index.names[asset.id]
    ids = {
        f"{stack_index.names[a.id]} ({a.kind})": a.id for a in stack_index.stack.assets if a.id != asset.id
    }
    if not ids:
        raise InputError("There is no other asset")
    ways = ("is used by", "uses")

    def submit(values: Values) -> list[Correction]:
        if values["other"] not in ids:
            raise InputError("choose the other asset", place="other", remedy="Type a part of its name.")
        source, target = (ids[values["other"]], asset.id)[:: 1 if values["way"] == ways[0] else -1]
        if source in stack_index.stack.by_id[target].dependents:
            raise InputError(
                f"{stack_index.names[source]} is a dependent of {stack_index.names[target]} already",
                place="other",
            )
        return [Correction(action="add", source=source, target=target, reason=values["reason"])]

    fields = [
        Field("way", "This asset", choices=ways),
        Field("other", "Other asset", hint="Type a part of its name.", choices=sorted(ids), lookup=True),
        Field("reason", "Reason", hint="How the one depends on the other, as the scan cannot see it."),
    ]
    form = Form(f"Add a reference: {name}", fields, submit, start="other")
    part.ask(form, partial(_store, part, "add a reference", "Added"))


def doubt(part: Part, asset: Asset) -> None:
    mark = Correction(action="doubt", target=asset.id)
    if part.state.get(CORRECTIONS, correction_name(mark)):
        _withdraw(part, correction_name(mark), _describe(mark))
        return
    form = Form(
        f"Mark {asset.name} as doubtful",
        [Field("reason", "Reason", hint="For example: other repositories use it too.")],
        lambda values: [Correction(action="doubt", target=asset.id, reason=values["reason"])],
        intro=["In doubt, an asset is one tier higher. Its impact still counts only certain dependents."],
    )
    part.ask(form, partial(_store, part, f"mark {asset.name} as doubtful", "Marked"))


def exclude(part: Part, stack_index: StackIndex, asset_id: str) -> None:
    def submit(values: Values) -> list[Correction]:
        correction = Correction(action="exclude", target=values["target"], reason=values["reason"])
        check(correction)
        return [correction]

    def preview(values: Values) -> list[str]:
        names = [one_line(asset.name) for asset in excluded_by(stack_index.stack, values["target"])]
        return [
            f"It leaves out {count(len(names), 'asset')}{': ' if names else ''}{listing(names, most=_NAMED)}."
        ]

    is_skill = bool(asset_id) and stack_index.stack.by_id[asset_id].kind == "skill"
    start = f"/{PurePosixPath(asset_id).parent}/" if is_skill else f"/{asset_id}" if asset_id else ""
    fields = [
        Field("target", "Paths", start, "A pattern as in .gitignore, such as examples/ or *.draft.md"),
        Field("reason", "Reason"),
    ]
    form = Form("Leave paths out of the scan", fields, submit, preview=preview)
    part.ask(form, partial(_store, part, "exclude paths", "Excluded"))


def review(part: Part) -> None:
    """List the corrections; choosing one offers to withdraw it."""
    state = part.state
    stored, damaged = state.all(CORRECTIONS), state.damaged(CORRECTIONS)
    if not stored and not damaged:
        raise InputError("The scan has no corrections yet")
    options = [
        Option(name, _describe(entry), one_line(entry.reason or entry.quote))
        for name, entry in stored.items()
    ]
    intro = [tones.text((f"✗ {error}", tones.BAD)) for error in damaged.values()]
    dialog = Choice("Corrections: choose one to withdraw it", options, intro=intro)
    part.ask(dialog, lambda name: _withdraw(part, name, _describe(stored[name])))


def _describe(correction: Correction) -> str:
    source, target = (_short(end) for end in (correction.source, correction.target))
    about = (
        correction.target if correction.action == "exclude" else f"{source} → {target}" if source else target
    )
    return one_line(f"{correction.action} {about}")


def _short(path: str) -> str:
    return path.removesuffix("/SKILL.md").rpartition("/")[2]


def _withdraw(part: Part, name: str, what: str) -> None:
    def withdraw(is_sure: bool) -> None:
        if is_sure:
            part.edit(f"withdraw: {what}", CORRECTIONS.put(name, None))

    part.ask(choice.confirmation("Withdraw this correction?", [what], "Withdraw it"), withdraw)


def _store(part: Part, label: str, done: str, corrections: Iterable[Correction]) -> None:
    part.edit(
        label, *(CORRECTIONS.put(correction_name(correction), correction) for correction in corrections)
    )
    part.say(f"{done}. {part.key_for('shell', 'undo')} takes it back.")
