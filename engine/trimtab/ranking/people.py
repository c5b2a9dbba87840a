"""Several people's tables or weights: merge them, and say whether their differences matter."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import msgspec
import numpy as np
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.gap_fields import GAP_FIELDS
from trimtab.ranking import gates, phrases
from trimtab.ranking.board import Board, Criterion, Gap, amount_of, range_of
from trimtab.ranking.correlation import kendall_taus
from trimtab.ranking.formula import ROUNDING
from trimtab.ranking.matrix import Matrix, matrix_of
from trimtab.ranking.ranks import Ranks, best_first
from trimtab.ranking.same_gaps import check_alike
from trimtab.rules import Rules
from trimtab.words import figure, listing

_FROM_ANYONE = tuple(field.name for field in GAP_FIELDS if field.from_anyone)


class Disagreement(msgspec.Struct, frozen=True):
    """A cell whose scores lie far enough apart to come up for discussion."""

    gap: str
    criterion: str
    scores: dict[str, float]
    """By person."""
    spread: float


class Opinion(msgspec.Struct, frozen=True):
    """What one person's own scores and weights give."""

    name: str
    leaders: list[str]
    top: list[str]
    """Every gap ranked within the pick, so more than the pick after a tie at the cut."""
    kendall_tau: float
    """Against the merged ranking."""


class People(msgspec.Struct, frozen=True):
    """Whether people's differences change the answer."""

    opinions: list[Opinion]
    same_shortlist: bool
    same_leader: bool
    agreed: list[str]
    """The gaps that are in everybody's pick."""
    disputed: list[str]
    """The gaps that are in some picks only."""
    disagreements: list[Disagreement]
    """The widest first."""
    summary: str


class Merged(msgspec.Struct, frozen=True):
    board: Board
    disagreements: list[Disagreement]
    notes: tuple[str, ...]


def mean_weights(
    points: Mapping[str, Mapping[str, float]], criteria: Sequence[str], rules: Rules
) -> list[float]:
    """The mean of each person's points once scaled to 1, so that a larger total buys no larger say."""
    return [_mean(column) for column in zip(*_scaled(points, criteria, rules), strict=True)]


def merge_boards(boards: Mapping[str, Board], rules: Rules, *, normalize: bool = False) -> Merged:
    """One board from one for each person: each cell and each weight is the mean of those who gave it."""
    first = next(iter(boards.values()))
    check_alike(boards, rules, normalize=normalize)
    names = [criterion.name for criterion in first.criteria]
    points = {person: {c.name: c.weight for c in board.criteria} for person, board in boards.items()}
    criteria = tuple(
        replace(criterion, weight=weight, scale=_widest_scale(criterion, boards))
        for criterion, weight in zip(first.criteria, mean_weights(points, names, rules), strict=True)
    )
    versions: dict[str, dict[str, Gap]] = {}
    for person, board in boards.items():
        for gap in board.gaps:
            versions.setdefault(gap.id, {})[person] = gap
    disagreements: list[Disagreement] = []
    gaps = tuple(_merged_gap(version, first.columns, rules, disagreements) for version in versions.values())
    notes = [f"Merged {len(boards)} tables by the mean of their scores and of their weights."]
    for person in boards:
        if absent := [gap for gap, version in versions.items() if person not in version]:
            notes.append(f"{person} does not score {listing(absent, most=3)}; the others' mean stands in.")
        if blanks := _abstentions(boards[person], gaps):
            notes.append(f"{person} abstains on {listing(blanks, most=3)}; the others' mean stands in.")
    disagreements.sort(key=lambda cell: -cell.spread)
    sizes = {size.name: size for board in reversed(list(boards.values())) for size in board.sizes}
    first = replace(first, sizes=tuple(sizes.values()))
    return Merged(replace(first, criteria=criteria, gaps=gaps), disagreements, tuple(notes))


def _abstentions(board: Board, merged: Sequence[Gap]) -> list[str]:
    scored = {gap.id: gap.scores for gap in merged if not gap.closed}
    return [
        f"the {name} of {phrases.quoted(gap.name)}"
        for gap in board.gaps
        for name in scored.get(gap.id, ())
        if name not in gap.scores
    ]


def compare_boards(boards: Mapping[str, Board], merged: Merged, matrix: Matrix, rules: Rules) -> People:
    """Rank by each person's own table, the mean filling what they left out. `matrix` is the merged one."""
    ranked = [gap for gap in merged.board.gaps if gap.id in matrix.positions]
    rows = []
    for person, board in boards.items():
        own = {gap.id: gap.scores for gap in board.gaps}
        weights = {criterion.name: criterion.weight for criterion in board.criteria}
        theirs = replace(
            matrix.frame,
            criteria=tuple(replace(c, weight=weights[c.name]) for c in matrix.frame.criteria),
            gaps=tuple(replace(gap, scores=gap.scores | own.get(gap.id, {}), ranges={}) for gap in ranked),
        )
        try:
            rows.append(matrix_of(theirs, rules, normalize=True).ranks())
        except InputError as error:
            error.file = person
            raise
    return _people(list(boards), np.array(rows), matrix, merged.disagreements, rules)


