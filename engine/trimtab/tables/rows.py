"""Telling the gaps from a table's other rows: weights, directions, totals, captions and footnotes."""

import re
from collections.abc import Iterator
from itertools import compress

import msgspec

from trimtab.tables.context import Context, one_named
from trimtab.tables.folding import folded, is_one_of, matching
from trimtab.tables.header import Frame
from trimtab.tables.headings import direction_of, is_weight_label, only_of, parse_heading, scale_of
from trimtab.tables.numbers import parse_number
from trimtab.tables.orientation import is_whole
from trimtab.wording import listing

_LABEL_COLUMNS = 3
_CAPTION = re.compile(r"(?:#\s|#$|//|\*|©|--|==)|.*:$")


class About(msgspec.Struct, frozen=True):
    """A row that is about the criteria: its cells by column, and where each stands."""

    cells: list[str]
    places: list[str]
    lines: list[int]
    place: str


def without_ignored(frame: Frame, context: Context) -> Frame:
    """The frame without the columns and rows that `--ignore` names."""
    names = [
        cell for column in frame.columns[:_LABEL_COLUMNS] for cell in column.cells if context.options.ignore
    ]
    headings = {column.heading: parse_heading(column.heading, context).name for column in frame.columns}
    for asked in context.options.ignore:
        found = matching(asked, headings) or [
            text for text, name in headings.items() if matching(asked, [name])
        ]
        if found:
            columns = [column for column in frame.columns if column.heading not in found]
            if not columns:
                raise frame.grid.refusal("--ignore leaves no column", "Ignore less.")
            frame = msgspec.structs.replace(frame, columns=columns)
        else:
            found = [one_named(asked, [*headings, *filter(None, names)], "--ignore", frame.grid.file)]
            labels = (enumerate(column.cells) for column in frame.columns[:_LABEL_COLUMNS])
            frame = frame.without({row for cells in labels for row, cell in cells if cell in found})
        context.notes.append(f"Left out {listing(found)}, as asked.")
    return frame


def set_apart(frame: Frame, context: Context) -> tuple[Frame, dict[str, About]]:
    """The gaps' rows, and those about the criteria by what they hold."""
    about: dict[str, int] = {}
    for row, label in _labelled(frame, context):
        kind = _kind_of(label, [cell for cell in frame.row(row) if cell and cell != label], context)
        if not kind or about.get(kind) == row or _is_kept(frame, row, label, context):
            continue
        if kind in about:
            cause = f"there are two sets of {kind}s; the other is at {frame.place(about[kind])}"
            raise frame.refusal(cause, "Leave one out with --ignore, or use --keep if this is a gap.", row)
        about[kind] = row
    if "weight" not in about:
        about.update(_unlabelled_weights(frame, context))
    rows = {
        kind: About(
            frame.row(row),
            [frame.place(row, column) for column in frame.columns],
            [frame.line(row, column) for column in frame.columns],
            frame.place(row),
        )
        for kind, row in about.items()
    }
    return without_asides(frame.without(set(about.values())), context), rows


def without_asides(frame: Frame, context: Context) -> Frame:
    """The frame without captions, footnotes and rows of totals, each of which gets a note."""
    for find, what in ((_captions, "a caption or a footnote"), (_summaries, "a total or a summary")):
        if rows := sorted(find(frame, context)):
            shown = [
                f"{next(filter(None, frame.row(row)), '')[:40]} ({frame.place(row)})" for row in rows[:6]
            ]
            shown += [f"{len(rows) - 6:,} more"] * (len(rows) > 6)
            context.notes.append(f"Skipped as {what}: {listing(shown)}. --keep NAME reads one after all.")
            frame = frame.without(set(rows))
    return frame


def _labelled(frame: Frame, context: Context) -> list[tuple[int, str]]:
    """The cells of the first columns that may label something other than a gap. One search sieves them."""
    words = context.words
    labels = (
        *words.weight,
        *words.direction,
        *words.scale,
        *words.summary,
        *words.fields.get("description", ()),
    )
    known = "|".join(map(re.escape, {*folded(labels), *labels}))
    sieve = re.compile(rf"(?<![^\W_])(?:{known})(?![^\W_])", re.IGNORECASE)
    edge = context.rules.tables.sample_rows
    rows = range(len(frame.lines))
    # In a long table only totals are looked for far from its ends.
    middle = re.compile("|".join(map(re.escape, folded(words.subtotal))) or "$^", re.IGNORECASE)
    found = []
    for column in frame.columns[:_LABEL_COLUMNS]:
        near = {*rows[:edge], *rows[-edge:]}
        if middle.search("\n".join(column.cells[edge:-edge])):
            near.update(compress(rows, map(middle.search, column.cells)))
        found += [(row, column.cells[row]) for row in near if sieve.search(column.cells[row])]
    return sorted((row, label) for row, label in found if _leads(frame, row, label, context))


