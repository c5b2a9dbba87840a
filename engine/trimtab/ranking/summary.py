"""What a perturbation found, in plain sentences."""

from trimtab.ranking import phrases
from trimtab.ranking.flips import Flip, ends_of
from trimtab.ranking.scenario_results import ScenarioResults
from trimtab.words import count, listing


def sentences(result: ScenarioResults) -> list[str]:
    """The shortlist comes first, because the verdict alone misleads."""
    return [about_shortlist(result), about_leader(result), about_verdict(result)]


def about_shortlist(result: ScenarioResults) -> str:
    """Under a warning no gap is called safe, since the way out may give another shortlist."""
    sentence = _shortlist(result, "steady" if result.warnings else "safe")
    return f"{sentence} {about_ranges(result)}".rstrip()


def about_ranges(result: ScenarioResults) -> str:
    if not (ranges := result.score_ranges) or result.top >= len(result.matrix.ids):
        return ""
    if not (estimate := ranges.find_out):
        scores = (
            "the score that is a range"
            if ranges.count == 1
            else f"the {ranges.count:,} scores that are ranges"
        )
        return f"That holds for any value of {scores}."
    cell = f"the {phrases.shortened(estimate.criterion)} of {result.naming([estimate.gap])}"
    ends = phrases.score_range(estimate.low, estimate.high)
    return f"That counts every value of the ranges; most worth finding out is {cell} ({ends})."


def _shortlist(result: ScenarioResults, word: str) -> str:
    top, gaps = result.top, len(result.matrix.ids)
    safe, contested = result.shortlist.safe, result.shortlist.contested
    if top >= gaps:
        return f"All {gaps:,} gaps fit in the top {top:,}."
    if not contested:
        return f"The top {top:,} is {word}: {result.naming(safe)}."
    if result.tied_at_cut == contested or len(contested) > 4:
        rivals = result.naming(contested)
    else:
        places = top - len(safe)
        rivals = " against ".join(result.naming(side) for side in (contested[:places], contested[places:]))
    tie = ", which tie at the cut" if result.tied_at_cut == contested else ""
    if not safe:
        return f"No gap is {word} in the top {top:,}; argue about {rivals}{tie}."
    verb = "is" if len(safe) == 1 else "are"
    return f"{result.naming(safe)} {verb} {word} in the top {top:,}; argue only about {rivals}{tie}."


def about_leader(result: ScenarioResults) -> str:
    sentence, leader = _leader(result), result.leaders[0]
    if len(result.leaders) == 1 and result.loses_lead_in_ranges:
        return f"{sentence} Within the ranges, {result.naming([leader])} may not be first."
    return sentence


def _leader(result: ScenarioResults) -> str:
    leader = result.naming(result.leaders)
    if result.leader_flips is None:
        return f"{leader} tie for first."
    ends = ends_of(result.leader_flips)
    if not ends:
        close = ", though a scenario ties it" if result.leader_changes else ""
        return f"{leader} stays first however far any one weight moves{close}."
    takes = "takes" if len(ends[0].enters) == 1 else "take"
    takeover = f"{result.naming(ends[0].enters)} {takes} over {when(ends[0])}"
    if result.leader_changes:
        return f"{leader} leads, but first place is close: {takeover}."
    return f"{leader} leads in every scenario; {takeover.replace(' over once ', ' over only once ', 1)}."


def when(flip: Flip) -> str:
    """`once importance passes 0.455 (+14%)`."""
    verb = "passes" if flip.at > flip.weight else "falls below"
    move = f" ({phrases.move(flip.share)})" if flip.weight else ""
    return f"once {phrases.shortened(flip.criterion)} {verb} {phrases.weight(flip.at)}{move}"


def about_verdict(result: ScenarioResults) -> str:
    return f"The order as a whole is {result.verdict.label}: {evidence(result)}."


def evidence(result: ScenarioResults) -> str:
    """What the verdict rests on, as a clause."""
    tau, scenarios = phrases.correlation(result.min_kendall_tau), count(len(result.taus), "scenario")
    steady = result.rules.verdicts[result.stability_verdict].steady
    if not steady and result.sensitive_dimensions:
        criteria = listing(
            [phrases.shortened(name) for name in result.sensitive_dimensions], last="or", most=3
        )
        return f"ranks shift when {criteria} moves (τ falls as low as {tau})"
    if result.min_kendall_tau == 1:
        return f"no rank changes in any of the {scenarios}"
    return f"ranks {'barely move' if steady else 'shift'} (τ ≥ {tau} in all {scenarios})"


def recipe(result: ScenarioResults) -> str:
    """How the totals and the scenarios were made, since a report must name its reading."""
    frame = result.matrix.frame
    totals = f"the weighted {result.method}"
    if frame.customary:
        totals = f"{frame.customary} scores"
    elif frame.per is not None:
        totals += f" divided by {phrases.shortened(frame.per)}"
    details = ["columns scaled to 0-1"] if result.scaling == "minmax" else []
    if costs := [phrases.shortened(criterion.name) for criterion in frame.criteria if criterion.cost]:
        details.append(f"lower is better for {listing(costs, most=3)}")
    detail = f" ({'; '.join(details)})" if details else ""
    step = phrases.signed(result.rules.perturbation.step)[1:]
    others = (
        "and the others make room" if result.renormalize == "hold" else "and all are divided by their sum"
    )
    return f"Totals are {totals}{detail}. Each weight moves ±{step}, {others} ({result.renormalize})."


def headline(result: ScenarioResults) -> str:
    mark = result.rules.verdicts[result.stability_verdict].mark
    verdict = f"{mark} {result.verdict.label} (agreement τ {phrases.correlation(result.min_kendall_tau)})"
    return f"{verdict}   {_danger(result)}"


def _danger(result: ScenarioResults) -> str:
    if result.leader_flips is None:
        return f"! {len(result.leaders):,} gaps tie for first"
    if result.leader_changes and (ends := ends_of(result.leader_flips)):
        way = "rises" if ends[0].at > ends[0].weight else "falls"
        move = f" {phrases.percent(ends[0].share)}" if ends[0].weight else ""
        return f"! the leader changes if {phrases.shortened(ends[0].criterion)} {way}{move}"
    if result.leader_changes:
        return "! a scenario ties first place"
    if result.loses_lead_in_ranges:
        return "! the leader changes within the ranges"
    if result.shortlist.contested:
        return f"! the leader holds, but the top {result.top:,} is contested"
    return "the leader holds" if result.top == 1 else f"the leader and the top {result.top:,} hold"


def cautions(result: ScenarioResults) -> list[str]:
    """Notes on what would give another answer, and on what only people can decide."""
    notes = []
    if result.other_reading_verdict != result.stability_verdict:
        other = result.rules.verdicts[result.other_reading_verdict].label
        notes.append(
            f"The verdict depends on the reading: it is {result.verdict.label} under {result.renormalize}, "
            f"and would be {other} under {result.other_reading} (--renormalize {result.other_reading})."
        )
    ties = {"for first": result.leaders} if len(result.leaders) > 1 else {}
    if result.tied_at_cut and result.tied_at_cut != result.leaders:
        ties[f"at the cut of the top {result.top:,}"] = result.tied_at_cut
    for where, tied in ties.items():
        names = result.naming(tied)
        notes.append(f"{names} tie {where}. A pairwise judgment can break the tie (trimtab judge).")
    return notes
