"""How much of the spread of the totals each criterion makes, and whose scale outweighs its weight."""

import numpy as np

from trimtab.ranking import phrases
from trimtab.ranking.formula import ROUNDING
from trimtab.ranking.matrix import Matrix
from trimtab.ranking.ranks import Floats
from trimtab.ranking.scales import fitting_scale
from trimtab.rules import Rules
from trimtab.words import figure, listing


def influence(matrix: Matrix) -> dict[str, float]:
    """Weight × the distance from the lowest score to the highest, as shares. The weights, if all are 0."""
    spreads = matrix.weights * _spans(matrix)
    shares = spreads / spreads.sum() if spreads.any() else matrix.weights
    return dict(zip(matrix.criteria, shares.tolist(), strict=True))


def dominating(matrix: Matrix, rules: Rules) -> list[str]:
    """The criteria whose wider scale makes them count for far more than their weight, the worst first."""
    # A product and min-max scaling are free of units, and WSJF's parts share one scale by definition.
    if matrix.method == "product" or matrix.scaling == "minmax" or matrix.frame.customary:
        return []
    ends = zip(matrix.frame.criteria, matrix.scores.min(axis=0), matrix.scores.max(axis=0), strict=True)
    scales = np.array([c.scale or fitting_scale(low, high, rules) for c, low, high in ends], float) / 2
    weights, spans, widths = matrix.weights, _spans(matrix), scales[:, 1] - scales[:, 0]
    found = []
    for at in np.argsort(-weights * spans, kind="stable"):
        others = np.where(np.arange(len(weights)) == at, 0, weights)
        varying = others * (spans > 0)
        if not weights[at] or not varying.any():
            continue
        # The odds of its share over those of its weight come to its span over the others' mean span.
        usual_span, usual_width = others @ spans / others.sum(), varying @ widths / varying.sum()
        outweighs = spans[at] / rules.scoring.dominating_odds > usual_span * (1 + ROUNDING)
        if outweighs and widths[at] > usual_width * (1 + ROUNDING):
            found.append(matrix.criteria[at])
    return found


def about_scales(matrix: Matrix, rules: Rules) -> str:
    """What the dominating criteria do to the result, or nothing."""
    if not (names := dominating(matrix, rules)):
        return ""
    columns, shares = [matrix.criteria.index(name) for name in names], influence(matrix)
    share, weight = sum(shares[name] for name in names), float(matrix.weights[columns].sum())
    part = "nearly all" if phrases.percent(share) == phrases.percent(1) else phrases.percent(share)
    who = listing([phrases.shortened(name) for name in names], most=3)
    what = f"{part} of the result with {phrases.percent(weight)} of the weight"
    if len(names) > 1:
        return f"{who} decide {what}: their scales are wider than the rest."
    low, high = (figure(float(end(matrix.scores[:, columns[0]]))) for end in (np.min, np.max))
    return f"{who} decides {what}: it runs from {low} to {high}, a wider scale than the rest."


def scale_warnings(mixed_scales: str) -> list[str]:
    return [f"{mixed_scales} Put the columns on one scale with --scale minmax."] if mixed_scales else []


def _spans(matrix: Matrix) -> Floats:
    """Halved, so that the largest numbers do not overflow. A size divides every criterion alike."""
    values = np.log(matrix.scores) if matrix.method == "product" else matrix.scores / 2
    spans: Floats = values.max(axis=0) - values.min(axis=0)
    return np.sign(spans) if matrix.scaling == "minmax" else spans
