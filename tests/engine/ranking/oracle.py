"""The method once more, pair by pair and in exact fractions, sharing no code with the engine."""

from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from itertools import combinations

TIE = Fraction(1, 10**9)
STEP = Fraction(1, 5)
# Logarithms are cut to 50 digits, so a difference this small is none.
NOTHING = Fraction(1, 10**40)


@cache
def log(value):
    with localcontext(prec=50):
        return Fraction(Decimal(value).ln())


def weights_of(board):
    points = [Fraction(criterion.weight) for criterion in board.criteria]
    return [point / sum(points) for point in points]


def values_of(board):
    """For each gap, what the weights multiply."""
    columns = []
    for criterion in board.criteria:
        scores = [Fraction(gap.scores[criterion.name]) for gap in board.gaps]
        low, high = min(scores), max(scores)
        if board.method == "product":
            scores = [log(float(score)) * (-1 if criterion.cost else 1) for score in scores]
        elif board.scaling == "minmax":
            scores = [((high - s) if criterion.cost else (s - low)) / (high - low or 1) for s in scores]
        elif criterion.cost:
            ends = 6 if low >= 1 and high <= 5 else 10 if low >= 0 and high <= 10 else low + high
            scores = [ends - score for score in scores]
        columns.append(scores)
    rows = []
    for gap, row in zip(board.gaps, zip(*columns, strict=True), strict=True):
        size = gap.scores["size"] if board.per else 1
        rows.append([v - log(size) if board.method == "product" else v / Fraction(size) for v in row])
    return rows


def sums(values, weights):
    return [sum(v * w for v, w in zip(row, weights, strict=True)) for row in values]


def ranks_under(board, weights):
    totals = sums(values_of(board), weights)
    margin = TIE if board.method == "product" else TIE * max(map(abs, totals))
    return [1 + sum(other - total > margin for other in totals) for total in totals]


def with_weight(weights, column, value):
    rest = sum(weights) - weights[column]
    shares = [weight / rest if rest else Fraction(1, len(weights) - 1) for weight in weights]
    return [value if at == column else (1 - value) * share for at, share in enumerate(shares)]


def scenarios(board):
    weights = weights_of(board)
    for column, weight in enumerate(weights):
        for moved in (weight * (1 + STEP), weight * (1 - STEP)):
            if board.renormalize == "rescale-all":
                vector = [*weights[:column], moved, *weights[column + 1 :]]
                yield [weight / sum(vector) for weight in vector]
            else:
                yield with_weight(weights, column, min(moved, Fraction(1)))


def signed_square_of_tau(before, after):
    def signs(ranks):
        return [(a > b) - (a < b) for a, b in combinations(ranks, 2)]

    first, second = signs(before), signs(after)
    lead = sum(a * b for a, b in zip(first, second, strict=True))
    square = sum(map(abs, first)) * sum(map(abs, second))
    return Fraction(lead * abs(lead), square) if square else Fraction(any(first) == any(second))


def verdict(signed_square):
    return (
        "stable"
        if signed_square >= Fraction(16, 25)
        else "sensitive"
        if signed_square >= Fraction(1, 4)
        else "unstable"
    )


def interval(board, column, inside):
    """The range of a weight over which no gap outside passes one inside, from every such pair."""
    values, weights = values_of(board), weights_of(board)
    at_0, at_1 = (sums(values, with_weight(weights, column, Fraction(end))) for end in (0, 1))
    low, high = Fraction(0), Fraction(1)
    for member in inside:
        for rival in set(range(len(values))) - set(inside):
            lead_0, lead_1 = at_0[member] - at_0[rival], at_1[member] - at_1[rival]
            if lead_0 < -NOTHING:
                low = max(low, lead_0 / (lead_0 - lead_1))
            if lead_1 < -NOTHING:
                high = min(high, lead_0 / (lead_0 - lead_1))
    return low, high
