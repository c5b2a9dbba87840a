"""Why each number of a ranking's stability is what it is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from trimtab.app_model.explanation import Explanation
from trimtab.ranking import phrases
from trimtab.ranking.formula import customary_factor
from trimtab.rules import Rule
from trimtab.words import count, figure, listing

if TYPE_CHECKING:
    from trimtab.ranking.flips import Flip, Flips
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.scenario_results import Scenario

_MOST_MOVES = 12


def explain_verdict(result: Perturbation) -> Explanation:
    """The verdict, and the τ of every scenario."""
    other = result.rules.verdicts[result.other_reading_verdict].label
    lowest = phrases.correlation(result.min_kendall_tau)
    span = f" ({result.verdict.span})" if result.verdict.span else ""
    lines = [
        f"The lowest agreement (τ) of all scenarios is {lowest}, which is {result.verdict.label}{span}.",
        "τ compares two rankings pair by pair: 1 when every pair keeps its order, −1 when all turn over. "
        "It weighs the bottom like the top, so look at the leader and the shortlist too.",
        f"{result.recipe} Read the other way ({result.other_reading}), it would be {other}.",
        "",
        *(
            f"  τ {phrases.correlation(s.kendall_tau):>5}  {scenario_name(s)}"
            for s in result.perturbation_scenarios
        ),
    ]
    return Explanation(f"Why {result.verdict.label}", tuple(lines), (*result.verdict.rules, *_moving(result)))


def explain_scenario(result: Perturbation, scenario: Scenario) -> Explanation:
    """One scenario's weights, its τ from the pair counts, and what moved."""
    tau, moves = scenario.tau, scenario.large_moves
    if tau.ordered_before and tau.ordered_after:
        formula = (
            f"Agreement τ = ({tau.concordant:,} pairs keep their order − {tau.discordant:,} turn over) "
            f"÷ √({tau.ordered_before:,} × {tau.ordered_after:,} untied pairs, before and after)"
        )
    else:
        formula = "All gaps tie before or after. The agreement τ is 1 if both times and else 0, so here τ"
    far = result.rules.perturbation.large_move
    first = "tie for first" if len(scenario.leaders) > 1 else "is first"
    lines = [
        f"{count(scenario.rank_changes, 'gap changes', 'gaps change')} rank, "
        f"and {result.naming(scenario.leaders)} {first}.",
        "",
        *(
            f"  {phrases.weight(result.weights[name]):>5} → {phrases.weight(weight):<5}  {name}"
            for name, weight in scenario.perturbed_weights.items()
        ),
        "",
        f"{formula} = {phrases.correlation(scenario.kendall_tau)}, which is {scenario.verdict.label}.",
        f"The correlation of the ranks (Spearman's ρ) is {phrases.correlation(scenario.spearman_rho)}.",
        f"{count(len(moves), 'gap moves', 'gaps move')} {far} or more places.",
        *(f"  {m.from_} → {m.to}  {result.matrix.title(m.id)}" for m in moves[:_MOST_MOVES]),
        *(["  …"] if len(moves) > _MOST_MOVES else []),
    ]
    rules = (*scenario.verdict.rules, *_moving(result), result.rules.rule("perturbation.large_move"))
    return Explanation(scenario_name(scenario), tuple(lines), rules)


def explain_gap(result: Perturbation, gap: str) -> Explanation:
    """A gap's place in the shortlist, its total, and the scenarios that move it."""
    rank, (best, worst), top = result.baseline_ranks[gap], result.rank_ranges[gap], f"the top {result.top:,}"
    ranges = " and over all the ranges" if result.score_ranges else ""
    place = {
        "safe": f"Safe: it is in {top} in every scenario{ranges}, and never ties across the cut.",
        "contested": f"Contested: in some scenario it misses {top}, or ties across the cut.",
        "out": f"Out: no scenario brings it into {top}.",
    }[result.place_of(gap)]
    if result.score_ranges and gap in result.score_ranges.contested:
        place = f"Contested: whether it is in {top} hangs on the scores that are ranges."
    at = result.matrix.positions[gap]
    shared = ", shared in a tie" if result.is_tied(gap) else ""
    span = (
        "in every scenario too"
        if best == worst
        else f"and from {best:,} to {worst:,} in the scenarios{ranges}"
    )
    moves = [
        f"  {s.ranks[at]:,} at {scenario_name(s)}"
        for s in result.perturbation_scenarios
        if s.ranks[at] != rank
    ]
    lines = [
        place,
        "",
        *_total(result, gap),
        "",
        f"Its rank is {rank:,}{shared}, {span}{':' if moves else '.'}",
        *moves,
    ]
    if rival := result.dominated.get(gap):
        lines += ["", f"It is dominated: {result.naming([rival])} is at least as good on every criterion."]
    rules = [result.rules.rule("scoring.tie_tolerance")]
    if result.matrix.frame.top is None:
        rules.append(result.rules.rule("perturbation.top"))
    return Explanation(result.matrix.title(gap), tuple(lines), tuple(rules))


