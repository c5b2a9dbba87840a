"""Whether a table has its criteria as columns or as rows, and turning it when they are rows."""

import re

import msgspec

from trimtab.tables.context import Context
from trimtab.tables.layout.header import Frame, RawColumn, label_columns, sample
from trimtab.tables.layout.headings import (
    companion_of,
    direction_of,
    is_weight_label,
    only_of,
    parse_heading,
    scale_of,
)
from trimtab.tables.normalize import fold, is_one_of, mentions, stem
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import Orientation
from trimtab.words import listing


def oriented(frame: Frame, context: Context) -> Frame:
    """The frame with a column for each criterion."""
    frame = widened(frame, context)
    if not frame.columns or (context.options.criteria_in or _guess(frame, context)) == "columns":
        return frame
    return _turned(frame, context)


def is_whole(cells: list[str], context: Context) -> bool:
    """Whether these numbers add up to 1 or to 100, as weights do."""
    values = [parse_number(cell, context.mark) for cell in cells if cell]
    total = sum(filter(None, values))
    tolerance = context.rules.scoring.weight_tolerance
    return (
        len(values) > 1
        and None not in values
        and any(round(abs(total / whole - 1), 12) <= tolerance for whole in (1, 100))
    )


def _labels(frame: Frame, context: Context) -> RawColumn:
    """The column that names the rows."""
    if asked := context.options.name_column:
        return frame.named(asked, "--name-column")
    most = len(sample(max(frame.columns[:3], key=_filled).cells, context.cells))
    texts = [
        column
        for column in frame.columns
        if not context.cells.holds_scores(sample(column.cells, context.cells))
    ]

    def fit(column: RawColumn) -> tuple[bool, bool]:
        names = sample(column.cells, context.cells)
        distinct = len(set(names)) * 2 > most
        return distinct and _heads_criteria(column.heading, context), len(set(names)) == len(
            names
        ) and distinct

    return max(texts or frame.columns, key=fit)


def _heads_criteria(heading: str, context: Context) -> bool:
    return mentions(heading, context.words.criteria) and not mentions(heading, context.words.not_criteria)


def _filled(column: RawColumn) -> int:
    return len(column.cells) - column.cells.count("")


def _guess(frame: Frame, context: Context) -> Orientation:
    words, reader = context.words, context.cells
    labels = _labels(frame, context)
    names = sample(labels.cells, reader)
    scored = [c for c in frame.columns if c is not labels and reader.holds_scores(sample(c.cells, reader))]
    headings = [column.heading for column in scored]
    edges = [
        cell for column in label_columns(frame, reader) for cell in (*column.cells[:5], *column.cells[-5:])
    ]

    def weighted(texts: list[str]) -> bool:
        return sum(bool(parse_heading(text, context).weight) for text in texts) > max(1, len(texts) / 2)

    if any(is_weight_label(cell, context) for cell in edges if cell) and not is_one_of(
        labels.heading, words.criteria
    ):
        return "columns"
    if weighted(headings):
        return "columns"
    if only_of(labels.heading, words.weight_too + words.title + words.score, words.criteria):
        if not any(is_weight_label(name, context) for name in names) or _weights_in(scored, context):
            return "rows"
        return "columns"
    if weighted(names) and is_whole([parse_heading(name, context).weight for name in names], context):
        return "rows"
    usual_across = sum(is_one_of(heading, words.common_criteria) for heading in headings)
    usual_down = sum(is_one_of(name, words.common_criteria) for name in names)
    if weights := _weights_in(scored, context):
        cells = [
            cell
            for name, cell in zip(labels.cells, weights.cells, strict=True)
            if cell and not only_of(name, words.summary)
        ]
        shares = all(0 <= (parse_number(cell) or 0) < 1 and reader.is_number(cell) for cell in cells)
        if is_whole(cells, context) or shares or usual_down > usual_across:
            return "rows"
        if not usual_across:
            cause = (
                f"{weights.heading} may hold the weights of criteria that are rows, or be a criterion itself"
            )
            remedy = "Say which with --criteria-in rows or --criteria-in columns."
            raise frame.grid.refusal(cause, remedy, frame.header_line, weights.heading)
        context.doubt(
            f"{weights.heading} was read as a criterion; if it holds weights, use --criteria-in rows."
        )
        return "columns"
    if usual_down > max(usual_across, 1) and not usual_across and usual_down * 2 >= len(names):
        context.doubt(
            "The rows are named like criteria and were read so; --criteria-in columns says otherwise."
        )
        return "rows"
    if mentions(labels.heading, words.id + words.title) and not _numbered(headings, context):
        return "columns"
    if not usual_across and (
        usual_down or _heads_criteria(labels.heading, context) or _numbered(headings, context)
    ):
        context.doubt(
            "The columns are named like gaps and were read so; --criteria-in columns says otherwise."
        )
        return "rows"
    if not usual_across and len(scored) > 1:
        context.doubt(
            "Nothing says which way the table runs; if its criteria are rows, use --criteria-in rows."
        )
    return "columns"


def _weights_in(scored: list[RawColumn], context: Context) -> RawColumn | None:
    return next((column for column in scored if is_weight_label(column.heading, context)), None)


def _numbered(headings: list[str], context: Context) -> bool:
    """`Option A`, `Option B`; `gap_001`, `gap_002`."""
    firsts = [re.split(r"[ \d]", fold(heading))[0] for heading in headings]
    return len(firsts) > 1 and len(set(firsts)) == 1 and is_one_of(firsts[0], context.words.title)


