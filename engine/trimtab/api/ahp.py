"""Weights from square tables of comparisons."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.inputs.board_files import short_names
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableOptions, read_square
from trimtab.errors import InputError
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.scale import ratio_text
from trimtab.ranking.phrases import correlation
from trimtab.words import listing

if TYPE_CHECKING:
    from trimtab.pairwise.priorities import Priorities

__all__ = ["ahp", "correlation", "ratio_text"]


def ahp(*tables: Location, options: TableOptions | None = None, rules: RulesArgument = None) -> "Priorities":
    """Weights from labelled square tables, one for each person, with how consistent they are.

    Parameters
    ----------
    *tables
        The files. A cell is the ratio of its row's item over its column's, and a blank is unasked.
    options
        How to read a table, where it does not say.
    rules
        `Rules` to use as they are, or a file to lay over those of the first table's `.trimtab/`, else the
        working folder's.

    Returns
    -------
    Priorities
        The `weights`, which sum to 1, the consistency ratio `cr`, and the judgments worth revising.

    Raises
    ------
    InputError
        There is no table, one cannot be read, their items differ, or the judgments contradict each other or
        do not connect all items.
    """
    from trimtab.pairwise.priorities import weigh_together
    from trimtab.pairwise.squares import comparisons_of

    if not tables:
        raise InputError("there is no table", remedy="Name at least one.")
    in_force = rules_for(tables[0], rules)
    people: dict[str, Comparisons] = {}
    notes: list[str] = []
    for person, path in zip(short_names(tables), tables, strict=True):
        square = read_square(path, options=options, rules=in_force)
        comparisons, own = comparisons_of(square.items, square.cells, in_force, square.file)
        people[person] = _with_items_of(
            next(iter(people.values()), comparisons), comparisons, tables[0], path
        )
        notes += [f"{square.file}: {note}" if len(tables) > 1 else note for note in (*square.notes, *own)]
    try:
        priorities = weigh_together(people, in_force)
    except InputError as error:
        error.file = listing([str(path) for path in tables])
        raise
    return replace(priorities, notes=(*notes, *priorities.notes))


def _with_items_of(
    first: Comparisons, other: Comparisons, first_file: Location, file: Location
) -> Comparisons:
    """A person's judgments under the first table's spelling of the labels, which may differ in case."""
    if set(other.items) == set(first.items):
        return other
    known = {item.casefold(): item for item in first.items}
    renamed = tuple(item if item in first.items else known.get(item.casefold(), item) for item in other.items)
    if sorted(renamed) == sorted(first.items):
        return Comparisons(renamed, other.ratios)
    extra = [item for item in renamed if item not in first.items]
    lacking = [item for item in first.items if item not in renamed]
    faults = [
        f"{verb} {listing(items, most=5)}" for verb, items in (("has", extra), ("lacks", lacking)) if items
    ]
    raise InputError(
        f"its labels do not match those of {first_file}: it {listing(faults) or 'repeats one'}",
        file=file,
        place="the headings",
        remedy="Give every table the same items, and leave unasked cells blank.",
    )
