"""The edits by which a copy of an asset names itself."""

from collections import defaultdict
from collections.abc import Iterable

from trimtab.change.edits import Content, Splice
from trimtab.change.occurrences.finder import find_occurrences
from trimtab.change.occurrences.model import Found
from trimtab.change.occurrences.subject import Subject, names_of
from trimtab.change.plan.model import Successor
from trimtab.change.rewrite.successors import copies, move_to
from trimtab.rules import Rules
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree


def splices_by_file(found: Iterable[Found]) -> dict[str, list[Splice]]:
    by_file: dict[str, list[Splice]] = defaultdict(list)
    for one in found:
        by_file[one.file] += one.splices or ()
    return dict(by_file)


def first_draft(
    stack: Stack, tree: Tree, old: Asset, part: Successor, rules: Rules
) -> dict[str, tuple[str, Content]]:
    """A part of a split as a renamed copy, for a person to start from."""
    subject = Subject(names_of(old), (old,), (move_to(stack, tree, old, part),))
    proven = (one for one in find_occurrences(subject, stack, tree, rules).found if one.action == "rewrite")
    return copies(stack, tree, old, part, splices_by_file(proven))
