"""What a study of a ranking reports, and in which words."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from trimtab.ranking import phrases
from trimtab.studies.agreement import RankingComparison, RankingPair, comparison_table
from trimtab.studies.figures import brief
from trimtab.studies.results import EvidenceTable, SensitivityReport
from trimtab.studies.subject import StudyRun, Sweep
from trimtab.studies.subjects.ranking.variations import Reversal
from trimtab.words import count, listing


class DecisiveScore(Struct, frozen=True):
    """A score that changes the shortlist or the leader when it moves by one step."""

    gap: str
    criterion: str
    score: float
    moved_to: float
    enters: tuple[str, ...]
    leaves: tuple[str, ...]
    changes_leader: bool


class RankingReport(SensitivityReport, frozen=True, kw_only=True):
    baseline_ranks: dict[str, int]
    titles: dict[str, str]
    top: int
    min_kendall_tau: float
    first_rank_share: dict[str, float]
    first_rank_standard_error: dict[str, float]
    methods: RankingComparison | None
    people: RankingComparison | None
    given_ranking: RankingPair | None
    rank_reversals: tuple[Reversal, ...]
    decisive_scores: tuple[DecisiveScore, ...]


def summary(found: RankingReport, run: StudyRun, sweeps: Mapping[str, Sweep]) -> str:
    """Who leads, and the kinds of axis that would change that."""
    kinds = {driver.axis: driver.kind for driver in run.drivers}
    others = [kinds[axis] for axis in run.alone if axis not in sweeps]
    weights = [axis for axis in run.alone if axis in sweeps]
    causes = [f"the weight of {listing(weights, last='or', most=2)}"] if weights else []
    if scores := others.count("input"):
        causes.append("one single score" if scores == 1 else f"any of {scores:,} single scores")
    words = {"model": "the way of scoring", "weight": "whose weights count", "analysis": "what is left out"}
    causes += [text for kind, text in words.items() if kind in others]
    # The verdict is about the whole order, so `stable` can stand beside a leader that changes.
    order = (
        f"Moving a weight leaves the agreement τ at {phrases.correlation(found.min_kendall_tau)} at worst."
    )
    if not causes:
        return f"{found.conclusion} in all {count(len(run.results), 'scenario')}. {order}"
    return f"{found.conclusion}, but that hangs on {listing(causes, last='and')}. {order}"


def findings(found: RankingReport, rescored: bool, dropped: bool) -> Iterator[str]:
    def name(gap: str) -> str:
        return phrases.quoted(found.titles[gap])

    if found.methods:
        yield f"Methods and scalings: {found.methods.summary}"
    if found.people:
        yield f"People: {found.people.summary}"
    if given := found.given_ranking:
        moves = [f"{name(move.id)} ({move.from_} → {move.to})" for move in given.large_moves]
        moved = f"; far from their given place are {listing(moves, most=6)}" if moves else ""
        tau, rho = phrases.correlation(given.kendall_tau), phrases.correlation(given.spearman_rho)
        yield f"Against the given ranking, the agreement τ is {tau} and the correlation ρ {rho}{moved}."
    if shifting := [score for score in found.decisive_scores if score.enters or score.leaves]:
        gaps = phrases.named(list(dict.fromkeys(score.gap for score in shifting)), found.titles)
        cells = count(len({(score.gap, score.criterion) for score in shifting}), "score")
        yield f"Gather evidence on {gaps}: one step in any of {cells} would change the top {found.top}."
    elif rescored:
        yield f"No single score changes the top {found.top} by one step."
    if found.rank_reversals:
        first = found.rank_reversals[0]
        variants = listing(
            list(dict.fromkeys(rank_reversal.variant for rank_reversal in found.rank_reversals))
        )
        yield (
            f"Dropping a gap reverses others by {variants}: without {name(first.dropped)}, "
            f"{name(first.passes)} passes {name(first.passed)}."
        )
    elif dropped:
        yield "Dropping a gap never reverses the order of the others."


def tables(found: RankingReport) -> Iterator[EvidenceTable]:
    titles = found.titles
    for title, compared in (("Methods and scalings", found.methods), ("People", found.people)):
        if compared:
            yield comparison_table(title, compared)
    rows = tuple(
        (
            titles[score.gap],
            score.criterion,
            f"{brief(score.score)} → {brief(score.moved_to)}",
            _what(score, titles),
        )
        for score in found.decisive_scores
    )
    yield EvidenceTable("Scores that decide", ("Gap", "score", "step", "then"), "<<><", rows)
    reversed_ = tuple(
        (r.variant, titles[r.dropped], titles[r.passes], titles[r.passed]) for r in found.rank_reversals
    )
    yield EvidenceTable("Rank reversals", ("By", "without", "this gap", "passes"), "<<<<", reversed_)


def _what(score: DecisiveScore, titles: Mapping[str, str]) -> str:
    parts = ["first place changes"] if score.changes_leader else []
    for gaps, verb in ((score.enters, "in"), (score.leaves, "out")):
        if gaps:
            parts.append(f"{'it is' if gaps == (score.gap,) else phrases.named(gaps, titles, most=1)} {verb}")
    return ", ".join(parts)
