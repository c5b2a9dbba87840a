"""A tracker's export: which issues are closed, and which of its many columns score or size them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from trimtab.ranking.scales import starting_criteria
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, columns_of, having
from trimtab.tables.layout.header import Frame, RawColumn, sample
from trimtab.tables.layout.responses import is_timestamp
from trimtab.tables.normalize import fold, folded, is_one_of, mentions, stem
from trimtab.tables.numbers import parse_number
from trimtab.words import count, listing

_CUSTOM = re.compile(r"custom field \((.+)\)", re.IGNORECASE)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LEVEL = re.compile(r"title \d", re.IGNORECASE)
_KEY = re.compile(r"[A-Z][A-Z\d_]{1,20}-\d{1,9}")
_GROUPING = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)")
_SPAN = re.compile(r"(?:(\d{1,6})w ?)?(?:(\d{1,6})d ?)?(?:(\d{1,6})h ?)?(?:(\d{1,6})m)?")
_HOUR, _MINUTES = 3600, 60


@lru_cache(maxsize=4096)
def _spaced(heading: str) -> str:
    return _CAMEL.sub(" ", heading)


def _headed(frame: Frame, words: Sequence[str]) -> list[RawColumn]:
    """The columns with one of these headings, in the order of the words."""
    stems = [stem(_spaced(column.heading)) for column in frame.columns]
    return [
        c for word in map(stem, words) for c, own in zip(frame.columns, stems, strict=True) if own == word
    ]


def heads_export(row: list[str], context: Context) -> bool:
    """Whether a row has a tracker's or a form's own headings. Their many empty columns hide it otherwise."""
    tables, cells = context.rules.tables, set(map(str.casefold, row))
    if not cells.isdisjoint(tables.trackers.title):
        return len(cells.intersection(tables.trackers.signs)) > 2
    return row[0].casefold() in tables.forms.timestamp and len(cells) > 3


def as_tracker(frame: Frame, context: Context) -> Frame:
    """A tracker's export under plain headings, with a column that says why an issue is closed."""
    words = context.rules.tables.trackers
    if context.options.criteria_in == "rows" or not _is_tracker(frame, context):
        _note_finished(frame, context)
        return frame
    context.written_by = "tracker"
    timed = _headed(frame, words.seconds) if _headed(frame, words.counts_seconds) else []
    sized = _headed(frame, words.estimates)
    columns = [
        _in_hours(column, context, is_seconds=column in timed) if column in sized else column
        for column in _with_needs(frame, context)
    ]
    if not _headed(frame, words.status + words.closing) and not _headed(frame, words.title):
        context.doubt(
            "No known heading says which issues are closed; tables.trackers in the rules takes yours."
        )
    reasons, headings = _why_closed(frame, context), context.words.fields.get("closed", ())
    if any(reasons) and headings and not _headed(frame, headings):
        columns.append(RawColumn(headings[0], reasons))
        context.notes.append(
            f"{count(sum(map(bool, reasons)), 'issue is', 'issues are')} closed "
            f"({listing(sorted(set(reasons) - {''}), most=5)}); --keep ID ranks one after all."
        )
    return replace(frame, columns=columns)


def _with_needs(frame: Frame, context: Context) -> list[RawColumn]:
    """Jira gives each issue that blocks another a column of its own."""
    headings = context.words.fields.get("needs", ())
    links = [c for c in frame.columns if fold(c.heading) in folded(context.rules.tables.trackers.blocked_by)]
    if not links or not headings or _headed(frame, headings):
        return frame.columns
    needs = [", ".join(filter(None, row)) for row in zip(*(column.cells for column in links), strict=True)]
    return [*(column for column in frame.columns if column not in links), RawColumn(headings[0], needs)]


def plainly_headed(frame: Frame) -> Frame:
    """`Custom field (Impact)` is Impact, and the levels of a tree, `Title 1` and `Title 2`, are one title."""
    columns = [
        replace(c, heading=found[1]) if (found := _CUSTOM.fullmatch(c.heading)) else c for c in frame.columns
    ]
    levels = [column for column in columns if _LEVEL.fullmatch(column.heading)]
    if len(levels) > 1 and all(
        sum(map(bool, row)) < 2 for row in zip(*(c.cells for c in levels), strict=True)
    ):
        titles = [next(filter(None, row), "") for row in zip(*(c.cells for c in levels), strict=True)]
        columns = [RawColumn("Title", titles), *(c for c in columns if not _LEVEL.fullmatch(c.heading))]
    return replace(frame, columns=columns)


def _is_tracker(frame: Frame, context: Context) -> bool:
    words = context.rules.tables.trackers
    signs, statuses = _headed(frame, words.signs), _headed(frame, words.status)
    if not _headed(frame, words.title):
        is_named = _headed(frame, context.words.title + words.id)
        has_signs = len(signs) + len(_headed(frame, words.estimates)[:1]) > 1
        return bool(statuses and is_named and has_signs) or _has_keys_and_times(frame, context)
    states = {cell for column in statuses for cell in sample(column.cells, context.cells)}
    if any(is_one_of(state, words.closed + words.open) for state in states):
        return bool(signs or _headed(frame, words.id + words.estimates))
    if states and all(is_one_of(state, ("complete", *context.marks.incomplete)) for state in states):
        # The method's own records, which are ready to score if they have nothing but a gap's fields.
        fields = [word for names in context.words.fields.values() for word in names]
        known = _headed(frame, (*fields, *words.id, *words.title))
        if all(column in known for column in frame.columns if any(column.cells)):
            return True
    others = _headed(frame, words.title + words.id + words.description + words.signs)
    is_bare = all(column in others for column in frame.columns if any(column.cells))
    return len(signs) + len(statuses[:1]) > 1 or (bool(signs) and is_bare)


