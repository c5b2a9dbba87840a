"""What VERIFY lists without blocking: possible references, and mentions outside any asset."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

import msgspec

from trimtab.change.plan.model import Change
from trimtab.change.rewrite.unscanned_names import unscanned_names
from trimtab.rules import Rules
from trimtab.stack.model import Reference, Stack
from trimtab.stack.trees import Tree


class Leftover(msgspec.Struct, frozen=True, kw_only=True):
    """A place that may name the old asset. `place` is what `--possible` takes."""

    file: str
    place: str
    certainty: str
    quote: str
    risky: bool
    """Whether it stands in code, tests or configuration, where a stale name breaks something."""
    offered: bool
    """Whether Trimtab can rewrite it: there is one successor, and the file is no changelog."""
    rewritten: bool


def place_of(reference: Reference) -> str:
    return f"{reference.file}:{reference.line}:{reference.column}"


def is_at(reference: Reference, place: str) -> bool:
    """Whether `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN` takes in this reference."""
    return f"{place_of(reference)}:".startswith(f"{place}:")


def is_changelog(path: str, rules: Rules) -> bool:
    parts = path.casefold().split("/")
    return any(fnmatchcase(part, pattern) for part in parts for pattern in rules.plans.changelogs)


def is_risky(path: str, rules: Rules) -> bool:
    in_tests = not set(path.casefold().split("/")[:-1]).isdisjoint(rules.plans.test_folders)
    return in_tests or posixpath.splitext(path)[1].casefold() not in rules.plans.prose_endings


def uncertain(stack: Stack, tree: Tree, change: Change, rules: Rules) -> Iterator[Reference]:
    """The possible references and mentions that would outlive the old asset, or be copied from it."""
    old = stack.by_id.get(change.asset)
    if old is None or not change.departs:
        return
    copied = change.kind == "rename" and change.successors[0].id not in stack.by_id
    going = set(old.files)
    for reference in (*stack.references_to(old.id), *stack.internal):
        outlives = copied or reference.file not in going
        if reference.target == old.id and reference.certainty == "possible" and outlives:
            yield reference
    heir = stack.by_id.get(change.successors[0].id, old) if change.kind == "rename" else None
    yield from (
        reference
        for reference in unscanned_names(stack, tree, old, heir)
        if not is_changelog(reference.file, rules)
    )
    yield from (mention for mention in stack.mentions_of(old.id) if mention.file not in going)
