"""The ranking, how far its gaps move, and its flip points."""

from collections.abc import Iterator, Mapping

from trimtab.ranking import phrases
from trimtab.ranking.board import Board
from trimtab.ranking.flips import Flips
from trimtab.ranking.perturbation import Perturbation
from trimtab.ranking.scenario_results import Scenario
from trimtab.reports.diagrams import Diagram, Mover, slopes
from trimtab.reports.document import (
    Aside,
    Block,
    Chapter,
    Chart,
    Figure,
    Folded,
    Heading,
    Verdict,
    grade,
    listed,
    rest,
    table,
)
from trimtab.reports.tracks import RAIL, Mark, Track, TrackScale
from trimtab.words import count, figure, listing

_LONGEST_TITLE = 80


def ranking_chapter(result: Perturbation, board: Board, next_session: str) -> Chapter:
    tone = grade(result.stability_verdict, reversed(result.rules.verdicts))
    blocks = (*_order(result), *filter(None, [next_session]), *_scores(result, board))
    return Chapter(
        "Ranking",
        (*blocks, *_flip_points(result), *_movement(result)),
        Verdict(result.sentences[0], result.verdict.label, tone, tuple(result.sentences[1:])).after(
            result.warnings
        ),
    )


def _order(result: Perturbation) -> Iterator[Block]:
    most = result.rules.reports.long_rows
    shown = result.baseline_ranking[:most]
    scale = TrackScale([0, *(result.totals[gap] for gap in shown)])
    rows, tracks = [], []
    written = phrases.total_writer(result.totals.values())
    for gap in shown:
        total = written(result.totals[gap])
        best, worst = result.rank_ranges[gap]
        rank = f"{'=' if result.is_tied(gap) else ''}{result.baseline_ranks[gap]:,}"
        ranks = f"{best:,}" if best == worst else f"{best:,}–{worst:,}"
        rows.append((rank, result.label(gap, _LONGEST_TITLE), total, ranks, result.place_of(gap)))
        start, end = sorted((scale(0), scale(result.totals[gap])))
        tracks.append((Mark("bar", start, end, alarm=result.place_of(gap) == "contested"),))
    header, first = ("Rank", "Gap", "Total", "Range", f"Top {result.top:,}"), result.rules.reports.rows
    yield Chart(table(header, rows[:first], "><>>"), tuple(tracks[:first]), 3)
    if later := rows[first:]:
        chart = Chart(table(header, later, "><>>"), tuple(tracks[first:]), 3)
        yield Folded(f"The next {count(len(later), 'gap')}", (chart,))
    yield from rest(len(result.baseline_ranking), most, "gap", see="trimtab perturb --all")
    ranges = " and over the scores that are ranges" if result.score_ranges else ""
    yield Aside(
        f"{result.recipe} The range is a gap's best and worst rank in the "
        f"{count(len(result.taus), 'scenario')}{ranges}. "
        f"A safe gap is in the top {result.top:,} in all of them, and a contested one (hatched) in some."
    )


def _scores(result: Perturbation, board: Board) -> Iterator[Block]:
    most = result.rules.reports.rows
    gaps, criteria = {gap.id: gap for gap in board.gaps}, board.criteria[:most]
    header = [f"{criterion.name} (cost)" if criterion.cost else criterion.name for criterion in criteria]
    weights = [phrases.weight(result.weights[criterion.name]) for criterion in criteria]
    names = [criterion.name for criterion in criteria]
    if board.per:
        names, header, weights = [*names, board.per], [*header, f"÷ {board.per}"], [*weights, ""]
    rows = [("Weight", *weights, "")]
    for gap in result.baseline_ranking[: result.rules.reports.long_rows]:
        rival = result.dominated.get(gap)
        scores = (phrases.score(gaps[gap], name) for name in names)
        beaten = f"rank {result.baseline_ranks[rival]:,}" if rival else ""
        rows.append((result.label(gap, _LONGEST_TITLE), *scores, beaten))
    inner: tuple[Block, ...] = (
        table(("Gap", *header, "Dominated by"), rows, "<" + ">" * len(names)),
        *rest(len(board.criteria), most, "criterion", "criteria"),
    )
    yield Folded("The weights and scores", inner)


