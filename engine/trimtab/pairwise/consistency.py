"""How well judgments fit together, and which of them to revisit."""

import bisect
import math

import msgspec

from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.completion import Completed, complete
from trimtab.pairwise.scale import scale_values
from trimtab.rules import Rules
from trimtab.rules.schema.pairwise import FEWEST_TESTABLE

# Figures that agree to this many digits are equal, so that rounding error never decides an order.
DIGITS = 9


class Revision(msgspec.Struct, frozen=True):
    """Changing only a over b, from `current` to `value`, gives this CR."""

    a: str
    b: str
    value: float
    cr: float
    current: float


def random_index(size: int, rules: Rules) -> float:
    """The mean CI of random matrices of this size."""
    if size < FEWEST_TESTABLE:
        return 0.0
    table, fit = rules.pairwise.random_indices[rules.pairwise.random_index], rules.pairwise.random_fit
    if size - FEWEST_TESTABLE < len(table):
        return table[size - FEWEST_TESTABLE]
    return (fit.slope * size - fit.offset) / (size - 1)


def consistency_index(completed: Completed) -> float:
    size = len(completed.log_matrix)
    excess = completed.lambda_max - size
    return excess / (size - 1) if round(excess, DIGITS) else 0.0


def consistency_ratio(completed: Completed, rules: Rules) -> float:
    """CI over RI, for three items or more."""
    return consistency_index(completed) / random_index(len(completed.log_matrix), rules)


def revisions(comparisons: Comparisons, completed: Completed, rules: Rules) -> tuple[Revision, ...]:
    """The judgments furthest from what the weights imply, each with the scale's best value for it."""
    names, logs = comparisons.items, completed.log_eigenvector
    errors = []
    for (i, j), ratio in comparisons.ratios.items():
        error = round(math.log(ratio) + logs[j] - logs[i], DIGITS)
        errors.append((error, i, j) if error > 0 else (-error, j, i))
    errors.sort(key=lambda misfit: (-misfit[0], names[misfit[1]], names[misfit[2]]))
    now = round(consistency_ratio(completed, rules), DIGITS)
    found: list[Revision] = []
    for _, i, j in errors:
        if len(found) == rules.pairwise.suggestions:
            break
        revision = _best_revision(comparisons, i, j, rules)
        if revision and round(revision.cr, DIGITS) < now:
            found.append(revision)
    return tuple(found)


def _best_revision(comparisons: Comparisons, i: int, j: int, rules: Rules) -> Revision | None:
    others, current = comparisons.without(i, j), comparisons.ratio(i, j)
    if current is None or not others.connected:
        return None  # the only link between two groups fits whatever its value
    # λmax is convex in the entry's logarithm, so the scale's best value is next to the best of all.
    values = scale_values(rules)
    above = bisect.bisect(values, complete(others).log_matrix[i, j], key=math.log)
    names = comparisons.items[i], comparisons.items[j]
    tried = (
        Revision(*names, value, consistency_ratio(complete(others.answered(i, j, value)), rules), current)
        for value in values[max(above - 1, 0) : above + 1]
    )
    return min(
        tried, key=lambda revision: (round(revision.cr, DIGITS), abs(math.log(revision.value / current)))
    )


def preference_cycles(comparisons: Comparisons, rules: Rules) -> tuple[tuple[str, ...], ...]:
    """Items each preferred to the next, and the last to the first: the shortest and strongest such rings."""
    if not comparisons.redundant:
        return ()
    import networkx as nx

    strength = {
        (a, b) if ratio > 1 else (b, a): abs(math.log(ratio))
        for a, b, ratio in comparisons.judgments()
        if round(ratio, DIGITS) != 1
    }
    graph: nx.DiGraph[str] = nx.DiGraph(sorted(strength))
    tangle = {
        item: index for index, part in enumerate(nx.strongly_connected_components(graph)) for item in part
    }
    graph.remove_edges_from([(a, b) for a, b in strength if tangle[a] != tangle[b]])
    rings = set()
    for start in graph:
        paths = nx.single_source_shortest_path(graph, start)
        for path in (paths[last] for last in graph.predecessors(start)):
            first = path.index(min(path))
            rings.add((*path[first:], *path[:first]))

    def telling(ring: tuple[str, ...]) -> tuple[int, float, tuple[str, ...]]:
        total = sum(strength[link] for link in zip(ring, (*ring[1:], ring[0]), strict=True))
        return len(ring), -round(total, DIGITS), ring

    return tuple(sorted(rings, key=telling)[: rules.pairwise.cycles])