def _leads(frame: Frame, row: int, label: str, context: Context) -> bool:
    """Whether the label is the row's name, rather than a remark on a gap that has another."""
    cells = frame.row(row)
    before = [
        (column, cell)
        for column, cell in zip(frame.columns, cells[: cells.index(label)], strict=False)
        if cell
    ]
    words = context.words
    return not any(
        is_one_of(column.heading, words.id + words.title) and not context.cells.is_number(cell)
        for column, cell in before
    )


def _kind_of(label: str, cells: list[str], context: Context) -> str:
    words = context.words
    if is_weight_label(label, context):
        return "weight"
    if (
        cells
        and is_one_of(label, words.direction)
        and all(direction_of(cell, context) is not None for cell in cells)
    ):
        return "direction"
    if cells and is_one_of(label, words.scale) and all(map(scale_of, cells)):
        return "scale"
    described = is_one_of(label, words.fields.get("description", ()))
    return "description" if described and cells and not context.cells.holds_scores(cells) else ""


def _is_kept(frame: Frame, row: int, label: str, context: Context) -> bool:
    """A gap may have the very name of the weights' row; then the first of the two holds the weights."""
    if not any(matching(name, [label]) for name in context.options.keep):
        return False
    same = [at for at, cell in enumerate(frame.columns[0].cells) if matching(cell, [label])]
    return (
        len(same) < 2
        or row != same[0]
        or not _kind_of(label, list(filter(None, frame.row(row)[1:])), context)
    )


def _unlabelled_weights(frame: Frame, context: Context) -> dict[str, int]:
    for row in (0, len(frame.lines) - 1) if frame.lines else ():
        cells = frame.row(row)
        if not cells[0] and is_whole(cells, context):
            context.notes.append(f"The numbers without a name at {frame.place(row)} add up like weights.")
            return {"weight": row}
    return {}


def _summaries(frame: Frame, context: Context) -> Iterator[int]:
    """Totals anywhere; other summaries only at the end, since a gap may be called Max."""
    words = context.words
    labels = {
        row: label
        for row, label in _labelled(frame, context)
        if only_of(label, words.summary) and not _is_kept(frame, row, label, context)
    }
    last = len(frame.lines) - 1
    while last in labels or (last > 1 and _adds_up(frame, last, context)):
        yield last
        last -= 1
    yield from (
        row for row, label in labels.items() if row < last and only_of(label, words.summary, words.subtotal)
    )


def _adds_up(frame: Frame, row: int, context: Context) -> bool:
    """Whether a last row without a name holds the sums of the columns."""
    if frame.columns[0].cells[row] or not all(
        context.cells.is_number(cell) for cell in frame.row(row) if cell
    ):
        return False
    sums = [
        (parse_number(column.cells[row]) or 0, sum(parse_number(cell) or 0 for cell in column.cells[:row]))
        for column in frame.columns
        if column.cells[row]
    ]
    return bool(sums) and all(round(stated - total, 6) == 0 for stated, total in sums)


def _captions(frame: Frame, context: Context) -> Iterator[int]:
    """Rows without a score that stand apart or look like prose. Any other is a gap that is still unscored."""
    reader, rows = context.cells, range(len(frame.lines))
    if frame.across is not None or len(frame.columns) < 2:
        return
    holed = {
        row for column in frame.columns[1:] if "" in column.cells for row in rows if not column.cells[row]
    }
    bare = {row for row in holed if not any(map(reader.is_score, frame.row(row)[1:]))}
    if len(bare) == len(rows):
        return
    scored_until = max(row for row in rows if row not in bare)
    breaks = frame.grid.breaks if len(frame.grid.breaks) * 2 < len(rows) + 4 else frozenset()
    alone = {row for row in bare if sum(map(bool, frame.row(row))) == 1}
    in_sections = (
        0 in alone and len(alone) > 1 and not any(row + 1 in alone for row in alone if row < scored_until)
    )
    longest = max(len(max(column.cells[: scored_until + 1], key=len)) for column in frame.columns[:2])
    apart = False
    for row in sorted(bare):
        text = next(filter(None, frame.row(row)), "")
        apart = (apart and row > scored_until and row - 1 in bare) or frame.lines[row] in breaks
        if any(matching(name, [text]) for name in context.options.keep):
            continue
        if row > scored_until:
            prose = row in alone and (": " in text or (len(text) > longest and text.count(" ") > 2))
            if apart or prose or _CAPTION.match(text):
                yield row
        elif row in alone and (apart or in_sections or _CAPTION.match(text)):
            yield row
