"""Boards for tests."""

from hypothesis import strategies as st

from trimtab.ranking.board import Board, Criterion, Gap

EXAMPLE_SCORES = {
    "gap_001": [3, 4, 5, 3],
    "gap_002": [5, 5, 1, 1],
    "gap_003": [2, 3, 5, 3],
    "gap_004": [2, 3, 4, 1],
    "gap_005": [3, 1, 1, 2],
}
EXAMPLE_WEIGHTS = {"importance": 0.4, "feasibility": 0.2, "novelty": 0.2, "impact": 0.2}


def board_of(rows, weights, *, cost=(), sizes=None, **options):
    """Rows and weights as lists or by name. Unnamed gaps are g0, g1, ... and criteria c0, c1, ..."""
    rows = rows if isinstance(rows, dict) else {f"g{at}": row for at, row in enumerate(rows)}
    weights = weights if isinstance(weights, dict) else {f"c{at}": w for at, w in enumerate(weights)}
    criteria = tuple(Criterion(name, float(weight), name in cost) for name, weight in weights.items())
    gaps = []
    for at, (gap, row) in enumerate(rows.items()):
        scores = {name: float(score) for name, score in zip(weights, row, strict=True) if score is not None}
        gaps.append(Gap(gap, gap, scores=scores | ({"size": float(sizes[at])} if sizes else {})))
    return Board(criteria, tuple(gaps), per="size" if sizes else None, **options)


def example(**options):
    return board_of(EXAMPLE_SCORES, EXAMPLE_WEIGHTS, **options)


@st.composite
def boards(draw):
    """Small boards of every kind, with many ties. The weights are whole points, to be normalized."""
    gaps, criteria = draw(st.integers(2, 8)), draw(st.integers(2, 4))
    method, scaling = draw(st.sampled_from([("sum", "none"), ("sum", "minmax"), ("product", "none")]))
    spans = [(1, 2), (1, 5), (1, 40)] + ([(0, 10), (-9, 9)] if method == "sum" else [])
    columns = [
        draw(st.lists(st.integers(*draw(st.sampled_from(spans))), min_size=gaps, max_size=gaps))
        for _ in range(criteria)
    ]
    return board_of(
        list(zip(*columns, strict=True)),
        draw(
            st.lists(st.sampled_from([1, 2, 3, 5, 0, 60]), min_size=criteria, max_size=criteria).filter(any)
        ),
        cost=draw(st.sets(st.sampled_from([f"c{at}" for at in range(criteria)]))),
        sizes=draw(st.none() | st.lists(st.integers(1, 4), min_size=gaps, max_size=gaps)),
        method=method,
        scaling=scaling,
        renormalize=draw(st.sampled_from(["hold", "rescale-all"])),
        top=draw(st.integers(1, 5)),
    )
