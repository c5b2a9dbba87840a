"""The exact search. HiGHS works to tolerances, so each of its answers is checked, and cut off if wrong."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, vstack

from trimtab.ranking.formula import ROUNDING
from trimtab.ranking.pick.narrowing import Mask, good_set, relaxation
from trimtab.ranking.pick.quiet import without_stdout
from trimtab.ranking.ranks import Floats

# HiGHS stops within 1e-6 of the best and allows rows as much, whatever the units. So the largest gain and
# the largest entry of a row are brought to these powers of ten, which keeps decimal figures whole.
_GAIN_DIGITS, _ROW_DIGITS, _SOLVER_GAP = 5, 2, 2e-6
_OPTIMAL, _INFEASIBLE = 0, 2
_SUM_ERROR = 1e-9


class Knapsack(msgspec.Struct, frozen=True, eq=False):
    """The gaps that may be picked, by position. The musts fit, and include what they need."""

    spending: Floats
    """A row for each budget."""
    limits: Floats
    musts: Mask
    links: csr_array
    """A row for each need and each group: `links @ chosen <= link_limits`."""
    link_limits: Floats
    tolerance: float

    def spent(self, chosen: Mask) -> Floats:
        return np.array([math.fsum(row[chosen]) for row in self.spending])

    def over(self, chosen: Mask) -> Mask:
        """The budgets that a set exceeds. 0.1 + 0.2 fits in 0.3."""
        return self.spent(chosen) > self.limits * (1 + ROUNDING)

    def allows(self, chosen: Mask) -> bool:
        linked = (self.links @ chosen.astype(float) <= self.link_limits).all()
        return bool(linked and chosen[self.musts].all() and not self.over(chosen).any())

    def margin(self, gains: Floats, chosen: Mask) -> float:
        """Sums this close are as good as each other. The musts are in every set, so they do not count."""
        return self.tolerance * float(np.abs(gains[chosen & ~self.musts]).max(initial=0))

    def beats(self, gains: Floats, one: Mask, other: Mask) -> bool:
        lead = math.fsum([*gains[one & ~other], *-gains[other & ~one]])
        return lead > self.margin(gains, one ^ other)


class Search(NamedTuple):
    chosen: Mask
    shortfall: float = 0.0
    """By how much another set may be better, if the search was stopped."""


class _Row(NamedTuple):
    """`factors @ chosen <= limit`."""

    factors: Floats
    limit: float


class _Choice(NamedTuple):
    """The sets that a search looks at: these gaps, and any of the free ones."""

    taken: Mask
    free: Mask


def links_of(
    gaps: int, needs: Sequence[tuple[int, int]], groups: Sequence[Sequence[int]]
) -> tuple[csr_array, Floats]:
    entries = [
        (row, gap, sign) for row, pair in enumerate(needs) for gap, sign in zip(pair, (1, -1), strict=True)
    ]
    entries += [(row, gap, 1) for row, group in enumerate(groups, len(needs)) for gap in group]
    rows, columns, signs = np.array(entries, np.int32).reshape(-1, 3).T
    links = csr_array((signs.astype(float), (rows, columns)), shape=(len(needs) + len(groups), gaps))
    return links, np.repeat([0.0, 1.0], [len(needs), len(groups)])


def best_set(knapsack: Knapsack, values: Floats, known: Mask, seconds: float) -> Search:
    """The set with the highest sum of values. The known one, which fits, is kept where it is as good."""
    known, choice = _narrowed(knapsack, values, known, seconds)
    found, shortfall = _search(knapsack, choice, values, known, seconds)
    return Search(known if found is None else found, shortfall)


def settle_tie(knapsack: Knapsack, values: Floats, best: Mask, seconds: float) -> tuple[Search, Mask | None]:
    """The cheapest set that is as good as the best, and another such set if there is one.

    With several budgets, a set's cost is the sum of the shares that it takes of each.
    """
    _, choice = _narrowed(knapsack, values, best, seconds)
    rival, unsure = _search(knapsack, choice, values, None, seconds, cuts=[_other_than(best)])
    if rival is None or knapsack.beats(values, best, rival):
        return Search(best, unsure), None
    free = np.where(knapsack.musts, 0, values)
    floor = _Row(-free, knapsack.margin(values, best | rival) - math.fsum(free[best]))
    savings = -(knapsack.spending / np.where(knapsack.limits > 0, knapsack.limits, 1)[:, None]).sum(axis=0)
    known = rival if knapsack.beats(savings, rival, best) else best
    cheapest, unsure = _search(knapsack, choice, savings, known, seconds, floor=floor)
    assert cheapest is not None, "a search keeps what it was given"
    return Search(cheapest, unsure), rival if (cheapest == best).all() else best


def _room(knapsack: Knapsack, taken: Mask) -> Floats:
    return np.maximum(knapsack.limits * (1 + ROUNDING) - knapsack.spent(taken), 0)


def _budget_rows(knapsack: Knapsack, choice: _Choice) -> list[_Row]:
    """Each budget, and how many gaps fit at most. The solver is slow to find that out by itself."""
    room = _room(knapsack, choice.taken)
    cheapest_first = np.sort(knapsack.spending[:, choice.free]).cumsum(axis=1)
    most = (cheapest_first <= (room + knapsack.limits * _SUM_ERROR)[:, None]).sum(axis=1).min()
    rows = [_scaled(_Row(*row), choice.free) for row in zip(knapsack.spending, room, strict=True)]
    return [*rows, _Row(choice.free.astype(float), most)]


def _narrowed(knapsack: Knapsack, values: Floats, known: Mask, seconds: float) -> tuple[Mask, _Choice]:
    """The known set or a better one, and a choice that holds every set that is as good as that."""
    musts = knapsack.musts
    # What is settled anyway stays out of the figures, where one huge gap would blur all the others.
    free = ~musts & (knapsack.spending <= _room(knapsack, musts)[:, None]).all(axis=0)
    if not free.any():
        return known, _Choice(musts, free)
    gains = np.where(free, values, 0)
    gains *= _scale(gains, _GAIN_DIGITS)
    budgets = _budget_rows(knapsack, _Choice(musts, free))
    rows = vstack([csr_array(np.array([row.factors for row in budgets])), knapsack.links], "csr")[:, free]
    limits = np.append([row.limit for row in budgets], knapsack.link_limits - knapsack.links @ (1.0 * musts))
    relaxed, guess = relaxation(gains[free], rows, limits, seconds), musts.copy()
    guess[free] = good_set(gains[free], rows, limits, relaxed.profits)
    if knapsack.allows(guess) and knapsack.beats(values, guess, known):
        known = guess
    undecided, taken = free.copy(), musts.copy()
    undecided[free] = relaxed.undecided(math.fsum(gains[known]), knapsack.tolerance)
    taken[free] = ~undecided[free] & (relaxed.profits > 0)
    return known, _Choice(taken, undecided)


def _search(
    knapsack: Knapsack,
    choice: _Choice,
    gains: Floats,
    best: Mask | None,
    seconds: float,
    *,
    cuts: Sequence[_Row] = (),
    floor: _Row | None = None,
) -> tuple[Mask | None, float]:
    deadline, (taken, free) = time.monotonic() + seconds, choice
    if not free.any():
        return best, 0.0
    open_gains = np.where(free, gains, 0)
    scale = _scale(open_gains, _GAIN_DIGITS)
    rows = [*_budget_rows(knapsack, choice), *cuts]
    if floor:
        rows.append(_scaled(_Row(floor.factors, floor.limit - math.fsum(floor.factors[taken])), free))
    links = [LinearConstraint(knapsack.links, ub=knapsack.link_limits)] if len(knapsack.link_limits) else []
    bound = float(np.maximum(open_gains, 0).sum())
    while (left := deadline - time.monotonic()) > 0:
        with without_stdout():
            answer = milp(
                -open_gains * scale,
                integrality=1,
                bounds=Bounds(taken, taken | free),
                constraints=[LinearConstraint([r.factors for r in rows], ub=[r.limit for r in rows]), *links],
                # Presolving takes longer than it saves here.
                options={"mip_rel_gap": 0, "time_limit": left, "presolve": False},
            )
        if answer.status == _INFEASIBLE:
            return best, 0.0
        if answer.x is None:
            break
        found = answer.x.round() > 0
        bound = min(bound, -(answer.fun if answer.status == _OPTIMAL else answer.mip_dual_bound) / scale)
        is_allowed = knapsack.allows(found) and not (floor and math.fsum(floor.factors[found]) > floor.limit)
        if is_allowed and (best is None or knapsack.beats(gains, found, best)):
            best = found
        if best is not None:
            slack = knapsack.margin(gains, best | found) + _SOLVER_GAP / scale
            if math.fsum(open_gains[best]) >= bound - slack:
                return best, 0.0
        if answer.status != _OPTIMAL:
            break
        rows.append(_cut(knapsack, found))
    return best, math.inf if best is None else max(bound - math.fsum(open_gains[best]), 0.0)


def _scale(figures: Floats, digits: int) -> float:
    largest = float(np.abs(figures).max())
    return 10.0 ** min(digits - math.floor(math.log10(largest)), 300) if largest else 1.0


def _scaled(row: _Row, free: Mask) -> _Row:
    factors = np.where(free, row.factors, 0)
    scale = _scale(factors, _ROW_DIGITS)
    return _Row(factors * scale, min(row.limit, 2 * float(np.abs(factors).sum())) * scale)


def _other_than(chosen: Mask) -> _Row:
    return _Row(np.where(chosen, 1.0, -1.0), int(chosen.sum()) - 1)


def _cut(knapsack: Knapsack, found: Mask) -> _Row:
    """A row that rules this set out, and any other that is over a budget for the same reason."""
    if not (over := knapsack.over(found)).any():
        return _other_than(found)
    budget, cover = int(over.argmax()), found.copy()
    costs = knapsack.spending[budget]
    for gap in costs.argsort():
        if cover[gap] and not knapsack.musts[gap]:
            cover[gap] = False
            cover[gap] = not knapsack.over(cover)[budget]
    cover &= ~knapsack.musts
    as_dear = ~knapsack.musts & (costs >= costs[cover].max(initial=0))
    return _Row((cover | as_dear).astype(float), int(cover.sum()) - 1)
