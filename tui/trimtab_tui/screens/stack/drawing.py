"""Draw one asset between its dependents and its dependencies. Arrows point at what is depended on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from trimtab.project.exploring import Neighbour, Neighbourhood
from trimtab.wording import one_line
from trimtab_tui import tones

LEFT, RIGHT = 0, 1
BOX_HEIGHT = 3

# By the ways that a junction is open: up, down, left, right.
_JUNCTIONS = {
    "": " ",
    "lr": "─",
    "ud": "│",
    "dl": "╮",
    "dr": "╭",
    "ul": "╯",
    "ur": "╰",
    "udl": "┤",
    "udr": "├",
    "dlr": "┬",
    "ulr": "┴",
    "udlr": "┼",
}
_WIRES = {
    "certain": ("───", "──▶", ""),
    "possible": ("?┄┄", "┄┄?", tones.WARN),
    "dangling": ("✗──", "──✗", tones.BAD),
}
_WIRING = 7
"""The cells between a label and the box: a space, a wire, a junction and a stub."""
_FRAME = 4


class Spot(NamedTuple):
    """A neighbour's place: its side, and its index there."""

    side: int
    row: int


class Drawing(NamedTuple):
    lines: list[Text]
    spots: dict[tuple[int, int], Spot]
    """The neighbour at each (side, line), for a click."""
    middle: int
    """The column that divides the sides."""


def height_of(around: Neighbourhood) -> int:
    """The lines that it takes to show every neighbour, with the heading."""
    return 1 + max(len(around.dependents), len(around.dependencies), BOX_HEIGHT)


