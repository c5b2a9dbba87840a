"""`trimtab.perturb` beside a loop over scipy's kendalltau, and beside pysensmcda with pymcdm.

The peers find only each scenario's τ. `perturb` is timed twice: for its verdict, which is that same
work, and for the whole answer that a person reads. Times are the least CPU time of several rounds,
taken in turn so that a busy machine slows all alike.
"""

import time
import tracemalloc

import numpy as np
from scipy.stats import kendalltau

from trimtab.api.perturb import perturb

TARGETS = {(20, 5): 5.0, (1_000, 10): 3.0, (10_000, 20): 1.5}
GROWTH = [(1_000, 10), (10_000, 10), (100_000, 10)]
MOST_TIME, MOST_MEMORY = 12, 10
ROUNDS = 7


def board(gaps, criteria, whole=True):
    rng = np.random.default_rng(gaps)
    scores = rng.integers(1, 6, (gaps, criteria)) if whole else rng.uniform(1, 5, (gaps, criteria))
    return scores.astype(float), rng.dirichlet(np.full(criteria, 8.0))


def verdict(scores, weights):
    return perturb(scores, weights).min_kendall_tau


def answer(scores, weights):
    result = perturb(scores, weights)
    changes = [scenario.rank_changes for scenario in result.perturbation_scenarios]
    return result.summary, result.shortlist, result.leader_intervals, result.sensitive_dimensions, changes


def scipy_loop(scores, weights):
    # Rounding stands in for the tolerance of ties, without which this τ would be another number.
    baseline, taus = (scores @ weights).round(9), []
    for column, weight in enumerate(weights):
        for factor in (1.2, 0.8):
            moved = weights * (1 - weight * factor) / (1 - weight)
            moved[column] = weight * factor
            taus.append(kendalltau(baseline, (scores @ moved).round(9)).statistic)
    return min(taus)


def mcda_loop():
    """pysensmcda's scenarios ranked by pymcdm. τ is scipy's, since pymcdm's own is quadratic."""
    try:
        from pymcdm.methods import WSM
        from pysensmcda.criteria import percentage_modification
    except ImportError:
        print("pymcdm and pysensmcda are left out: pip install pymcdm pysensmcda\n")
        return None

    def gap_sync(scores, weights):
        method, types = WSM(lambda column, cost=False: column), np.ones(len(weights))

        def ranks(vector):
            return method.rank(method(scores, vector, types, validation=False))

        baseline = ranks(weights)
        scenarios = percentage_modification(weights, 20, step=20)
        return min(kendalltau(baseline, ranks(moved)).statistic for *_, moved in scenarios)

    return gap_sync


def seconds(calls):
    """The CPU time of each `(function, arguments)`."""
    best = [float("inf")] * len(calls)
    for _ in range(ROUNDS):
        for at, (function, arguments) in enumerate(calls):
            start, repeats = time.process_time(), 0
            while (spent := time.process_time() - start) < 0.03:
                function(*arguments)
                repeats += 1
            best[at] = min(best[at], spent / repeats)
    return best


def peak_bytes(function, arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def against_peers():
    mcda = mcda_loop()
    print("board                  verdict     answer   peer          its time   × verdict  × answer  target")
    for (gaps, criteria), target in TARGETS.items():
        for whole in (True, False):
            arguments = board(gaps, criteria, whole)
            if abs(verdict(*arguments) - scipy_loop(*arguments)) > 1e-5:
                raise SystemExit("perturb and scipy disagree")
            peers = {"scipy loop": scipy_loop} | ({"pymcdm": mcda} if mcda else {})
            ours, full, *theirs = seconds([(f, arguments) for f in (verdict, answer, *peers.values())])
            label = f"{gaps:,} × {criteria} {'whole' if whole else 'real'}"
            for peer, spent in zip(peers, theirs, strict=True):
                print(
                    f"{label:19} {ours * 1e3:7.2f} ms {full * 1e3:7.2f} ms   {peer:11} {spent * 1e3:7.1f} ms"
                    f"{spent / ours:12.1f}{spent / full:10.1f}  "
                    f"{target} {'met' if spent / ours >= target else 'MISSED'}"
                )


def growth():
    print(f"\nten times the gaps, whole answer (at most {MOST_TIME}× the time and {MOST_MEMORY}× the memory)")
    boards = [board(*size) for size in GROWTH]
    times = seconds([(answer, arguments) for arguments in boards])
    peaks = [peak_bytes(answer, arguments) for arguments in boards]
    for at in range(1, len(GROWTH)):
        slower, larger = times[at] / times[at - 1], peaks[at] / peaks[at - 1]
        print(
            f"{GROWTH[at - 1][0]:>7,} → {GROWTH[at][0]:<7,}  "
            f"{slower:4.1f}× the time ({times[at] * 1e3:.0f} ms)  "
            f"{larger:4.1f}× the memory ({peaks[at] / 1e6:.1f} MB)  "
            f"{'met' if slower <= MOST_TIME and larger <= MOST_MEMORY else 'MISSED'}"
        )


def main():
    against_peers()
    growth()


if __name__ == "__main__":
    main()
