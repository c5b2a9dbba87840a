"""The views of a result: its charts, its findings, its tables and its scenarios."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.text import Text

from trimtab.app_model.studies import Assessment, brief
from trimtab.errors import TrimtabError
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.screens.studies import charts
from trimtab_tui.screens.studies.canvas import line

if TYPE_CHECKING:
    from trimtab.studies.results import EvidenceTable, ScenarioResult

Drawing = Callable[[int], Iterable[Text]]

SCENARIOS = "Scenarios"
_GUTTER = 2
_MOST_ROWS = 200


def verdict_text(name: str, label: str, scale: Sequence[str]) -> Text:
    tone = tones.grade(scale.index(name), len(scale)) if name in scale else tones.WARN
    return tones.text((f"{tones.SIGNS[tone]} {label}", tone))


def headline(result: Assessment, warnings: Sequence[str], damaged_run: TrimtabError | None) -> list[Text]:
    verdict = verdict_text(result.stability_verdict, result.verdict_label.upper(), result.verdicts)
    verdict.stylize(tones.STRONG)
    fragility = (f" Fragility {result.fragility_shown} of 1.", tones.MUTED)
    lines = [tones.text((f"! {warning}", tones.WARN)) for warning in warnings]
    lines.append(tones.text(verdict, "  ", result.summary, fragility))
    if updates := result.evidence_updates:
        more = f" (+{len(updates) - 1})" if len(updates) > 1 else ""
        lines.append(tones.text((f"Since the saved run: {updates[0]}{more}", tones.OTHER)))
    if damaged_run:
        lines.append(tones.text((f"! The saved run is left aside. {damaged_run}", tones.WARN)))
    return lines


def views(result: Assessment, wide: bool) -> dict[str, Drawing | None]:
    """By name; the scenarios are a list of their own. A wide screen has room for all charts at once."""
    found = result.charts
    drawings: dict[str, list[Drawing]] = {
        "Forest": _each(charts.forest, [found.forest]),
        "Rank shares": _each(charts.heat_map, found.rank_shares),
        "Tornado": _each(charts.tornado, [found.tornado]),
        "Maps": _each(charts.holds_map, found.maps),
    }
    if wide:
        drawings = {"Charts": [drawing for other in drawings.values() for drawing in other]}
    else:
        drawings["Findings"] = [partial(findings, result)]
    drawings["Tables"] = _each(_table, result.tables)
    return {
        **{name: partial(_stacked, drawing) for name, drawing in drawings.items() if drawing},
        SCENARIOS: None,
    }


def _each(draw: Callable[[Any, int], Iterable[Text]], things: Iterable[object]) -> list[Drawing]:
    return [partial(draw, thing) for thing in things if thing is not None]


def _stacked(drawings: Sequence[Drawing], width: int) -> Iterator[Text]:
    for at, drawing in enumerate(drawings):
        if at:
            yield Text()
        yield from drawing(width)


def findings(result: Assessment, width: int) -> Iterator[Text]:
    fragility = f"Fragility {result.fragility_shown} (0 robust, 1 fragile): {result.fragility_reason}."
    sections = {
        "Since the saved run": result.evidence_updates,
        "Findings": (*result.findings, fragility),
        "Decisions": tuple(map(str, result.decisions)),
        "Uncertainties": result.uncertainties,
        "Notes": result.notes,
    }
    for at, (title, points) in enumerate(item for item in sections.items() if item[1]):
        if at:
            yield Text()
        yield tones.text((title, tones.STRONG))
        for point in points:
            first, *rest = textwrap.wrap(one_line(point), max(1, width - 2), break_on_hyphens=False) or [""]
            yield tones.text(("• ", tones.MUTED), first)
            yield from (tones.text("  ", line) for line in rest)


def _table(table: EvidenceTable, width: int) -> Iterator[Text]:
    rows = table.rows[:_MOST_ROWS]
    used = [at for at in range(len(table.header)) if any(row[at] for row in rows)]
    widths = {at: min(width, max(cell_len(row[at]) for row in (table.header, *rows))) for at in used}
    while sum(widths.values()) + _GUTTER * (len(used) - 1) > width and max(widths.values()) > 1:
        widths[max(used, key=widths.__getitem__)] -= 1

    def drawn(row: Sequence[str], tone: str = "") -> Text:
        cells = (tones.cell(row[at], widths[at], tone, right=table.align[at] == ">") for at in used)
        return line(Text(" " * _GUTTER).join(cells))

    yield tones.text((table.title, tones.STRONG))
    yield drawn(table.header, tones.MUTED)
    yield from map(drawn, rows)
    if len(table.rows) > len(rows):
        yield tones.text(
            (f"and {len(table.rows) - len(rows):,} more; trimtab assess --all lists them", tones.MUTED)
        )


def scenario_header(width: int) -> list[Text]:
    return [tones.cell(_columns(" ", "Scenario", "output", "conclusion", width), width, tones.MUTED)]


def scenario_row(scenario: ScenarioResult, width: int) -> Text:
    mark, words = ("✗", tones.BAD), "changes"
    if not scenario.conclusion_changed:
        mark, words = (("?", tones.WARN), scenario.error) if scenario.error else ((" ", ""), "the same")
    output = "" if scenario.output is None else brief(scenario.output)
    band = f", {scenario.band}" if scenario.band else ""
    return _columns(tones.text(mark), scenario.scenario_id, output, f"{words}{band}", width)


def _columns(mark: str | Text, name: str, output: str, words: str, width: int) -> Text:
    return tones.text(
        mark, " ", tones.cell(name, width * 3 // 5 - 2), tones.cell(output, 10, right=True), "  ", words
    )
