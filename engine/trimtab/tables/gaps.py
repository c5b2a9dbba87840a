"""From the columns, once their roles are known, to gaps and the problems in their cells."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import msgspec

from trimtab.gap_fields import COLUMN_FIELDS, GapField
from trimtab.ranking.board import Gap, Method
from trimtab.ranking.gates import score_fault
from trimtab.tables.context import Context
from trimtab.tables.layout import conditions
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import Frame, spans
from trimtab.tables.normalize import fold, is_one_of
from trimtab.tables.result import CellProblem
from trimtab.tables.scores import Scores, read_scores
from trimtab.words import listing

_FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Gap)}


def without_nameless(frame: Frame, columns: list[Column], context: Context) -> Frame:
    """A row with neither a name nor a score, such as one of units, is skipped. One with scores is refused."""
    names = [column.cells for column in having(columns, "id", "title")]
    nameless = [row for row, cell in enumerate(names[0]) if not cell and not names[-1][row]]
    for row in nameless:
        cells = [column.cells[row] for column in having(columns, "criterion", "size")]
        scores = [context.cells.read(text) for text in cells if context.cells.is_score(text)]
        # Ranges alone, such as 1-5 under each heading, tell the scales.
        if any(cell and not cell.upper for cell in scores):
            remedy = "Give it one (weight, if it holds the weights), or choose the names with --name-column."
            raise frame.refusal("these scores have no name", remedy, row, having(columns, "id")[0].raw)
    if nameless:
        places = listing([frame.place(row) for row in nameless[:6]], most=4)
        context.notes.append(f"Skipped {places}: no name and no score.")
    frame = frame.without(set(nameless))
    for column, raw in zip(columns, frame.columns, strict=True):
        column.raw = raw
    return frame


def read_columns(columns: list[Column], context: Context) -> dict[Column, Scores]:
    scored = having(columns, "criterion", "size")
    _share_words(scored, context)
    found = {column: read_scores(column.cells, column.name, context, column.words) for column in scored}
    legends: dict[str, list[str]] = {}
    for column, scores in found.items():
        if scores.legend:
            legends.setdefault(scores.legend, []).append(column.name)
        elif column.percent and max(scores.values.values(), default=0) > _highest_usual(context):
            # Beside 80, a 1 is not plainly 1% or 100%.
            scores.faults.update(
                {t: "may be a share or a percentage" for t, v in scores.values.items() if v <= 1}
            )
            scores.values = {text: value / 100 for text, value in scores.values.items() if value > 1}
            scores.ranges = {text: (low / 100, high / 100) for text, (low, high) in scores.ranges.items()}
            context.notes.append(f"{column.name} was read as percentages.")
    if ranged := {column.name: min(scores.ranges) for column, scores in found.items() if scores.ranges}:
        where, example = listing(list(ranged), most=6), next(iter(ranged.values()))
        context.notes.append(f"In {where}, a range such as {example} counts by its middle.")
    context.notes += [f"In {listing(names, most=6)}, {legend}." for legend, names in legends.items()]
    return found


def _highest_usual(context: Context) -> float:
    return max(high for _, high in (*context.rules.board.inferred_scales, context.rules.board.scale))


def _share_words(columns: list[Column], context: Context) -> None:
    """One set of words for the whole table, if one fits: beside a column with H, an L is not large."""
    worded = [column for column in columns if column.scored and not column.numeric and not column.words]
    texts = {text for column in worded for text in column.cells if not context.cells.is_missing(text)}
    used = {cell.word for cell in map(context.cells.read, texts) if cell}
    fitting = [scale for scale in context.rules.tables.score_words.values() if used <= set(map(fold, scale))]
    if fitting and (len(fitting) == 1 or any(len(word) > 1 for word in used)):
        for column in worded:
            column.words = fitting[0]


def build_gaps(
    frame: Frame, columns: list[Column], scores: dict[Column, Scores], method: Method, context: Context
) -> tuple[Gap, ...]:
    ids, titles = _names(frame, columns)
    names = [column.name for column in scores]
    numbers = [list(map(found.values.get, column.cells)) for column, found in scores.items()]
    cells: list[dict[str, Any]] = list(map(dict, map(zip, repeat(names), zip(*numbers, strict=True))))
    fields = _fields(frame, columns, scores, context)
    closed = fields.get("closed", [""] * len(ids))
    problems = []
    for order, ((column, found), values) in enumerate(zip(scores.items(), numbers, strict=True)):
        is_size = column.role == "size"
        lowest = min(found.values.values(), default=1)
        if None not in values and not score_fault(lowest, is_size=is_size, method=method):
            continue
        for row, value in enumerate(values):
            if value is None:
                del cells[row][column.name]
            fault = score_fault(value, is_size=is_size, method=method)
            if fault and not ((closed[row] or column.budgeted) and column.cells[row] not in found.faults):
                problems.append((row, order, _problem(frame, row, column, ids[row], found, fault)))
    context.problems += [
        problem for *_, problem in sorted(problems, key=lambda problem: (problem[2].line, *problem[:2]))
    ]
    if not fields:
        return tuple(Gap(key, title, scores=row) for key, title, row in zip(ids, titles, cells, strict=True))
    records = (dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True))
    return tuple(
        Gap(key, title, scores=row, **record)
        for key, title, row, record in zip(ids, titles, cells, records, strict=True)
    )


def _problem(
    frame: Frame, row: int, column: Column, gap: str, found: Scores, fault: tuple[str, str]
) -> CellProblem:
    text = column.cells[row]
    if text in found.faults:
        cause = f"the {column.name} of {gap} is {text[:60]}, which {found.faults[text]}"
        remedy = f"Correct the cell, or leave out the {frame.noun} or the gap with --ignore NAME."
        if not any(map(str.isdigit, text)):
            remedy += " To score in words, give them numbers under tables.score_words in the rules."
    elif text in found.values:
        cause, remedy = f"for the {column.name} of {gap}, {fault[0]}", fault[1]
    else:
        cause, remedy = (f"{gap} has no {column.name}", "Score it, or leave the gap out with --ignore NAME.")
    line, place = frame.line(row, column.raw), frame.place(row, column.raw)
    return CellProblem(
        gap=gap, criterion=column.name, text=text, line=line, place=place, cause=cause, remedy=remedy
    )


def _names(frame: Frame, columns: list[Column]) -> tuple[Sequence[str], Sequence[str]]:
    key = having(columns, "id")[0].raw
    titles = next((column.cells for column in having(columns, "title")), key.cells)
    ids = [cell or title for cell, title in zip(key.cells, titles, strict=True)]
    check_names_differ(frame, ids, "gap")
    return ids, titles


def check_names_differ(frame: Frame, names: Sequence[str], what: str) -> None:
    if len(set(names)) == len(names):
        return
    first: dict[str, int] = {}
    again = next(row for row, name in enumerate(names) if first.setdefault(name, row) != row)
    lines = [frame.lines[row] for row, name in enumerate(names) if name == names[again]]
    where = f"is on {spans(frame.grid, lines)}" if frame.across is None else "heads more than one column"
    remedy = f"Give each {what} a name of its own, or choose other names with --name-column."
    raise frame.refusal(f"{names[again][:80]} {where}", remedy, again)


def _fields(
    frame: Frame, columns: list[Column], scores: dict[Column, Scores], context: Context
) -> dict[str, Sequence[Any]]:
    """The gaps' other fields, by their name in `Gap`."""
    fields: dict[str, Sequence[Any]] = {}
    for column in having(columns, "field"):
        field = COLUMN_FIELDS[column.detail]
        fields[field.name] = _values(field, column, frame, context)
        if field.name in conditions.FIELDS:
            fields[field.name] = conditions.checked(field.name, column, fields[field.name], columns, context)
    if ranged := [(column, found.ranges) for column, found in scores.items() if found.ranges]:
        fields["ranges"] = [
            {column.name: ends[column.cells[row]] for column, ends in ranged if column.cells[row] in ends}
            for row in range(len(frame.lines))
        ]
    reasons = [
        (column.name, list(map(found.remarks.get, column.cells)))
        for column, found in scores.items()
        if found.remarks
    ]
    names = {column.name for column in scores}
    reasons += [
        (column.detail, list(column.cells))
        for column in having(columns, "rationale")
        if column.detail in names
    ]
    if reasons:
        rows = range(len(frame.lines))
        fields["rationales"] = [{name: texts[row] for name, texts in reasons if texts[row]} for row in rows]
    return fields


def _values(field: GapField, column: Column, frame: Frame, context: Context) -> Sequence[Any]:
    cells = column.cells
    match field.kind:
        case "text":
            return cells
        case "flag":
            words = getattr(context.marks, field.name)
            marked = {cell for cell in set(cells) if cell and is_one_of(cell, words)}
            return [cell in marked for cell in cells]
        case "list":
            return [field.value(cell, ";" if ";" in cell else ",") for cell in cells]
        case "records":
            return [_records(field, column, frame, row) for row in range(len(cells))]


def _records(field: GapField, column: Column, frame: Frame, row: int) -> object:
    try:
        return msgspec.json.decode(column.cells[row] or "[]", type=_FIELD_TYPES[field.name])
    except (ValueError, RecursionError, msgspec.MsgspecError) as failure:
        remedy = "Export the board again, or leave the column out with --ignore."
        raise frame.refusal(
            f"these are not {field.name} as an export writes them ({failure})", remedy, row, column.raw
        ) from None
