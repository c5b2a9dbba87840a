"""Completion against AHPy, and the wizard's questions against random pairs."""

import time
import warnings
from statistics import median

import numpy as np

from tests.engine.pairwise.builders import random_pairs, simulated_judge, wizard_pairs
from trimtab.pairwise.completion import complete
from trimtab.pairwise.priorities import weigh
from trimtab.pairwise.questions import next_pair, settledness
from trimtab.rules import load_rules

JUDGES = 1000
TOP = 3


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def completion(rules):
    rng = np.random.default_rng(1)
    everything = simulated_judge(rng, size=30)[1]
    known = random_pairs(everything, rng, round(everything.pairs * 0.3))
    ours = median(timed(lambda: weigh(known, rules))[0] for _ in range(9))
    result = weigh(known, rules)
    print(f"30 items, {len(known.ratios)} of {known.pairs} pairs known (CPU time)")
    print(f"  trimtab  {ours * 1000:9.1f} ms  CI {result.ci:.6f}")
    try:
        import ahpy
    except ImportError:
        print("  AHPy is not installed, so there is no ratio. Install it with: pip install ahpy")
        return
    judgments = {(a, b): ratio for a, b, ratio in known.judgments()}
    with warnings.catch_warnings(action="ignore"):
        theirs, peer = timed(lambda: ahpy.Compare("peer", judgments))
    apart = max(abs(peer.target_weights[item] - weight) for item, weight in result.weights.items())
    print(f"  AHPy     {theirs * 1000:9.1f} ms  weights within {apart:.4f} of ours")
    print(f"  {theirs / ours:,.0f}× as fast")


def order_of(comparisons):
    return np.argsort(-complete(comparisons).log_eigenvector).tolist()


def until_told_to_stop(everything, rules):
    asked = wizard_pairs(everything, rules, len(everything.items))
    while settledness(asked, order_of(asked), rules, top=TOP).overall < rules.pairwise.questions.stop_at:
        if not (pair := next_pair(asked, rules, top=TOP)):
            break
        asked = asked.answered(*pair, everything.ratios[pair])
    return asked


def questions(rules):
    found, lengths = {}, []
    for seed in range(JUDGES):
        rng = np.random.default_rng(seed)
        worth, everything = simulated_judge(rng)
        ways = {
            "25 random pairs": random_pairs(everything, rng, 25),
            "40 random pairs": random_pairs(everything, rng, 40),
            "25 by the wizard": wizard_pairs(everything, rules, 25),
            "until it says stop": until_told_to_stop(everything, rules),
            "all 66 pairs": everything,
        }
        lengths.append(len(ways["until it says stop"].ratios))
        for way, asked in ways.items():
            found.setdefault(way, []).append(set(order_of(asked)[:TOP]) == set(np.argsort(-worth)[:TOP]))
    print(f"12 gaps, {JUDGES:,} simulated judges: how often the true top {TOP} is found")
    for way, hits in found.items():
        print(f"  {way:19} {np.mean(hits):.1%} ± {np.std(hits) / np.sqrt(JUDGES):.1%}")
    print(f"  It says stop after a median of {median(lengths):.0f} questions.")


def main():
    rules = load_rules()
    completion(rules)
    questions(rules)


if __name__ == "__main__":
    main()
