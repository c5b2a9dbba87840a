"""Registries gain the successor at BRIDGE and lose the old asset at REMOVE."""

from collections.abc import Iterator, Sequence

from trimtab.change.draft import Draft
from trimtab.change.edits import spliced
from trimtab.change.entries import Entry
from trimtab.change.rewriting import Move, rewrite
from trimtab.stack.model import Asset, Reference


def listed_in(draft: Draft, old: Asset) -> list[Reference]:
    """Every place where a registry certainly names the asset."""
    return [
        reference
        for reference in draft.stack.references_to(old.id)
        if reference.certainty == "certain" and draft.stack.by_id[reference.source].kind == "registry"
    ]


def gain(draft: Draft, old: Asset, moves: Sequence[Move]) -> None:
    """Put an entry for each successor after each of the old asset's."""
    for entry, references in _entries(draft, listed_in(draft, old)):
        draft.splice(references[0].file, [entry.followed_by(_copies(draft, entry, references, moves))])


def lose(draft: Draft, old: Asset, moves: Sequence[Move]) -> list[Reference]:
    """Take out the old entries, each for the successors not yet listed. Returns the rest: running text."""
    rest = listed_in(draft, old)
    for entry, references in _entries(draft, rest):
        draft.splice(references[0].file, [entry.replaced_by(_copies(draft, entry, references, moves))])
        rest = [reference for reference in rest if reference not in references]
    return rest


def _entries(draft: Draft, references: Sequence[Reference]) -> Iterator[tuple[Entry, list[Reference]]]:
    """Each entry, with all the references in it: a row may hold both a name and a path."""
    used: set[Reference] = set()
    for reference in references:
        if reference not in used and (entry := draft.entry(reference)):
            inside = [each for each in references if each.file == reference.file and entry.holds(each)]
            used.update(inside)
            yield entry, inside


def _copies(draft: Draft, entry: Entry, references: list[Reference], moves: Sequence[Move]) -> list[str]:
    """The entry once for each successor that the file has no entry for."""
    first, found = references[0], []
    content, registry = draft.text(first.file), draft.stack.by_id[first.source]
    for move in moves:
        named = [each for each in draft.neighbours(first) if each.target == move.new.id]
        if not any(each.key == first.key and draft.entry(each) for each in named):
            splices = [each for r in references for each in rewrite(content, r, move, registry) or ()]
            shifted = [(start - entry.start, end - entry.start, new) for start, end, new in splices]
            found += [spliced(content[entry.start : entry.end], shifted)] if splices else []
    return found
