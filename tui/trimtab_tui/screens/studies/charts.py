"""The four charts. Each leads with its sentence, and no meaning is in colour alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.app_model.studies import brief
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.screens.studies.canvas import CanvasLine, ColumnScale, line, widest
from trimtab_tui.tones import ACCENT, BAD, GOOD, MUTED, STRONG, WARN, cell

if TYPE_CHECKING:
    from trimtab.studies.results import Bar, Forest, HoldsMap, Interval, RankShares, Tornado

_MOST_BARS = 10
_MOST_ROWS = 200
_MAP_MARKS = {"+": ("·", GOOD), "-": ("█", BAD), "?": ("?", WARN)}
_SHADES = "░▒▓█"
_SHARE_WIDTH, _WIDEST_SHARE = 4, 6


def _lead(sentence: str) -> Text:
    return tones.text((sentence, STRONG))


def _rest(total: int, shown: int, noun: str, plural: str = "") -> Iterator[Text]:
    if total > shown:
        yield tones.text((f"and {count(total - shown, noun, plural)}", MUTED))


def tornado(chart: Tornado, width: int) -> Iterator[Text]:
    bars = chart.bars[:_MOST_BARS]
    outputs = [chart.baseline, *(end.output for bar in bars for end in (bar.low, bar.high))]
    # A threshold far away would squeeze the bars to nothing.
    reach = 2 * (max(outputs) - min(outputs))
    near = [
        threshold
        for threshold in chart.thresholds
        if min(outputs) - reach <= threshold <= max(outputs) + reach
    ]
    labels = [f"{bar.label}{_tried(bar)}" for bar in bars]
    names, numbers = widest(labels, width * 2 // 5), widest(map(brief, outputs), width)
    scale = ColumnScale([*outputs, *near], width - names - 2 * numbers - 6)
    yield _lead(chart.sentence)
    for bar in bars:
        label = tones.text(bar.label, (_tried(bar), MUTED))
        yield line(
            cell(label if label.cell_len <= names else bar.label, names),
            cell(
                brief(bar.low.output) if bar.low.output < chart.baseline else "",
                numbers + 2,
                MUTED,
                right=True,
            ),
            " ",
            _bar(bar, chart.baseline, near, scale),
            " ",
            cell(brief(bar.high.output) if bar.high.output > chart.baseline else "", numbers, MUTED),
            (" ✗" if bar.conclusion_changed else "", BAD),
        )
    axis = CanvasLine(scale)
    for value in (chart.baseline, *near):
        axis.label(value, brief(value))
    yield line(" " * (names + numbers + 3), axis.text)
    legend = ["│ baseline", *(["┊ the conclusion turns"] if near else [])]
    legend += ["✗ changes it alone"] if any(bar.conclusion_changed for bar in bars) else []
    legend += [f"{len(chart.bars) - len(bars):,} more under Scenarios"] if len(chart.bars) > len(bars) else []
    yield tones.text(("   ".join(legend), MUTED))


def _tried(bar: Bar) -> str:
    """The numbers that give the bar's left end and its right."""
    ends = dict.fromkeys((bar.low.value, bar.high.value))
    numbers = [brief(value) for value in ends if not isinstance(value, bool | str)]
    return f" at {' to '.join(numbers)}" if numbers else ""


def _bar(bar: Bar, baseline: float, thresholds: list[float], scale: ColumnScale) -> Text:
    strokes = CanvasLine(scale)
    for end in (bar.low, bar.high):
        strokes.span(baseline, end.output, "▬", ACCENT)
    for end in (bar.low, bar.high):
        if end.conclusion_changed:
            low, high = sorted((baseline, end.output))
            turn = next((threshold for threshold in thresholds if low <= threshold <= high), baseline)
            strokes.span(turn, end.output, "▒", BAD)
    for threshold in thresholds:
        strokes.point(threshold, "┊", WARN)
    strokes.point(baseline, "│")
    return strokes.text


