"""Compare rankings, and say which conclusions have converged."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from trimtab.ranking import phrases
from trimtab.ranking.correlation import RankMove, compare_rankings
from trimtab.rules import Rules
from trimtab.studies.results import EvidenceTable
from trimtab.words import count, listing

Ranking = Mapping[str, int]
"""Each gap's rank: 1, 2, 2, 4."""


class RankingPair(Struct, frozen=True):
    a: str
    b: str
    kendall_tau: float
    spearman_rho: float
    large_moves: tuple[RankMove, ...]
    came: tuple[str, ...] = ()
    """The gaps that only `b` ranks, best first. The figures are for the gaps that both rank."""
    went: tuple[str, ...] = ()
    summary: str = ""
    """What τ means here, in words."""


class Divergence(Struct, frozen=True):
    """A conclusion of the first ranking, and the variants under which it does not hold."""

    conclusion: str
    variants: tuple[str, ...]


class RankingComparison(Struct, frozen=True, kw_only=True):
    """How far rankings agree. `converged` lists the conclusions that hold under every one."""

    summary: str
    comparisons: tuple[RankingPair, ...]
    converged: tuple[str, ...]
    diverged: tuple[Divergence, ...]
    leaders: dict[str, tuple[str, ...]]
    always_shortlisted: tuple[str, ...]
    ranks: dict[str, dict[str, int]]
    titles: dict[str, str]
    notes: tuple[str, ...] = ()


def within(ranking: Ranking, places: int) -> tuple[str, ...]:
    return tuple(sorted((gap for gap, rank in ranking.items() if rank <= places), key=ranking.__getitem__))


def leading(ids: Sequence[str], titles: Mapping[str, str]) -> str:
    return f"{phrases.named(ids, titles)} {'leads' if len(ids) == 1 else 'tie for first'}"


def compared(a: str, b: str, rankings: Mapping[str, Ranking], rules: Rules) -> RankingPair:
    found = compare_rankings(rankings[a], rankings[b], rules)
    is_steady = rules.verdicts[rules.band("verdicts", found.tau).name].steady
    summary = "the order " + (
        "is the same" if not found.rank_changes else "barely moves" if is_steady else "shifts"
    )
    return RankingPair(a, b, found.kendall_tau, found.spearman_rho, found.large_moves, summary=summary)


def agreement(
    rankings: Mapping[str, Ranking],
    pairs: Iterable[tuple[str, str]],
    titles: Mapping[str, str],
    top: int,
    rules: Rules,
) -> RankingComparison:
    """Compare these pairs, and hold the first ranking's conclusions against all the others."""
    first = next(iter(rankings.values()))

    def picking_otherwise(places: int) -> tuple[str, ...]:
        picked = set(within(first, places))
        return tuple(name for name, ranking in rankings.items() if set(within(ranking, places)) != picked)

    claims = [Divergence(leading(within(first, 1), titles), picking_otherwise(1))]
    if 1 < top < len(first):
        shortlist = f"the top {top:,} are {phrases.named(within(first, top), titles)}"
        claims.append(Divergence(shortlist, picking_otherwise(top)))
    reordered = tuple(name for name, ranking in rankings.items() if ranking != first)
    claims.append(Divergence("the whole order is the same", reordered))
    return RankingComparison(
        summary=_summary(claims, next(iter(rankings)), len(rankings)),
        comparisons=tuple(compared(a, b, rankings, rules) for a, b in pairs),
        converged=tuple(claim.conclusion for claim in claims if not claim.variants),
        diverged=tuple(claim for claim in claims if claim.variants),
        leaders={name: within(ranking, 1) for name, ranking in rankings.items()},
        always_shortlisted=tuple(
            g for g in within(first, top) if all(r[g] <= top for r in rankings.values())
        ),
        ranks={name: dict(ranking) for name, ranking in rankings.items()},
        titles=dict(titles),
    )


def among(ranks: Mapping[str, float], gaps: Collection[str]) -> dict[str, int]:
    """These gaps in their order, ranked 1, 2, 2, 4."""
    kept = sorted((gap for gap in ranks if gap in gaps), key=ranks.__getitem__)
    order = [ranks[gap] for gap in kept]
    return {gap: bisect_left(order, ranks[gap]) + 1 for gap in kept}


def with_differences(
    found: RankingComparison, whole: Mapping[str, Ranking], rules: Rules
) -> RankingComparison:
    """Where the `whole` rankings have different gaps: each pair on those shared, and what came and went."""
    shared = len(next(iter(found.ranks.values())))
    if all(len(ranking) == shared for ranking in whole.values()):
        return found
    pairs, sentences = [], [f"On the {count(shared, 'gap')} that they share: {found.summary}"]
    for a, b in ((pair.a, pair.b) for pair in found.comparisons):
        came, went = (tuple(gap for gap in whole[x] if gap not in whole[y]) for x, y in ((b, a), (a, b)))
        both = {a: among(whole[a], whole[b]), b: among(whole[b], whole[a])}
        pairs.append(replace(compared(a, b, both, rules), came=came, went=went))
        if a != next(iter(whole)):
            continue
        changes = []
        for gaps, verb, name in ((came, "came", b), (went, "went", a)):
            ranked = [f"{phrases.named([gap], found.titles)} (rank {whole[name][gap]:,})" for gap in gaps]
            changes += [f"{listing(ranked, most=5)} {verb}"] if gaps else []
        sentences += [f"From {a} to {b}, {'; '.join(changes)}."] if changes else []
    return replace(found, summary=" ".join(sentences), comparisons=tuple(pairs))


def _summary(claims: Sequence[Divergence], first: str, rankings: int) -> str:
    *main, order = claims
    everyone = "Both rankings" if rankings == 2 else f"All {rankings} rankings"
    if not order.variants:
        return f"{everyone} give the same order, and {main[0].conclusion}."
    agreed = [claim.conclusion for claim in main if not claim.variants]
    parts = [f"{everyone} agree that {' and that '.join(agreed)}."] if agreed else []
    parts += [
        f"With {first}, {claim.conclusion}, but not with {listing(claim.variants, last='or', most=5)}."
        for claim in main
        if claim.variants
    ]
    if len(agreed) == len(main):
        parts.append(f"The order differs further down in {count(len(order.variants), 'of them', 'of them')}.")
    return " ".join(parts)


def comparison_table(title: str, found: RankingComparison) -> EvidenceTable:
    """Each comparison with the first ranking."""
    rows = tuple(
        (
            comparison.b,
            phrases.correlation(comparison.kendall_tau),
            phrases.correlation(comparison.spearman_rho),
            str(len(comparison.large_moves)),
            phrases.named(found.leaders[comparison.b], found.titles, most=1),
        )
        for comparison in found.comparisons
    )
    return EvidenceTable(
        title, ("Ranked by", "agreement τ", "correlation ρ", "large moves", "leader"), "<>>><", rows
    )
