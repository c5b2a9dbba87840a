"""Missing names and paths that nothing shows to be this stack's. They are external, and no fault."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.model import Asset, Reference, Stack

UNPROVEN = ", and nothing shows that it is meant to be in this stack"
"""How the reason of such a reference ends."""


def missing(stack: Stack) -> Iterator[Reference]:
    """All that leads nowhere in the stack, whether or not it is a fault."""
    yield from stack.dangling
    yield from filter(is_unproven, stack.external)


def is_unproven(reference: Reference) -> bool:
    return reference.reason.endswith(UNPROVEN)


def with_unproven(
    references: list[Reference],
    assets: Mapping[str, Asset],
    earlier: Stack | None,
    may_be_absent: Callable[[str, bool], bool],
    rules: ScanRules,
) -> list[Reference]:
    """Make external what its own file gave no evidence for, unless the rest of the stack gives some.

    `may_be_absent` says whether a clone lacks a name or a path by design.
    Beside an earlier scan, the change is the evidence: what it brings or breaks dangles, and no more.
    """
    dangling = [r for r in references if r.certainty == "dangling" and not r.former]
    if not dangling:
        return references
    is_external = _as_before(earlier, assets) if earlier else _without_evidence(dangling, assets, rules)

    is_absent = cache(may_be_absent)

    def is_unshared(reference: Reference) -> bool:
        if reference.origin != "path":
            return is_absent(reference.name, False)
        # A team may commit a folder that it ignores, and then that says nothing.
        path = reference.target_file
        return bool(path) and is_absent(path, True) and not is_absent(reference.file, True)

    def judged(reference: Reference) -> Reference:
        reason = reference.reason.removesuffix(UNPROVEN)
        if is_external(reference) or (not earlier and is_unshared(reference)):
            return replace(reference, certainty="external", reason=reason + UNPROVEN)
        return replace(reference, reason=reason)

    return [judged(r) if r.certainty == "dangling" and not r.former else r for r in references]


def _without_evidence(
    dangling: list[Reference], assets: Mapping[str, Asset], rules: ScanRules
) -> Callable[[Reference], bool]:
    if sum(len(asset.files) for asset in assets.values()) < rules.small_stack_files:
        return lambda _: False
    proven = {_meaning(reference) for reference in dangling if not is_unproven(reference)}
    # A plugin leans on what its users install. What several of a project's own assets call was its own.
    callers = Counter(
        name
        for name, file in {(r.written, r.file) for r in dangling if _is_plain_call(r, rules)}
        if file in assets and posixpath.basename(assets[file].tree) in rules.host_folders
    )
    proven |= {("", name) for name, count in callers.items() if count >= rules.dangling_callers}
    return lambda reference: _meaning(reference) not in proven


def _is_plain_call(reference: Reference, rules: ScanRules) -> bool:
    is_bare = reference.origin != "path" and not reference.namespace
    return is_bare and reference.form not in rules.cues.arguments


def _meaning(reference: Reference) -> tuple[str, str]:
    """A name means the same throughout the stack, and a path throughout its asset."""
    return reference.source if reference.origin == "path" else "", reference.written


def _as_before(earlier: Stack, assets: Mapping[str, Asset]) -> Callable[[Reference], bool]:
    """Whether it was unproven already: in this file, or in the place that its line has come from."""
    old = list(filter(is_unproven, earlier.external))
    files = {file for asset in assets.values() for file in asset.files}
    stayed = {(reference.file, reference.written) for reference in old}
    moved = {reference.written for reference in old if reference.file not in files}
    copied = {(reference.written, reference.quote) for reference in old}

    def was_unproven(reference: Reference) -> bool:
        if reference.file in earlier.digests:
            return (reference.file, reference.written) in stayed
        return reference.written in moved or (reference.written, reference.quote) in copied

    return was_unproven
