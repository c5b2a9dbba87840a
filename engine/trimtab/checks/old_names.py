"""Where the names of the assets that a diff renames, moves or removes still stand."""

from collections.abc import Iterable, Iterator

from trimtab.change.occurrences.finder import find_each
from trimtab.change.occurrences.model import Found
from trimtab.change.occurrences.subject import Subject, names_of
from trimtab.change.rewrite.references import AssetMove
from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.versions import Version
from trimtab.rules import Rules
from trimtab.stack.model import Asset


def old_names(pairs: Iterable[AssetPair], after: Version, rules: Rules) -> Iterator[Found]:
    alike: dict[tuple[str, str], list[tuple[Asset, Asset | None]]] = {}
    for pair in pairs:
        if pair.old and (pair.goes or pair.moved):
            alike.setdefault((pair.old.name, pair.new.name if pair.new else ""), []).append(
                (pair.old, pair.new)
            )
    subjects = []
    for group in alike.values():
        names = dict.fromkeys(name for old, _ in group for name in names_of(old))
        moves = (AssetMove(old, new, frozenset(new.files)) for old, new in group if new)
        subjects.append(Subject(tuple(names), tuple(old for old, _ in group), tuple(moves)))
    for findings in find_each(subjects, after.stack, after.tree, rules):
        yield from findings.found