def _turned(frame: Frame, context: Context) -> Frame:
    labels, words = _labels(frame, context), context.words
    others = [column for column in frame.columns if column is not labels]
    weighed = {companion_of(column.heading, words.weighted) for column in others} - {""}
    unweighed = [column.heading for column in others if not companion_of(column.heading, words.weighted)]
    plain = {
        text for heading in unweighed for text in (fold(heading), companion_of(heading, words.score)) if text
    }
    weights_named = any(is_weight_label(column.heading, context) for column in others)
    kept: list[RawColumn] = []
    names, skipped = [], []
    for column in others:
        name = column.heading
        if companion_of(name, words.score) in weighed and not companion_of(name, words.weighted):
            name = _without_suffix(name, words.score)
        elif not weights_named and not kept and is_one_of(name, words.weight_too):
            context.doubt(f"The column {name} was read as the weights.")
            name = words.weight[0] if words.weight else name
        if name in context.options.keep or _is_gap_or_about_criteria(column, name, plain, context):
            kept.append(column)
            names.append("" if column.headless else name)
        elif any(column.cells):
            skipped.append(column.heading)
    if skipped:
        context.notes.append(
            f"Skipped the column{'s' if len(skipped) > 1 else ''} {listing(skipped, most=8)}: not gaps."
        )
    if not kept:
        raise frame.grid.refusal("no column holds scores", "Add a column for each gap.", frame.header_line)
    # A row of totals may have its label in the column of categories.
    beside = frame.columns[0].cells
    headings = [
        name or (beside[row] if only_of(beside[row], words.summary) else "")
        for row, name in enumerate(labels.cells)
    ]
    rows = zip(headings, frame.lines, zip(*(column.cells for column in kept), strict=True), strict=True)
    columns = [
        RawColumn(" ".join(name.split()) or f"({line})", cells, not name, line) for name, line, cells in rows
    ]
    corner = RawColumn(words.title[0] if words.title else "", names, line=frame.header_line)
    return msgspec.structs.replace(
        frame,
        columns=[corner, *columns],
        lines=[frame.header_line] * len(kept),
        across=[column.heading for column in kept],
    )


def _without_suffix(heading: str, suffixes: tuple[str, ...]) -> str:
    kept = [word for word in heading.split() if not is_one_of(word, suffixes)]
    return " ".join(kept) or heading


def _is_gap_or_about_criteria(column: RawColumn, name: str, plain: set[str], context: Context) -> bool:
    words, reader = context.words, context.cells
    cells = sample(column.cells, reader)
    if is_weight_label(name, context) or is_one_of(name, words.fields.get("description", ())):
        return True
    if cells and all(direction_of(cell, context) is not None or scale_of(cell) for cell in cells):
        return is_one_of(name, words.direction + words.scale)
    if only_of(name, words.total + words.summary + words.derived + words.rank, words.summary + words.rank):
        return False
    if is_one_of(name, words.numbering + words.id + words.aside + words.weighted + words.derived):
        return False
    if companion_of(name, words.weighted) in plain:
        return False
    # An empty column is a gap that nobody has scored yet.
    return reader.holds_scores(cells) or not any(map(reader.is_text, cells))


def widened(frame: Frame, context: Context) -> Frame:
    """A table with a row for each score (gap, criterion, score) as one with a row for each gap."""
    words = context.words
    criteria = next((c for c in frame.columns if is_one_of(c.heading, words.criteria)), None)
    scores = next((c for c in frame.columns if is_one_of(c.heading, (*words.score, "value"))), None)
    names = next((c for c in frame.columns if is_one_of(c.heading, words.id + words.title)), None)
    if not criteria or not scores or not names or len(set(criteria.cells)) * 2 > len(criteria.cells):
        return frame
    weights = _weights_in(frame.columns, context)
    gaps = dict(zip(reversed(names.cells), reversed(frame.lines), strict=True))
    order = list(dict.fromkeys(names.cells))
    spelled = {fold(criterion): criterion for criterion in reversed(criteria.cells)}
    if len(order) * len(spelled) > context.rules.tables.limits.cells:
        return frame
    found: dict[str, dict[str, str]] = {}
    weight_of: dict[str, str] = {}
    for row, (gap, criterion, score) in enumerate(
        zip(names.cells, criteria.cells, scores.cells, strict=True)
    ):
        criterion = spelled[fold(criterion)]
        if gap in found.setdefault(criterion, {}):
            raise frame.refusal(f"{gap} has a second score for {criterion}", "Keep one of them.", row)
        found[criterion][gap] = score
        if weights and weights.cells[row] not in ("", weight_of.setdefault(criterion, weights.cells[row])):
            raise frame.refusal(
                f"{criterion} has a second weight", "Give it the same in every row.", row, weights
            )
    unused = [
        c.heading for c in frame.columns if not any(c is used for used in (criteria, scores, names, weights))
    ]
    context.notes.append(
        "Each row was read as one score." + (f" Skipped {listing(unused, most=8)}." if unused else "")
    )
    columns = [RawColumn(names.heading, [*([stem(weights.heading)] if weights else []), *order])]
    for criterion, cells in found.items():
        above = [weight_of[criterion]] if weights else []
        columns.append(RawColumn(criterion, [*above, *(cells.get(gap, "") for gap in order)]))
    lines = ([frame.lines[0]] if weights else []) + [gaps[gap] for gap in order]
    return msgspec.structs.replace(frame, columns=columns, lines=lines)