def _flip_points(result: Perturbation) -> Iterator[Block]:
    yield Heading("Flip points")
    if flips := result.leader_flips:
        yield f"How far each weight can move before {result.naming(result.leaders)} loses first place."
        yield from _flips(result, flips, leader=True)
    else:
        yield f"{result.naming(result.leaders)} tie for first. A pairwise judgment can break the tie."
    if 1 < result.top < len(result.titles):
        if flips := result.shortlist_flips:
            yield f"How far each weight can move before the top {result.top:,} changes."
            yield from _flips(result, flips, leader=False)
        else:
            yield f"{result.naming(result.tied_at_cut)} tie at the cut of the top {result.top:,}."
    if result.leader_flips or flips:
        yield Aside(
            "The dot is the weight now. The result holds along the line, and flips at an upright stroke. "
            "The other weights keep their proportions."
        )


def _flips(result: Perturbation, flips: Mapping[str, Flips], *, leader: bool) -> Iterator[Block]:
    most = result.rules.reports.rows
    rows, tracks = [], list[Track]()
    for span in sorted(flips.values(), key=lambda span: span.room)[:most]:
        change = "never"
        if flip := span.nearest:
            outcome = "takes over" if leader else f"replaces {result.naming([flip.leaves])}"
            change = f"{phrases.move(flip.share)}: {result.naming(flip.enters, 'or')} {outcome}"
        holds = f"{phrases.weight_bound(span.low)}–{phrases.weight_bound(span.high)}"
        rows.append((phrases.shortened(span.criterion), phrases.weight(span.weight), holds, change))
        stops = (Mark("stop", end.at) for end in span.ends)
        tracks.append((RAIL, Mark("span", span.low, span.high), *stops, Mark("dot", span.weight)))
    header = ("Criterion", "Weight", "Holds for", "Nearest flip")
    yield Chart(table(header, rows, "<>>"), tuple(tracks), 3, TrackScale((0, 1)).axis(figure, 0.5))
    yield from rest(len(flips), most, "criterion with more room", "criteria with more room")


def _movement(result: Perturbation) -> Iterator[Block]:
    yield Heading("Rank movement")
    limits, total = result.rules.reports, count(len(result.taus), "scenario")
    moving = [scenario for scenario in result.telling_first if scenario.rank_changes]
    if not moving:
        yield f"No gap moves in any of the {total}."
        return
    yield f"Gaps move in {len(moving):,} of the {total}, each of which moves one weight."
    drawn = (_slopes(result, scenario) for scenario in moving[: limits.detailed])
    if diagrams := tuple(filter(None, drawn)):
        legend = f"Solid lines rise and dashed ones fall. The dotted rule ends the top {result.top:,}."
        yield Figure(diagrams, legend)
    rows = [
        (
            _named(scenario),
            phrases.correlation(scenario.kendall_tau),
            phrases.correlation(scenario.spearman_rho),
            f"{scenario.rank_changes:,}",
            result.naming(scenario.leaders) if scenario.scenario_id in result.leader_changes else "",
            _moves(result, scenario),
        )
        for scenario in moving[: limits.rows]
    ]
    header = ("Scenario", "Agreement (τ)", "Correlation (ρ)", "Moved", "New leader", "Highest gaps that move")
    yield from listed(header, rows, limits.rows, "<>>>")
    yield from rest(len(moving), limits.rows, "scenario", see="trimtab perturb --all")
    yield Aside(
        "Agreement (Kendall's τ) and correlation (Spearman's ρ) compare an order with the one above: "
        "1 is the same, −1 its reverse."
    )


def _named(scenario: Scenario) -> str:
    return f"{phrases.shortened(scenario.criterion)} {phrases.signed(scenario.step)}"


def _moves(result: Perturbation, scenario: Scenario) -> str:
    before, after = result.ranks[0], scenario.ranks
    moved = result.order[(before != after)[result.order]][:2]
    return listing(
        [f"{phrases.quoted(result.matrix.names[at])} {before[at]:,} → {after[at]:,}" for at in moved]
    )


def _slopes(result: Perturbation, scenario: Scenario) -> Diagram | None:
    """The gaps that are among the best before or after, if any of them moves."""
    most, before, after = result.rules.reports.rows, result.ranks[0], scenario.ranks
    best = {*result.order[:most].tolist(), *after.argsort(kind="stable")[:most].tolist()}
    movers = [
        Mover(result.matrix.names[at], int(before[at]), int(after[at]))
        for at in sorted(best, key=lambda at: (before[at], at))
    ]
    if all(mover.before == mover.after for mover in movers):
        return None
    leader = ": the leader changes" if scenario.scenario_id in result.leader_changes else ""
    return slopes(_named(scenario) + leader, movers, result.top)
