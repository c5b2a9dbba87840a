"""Matrices, boards and a simulated judge for the pairwise tests."""

import json
import math
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np

from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.questions import next_pair
from trimtab.ranking.board import Board, Criterion, Gap

CRITERIA = ("importance", "feasibility", "novelty", "impact")
WORKED = {
    "gap_001": (3, 4, 5, 3),
    "gap_002": (5, 5, 1, 1),
    "gap_003": (2, 3, 5, 3),
    "gap_004": (2, 3, 4, 1),
    "gap_005": (3, 1, 1, 2),
}


def board(rows=WORKED, weights=(0.4, 0.2, 0.2, 0.2), **criterion):
    criteria = tuple(Criterion(name, w, **criterion) for name, w in zip(CRITERIA, weights, strict=False))
    gaps = tuple(Gap(id, id, scores=dict(zip(CRITERIA, row, strict=False))) for id, row in rows.items())
    return Board(criteria, gaps)


def case(name):
    return json.loads((Path(__file__).parent / "cases" / f"ahp_{name}.json").read_text())


def upper(items, cells):
    """From a row-major upper triangle, in which None is unasked."""
    pairs = zip(combinations(items, 2), cells, strict=True)
    return Comparisons.of(items, ((a, b, float(Fraction(cell))) for (a, b), cell in pairs if cell))


def published(name):
    given = case(name)["input"]
    return upper(given.get("items", "1234"), given["upper"])


def full_matrix(comparisons, missing=()):
    """The matrix, with the unasked entries taken in order from `missing`."""
    size, rest = len(comparisons.items), iter(missing)
    matrix = np.ones((size, size))
    for i, j in combinations(range(size), 2):
        matrix[i, j] = comparisons.ratio(i, j) or next(rest)
        matrix[j, i] = 1 / matrix[i, j]
    return matrix


def lambda_max(matrix):
    return np.linalg.eigvals(matrix).real.max()


def simulated_judge(rng, size=12, noise=0.3):
    """Log worths from 1 to 9 in a random order, and an answer on the scale for every pair."""
    worth = rng.permutation(np.linspace(0, math.log(9), size))
    answers = {}
    for i, j in combinations(range(size), 2):
        seen = worth[i] - worth[j] + rng.normal(0, noise)
        answers[i, j] = float(min(9, math.floor(math.exp(abs(seen)) + 0.5))) ** np.sign(seen)
    return worth, Comparisons(tuple(f"g{index}" for index in range(size)), answers)


def random_pairs(everything, rng, count):
    """So many of the answers, drawn again until they connect all items."""
    pairs = list(everything.ratios.items())
    while True:
        some = Comparisons(everything.items, dict(pairs[k] for k in rng.permutation(len(pairs))[:count]))
        if some.connected:
            return some


def wizard_pairs(everything, rules, count, top=3):
    asked = Comparisons(everything.items)
    for _ in range(count):
        pair = next_pair(asked, rules, top=top)
        asked = asked.answered(*pair, everything.ratios[pair])
    return asked
