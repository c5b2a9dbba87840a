"""One answer about two gaps: who may be judged, what the scores suggest, and how an answer is typed."""

from collections.abc import Iterable, Mapping
from typing import Annotated

import msgspec

from trimtab.errors import InputError
from trimtab.pairwise.scale import half_up, strength_words
from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.ranking.completeness import lacking_fields, status
from trimtab.ranking.scales import effective_scale
from trimtab.rules import Rules, exact
from trimtab.words import figure, listing, suggestion

Strength = Annotated[int, msgspec.Meta(ge=1, le=9)]


class Answer(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Which gap is better on a criterion, how much, and why. With strength 1 neither is preferred."""

    criterion: str
    preferred: str | None = None
    strength: Strength = 1
    why: str = ""


class IncompleteGapError(InputError):
    """A gap must be filled in before it is judged."""

    def __init__(self, gap: Gap, rules: Rules) -> None:
        lacking = lacking_fields(gap, rules)
        faults = ([f"lacks its {listing(lacking)}"] if lacking else []) + (
            ["is marked incomplete"] if gap.incomplete else []
        )
        steps = ([f"fill in its {listing(lacking)}"] if lacking else []) + (
            ["set its status to complete"] if gap.incomplete else []
        )
        remedy = f"Only complete gaps are judged: {listing(steps)}."
        super().__init__(f"{gap.name} {listing(faults)}", place=f"gap {gap.id}", remedy=remedy)
        self.gap_id = gap.id


def find_gap(board: Board, name: str) -> Gap:
    """The gap with this id, or else the only one with this id or title in any case."""
    wanted = name.strip().casefold()
    found = [gap for gap in board.gaps if gap.id == name] or [
        gap for gap in board.gaps if wanted and wanted in (gap.id.casefold(), gap.title.casefold())
    ]
    if not found:
        raise InputError(f"there is no gap {name}", remedy=suggestion(name, (gap.id for gap in board.gaps)))
    if len(found) > 1:
        raise InputError(
            f"{name} fits several gaps", remedy=f"Use {listing([g.id for g in found], last='or')}."
        )
    return found[0]


def contenders(board: Board, a: str, b: str, rules: Rules) -> tuple[Gap, Gap]:
    """Two different complete gaps of a board that has a criterion."""
    first, second = find_gap(board, a), find_gap(board, b)
    if first.id == second.id:
        raise InputError(f"{first.id} cannot be judged against itself", remedy="Name two different gaps.")
    for gap in (first, second):
        if status(gap, rules) != "complete":
            raise IncompleteGapError(gap, rules)
    if not board.criteria:
        raise InputError("there is no criterion to judge them on", remedy="Add at least one.")
    return first, second


def suggested_answer(board: Board, criterion: Criterion, a: Gap, b: Gap, rules: Rules) -> Answer | None:
    """What the two gaps' scores say on a criterion; None when either has no score."""
    name = criterion.name
    if name not in a.scores or name not in b.scores:
        return None
    if a.scores[name] == b.scores[name]:
        return Answer(name, why=f"From the scores: both have {figure(a.scores[name])}.")
    better, worse = (a, b) if (a.scores[name] > b.scores[name]) != criterion.cost else (b, a)
    low, high = effective_scale(criterion, board, rules)
    share = abs(exact(a.scores[name]) - exact(b.scores[name])) / (exact(high) - exact(low))
    strength = half_up(1 + (rules.pairwise.strongest - 1) * share, rules)
    why = (
        f"From the scores: {figure(better.scores[name])} against {figure(worse.scores[name])}, "
        f"on {figure(low)} to {figure(high)}{', where lower is better' if criterion.cost else ''}."
    )
    return Answer(name, better.id, max(strength, rules.pairwise.least_hint), why)


def answer_words(name: str | None, strength: int, rules: Rules) -> str:
    """`Evals is clearly better (5)`, or `equal`."""
    words = strength_words(strength, rules)
    return words if name is None else f"{name} is {words} better ({strength})"


def find_criterion(board: Board, name: str) -> str:
    names = [criterion.name for criterion in board.criteria]
    found = (
        [name] if name in names else [other for other in names if other.casefold() == name.strip().casefold()]
    )
    if len(found) != 1:
        raise InputError(f"there is no criterion {name}", remedy=suggestion(name, names))
    return found[0]


def _end_of_criterion(text: str, board: Board) -> int:
    named = [c.name for c in board.criteria if text.casefold().startswith(f"{c.name.casefold()}=")]
    return max(map(len, named), default=text.find("="))


def reasons_of(given: Mapping[str, str] | Iterable[str], board: Board) -> dict[str, str]:
    """Rationales by criterion, from a mapping or from texts of the form `CRITERION=TEXT`."""
    reasons: dict[str, str] = {}
    for entry in [given] if isinstance(given, str) else given:
        cut = len(entry) if isinstance(given, Mapping) else _end_of_criterion(entry, board)
        why = (given[entry] if isinstance(given, Mapping) else entry[cut + 1 :]).strip()
        if cut <= 0 or not why:
            raise InputError(
                "this is not a rationale", place=f"because {entry}", remedy="Write CRITERION=TEXT."
            )
        if reasons.setdefault(criterion := find_criterion(board, entry[:cut]), why) != why:
            raise InputError(f"{criterion} has two different rationales", remedy="Keep one of them.")
    return reasons


def parse_answer(text: str, board: Board, rules: Rules) -> Answer:
    """`CRITERION=GAP:N`, or `CRITERION=equal`. Names may themselves hold `=` and `:`."""
    cut = _end_of_criterion(text, board)
    criterion, rest = text[:cut], text[cut + 1 :].strip()
    gap, _, number = (part.strip() for part in rest.rpartition(":"))
    equal = rules.pairwise.scale[0].casefold()
    if cut > 0 and rest.casefold() in (equal, f"{equal}:1", "1"):
        return Answer(criterion)
    if cut <= 0 or not gap or not (number.isascii() and number.isdecimal() and len(number) < 10):
        remedy = (
            f"Write CRITERION=GAP:N with a whole N from 1 to {rules.pairwise.strongest}, "
            f"or CRITERION={rules.pairwise.scale[0]}."
        )
        raise InputError("this is not an answer", place=f"answer {text}", remedy=remedy)
    return Answer(criterion, gap, int(number))


def checked_answer(answer: Answer, board: Board, a: Gap, b: Gap, rules: Rules) -> Answer:
    """The answer with the board's own spelling of its criterion and gap."""
    criterion = find_criterion(board, answer.criterion)
    place, strongest = f"the answer for {criterion}", rules.pairwise.strongest
    if answer.strength not in range(1, strongest + 1):
        remedy = f"Give a whole number from 1 to {strongest}."
        raise InputError(f"the strength {answer.strength} is off the scale", place=place, remedy=remedy)
    if answer.preferred is None and answer.strength == 1:
        return Answer(criterion, why=answer.why)
    preferred = one_of(answer.preferred or "", a, b, place)
    return Answer(criterion, preferred.id if answer.strength > 1 else None, int(answer.strength), answer.why)


def one_of(name: str, a: Gap, b: Gap, place: str) -> Gap:
    """Which of the two gaps a name means."""
    try:
        return find_gap(Board(gaps=(a, b)), name)
    except InputError:
        cause = f"{name} is not one of the two gaps" if name else "no gap is named"
        raise InputError(cause, place=place, remedy=f"Name {a.id} or {b.id}.") from None
