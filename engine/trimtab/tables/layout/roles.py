"""What each column is for: a name, a criterion, a part of the gap's record, a total, or nothing."""

from trimtab.tables.context import Context
from trimtab.tables.layout import conditions, trackers
from trimtab.tables.layout.columns import Column, having, is_total, named
from trimtab.tables.layout.header import Frame, sample
from trimtab.tables.layout.headings import companion_of, only_of
from trimtab.tables.layout.orientation import is_whole
from trimtab.tables.layout.responses import is_timestamp, respondents
from trimtab.tables.normalize import fold, is_one_of, matching, mentions
from trimtab.tables.numbers import parse_number


def assign_roles(columns: list[Column], frame: Frame, context: Context) -> None:
    options = context.options
    if options.name_column and frame.across is None:
        named(columns, options.name_column, "--name-column", frame).role = "id"
    asked = [(name, "--weights") for name in options.weights or ()]
    asked += [(name, "--cost") for name in options.cost]
    asked += [(name, "--benefit") for name in options.benefit]
    if options.per:
        asked.append((options.per, "--per"))
    for name, flag in asked:
        named(having(columns, "open"), name, flag, frame).kept = True
    for name in options.keep:
        found = [column for column in columns if matching(name, [column.name, column.raw.heading])]
        with_weight = [column for column in found if column.weight]
        for column in with_weight or [column for column in found if not column.labels][-1:]:
            if column.weight or column.scored or column is not columns[0]:
                column.kept = True
    weighted = [column for column in columns if column.weight]
    for column in _subtotals(weighted, context):
        column.role, column.detail = "total", "of a group"
        weighted.remove(column)
    for column in having(columns, "open"):
        if column.kept or (column.weight and not _holds_the_sum(column, weighted, context)):
            column.role = "criterion"
    is_titled = context.written_by == "tracker" and trackers.settle_own_columns(columns, frame, context)
    people = respondents(frame, context) if frame.across is None and not context.written_by else []
    for column in having(columns, "open"):
        if context.written_by == "form" and column in columns[2:3] and column.name == "person":
            column.role = "person"
        elif frame.across is None and not column.scored and is_timestamp(column.raw, context):
            column.skip("a timestamp")
        elif column.raw in people:
            column.skip("who answered")
    if not is_titled and not having(columns, "title"):
        _find_names(columns, frame, context)
    scored = {fold(column.name): column for column in columns if column.scored or column.weight}
    for column in having(columns, "open"):
        _settle(column, columns, scored, frame, context)
    if not having(columns, "criterion"):
        # A sheet that nobody has scored yet, or one whose only numbers are called Score.
        empty = [
            column
            for column in having(columns, "skipped")
            if column.detail == "empty" and not column.headless
        ]
        for column in empty or [column for column in having(columns, "total") if column.scored][:1]:
            column.role, column.detail = "criterion", ""


def _subtotals(weighted: list[Column], context: Context) -> list[Column]:
    """Each group of criteria may end in its total, with the sum of their weights."""
    found, since = [], 0.0
    for column in weighted:
        own = parse_number(column.weight, context.mark) or 0
        if since and round(own - since, 6) == 0 and mentions(column.name, context.words.subtotal):
            found.append(column)
            since = 0
        else:
            since += own
    is_one_set = is_whole([column.weight for column in weighted], context)
    return [column for column in found if not column.kept] if len(found) > 1 and not is_one_set else []


def _holds_the_sum(column: Column, weighted: list[Column], context: Context) -> bool:
    """Under Total, the row of weights often has their sum."""
    if not mentions(column.name, context.words.total + context.words.summary) and not column.headless:
        return False
    others = sum(parse_number(other.weight, context.mark) or 0 for other in weighted if other is not column)
    own = parse_number(column.weight, context.mark) or 0
    as_much = round(own - others, 6) == 0 and len(weighted) > 2
    return as_much or (is_total(column, context) and (own in (1, 100) or own >= others or not own))


