"""Who holds each rank as one weight goes from 0 to 1, with the what-if marked on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import events

from trimtab.api.perturb import phrases
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.tones import cell, text
from trimtab_tui.widgets.page import Page

if TYPE_CHECKING:
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.whatif import RankPath, WhatIf

DEPTH = 10
"""The most ranks that are drawn."""

_LABEL = 3
_SHORTEST_NAME = 7
_ROOMY_FROM = 24
_MARKED = {"━": "┿", "┝": "┿", " ": "│"}
# The first gaps keep a colour each. Names are written on the lines, so the colour is only a help.
_GAP_TONES = (tones.ACCENT, tones.OTHER, tones.GOOD, tones.WARN, "blue", tones.BAD)


class RankChart(Page):
    """A line for each rank, named after whoever holds it there. A click tries that weight."""

    def __init__(self, on_weight: Callable[[float], None]) -> None:
        super().__init__(id="chart")
        self.can_focus = False
        self._on_weight = on_weight

    def plot(self, result: Perturbation, path: RankPath, trial: WhatIf, trying: bool) -> None:
        self.write(lambda width: self._drawing(result, path, trial, trying, width))

    def on_resize(self) -> None:
        self.write(self._content)

    def on_click(self, event: events.Click) -> None:
        width = self.size.width - 2 - _LABEL
        if (position := event.get_content_offset(self)) is not None and width > 1:
            self._on_weight(round(min(1, max(0, (position.x - 1 - _LABEL) / (width - 1))), 2))

    def _drawing(
        self, result: Perturbation, path: RankPath, trial: WhatIf, trying: bool, width: int
    ) -> list[Text]:
        height, roomy = self.size.height, self.size.height >= _ROOMY_FROM
        heading = list(self.wrap(_heading(result, trial, trying), width))
        if roomy:
            heading += [Text()] * (4 - len(heading))
            ranks = min(len(path.places), (height - len(heading) - 4) // 3)
        else:
            heading += [Text()] * (3 - len(heading))
            ranks = min(len(path.places), max(1, height - len(heading) - 2))
        span = max(2, width - _LABEL)
        ranks = min(ranks, max(1, span // _SHORTEST_NAME))  # further down, a narrow chart is all crossings
        weight, own = trial.weights[trial.criterion], result.weights[trial.criterion]
        holders = [[path.holder(place, x / (span - 1)) for x in range(span)] for place in range(ranks)]
        marker, lines = round(weight * (span - 1)), []
        for place, row in enumerate(holders):
            if roomy and place:
                lines.append(text(" " * _LABEL, _crossings(holders[place - 1], row, marker)))
            label = cell(
                f"{place + 1} ", _LABEL, tones.STRONG if place < result.top else tones.MUTED, right=True
            )
            lines.append(text(label, _ribbon(result, row, marker)))
        lines += [text(" " * _LABEL, line) for line in _axis(span, marker, own, weight, trying)]
        return [*heading, *lines, *(_live_ranks(result, trial, ranks, width) if roomy else ())]


def _heading(result: Perturbation, trial: WhatIf, trying: bool) -> Text:
    name, weight = phrases.shortened(trial.criterion, 24), trial.weights[trial.criterion]
    if not trying:
        hint = "\nThe other weights keep their proportions. Move it to see what would happen."
        return text((f"Ranks as {name} goes from 0 to 1", tones.HEADING), (hint, tones.MUTED))
    return text(
        (f"What if {name} were {phrases.weight(weight)}?", tones.HEADING),
        (f" τ {phrases.correlation(trial.kendall_tau)}\n", tones.MUTED),
        (trial.summary, tones.WARN if trial.changes_the_top else ""),
    )


def _tone(result: Perturbation, gap: str) -> str:
    first = result.baseline_ranking[: len(_GAP_TONES)]
    return _GAP_TONES[first.index(gap)] if gap in first else ""


def _ribbon(result: Perturbation, holders: list[str], marker: int) -> Text:
    """Each stretch begins with a tick and carries its holder's name. The marker hides no letter."""
    line = Text()
    for gap, cells in groupby(holders):
        tick = "┝" if line else ""
        room = len(list(cells)) - len(tick)
        name = _fitting_name(result, gap, room)
        before = (room - cell_len(name)) // 2
        line.append(f"{tick}{'━' * before}{name}{'━' * (room - cell_len(name) - before)}", _tone(result, gap))
    at = len(set_cell_size(line.plain, marker + 1)) - 1
    if (under := line.plain[at]) in _MARKED:
        return text(line[:at], (_MARKED[under], tones.STRONG), line[at + 1 :])
    line.stylize("reverse", at, at + 1)
    return line


def _fitting_name(result: Perturbation, gap: str, room: int) -> str:
    """The title, its beginning, or else the gap's present rank."""
    title = one_line(result.matrix.title(gap))
    if cell_len(title) + 2 <= room:
        return f" {title} "
    if cell_len(title) <= room:
        return title
    if room > _SHORTEST_NAME:
        return f" {cell(result.label(gap, room - 2), room - 2).plain.rstrip()} "
    number = f"#{result.baseline_ranks[gap]}"
    return number if len(number) <= room else ""


def _crossings(above: list[str], below: list[str], marker: int) -> Text:
    """The space between two ranks, with a cross where a gap passes from one to the other."""
    cells = [
        "╳"
        if x and above[x] != above[x - 1] and (above[x] == below[x - 1] or below[x] == above[x - 1])
        else " "
        for x in range(len(above))
    ]
    cells[marker] = "│"
    return text(("".join(cells), tones.MUTED))


def _axis(width: int, marker: int, own: float, weight: float, trying: bool) -> list[Text]:
    ticks = ["┬" if x in (0, (width - 1) // 2, width - 1) else "─" for x in range(width)]
    ticks[round(own * (width - 1))] = "○"
    ruler = text(
        ("".join(ticks[:marker]), tones.MUTED), ("▲", tones.KEY), ("".join(ticks[marker + 1 :]), tones.MUTED)
    )
    label = phrases.weight(weight) if trying else f"{phrases.weight(weight)} now"
    start = max(0, min(marker - 2, width - len(label)))
    cells = [" "] * width
    for x, mark in ((0, "0"), ((width - 1) // 2 - 1, "0.5"), (width - 1, "1")):
        if x + len(mark) < start or x > start + len(label):
            cells[x : x + len(mark)] = mark
    before, after = "".join(cells[:start]), "".join(cells[start + len(label) :])
    return [ruler, text((before, tones.MUTED), (label, tones.KEY), (after, tones.MUTED))]


def _live_ranks(result: Perturbation, trial: WhatIf, ranks: int, width: int) -> Iterator[Text]:
    best = trial.best[:ranks]
    totals = phrases.totals([placing.total for placing in best])
    total_width = max(map(len, totals), default=0) + 2
    yield Text()
    yield text((f"The ranking at {phrases.weight(trial.weights[trial.criterion])}", tones.HEADING))
    for placing, total in zip(best, totals, strict=True):
        move = f"{'↑' if placing.gained > 0 else '↓'}{abs(placing.gained):,}" if placing.gained else ""
        yield text(
            cell(
                f"{placing.rank} ",
                _LABEL,
                tones.STRONG if placing.rank <= result.top else tones.MUTED,
                right=True,
            ),
            cell(
                result.matrix.title(placing.gap),
                min(40, width - _LABEL - total_width - 8),
                _tone(result, placing.gap),
            ),
            cell(total, total_width, right=True),
            (f"  {move}", tones.GOOD if placing.gained > 0 else tones.WARN),
        )
