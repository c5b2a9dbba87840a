"""Correct the scan: confirm or reject a reference, add an edge, mark an asset as doubtful, exclude paths."""

from pathlib import Path

from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.stack.corrections import check, confirmation, rejection
from trimtab.stack.model import Correction, Reference
from trimtab.stack.trees import FolderTree, Tree
from trimtab.storage.corrections import CORRECTIONS, correction_name, read_corrections
from trimtab.storage.store import Store

__all__ = [
    "CORRECTIONS",
    "Correction",
    "add_edge",
    "check",
    "confirm",
    "confirmation",
    "correct",
    "correction_name",
    "corrections_in",
    "exclude",
    "load_corrections",
    "mark_doubtful",
    "reject",
    "rejection",
    "withdraw",
]


def corrections_in(tree: Tree) -> tuple[Correction, ...]:
    """The readable corrections of a folder or a revision."""
    return tuple(read_corrections(tree)[0].values())


def load_corrections(folder: Location = ".") -> tuple[Correction, ...]:
    return corrections_in(FolderTree(folder))


def correct(folder: Location, correction: Correction, *, rules: RulesArgument = None) -> Correction:
    """Store a correction. It replaces an earlier one about the same thing."""
    check(correction)
    store = Store(Path(folder), rules_for(folder, rules))
    store.update(CORRECTIONS, correction_name(correction), lambda earlier: correction)
    return correction


def withdraw(folder: Location, correction: Correction, *, rules: RulesArgument = None) -> None:
    """Delete a stored correction."""
    store = Store(Path(folder), rules_for(folder, rules))
    for name, stored in store.load_all(CORRECTIONS)[0].items():
        if stored == correction:
            store.save(CORRECTIONS, name, None, base=stored)


def confirm(folder: Location, reference: Reference, *, reason: str = "", by: str = "") -> Correction:
    """Count a possible reference as certain."""
    return correct(folder, confirmation(reference, reason=reason, by=by))


def reject(folder: Location, reference: Reference, *, reason: str = "", by: str = "") -> Correction:
    """Take a reference out, or dismiss a dangling one. A certain one needs a reason."""
    return correct(folder, rejection(reference, reason=reason, by=by))


def add_edge(folder: Location, source: str, target: str, *, reason: str = "", by: str = "") -> Correction:
    """Make one asset a dependent of another; both are given by id."""
    return correct(folder, Correction(action="add", source=source, target=target, reason=reason, by=by))


def mark_doubtful(folder: Location, asset: str, *, reason: str = "", by: str = "") -> Correction:
    """Put an asset, given by id, one tier higher."""
    return correct(folder, Correction(action="doubt", target=asset, reason=reason, by=by))


def exclude(folder: Location, pattern: str, *, reason: str = "", by: str = "") -> Correction:
    """Leave out the paths that fit a pattern in the style of .gitignore."""
    return correct(folder, Correction(action="exclude", target=pattern, reason=reason, by=by))