def _find_names(columns: list[Column], frame: Frame, context: Context) -> None:
    words = context.words
    free = [column for column in having(columns, "open") if any(column.cells) or column is columns[0]]
    if frame.across is not None:
        columns[0].role = "id"
        free = [
            column
            for column in free
            if column is not columns[0] and is_one_of(column.name, words.id + words.title)
        ]
    texts = [column for column in free if not column.numeric]
    texts = [column for column in texts if any(column.cells)] or texts
    keys = [column for column in free if is_one_of(column.name, words.id) and any(column.cells)]
    keys += [column for column in texts if is_one_of(column.name, words.numbering) and _distinct(column)]
    titles = [column for column in texts if is_one_of(column.name, words.title)]
    # In `gap, title` the first is the key; in `Epic, Story` it is a group.
    if (
        len(titles) > 1
        and not keys
        and _distinct(titles[0])
        and not mentions(titles[0].name, words.title[:2])
    ):
        is_titled_later = any(is_one_of(column.name, words.title[:2]) for column in titles[1:])
        keys = titles[:1] if is_titled_later else []
    if not having(columns, "id") and keys:
        key = next((column for column in keys if not column.numeric), keys[0])
        key.role = "id"
    texts = [column for column in texts if column.role == "open"]
    first_score = next(
        (at for at, column in enumerate(columns) if column.scored and column.role != "id" and at),
        len(columns),
    )
    known = (
        *words.aside,
        *words.rationale,
        *words.numbering,
        *(w for field in words.fields.values() for w in field),
    )

    def is_likely(column: Column) -> bool:
        """Names differ from each other and come before the scores."""
        plausible = column in titles or not (column.scored or is_one_of(column.name, known))
        return plausible and columns.index(column) < first_score and _distinct(column)

    def fit(column: Column) -> tuple[bool, ...]:
        titled = column in titles
        return (
            is_likely(column),
            titled and _distinct(column),
            titled,
            _distinct(column),
            mentions(column.name, words.title),
        )

    title = max(texts, key=fit, default=None)
    if having(columns, "id"):
        if title and (title in titles or (is_likely(title) and not context.options.name_column)):
            title.role = "title"
    elif title and (not title.scored or not _numeric_name(free, context)):
        title.role = "id"
    elif number := _numeric_name(free, context):
        number.role = "id"
    else:
        remedy = "Add a column of names, or say which it is with --name-column."
        raise frame.grid.refusal("no column names the gaps", remedy, frame.header_line)


def _numeric_name(columns: list[Column], context: Context) -> Column | None:
    words = context.words
    return next(
        (
            column
            for column in columns
            if is_one_of(column.name, words.title + words.numbering) or column.headless or column.labels
        ),
        None,
    )


def _distinct(column: Column) -> bool:
    """Whether nearly all its cells differ. One repeat is a fault to report, not a reason to pass it by."""
    cells = column.cells
    return len(set(cells) - {""}) * 4 >= len(cells) * 3


def _settle(
    column: Column, columns: list[Column], others: dict[str, Column], frame: Frame, context: Context
) -> None:
    words, cells = context.words, column.cells
    field = next((field for field, names in words.fields.items() if is_one_of(column.name, names)), "")
    # Evidence may be a criterion, but not without a weight where the others have one.
    is_text = not column.numeric or any(other.weight for other in columns)
    if condition := conditions.field_of(column, field, columns, context):
        field, is_text = condition, True
    elif field in conditions.FIELDS:
        field = ""
    if is_text and (explained := others.get(companion_of(column.name, words.rationale))):
        column.role, column.detail = "rationale", explained.name
    elif field and is_text and not any(other.detail == field for other in having(columns, "field")):
        column.role, column.detail = "field", field
    elif is_total(column, context):
        column.role = "total"
    elif (
        only_of(column.name, words.total + words.derived + words.rank)
        or is_one_of(column.name, words.weighted)
        or _ranks_by(column, context)
    ):
        column.skip("the tracker's own" if context.written_by == "tracker" else "it follows from the scores")
    elif (
        is_one_of(column.name, words.numbering + words.id)
        or is_one_of(fold(column.name).rpartition(" ")[2], words.id_endings)
        or cells == having(columns, "id")[0].cells
        or _counts_rows(column, columns)
    ):
        column.skip("numbering")
    elif (beside := companion_of(column.name, words.weighted)) and any(
        beside in (name, companion_of(name, words.score)) for name in others if name != fold(column.name)
    ):
        column.skip("a score times its weight")
    elif is_one_of(column.name, words.aside):
        column.skip("not a criterion" if column.scored else "text")
    elif all(map(context.cells.is_missing, sample(cells, context.cells))):
        column.skip("empty")
    elif not column.scored:
        column.skip("text")
    elif column.headless and frame.across is None and (hole := _overflow(column, columns)) is not None:
        letter = column.name[1:-1]
        remedy = f"Quote a cell that holds the separator, or leave the column out with --ignore {letter}."
        raise frame.refusal("this row has more cells than there are headings", remedy, hole)
    else:
        column.role = "criterion"


def _ranks_by(column: Column, context: Context) -> bool:
    """`ICE rank`, with places in it; `Market position` with scores from 1 to 5 is a criterion."""
    if not column.numeric or not companion_of(column.name, context.words.rank):
        return False
    places = sorted(parse_number(cell.partition(" ")[0]) or 0 for cell in column.cells)
    return all(place == at or (at > 1 and place == places[at - 2]) for at, place in enumerate(places, 1))


def _overflow(column: Column, columns: list[Column]) -> int | None:
    """The first row that runs past the headings, when not all do: its cells have probably slipped."""
    cells = column.cells
    if all(cells) or not all(later.headless for later in columns[columns.index(column) :]):
        return None
    return next(row for row, cell in enumerate(cells) if cell)


def _counts_rows(column: Column, columns: list[Column]) -> bool:
    """1, 2, 3 to the left of the names, when the scores are to their right."""
    names = min(columns.index(name) for name in having(columns, "id", "title"))
    if (
        columns.index(column) > names
        or not column.numeric
        or not any(later.scored for later in columns[names + 1 :])
    ):
        return False
    numbers = [parse_number(cell.rstrip(".)")) or 0 for cell in column.cells if cell]
    return column.headless or numbers == sorted(set(numbers))
