"""Which two gaps are worth a pairwise judgment."""

from itertools import combinations, islice, product
from typing import TYPE_CHECKING

from trimtab.ranking.flips import ends_of

if TYPE_CHECKING:
    from trimtab.ranking.perturbation import Perturbation

Pair = tuple[str, str]

# Of a huge tie, nobody judges more pairs than these.
_MOST_PAIRS = 10


def close_calls(result: "Perturbation") -> list[Pair]:
    """The pairs that the scores do not settle: ties first, then contested places, then a close lead."""
    pairs = [*_within(result.leaders), *_within(result.tied_at_cut)]
    contested = result.shortlist.contested
    places = result.top - len(result.shortlist.safe)
    pairs += islice(product(reversed(contested[:places]), contested[places:]), _MOST_PAIRS)
    if result.leader_changes and result.leader_flips:
        pairs += [(flip.leaves, flip.enters[0]) for flip in ends_of(result.leader_flips)[:1]]
    seen = {frozenset(pair): pair for pair in reversed(pairs)}
    return [pair for pair in dict.fromkeys(pairs) if seen[frozenset(pair)] == pair]


def neighbour(result: "Perturbation", gap: str) -> Pair:
    """The gap and the next in the ranking, or the one before it if they tie or it is last."""
    ranking, ranks = result.baseline_ranking, result.baseline_ranks
    at = ranking.index(gap)
    looks_up = at + 1 == len(ranking) or (at > 0 and ranks[ranking[at - 1]] == ranks[gap])
    return (ranking[at - 1], gap) if looks_up else (gap, ranking[at + 1])


def _within(tied: list[str]) -> list[Pair]:
    return list(islice(combinations(tied, 2), _MOST_PAIRS))
