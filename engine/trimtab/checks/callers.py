"""The lines that call a changed asset, and how each has fared."""

from collections.abc import Collection
from typing import Literal

from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.results import Caller
from trimtab.stack.model import Reference


def callers_of(change: ScoredChange, diff: Diff, broken: Collection[tuple[str, int]]) -> tuple[Caller, ...]:
    """`broken` holds the places where the diff breaks something. Those callers come first."""
    old, new = change.pair.old, change.pair.new
    earlier = _certain(diff.before.stack.references_to(old.id)) if old else []
    left = diff.leftovers(change)
    present = _certain(diff.after.stack.references_to(new.id)) if new else []
    unedited = {(reference.source, reference.quote) for reference in earlier}

    def source(reference: Reference) -> str:
        is_new = reference.source not in diff.before.stack.by_id
        return diff.predecessors.get(reference.source, reference.source) if is_new else reference.source

    def state(reference: Reference) -> Literal["broken", "unchanged", "checked", "updated"]:
        if reference.certainty == "dangling" or (reference.file, reference.line) in broken:
            return "broken"
        if (source(reference), reference.quote) not in unedited:
            return "updated"
        return "checked" if change.entry and source(reference) in change.entry.checked else "unchanged"

    callers = [
        Caller(asset=source(call), file=call.file, line=call.line, quote=call.quote, state=state(call))
        for call in (*left, *present)
    ]
    remaining = {caller.asset for caller in callers}
    callers += [
        Caller(asset=call.source, file=call.file, line=call.line, quote=call.quote, state="dropped")
        for call in earlier
        if call.source not in remaining
    ]
    by_place = {(caller.file, caller.line): caller for caller in reversed(callers)}
    return tuple(sorted(by_place.values(), key=lambda call: (call.state != "broken", call.file, call.line)))


def _certain(references: Collection[Reference]) -> list[Reference]:
    return [reference for reference in references if reference.certainty == "certain"]
