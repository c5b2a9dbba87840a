"""A pick with all its scenarios, beside one plain `milp` call for the baseline and for each scenario.

The pick also breaks ties, goes down the ranking and tries the zero ruling. Its curve is timed apart. Times
are the least CPU time of several rounds, taken in turn so that a busy machine slows both alike.
"""

import sys
import time

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from trimtab import load_rules
from trimtab.ranking.board import Board, Criterion, Gap, Size
from trimtab.ranking.pick.quiet import without_stdout
from trimtab.ranking.pick.result import BestSet

GAPS, CRITERIA, ROUNDS, MOST = 200, 8, 2, 1.5
CASES = {
    "whole days, a quarter fits": (1, 0.25),
    "whole days, a twentieth": (1, 0.05),
    "tenths, half": (10, 0.5),
}
RULES = load_rules()


def case(parts, share):
    rng = np.random.default_rng(GAPS + parts)
    scores, days = rng.integers(1, 6, (GAPS, CRITERIA)), rng.integers(parts, 20 * parts, GAPS) / parts
    return scores.astype(float), rng.dirichlet(np.full(CRITERIA, 8.0)), days, round(days.sum() * share)


def picked(scores, weights, days, limit):
    names = [f"c{at}" for at in range(CRITERIA)]
    gaps = (
        Gap(f"g{at}", scores=dict(zip(names, row, strict=True)), sizes={"days": float(days[at])})
        for at, row in enumerate(scores.tolist())
    )
    criteria = tuple(map(Criterion, names, weights.tolist()))
    result = BestSet(Board(criteria, tuple(gaps), sizes=(Size("days"),), budgets={"days": limit}), RULES)
    assert result.summary
    assert result.notes
    assert result.more_budget
    return result


def plain(scores, weights, days, limit):
    problems = [(weights, limit), (weights, limit * 1.2), (weights, limit * 0.8)]
    for column, weight in enumerate(weights):
        for factor in (1.2, 0.8):
            moved = weights * (1 - weight * factor) / (1 - weight)
            moved[column] = weight * factor
            problems.append((moved, limit))
    options = {"integrality": 1, "bounds": Bounds(0, 1)}
    with without_stdout():
        return [
            -milp(
                -scores @ w, constraints=LinearConstraint(days, ub=b), options={"mip_rel_gap": 0}, **options
            ).fun
            for w, b in problems
        ]


def timed(work, *args):
    start = time.process_time()
    result = work(*args)
    return time.process_time() - start, result


def main():
    worst = 0
    for name, shape in CASES.items():
        inputs = case(*shape)
        rounds = [(timed(picked, *inputs), timed(plain, *inputs)) for _ in range(ROUNDS)]
        ours, theirs = (min(seconds for seconds, _ in side) for side in zip(*rounds, strict=True))
        (_, result), (_, values) = rounds[0]
        assert abs(result.value - values[0]) < 1e-6
        curve, _ = timed(getattr, result, "curve")
        worst = max(worst, ours / theirs)
        times = f"{ours:5.2f} s, {len(values)} plain calls {theirs:5.2f} s"
        print(f"{name:28} {times}: {ours / theirs:.2f}×; the curve {curve:.2f} s")
    sys.exit(f"Over {MOST} times." if worst > MOST else 0)


if __name__ == "__main__":
    main()
