"""A matrix from a program's own lists, arrays, mappings or data frame."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from trimtab.errors import InputError
from trimtab.ranking import gates
from trimtab.ranking.board import Board, Criterion
from trimtab.ranking.ranks import Floats
from trimtab.words import count


class Labelled(NamedTuple):
    """Scores with a column for each of `frame.columns`."""

    scores: Floats
    ids: Sequence[str]
    frame: Board


def labelled(
    scores: Any, weights: Any, ids: Iterable[object] | None, criteria: Iterable[object] | None, sizes: Any
) -> Labelled:
    """Take names from wherever they are given, and number what has none."""
    if hasattr(scores, "columns") and hasattr(scores, "index"):  # a data frame
        ids = scores.index if ids is None else ids
        criteria = scores.columns if criteria is None else criteria
        scores = np.asarray(scores)
    elif isinstance(scores, Mapping) and isinstance(weights, Mapping) and scores.keys() == weights.keys():
        found, scores = _from_columns(scores)
        ids = found if ids is None else ids
    elif isinstance(scores, Mapping):
        ids, scores = scores.keys() if ids is None else ids, list(scores.values())
    if not (isinstance(scores, np.ndarray) and scores.ndim):
        scores = _listed(scores, "scores")
    records = len(scores) > 0 and isinstance(scores[0], Mapping)
    keys = None if criteria is None else _listed(criteria, "criteria")
    if isinstance(weights, Mapping):
        keys = list(weights) if keys is None else keys
        if set(keys) != set(weights):
            raise InputError(
                "they do not name the same criteria as the scores",
                place="weights",
                remedy="Give one weight for each.",
            )
        weights = [weights[key] for key in keys]
    elif records and keys is None:
        keys = list(scores[0])
    given = _numbers(_listed(weights, "weights"), "weights")
    names = _names(keys, len(given), "criteria", "criterion", "weight")
    gaps = _names(ids, len(scores), "ids", "gap", "row")
    if records:
        scores = [[row.get(key) for key in keys or ()] if isinstance(row, Mapping) else row for row in scores]
    table = _table(scores, gaps, names)
    frame = Board(tuple(map(Criterion, names, given)))
    if sizes is None:
        return Labelled(table, gaps, frame)
    column = _numbers(_listed(sizes, "per"), "per")
    if len(column) != len(gaps):
        cause = f"there are {count(len(column), 'size')} for {count(len(gaps), 'gap')}"
        raise InputError(cause, place="per", remedy="Give one size for each gap.")
    size = "size" if "size" not in names else "size (per)"
    return Labelled(np.column_stack([table, column]), gaps, Board(frame.criteria, per=size))


def _from_columns(columns: Mapping[Any, Any]) -> tuple[list[Any] | None, list[dict[Any, Any]]]:
    """The gaps' names, if it has them, and their rows, from the scores of each criterion."""
    cells = {
        name: column if isinstance(column, Mapping) else dict(enumerate(_listed(column, f"scores, {name}")))
        for name, column in columns.items()
    }
    gaps = list(dict.fromkeys(gap for column in cells.values() for gap in column))
    rows = [{name: column.get(gap) for name, column in cells.items()} for gap in gaps]
    return gaps if any(isinstance(column, Mapping) for column in columns.values()) else None, rows


def _listed(values: Any, argument: str) -> list[Any]:
    if isinstance(values, np.ndarray):
        values = values.tolist()
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{values!r:.40} is not a list", place=argument, remedy="Give a list or an array.")
    return list(values)


def _number(value: Any, place: str) -> float:
    if value is None:
        raise InputError("the number is missing", place=place, remedy="Give one.")
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{value!r:.40} is not a usable number", place=place, remedy="Give a finite number."
        ) from None


def _numbers(values: Sequence[Any], argument: str) -> list[float]:
    return [_number(value, f"{argument}[{at}]") for at, value in enumerate(values)]


def _names(
    given: Iterable[object] | None, wanted: int, argument: str, noun: str, one_for: str
) -> Sequence[str]:
    if given is None:
        return [f"{noun}_{number}" for number in range(1, wanted + 1)]
    names = list(map(str, _listed(given, argument)))
    if len(names) != wanted:
        cause = f"{count(len(names), 'name')} cannot label {count(wanted, one_for)}"
        raise InputError(cause, place=argument, remedy=f"Give one name for each {one_for}.")
    gates.check_distinct(names, noun)
    return names


def _table(scores: Any, ids: Sequence[str], criteria: Sequence[str]) -> Floats:
    """Convert at once where that works, and else cell by cell, which finds the place to name."""
    try:
        table = np.asarray(scores)
        if (
            table.shape == (len(ids), len(criteria))
            and table.dtype.kind in "biuf"
            and not hasattr(scores, "mask")
        ):
            return table.astype(float)
    except ValueError:
        pass  # rows of unequal length
    rows = []
    for gap, row in zip(ids, _listed(scores, "scores"), strict=True):
        cells = _listed(row, f"scores, {gap}")
        if len(cells) != len(criteria):
            cause = f"it has {count(len(cells), 'score')} for {count(len(criteria), 'weight')}"
            raise InputError(
                cause, place=gap, remedy="Give a row for each gap, with one score for each weight."
            )
        rows.append([_number(cell, f"{gap}, {name}") for name, cell in zip(criteria, cells, strict=True)])
    return np.array(rows, float).reshape(len(ids), len(criteria))


def cost_names(cost: Any, frame: Board) -> list[str]:
    """The names of the criteria that are given by name or by column number."""
    names = []
    for item in _listed([cost] if isinstance(cost, str | int) else cost, "cost"):
        if isinstance(item, str):
            names.append(item)
        elif (
            isinstance(item, int | np.integer)
            and not isinstance(item, bool)
            and 0 <= item < len(frame.criteria)
        ):
            names.append(frame.criteria[item].name)
        else:
            remedy = f"Give a name, or a column number from 0 to {len(frame.criteria) - 1}."
            raise InputError(f"{item!r:.40} is not a criterion", place="cost", remedy=remedy)
    return names
