"""Skills that say nearly the same about themselves: the cosine of their words, weighted by rarity."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from trimtab.rules.schema.health import OverlapRules

# Scripts without spaces count by the character.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]+")
_DECIMALS = 3


class SimilarPair(NamedTuple):
    """Two texts by position, and the words that they share, the most telling first."""

    first: int
    second: int
    similarity: float
    shared: tuple[str, ...]


def closest_pairs(texts: Sequence[str], rules: OverlapRules) -> list[SimilarPair]:
    """Each text with its closest other, where they are close enough; the closest first.

    Keeping one partner for each bounds the answer by the number of texts, even if all are copies.
    """
    common = frozenset(word.casefold() for word in rules.common_words)
    spellings = [_stems(text, common, rules) for text in texts]
    vectors = _vectors(spellings)
    pairs = {}
    for one, other in _nearest(vectors, rules):
        first, second = sorted((one, other))
        shared = sorted(vectors[first].keys() & vectors[second], key=lambda s: (-vectors[first][s], s))
        similarity = round(sum(vectors[first][s] * vectors[second][s] for s in shared), _DECIMALS)
        if similarity >= rules.similarity:
            words = tuple(spellings[first][s] for s in shared)
            pairs[first, second] = SimilarPair(first, second, similarity, words)
    return sorted(pairs.values(), key=lambda pair: (-pair.similarity, pair.first, pair.second))


def _stems(text: str, common: frozenset[str], rules: OverlapRules) -> dict[str, str]:
    """Each telling word's stem, with its first spelling."""
    found: dict[str, str] = {}
    for word in _WORD.findall(text.casefold()):
        if word not in common:
            found.setdefault(_stem(word, rules.endings, rules.shortest_stem), word)
    return found


@lru_cache(maxsize=8_192)
def _stem(word: str, endings: tuple[str, ...], shortest: int) -> str:
    cut = (word.removesuffix(ending) for ending in endings if word.endswith(ending))
    return next((stem for stem in cut if len(stem) >= shortest), word)


def _vectors(texts: Sequence[dict[str, str]]) -> list[dict[str, float]]:
    """Unit vectors of inverse document frequencies."""
    uses = Counter(stem for stems in texts for stem in stems)
    # A word in two texts counts as fully as a word in one. Otherwise the words that a pair shares would
    # always weigh less than those that it does not, and in a small stack no pair could score high.
    rarity = {stem: math.log(1 + len(texts) / max(number, 2)) for stem, number in uses.items()}
    lengths = [math.hypot(*(rarity[stem] for stem in stems)) for stems in texts]
    return [
        {stem: rarity[stem] / length for stem in stems} for stems, length in zip(texts, lengths, strict=True)
    ]


def _nearest(vectors: Sequence[dict[str, float]], rules: OverlapRules) -> Iterator[tuple[int, int]]:
    """One row of the similarity matrix at a time, summed over the texts that have each word."""
    import numpy as np

    holders = defaultdict(list)
    for index, vector in enumerate(vectors):
        for stem in vector:
            holders[stem].append(index)
    postings = {
        stem: (np.array(indices), np.array([vectors[index][stem] for index in indices]))
        for stem, indices in holders.items()
        if len(indices) > 1
    }
    passed = Counter[str]()
    for index, vector in enumerate(vectors):
        near = {
            stem: slice(max(0, passed[stem] - rules.compared), passed[stem] + rules.compared + 1)
            for stem in vector
            if stem in postings
        }
        passed.update(near.keys())
        if len(near) < rules.shared_words:
            continue
        others = np.concatenate([postings[stem][0][part] for stem, part in near.items()])
        products = np.concatenate([vector[stem] * postings[stem][1][part] for stem, part in near.items()])
        row, words = np.bincount(others, products), np.bincount(others)
        words[index] = 0
        if len(enough := others[words[others] >= rules.shared_words]):
            sums = row[enough].round(_DECIMALS)
            yield index, int(enough[sums == sums.max()].min())
