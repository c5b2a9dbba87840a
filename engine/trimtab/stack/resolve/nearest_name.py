"""The existing name that a missing one most likely meant."""

from collections import Counter
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import nlargest
from itertools import chain

# Exact comparison is slow, so only those that share the most pairs of letters get it.
_SHORTLIST, _FINALISTS = 32, 8


@lru_cache(maxsize=1 << 14)
def _pairs(name: str) -> frozenset[str]:
    padded = f" {name.lower()} "
    return frozenset(padded[index : index + 2] for index in range(len(padded) - 1))


@lru_cache(maxsize=64)
def _by_pair(choices: frozenset[str]) -> dict[str, list[str]]:
    """The shortest first, so that they win a tie."""
    found: dict[str, list[str]] = {}
    for choice in sorted(choices, key=lambda choice: (len(choice), choice)):
        for pair in _pairs(choice):
            found.setdefault(pair, []).append(choice)
    return found


@lru_cache(maxsize=1 << 12)
def closest(name: str, choices: frozenset[str], likeness: float) -> str:
    """The most similar choice, or nothing if none is at least that alike."""
    own, by_pair = _pairs(name), _by_pair(choices)
    shared = Counter(chain.from_iterable(by_pair.get(pair, ()) for pair in sorted(own)))
    shortlist = shared.most_common(_SHORTLIST)
    best, score = "", likeness
    for choice, _ in nlargest(_FINALISTS, shortlist, key=lambda c: c[1] / len(own | _pairs(c[0]))):
        matcher = SequenceMatcher(None, name.lower(), choice.lower())
        if matcher.quick_ratio() >= score and (
            (ratio := matcher.ratio()) > score or (ratio == score and not best)
        ):
            best, score = choice, ratio
    return best
