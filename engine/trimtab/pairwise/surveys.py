"""Where a run of comparisons stands: the order so far, how settled it is, and what to ask next."""

from collections.abc import Collection, Mapping, Sequence

import msgspec

from trimtab.errors import InputError
from trimtab.pairwise.board_contrast import BoardContrast, against_board
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.completion import complete
from trimtab.pairwise.consistency import DIGITS
from trimtab.pairwise.people import Consensus, combine, consensus
from trimtab.pairwise.priorities import Priorities, weigh_together
from trimtab.pairwise.questions import next_pair, settledness
from trimtab.pairwise.sheets import Sheet, Subject, items_of
from trimtab.pairwise.squares import check_items
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.words import count, listing

_MOST_NAMED = 3


class OrderedItem(msgspec.Struct, frozen=True):
    """An item in the order. It is `firm` when nothing below is likely to pass it."""

    item: str
    rank: int
    weight: float
    firm: bool


class Survey(msgspec.Struct, frozen=True):
    """It has `groups` until the answers link all items, and from then on a `priorities` and an `order`."""

    subject: Subject
    names: dict[str, str]
    asked: int
    pairs: int
    groups: tuple[tuple[str, ...], ...]
    """The linked items, each group best first, the largest group first."""
    question: tuple[str, str] | None
    advice: str
    agreement: Consensus | None
    notes: tuple[str, ...]
    priorities: Priorities | None = None
    order: tuple[OrderedItem, ...] = ()
    top: int | None = None
    settled: float = 0
    may_stop: bool = False
    contrast: BoardContrast | None = None

    @property
    def aim(self) -> str:
        """What `settled` speaks of."""
        if self.subject == "criteria":
            return "the weighting"
        return f"the top {self.top}" if self.top else "the order"


def survey(
    board: Board,
    subject: Subject,
    sheets: Sequence[Sheet],
    rules: Rules,
    *,
    skipped: Collection[tuple[str, str]] = (),
) -> Survey:
    """The state of one person's sheet, or of several people's combined."""
    names = items_of(board, subject, rules)
    items = tuple(names)
    if len(items) < 2:
        raise InputError(
            f"It takes two {subject} to compare", remedy="Add or complete them on the Gaps screen."
        )
    check_items(items, rules)
    people = _by_person(sheets, items) or {"": Comparisons(items)}
    comparisons = combine(people)
    top = board.top or rules.perturbation.top
    pick = top if subject == "gaps" and top < len(items) else None
    passed = Comparisons.of(items, ((a, b, 1) for a, b in skipped)).ratios
    pair = next_pair(comparisons, rules, top=pick, skipped=passed)
    groups = comparisons.groups()
    apart = sorted(groups, key=len, reverse=True) if len(groups) > 1 else []
    so_far = Survey(
        subject=subject,
        names=names,
        asked=len(comparisons.ratios),
        pairs=comparisons.pairs,
        groups=tuple(_in_order(comparisons, group) for group in apart),
        question=pair and (items[pair[0]], items[pair[1]]),
        advice=f"{count(len(groups) - 1, 'more answer')} will link them all and give a first order.",
        agreement=consensus(people, rules),
        notes=_left_out(board, subject, names),
        top=pick,
    )
    return so_far if apart else _with_order(so_far, board, people, rules)


def _with_order(so_far: Survey, board: Board, people: Mapping[str, Comparisons], rules: Rules) -> Survey:
    comparisons, priorities = combine(people), weigh_together(people, rules)
    items, stop_at = comparisons.items, rules.pairwise.questions.stop_at
    ranked = sorted(items, key=priorities.ranks.__getitem__)
    # Tied items are drawn in the order of their names, so that the input order changes no figure.
    drawn = sorted(items, key=lambda item: (priorities.ranks[item], item))
    settled = settledness(comparisons, [items.index(item) for item in drawn], rules, top=so_far.top)
    firm = {item: share >= stop_at for item, share in zip(drawn, settled.places, strict=True)}
    share = settled.weights if so_far.subject == "criteria" else settled.overall
    may_stop, advice = _advice(so_far, priorities, share >= stop_at, rules)
    return msgspec.structs.replace(
        so_far,
        priorities=priorities,
        order=tuple(
            OrderedItem(item, priorities.ranks[item], priorities.weights[item], firm[item]) for item in ranked
        ),
        settled=share,
        may_stop=may_stop,
        advice=advice,
        contrast=against_board(board, so_far.subject, priorities, rules),
    )


def _advice(so_far: Survey, priorities: Priorities, is_settled: bool, rules: Rules) -> tuple[bool, str]:
    what = so_far.aim
    if so_far.agreement and rules.pairwise.agreement[so_far.agreement.level].discuss:
        return False, "Talk through the pairs where you differ before you rely on this."
    if priorities.cr_acceptable is False:
        return False, "Revisit an answer before you rely on this."
    if so_far.asked == so_far.pairs:
        return (
            True,
            f"Every pair is answered, and {what} is {'settled' if is_settled else 'not quite settled'}.",
        )
    if priorities.cr is None:
        return False, "This is a first order. A few more answers will test it."
    if is_settled:
        return True, f"You can stop: {what} is settled."
    return False, f"Keep going: {what} could still change."


def _by_person(sheets: Sequence[Sheet], items: tuple[str, ...]) -> dict[str, Comparisons]:
    people: dict[str, Comparisons] = {}
    for sheet in sheets:
        comparisons, name = sheet.comparisons(items), sheet.person
        if comparisons.ratios:
            people[f"{name} ({len(people) + 1})" if name in people else name] = comparisons
    return people


def _in_order(comparisons: Comparisons, group: list[int]) -> tuple[str, ...]:
    part = Comparisons.of((comparisons.items[index] for index in group), comparisons.judgments())
    if len(group) == 1:
        return part.items
    worth = dict(zip(part.items, complete(part).log_eigenvector.round(DIGITS).tolist(), strict=True))
    return tuple(sorted(part.items, key=worth.__getitem__, reverse=True))


def _left_out(board: Board, subject: Subject, names: Mapping[str, str]) -> tuple[str, ...]:
    left = [gap.name for gap in board.gaps if subject == "gaps" and not gap.closed and gap.id not in names]
    return (f"Left out as incomplete: {listing(left, most=_MOST_NAMED)}.",) if left else ()