def draw(
    around: Neighbourhood, width: int, height: int, tier_tones: Mapping[str, str], cursor: Spot | None = None
) -> Drawing:
    """The neighbourhood in this space. A side that is too long scrolls with the cursor, and says so."""
    rows = max(BOX_HEIGHT, min(height, height_of(around)) - 1)
    centre = (rows - 1) // 2
    sides = (around.dependents, around.dependencies)
    slots = [
        _slots(len(sides[side]), rows, cursor.row if cursor and cursor.side == side else 0)
        for side in (LEFT, RIGHT)
    ]
    title = tones.text((one_line(around.name), tones.STRONG), " ", _tier(around.asset.tier, tier_tones))
    box_width, widths = _widths(title.cell_len, sides, width)
    title = tones.cell(title, box_width - _FRAME)
    columns = [
        _side(sides[side], side, slots[side], rows, widths[side], tier_tones, cursor)
        for side in (LEFT, RIGHT)
    ]
    box = _box(title, around.asset.kind, tier_tones.get(around.asset.tier, ""), bool(sides[RIGHT]))
    margin = " " * max(0, (width - sum(widths) - 2 * _WIRING - box_width) // 2)
    lines = [
        tones.text(
            margin,
            tones.cell(_heading("used by", sides[LEFT]), widths[LEFT] + _WIRING - 3, tones.MUTED, right=True),
            " " * (box_width + 6),
            (_heading("uses", sides[RIGHT]), tones.MUTED),
        )
    ]
    for y in range(rows):
        middle = box[y - centre + 1] if abs(y - centre) <= 1 else " " * box_width
        lines.append(tones.text(margin, columns[LEFT][y], middle, columns[RIGHT][y]))
    spots = {
        (side, y + 1): Spot(side, slot)
        for side in (LEFT, RIGHT)
        for y, slot in slots[side].items()
        if isinstance(slot, int)
    }
    return Drawing(lines, spots, len(margin) + widths[LEFT] + _WIRING + box_width // 2)


def _heading(words: str, neighbours: Sequence[Neighbour]) -> str:
    counts = {link: sum(each.link == link for each in neighbours) for link in _WIRES}
    others = "".join(
        f" + {number:,} {link}" for link, number in counts.items() if number and link != "certain"
    )
    return f"{words} {counts['certain']:,}{others}" if neighbours else f"{words} nothing"


def _slots(count: int, rows: int, cursor: int) -> dict[int, int | str]:
    """What stands on each line of a side: a neighbour's index, or a word on those out of view."""
    if count <= rows:
        top = (rows - 1) // 2 - (count - 1) // 2 if count else 0
        return {top + index: index for index in range(count)}
    first = max(0, min(cursor - (rows - 1) // 2, count - rows))
    slots: dict[int, int | str] = {y: first + y for y in range(rows)}
    if first:
        slots[0] = f"↑ {first + 1:,} more"
    if first + rows < count:
        slots[rows - 1] = f"↓ {count - first - rows + 1:,} more"
    return slots


def _widths(title: int, sides: Sequence[Sequence[Neighbour]], width: int) -> tuple[int, list[int]]:
    """The box's width and the two sides'. What one of them does not need goes to the others."""
    least = (len(_heading("used by", sides[LEFT])) - _WIRING + 3, len(_heading("uses", sides[RIGHT])) - 4)
    wanted = [max([fewest, *map(_label_width, side)]) for side, fewest in zip(sides, least, strict=True)]
    wanted.append(max(title, len("instructions")) + _FRAME)
    room, given = width - 2 * _WIRING, [0, 0, 0]
    for done, part in enumerate(sorted(range(3), key=wanted.__getitem__)):
        given[part] = max(_FRAME + 1, min(wanted[part], room // (3 - done)))
        room -= given[part]
    return given[2], given[:2]


def _label_width(neighbour: Neighbour) -> int:
    asset = neighbour.asset
    extra = len(asset.kind) + len(asset.tier) + 2 if asset else 0
    return cell_len(one_line(neighbour.name)) + extra + 2 * neighbour.mutual + 2


def _side(
    neighbours: Sequence[Neighbour],
    side: int,
    slots: Mapping[int, int | str],
    rows: int,
    width: int,
    tier_tones: Mapping[str, str],
    cursor: Spot | None,
) -> list[Text]:
    centre = (rows - 1) // 2
    top, bottom = min([centre, *slots]), max([centre, *slots])
    outer, inner = "lr" if side == LEFT else "rl"
    # Kinds are the first thing to go when names would be cut, and they go from the whole side.
    with_kinds = max(map(_label_width, neighbours), default=0) <= width
    lines = []
    for y in range(rows):
        slot = slots.get(y)
        ways = {"u"} if top < y <= bottom else set()
        ways |= {"d"} if top <= y < bottom else set()
        ways |= {outer} if slot is not None else set()
        ways |= {inner} if slots and y == centre else set()
        junction = _JUNCTIONS["".join(way for way in "udlr" if way in ways)]
        stub = ("─▶", "──")[side] if inner in ways else "  "
        if isinstance(slot, int):
            each = neighbours[slot]
            wire = (_WIRES[each.link][side], _WIRES[each.link][2])
            label = _label(each, side, width, tier_tones, with_kinds, cursor == Spot(side, slot))
        else:
            wire = ("───" if slot else "   ", tones.MUTED)
            label = tones.cell(slot or "", width, tones.MUTED, right=side == LEFT)
        parts = (label, " ", wire, junction, stub) if side == LEFT else (stub, junction, wire, " ", label)
        lines.append(tones.text(*parts))
    return lines


def _label(
    neighbour: Neighbour, side: int, width: int, tier_tones: Mapping[str, str], with_kind: bool, chosen: bool
) -> Text:
    """The tier stands next to the wire, so that the tiers of a side form a column."""
    asset = neighbour.asset
    tier = [_tier(asset.tier, tier_tones)] if asset else []
    far = [tones.text((asset.kind, tones.MUTED))] if asset and with_kind else []
    far += [tones.text(("↻", tones.OTHER))] if neighbour.mutual else []
    name = Text(one_line(neighbour.name), "reverse bold" if chosen else _WIRES[neighbour.link][2])
    name.truncate(max(1, width - 2 - sum(part.cell_len + 1 for part in tier + far)), overflow="ellipsis")
    parts = [*tier, name, *far, *([tones.text(("▸◂"[side], tones.ACCENT))] if chosen else [])]
    label = tones.text(*(each for part in (parts[::-1] if side == LEFT else parts) for each in (" ", part)))
    return tones.cell(label[1:], width, right=side == LEFT)


def _tier(tier: str, tier_tones: Mapping[str, str]) -> Text:
    return tones.text((one_line(tier), tier_tones.get(tier, "")))


def _box(title: Text, kind: str, tone: str, opens_right: bool) -> list[Text]:
    inside = title.cell_len + 2
    foot = f" {kind} " if len(kind) + 2 <= inside else ""
    return [
        tones.text((f"╭{'─' * inside}╮", tone)),
        tones.text(("│ ", tone), title, (" ├" if opens_right else " │", tone)),
        tones.text((f"╰{foot.center(inside, '─')}╯", tone)),
    ]
