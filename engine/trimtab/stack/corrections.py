"""A team's corrections: making one from a reference, and laying them over what a scan found."""

from collections.abc import Container, Iterable, Sequence

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.stack.model import Correction, Reference, Stack
from trimtab.stack.resolve.unproven import is_unproven


def check(correction: Correction) -> None:
    """Refuse a correction that lacks what its action needs."""
    if not correction.target.strip():
        raise InputError("a correction needs a target", place="target", remedy="Name an asset or a pattern.")
    if correction.action in ("confirm", "reject", "add") and not correction.source:
        remedy = "Give the path of the asset that refers to the target."
        raise InputError(
            f"to {correction.action} a reference takes its source", place="source", remedy=remedy
        )
    if correction.action == "add" and correction.source == correction.target:
        raise InputError("an asset cannot depend on itself", place="target", remedy="Choose another asset.")


def confirmation(reference: Reference, *, reason: str = "", by: str = "") -> Correction:
    """Says that a possible reference is real."""
    if not reference.target:
        remedy = "Correct the name in the file, or reject the reference."
        raise InputError(f"{reference.written} fits no asset, so it cannot be confirmed", remedy=remedy)
    source, target, quote = _identity(reference)
    return Correction(action="confirm", source=source, target=target, quote=quote, reason=reason, by=by)


def rejection(reference: Reference, *, reason: str = "", by: str = "") -> Correction:
    """Says that a reference, or a dangling one, is a coincidence."""
    if reference.certainty == "certain" and not reason.strip():
        remedy = "Say why this line does not depend on the asset."
        raise InputError("rejecting a certain reference needs a reason", remedy=remedy)
    source, target, quote = _identity(reference)
    return Correction(
        action="reject", source=source, target=target, quote=quote, reason=reason.strip(), by=by
    )


def leaving(reference: Reference, *, reason: str, by: str = "") -> Correction:
    """Says that a name stays on purpose, although its asset has gone."""
    file, name, quote = _place(reference)
    return Correction(action="leave", source=file, target=name, quote=quote, reason=reason, by=by)


def without_left(stack: Stack, corrections: Iterable[Correction]) -> Stack:
    """The stack without the dangling references and stale mentions that were left on purpose."""
    left: dict[tuple[str, str], list[str]] = {}
    for correction in corrections:
        if correction.action == "leave":
            left.setdefault((correction.source, correction.quote), []).append(correction.target)
    if not left:
        return stack

    def stands(reference: Reference) -> bool:
        file, name, quote = _place(reference)
        return not any(target in name for target in left.get((file, quote), ()))

    return replace(
        stack,
        dangling=tuple(filter(stands, stack.dangling)),
        external=tuple(found for found in stack.external if not is_unproven(found) or stands(found)),
        mentions=tuple(mention for mention in stack.mentions if not mention.former or stands(mention)),
    )


def _place(reference: Reference) -> tuple[str, str, str]:
    return reference.file, reference.name, " ".join(reference.quote.split())


def _identity(reference: Reference) -> tuple[str, str, str]:
    return reference.source, reference.target or reference.written, " ".join(reference.quote.split())


def corrected(
    references: Iterable[Reference], corrections: Sequence[Correction], assets: Container[str]
) -> tuple[list[Reference], list[Reference], list[str]]:
    """The references that stand, those that were rejected, and a note on each correction without effect."""
    if not corrections:
        return list(references), [], []
    about: dict[tuple[str, str, str], Correction] = {}
    # Where two people disagree about a line, the higher tier is the safer mistake: confirming wins.
    for stored in sorted(corrections, key=lambda entry: entry.action == "confirm"):
        if stored.action in ("confirm", "reject"):
            about[stored.source, stored.target, " ".join(stored.quote.split())] = stored
    sources = {source for source, _, _ in about}
    kept, rejected, used, notes = [], [], set(), []
    for reference in references:
        correction = None
        if reference.source in sources:
            source, target, quote = _identity(reference)
            correction = about.get((source, target, quote)) or about.get((source, target, ""))
        if correction is None:
            kept.append(reference)
            continue
        used.add(correction)
        if correction.action == "confirm":
            kept.append(
                replace(reference, certainty="certain", reason=_said("confirmed", correction))
                if reference.target
                else reference
            )
        elif reference.certainty == "certain" and not correction.reason.strip():
            kept.append(reference)
            notes.append(
                f"The rejection of {reference.file}, line {reference.line} gives no reason, "
                "so that certain reference still counts."
            )
        else:
            rejected.append(replace(reference, reason=_said("rejected", correction)))
    for stored in corrections:
        if stored.action == "add" and stored.source in assets and stored.target in assets:
            kept.append(
                Reference(
                    stored.source,
                    stored.target,
                    stored.source,
                    0,
                    0,
                    0,
                    0,
                    "",
                    "added",
                    "certain",
                    _said("added", stored),
                    "",
                )
            )
        elif (
            stored.action not in ("exclude", "leave")
            and stored not in used
            and not (stored.action == "doubt" and stored.target in assets)
        ):
            pair = f"{stored.source} → {stored.target}" if stored.source else stored.target
            notes.append(f"A correction ({stored.action} {pair}) no longer fits anything, and has no effect.")
    return kept, rejected, notes


def _said(done: str, correction: Correction) -> str:
    return f"{done} by {correction.by or 'the team'}" + (
        f": {correction.reason}" if correction.reason else ""
    )
