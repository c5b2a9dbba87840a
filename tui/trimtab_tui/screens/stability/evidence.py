"""The lists under the answer: the gaps, the flip points, the scenarios and the notes."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.perturb import phrases
from trimtab.app_model import stability_explanations as reasons
from trimtab_tui import tones
from trimtab_tui.screens.stability.answer import verdict_tone
from trimtab_tui.tones import cell, text

if TYPE_CHECKING:
    from trimtab.app_model.explanation import Explanation
    from trimtab.ranking.flips import Flips
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.scenario_results import Scenario

_MEASURED_GAPS = 50
_NOTE_WIDTH = 72
_LONGEST_NAME = 60
_WEIGHT_WIDTH, _ROOM_WIDTH = 7, 17
_HOW_OFTEN = {"safe": "always", "contested": "sometimes", "out": "never"}
_PLACE_TONES = {"safe": tones.GOOD, "contested": tones.WARN, "out": tones.MUTED}


class EvidenceRow(NamedTuple):
    draw: Callable[[int], Text]
    explain: Callable[[], Explanation]
    subject: str
    gap: str = ""
    criterion: str = ""
    pair: tuple[str, str] | None = None


class Evidence(NamedTuple):
    """One list. A row is made only when it comes into view."""

    length: int
    row: Callable[[int], EvidenceRow]
    header: Callable[[int], Sequence[Text]]


def kinds_of_evidence(result: Perturbation) -> dict[str, Evidence]:
    """By the name of its tab."""
    kinds = {"Shortlist": _gaps(result)}
    if result.leader_flips:
        kinds["First place"] = _flips(result, result.leader_flips, of_leader=True)
    if result.shortlist_flips and 1 < result.top < len(result.baseline_ranking):
        kinds[f"Top {result.top:,}"] = _flips(result, result.shortlist_flips, of_leader=False)
    kinds["Scenarios"] = _listed(list(_scenarios(result)), partial(_scenario_header, result))
    if notes := [line for note in result.board_notes for line in textwrap.wrap(note, _NOTE_WIDTH)]:
        explain = partial(reasons.explain_notes, result)
        kinds["Notes"] = _listed([EvidenceRow(partial(cell, n), explain, "the ranking") for n in notes])
    return kinds


def _listed(rows: Sequence[EvidenceRow], header: Callable[[int], Sequence[Text]] = lambda _: ()) -> Evidence:
    return Evidence(len(rows), rows.__getitem__, header)


def _gaps(result: Perturbation) -> Evidence:
    ranking = result.baseline_ranking
    best = ranking[:_MEASURED_GAPS]
    written = phrases.total_writer(result.totals.values())
    total_width = max(5, *(len(written(result.totals[gap])) for gap in best)) + 2
    rank_width = len(f"={len(ranking)}")
    longest = min(_LONGEST_NAME, max(cell_len(result.matrix.title(gap)) for gap in best))
    ranks_width = max(len("  can rank"), 2 * rank_width + 4)

    def columns(rank: str, name: str, total: str, ranks: str, place: Text, width: int) -> Text:
        room = width - rank_width - total_width - ranks_width - len("   sometimes: contested")
        return text(
            cell(rank, rank_width, tones.MUTED, right=True),
            " ",
            cell(name, max(12, min(longest, room))),
            cell(total, total_width, right=True),
            cell(ranks, ranks_width, right=True),
            "  ",
            place,
        )

    def draw(gap: str, width: int) -> Text:
        (high, low), place = result.rank_ranges[gap], result.place_of(gap)
        return columns(
            f"{'=' if result.is_tied(gap) else ''}{result.baseline_ranks[gap]}",
            result.matrix.title(gap),
            written(result.totals[gap]),
            str(high) if high == low else f"{high} to {low}",
            text(
                (
                    f"{_HOW_OFTEN[place]}: {place}",
                    tones.WARN if place == "safe" and result.warnings else _PLACE_TONES[place],
                )
            ),
            width,
        )

    def row(index: int) -> EvidenceRow:
        gap = ranking[index]
        explain = partial(reasons.explain_gap, result, gap)
        return EvidenceRow(partial(draw, gap), explain, f"gap {result.matrix.title(gap)}", gap=gap)

    def header(width: int) -> list[Text]:
        line = columns("#", "Gap", "total", "can rank", text(f"in the top {result.top:,}"), width)
        return [cell(line, width, tones.MUTED)]

    return Evidence(len(ranking), row, header)


def _flips(result: Perturbation, flips: dict[str, Flips], *, of_leader: bool) -> Evidence:
    longest = max(map(cell_len, ("Criterion", *flips)))

    def widths(width: int) -> tuple[int, int, int]:
        """Of the criterion's name, the bar, and the gap that takes over."""
        name, bar = min(longest, max(8, width // 5)), max(7, width // 5) | 1
        return name, bar, width - name - bar - _WEIGHT_WIDTH - _ROOM_WIDTH - 2

    def header(width: int) -> list[Text]:
        name, bar, _ = widths(width)
        what = "first place" if of_leader else f"the top {result.top:,}"
        numbers = "weight".rjust(_WEIGHT_WIDTH) + "   holds".ljust(_ROOM_WIDTH)
        titles = text(cell("Criterion", name), numbers, f"0{'0.5':^{bar - 2}}1  then passed by")
        return [
            text((f"How far one weight can move before {what} changes", tones.STRONG)),
            cell(titles, width, tones.MUTED),
        ]

    def draw(span: Flips, width: int) -> Text:
        name, bar, taker = widths(width)
        flip, close = span.nearest, span.room <= result.rules.perturbation.step
        room = "at any weight"
        if flip and span.weight:
            room = f"{'up' if flip.at > flip.weight else 'down'} to {phrases.move(flip.share)}"
        elif flip:
            room = f"up to {phrases.weight(flip.at)}"
        return text(
            cell(span.criterion, name),
            cell(phrases.weight(span.weight), _WEIGHT_WIDTH, right=True),
            cell(f" {'!' if close else ' '} {room}", _ROOM_WIDTH, tones.WARN if close else ""),
            _range_bar(span, bar, tones.WARN if close else tones.GOOD),
            "  ",
            cell(result.label(flip.enters[0], taker) if flip else "", taker),
        )

    rows = [
        EvidenceRow(
            partial(draw, span),
            partial(reasons.explain_flips, result, span, of_leader=of_leader),
            f"weight of {span.criterion}{'' if of_leader else ' for the shortlist'}",
            criterion=span.criterion,
            pair=(span.nearest.leaves, span.nearest.enters[0]) if span.nearest else None,
        )
        for span in sorted(flips.values(), key=lambda span: span.room)
    ]
    return _listed(rows, header)


def _scenarios(result: Perturbation) -> Iterator[EvidenceRow]:
    for scenario in result.telling_first:
        yield EvidenceRow(
            partial(_scenario_row, result, scenario),
            partial(reasons.explain_scenario, result, scenario),
            f"scenario {reasons.scenario_name(scenario)}",
            criterion=scenario.criterion,
        )
    summary = text(
        f"The lowest agreement of all is {phrases.correlation(result.min_kendall_tau)}: ",
        (result.verdict.label, verdict_tone(result, result.verdict)),
    )
    yield EvidenceRow(lambda width: summary, partial(reasons.explain_verdict, result), "the verdict")


def _scenario_header(result: Perturbation, width: int) -> list[Text]:
    step = phrases.signed(result.rules.perturbation.step)[1:]
    titles = ("Scenario", "gaps moved", "agreement (τ)", "new leader" if result.leader_changes else "")
    return [
        text((f"Each weight moves ±{step}. An agreement of 1 is the same order.", tones.STRONG)),
        cell(_scenario_columns(*map(text, titles)), width, tones.MUTED),
    ]


def _scenario_row(result: Perturbation, scenario: Scenario, width: int) -> Text:
    leaders = scenario.leaders if scenario.scenario_id in result.leader_changes else []
    tie = f"{len(leaders):,} tie: " if len(leaders) > 1 else ""
    return _scenario_columns(
        text(f"{phrases.shortened(scenario.criterion, 18)} {phrases.signed(scenario.step)}"),
        text(f"{scenario.rank_changes:,}"),
        text((phrases.correlation(scenario.kendall_tau), verdict_tone(result, scenario.verdict))),
        text((tie + ", ".join(map(result.matrix.title, leaders[:3])), tones.WARN)),
    )


def _scenario_columns(name: Text, moved: Text, tau: Text, leader: Text) -> Text:
    return text(cell(name, 24), cell(moved, 10, right=True), cell(tau, 15, right=True), "  ", leader)


def _range_bar(span: Flips, width: int, tone: str) -> Text:
    """`···┝━●━━━━┥···` for 0 to 1. An end close to the weight moves out a cell, so that both show."""
    low, now, high = (round(value * (width - 1)) for value in (span.low, span.weight, span.high))
    low_end = "" if span.leaves_below is None else "┝"
    high_end = "" if span.leaves_above is None else "┥"
    now = min(max(now, len(low_end)), width - 1 - len(high_end))
    low, high = min(low, now - len(low_end)), max(high, now + len(high_end))
    left, right = low_end.ljust(now - low, "━"), high_end.rjust(high - now, "━")
    outside = ("·" * low, tones.MUTED), ("·" * (width - 1 - high), tones.MUTED)
    return text(outside[0], (left, tone), ("●", tones.STRONG), (right, tone), outside[1])
