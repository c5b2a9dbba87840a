"""Where a move puts an asset, refused if it would not be found there or another has its name."""

import posixpath
import re
from collections.abc import Sequence

from msgspec.structs import replace

from trimtab.change.plan.model import Successor
from trimtab.change.plan.new_names import as_asset, refuse_name, taken
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack import text
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.formats import ancestors, is_within
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.hosts import host_label, load_rules_for
from trimtab.stack.model import Asset, FrontMatter, Stack
from trimtab.stack.trees import EditedTree, MemoryTree, Tree, entry_at, read_or_none, real_path
from trimtab.stack.walk import walk
from trimtab.words import listing


def moved_successor(stack: Stack, tree: Tree | None, old: Asset, typed: str, rules: Rules) -> Successor:
    """The asset in this parent folder, under the name and the namespace that it has there."""
    place = old.folder if old.kind == "skill" else old.id
    folder = _folder(typed, tree)
    if folder == posixpath.dirname(place):
        raise InputError(f"{old.name} is in {folder or 'the root'} already", remedy="Name another folder.")
    for skill in (asset for asset in stack.assets if asset.kind == "skill" and asset.folder):
        if is_within(folder, skill.folder):
            remedy = "Name the folder that is to hold it, such as a plugin's skills folder."
            raise InputError(f"{folder} belongs to the skill {skill.name}", remedy=remedy)
    path = posixpath.join(folder, posixpath.basename(place)) + old.id.removeprefix(place)
    new = _as_found(stack, tree, old, path, rules)
    if new is None or new.kind != old.kind:
        remedy = f"Name a folder that git does not ignore, and in which its host looks for a {old.kind}."
        raise InputError(f"a file at {path} would not be found as a {old.kind}", remedy=remedy)
    successor = Successor(name=new.name, id=path, namespace=new.namespace, plugin=new.plugin, tree=new.tree)
    if reason := taken(stack, tree, old, successor):
        raise InputError(reason, remedy=f"Rename one first, or merge with --replace {old.name}=EXISTING.")
    if new.tree != old.tree:
        refuse_name(stack, old, replace(as_asset(old, successor), host=new.host, links=()), rules)
    return successor


def folders_for_copies(copies: Sequence[Asset], typed: str) -> dict[str, str]:
    """Where each copy goes, by its id: to the place in its own tree that the folder has in one."""
    folder = _folder(typed, None)
    trees = sorted({copy.tree for copy in copies if copy.tree}, key=len, reverse=True)
    if len(trees) == len(copies):
        for tree in trees:
            if found := re.search(rf"(?:^|(?<=/)){re.escape(tree)}(?=/|$)", folder):
                above, below = folder[: found.start()], folder[found.end() :]
                return {copy.id: f"{above}{copy.tree}{below}" for copy in copies}
    remedy = f"Name one by its path: {listing([copy.id for copy in copies], last='or')}."
    raise InputError(
        f"{folder} is in the tree of no copy of {copies[0].name}, and they cannot all move into it",
        remedy=remedy,
    )


def unloaded_note(old: Asset, successor: Successor, rules: Rules) -> list[str]:
    """A warning if the asset leaves the places that its host is known to load from, but not its tree."""
    before = {row.host for row, _, _ in load_rules_for([old.id], rules.scan)}
    after = {row.host for row, _, _ in load_rules_for([successor.id], rules.scan)}
    hosts = sorted(before - after) if successor.tree == old.tree and not old.links else []
    return [f"{host_label(host, rules.scan)} may not load a {old.kind} at {successor.id}." for host in hosts]


def _folder(typed: str, tree: Tree | None) -> str:
    """A typed folder by its real path. It need not be there yet."""
    folder = posixpath.normpath(typed.strip().replace("\\", "/"))
    parts = set(folder.casefold().split("/"))
    if (
        folder.startswith(("/", "~"))
        or {"..", ".git", ".trimtab"} & parts
        or re.search(r'[\0-\x1f<>:"|?*]', folder)
    ):
        raise InputError(f"{typed!r} is not a folder inside the stack", remedy="Give its path from the root.")
    folder = "" if folder == "." else folder
    for way in (folder, *ancestors(folder)) if tree else ():
        assert tree
        real = real_path(tree, way)
        entry = entry_at(tree, way if real is None else real)
        if entry and (real is None or entry.kind != "folder"):
            raise InputError(f"{way} is not a folder inside the stack", remedy="Name another.")
        if real is not None:
            return posixpath.join(real, folder.removeprefix(way).lstrip("/")).rstrip("/")
    return folder


def _as_found(stack: Stack, tree: Tree | None, old: Asset, path: str, rules: Rules) -> Asset | None:
    """What a scan would make of the asset's main file at this path. Without files, by the stack's alone."""
    base = tree or MemoryTree({file: b"" for asset in stack.assets for file in asset.files})
    moved = EditedTree(base, {path: b""})

    def front_matter(file: str) -> FrontMatter:
        if known := (old if file == path else stack.by_id.get(file)):
            return known.front_matter
        content = text.valid(text.decode(read_or_none(moved, file, rules.scan.limits.file_bytes) or b""))
        return read_front_matter(content, file, rules.scan.limits)

    listing = walk(moved, rules.scan, (), lambda done, total: None)
    return AssetLayout(listing, rules.scan, front_matter).assets.get(path)
