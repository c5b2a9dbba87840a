"""The drawings that are more than a row each: rank movement, the impact map, where a conclusion holds."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import east_asian_width

from trimtab.reports.tracks import TrackScale
from trimtab.studies.figures import brief
from trimtab.studies.results import HoldsMap
from trimtab.words import one_line

_SMALL, _WIDE = 350, 740
_ROW = 21
_NODE, _NODE_ROW, _NODE_WIDTH = 24, 30, 226


class Shape(NamedTuple):
    """An SVG element. `style` is its classes; `title` is the whole of a label that was cut."""

    tag: str
    style: str
    geometry: dict[str, float | str]
    text: str = ""
    title: str = ""


class Diagram(NamedTuple):
    caption: str
    width: int
    height: int
    shapes: tuple[Shape, ...]

    @property
    def wide(self) -> bool:
        return self.width > _SMALL


class Mover(NamedTuple):
    name: str
    before: int
    after: int


class Node(NamedTuple):
    """An asset on the impact map. `through` has the rows of the direct dependents that it refers to."""

    name: str
    detail: str = ""
    style: str = ""
    through: tuple[int, ...] = ()


def _text(x: float, y: float, text: str, style: str = "", room: int = 60) -> Shape:
    """A label that is cut to the room of so many narrow letters. Its end stays, to tell it apart."""
    text = one_line(text)

    def width(part: str) -> float:
        return sum(2 if east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in part)

    shown, kept = text, min(room, len(text))
    while width(shown[: room + 1]) > room:
        kept -= 1
        shown = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return Shape("text", style, {"x": x, "y": y + 4}, shown, text if shown != text else "")


def _curve(x1: float, y1: float, x2: float, y2: float, style: str) -> Shape:
    middle = (x1 + x2) / 2
    return Shape("path", style, {"d": f"M{x1:g} {y1:g}C{middle:g} {y1:g} {middle:g} {y2:g} {x2:g} {y2:g}"})


def slopes(caption: str, movers: Sequence[Mover], top: int) -> Diagram:
    """Each gap's line from its rank now to its rank in a scenario. `movers` are best first."""
    left, right = 226, 310
    after = sorted(range(len(movers)), key=lambda at: movers[at].after)
    shapes = [_text(left, 8, "now", "faint middle"), _text(right, 8, "then", "faint middle")]
    if 0 < (within := sum(mover.before <= top for mover in movers)) < len(movers):
        y = 30 + (within - 0.5) * _ROW
        shapes.append(Shape("path", "cut", {"d": f"M0 {y:g}H{_SMALL}"}))
    for row, mover in enumerate(movers):
        start, end = 30 + row * _ROW, 30 + after.index(row) * _ROW
        style = "up" if mover.after < mover.before else "down" if mover.after > mover.before else "still"
        shapes += [
            _text(0, start, mover.name, style, room=26),
            _text(left - 9, start, f"{mover.before:,}", f"{style} end"),
            _curve(left, start, right, end, f"slope {style}"),
            Shape("circle", f"point {style}", {"cx": left, "cy": start, "r": 3}),
            Shape("circle", f"point {style}", {"cx": right, "cy": end, "r": 3}),
            _text(right + 9, end, f"{mover.after:,}", style),
        ]
    return Diagram(caption, _SMALL, 22 + len(movers) * _ROW, tuple(shapes))


def impact_map(caption: str, asset: Node, direct: Sequence[Node], indirect: Sequence[Node]) -> Diagram:
    """The changed asset, those that refer to it, and those that refer to them."""
    rows = max(1, len(direct), len(indirect))
    columns = ((0, 180), (226, _NODE_WIDTH + 20), (_WIDE - _NODE_WIDTH + 16, _NODE_WIDTH - 17))

    def middle(row: int, of: int) -> float:
        return 24 + ((rows - of) / 2 + row + 0.5) * _NODE_ROW

    shapes: list[Shape] = []
    for row, node in enumerate(direct):
        ends = columns[0][1], middle(0, 1), columns[1][0], middle(row, len(direct))
        shapes.append(_curve(*ends, f"edge {node.style}"))
    for row, node in enumerate(indirect):
        for near in node.through:
            ends = (
                sum(columns[1]),
                middle(near, len(direct)),
                columns[2][0],
                middle(row, len(indirect)),
            )
            shapes.append(_curve(*ends, "edge far"))
    titles = ("a change to", "reaches what refers to it", "and what refers to those")
    for (x, width), nodes, title in zip(columns, ([asset], direct, indirect), titles, strict=True):
        shapes += [_text(x + 1, 8, title, "faint")] if nodes else []
        for row, node in enumerate(nodes):
            shapes += _box(node, x + 0.5, middle(row, len(nodes)), width)
    return Diagram(caption, _WIDE, 26 + rows * _NODE_ROW, tuple(shapes))


def _box(node: Node, x: float, y: float, width: int) -> Iterator[Shape]:
    yield Shape(
        "rect", f"node {node.style}", {"x": x, "y": y - _NODE / 2, "width": width, "height": _NODE, "rx": 5}
    )
    room = int((width - 20) / (7.6 if node.style == "changed" else 6.6)) - len(node.detail)
    # An asset that is named by its path is known by its file.
    name = node.name if len(node.name) <= room else node.name.rpartition("/")[2]
    label = _text(x + 9, y, name, node.style, room=max(room, 8))
    yield label if name == node.name else label._replace(title=node.name)
    if node.detail:
        yield _text(x + width - 8, y, node.detail, "faint end", room=14)


def holds_map(chart: HoldsMap) -> Diagram:
    """Two inputs against each other, hatched where the conclusion fails."""
    left, top, width, height = 58, 20, 282, 150
    across, up = width / len(chart.x), height / len(chart.y)
    shapes = []
    for row, cells in enumerate(reversed(chart.cells)):
        column = 0
        for mark, run in groupby(cells):
            length = len(list(run))
            box = {"x": left + column * across, "y": top + row * up, "width": length * across, "height": up}
            shapes.append(Shape("rect", {"+": "holds", "-": "fails"}.get(mark, "undefined"), {**box}))
            column += length
    x = left + across / 2 + TrackScale(chart.x)(chart.baseline[0]) * (width - across)
    y = top + height - up / 2 - TrackScale(chart.y)(chart.baseline[1]) * (height - up)
    below = top + height + 12
    shapes += [
        Shape("circle", "dot", {"cx": x, "cy": y, "r": 5}),
        _text(left, 7, f"↑ {chart.y_axis}", room=40),
        _text(left - 6, top + up / 2, brief(chart.y[-1]), "faint end"),
        _text(left - 6, top + height - up / 2, brief(chart.y[0]), "faint end"),
        _text(left, below, brief(chart.x[0]), "faint"),
        _text(left + width, below, brief(chart.x[-1]), "faint end"),
        _text(left + width / 2, below, f"{chart.x_axis} →", "middle", room=26),
    ]
    return Diagram(chart.sentence, _SMALL, below + 10, tuple(shapes))
