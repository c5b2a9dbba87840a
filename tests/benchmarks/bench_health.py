"""Overlaps beside a sparse matrix product, and the Stack screen's work for one key on large stacks."""

import random
import time
import tracemalloc
from functools import partial

from scipy import sparse

from tests.engine.stack.health.builders import scanned, skill
from trimtab.app_model.stack import index_stack
from trimtab.rules import load_rules
from trimtab.stack.health.overlaps import closest_pairs
from trimtab_tui.screens.stack.asset_list import AssetList
from trimtab_tui.screens.stack.graph_layout import draw

VOCABULARY = [f"word{number}" for number in range(4000)]


def descriptions(number):
    """Twenty words each, as frequent as words are in prose."""
    rng, weights = random.Random(1), [1 / rank for rank in range(1, len(VOCABULARY) + 1)]
    return [" ".join(rng.choices(VOCABULARY, weights, k=20)) for _ in range(number)]


def by_sparse_product(texts):
    """The usual way: all similarities at once. It leaves out stemming and weighting, to its advantage."""
    cells = [(row, int(word[4:])) for row, text in enumerate(texts) for word in set(text.split())]
    matrix = sparse.csr_array(([1.0] * len(cells), tuple(zip(*cells, strict=True))))
    return (matrix @ matrix.T).argmax(axis=1)


def seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def one_key(stack_index, rules):
    """Filter, sort, and draw the most used asset."""
    first = AssetList(stack_index, rules, "tier", "job").assets[0]
    draw(stack_index.neighbourhood(first.id), 78, 10, {})


def main():
    rules = load_rules()
    for number in (1000, 4000):
        texts = descriptions(number)
        ours, peer = partial(closest_pairs, texts, rules.health.overlaps), partial(by_sparse_product, texts)
        took, used = seconds(ours), megabytes(ours)
        print(
            f"overlaps of {number:,} skills: {took:.2f} s ({took / seconds(peer):.2f}× scipy.sparse), "
            f"{used:.0f} MB ({used / megabytes(peer):.2f}×)"
        )
        files = {}
        for at in range(number):
            files |= skill(f"job-{at}", body=f"Use the `job-0` skill, then the `job-{at // 2}` skill.")
        stack_index = index_stack(scanned(files, rules)[0])
        print(f"one key on {number:,} assets: {seconds(partial(one_key, stack_index, rules)) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
