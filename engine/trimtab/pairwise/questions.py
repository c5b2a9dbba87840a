"""Which pair to ask next, and how settled the order is.

Each answer is taken as the difference of two log worths plus normal noise, so what the answers leave open
is a normal distribution. It steers the questions only: the weights come from the completed matrix.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from trimtab.pairwise.comparisons import Comparisons, Pair
from trimtab.pairwise.completion import Floats, as_weights, differences, laplacian, log_ratios
from trimtab.pairwise.consistency import DIGITS
from trimtab.rules import Rules


class WorthEstimate(NamedTuple):
    """What the answers say about the items' log worths, and the variance of one more answer."""

    mean: Floats
    covariance: Floats
    noise: float


def estimate_worths(comparisons: Comparisons, rules: Rules) -> WorthEstimate:
    settings = rules.pairwise.questions
    logs, asked = log_ratios(comparisons)
    links, balance = laplacian(asked), logs.sum(axis=1)
    fitted = np.linalg.lstsq(links, balance)[0].astype(np.float64)
    misfit = float((asked * (logs - differences(fitted)) ** 2).sum()) / 2
    noise = (settings.noise_weight * settings.noise**2 + misfit) / (
        settings.noise_weight + comparisons.redundant
    )
    covariance = np.linalg.inv(links / noise + np.eye(len(logs)) / settings.spread**2).astype(np.float64)
    return WorthEstimate(covariance @ balance / noise, covariance, noise)


def _of_differences(covariance: Floats) -> Floats:
    """The variance of x[i] − x[j] for every pair."""
    variances = np.diag(covariance)
    return variances[:, None] + variances[None, :] - 2 * covariance


def next_pair(
    comparisons: Comparisons, rules: Rules, *, top: int | None = None, skipped: Collection[Pair] = ()
) -> Pair | None:
    """The unasked pair whose answer would remove the most doubt about the order; None if none is left.

    With `top`, doubt about who is among the first `top` counts most.
    """
    size = len(comparisons.items)
    unasked = np.triu(np.ones((size, size), dtype=bool), 1)
    for pair in (*comparisons.ratios, *skipped):
        unasked[min(pair), max(pair)] = False
    if not unasked.any():
        return None
    # There is no ranking until all items are linked, so links come first: n − 1 answers give one.
    group = np.zeros(size)
    for number, members in enumerate(comparisons.groups()):
        group[members] = number
    linking = unasked & (differences(group) != 0)

    mean, covariance, noise = estimate_worths(comparisons, rules)
    open_ended = _of_differences(covariance) + np.eye(size)
    # A pair matters as far as its order is in doubt; an answer helps by the share of its variance it removes.
    doubt = np.exp(-(differences(mean) ** 2) / (2 * open_ended)) / open_ended
    if top is not None and top < size:
        inside = np.zeros(size)
        inside[np.argsort(-mean.round(DIGITS), kind="stable")[:top]] = 1
        doubt *= np.where(differences(inside) != 0, 1, rules.pairwise.questions.rest_of_order)
    gain = _of_differences(covariance @ laplacian(doubt) @ covariance) / (open_ended + noise)
    i, j = divmod(int(np.where(linking if linking.any() else unasked, gain.round(DIGITS), -1).argmax()), size)
    return i, j


class Settledness(NamedTuple):
    """Shares of the orders that fit the answers."""

    overall: float
    """In which the first `top` stay the first, or without `top` the whole order holds."""
    places: tuple[float, ...]
    """For each place, in which nothing below it clearly beats it."""
    weights: float
    """In which the weights stay about as they are."""


def settledness(
    comparisons: Comparisons, order: list[int], rules: Rules, *, top: int | None = None
) -> Settledness:
    """How firmly the answers hold the items in this order. Near equals may stand either way."""
    settings = rules.pairwise.questions
    mean, covariance, _ = estimate_worths(comparisons, rules)
    spread = np.linalg.cholesky(covariance[np.ix_(order, order)])
    normal = np.random.default_rng(settings.seed).standard_normal((settings.draws, len(order)))
    drawn = mean[order] + normal @ spread.T
    best_from = np.maximum.accumulate(drawn[:, ::-1], axis=1)[:, ::-1]
    margin = np.log1p(settings.close_enough)
    holds = best_from - drawn <= margin
    if top is not None and top < len(order):
        overall = best_from[:, top] - drawn[:, :top].min(axis=1) <= margin
    else:
        overall = holds.all(axis=1)
    drift = np.abs(as_weights(drawn) - as_weights(mean[order])).sum(axis=1) / 2
    steady = float(np.mean(drift <= settings.weight_drift))
    return Settledness(float(np.mean(overall)), tuple(holds.mean(axis=0).tolist()), steady)
