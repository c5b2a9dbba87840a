"""Rank shares from 10,000 draws of weights, beside pysensmcda's SMAA simulation.

The peer is timed twice: with pymcdm's weighted sum, as its manual has it, and with a bare matrix
product, the quickest method that it can be given. Trimtab is timed for the shares of every rank, and
for a whole study of the board, which also tries every other axis. Times are the least CPU time of
several rounds; memory is the peak that each allocates.
"""

import time
import tracemalloc

import numpy as np

from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.ranking.matrix import matrix_of
from trimtab.rules import load_rules
from trimtab.rules.layers import layer_rules, parse_layer
from trimtab.studies.runner import run_study
from trimtab.studies.study import Study
from trimtab.studies.subjects.ranking.methods import Scorer
from trimtab.studies.subjects.ranking.shares import RandomDraws

# Gaps, criteria, and how many gaps repeat another's scores.
SIZES = [(50, 8, 0), (1_000, 10, 0), (1_000, 10, 100)]
DRAWS, ROUNDS = 10_000, 3
LEAST_RATIO, MOST_MEGABYTES = 3, 300


def board_of(scores):
    names = [f"c{at}" for at in range(scores.shape[1])]
    gaps = (
        Gap(f"g{at}", scores=dict(zip(names, row, strict=True))) for at, row in enumerate(scores.tolist())
    )
    return Board(tuple(Criterion(name, 1 / len(names)) for name in names), tuple(gaps))


def shares(scores):
    rules = layer_rules([parse_layer("every rank", b"studies.ranking.max_shares = 1000000")])
    board = board_of(scores)
    drawing = RandomDraws(Study(), Scorer(board, matrix_of(board, rules), rules), top=3)
    return drawing.shares("free", False, lambda done, total: None)


def whole_study(scores):
    return run_study(Study("ranking"), board_of(scores), load_rules())


def peers():
    try:
        from pymcdm.methods import WSM
        from pysensmcda.smaa import rank_acceptability, simulate
    except ImportError:
        print("pysensmcda is left out: pip install pysensmcda\n")
        return {}

    def peer(method):
        def run(scores):
            types = np.ones(scores.shape[1])
            options = {"num_samples": DRAWS, "reverse_ranking": True, "store": "accumulate", "seed": 1}
            return rank_acceptability(simulate(method, scores, types, **options))

        return run

    return {
        "pysensmcda with pymcdm": peer(WSM(lambda column, cost=False: column)),
        "pysensmcda, bare product": peer(lambda scores, weights, types: scores @ weights),
    }


def measured(work, scores):
    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        result = work(scores)
        seconds.append(time.process_time() - start)
    tracemalloc.start()
    work(scores)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak / 1e6, result


def main():
    others = peers()
    print(f"Target: the shares at least {LEAST_RATIO} times as fast, in under {MOST_MEGABYTES} MB.")
    for gaps, criteria, repeated in SIZES:
        scores = np.random.default_rng(1).uniform(1, 5, (gaps, criteria))
        scores[:repeated] = scores[gaps - repeated :]
        own, memory, table = measured(shares, scores)
        whole, whole_memory, _ = measured(whole_study, scores)
        print(f"\n{gaps:,} × {criteria}, {repeated} rows repeated")
        print(f"  {'shares':26}{own:7.3f} s {memory:6.0f} MB")
        print(f"  {'whole study':26}{whole:7.3f} s {whole_memory:6.0f} MB")
        for name, work in others.items():
            seconds, memory, theirs = measured(work, scores)
            ratios = f"{seconds / own:.1f} × the shares, {seconds / whole:.1f} × the whole study"
            apart = np.abs(table - theirs).max()
            print(f"  {name:26}{seconds:7.3f} s {memory:6.0f} MB   {ratios}; shares within {apart:.3f}")


if __name__ == "__main__":
    main()
