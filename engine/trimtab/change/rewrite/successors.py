"""A successor as a copy of the old asset: every file and link, naming itself by its new name."""

import posixpath
from collections.abc import Mapping, Sequence

from trimtab.change.edits import Content, Splice, spliced
from trimtab.change.plan.model import Successor
from trimtab.change.plan.new_names import as_asset
from trimtab.change.rewrite.deprecation_notice import unmarking
from trimtab.change.rewrite.outward_links import outward_names, outward_paths, relocated_link
from trimtab.change.rewrite.references import AssetMove
from trimtab.change.rewrite.symlinks import host_links, link_to, links_under
from trimtab.errors import InputError
from trimtab.stack import text
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree, entry_at


def content_at(tree: Tree, path: str) -> Content | None:
    """The file or link at a path, which is not followed."""
    entry = entry_at(tree, path)
    try:
        if entry is None or entry.kind not in ("file", "link"):
            return None
        if entry.kind == "link":
            return Content(text.encode(tree.link(path)), link=True)
        return Content(tree.read(path))
    except OSError as error:
        remedy = "Make it readable, then try again."
        raise InputError(f"it cannot be read ({error.strerror})", file=path, remedy=remedy) from None


def own_paths(stack: Stack, tree: Tree, asset: Asset) -> list[str]:
    """The files and links that go with an asset. Ignored files, and another asset's, stay where they are."""
    if asset.kind != "skill":
        return [asset.id]
    inside = {path for path in asset.files if path.startswith(f"{asset.folder}/")}
    others = {asset.folder for asset in stack.assets if asset.kind == "skill"}
    return sorted({asset.id, *inside, *links_under(stack, tree, asset.folder, others)})


def move_to(stack: Stack, tree: Tree, old: Asset, successor: Successor) -> AssetMove:
    """The move to a successor as it is, or as its copy will be."""
    new = stack.by_id.get(successor.id)
    if new is None:
        return _planned(stack, tree, old, successor)
    return _move(tree, old, new, own_paths(stack, tree, new), successor)


def _planned(stack: Stack, tree: Tree, old: Asset, successor: Successor) -> AssetMove:
    new = as_asset(old, successor)
    twins = [new.folder + path.removeprefix(old.folder) for path in own_paths(stack, tree, old)]
    return _move(tree, old, new, twins, successor)


def _move(tree: Tree, old: Asset, new: Asset, paths: list[str], successor: Successor) -> AssetMove:
    if successor.tree is None:
        return AssetMove(old, new, _with_folders(paths))
    return AssetMove(old, new, _with_folders(paths), relocates=True, kept_links=tuple(host_links(tree, old)))


def _with_folders(paths: list[str]) -> set[str]:
    return {
        "/".join(parts[:n]) for parts in (path.split("/") for path in paths) for n in range(1, len(parts) + 1)
    }


def copies(
    stack: Stack, tree: Tree, old: Asset, successor: Successor, splices: Mapping[str, Sequence[Splice]]
) -> dict[str, tuple[str, Content]]:
    """By the old asset's paths, the successor's path and content. `splices` are by path too."""
    move = _planned(stack, tree, old, successor)
    found = {}
    for path in own_paths(stack, tree, old):
        content, twin = content_at(tree, path), move.counterpart(path)
        if content is None or twin is None:
            continue
        if move.relocates:
            content = _relocated(content, path, list(splices.get(path, ())), move, stack, tree)
        elif content.link and splices.get(path):
            content = _relinked(content, path, twin, move)
        elif path == old.id or splices.get(path):
            content = _renamed(content, list(splices.get(path, ())), move, main=path == old.id)
        found[path] = twin, content
    return found


def _renamed(content: Content, splices: list[Splice], move: AssetMove, *, main: bool) -> Content:
    original = text.decode(content.data)
    if main:
        splices += unmarking(original)
        if name := move.old.front_matter.scalar("name"):
            splices = [splice for splice in splices if not name.start <= splice[0] < name.end]
            splices.append((name.start, name.end, move.new.declared))
    return Content(text.encode(spliced(original, splices), content.data))


def _relocated(
    content: Content, path: str, splices: list[Splice], move: AssetMove, stack: Stack, tree: Tree
) -> Content:
    """A file or link of a moved asset, with its relative paths counted from the new place."""
    original = text.decode(content.data)
    if content.link:
        return Content(text.encode(relocated_link(original, path, move)), link=True)
    if text.is_binary(content.data):
        return content
    outward = [*outward_paths(original, path, move, tree), *outward_names(stack, path, move)]
    others = [one for one in splices if not any(start < one[1] and one[0] < end for start, end, _ in outward)]
    return _renamed(content, [*outward, *others], move, main=path == move.old.id)


def _relinked(content: Content, path: str, twin: str, move: AssetMove) -> Content:
    """A link that reaches its own skill by way of the folder's name must use the new one."""
    written = text.decode(content.data)
    target = move.counterpart(posixpath.normpath(posixpath.join(posixpath.dirname(path), written)))
    if target is None or move.old.stem not in written.split("/"):
        return content
    return link_to(target, at=twin)
