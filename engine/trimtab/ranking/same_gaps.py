"""Whether several people's tables speak of the same gaps and criteria."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import gates
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.words import listing


def spelled_alike(boards: Mapping[str, Board]) -> dict[str, Board]:
    """The boards with names that differ only in case or spacing written as they first appear."""
    column = first_spelling([board.columns for board in boards.values()])
    gap_id = first_spelling([[gap.id for gap in board.gaps] for board in boards.values()])
    return {
        person: replace(
            board,
            criteria=tuple(replace(c, name=column(c.name)) for c in board.criteria),
            per=board.per and column(board.per),
            gaps=tuple(
                replace(
                    gap,
                    id=gap_id(gap.id),
                    scores={column(name): s for name, s in gap.scores.items()},
                    ranges={column(name): ends for name, ends in gap.ranges.items()},
                )
                for gap in board.gaps
            ),
        )
        for person, board in boards.items()
    }


def first_spelling(tables: Iterable[Iterable[str]]) -> Callable[[str], str]:
    """Names that one table tells apart by case alone are meant to differ, and stay as they are."""
    first: dict[str, str] = {}
    folded: dict[str, str] = {}
    meant: set[str] = set()
    for names in tables:
        keys = {name: " ".join(name.casefold().split()) for name in names}
        meant.update(key for key, uses in Counter(keys.values()).items() if uses > 1)
        folded |= keys
        for name, key in keys.items():
            first.setdefault(key, name)
    spelling = {name: first[key] for name, key in folded.items() if key not in meant}
    return lambda name: spelling.get(name, name)


def check_alike(boards: Mapping[str, Board], rules: Rules, *, normalize: bool) -> None:
    """Refuse tables whose mean would mean nothing, naming the person as the file."""
    uses = Counter(gap.id for board in boards.values() for gap in board.gaps)
    first = next(iter(boards))
    for person, board in boards.items():
        _check_table(person, board, first, boards[first], rules, normalize)
    for person, board in reversed(list(boards.items())):
        if len(boards) > 1 and all(uses[gap.id] == 1 for gap in board.gaps):
            remedy = "Several files are one table for each person: give the gaps the same names in all."
            raise InputError("none of its gaps is in another table", file=person, remedy=remedy)


def _check_table(
    person: str, board: Board, model_name: str, model: Board, rules: Rules, normalize: bool
) -> None:
    if odd := [
        name
        for name in (*board.columns, *model.columns)
        if (name in board.columns) != (name in model.columns)
    ]:
        cause = f"it and {model_name} do not have the same criteria: only one has {listing(odd, most=5)}"
        raise InputError(cause, file=person, remedy="Give every table the same columns.")
    costs = {criterion.name: criterion.cost for criterion in model.criteria}
    if odd := [c.name for c in board.criteria if costs.get(c.name, c.cost) != c.cost]:
        cause = f"only one of it and {model_name} marks this as a cost"
        raise InputError(cause, file=person, place=odd[0], remedy="Mark it in both, or in all with --cost.")
    if (board.per, board.method or rules.scoring.method) != (model.per, model.method or rules.scoring.method):
        cause = f"it is not scored in the same way as {model_name}"
        raise InputError(cause, file=person, remedy="Choose one way for all with --method or --per.")
    try:
        gates.check_distinct([gap.id for gap in board.gaps], "gap id")
        names, weights = [c.name for c in board.criteria], [c.weight for c in board.criteria]
        gates.checked_weights(names, weights, rules, normalize=normalize)
    except InputError as error:
        error.file = person
        raise
