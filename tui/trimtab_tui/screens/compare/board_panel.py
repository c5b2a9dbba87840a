"""The board as it stands, beside the comparisons that could change it."""

from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.api.perturb import phrases
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.screens.compare.slider import SIDE_TONES

if TYPE_CHECKING:
    from trimtab.ranking.live_ranks import LiveRanks

_MOST_GAPS = 15
_FIGURE = 8
_BAR = 7


def standing(ranked: "LiveRanks", pair: tuple[str, str] | None, width: int) -> list[Text]:
    """The first gaps, with the pair in focus marked, and the weights."""
    board, order = ranked.board, ranked.order[:_MOST_GAPS]
    room = width - _FIGURE - _BAR - 1
    totals = [ranked.totals[at] or 0.0 for at in order]
    lines = [tones.text(("The ranking now", tones.HEADING))] if order else []
    for at, total in zip(order, totals, strict=True):
        gap = board.gaps[at]
        side = pair.index(gap.id) if pair and gap.id in pair else None
        tone = "" if side is None else f"bold {SIDE_TONES[side]}"
        name = tones.text((f"{ranked.ranks[at]:>2}  ", tones.MUTED), (one_line(gap.name), tone))
        lines.append(_row(name, ranked.total_text(at), total / totals[0] if totals[0] > 0 else 0, room))
    if more := len(ranked.order) - len(order):
        lines.append(tones.text((f"    and {more:,} more", tones.MUTED)))
    lines += [*([Text()] if order else []), tones.text(("The weights now", tones.HEADING))]
    heaviest = max((criterion.weight for criterion in board.criteria), default=0) or 1
    return lines + [
        _row(
            tones.text(one_line(criterion.name)),
            phrases.weight(criterion.weight),
            criterion.weight / heaviest,
            room,
        )
        for criterion in board.criteria
    ]


def _row(name: Text, figure: str, share: float, room: int) -> Text:
    bar = (tones.bar(share, _BAR), tones.ACCENT)
    return tones.text(tones.cell(name, room), tones.cell(figure, _FIGURE, right=True), " ", bar)
