"""Finish a hand-made rename: point the references that it left behind at the new name."""

from trimtab.change.edits import Content, Edit, Splice, spliced
from trimtab.change.rewrite.references import AssetMove, rewrite
from trimtab.checks.diff import Diff
from trimtab.stack.model import Reference
from trimtab.stack.text import decode, encode


def splices_for(reference: Reference, diff: Diff) -> list[Splice] | None:
    """None if only a person can move this reference."""
    gone = diff.former_target(reference)
    if reference.form == "symlink" or not (gone and gone.pair.old and gone.pair.new):
        return None
    move = AssetMove(gone.pair.old, gone.pair.new, frozenset(gone.pair.new.files))
    text = decode(diff.after.read(reference.file))
    splices = rewrite(text, reference, move, diff.after.stack.by_id.get(reference.source))
    return splices if splices and spliced(text, splices) != text else None


def rewriting(diff: Diff, assets: set[str]) -> list[Edit]:
    """The edits for every place that certainly means one of these assets, in and outside the others."""
    by_file: dict[str, list[Splice]] = {}
    for reference in (*diff.after.stack.dangling, *diff.stale_mentions()):
        if reference.former in assets and (splices := splices_for(reference, diff)):
            by_file.setdefault(reference.file, []).extend(splices)
    edits = []
    for file, splices in sorted(by_file.items()):
        data = diff.after.read(file)
        edits.append(Edit(file, Content(data), Content(encode(spliced(decode(data), splices), like=data))))
    return edits
