"""Finish a hand-made rename: rewrite what it left behind, and write down what stays on purpose."""

from collections.abc import Collection, Iterable, Sequence

from trimtab.change.edits import Content, Edit, Splice, spliced
from trimtab.change.occurrences.left import corrections_for
from trimtab.change.occurrences.model import Found
from trimtab.change.occurrences.own_files import splices_by_file
from trimtab.change.rewrite.references import AssetMove
from trimtab.change.rewrite.symlinks import beside_link, host_links
from trimtab.checks.diff import Diff
from trimtab.errors import InputError
from trimtab.stack.corrections import leaving
from trimtab.stack.model import Correction
from trimtab.stack.text import decode, encode
from trimtab.stack.trees import entry_at


def rewriting(diff: Diff, due: Sequence[Found]) -> list[Edit]:
    edits, links = [], {found.file: found.asset for found in due if found.is_link}
    for file, splices in sorted(splices_by_file(due).items()):
        if file in links:
            edits += _repointed(diff, file, links[file], splices)
            continue
        data = diff.after.read(file)
        edits.append(Edit(file, Content(data), Content(encode(spliced(decode(data), splices), like=data))))
    return edits


def _repointed(diff: Diff, link: str, asset: str, splices: Iterable[Splice]) -> list[Edit]:
    """A link by which a host loads the asset takes the new name too, as it does in a plan."""
    target, pair = diff.after.tree.link(link), diff.by_id[asset].pair
    before, after = (Content(encode(way), link=True) for way in (target, spliced(target, splices)))
    assert pair.old and pair.new
    move = AssetMove(pair.old, pair.new, frozenset(pair.new.files))
    if link in host_links(diff.before.tree, pair.old):
        twin = beside_link(diff.before.tree, move, link)[0]
        if pair.old.stem != pair.new.stem and entry_at(diff.after.tree, twin) is None:
            return [Edit(link, before, None), Edit(twin, None, after)]
    return [Edit(link, before, after)]


def to_rewrite(
    diff: Diff, assets: Collection[str], places: Sequence[str], left: Iterable[Correction], *, mentions: bool
) -> list[Found]:
    """The occurrences of these assets' old names that are a `rewrite`, and that nobody leaves or has left."""
    kept = [correction for correction in left if correction.action == "leave"]
    return [
        found
        for found in diff.occurrences
        if found.asset in assets and found.splices
        if found.action == "rewrite" or (mentions and found.mention and not found.history)
        if not any(map(found.is_at, places)) and not any(_covers(one, found, diff) for one in kept)
    ]


def _covers(correction: Correction, found: Found, diff: Diff) -> bool:
    if correction.source != found.file or found.written not in correction.target:
        return False
    return found.is_link or correction.quote in " ".join(
        diff.after.text(found.file).split("\n")[found.line - 1].split()
    )


def at_places(diff: Diff, places: Sequence[str]) -> list[Found]:
    """The old names at places that a person has given."""
    for place in places:
        if not place.rpartition(":")[2].isdecimal():
            raise InputError(f"{place!r} is no place", remedy="Write --leave FILE:LINE.")
        if not any(found.is_at(place) for found in diff.occurrences):
            remedy = "Give a line that still names a renamed or removed asset, as trimtab check lists it."
            raise InputError(f"no old name stands at {place}", remedy=remedy)
    return [found for found in diff.occurrences if any(map(found.is_at, places))]


def left_by_trimtab(diff: Diff, assets: Collection[str]) -> list[Correction]:
    """For what dangles although it means something else, or tells of the past."""
    left = (found for found in diff.occurrences if found.asset in assets and found.action == "leave")
    return corrections_for(left, (reference for reference in diff.after.stack.dangling if reference.former))


def left_by_person(diff: Diff, places: Sequence[str], why: str, by: str) -> list[Correction]:
    stale = (*diff.after.stack.dangling, *diff.stale_mentions())
    corrections = []
    for found in at_places(diff, places):
        own = (one for one in stale if one.file == found.file and one.start <= found.start < one.end)
        corrections.append(leaving(next(own, found.reference), reason=why, by=by))
    return corrections
