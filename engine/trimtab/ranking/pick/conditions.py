"""Musts, outs, needs and one-of groups: lay them over a board, and work out what follows from them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Gap
from trimtab.ranking.gap_names import GapNames
from trimtab.ranking.pick.budgets import spending_of
from trimtab.words import figure, listing, suggestion

RULED_OUT = "is ruled out"
ALL = "all"
MET_FLAG = "with --met NAME or --met all"


class Conditions(NamedTuple):
    """What binds the open gaps, by id."""

    needs: dict[str, tuple[str, ...]]
    """Without the closed gaps, which are done."""
    groups: dict[str, list[str]]
    musts: set[str]
    """With all that they need."""
    left_out: dict[str, str]
    """Why each cannot be picked, as a clause: `has no Days`."""


def with_conditions(
    board: Board,
    *,
    must: Iterable[str] = (),
    out: Iterable[str] = (),
    needs: Iterable[tuple[str, str]] = (),
    one_of: Iterable[Iterable[str]] = (),
) -> Board:
    """The board with these beside its own. A gap goes by its id or its title, and a text may list several."""
    names, gaps = GapNames.of(board), {gap.id: gap for gap in board.gaps}

    def ids(texts: Iterable[str], place: str) -> list[str]:
        listed = [texts] if isinstance(texts, str) else texts
        found = (names.require(name, place) for text in listed for name in names.split(text) or [text])
        return list(dict.fromkeys(found))

    for gap in ids(must, "must"):
        if gaps[gap].closed:
            cause = f"{phrases.quoted(gaps[gap].name)} is closed"
            raise InputError(cause, place="must", remedy="Open it again, or do not make it a must.")
        gaps[gap] = replace(gaps[gap], must=True)
    for gap in ids(out, "out"):
        gaps[gap] = replace(gaps[gap], out=True)
    for dependents, needed in needs:
        for gap in ids(dependents, "needs"):
            gaps[gap] = replace(gaps[gap], needs=(*gaps[gap].needs, *ids(needed, "needs")))
    for group in one_of:
        if len(members := ids(group, "one of")) < 2:
            raise InputError("a group needs two gaps", place="one of", remedy="Name them as A,B.")
        for gap in members:
            gaps[gap] = replace(gaps[gap], one_of=(*gaps[gap].one_of, " or ".join(members)))
    return replace(board, gaps=tuple(gaps.values()))


def conditions_of(board: Board, unranked: Mapping[str, str]) -> Conditions:
    """Refuses what no budget could meet. `unranked` says why a gap has no value."""
    _check_needs(board)
    gaps = {gap.id: gap for gap in board.gaps if not gap.closed}
    titles = {gap.id: phrases.quoted(gap.name) for gap in board.gaps}
    left_out = {gap: why for gap in gaps if (why := _obstacle(board, gaps[gap], unranked))}
    names, needs, groups = GapNames.of(board), {}, dict[str, list[str]]()
    for gap in gaps.values():
        known = [names.find(need) for need in gap.needs if not gap.out]
        needs[gap.id] = tuple(dict.fromkeys(need for need in known if need in gaps and need != gap.id))
        for group in dict.fromkeys(normalize("NFKC", name).casefold().rstrip(".") for name in gap.one_of):
            groups.setdefault(group, []).append(gap.id)
    for name, members in groups.items():
        # In place of a group's name, people write the other gap's.
        if len(members) == 1 and (rival := names.find(name)) in gaps and rival not in members:
            members.append(rival)
    dependents: dict[str, list[str]] = {}
    for dependent, needed in needs.items():
        for need in needed:
            dependents.setdefault(need, []).append(dependent)
    waiting = [(gap, gap) for gap in left_out]
    for blocked, first in waiting:
        for dependent in dependents.get(blocked, ()):
            if dependent not in left_out:
                left_out[dependent] = f"needs {titles[first]}, which {left_out[first]}"
                waiting.append((dependent, first))
    marked = [gap.id for gap in gaps.values() if gap.must]
    for must in marked:
        if must in left_out:
            cause = f"{titles[must]} is a must, but it {left_out[must]}"
            way = "Drop one of the two conditions." if cause.endswith(RULED_OUT) else "Fill that in."
            raise InputError(cause, remedy=way)
    musts = with_needs(marked, needs)
    if rivals := clash(musts, groups):
        cause = f"the musts and what they need include {listing([titles[gap] for gap in rivals], most=4)}"
        raise InputError(f"{cause}, of which at most one may be taken", remedy="Drop a must, or the group.")
    return Conditions(needs, groups, musts, left_out)


def with_needs(gaps: Iterable[str], needs: Mapping[str, Sequence[str]]) -> set[str]:
    """The gaps, what they need, and so on. Gaps that need each other come together."""
    found = set(waiting := list(gaps))
    while waiting:
        more = [need for need in needs[waiting.pop()] if need not in found]
        found.update(more)
        waiting += more
    return found


def clash(gaps: set[str], groups: Mapping[str, Sequence[str]]) -> list[str]:
    """Those of the gaps that share a one-of group, for the first such group."""
    taken = ([gap for gap in group if gap in gaps] for group in groups.values())
    return next((members for members in taken if len(members) > 1), [])


def _obstacle(board: Board, gap: Gap, unranked: Mapping[str, str]) -> str:
    if gap.out:
        return RULED_OUT
    for column in board.budgets:
        if (amount := spending_of(board, gap, column)) is None:
            return f"has no {column}"
        if amount < 0:
            cause = f"the {column} of {phrases.quoted(gap.name)} is {figure(amount)}"
            raise InputError(cause, remedy="What a gap spends is 0 or more: correct it, or rule the gap out.")
    return unranked.get(gap.id, "")


def outside_needs(board: Board) -> dict[str, Gap]:
    """What open gaps need that names no one gap of the board, with the first gap that needs it."""
    names, found = GapNames.of(board), dict[str, Gap]()
    for gap in board.gaps:
        for need in () if gap.closed or gap.out else gap.needs:
            if not names.find(need):
                found.setdefault(need, gap)
    return found


def with_needs_met(board: Board, met: Iterable[str]) -> Board:
    """The board without these needs from outside it. `all` stands for every one."""
    outside, gone = outside_needs(board), set[str]()
    for name in met:
        fitting = {need for need in outside if name.casefold() in (need.casefold(), ALL)}
        if not fitting and name.casefold() != ALL:
            raise InputError(f"{name} is no need from outside", place="met", remedy=suggestion(name, outside))
        gone |= fitting
    gaps = (replace(gap, needs=tuple(need for need in gap.needs if need not in gone)) for gap in board.gaps)
    return replace(board, gaps=tuple(gaps)) if gone else board


def _check_needs(board: Board) -> None:
    if not (outside := outside_needs(board)):
        return
    (need, gap), *others = outside.items()
    try:
        GapNames.of(board).require(need, "")
    except InputError as error:
        guess = f"{error.remedy} " if error.remedy.startswith("Did") or "several" in error.cause else ""
        more = (
            f" Nor are there {listing([name[:40] for name, _ in others], last='or', most=5)}."
            if others
            else ""
        )
        cause = f"{phrases.quoted(gap.name)} needs {need[:80]}, but {error.cause}.{more}"
        raise InputError(
            cause, remedy=f"{guess}Correct that, or count such needs as met {MET_FLAG}."
        ) from None
