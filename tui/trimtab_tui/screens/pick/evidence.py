"""The kinds of evidence, of which the screen shows one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.pick import number_text, sentences
from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.ranking.pick.result import BestSet

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_TALLEST = 12
_ROOM_FOR_CHART = 24


def other_sets(result: BestSet, width: int, height: int) -> Iterator[str | Text]:
    yield from (sentences.by_rank(result), *sentences.more_budget(result))
    yield from (tones.text((note, tones.MUTED)) for note in result.notes if note not in result.warnings)


def overview(result: BestSet, width: int, height: int) -> Iterator[str | Text]:
    """The other sets, under the curve where there is room for both."""
    if height >= _ROOM_FOR_CHART:
        yield from _chart(result, width, height // 3)
    yield from other_sets(result, width, height)


def curve(result: BestSet, width: int, height: int) -> Iterator[str | Text]:
    yield from _chart(result, width, height)
    column, limit = next(iter(result.budgets.items()))
    for point in result.curve:
        line = f"{result.amount(column, point.budget)}: {sentences.curve_value(result, point)}"
        yield tones.text((line, tones.HEADING if point.budget == limit else tones.MUTED))


def _chart(result: BestSet, width: int, height: int) -> Iterator[Text]:
    """A column for each stretch of budget, as high as the best value that is known to fit in it."""
    column, limit = next(iter(result.budgets.items()))
    points = result.curve
    top, low, high = max(point.value for point in points), points[0].budget, points[-1].budget
    label = sentences.value_text(result, top)
    cells, rows = max(2, width - len(label) - 1), max(1, min(height - 2, _TALLEST))
    at_cell = {round((p.budget - low) / (high - low or 1) * (cells - 1)): p for p in points}
    here = round((limit - low) / (high - low or 1) * (cells - 1))
    heights, value = [], points[0].value
    for cell in range(cells):
        value = at_cell[cell].value if cell in at_cell else value
        heights.append(round(8 * rows * max(value, 0) / top) if top > 0 else 0)
    for row in reversed(range(rows)):
        bars = "".join(_EIGHTHS[min(max(eighths - 8 * row, 0), 8)] for eighths in heights)
        axis = tones.cell(
            label if row == rows - 1 else "" if row else "0", len(label), tones.MUTED, right=True
        )
        yield _unwrapped(axis, " ", (bars[: here + 1], tones.ACCENT), (bars[here + 1 :], tones.MUTED))
    margin, first, last = " " * (len(label) + 1), number_text(low), result.amount(column, high)
    yield _unwrapped(
        margin, (first, tones.MUTED), tones.cell(last, cells - len(first), tones.MUTED, right=True)
    )
    now = f"{result.amount(column, limit)}: {sentences.value_text(result, result.value)}"
    fits = here + cell_len(now) + 2 <= cells
    yield _unwrapped(margin, (" " * here + f"↑ {now}" if fits else f"{now} ↑".rjust(here + 1), tones.HEADING))
    yield Text()


def scenarios(result: BestSet, width: int, height: int) -> Iterator[str | Text]:
    changed = [scenario for scenario in result.scenarios if scenario.picked != result.picked]
    for scenario in changed:
        name = sentences.scenario_name(scenario)
        yield tones.text((f"{name}: ", tones.STRONG), sentences.scenario_change(result, scenario))
    if same := [sentences.scenario_name(s) for s in result.scenarios if s.picked == result.picked]:
        yield tones.text((f"The same set with {', '.join(same)}.", tones.MUTED))


def _unwrapped(*parts: str | Text | tuple[str, str]) -> Text:
    line = tones.text(*parts)
    line.no_wrap = True
    return line


KINDS: dict[str, Callable[[BestSet, int, int], Iterator[str | Text]]] = {
    "Other sets": other_sets,
    "Value against budget": curve,
    "Scenarios": scenarios,
}
