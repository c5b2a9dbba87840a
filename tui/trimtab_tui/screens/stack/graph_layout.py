"""Draw one asset between its dependents and its dependencies. Arrows point at what is depended on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from trimtab.app_model.stack import Neighbour, Neighbourhood
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.screens.asset_names import without_ending

if TYPE_CHECKING:
    from trimtab.stack.neighbourhood import Link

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
_WIRES: "dict[Link, tuple[str, str, str]]" = {
    "certain": ("───", "──▶", ""),
    "possible": ("?┄┄", "┄┄?", tones.WARN),
    "dangling": ("✗──", "──✗", tones.BAD),
}
_WIRING = 7
"""The cells between a label and the box: a space, a wire, a junction and a stub."""
_OVERHANG = 4
"""How far a side's heading reaches over its wires."""
_FRAME = 4
_TAGS = 2
"""What may stand beside a name: its tier, and its kind."""


class NeighbourPosition(NamedTuple):
    """A neighbour's place: its side, and its index there."""

    side: int
    row: int


class GraphDrawing(NamedTuple):
    lines: list[Text]
    positions: dict[tuple[int, int], NeighbourPosition]
    """The neighbour at each (side, line), for a click."""
    middle: int
    """The column that divides the sides."""


def height_of(around: Neighbourhood) -> int:
    """The lines that it takes to show every neighbour, with the heading."""
    return 1 + max(len(around.dependents), len(around.dependencies), BOX_HEIGHT)


