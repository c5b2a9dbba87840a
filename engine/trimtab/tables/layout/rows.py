"""Telling the gaps from a table's other rows: weights, directions, totals, captions and footnotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

import msgspec

from trimtab.tables.context import Context, one_named
from trimtab.tables.layout.captions import caption_rows
from trimtab.tables.layout.header import Frame, label_columns
from trimtab.tables.layout.headings import direction_of, is_weight_label, only_of, parse_heading, scale_of
from trimtab.tables.layout.orientation import is_whole
from trimtab.tables.normalize import folded, is_one_of, matching
from trimtab.tables.numbers import parse_number
from trimtab.words import listing


class CriteriaRow(msgspec.Struct, frozen=True):
    """A row that is about the criteria: its cells by column, and where each stands."""

    cells: list[str]
    places: list[str]
    lines: list[int]
    place: str


def without_ignored(frame: Frame, context: Context, only: Sequence[str] | None = None) -> Frame:
    """The frame without the columns and rows that `--ignore` names."""
    ignored = context.options.ignore if only is None else only
    if not ignored:
        return frame
    names = [cell for column in label_columns(frame, context.cells) for cell in column.cells]
    headings = {column.heading: parse_heading(column.heading, context).name for column in frame.columns}
    for asked in ignored:
        found = matching(asked, headings) or [
            text for text, name in headings.items() if matching(asked, [name])
        ]
        if found:
            columns = [column for column in frame.columns if column.heading not in found]
            if not columns:
                raise frame.grid.refusal("--ignore leaves no column", "Ignore less.")
            frame = msgspec.structs.replace(frame, columns=columns)
        else:
            found = [
                cell
                for cell in names[: context.rules.tables.sample_rows]
                if parse_heading(cell, context).name == asked
            ][:1]
            found = found or [
                one_named(asked, [*headings, *filter(None, names)], "--ignore", frame.grid.file)
            ]
            labels = (enumerate(column.cells) for column in label_columns(frame, context.cells))
            frame = frame.without({row for cells in labels for row, cell in cells if cell in found})
        context.notes.append(f"Left out {listing(found)}, as asked.")
    return frame


def set_apart(frame: Frame, context: Context) -> tuple[Frame, dict[str, CriteriaRow]]:
    """The gaps' rows, and those about the criteria by what they hold."""
    about: dict[str, int] = {}
    repeated: set[int] = set()
    for row, label in _labelled(frame, context):
        kind = _kind_of(label, [cell for cell in frame.row(row) if cell and cell != label], context)
        if not kind or about.get(kind) == row or _is_kept(frame, row, label, context):
            continue
        if kind == "weight" and kind in about and _in_proportion(frame.row(about[kind]), frame.row(row)):
            # The same weights as points and as shares: the shares are those that pass the gate.
            about[kind], spare = sorted(
                (about[kind], row),
                key=lambda at: not any(0 < (parse_number(cell) or 0) < 1 for cell in frame.row(at)),
            )
            context.notes.append(f"Skipped {frame.place(spare)}: the same weights again.")
            repeated.add(spare)
            continue
        if kind in about:
            cause = f"there are two sets of {kind}s; the other is at {frame.place(about[kind])}"
            raise frame.refusal(cause, "Leave one out with --ignore, or use --keep if this is a gap.", row)
        about[kind] = row
    if "weight" not in about:
        about.update(_unlabelled_weights(frame, context))
    rows = {
        kind: CriteriaRow(
            frame.row(row),
            [frame.place(row, column) for column in frame.columns],
            [frame.line(row, column) for column in frame.columns],
            frame.place(row),
        )
        for kind, row in about.items()
    }
    return without_asides(frame.without({*about.values(), *repeated}), context), rows


def _in_proportion(first: list[str], second: list[str]) -> bool:
    pairs = [
        (a, b)
        for one, other in zip(first, second, strict=True)
        if (a := parse_number(one)) and (b := parse_number(other))
    ]
    sums = [sum(side) for side in zip(*pairs, strict=True)]
    return len(pairs) > 1 and all(sums) and all(round(a / sums[0] - b / sums[1], 2) == 0 for a, b in pairs)


def without_asides(frame: Frame, context: Context) -> Frame:
    """The frame without captions, footnotes and rows of totals, each of which gets a note."""
    for find, what in ((caption_rows, "a caption or a note"), (_summaries, "a total or a summary")):
        if rows := sorted(find(frame, context)):
            shown = [
                f"{next(filter(None, frame.row(row)), '')[:40]} ({frame.place(row)})" for row in rows[:6]
            ]
            if len(rows) > 6:
                shown.append(f"{len(rows) - 6:,} more")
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
    for column in label_columns(frame, context.cells):
        near = {*rows[:edge], *rows[-edge:]}
        if middle.search("\n".join(column.cells[edge:-edge])):
            near.update(compress(rows, map(middle.search, column.cells)))
        found += [(row, column.cells[row]) for row in near if sieve.search(column.cells[row])]
    return sorted((row, label) for row, label in found if _leads(frame, row, label, context))


def _leads(frame: Frame, row: int, label: str, context: Context) -> bool:
    """Whether the label is the row's name, rather than a remark on a gap that has another."""
    words = context.words
    names = [c.cells[row] for c in frame.columns if is_one_of(c.heading, words.id + words.title)]
    names = [name for name in names if name and not context.cells.is_number(name)]
    return not names or names[0] == label


def _kind_of(label: str, cells: list[str], context: Context) -> str:
    words = context.words
    if is_weight_label(label, context):
        # A single letter may as well name a gap, unless its row adds up like weights.
        return "weight" if len(label) > 1 or not label.isascii() or is_whole(cells, context) else ""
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
    """A gap or a criterion may be called weight too; the first row of that name still holds the weights."""
    if not any(matching(name, [label]) for name in context.options.keep):
        return False
    same = [at for at, cell in enumerate(frame.columns[0].cells) if matching(cell, [label])]
    shared = len(same) > 1 or bool(matching(label, (column.heading for column in frame.columns)))
    return not (
        shared and same[:1] == [row] and _kind_of(label, list(filter(None, frame.row(row)[1:])), context)
    )


def _unlabelled_weights(frame: Frame, context: Context) -> dict[str, int]:
    """A first or last row that adds up like weights, and has no name or numbers quite unlike the scores."""
    reader, rows = context.cells, range(len(frame.lines))
    for row in (rows[0], rows[-1]) if len(rows) > 1 else ():
        numbers = [c for c in frame.columns if c.cells[row] and parse_number(c.cells[row]) is not None]
        labels = [cell for cell in frame.row(row) if reader.is_text(cell)]
        if not is_whole([column.cells[row] for column in numbers], context) or len(labels) > 1:
            continue
        if not labels and not frame.columns[0].cells[row]:
            context.notes.append(f"The numbers without a name at {frame.place(row)} add up like weights.")
            return {"weight": row}
        if not labels or _is_kept(frame, row, labels[0], context):
            continue
        own = [parse_number(column.cells[row]) or 0 for column in numbers]
        near = [at for at in rows[: context.rules.tables.sample_rows] if at != row]
        others = [value for c in numbers for at in near if (value := parse_number(c.cells[at])) is not None]
        unlike = (
            others
            and all(v.is_integer() for v in others)
            and ((max(own) < 1 < max(others)) or min(own) >= max(others) * 2 or max(own) > 2 * max(others))
        )
        if is_one_of(labels[0], context.words.weight_too) or (unlike and len(near) > 1):
            context.doubt(f"{labels[0]} adds up like weights and was read so; --keep makes it a gap.")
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
