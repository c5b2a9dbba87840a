"""What each column is for: a name, a criterion, a part of the gap's record, a total, or nothing."""

from trimtab.tables.context import Context
from trimtab.tables.layout.columns import ColumnInfo, having, is_total, named
from trimtab.tables.layout.header import Frame, sample
from trimtab.tables.layout.headings import companion_of, only_of
from trimtab.tables.normalize import fold, is_one_of, matching, mentions
from trimtab.tables.numbers import parse_number


def assign_roles(column_infos: list[ColumnInfo], frame: Frame, context: Context) -> None:
    options = context.options
    if options.name_column and frame.across is None:
        named(column_infos, options.name_column, "--name-column", frame).role = "id"
    asked = [(name, "--weights") for name in options.weights or ()] + [
        (name, "--cost") for name in options.cost
    ]
    for name, flag in [*asked, *([(options.per, "--per")] if options.per else [])]:
        named(having(column_infos, "open"), name, flag, frame).kept = True
    for name in options.keep:
        found = [
            column_info
            for column_info in column_infos
            if matching(name, [column_info.name, column_info.column.heading])
        ]
        for column_info in [column_info for column_info in found if column_info.weight] or [
            column_info for column_info in found if not column_info.labels
        ][-1:]:
            column_info.kept = (
                column_info.kept
                or bool(column_info.weight)
                or column_info.scored
                or column_info is not column_infos[0]
            )
    weighted = [column_info for column_info in column_infos if column_info.weight]
    for column_info in having(column_infos, "open"):
        if column_info.kept or (column_info.weight and not _holds_the_sum(column_info, weighted, context)):
            column_info.role = "criterion"
    _find_names(column_infos, frame, context)
    scored = {
        fold(column_info.name): column_info
        for column_info in column_infos
        if column_info.scored or column_info.weight
    }
    for column_info in having(column_infos, "open"):
        _settle(column_info, column_infos, scored, frame, context)
    if not having(column_infos, "criterion"):
        # A sheet that nobody has scored yet, or one whose only numbers are called Score.
        empty = [
            column_info
            for column_info in having(column_infos, "skipped")
            if column_info.detail == "empty" and not column_info.column.headless
        ]
        for column_info in (
            empty or [column_info for column_info in having(column_infos, "total") if column_info.scored][:1]
        ):
            column_info.role, column_info.detail = "criterion", ""


def _holds_the_sum(column_info: ColumnInfo, weighted: list[ColumnInfo], context: Context) -> bool:
    """Under Total, the row of weights often has their sum."""
    if (
        not mentions(column_info.name, context.words.total + context.words.summary)
        and not column_info.column.headless
    ):
        return False
    others = sum(
        parse_number(other.weight, context.mark) or 0 for other in weighted if other is not column_info
    )
    own = parse_number(column_info.weight, context.mark) or 0
    as_much = round(own - others, 6) == 0 and len(weighted) > 2
    return as_much or (is_total(column_info, context) and (own in (1, 100) or own >= others or not own))


def _find_names(column_infos: list[ColumnInfo], frame: Frame, context: Context) -> None:
    words = context.words
    free = [
        column_info
        for column_info in having(column_infos, "open")
        if any(column_info.column.cells) or column_info is column_infos[0]
    ]
    if frame.across is not None:
        column_infos[0].role = "id"
        free = [
            column_info
            for column_info in free
            if column_info is not column_infos[0] and is_one_of(column_info.name, words.id + words.title)
        ]
    texts = [column_info for column_info in free if not column_info.numeric]
    texts = [column_info for column_info in texts if any(column_info.column.cells)] or texts
    keys = [
        column_info
        for column_info in free
        if is_one_of(column_info.name, words.id) and any(column_info.column.cells)
    ]
    keys += [
        column_info
        for column_info in texts
        if is_one_of(column_info.name, words.numbering) and _distinct(column_info)
    ]
    titles = [column_info for column_info in texts if is_one_of(column_info.name, words.title)]
    # In `gap, title` the first is the key; in `Epic, Story` it is a group.
    if (
        len(titles) > 1
        and not keys
        and _distinct(titles[0])
        and not mentions(titles[0].name, words.title[:2])
    ):
        keys = (
            titles[:1]
            if any(is_one_of(column_info.name, words.title[:2]) for column_info in titles[1:])
            else []
        )
    if not having(column_infos, "id") and keys:
        key = next((column_info for column_info in keys if not column_info.numeric), keys[0])
        key.role = "id"
    texts = [column_info for column_info in texts if column_info.role == "open"]
    first_score = next(
        (
            at
            for at, column_info in enumerate(column_infos)
            if column_info.scored and column_info.role != "id" and at
        ),
        len(column_infos),
    )
    known = (
        *words.aside,
        *words.rationale,
        *words.numbering,
        *(w for field in words.fields.values() for w in field),
    )

    def is_likely(column_info: ColumnInfo) -> bool:
        """Names differ from each other and come before the scores."""
        plausible = column_info in titles or not (column_info.scored or is_one_of(column_info.name, known))
        return plausible and column_infos.index(column_info) < first_score and _distinct(column_info)

    def fit(column_info: ColumnInfo) -> tuple[bool, ...]:
        titled = column_info in titles
        return (
            is_likely(column_info),
            titled and _distinct(column_info),
            titled,
            _distinct(column_info),
            mentions(column_info.name, words.title),
        )

    title = max(texts, key=fit, default=None)
    if having(column_infos, "id"):
        if title and (title in titles or (is_likely(title) and not context.options.name_column)):
            title.role = "title"
    elif title and (not title.scored or not _numeric_name(free, context)):
        title.role = "id"
    elif number := _numeric_name(free, context):
        number.role = "id"
    else:
        remedy = "Add a column of names, or say which it is with --name-column."
        raise frame.grid.refusal("no column names the gaps", remedy, frame.header_line)


