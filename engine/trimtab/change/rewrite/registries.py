"""Registries gain the successor at BRIDGE and lose the old asset at REMOVE."""

from collections.abc import Iterator, Sequence

from trimtab.change.edits import spliced
from trimtab.change.rewrite.draft import EditDraft
from trimtab.change.rewrite.list_entries import ListEntry
from trimtab.change.rewrite.references import AssetMove, rewrite
from trimtab.stack.model import Reference


def gain(draft: EditDraft, listed: Sequence[Reference], moves: Sequence[AssetMove]) -> None:
    """Put an entry for each successor after each of the old asset's."""
    for entry, references in _entries(draft, listed):
        draft.splice(references[0].file, [entry.followed_by(_copies(draft, entry, references, moves))])


def lose(draft: EditDraft, listed: Sequence[Reference], moves: Sequence[AssetMove]) -> list[Reference]:
    """Take out the old entries, each for the successors not yet listed. Returns the rest: running text."""
    rest = list(listed)
    for entry, references in _entries(draft, listed):
        draft.splice(references[0].file, [entry.replaced_by(_copies(draft, entry, references, moves))])
        rest = [reference for reference in rest if reference not in references]
    return rest


def _entries(
    draft: EditDraft, references: Sequence[Reference]
) -> Iterator[tuple[ListEntry, list[Reference]]]:
    """Each entry, with all the references in it: a row may hold both a name and a path."""
    used: set[Reference] = set()
    for reference in references:
        if reference not in used and (entry := draft.entry(reference)):
            inside = [other for other in references if other.file == reference.file and entry.holds(other)]
            used.update(inside)
            yield entry, inside


def _copies(
    draft: EditDraft, entry: ListEntry, references: list[Reference], moves: Sequence[AssetMove]
) -> list[str]:
    """The entry once for each successor that the file has no entry for."""
    first, found = references[0], []
    content, registry = draft.text(first.file), draft.stack.by_id[first.source]
    for move in moves:
        named = [reference for reference in draft.neighbours(first) if reference.target == move.new.id]
        if not any(reference.key == first.key and draft.entry(reference) for reference in named):
            splices = [
                splice
                for reference in references
                for splice in rewrite(content, reference, move, registry) or ()
            ]
            shifted = [(start - entry.start, end - entry.start, new) for start, end, new in splices]
            found += [spliced(content[entry.start : entry.end], shifted)] if splices else []
    return found
