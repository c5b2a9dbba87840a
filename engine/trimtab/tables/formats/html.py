"""The tables of an HTML page, or the `<table>` elements of a Markdown document."""

import re
from collections.abc import Callable, Iterator

from lxml import etree

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableLimits
from trimtab.tables.formats.markdown import HEADING
from trimtab.tables.formats.markdown import plain as plain_text
from trimtab.tables.grid import RAISE_LIMIT, Grid, check_size, collect

Element = etree._Element
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("script", "style", "template", "sup", "del", "s", "strike")
_BLOCKS = ("br", "p", "div", "li")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPAN = re.compile(r"\s*(\d{1,9})")


def read_page(text: str, file: str, limits: TableLimits) -> list[Grid]:
    grids = read_html(text, file, limits)
    if all(len(grid.rows) < 2 for grid in grids) and "<script" in text.casefold():
        cause = "no table of the page has rows, and its scripts, which may draw one, are not run"
        remedy = "Copy the table from a browser into a spreadsheet, and save that."
        raise InputError(cause, file=file, remedy=remedy)
    return grids


def read_html(text: str, file: str, limits: TableLimits, plain: Callable[[str], str] = str) -> list[Grid]:
    """Each table under its caption or the heading above it. `plain` takes other markup off a cell."""
    if text.count("<") > 2 * limits.cells:
        raise InputError(
            f"it has more than {limits.cells:,} cells", file=file, remedy=RAISE_LIMIT.format("cells")
        )
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    # The parser stops at such a fault, and the rows after it would be lost unseen.
    if fatal := [error for error in parser.error_log if error.level_name == "FATAL"]:
        remedy = "Save the table in a file of its own."
        cause = "the HTML is nested too deeply, or a part of it is too long"
        raise InputError(cause, file=file, place=f"line {fatal[0].line}", remedy=remedy)
    grids: list[Grid] = []
    heading, cells = "", 0
    for element in () if root is None else root.iter("table", *_HEADINGS):
        if element.tag != "table":
            heading = _text(element)
            continue
        caption = element.find("caption")
        blank = Grid(file=file, rows=[], lines=[], name=heading if caption is None else _text(caption))
        grid = collect(blank, _rows(element, blank, limits, plain), limits)
        grids += [grid] if grid.rows else []
        cells += len(grid.rows) * grid.width
        if len(grids) > limits.tables or cells > limits.cells:
            key = "cells" if cells > limits.cells else "tables"
            raise blank.refusal(f"it has more than {getattr(limits, key):,} {key}", RAISE_LIMIT.format(key))
    return _numbered_apart(grids)


def with_html_tables(grids: list[Grid], lines: list[str], file: str, limits: TableLimits) -> list[Grid]:
    """A Markdown document's own tables and those in HTML, in their order."""
    marked, is_code = [], False
    for line in lines:
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        found = HEADING.match(line)
        # A tag in code is only spoken of.
        marked.append("" if is_code else (f"<h6>{found[1]}</h6>" if found else line).replace("`<", "`&lt;"))
    tables = [grid for grid in read_html("\n".join(marked), file, limits, plain_text) if len(grid.rows) > 1]
    own = [grid for grid in grids if grid.rows and (grid.kind != "list" or not tables)]
    return sorted([*own, *tables], key=lambda grid: (grid.unit != "line", grid.lines[0]))


def _rows(
    table: Element, blank: Grid, limits: TableLimits, plain: Callable[[str], str]
) -> Iterator[tuple[int, list[str]]]:
    """A cell that spans rows is in each. One that spans columns is too, unless it is a heading or a label."""
    rows = [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]
    rows.sort(key=lambda row: next(row.iterancestors()).tag == "tfoot")
    above: dict[int, tuple[int, str]] = {}
    section = None
    for number, row in enumerate(rows):
        if row.getparent() is not section:
            section, above = row.getparent(), {}
        above = {at: span for at, span in above.items() if span[0] > number}
        cells, at = {at: text for at, (_, text) in above.items()}, 0
        line = row.sourceline if isinstance(row.sourceline, int) else 0
        check_size(blank, len(rows), len(above), limits, line)
        for cell in row.iter("td", "th"):
            if next(cell.iterancestors("tr")) is not row:
                continue
            while at in cells:
                at += 1
            text, width, height = (
                plain(_text(cell)),
                _span(cell, "colspan") or 1,
                _span(cell, "rowspan") or len(rows),
            )
            check_size(blank, number + 1, at + width, limits, line)
            repeated = text if at and number and cell.tag == "td" else ""
            for column in range(at, at + width):
                cells[column] = repeated if column > at else text
                if height > 1:
                    above[column] = number + height, cells[column]
        yield line, [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _span(cell: Element, name: str) -> int:
    found = _SPAN.match(cell.get(name, ""))
    return int(found[1]) if found else 1


def _text(element: Element) -> str:
    """What a reader sees, without footnote marks, struck-out text and inner tables."""

    def pieces(parent: Element) -> Iterator[str]:
        yield (parent.text or "").replace("\n", " ")
        for child in parent:
            yield "\n" if child.tag in _BLOCKS else ""
            if child.tag == "img":
                yield child.get("alt", "")
            elif child.tag not in (*_UNSEEN, "table") and not _HIDDEN.search(child.get("style", "")):
                yield from pieces(child)
            yield (child.tail or "").replace("\n", " ")

    lines = (" ".join(line.split()) for line in "".join(pieces(element)).split("\n"))
    # A name that is struck out whole is still the row's name.
    struck = (" ".join((child.text or "").split()) for child in element.iterchildren("del", "s", "strike"))
    return "\n".join(filter(None, lines)) or next(struck, "")


def _numbered_apart(grids: list[Grid]) -> list[Grid]:
    """Where rows share a line of the file, they go by their number in the table."""
    return [
        grid
        if len(set(grid.lines)) == len(grid.lines)
        else Grid(
            file=grid.file,
            rows=grid.rows,
            lines=list(range(1, len(grid.rows) + 1)),
            name=grid.name,
            unit="row",
        )
        for grid in grids
    ]