def draw(
    around: Neighbourhood,
    width: int,
    height: int,
    tier_tones: Mapping[str, str],
    cursor: NeighbourPosition | None = None,
) -> GraphDrawing:
    """The neighbourhood in this space. A side that is too long scrolls with the cursor, and says so."""
    rows = max(BOX_HEIGHT, min(height, height_of(around)) - 1)
    centre = (rows - 1) // 2
    sides = (around.dependents, around.dependencies)
    row_indexs = [
        _row_indexs(len(sides[side]), rows, cursor.row if cursor and cursor.side == side else 0)
        for side in (LEFT, RIGHT)
    ]
    title = tones.text((one_line(without_ending(around.name)), tones.STRONG))
    foot = one_line(f" {around.asset.tier} {around.asset.kind} ")
    box_width, widths = _widths(max(title.cell_len, cell_len(foot)), sides, width)
    title.align("center", max(title.cell_len, box_width - _FRAME))
    title = tones.cell(title, box_width - _FRAME)
    columns = [
        _side(sides[side], side, row_indexs[side], rows, widths[side], tier_tones, cursor)
        for side in (LEFT, RIGHT)
    ]
    box = _box(title, foot, tier_tones.get(around.asset.tier, ""), bool(sides[RIGHT]))
    margin = " " * max(0, (width - sum(widths) - 2 * _WIRING - box_width) // 2)
    left, right = (_heading(side, sides[side], widths[side] + _OVERHANG) for side in (LEFT, RIGHT))
    between = " " * (box_width + 2 * (_WIRING - _OVERHANG))
    lines = [tones.text((f"{margin}{left:>{widths[LEFT] + _OVERHANG}}{between}{right}", tones.MUTED))]
    for y in range(rows):
        middle = box[y - centre + 1] if abs(y - centre) <= 1 else " " * box_width
        lines.append(tones.text(margin, columns[LEFT][y], middle, columns[RIGHT][y]))
    positions = {
        (side, y + 1): NeighbourPosition(side, row_index)
        for side in (LEFT, RIGHT)
        for y, row_index in row_indexs[side].items()
        if isinstance(row_index, int)
    }
    return GraphDrawing(lines, positions, len(margin) + widths[LEFT] + _WIRING + box_width // 2)


def _heading(side: int, neighbours: Sequence[Neighbour], room: int | None = None) -> str:
    """The counts of a side in words, or in signs where the words have no room."""
    counts = Counter(neighbour.link for neighbour in neighbours)
    start = ("used by ", "uses ")[side] + (f"{counts['certain']:,}" if neighbours else "nothing")
    others = [(counts[link], link) for link in _WIRES if counts[link] and link != "certain"]
    words = start + "".join(f" + {number:,} {link}" for number, link in others)
    signs = start + "".join(f" +{number:,}{_WIRES[link][RIGHT][-1]}" for number, link in others)
    return words if room is None or len(words) <= room else signs[:room]


def _row_indexs(count: int, rows: int, cursor: int) -> dict[int, int | str]:
    """What stands on each line of a side: a neighbour's index, or a word on those out of view."""
    if count <= rows:
        top = (rows - 1) // 2 - (count - 1) // 2 if count else 0
        return {top + index: index for index in range(count)}
    first = max(0, min(cursor - (rows - 1) // 2, count - rows))
    row_indexs: dict[int, int | str] = {y: first + y for y in range(rows)}
    if first:
        row_indexs[0] = f"↑ {first + 1:,} more"
    if first + rows < count:
        row_indexs[rows - 1] = f"↓ {count - first - rows + 1:,} more"
    return row_indexs


def _widths(title: int, sides: Sequence[Sequence[Neighbour]], width: int) -> tuple[int, list[int]]:
    """The box's width and the two sides'. What one of them does not need goes to the others."""
    room, given = width - 2 * _WIRING, [0, 0, 0]
    wanted = [
        max([len(_heading(at, side)) - _OVERHANG, *(_label_width(neighbour, _TAGS) for neighbour in side)])
        for at, side in enumerate(sides)
    ] + [title + _FRAME]
    if sum(wanted) > room:
        least = len("used by nothing") - _OVERHANG
        wanted[:2] = [
            max([least, *(_label_width(neighbour, _TAGS - 1) for neighbour in side)]) for side in sides
        ]
    for done, part in enumerate(sorted(range(3), key=wanted.__getitem__)):
        given[part] = max(_FRAME + 1, min(wanted[part], room // (3 - done)))
        room -= given[part]
    return given[2], given[:2]


def _label_width(neighbour: Neighbour, tags: int) -> int:
    asset = neighbour.asset
    extra = sum(len(tag) + 1 for tag in (asset.tier, asset.kind)[:tags]) if asset else 0
    return cell_len(one_line(without_ending(neighbour.name))) + extra + (2 if neighbour.mutual else 0) + 2


def _side(
    neighbours: Sequence[Neighbour],
    side: int,
    row_indexs: Mapping[int, int | str],
    rows: int,
    width: int,
    tier_tones: Mapping[str, str],
    cursor: NeighbourPosition | None,
) -> list[Text]:
    centre = (rows - 1) // 2
    top, bottom = min([centre, *row_indexs]), max([centre, *row_indexs])
    outer, inner = "lr" if side == LEFT else "rl"
    # Before a name is cut, the whole side gives up its kinds, and then its tiers.
    tags = sum(all(_label_width(neighbour, n + 1) <= width for neighbour in neighbours) for n in range(_TAGS))
    lines = []
    for y in range(rows):
        row_index = row_indexs.get(y)
        ways = {"u"} if top < y <= bottom else set()
        ways |= {"d"} if top <= y < bottom else set()
        ways |= {outer} if row_index is not None else set()
        ways |= {inner} if row_indexs and y == centre else set()
        junction = _JUNCTIONS["".join(way for way in "udlr" if way in ways)]
        stub = ("─▶", "──")[side] if inner in ways else "  "
        if isinstance(row_index, int):
            neighbour = neighbours[row_index]
            wire = (_WIRES[neighbour.link][side], _WIRES[neighbour.link][2])
            label = _label(
                neighbour, side, width, tier_tones, tags, cursor == NeighbourPosition(side, row_index)
            )
        else:
            wire = ("───" if row_index else "   ", tones.MUTED)
            label = tones.cell(row_index or "", width, tones.MUTED, right=side == LEFT)
        parts = (label, " ", wire, junction, stub) if side == LEFT else (stub, junction, wire, " ", label)
        lines.append(tones.text(*parts))
    return lines


def _label(
    neighbour: Neighbour, side: int, width: int, tier_tones: Mapping[str, str], tags: int, chosen: bool
) -> Text:
    """The tier stands next to the wire, so that the tiers of a side form a column."""
    asset = neighbour.asset
    tier = [tones.text((asset.tier, tier_tones.get(asset.tier, "")))] if asset and tags else []
    far = [tones.text((asset.kind, tones.MUTED))] if asset and tags == _TAGS else []
    far += [tones.text(("↻", tones.OTHER))] if neighbour.mutual else []
    name = Text(
        one_line(without_ending(neighbour.name)), "reverse bold" if chosen else _WIRES[neighbour.link][2]
    )
    far += [tones.text(("▸◂"[side], tones.ACCENT))] if chosen else []
    name.truncate(max(1, width - sum(part.cell_len + 1 for part in tier + far)), overflow="ellipsis")
    parts = [*tier, name, *far]
    label = tones.text(*(piece for part in (parts[::-1] if side == LEFT else parts) for piece in (" ", part)))
    return tones.cell(label[1:], width, right=side == LEFT)


def _box(title: Text, foot: str, tone: str, opens_right: bool) -> list[Text]:
    inside = title.cell_len + 2
    foot = foot if len(foot) <= inside else ""
    return [
        tones.text((f"╭{'─' * inside}╮", tone)),
        tones.text(("│ ", tone), title, (" ├" if opens_right else " │", tone)),
        tones.text((f"╰{foot.center(inside, '─')}╯", tone)),
    ]
