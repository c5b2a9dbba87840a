"""Lay a caller's choices over a board, and refuse those that do not fit it."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import get_args

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Method, Reading, Scaling, with_doubt
from trimtab.words import listing, suggestion

_CHOICES = {"method": get_args(Method), "scale": get_args(Scaling), "renormalize": get_args(Reading)}


def overridden(
    board: Board,
    *,
    weights: Mapping[str, float] | None = None,
    cost: Iterable[str] = (),
    benefit: Iterable[str] = (),
    scale: Scaling | None = None,
    method: Method | None = None,
    per: str | None = None,
    renormalize: Reading | None = None,
    top: int | None = None,
) -> Board:
    """The board with whatever is given in place of its own."""
    for name, value in (("method", method), ("scale", scale), ("renormalize", renormalize)):
        if value is not None and value not in _CHOICES[name]:
            raise InputError(
                f"{value!r} is not allowed", place=name, remedy=suggestion(str(value), _CHOICES[name])
            )
    if top is not None and not (isinstance(top, Integral) and top >= 1):
        raise InputError(f"{top!r} is not allowed", place="top", remedy="Give a whole number from 1.")
    if per is not None:
        board = _sized(board, _known(per, board.columns, "per"))
    names = [criterion.name for criterion in board.criteria]
    criteria = board.criteria
    if costs := {_known(name, names, "cost") for name in cost}:
        criteria = tuple(replace(c, cost=c.cost or c.name in costs) for c in criteria)
    if benefits := {_known(name, names, "benefit") for name in benefit}:
        if both := sorted(benefits & costs):
            raise InputError(f"{both[0]} is given as a cost and as a benefit", remedy="Keep one flag.")
        criteria = tuple(replace(c, cost=c.cost and c.name not in benefits) for c in criteria)
    criteria = tuple(with_doubt(c, False) if c.name in costs | benefits else c for c in criteria)
    if weights is not None:
        given = {_known(name, names, "weights"): weight for name, weight in weights.items()}
        if absent := [name for name in names if name not in given]:
            cause = f"there is no weight for {listing(absent, most=5)}"
            raise InputError(cause, place="weights", remedy="Give every criterion one, if only 0.")
        criteria = tuple(replace(c, weight=given[c.name]) for c in criteria)
    return replace(
        board,
        criteria=criteria,
        customary=board.customary if method in (None, board.method or "sum") else None,
        scaling=scale or board.scaling,
        method=method or board.method,
        renormalize=renormalize or board.renormalize,
        top=board.top if top is None else int(top),
    )


def _known(name: str, names: Sequence[str], option: str) -> str:
    """The criterion that a name means, whatever its case."""
    if name in names:
        return name
    alike = [known for known in names if known.casefold() == str(name).casefold()]
    if len(alike) != 1:
        raise InputError(f"there is no criterion {name}", place=option, remedy=suggestion(str(name), names))
    return alike[0]


def _sized(board: Board, size: str) -> Board:
    """A criterion that becomes the size hands its weight to the others."""
    if size == board.per:
        return board
    kept = [criterion for criterion in board.criteria if criterion.name != size]
    left = sum(criterion.weight for criterion in kept)
    factor = sum(criterion.weight for criterion in board.criteria) / left if left else 1
    return replace(board, per=size, criteria=tuple(replace(c, weight=c.weight * factor) for c in kept))
