"""Several people's judgments: their geometric mean, and where they part."""

import math
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

import msgspec

from trimtab.pairwise.comparisons import Comparisons, Pair
from trimtab.pairwise.consistency import DIGITS
from trimtab.rules import Rules
from trimtab.words import listing

_MOST_NAMED = 4


class RatioSpread(msgspec.Struct, frozen=True):
    """Each person's ratio of a over b, and the factor between the highest and the lowest."""

    a: str
    b: str
    answers: dict[str, float]
    factor: float


class Consensus(msgspec.Struct, frozen=True):
    """How far people agree on the pairs that more than one of them answered."""

    level: str
    factor: float
    """Between two people's answers to the same pair, as a geometric mean. 1 is full agreement."""
    shared_pairs: int
    opposed_pairs: int
    """Those where one person prefers a and another b."""
    differences: tuple[RatioSpread, ...]
    summary: str


def _by_pair(people: Mapping[str, Comparisons]) -> tuple[tuple[str, ...], dict[Pair, dict[str, float]]]:
    items = tuple(dict.fromkeys(item for comparisons in people.values() for item in comparisons.items))
    answers: dict[Pair, dict[str, float]] = {}
    for person, comparisons in people.items():
        for pair, ratio in Comparisons.of(items, comparisons.judgments()).ratios.items():
            answers.setdefault(pair, {})[person] = ratio
    return items, answers


def combine(people: Mapping[str, Comparisons]) -> Comparisons:
    """For each pair, the geometric mean over those who answered it."""
    if len(people) == 1:
        return next(iter(people.values()))
    items, answers = _by_pair(people)
    return Comparisons(
        items, {pair: math.exp(fmean(map(math.log, given.values()))) for pair, given in answers.items()}
    )


def consensus(people: Mapping[str, Comparisons], rules: Rules) -> Consensus | None:
    """None while no pair has two people's answers."""
    items, answers = _by_pair(people)
    shared = [
        RatioSpread(items[i], items[j], given, round(max(given.values()) / min(given.values()), DIGITS))
        for (i, j), given in answers.items()
        if len(given) > 1
    ]
    if not shared:
        return None
    distances = (
        abs(math.log(x / y)) for spread in shared for x, y in combinations(spread.answers.values(), 2)
    )
    factor = round(math.exp(fmean(distances)), DIGITS)
    opposed = sum(min(spread.answers.values()) < 1 < max(spread.answers.values()) for spread in shared)
    band = rules.band("pairwise.agreement", factor)
    shared.sort(key=lambda spread: (-spread.factor, sorted((spread.a, spread.b))))
    summary = (
        f"{listing(list(people), most=_MOST_NAMED)} {band.label}: answers to the same pair differ by a "
        f"factor of {factor:.1f} on average, and point opposite ways on {opposed} of {len(shared)}."
    )
    differing = tuple(spread for spread in shared[: rules.pairwise.differences] if spread.factor > 1)
    return Consensus(band.name, factor, len(shared), opposed, differing, summary)
