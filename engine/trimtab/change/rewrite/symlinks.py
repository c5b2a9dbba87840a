"""Symbolic links that lead to an asset, or into its folder, and what they become when it moves."""

import posixpath
from collections.abc import Container, Iterator

from trimtab.change.edits import Content
from trimtab.change.rewrite.references import AssetMove, named_links
from trimtab.stack import text
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree, entry_at, real_path


def links_under(stack: Stack, tree: Tree, folder: str, apart: Container[str] = ()) -> Iterator[str]:
    """Every link below a folder, but for those in the folders `apart` and in those that the scan skips."""
    skipped = {skipped.path.rstrip("/") for skipped in stack.skipped}
    ahead = [folder]
    while ahead:
        here = ahead.pop()
        for name, entry in tree.children(here).items():
            path = posixpath.join(here, name)
            if entry.kind == "link":
                yield path
            elif entry.kind == "folder" and name != ".git" and path not in skipped and path not in apart:
                ahead.append(path)


def host_links(tree: Tree, asset: Asset) -> list[str]:
    """The links elsewhere that lead to this asset alone, such as `.claude/skills/NAME`."""
    found = set()
    for way in named_links(asset):
        for path in (way, posixpath.dirname(way)) if asset.kind == "skill" else (way,):
            parent, name = posixpath.split(path)
            real = posixpath.join(real_path(tree, parent) or "", name)
            if (entry := entry_at(tree, real)) and entry.kind == "link":
                found.add(real)
    return sorted(found)


def host_link_copies(tree: Tree, move: AssetMove) -> dict[str, Content]:
    """A link to the successor beside each of the old asset's."""
    return dict(beside_link(tree, move, link) for link in host_links(tree, move.old))


def beside_link(tree: Tree, move: AssetMove, link: str) -> tuple[str, Content]:
    """The path and the target of the successor's link beside this one."""
    old, new = move.old, move.new
    parts, target = link.split("/"), move.counterpart(real_path(tree, link) or old.id) or new.id
    if old.kind == "skill":
        parts[-2 if target == new.id else -1] = new.stem
    else:
        parts[-1] = (
            parts[-1].replace(old.stem, new.stem, 1) if old.stem in parts[-1] else target.split("/")[-1]
        )
    return "/".join(parts), link_to(target, at="/".join(parts))


def broken_links(stack: Stack, before: Tree, after: Tree) -> Iterator[tuple[str, str]]:
    """The links that some deletions leave pointing at nothing, each with what it led to."""
    for link in sorted(links_under(stack, after, "")):
        if real_path(after, link) is None and (target := real_path(before, link)):
            yield link, target


def link_to(target: str, *, at: str) -> Content:
    return Content(text.encode(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(at)}")), link=True)
