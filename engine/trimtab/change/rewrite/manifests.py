"""An asset that moves to another plugin leaves the old one's manifest and joins the new one's."""

from collections.abc import Iterable

from trimtab.change.edits import spliced
from trimtab.change.rewrite.draft import EditDraft
from trimtab.change.rewrite.references import AssetMove, path_to
from trimtab.stack.model import Reference


def join(draft: EditDraft, move: AssetMove) -> None:
    """Add an entry to each list that names the new plugin's assets of this kind one by one."""
    stack, new = draft.stack, move.new
    last: dict[tuple[str, str], Reference] = {}
    for reference in (reference for reference in stack.references if reference.form == "manifest"):
        other = stack.by_id[reference.target]
        own = (other.id, other.folder) if other.kind == "skill" else (other.id,)
        if (other.kind, other.plugin) == (new.kind, new.plugin) and reference.target_file in own:
            last[reference.file, reference.key] = reference
    listing = {reference.file for reference in stack.references_to(new.id) if reference.form == "manifest"}
    for reference in last.values():
        if reference.file not in listing and (entry := draft.entry(reference)):
            wanted = new.id if reference.target_file == reference.target else new.folder
            path = path_to(wanted, like=reference)
            at = reference.start - entry.start, reference.end - entry.start
            added = spliced(draft.text(reference.file)[entry.start : entry.end], [(*at, path)])
            draft.splice(reference.file, [entry.followed_by([added])])


def leave(draft: EditDraft, listed: Iterable[Reference]) -> list[Reference]:
    """Take these entries out. Returns those that are no entry of a list."""
    rest = []
    for reference in listed:
        if entry := draft.entry(reference):
            draft.splice(reference.file, [entry.replaced_by([])])
        else:
            rest.append(reference)
    return rest
