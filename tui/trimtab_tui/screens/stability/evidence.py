"""The rows under the answer: the shortlist, the flip points, the scenarios and the other gaps."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from trimtab.api.perturb import phrases
from trimtab.app_model import stability_explanations as reasons
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.screens.stability.answer import verdict_tone
from trimtab_tui.tones import cell, text

if TYPE_CHECKING:
    from trimtab.app_model.explanation import Explanation
    from trimtab.ranking.flips import Flips
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.scenario_results import Scenario

_FIRST_GAPS = 7
_ALIGNED_TOTALS = 50
_NOTE_WIDTH = 64
_PLACE_TONES = {"safe": tones.GOOD, "contested": tones.WARN, "out": tones.MUTED}


class EvidenceRow(NamedTuple):
    """One line. A heading has no explanation, and the cursor skips it."""

    draw: Callable[[int], Text]
    explain: Callable[[], Explanation] | None = None
    subject: str = ""
    gap: str = ""
    criterion: str = ""
    pair: tuple[str, str] | None = None


_BLANK = EvidenceRow(lambda width: Text())


class Evidence:
    """The rows by index. Those of the long tail of gaps are made only when they come into view."""

    def __init__(self, result: Perturbation) -> None:
        self._result = result
        ranking, shortlist = result.baseline_ranking, result.shortlist
        self._first = min(max(len(shortlist.safe) + len(shortlist.contested), 1), _FIRST_GAPS)
        best = ranking[:_ALIGNED_TOTALS]
        self._totals = dict(zip(best, phrases.totals([result.totals[gap] for gap in best]), strict=True))
        self._total_width = max(5, *map(len, self._totals.values())) + 2
        self._rank_width = len(str(len(ranking))) + 1
        self._head = list(self._sections())
        self.count = len(self._head) + len(ranking) - self._first

    def __getitem__(self, index: int) -> EvidenceRow:
        if index < len(self._head):
            return self._head[index]
        return self._gap(self._result.baseline_ranking[self._first + index - len(self._head)])

    def index_of(self, subject: str) -> int | None:
        return next((at for at, row in enumerate(self._head) if subject and row.subject == subject), None)

    def _sections(self) -> Iterator[EvidenceRow]:
        result = self._result
        yield self._gap_heading(f"In the running for the top {result.top:,}")
        yield from map(self._gap, result.baseline_ranking[: self._first])
        if result.leader_flips:
            yield from self._flips("Where first place holds", result.leader_flips, of_leader=True)
        yield from self._scenarios()
        if result.shortlist_flips and 1 < result.top < len(result.baseline_ranking):
            yield from self._flips(
                f"Where the top {result.top:,} holds", result.shortlist_flips, of_leader=False
            )
        if notes := result.board_notes:
            yield from (_BLANK, EvidenceRow(lambda width: text(("Notes", tones.HEADING))))
            for line in (line for note in notes for line in textwrap.wrap(note, _NOTE_WIDTH)):
                yield EvidenceRow(partial(cell, line), partial(reasons.explain_notes, result), "the ranking")
        if self._first < len(result.baseline_ranking):
            yield from (_BLANK, self._gap_heading("The other gaps"))

    def _gap_columns(
        self, name: Text, total: str, ranks: str, place: Text, width: int, tone: str = ""
    ) -> Text:
        ranks_width = max(7, 2 * self._rank_width + 1)
        rest = [cell(total, self._total_width, tone, right=True), cell(ranks, ranks_width, tone, right=True)]
        return text(cell(name, max(16, width - self._total_width - ranks_width - 23)), *rest, "  ", place)

    def _gap_heading(self, title: str) -> EvidenceRow:
        name = text((title, tones.HEADING))
        return EvidenceRow(
            lambda width: self._gap_columns(name, "total", "ranks", Text(), width, tones.MUTED)
        )

    def _gap(self, gap: str) -> EvidenceRow:
        result = self._result
        title = result.matrix.title(gap)

        def draw(width: int) -> Text:
            (best, worst), place = result.rank_ranges[gap], result.place_of(gap)
            rank = f"{'=' if result.is_tied(gap) else ''}{result.baseline_ranks[gap]}"
            name = text(cell(rank, self._rank_width, tones.MUTED, right=True), " ", cell(title, width))
            name.rstrip()
            marks = text(
                cell(place, 10, _PLACE_TONES[place]),
                ("dominated" if gap in result.dominated else "", tones.MUTED),
            )
            total = self._totals.get(gap) or phrases.totals([result.totals[gap]])[0]
            return self._gap_columns(
                name, total, str(best) if best == worst else f"{best}–{worst}", marks, width
            )

        return EvidenceRow(draw, partial(reasons.explain_gap, result, gap), f"gap {title}", gap=gap)

    def _flips(self, title: str, flips: dict[str, Flips], *, of_leader: bool) -> Iterator[EvidenceRow]:
        def heading(width: int) -> Text:
            name, bar, _ = _flip_widths(width)
            axis = f"0{'0.5':^{bar - 2}}1  passed by"
            return text(cell(title, name + 22, tones.HEADING), (axis, tones.MUTED))

        yield from (_BLANK, EvidenceRow(heading))
        for span in sorted(flips.values(), key=lambda span: span.room):
            flip = span.nearest
            yield EvidenceRow(
                partial(self._flip_row, span),
                partial(reasons.explain_flips, self._result, span, of_leader=of_leader),
                f"weight of {span.criterion}{'' if of_leader else ' for the shortlist'}",
                criterion=span.criterion,
                pair=(flip.leaves, flip.enters[0]) if flip else None,
            )

    def _flip_row(self, span: Flips, width: int) -> Text:
        name, bar, taker = _flip_widths(width)
        flip, close = span.nearest, span.room <= self._result.rules.perturbation.step
        room = "any weight"
        if flip and span.weight:
            room = f"{'up' if flip.at > flip.weight else 'down'} to {phrases.move(flip.share)}"
        elif flip:
            room = f"up to {phrases.weight(flip.at)}"
        return text(
            cell(span.criterion, name),
            cell(f"{span.weight:.2f}", 5, right=True),
            cell(f" {'!' if close else ' '} {room}", 17, tones.WARN if close else ""),
            _range_bar(span, bar, tones.WARN if close else tones.GOOD),
            "  ",
            cell(self._result.label(flip.enters[0], taker) if flip else "", taker),
        )

    def _scenarios(self) -> Iterator[EvidenceRow]:
        result = self._result
        step = phrases.signed(result.rules.perturbation.step)[1:]
        title = text((f"Weights ±{step}", tones.HEADING), (f" ({result.renormalize})", tones.MUTED))
        muted = [
            text((word, tones.MUTED))
            for word in ("τ", "ρ", "moved", "new leader" if result.leader_changes else "")
        ]
        yield from (_BLANK, EvidenceRow(lambda width: _scenario_columns(title, *muted, width=width)))
        moving = [scenario for scenario in result.telling_first if scenario.rank_changes]
        for scenario in moving:
            name, explain = (
                reasons.scenario_name(scenario),
                partial(reasons.explain_scenario, result, scenario),
            )
            yield EvidenceRow(
                partial(self._scenario_row, scenario),
                explain,
                f"scenario {name}",
                criterion=scenario.criterion,
            )
        quiet = len(result.taus) - len(moving)
        rest = f"{count(quiet, 'other moves', 'others move')} no gap; " if moving and quiet else ""
        summary = text(
            (rest if moving else "none moves a gap; ", tones.MUTED),
            f"the lowest τ of all is {phrases.correlation(result.min_kendall_tau)}: ",
            (result.verdict.label, verdict_tone(result, result.verdict)),
        )
        yield EvidenceRow(lambda width: summary, partial(reasons.explain_verdict, result), "the verdict")

    def _scenario_row(self, scenario: Scenario, width: int) -> Text:
        result = self._result
        leaders = scenario.leaders if scenario.scenario_id in result.leader_changes else []
        tie = f"{len(leaders):,} tie: " if len(leaders) > 1 else ""
        step = phrases.signed(scenario.step)
        return _scenario_columns(
            text(f"{phrases.shortened(scenario.criterion, 20)} {step}"),
            text((phrases.correlation(scenario.kendall_tau), verdict_tone(result, scenario.verdict))),
            text(phrases.correlation(scenario.spearman_rho)),
            text(f"{scenario.rank_changes:,}"),
            text((tie + ", ".join(map(result.matrix.title, leaders[:3])), tones.WARN)),
            width=width,
        )


def _scenario_columns(name: Text, tau: Text, rho: Text, moved: Text, leader: Text, *, width: int) -> Text:
    numbers = cell(tau, 6, right=True), cell(rho, 7, right=True), cell(moved, 8, right=True)
    return text(cell(name, 26), *numbers, "  ", leader)


def _flip_widths(width: int) -> tuple[int, int, int]:
    """Of the criterion's name, the bar, and the gap that takes over. The numbers take 24 cells."""
    name, bar = max(8, width // 6 + 1), max(7, width // 4) | 1
    return name, bar, width - name - bar - 24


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
