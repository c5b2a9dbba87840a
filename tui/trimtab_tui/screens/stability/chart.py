"""Each gap's rank as one weight goes from 0 to 1, with the what-if marked on the axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text
from textual import events

from trimtab.api.perturb import phrases
from trimtab.words import figure
from trimtab_tui import tones
from trimtab_tui.tones import cell, text
from trimtab_tui.widgets.page import Page

if TYPE_CHECKING:
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.ranking.whatif import RankPath, WhatIf

DEPTH = 20
"""The most gaps that are drawn."""

_LABEL = 4
"""The cells that a rank takes on its line."""
_HEADING_LINES = 3
_AXIS_LINES = 2
_LATE_LEADERS = 3
_TOTALS_FROM = 100
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}


class RankChart(Page):
    """A line for each gap, on which its rank is written wherever it changes. A click tries that weight."""

    scopes = ()

    def __init__(self, on_weight: Callable[[float], None]) -> None:
        super().__init__(id="chart")
        self._on_weight = on_weight
        self._axis = range(0)
        self._gaps = ""

    @property
    def position_text(self) -> str:
        return self._gaps

    def plot(self, result: Perturbation, path: RankPath, trial: WhatIf, trying: bool) -> None:
        self.write(lambda width: self._drawing(result, path, trial, trying, width))

    def on_resize(self) -> None:
        self.write(self._content)

    def on_click(self, event: events.Click) -> None:
        position, axis = event.get_content_offset(self), self._axis
        if position is not None and len(axis) > 1 and position.x - self._margin >= axis.start:
            self._on_weight(round(min(1, (position.x - self._margin - axis.start) / (len(axis) - 1)), 2))

    def _drawing(
        self, result: Perturbation, path: RankPath, trial: WhatIf, trying: bool, width: int
    ) -> list[Text]:
        heading = list(self.wrap(_heading(trial, trying), width))
        heading += [Text()] * (_HEADING_LINES - len(heading))
        names = _names(result, path, trial, max(1, self.size.height - len(heading) - _AXIS_LINES), width)
        left = max(name.cell_len for name in names.values()) + 1
        intervals = len(path.weights) - 1
        fitting = (n for n in range(intervals, 0, -1) if (n + 1) * _LABEL <= width - left + 1)
        columns = next((n for n in fitting if intervals % n == 0), 1)
        step, every = max(_LABEL, (width - left + 1 - _LABEL) // columns), intervals // columns
        self._axis = range(left, left + columns * step + 1)
        self._gaps = f"{len(names):,} of {len(result.baseline_ranking):,} gaps"
        ticks = "".join(figure(weight).ljust(step) for weight in path.weights[::every])
        lines = [
            _pointer(trial, trying, self._axis, width),
            text(
                (cell(f"weight of {trial.criterion} ", left, right=True).plain + ticks.rstrip(), tones.MUTED)
            ),
            *(
                text(cell(name, left), _line(path.ranks_of(gap)[::every], step, result.top))
                for gap, name in names.items()
            ),
        ]
        for line in lines:
            line.rstrip()
        return [*heading, *(cell(line, width) for line in lines)]


def _heading(trial: WhatIf, trying: bool) -> Text:
    name, weight = phrases.shortened(trial.criterion, 24), trial.weights[trial.criterion]
    if not trying:
        title = f"Each gap's rank as the weight of {name} goes from 0 to 1\n"
        return text((title, tones.STRONG), ("The other weights keep their proportions.", tones.MUTED))
    return text(
        (f"What if {name} were {phrases.weight(weight)}?", tones.HEADING),
        (f"  Agreement with today's order (τ): {phrases.correlation(trial.kendall_tau)}\n", tones.MUTED),
        (trial.summary, tones.WARN if trial.changes_the_top else ""),
    )


def _names(result: Perturbation, path: RankPath, trial: WhatIf, rows: int, width: int) -> dict[str, Text]:
    """The best gaps at the weight being tried, and then any other that comes first somewhere."""
    near = {placing.gap for placing in trial.best[:rows]}
    late = [gap for gap in path.leaders if gap not in near][: min(_LATE_LEADERS, rows // 2)]
    best = [placing for placing in trial.best if placing.gap not in late][: rows - len(late)]
    gaps = [*(placing.gap for placing in best), *late]
    room = min(max(cell_len(result.matrix.title(gap)) for gap in gaps), max(8, width // 3 + 2))
    names = dict.fromkeys(gaps, Text())
    totals = list(map(phrases.total_writer(result.totals.values()), (placing.total for placing in best)))
    for placing, total in zip(best, totals, strict=True):
        was = f" was {placing.rank + placing.gained:,}" if placing.gained else ""
        figures = text(cell(total, max(map(len, totals)) + 2, right=True), cell(was, 8, tones.WARN))
        names[placing.gap] = text(
            cell(
                f"{placing.rank} ", 3, tones.STRONG if placing.rank <= result.top else tones.MUTED, right=True
            ),
            cell(result.label(placing.gap, room), room),
            figures if width >= _TOTALS_FROM else "",
        )
    return names | {gap: text("   ", cell(result.label(gap, room), room)) for gap in late}


def _pointer(trial: WhatIf, trying: bool, axis: range, width: int) -> Text:
    weight = trial.weights[trial.criterion]
    at, words = (
        axis[round(weight * (len(axis) - 1))],
        f"{'what if' if trying else 'now'} {phrases.weight(weight)}",
    )
    pointer = f"{' ' * at}▼ {words}" if at + len(words) + 2 <= width else f"{words} ▼".rjust(at + 1)
    return text((pointer, tones.KEY))


def _line(ranks: Sequence[int], step: int, top: int) -> Text:
    """`4th 2nd ─── 1st ━━━`: a stroke goes on from a rank for as long as that holds."""
    line = Text()
    for at, rank in enumerate(ranks):
        tone = f"bold {tones.GOOD}" if rank == 1 else tones.ACCENT if rank <= top else tones.MUTED
        stroke, holds = "━" if rank == 1 else "─", ranks[at + 1 : at + 2] == [rank]
        label = "" if at and ranks[at - 1] == rank else f"{_ordinal(rank)} "
        cells = step if holds else step - 1 if at + 1 < len(ranks) else _LABEL - 1
        line.append(label.ljust(cells, stroke).ljust(step), tone)
    return line


def _ordinal(rank: int) -> str:
    """In three cells."""
    return _ORDINALS.get(rank, f"{rank}th") if rank < 10 else f"{rank}" if rank < 1000 else "···"