def compare_weights(matrix: Matrix, points: Mapping[str, Mapping[str, float]], rules: Rules) -> People:
    """Rank one board by each person's weights, given as points with any total."""
    ranks = matrix.ranks(np.array(_scaled(points, matrix.criteria, rules)))
    return _people(list(points), ranks, matrix, [], rules)


def _scaled(
    points: Mapping[str, Mapping[str, float]], criteria: Sequence[str], rules: Rules
) -> list[tuple[float, ...]]:
    if not points:
        raise InputError("nobody has given weights", remedy="Add one person's weights.")
    scaled = []
    for person, given in points.items():
        try:
            scaled.append(
                gates.checked_weights(criteria, [given.get(c, 0) for c in criteria], rules, normalize=True)
            )
        except InputError as error:
            error.file = person
            raise
    return scaled


def _mean(values: Sequence[float]) -> float:
    """Exact for equal values, and the same in any order."""
    return values[0] if min(values) == max(values) else math.fsum(value / len(values) for value in values)


def _widest_scale(criterion: Criterion, boards: Mapping[str, Board]) -> tuple[float, float] | None:
    scales = [c.scale for board in boards.values() for c in board.criteria if c.name == criterion.name]
    bounds = [bound for scale in scales if scale for bound in scale]
    return (min(bounds), max(bounds)) if all(scales) else None


def _merged_gap(
    versions: Mapping[str, Gap], columns: Sequence[str], rules: Rules, disagreements: list[Disagreement]
) -> Gap:
    first = next(iter(versions.values()))
    # Backwards, so that the first person to set a field has the last word.
    shared = {
        name: value
        for gap in reversed(list(versions.values()))
        for name in _FROM_ANYONE
        if (value := getattr(gap, name))
    }
    means = {}
    for name in columns:
        if given := {person: gap.scores[name] for person, gap in versions.items() if name in gap.scores}:
            scores = list(given.values())
            means[name], spread = _mean(scores), max(scores) - min(scores)
            if spread >= rules.scoring.disagreement * (1 - ROUNDING) and "closed" not in shared:
                disagreements.append(Disagreement(first.id, name, given, float(figure(spread))))
    sized = [gap.sizes for gap in versions.values()]
    sizes = {name: _mean([own[name] for own in sized if name in own]) for some in sized for name in some}
    ranged = dict.fromkeys(name for gap in versions.values() for name in gap.ranges if range_of(gap, name))
    ranges = {name: _mean_range(versions.values(), name) for name in ranged}
    return replace(first, scores=means, sizes=sizes, ranges=ranges, **shared)


def _mean_range(versions: Iterable[Gap], column: str) -> tuple[float, float]:
    """The lowest and the highest that the mean may be."""
    ends = [
        range_of(gap, column) or (amount, amount)
        for gap in versions
        if (amount := amount_of(gap, column)) is not None
    ]
    return _mean([low for low, _ in ends]), _mean([high for _, high in ends])


def _people(
    names: Sequence[str], ranks: Ranks, matrix: Matrix, disagreements: list[Disagreement], rules: Rules
) -> People:
    top, baseline = matrix.frame.top or rules.perturbation.top, matrix.ranks()

    def within(row: Ranks, places: int) -> list[str]:
        order = best_first(row)
        return [matrix.ids[index] for index in order[row[order] <= min(places, len(row))]]

    opinions = [
        Opinion(name, within(row, 1), within(row, top), tau.value)
        for name, row, tau in zip(names, ranks, kendall_taus(baseline, ranks), strict=True)
    ]
    votes = Counter(gap for opinion in opinions for gap in opinion.top)
    picked = sorted(votes, key=lambda gap: (baseline[matrix.positions[gap]], matrix.positions[gap]))
    agreed = [gap for gap in picked if votes[gap] == len(names)]
    disputed = [gap for gap in picked if votes[gap] < len(names)]
    same_leader = all(opinion.leaders == opinions[0].leaders for opinion in opinions)
    titles = dict(zip(matrix.ids, matrix.names, strict=True))
    everyone = "Both" if len(names) == 2 else f"All {len(names)}"
    if len(names) == 1:
        summary = f"Only {names[0]} has given an opinion."
    elif not disputed:
        leader = "and the same leader" if same_leader else "though not the same leader"
        summary = f"{everyone} give the same top {top:,}, {leader}."
    else:
        shared = (
            f"{everyone.lower()} pick {phrases.named(agreed, titles)}"
            if agreed
            else "no gap is in every pick"
        )
        rest = phrases.named(disputed, titles)
        summary = f"The differences change the top {top:,}: {shared}; they differ on {rest}."
    return People(opinions, not disputed, same_leader, agreed, disputed, disagreements, summary)
