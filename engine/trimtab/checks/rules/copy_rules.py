"""The finder of copies that a diff lets drift apart."""

import posixpath
from collections.abc import Iterator

from trimtab.change.edits import fingerprint_at
from trimtab.checks.changes.versions import Version
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.rules.findings import CopyFiles, RuleFinding, TakeBack, about
from trimtab.stack.model import Asset

_COPY = "Make the same edit in both, as the command does, or make one a link to the other."


def drifted_copies(diff: Diff) -> Iterator[RuleFinding]:
    for change in diff.changes:
        for copy in change.pair.old.copies if change.pair.old and change.pair.new else ():
            # Where both were edited, one finding tells of both.
            if copy not in diff.by_id or change.id < copy:
                yield from _drift(change, diff.before.stack.by_id[copy], diff)


def _drift(change: ScoredChange, was: Asset, diff: Diff) -> Iterator[RuleFinding]:
    other = diff.by_id.get(was.id)
    edited, now = change.pair.new, other.pair.new if other else diff.after.stack.by_id.get(was.id)
    if not (edited and now):
        return
    before = _contents(change.pair.asset, diff.before), _contents(was, diff.before)
    after = _contents(edited, diff.after), _contents(now, diff.after)
    # A copy may have files of its own for its host, so each file is followed by itself.
    drifted = [
        place
        for place in sorted(after[0].keys() | after[1].keys())
        if before[0].get(place) == before[1].get(place) and after[0].get(place) != after[1].get(place)
    ]
    if before[0][""] != before[1][""]:
        drifted = [place for place in drifted if place in before[0]]
    if not drifted:
        return
    paths = [(_path(edited, place), _path(now, place)) for place in drifted]
    message = f"{paths[0][0]} and its copy {paths[0][1]} were the same, and now differ"
    if not all(drifted[0] in side for side in after):
        message = f"{change.name} and its copy {now.id} had the same files, and now differ in {drifted[0]}"
    if other is None and not change.pair.moved and all(place in after[0] for place in drifted):
        yield about(change, message, _COPY, CopyFiles(tuple(paths)))
    else:
        sides = (
            asset
            for pair in (change.pair, *([other.pair] if other else []))
            for asset in (pair.old, pair.new)
        )
        files = {file for asset in sides if asset for file in asset.files}
        changed = (file for file in sorted(files) if diff.before.digest(file) != diff.after.digest(file))
        yield about(change, message, fix=TakeBack(tuple(changed)))


def _contents(asset: Asset, side: Version) -> dict[str, str]:
    """Each file's fingerprint by its place in the asset's folder. The main file's place is ""."""
    return {
        "" if file == asset.id else posixpath.relpath(file, asset.folder or "."): fingerprint_at(
            side.tree, file
        )
        for file in asset.files
    }


def _path(asset: Asset, place: str) -> str:
    return posixpath.join(asset.folder, place) if place else asset.id