def explain_flips(result: Perturbation, span: Flips, *, of_leader: bool) -> Explanation:
    """The range of one weight, and the crossing at each of its ends."""
    what = (
        f"{result.naming(result.leaders)} stays first"
        if of_leader
        else f"The top {result.top:,} stays the same"
    )
    linear = "the logarithm of each total" if result.method == "product" else "each total"
    lines = [
        f"{what} while {span.criterion} weighs from {phrases.weight(span.low)} to "
        f"{phrases.weight(span.high)}. It weighs {phrases.weight(span.weight)} now.",
        f"As that weight w moves, the others keep their proportions, so {linear} is a straight line: "
        "w × its value on this criterion + (1 − w) × its value on the rest.",
    ]
    for flip in span.ends:
        lines += ["", *_crossing(result, flip)]
    if not span.ends:
        lines += ["", "No other line crosses it between 0 and 1."]
    return Explanation(
        f"Flip points of {span.criterion}", tuple(lines), (result.rules.rule("scoring.tie_tolerance"),)
    )


def explain_notes(result: Perturbation) -> Explanation:
    return Explanation("Notes on this ranking", tuple(result.board_notes), _moving(result))


def scenario_name(scenario: Scenario) -> str:
    return f"{scenario.criterion} {phrases.signed(scenario.step)}"


def _moving(result: Perturbation) -> tuple[Rule, ...]:
    keys = [
        "perturbation.step",
        *(["perturbation.renormalize"] if result.matrix.frame.renormalize is None else []),
    ]
    return tuple(map(result.rules.rule, keys))


def _crossing(result: Perturbation, flip: Flip) -> list[str]:
    from trimtab.ranking.scenarios import moved_weights  # loads numpy

    matrix = result.matrix
    column = matrix.criteria.index(flip.criterion)
    rest = moved_weights(matrix.weights, column, 0.0)
    side = "Above" if flip.at > flip.weight else "Below"
    lines = [
        f"{side} w = {phrases.weight(flip.at)} ({phrases.move(flip.share)}), {result.naming(flip.enters)} "
        f"{'passes' if len(flip.enters) == 1 else 'pass'} {result.naming([flip.leaves])}:"
    ]
    for gap in (flip.enters[0], flip.leaves):
        terms = matrix.terms[:, matrix.positions[gap]]
        lines.append(f"  w × {terms[column]:.5g} + (1 − w) × {terms @ rest:.5g}   {matrix.title(gap)}")
    return lines


def _total(result: Perturbation, gap: str) -> list[str]:
    matrix, frame = result.matrix, result.matrix.frame
    at, is_sum = matrix.positions[gap], result.method == "sum"
    weights = matrix.weights * customary_factor(frame)
    lines = []
    for criterion, weight, score, term in zip(
        frame.criteria, weights, matrix.scores[at], matrix.terms[:, at], strict=True
    ):
        if is_sum:
            part, note = (
                f"{phrases.weight(weight)} × {term:.5g}",
                f" (scored {figure(score)})" if term != score else "",
            )
        else:
            part, note = f"{figure(score)} ^ {'−' if criterion.cost else ''}{phrases.weight(weight)}", ""
        lines.append(f"  {part:15} {criterion.name}{note}")
    steps = [
        *(["mirrored if it is a cost"] if any(criterion.cost for criterion in frame.criteria) else []),
        *(["scaled to 0-1"] if result.scaling == "minmax" else []),
        *([f"divided by {frame.per}"] if frame.per is not None else []),
    ]
    if is_sum:
        how = f", each score first {listing(steps)}" if steps else ""
    else:
        how = "" if frame.per is None else f", divided by {frame.per}"
    return [
        f"Its {frame.customary or 'total'} is "
        f"{phrases.total_writer(result.totals.values())(result.totals[gap])}, "
        f"the {result.method} of these{how}:",
        *lines,
    ]
