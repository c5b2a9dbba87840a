"""A home folder, read as it is installed."""

from pathlib import Path

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.health.home import HomeTree, InstalledPlugins
from trimtab.stack.health.home_signs import is_home
from trimtab.stack.model import Correction, Stack
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import FolderTree
from trimtab.stack.walk import Progress
from trimtab.storage.corrections import read_corrections


def own_stack(folder: Path, rules: Rules, progress: Progress | None = None) -> Stack | None:
    """The person's own assets, without a look into the rest of their home folder; None for another folder."""
    found = installed_stack(folder, rules, progress)
    return found[0] if found else None


def installed_stack(
    folder: Path, rules: Rules, progress: Progress | None = None
) -> tuple[Stack, FolderTree, InstalledPlugins] | None:
    """The person's own assets, their tree and their enabled plugins; None if it is no home folder."""
    if not is_home(folder, rules):
        return None
    tree = HomeTree(folder, rules)
    plugins = InstalledPlugins(tree, rules)
    stored, _ = read_corrections(FolderTree(folder), rules.workspace.max_file_bytes)
    corrections = (*stored.values(), Correction(action="exclude", target=f"/{plugins.folder}"))
    stack = scan_tree(tree, rules, corrections=corrections, progress=progress)
    if not (stack.assets or plugins.assets):
        remedy = " ".join([*plugins.notes, "Name the root of a repository instead, or try trimtab demo."])
        raise InputError("no assets are installed in this home folder", file=folder, remedy=remedy)
    return stack, tree, plugins
