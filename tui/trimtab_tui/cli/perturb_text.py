"""A perturbation as text: the answer first, and no more rows than a person will read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from trimtab.api.perturb import phrases
from trimtab.words import count, figure, listing
from trimtab_tui.cli.output import table, wrapped

if TYPE_CHECKING:
    from trimtab.ranking.flips import Flips
    from trimtab.ranking.people import People
    from trimtab.ranking.perturbation import Perturbation

_GAP_ROWS = 15
_OTHER_ROWS = 10
_NAME_WIDTH = 36
_INDENT = "  "


def as_text(result: Perturbation, *, everything: bool = False) -> Iterator[str]:
    """The lines that `trimtab perturb` prints."""
    gaps, rows = (None, None) if everything else (_GAP_ROWS, _OTHER_ROWS)
    yield from map(wrapped, (*result.warnings, *result.sentences))
    if result.people:
        who = listing([opinion.name for opinion in result.people.opinions], most=6)
        yield wrapped(f"That is by the mean of {who}. {result.people.summary}")
    yield from _ranking(result, gaps)
    if result.people:
        yield from _people(result, result.people, rows)
    if result.leader_flips:
        yield from _flips(result, "First place holds", result.leader_flips, rows, pairs=False)
    if result.shortlist_flips and 1 < result.top < len(result.titles):
        yield from _flips(result, f"The top {result.top:,} holds", result.shortlist_flips, rows, pairs=True)
    yield from _scenarios(result, rows)
    yield ""
    yield wrapped(result.recipe)


def _section(rows: Sequence[Sequence[str]], align: str, hidden: int = 0, rest: str = "") -> list[str]:
    more = [f"{_INDENT}… and {hidden:,} more{rest} (--all lists them)"] if hidden > 0 else []
    return ["", *table(rows, align), *more]


def _name(result: Perturbation, ids: Sequence[str], width: int = _NAME_WIDTH) -> str:
    others = f" +{len(ids) - 1:,}" if len(ids) > 1 else ""
    return result.label(ids[0], width - len(others)) + others


def _ranking(result: Perturbation, most: int | None) -> list[str]:
    shown = result.baseline_ranking[:most]
    totals = map(phrases.total_writer(result.totals.values()), (result.totals[gap] for gap in shown))
    rows = [("#", "Gap", "Total", "Ranks", f"Top {result.top:,}", "")]
    for gap, total in zip(shown, totals, strict=True):
        best, worst = result.rank_ranges[gap]
        rival = result.dominated.get(gap)
        rows.append(
            (
                f"{'=' if result.is_tied(gap) else ''}{result.baseline_ranks[gap]}",
                _name(result, [gap]),
                total,
                str(best) if best == worst else f"{best}–{worst}",
                result.place_of(gap),
                f"dominated by #{result.baseline_ranks[rival]}" if rival else "",
            )
        )
    hidden = result.baseline_ranking[len(shown) :]
    rest = (
        ", all out"
        if len(hidden) <= len(result.shortlist.out) and all(result.place_of(g) == "out" for g in hidden)
        else ""
    )
    return _section(rows, "><><<<", len(hidden), rest)


def _flips(
    result: Perturbation, heading: str, flips: dict[str, Flips], most: int | None, *, pairs: bool
) -> list[str]:
    rows: list[Sequence[str]] = [(heading, "Now", "From", "To", "Nearest change")]
    for name in sorted(flips, key=lambda name: flips[name].room)[:most]:
        span, change = flips[name], "none"
        if flip := span.nearest:
            does = f"replaces #{result.baseline_ranks[flip.leaves]}" if pairs else "takes over"
            change = f"{phrases.move(flip.share)}: {_name(result, flip.enters, 28)} {does}"
        weights = map(phrases.weight, (span.weight, span.low, span.high))
        rows.append((_INDENT + phrases.shortened(name, 24), *weights, change))
    return _section(rows, "<>>><", len(flips) - len(rows) + 1, " with more room")


def _scenarios(result: Perturbation, most: int | None) -> list[str]:
    scenarios = result.perturbation_scenarios
    if most is not None:
        scenarios = [s for s in result.telling_first if s.rank_changes][:most]
    if not scenarios:
        return []
    rows = [("Scenario", "Agreement τ", "Correlation ρ", "Moved", "New leader", "")]
    for scenario in scenarios:
        changed = scenario.scenario_id in result.leader_changes
        moves = scenario.large_moves
        jumps = [
            f"{_name(result, [move.id], 20)} {move.from_}→{move.to}" for move in moves[: 1 if most else None]
        ]
        more = f" +{len(moves) - len(jumps):,}" if len(moves) > len(jumps) else ""
        rows.append(
            (
                _INDENT + scenario.scenario_id,
                phrases.correlation(scenario.kendall_tau),
                phrases.correlation(scenario.spearman_rho),
                f"{scenario.rank_changes:,}",
                _name(result, scenario.leaders, 28) if changed else "",
                ", ".join(jumps) + more,
            )
        )
    jumped = f"Moved {result.rules.perturbation.large_move}+ places" if any(row[5] for row in rows) else ""
    rows[0] = (*rows[0][:4], "New leader" if result.leader_changes else "", jumped)
    quiet = 0 if most is None else sum(not s.rank_changes for s in result.perturbation_scenarios)
    lines = _section(rows, "<>>><<", len(result.perturbation_scenarios) - len(scenarios) - quiet)
    if quiet:
        lines.append(f"{_INDENT}{count(quiet, 'other scenario moves', 'other scenarios move')} no gap.")
    return lines


def _people(result: Perturbation, people: People, most: int | None) -> list[str]:
    opinions = [("Person", "Agreement with the mean (τ)", f"Their top {result.top:,}")] + [
        (_INDENT + o.name, phrases.correlation(o.kendall_tau), phrases.named(o.top, result.titles))
        for o in people.opinions
    ]
    apart = figure(result.rules.scoring.disagreement)
    if not people.disagreements:
        return [*_section(opinions, "<><"), f"{_INDENT}No scores are {apart} or more apart."]
    cells = [(f"To discuss: {apart} or more apart", "Criterion", "Scores")] + [
        (
            _INDENT + phrases.shortened(result.titles.get(cell.gap, cell.gap), _NAME_WIDTH),
            cell.criterion,
            ", ".join(f"{person} {figure(score)}" for person, score in cell.scores.items()),
        )
        for cell in people.disagreements[:most]
    ]
    return _section(opinions, "<><") + _section(cells, "", len(people.disagreements) - len(cells) + 1)