def _numeric_name(column_infos: list[ColumnInfo], context: Context) -> ColumnInfo | None:
    words = context.words
    return next(
        (
            s
            for s in column_infos
            if is_one_of(s.name, words.title + words.numbering) or s.column.headless or s.labels
        ),
        None,
    )


def _distinct(column_info: ColumnInfo) -> bool:
    """Whether nearly all its cells differ. One repeat is a fault to report, not a reason to pass it by."""
    cells = column_info.column.cells
    return len(set(cells) - {""}) * 4 >= len(cells) * 3


def _settle(
    column_info: ColumnInfo,
    column_infos: list[ColumnInfo],
    others: dict[str, ColumnInfo],
    frame: Frame,
    context: Context,
) -> None:
    words, cells = context.words, column_info.column.cells
    field = next((field for field, names in words.fields.items() if is_one_of(column_info.name, names)), "")
    # Evidence may be a criterion, but not without a weight where the others have one.
    is_text = not column_info.numeric or any(other.weight for other in column_infos)
    if is_text and (explained := others.get(companion_of(column_info.name, words.rationale))):
        column_info.role, column_info.detail = "rationale", explained.name
    elif field and is_text and not any(s.role == "field" and s.detail == field for s in column_infos):
        column_info.role, column_info.detail = "field", field
    elif is_total(column_info, context):
        column_info.role = "total"
    elif (
        only_of(column_info.name, words.total + words.derived + words.rank)
        or is_one_of(column_info.name, words.weighted)
        or _ranks_by(column_info, context)
    ):
        column_info.skip("it follows from the scores")
    elif (
        is_one_of(column_info.name, words.numbering + words.id)
        or is_one_of(fold(column_info.name).rpartition(" ")[2], words.id_endings)
        or cells == having(column_infos, "id")[0].column.cells
        or _counts_rows(column_info, column_infos)
    ):
        column_info.skip("numbering")
    elif (beside := companion_of(column_info.name, words.weighted)) and any(
        beside in (name, companion_of(name, words.score)) for name in others if name != fold(column_info.name)
    ):
        column_info.skip("a score times its weight")
    elif is_one_of(column_info.name, words.aside):
        column_info.skip("not a criterion" if column_info.scored else "text")
    elif all(map(context.cells.is_missing, sample(cells, context.cells))):
        column_info.skip("empty")
    elif not column_info.scored:
        column_info.skip("text")
    elif (
        column_info.column.headless
        and frame.across is None
        and (hole := _overflow(column_info, column_infos)) is not None
    ):
        letter = column_info.name[1:-1]
        remedy = f"Quote a cell that holds the separator, or leave the column out with --ignore {letter}."
        raise frame.refusal("this row has more cells than there are headings", remedy, hole)
    else:
        column_info.role = "criterion"


def _ranks_by(column_info: ColumnInfo, context: Context) -> bool:
    """`ICE rank`, with places in it; `Market position` with scores from 1 to 5 is a criterion."""
    if not column_info.numeric or not companion_of(column_info.name, context.words.rank):
        return False
    places = sorted(parse_number(cell.partition(" ")[0]) or 0 for cell in column_info.column.cells)
    return all(place == at or (at > 1 and place == places[at - 2]) for at, place in enumerate(places, 1))


def _overflow(column_info: ColumnInfo, column_infos: list[ColumnInfo]) -> int | None:
    """The first row that runs past the headings, when not all do: its cells have probably slipped."""
    cells = column_info.column.cells
    if all(cells) or not all(
        later.column.headless for later in column_infos[column_infos.index(column_info) :]
    ):
        return None
    return next(row for row, cell in enumerate(cells) if cell)


def _counts_rows(column_info: ColumnInfo, column_infos: list[ColumnInfo]) -> bool:
    """1, 2, 3 to the left of the names, when the scores are to their right."""
    names = min(column_infos.index(name) for name in having(column_infos, "id", "title"))
    if (
        column_infos.index(column_info) > names
        or not column_info.numeric
        or not any(later.scored for later in column_infos[names + 1 :])
    ):
        return False
    numbers = [parse_number(cell.rstrip(".)")) or 0 for cell in column_info.column.cells if cell]
    return column_info.column.headless or numbers == sorted(set(numbers))