def _has_keys_and_times(frame: Frame, context: Context) -> bool:
    return sum(is_timestamp(column, context) for column in frame.columns) > 1 and any(
        all(map(_KEY.fullmatch, column.cells)) for column in frame.columns
    )


def _note_finished(frame: Frame, context: Context) -> None:
    """A table that people wrote is ranked whole, since it may be a record of past work."""
    words = context.rules.tables.trackers
    for column in _headed(frame, words.status)[:1]:
        if states := sorted(state for state in set(column.cells) if is_one_of(state, words.closed)):
            context.notes.append(
                f"Rows whose {column.heading} is {listing(states, last='or', most=3)} were ranked too; "
                "--ignore NAME leaves one out."
            )


def _in_hours(column: RawColumn, context: Context, *, is_seconds: bool) -> RawColumn:
    """Seconds, `10:30` and `1d 4h`. A time of 0 is a tracker's way to say that nobody has estimated it."""
    units = context.marks.hours

    def in_hours(cell: str) -> str:
        if is_seconds and (seconds := parse_number(_GROUPING.sub("", cell))) is not None:
            hours = seconds / _HOUR
        elif clock := _CLOCK.fullmatch(cell):
            hours = int(clock[1]) + int(clock[2]) / _MINUTES
        elif (span := _SPAN.fullmatch(cell)) and (" " in cell or (is_seconds and cell)):
            lengths = units["w"], units["d"], 1, 1 / _MINUTES
            hours = sum(int(part or 0) * length for part, length in zip(span.groups(), lengths, strict=True))
        else:
            return cell
        return f"{hours:.10g}h" if hours else ""

    written = {cell: in_hours(cell) for cell in set(column.cells)}
    return replace(column, cells=[written[cell] for cell in column.cells])


def _why_closed(frame: Frame, context: Context) -> list[str]:
    words = context.rules.tables.trackers
    statuses, marks = _headed(frame, words.status), _headed(frame, words.closing)
    names = _headed(frame, words.id + words.title)
    kept = {name.casefold() for name in context.options.keep}

    def reason(row: int) -> str:
        if kept and any(column.cells[row].casefold() in kept for column in names):
            return ""
        states = [column.cells[row] for column in statuses]
        if closed := next((state for state in states if is_one_of(state, words.closed)), ""):
            return closed
        # An issue that was opened again may keep the date on which it was closed.
        if states and is_one_of(states[0], words.open):
            return ""
        for column in marks:
            cell = column.cells[row]
            if not context.cells.is_missing(cell) and not is_one_of(cell, context.marks.no + words.open):
                return stem(_spaced(column.heading)).split()[0].capitalize()
        return ""

    return list(map(reason, range(len(frame.lines))))


def settle_own_columns(columns: list[Column], frame: Frame, context: Context) -> bool:
    """Give the tracker's own columns their roles, and say whether one has the titles.

    One with a weight or a flag is already a criterion.
    """
    words = context.rules.tables.trackers

    def first(headings: Sequence[str]) -> Column | None:
        free = [column for column in having(columns, "open") if any(column.cells)]
        return next((c for raw in _headed(frame, headings) for c in free if c.raw is raw), None)

    if not having(columns, "id") and (key := first(words.id)):
        key.role = "id"
    if title := first(words.title + context.words.title):
        title.role = "title" if having(columns, "id") else "id"
    if body := first(words.description):
        body.role, body.detail = "field", "description"
    estimates = words.estimates + (words.efforts if _headed(frame, words.estimates_effort) else ())
    for column in having(columns, "open"):
        if column.scored and is_one_of(_spaced(column.name), estimates):
            column.role = "amount"
    return title is not None


def without_counts(columns: list[Column], context: Context) -> None:
    """Of the columns that would be criteria, keep those that people have scored."""
    words = context.rules.tables.trackers
    top = max(high for _, high in (*context.rules.board.inferred_scales, context.rules.board.scale))
    unasked = [column for column in having(columns, "criterion") if not (column.kept or column.weight)]
    for column in unasked:
        name = _spaced(column.name)
        if column.cost is not None or mentions(name, context.words.common_criteria):
            continue
        cells = sample(column.cells, context.cells)
        is_flag = not column.numeric and any(is_one_of(cell, context.marks.no) for cell in cells)
        if not column.scored:
            column.skip("empty")
        elif is_one_of(name, words.signs + words.closing + words.status) or mentions(name, words.counts):
            column.skip("the tracker's own")
        elif is_flag or any(abs(parse_number(cell) or 0) > top for cell in cells):
            column.skip("not like a score")
    left = having(columns, "criterion")
    if all(column in unasked and mentions(column.name, context.words.sizes) for column in left):
        for column in left:
            column.role = "amount"


def ready_to_score(frame: Frame, columns: list[Column], context: Context) -> Frame:
    """An export without scores gets the empty columns of a new board."""
    if having(columns, "criterion"):
        return frame
    criteria = starting_criteria(context.rules)
    blank = [RawColumn(criterion.name, [""] * len(frame.lines)) for criterion in criteria]
    for column, criterion in zip(
        columns_of(replace(frame, columns=blank), {}, context), criteria, strict=True
    ):
        column.role, column.cost, column.scale = "criterion", criterion.cost, criterion.scale
        column.weight, column.weight_source = f"{criterion.weight:.15f}", "the rules for a new board"
        columns.append(column)
    return replace(frame, columns=[*frame.columns, *blank])
