"""Rows that only say something about the table: section titles, units, comments and footnotes."""

import re
from collections.abc import Iterator
from itertools import compress

from trimtab.tables.context import Context
from trimtab.tables.layout.header import Frame, sample
from trimtab.tables.normalize import is_one_of, matching

_CAPTION = re.compile(r"(?:#\s|#$|//|\*|©|--|==|```|\.\.\.|…)|.*:$")


def caption_rows(frame: Frame, context: Context) -> Iterator[int]:
    """Rows without a score that stand apart or look like prose. Any other is a gap that is still unscored."""
    rows, first = range(len(frame.lines)), frame.columns[0].cells
    bare = _without_scores(frame, context)
    if frame.across is not None or len(frame.columns) < 2 or not 0 < len(bare) < len(rows):
        return
    scored = [row for row in rows if row not in bare]
    # In a double-spaced table an empty row sets nothing apart.
    breaks = (
        frame.grid.breaks if sum(line in frame.grid.breaks for line in frame.lines) < len(rows) - 1 else ()
    )
    alone = {row for row in bare if sum(map(bool, frame.row(row))) == 1}
    inner = {row for row in alone if row < scored[-1]}
    in_sections = 0 in inner and len(inner) > 1 and not any(row + 1 in inner for row in inner)
    longest = max(len(column.cells[row]) for column in frame.columns[:2] for row in scored)
    apart = False
    for row in sorted(bare):
        text = next(filter(None, frame.row(row)), "")
        apart = frame.lines[row] in breaks or (apart and row > scored[-1] + 1)
        if row > scored[-1]:
            prose = row in alone and (": " in text or (len(text) > longest and text.count(" ") > 2))
            is_caption = apart or prose or bool(_CAPTION.match(text))
        elif row in alone:
            is_caption = apart or in_sections or bool(_CAPTION.match(text))
        else:
            # Under the headings, their units or meanings.
            is_caption = row == 0 and not first[0] and all(first[at] for at in scored[1:-1] or scored[:1])
        if is_caption and not matching(text, context.options.keep):
            yield row


def _without_scores(frame: Frame, context: Context) -> set[int]:
    rows, words = range(len(frame.lines)), context.words
    blank = {"", *context.marks.missing}
    holed = {row for column in frame.columns for row in compress(rows, map(blank.__contains__, column.cells))}
    names = words.id + words.title + words.numbering
    for column in sorted(frame.columns, key=lambda column: column.cells.count("")):
        if holed and not is_one_of(column.heading, names):
            scores = (
                set(filter(context.cells.is_score, {column.cells[row] for row in holed}))
                if context.cells.holds_scores(sample(column.cells, context.cells))
                else set()
            )
            holed = {row for row in holed if column.cells[row] not in scores}
    return holed
