"""The record form. It asks only what this diff needs, and shows the check as it would be."""

from collections.abc import Iterator

from rich.text import Text

from trimtab.app_model.changes.shown import ALL, Declaration, RecordDraft, ShownChange
from trimtab.words import listing
from trimtab_tui.dialogs.change_fields import direction_field, magnitude_field, source_field
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens.changes.text import outcome

_EVERYTHING = "all that changed"
_AS_READ = "as read from the diff"
_AS_RECORDED = "as recorded"
_NO_YES = ("no", "yes")
_TEXTS = ("summary", "source", "why", "by")
_NAMES_SHOWN = 5


def record_form(current: ShownChange, person: str) -> Form[RecordDraft]:
    def submit(values: Values) -> RecordDraft:
        return current.draft(_declaration(values, current))

    tried: dict[tuple[object, ...], RecordDraft] = {}

    def preview(values: Values) -> list[str | Text]:
        # Only whether a text is there can change the outcome, so typing does not check the diff anew.
        key = tuple(bool(value) if name in _TEXTS else value for name, value in values.items())
        draft = tried[key] = tried.get(key) or submit(values)
        left = dict.fromkeys(
            violation.title.lower() for violation in draft.outcome.violations if violation.advice
        )
        scored = [change for change in draft.outcome.changes if change.recorded]
        largest = max(scored, key=lambda change: change.effective_impact, default=None)
        return [
            "",
            *([f"{largest.name}: {largest.arithmetic}, {largest.gate}"] if largest else []),
            outcome(draft.outcome),
            *([f"Still open: {'; '.join(left)}."] if left else []),
            *draft.notes[:1],
        ]

    return Form("Record the change", list(_fields(current, person)), submit, preview=preview)


def _fields(current: ShownChange, person: str) -> Iterator[Field]:
    rules, start, result = current.rules, current.declared(), current.result
    existing = [change for change in result.changes if change.status != "added"]
    broken = {violation.rule for violation in result.violations}
    yield Field(
        "summary", "Summary", start.summary, "What changes, in a few words. Left empty, it is drafted."
    )
    if len(existing) > 1:
        choices = (_EVERYTHING, *(change.asset for change in existing))
        yield Field("asset", "About", _EVERYTHING, "Everything, or one asset.", choices, lookup=True)
    hint = "You may declare a higher one. A lower one needs a reason and an approval."
    yield magnitude_field(rules, _AS_READ, {_AS_READ: hint})
    kept = {_AS_RECORDED: "Each change keeps its own."} if any(c.recorded for c in existing) else {}
    yield direction_field(rules, start.direction or next(iter(kept), ""), kept)
    yield source_field(start.source)
    hint = "Yes says that the change follows no outside signal, on purpose."
    yield Field(
        "internal",
        "Internal",
        _NO_YES[start.internal],
        hint,
        _NO_YES,
        when=lambda values: not values["source"],
    )
    if names := current.unchecked():
        hint = f"Yes says that you read {listing(names, most=_NAMES_SHOWN)}, and nothing there needs an edit."
        yield Field("checked", "Dependents fit", hint=hint, choices=_NO_YES)
    if acceptable := [rule for rule in rules.check.acceptable if rule in broken]:
        hint = f"Yes keeps {listing(acceptable)} in the report, as a warning with your reason."
        yield Field("accept", "Accept its size", _NO_YES[bool(start.accept)], hint, _NO_YES)
    yield Field(
        "approve",
        "Approve",
        hint="Yes approves it as it is now; a higher magnitude voids that.",
        choices=_NO_YES,
    )
    yield Field(
        "why",
        "Why",
        start.why,
        "The reason for accepting its size, or for a lower magnitude.",
        when=lambda values: _yes(values, "accept") or values["magnitude"] != _AS_READ,
    )
    yield Field(
        "by",
        "Name",
        person,
        "Who says so.",
        when=lambda values: _yes(values, "accept") or _yes(values, "approve"),
    )


def _yes(values: Values, name: str) -> bool:
    return values.get(name) == _NO_YES[True]


def _declaration(values: Values, current: ShownChange) -> Declaration:
    broken = {violation.rule for violation in current.result.violations}
    asset = values.get("asset", _EVERYTHING)
    return Declaration(
        assets=() if asset == _EVERYTHING else (asset,),
        summary=values["summary"],
        magnitude="" if values["magnitude"] == _AS_READ else values["magnitude"],
        direction="" if values["direction"] == _AS_RECORDED else values["direction"],
        source=values["source"],
        internal=_yes(values, "internal"),
        checked=(ALL,) if _yes(values, "checked") else (),
        accept=[rule for rule in current.rules.check.acceptable if rule in broken and _yes(values, "accept")],
        why=values["why"],
        approve=_yes(values, "approve"),
        by=values["by"],
    )
