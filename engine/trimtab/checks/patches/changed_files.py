"""Which files differ between two trees, and which of those belong to each changed asset."""

import posixpath
from collections.abc import Iterator

from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.versions import digest_at
from trimtab.checks.diff import Diff
from trimtab.checks.git_trees import CombinedTree, WorkTree
from trimtab.checks.patches.file_patch import FilePatch, file_version
from trimtab.stack.text import digest
from trimtab.stack.trees import EditedTree, Tree, TreeEntry, entry_at

PathPair = tuple[str | None, str | None]
"""A file's path before and after."""


def changed_paths(before: Tree, after: Tree, folder: str = "") -> Iterator[str]:
    """Every file and link whose content, kind or mode differs."""
    was, now = _children(before, folder), _children(after, folder)
    for name in sorted(was.keys() | now.keys()):
        path, old, new = posixpath.join(folder, name), was.get(name), now.get(name)
        kinds = {entry.kind for entry in (old, new) if entry}
        if "folder" in kinds:
            yield from changed_paths(before, after, path)
        if kinds != {"folder"} and not (old and new and _is_same(before, after, path, old, new)):
            yield path


def _children(tree: Tree, folder: str) -> dict[str, TreeEntry]:
    try:
        return dict(tree.children(folder))
    except OSError:
        return {}


def _is_same(before: Tree, after: Tree, path: str, old: TreeEntry, new: TreeEntry) -> bool:
    if old.kind != new.kind or {old.executable, new.executable} == {True, False}:
        return False
    if old.kind == "link":
        return before.link(path) == after.link(path)
    return (old.digest or digest_at(before, path)) == (new.digest or _quick_digest(after, path))


def _quick_digest(tree: Tree, path: str) -> str:
    """A large repository has too many files to read, so git's index answers for those that are untouched."""
    inner = tree
    while isinstance(inner, CombinedTree | EditedTree):
        inner = inner.base
    return (inner.indexed_digest(path) if isinstance(inner, WorkTree) else "") or digest_at(tree, path)


def paths_of(pair: AssetPair, changed: set[str], diff: Diff) -> list[PathPair]:
    """An asset's files that differ, its main file first. Of a folder that moved, those that were edited."""
    if not (pair.old and pair.new):
        return [(file, None) if pair.old else (None, file) for file in pair.asset.files]
    main, *rest = pair.files()
    edited = [
        (old, new)
        for old, new in rest
        if (
            old in changed
            if old == new
            else not (old and new) or diff.before.digest(old) != diff.after.digest(new)
        )
    ]
    return with_moves([*([main] if pair.moved or pair.file in changed else []), *edited], diff)


def with_moves(paths: list[PathPair], diff: Diff) -> list[PathPair]:
    """A file that went and one that came with the same bytes are one that moved."""
    gone = {diff.before.digest(old): old for old, new in paths if old and not new}
    for unknown in ("", digest(b"")):
        gone.pop(unknown, None)
    moved = {
        new: source
        for old, new in paths
        if gone and new and not old and (source := gone.pop(diff.after.digest(new), None))
    }
    sources = set(moved.values())
    return [(moved.get(new or "", old), new) for old, new in paths if new or old not in sources]


def as_pair(path: str, diff: Diff) -> PathPair:
    old, new = (entry_at(side.tree, path) for side in (diff.before, diff.after))
    return path if old and old.kind != "folder" else None, path if new and new.kind != "folder" else None


def patch_of(paths: PathPair, diff: Diff) -> FilePatch:
    most = diff.rules.review.patches.max_file_bytes
    old, new = file_version(diff.before.tree, paths[0], most), file_version(diff.after.tree, paths[1], most)
    return FilePatch(old, new, diff.rules.review.patches)
