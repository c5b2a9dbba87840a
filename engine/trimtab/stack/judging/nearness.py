"""The existing name that a missing one most likely meant."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest

# Exact comparison is slow, so only those that share the most pairs of letters get it.
_FINALISTS = 8


@lru_cache(maxsize=1 << 14)
def _pairs(name: str) -> frozenset[str]:
    padded = f" {name.lower()} "
    return frozenset(padded[index : index + 2] for index in range(len(padded) - 1))


def closest(name: str, choices: Iterable[str], likeness: float) -> str:
    """The most similar choice, or nothing if none is at least that alike."""
    from difflib import SequenceMatcher

    own = _pairs(name)
    finalists = nlargest(
        _FINALISTS, sorted(set(choices)), key=lambda c: len(own & _pairs(c)) / len(own | _pairs(c))
    )
    scored = [(SequenceMatcher(None, name.lower(), choice.lower()).ratio(), choice) for choice in finalists]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, ""))
    return best if score >= likeness else ""