def holds_map(chart: HoldsMap, width: int) -> Iterator[Text]:
    ticks = [brief(value) for value in chart.y]
    name, numbers = widest([f"{chart.y_axis} ↑"], width // 4), widest(ticks, width)
    margin = name + numbers + 3
    across, up = ColumnScale(chart.x, width - margin - 1), ColumnScale(chart.y, len(chart.y))
    here = min(
        range(len(chart.y)), key=lambda row: abs(up.column(chart.y[row]) - up.column(chart.baseline[1]))
    )
    yield _lead(chart.sentence)
    for row in reversed(range(len(chart.y))):
        marks = chart.cells[row]
        cells = [
            _MAP_MARKS[marks[round(at / (across.width - 1) * (len(marks) - 1))]] for at in range(across.width)
        ]
        if row == here:
            cells[across.column(chart.baseline[0])] = ("●", STRONG)
        label = f"{chart.y_axis} ↑" if row == len(chart.y) // 2 else ""
        tick = ticks[row] if row % 2 == 0 or row == len(chart.y) - 1 else ""
        yield line(cell(label, name), cell(tick, numbers + 1, MUTED, right=True), (" │", MUTED), *cells)
    axis = CanvasLine(across)
    for value in (chart.x[0], chart.x[-1], chart.baseline[0]):
        axis.label(value, brief(value))
    yield line(cell(f"{chart.x_axis} →", margin), axis.text)
    undefined = "   ? no output" if any("?" in marks for marks in chart.cells) else ""
    yield tones.text((f"· holds   █ fails   ● baseline{undefined}", MUTED))


def forest(chart: Forest, width: int) -> Iterator[Text]:
    rows = chart.rows[:_MOST_ROWS]
    names = widest(["pooled", *(row.name for row in rows)], width // 4) + 2
    pairs = [(row.own, row.without) for row in rows] + [(chart.pooled, chart.pooled)]
    numbers = widest((brief(interval.estimate) for pair in pairs for interval in pair), width) + 1
    plot = (width - names - 2 * numbers - 4) // 2
    own, rest = (
        ColumnScale([0, *(end for p in pairs for end in (p[at].low, p[at].high))], plot) for at in (0, 1)
    )

    def drawn(interval: Interval, scale: ColumnScale, mark: str, tone: str) -> Text:
        strokes = CanvasLine(scale)
        strokes.span(interval.low, interval.high, "─", tone)
        strokes.point(0, "┼" if interval.low <= 0 <= interval.high else "┊", MUTED)
        strokes.point(interval.estimate, mark, tone)
        return tones.text(strokes.text, cell(brief(interval.estimate), numbers, right=True))

    yield _lead(chart.sentence)
    yield line(" " * names, cell("its own effect", plot + numbers + 2, MUTED), ("pooled without it", MUTED))
    for row in rows:
        yield line(
            cell(row.name + (" !" if row.outlier else ""), names - 1),
            " ",
            drawn(row.own, own, "■", ""),
            "  ",
            drawn(row.without, rest, "◆", BAD if row.conclusion_changed else ACCENT),
            (" ✗" if row.conclusion_changed else "", BAD),
        )
    yield from _rest(len(chart.rows), len(rows), "more study", "more studies")
    pooled = [drawn(chart.pooled, scale, "◆", tones.HEADING) for scale in (own, rest)]
    yield line(cell("pooled", names, STRONG), pooled[0], "  ", pooled[1])
    axes = [CanvasLine(own), CanvasLine(rest)]
    for axis, scale in zip(axes, (own, rest), strict=True):
        for value in (0, scale.low, scale.high):
            axis.label(value, f"{value:.2g}")
    yield line(" " * names, axes[0].text, " " * (numbers + 2), axes[1].text)
    legend = ["─ interval", "┊ zero", *(["! outlier"] if any(row.outlier for row in rows) else [])]
    legend += ["✗ without it the conclusion changes"] if any(row.conclusion_changed for row in rows) else []
    yield tones.text(("   ".join(legend), MUTED))


def heat_map(chart: RankShares, width: int) -> Iterator[Text]:
    rows, top = chart.rows[:_MOST_ROWS], f"top {chart.top}"
    heading = "% of draws at rank"
    names, last = widest([heading, *(row.name for row in rows)], width * 2 // 5), len(top) + 2
    ranks = max(1, min(len(rows[0].shares), (width - names - last) // _SHARE_WIDTH))
    share_width = max(_SHARE_WIDTH, min(_WIDEST_SHARE, (width - names - last) // ranks))
    numbers = "".join(f"{rank:>{share_width}}" for rank in range(1, ranks + 1))
    yield _lead(chart.sentence)
    yield line(cell(heading, names, MUTED), (f"{numbers}{top:>{last}}", MUTED))
    for row in rows:
        yield line(
            cell(row.name, names),
            *(_share(share, share_width) for share in row.shares[:ranks]),
            f"{row.shortlisted:>{last}.0%}",
        )
    yield from _rest(len(chart.rows), len(rows), "more gap")
    error = max(error for row in rows for error in row.standard_errors)
    yield tones.text((f"{_SHADES} rare to usual   standard error at most {100 * error:.1f} points", MUTED))


def _share(share: float, width: int) -> Text:
    percent = round(100 * share)
    if not percent:
        return tones.text((f"{'·':>{width}}", MUTED))
    # The root spreads the small shares, which most are, over the shades.
    shade = _SHADES[min(len(_SHADES) - 1, int(share**0.5 * len(_SHADES)))]
    number = f"{percent:>2}"
    return tones.text(" ", (shade * (width - 1 - len(number)), ACCENT), number)
