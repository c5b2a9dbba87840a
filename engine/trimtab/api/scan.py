"""Scan a folder's stack."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.errors import InputError
from trimtab.rules.layers import TEAM_RULES
from trimtab.stack.cache import ScanCache
from trimtab.stack.cache_format import fingerprint
from trimtab.stack.graph_text import dot, mermaid
from trimtab.stack.health.home_signs import is_whole_home
from trimtab.stack.last_scan import LastScan, StampedTree
from trimtab.stack.lookup import find_asset, find_with_copies, shortest_argument
from trimtab.stack.model import Asset, Correction, Problem, Progress, Reference, Stack
from trimtab.stack.summary import Summary, as_listing, summarize
from trimtab.storage import scan_cache
from trimtab.words import count, listing

__all__ = [
    "Asset",
    "Problem",
    "Reference",
    "ScanCache",
    "Stack",
    "Summary",
    "as_listing",
    "dot",
    "find_asset",
    "find_with_copies",
    "mermaid",
    "open_cache",
    "save_cache",
    "scan",
    "scan_folder",
    "shortest_argument",
    "summarize",
]
_AT_HOME = (
    "This is a home folder, so only your own assets in its hosts' folders were read. "
    "Name a folder in it to scan a project; trimtab health counts the plugins."
)
_INTERRUPTED = "An apply is under way or was interrupted; trimtab status PLAN takes an interrupted one back."


@at_stack_root
def scan(folder: Location = ".", *, rules: RulesArgument = None, progress: Progress | None = None) -> Stack:
    """Find a folder's assets, their references and their tiers, under the team's corrections.

    Parameters
    ----------
    folder
        The stack's root. Of a home folder, only the hosts' folders are read.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.
    progress
        Called with the files done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    Stack
        The `assets` with their tiers and dependents, the `references`, and those that are `dangling`.

    Raises
    ------
    InputError
        The folder cannot be read or holds no assets, or the rules cannot be used.
    """
    stack = scan_folder(folder, rules=rules, progress=progress)
    if not stack.assets:
        skipped = listing([f"{skipped.path} ({skipped.reason})" for skipped in stack.skipped], most=3)
        remedy = (
            "Name the root of a repository with skills (NAME/SKILL.md), agents, commands, prompts or "
            "instructions (CLAUDE.md, AGENTS.md), or try trimtab demo."
        )
        cause = "no assets were found" + (
            f"; {count(len(stack.skipped), 'path')} skipped: {skipped}" if skipped else ""
        )
        raise InputError(cause, file=folder, remedy=remedy)
    return stack


def scan_folder(
    folder: Location,
    *,
    rules: RulesArgument = None,
    corrections: Sequence[Correction] | None = None,
    progress: Progress | None = None,
) -> Stack:
    """`scan` for the app: no assets is a result too, and the corrections may be ones not yet saved."""
    last, notes = scan_cache.load(Path(folder), LastScan)
    tree = StampedTree(folder, last)
    in_force = rules_for(folder, rules)
    if is_whole_home(Path(folder), in_force):
        from trimtab.api.inputs.home import own_stack  # loads the scanner

        if own := own_stack(Path(folder), in_force, progress):
            return replace(own, notes=(_AT_HOME, *own.notes))
    if (tree.root / TEAM_RULES).parent.is_dir():
        # These load the stored documents, which a stack without them can do without.
        from trimtab.storage.corrections import read_corrections
        from trimtab.storage.stack_writer import interrupted

        if corrections is None:
            stored, damaged = read_corrections(tree, in_force.workspace.max_file_bytes)
            corrections, notes = tuple(stored.values()), notes + damaged
        notes += [_INTERRUPTED] if interrupted(tree.root) else []
    corrections = corrections or ()
    settings = fingerprint(in_force, corrections)
    if stack := tree.last_result(settings):
        if progress:
            progress(len(stack.digests), len(stack.digests))
    else:
        from trimtab.stack.scanner import scan_tree  # an unchanged folder never loads it

        cache, damaged = scan_cache.load(tree.root, ScanCache)
        stack = scan_tree(tree, in_force, corrections=corrections, cache=cache, progress=progress)
        notes += damaged
        if stack.assets:
            cache.keep_only(stack.digests)
            notes += scan_cache.save(tree.root, cache)
            notes += scan_cache.save(tree.root, tree.recorded(stack, settings))
    return replace(stack, notes=(*stack.notes, *dict.fromkeys(notes)))


def open_cache(folder: Location) -> ScanCache:
    """The folder's stored cache, to share between several calls of `scan_tree`."""
    return scan_cache.load(Path(folder), ScanCache)[0]


def save_cache(folder: Location, cache: ScanCache, *, keep: Stack | None = None) -> None:
    """Store a cache; with `keep`, only what is about that scan's files."""
    if keep:
        cache.keep_only(keep.digests)
    scan_cache.save(Path(folder), cache)
