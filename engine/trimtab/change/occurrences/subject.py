"""What is searched for, and what it is to become."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from trimtab.change.plan.model import Change
from trimtab.change.rewrite.references import AssetMove
from trimtab.change.rewrite.successors import move_to
from trimtab.rules import Rules
from trimtab.stack.formats import Formats
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree


@dataclass(frozen=True)
class Subject:
    """An asset with its copies, or a plain text."""

    names: tuple[str, ...]
    olds: tuple[Asset, ...] = ()
    moves: tuple[AssetMove, ...] = ()
    """One for each of `olds`, if it has a single successor."""
    merges: bool = False
    """Whether the successor is an asset of its own, rather than a copy."""
    text: str = ""
    """What a plain text is replaced with."""

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(old.id for old in self.olds)

    @cached_property
    def new_names(self) -> tuple[str, ...]:
        found = (name for move in self.moves for name in names_of(move.new))
        return tuple(dict.fromkeys(found)) or ((self.text,) if self.text else ())

    def move_of(self, asset: str) -> AssetMove | None:
        return next((move for move in self.moves if move.old.id == asset), None)


def text_subject(old: str, new: str) -> Subject:
    return Subject((old,), text=new)


def names_of(asset: Asset) -> tuple[str, ...]:
    """The words by which a file can name an asset, or spell its own part of a path."""
    # The `name` of an instructions file or a template is a title, which no host resolves.
    declared = "" if asset.kind in ("instructions", "template") else asset.declared
    called = "" if asset.name == asset.id else asset.name
    found = (called.rpartition(":")[2], declared.rpartition(":")[2].strip(), asset.stem)
    return tuple(dict.fromkeys(filter(None, found))) or (posixpath.basename(asset.id),)


def subjects_of(
    changes: Sequence[Change], stack: Stack, tree: Tree, rules: Rules
) -> Iterator[tuple[Subject, list[Change]]]:
    """What a plan searches for, each with its changes. Copies that take the same name are searched once."""
    for text in changes[0].texts:
        yield text_subject(text.old, text.new), list(changes)
    alike: dict[tuple[str, ...], list[Change]] = {}
    for change in changes:
        if change.departs:
            key = (change.kind, change.name, *(successor.name for successor in change.successors))
            alike.setdefault(key, []).append(change)
    for group in alike.values():
        yield subject_of(group, stack, tree, rules), group


def subject_of(changes: Sequence[Change], stack: Stack, tree: Tree, rules: Rules) -> Subject:
    olds = tuple(stack.by_id.get(change.asset) or _departed(change, stack, rules) for change in changes)
    moves = tuple(
        move_to(stack, tree, old, change.successor)
        for old, change in zip(olds, changes, strict=True)
        if change.successor
    )
    names = [
        name for old, change in zip(olds, changes, strict=True) for name in change.names or names_of(old)
    ]
    return Subject(tuple(dict.fromkeys(names)), olds, moves, merges=changes[0].kind == "replace")


def _departed(change: Change, stack: Stack, rules: Rules) -> Asset:
    """An asset that has gone, as far as its path and its successor tell."""
    fit = Formats(rules.scan).fit(change.asset)
    kind = fit.row.kind if fit else "prompt"
    own = posixpath.basename(posixpath.dirname(change.asset) if kind == "skill" else change.asset)
    stem = fit.stem if fit and kind != "skill" else own.partition(".")[0]
    heir = stack.by_id.get(change.successors[0].id) if change.successors else None
    like = heir or Asset(id="", kind=kind, name="")
    return replace(
        like, id=change.asset, kind=kind, name=change.name, stem=stem, declared="", files=(), links=()
    )
