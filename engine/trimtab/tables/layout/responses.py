"""A form's responses, with a row for each person or for each person and gap, as a row for each answer."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from trimtab.tables.context import Context
from trimtab.tables.layout.groups import written_weight
from trimtab.tables.layout.header import Frame, RawColumn, sample
from trimtab.tables.layout.headings import is_weight_label, only_of, parse_heading
from trimtab.tables.normalize import fold, is_one_of, matching, mentions, stem
from trimtab.tables.numbers import parse_number
from trimtab.words import listing

_BRACKETED = re.compile(r"([^\[\]]*?) ?\[(.+)\]")
_JOINED = re.compile(r"(.+?)(?: [-–—] |: )(.+)")
_DOTTED = re.compile(r"(.+?[^\d\s.] ?)\.([^\s.].*)")
_MOMENT = re.compile(r"\d{1,4}[-/.](?:\d{1,2}|[^\W\d_]{3,5}\.?)[-/.]\d{1,4},?[ T]\d{1,2}:\d\d")
_LONGEST = 1000
Questions = dict[str, dict[str, RawColumn]]
"""The columns of answers, by criterion and gap."""


def is_timestamp(column: RawColumn, context: Context) -> bool:
    cells = sample(column.cells, context.cells)
    return is_one_of(column.heading, context.rules.tables.forms.timestamp) or (
        bool(cells) and all(map(_MOMENT.match, cells))
    )


def as_answers(frame: Frame, context: Context) -> Frame | None:
    """A row for each person and gap, named as in `context.answers`; None if these are no form's responses."""
    words = context.rules.tables.forms
    is_timed = any(is_one_of(column.heading, words.timestamp) for column in frame.columns)
    # A sheet of responses often ends in their averages. Only the words for totals count, as Max is a name.
    first, sums = frame.columns[0].cells, set[int]()
    for row in reversed(range(1, len(first))):
        if not only_of(first[row], context.words.summary, context.words.total):
            break
        sums.add(row)
    labels, frame = [first[row] for row in sorted(sums)], frame.without(sums)
    frame, legend = _with_numbers(frame, context) if is_timed else (frame, [])
    raters = [c for c in frame.columns if is_one_of(c.heading, words.person) and any(c.cells)]
    found = _by_person(frame, raters, is_timed, context) or _by_answer(frame, raters, is_timed, context)
    if found:
        context.written_by = "form"
        context.notes += [f"Skipped as a total or a summary: {listing(labels, most=6)}."] if labels else []
        context.notes += legend
    elif is_timed and not context.options.name_column and not context.options.criteria_in:
        _check_rows_are_gaps(frame, context)
    return found


def respondents(frame: Frame, context: Context) -> list[RawColumn]:
    """In a form, the columns that surely say who answered. One that notes a start and an end adds a Name."""
    words = context.rules.tables.forms
    times = sum(is_one_of(column.heading, words.timestamp) for column in frame.columns)
    people = [column for column in frame.columns if times and is_one_of(column.heading, words.person)]
    called = [column for column in frame.columns if is_one_of(column.heading, words.maybe_person)]
    return people + called if people and times > 1 else people


def _check_rows_are_gaps(frame: Frame, context: Context) -> None:
    """People may send in a gap each. Otherwise the rows are people, who must not be ranked."""
    words, people = context.words, respondents(frame, context)
    texts = [c for c in frame.columns if _is_text(c, context) and not is_timestamp(c, context)]
    names = [c for c in texts if c not in people and not mentions(c.heading, words.aside + words.rationale)]
    way = "Head each column of scores as Impact [Dark mode]"
    if not names and (people or not any(is_one_of(c.heading, words.id) for c in frame.columns)):
        cause = "these are a form's responses, but neither a heading nor a column names the gaps"
        remedy = f"{way}. If each row is a gap, say what names it with --name-column."
        raise frame.grid.refusal(cause, remedy, frame.header_line)
    maybe_people = context.rules.tables.forms.maybe_person
    if not any(mentions(c.heading, words.title) and not mentions(c.heading, maybe_people) for c in names):
        context.doubt(f"Each response was read as a gap. Are they people's scores of gaps? {way}.")


def _with_numbers(frame: Frame, context: Context) -> tuple[Frame, list[str]]:
    """Answers such as Strongly agree as the steps of their scale, and a note that says so."""
    scales = [
        {fold(word): str(step) for step, words in enumerate(scale, 1) for word in words.split("/")}
        for scale in context.rules.tables.forms.scales.values()
    ]
    answers = [
        {fold(c) for c in set(column.cells) if not context.cells.is_missing(c)} for column in frame.columns
    ]
    # Scales share some words, so the one that reads the most columns comes first.
    scales.sort(key=lambda scale: -sum(given <= scale.keys() for given in answers))
    columns, used = list(frame.columns), dict[str, str]()
    for at, (column, given) in enumerate(zip(frame.columns, answers, strict=True)):
        if steps := next((scale for scale in scales if given and given <= scale.keys()), None):
            columns[at] = replace(column, cells=[steps.get(fold(cell), cell) for cell in column.cells])
            used |= {word: step for word, step in steps.items() if word in given}
    legend = [
        f"{word.capitalize()} is {used[word]}" for word in sorted(used, key=lambda word: (used[word], word))
    ]
    return replace(frame, columns=columns), [f"Of the answers, {listing(legend)}."] if legend else []


def _by_person(frame: Frame, raters: list[RawColumn], is_timed: bool, context: Context) -> Frame | None:
    words, is_sure = context.rules.tables.forms, is_timed or bool(raters)
    questions = _questions(frame, _BRACKETED, context)
    if not questions and is_timed:
        questions = _questions(frame, _DOTTED, context) or _questions(frame, _JOINED, context)
    used = {id(column) for answers in questions.values() for column in answers.values()}
    others = [column for column in frame.columns if id(column) not in used]
    called = [c for c in others if mentions(c.heading, words.maybe_person) and any(c.cells)]
    names_gaps = any(
        is_one_of(c.heading, context.words.id + context.words.title) for c in others if c not in called
    )
    if not questions or (not is_sure and (names_gaps or len(questions) < 2 or context.options.name_column)):
        return None
    if context.options.name_column:
        raters = [frame.named(context.options.name_column, "--name-column")]
    elif not is_sure:
        called = called or [c for c in others if _is_text(c, context) and not is_timestamp(c, context)][:1]
        context.doubt("Each row was read as one person's; if the rows are gaps, say so with --name-column.")
    rater, people = _people([*raters, *called], len(frame.lines), context)
    rows = _latest(people, people, context)
    gaps = list(dict.fromkeys(gap for answers in questions.values() for gap in answers))
    if len(rows) * len(gaps) > context.rules.tables.limits.rows:
        cause = f"the form has more than {context.rules.tables.limits.rows:,} answers"
        raise frame.grid.refusal(cause, "Use fewer responses, or raise tables.limits.rows in the rules.")
    weighing = _weight_questions(others, list(questions), context)
    if skipped := [c.heading[:60] for c in others if c is not rater and c not in weighing]:
        context.notes.append(f"Skipped {listing(skipped, most=8)}: no scores of a gap.")
    pairs = [(row, gap) for row in rows for gap in gaps]
    scores = [
        RawColumn(name, [answers[gap].cells[row] if gap in answers else "" for row, gap in pairs])
        for name, answers in questions.items()
    ]
    names = _named([people[row] for row, _ in pairs], [gap for _, gap in pairs], context)
    columns, lines = [*names, *scores], [frame.lines[row] for row, _ in pairs]
    if weights := _mean_weights(weighing, rows, frame, context):
        first = [context.words.weight[0], "", "", *weights]
        columns = [replace(c, cells=[cell, *c.cells]) for c, cell in zip(columns, first, strict=True)]
        lines.insert(0, frame.header_line)
    return replace(frame, columns=columns, lines=lines)


def _weight_questions(others: list[RawColumn], criteria: list[str], context: Context) -> list[RawColumn]:
    """The columns like `Weight [Impact]`, if each criterion has one."""
    asked = {
        stem(found[2]): column
        for column in others
        if (found := _BRACKETED.fullmatch(column.heading[:_LONGEST]))
        and mentions(found[1], context.words.weight)
    }
    return [asked[stem(name)] for name in criteria] if all(stem(name) in asked for name in criteria) else []


def _mean_weights(columns: list[RawColumn], rows: list[int], frame: Frame, context: Context) -> list[str]:
    """Each person's points are scaled to 1, so that a larger total buys no larger say."""
    shares = []
    for row in rows:
        cells = [column.cells[row] for column in columns]
        if all(map(context.cells.is_missing, cells)):
            continue
        points = [point for cell in cells if (point := parse_number(cell, context.mark)) is not None]
        if len(points) < len(cells) or min(points) < 0 or not sum(points):
            remedy = "Give each criterion a number from 0, or empty them all."
            raise frame.refusal("these weights cannot be scaled to 1", remedy, row)
        shares.append([point / sum(points) for point in points])
    if shares:
        context.notes.append("The mean of people's weights counts for everyone.")
    return [written_weight(sum(column) / len(shares)) for column in zip(*shares, strict=True)]


def _questions(frame: Frame, pattern: re.Pattern[str], context: Context) -> Questions:
    """The questions that are asked of the same gaps, in headings like `Impact [Dark mode]`."""
    split = [
        (found[1].strip(), found[2].strip(), column)
        for column in frame.columns
        if len(column.heading) < _LONGEST and (found := pattern.fullmatch(column.heading))
        if parse_heading(f"_ [{found[2]}]", context).name != "_" and not is_weight_label(found[1], context)
    ]
    scored = {outer for outer, _, column in split if not _is_text(column, context)}
    split = [part for part in split if part[0] in scored] or split
    asked, named = Counter(outer for outer, _, _ in split), Counter(inner for _, inner, _ in split)
    split = [(o, i, column) for o, i, column in split if asked[o] > 1]
    shared = {outer for outer, inner, _ in split if named[inner] > 1}
    split = [part for part in split if part[0] in shared] or (split if len(asked) == 1 else [])
    usual = context.words.common_criteria
    outside, inside = (
        sum(mentions(text, usual) for text in side) / (len(side) or 1) for side in (asked, named)
    )
    way = context.options.criteria_in
    turned = way == "rows" if way else inside > outside
    if split and not way and (turned or not outside):
        other = "columns" if turned else "rows"
        context.doubt(
            f"In {split[0][2].heading}, {split[0][0 if turned else 1]} was read as the gap; "
            f"--criteria-in {other} says otherwise."
        )
    questions: Questions = {}
    for outer, inner, column in split:
        criterion, gap = (inner, outer) if turned else (outer, inner)
        if questions.setdefault(criterion or "score", {}).setdefault(gap, column) is not column:
            cause = f"two columns are called {column.heading}"
            raise frame.grid.refusal(cause, "Rename or delete one.", frame.header_line)
    return questions


def _by_answer(frame: Frame, raters: list[RawColumn], is_timed: bool, context: Context) -> Frame | None:
    words, forms = context.words, context.rules.tables.forms
    if not raters and not any(
        mentions(c.heading, forms.maybe_person + forms.timestamp) for c in frame.columns
    ):
        return None
    asked = context.options.name_column
    criteria = next((c for c in frame.columns if is_one_of(c.heading, words.criteria)), None)
    texts = [
        column
        for column in frame.columns
        if column is not criteria and column not in raters and any(column.cells)
        if _is_text(column, context) and not is_timestamp(column, context)
    ]
    called = [column for column in texts if is_one_of(column.heading, forms.maybe_person)]
    titled = [c for c in texts if c not in called and mentions(c.heading, words.id + words.title)]
    if asked:
        titled = [column for column in frame.columns if matching(asked, [column.heading])]
    elif not titled and raters:
        titled, called = called or texts[:1], []
    if not titled or not (raters or called or is_timed) or not all(_repeats(c.cells) for c in titled):
        return None
    gaps = max(titled, key=lambda column: len(set(column.cells)))
    # Without a timestamp, a column in which all rows differ names the gaps.
    remarks = words.aside + words.rationale
    if not is_timed and any(
        all(c.cells) and not _repeats(c.cells) and not mentions(c.heading, remarks) for c in texts
    ):
        return None
    if not is_timed and not any(_repeats(column.cells) for column in (*raters, *called)):
        if not raters or not (asked or is_one_of(gaps.heading, words.title)):
            return None
        context.doubt(f"If the gaps are in {raters[0].heading}, say so with --name-column.")
    rater, people = _people([*raters, *called], len(frame.lines), context)
    keys = [
        f"{gap}{f', {criteria.cells[row]}' if criteria else ''} by {people[row]}"
        for row, gap in enumerate(gaps.cells)
    ]
    if not is_timed and len(set(keys)) < len(keys):
        again = next(key for key, times in Counter(keys).items() if times > 1)
        row = len(keys) - 1 - keys[::-1].index(again)
        raise frame.refusal(f"{again[:120]} is scored a second time", "Delete one of the rows.", row)
    own = [
        column
        for column in frame.columns
        if column is gaps or column in raters or column in called or column in titled
        or is_timestamp(column, context) or is_one_of(column.heading, words.id + words.numbering)
    ]  # fmt: skip
    if skipped := [column.heading[:60] for column in own if column is not gaps and column is not rater]:
        context.notes.append(f"Skipped {listing(skipped, most=8)}: no scores of a gap.")
    labels = list(gaps.cells)
    for row in (row for row, label in enumerate(labels) if not label):
        labels[row] = people[row] if is_weight_label(people[row], context) else ""
    context.anonymous = rater is None
    names = _named(people, labels, context)
    long = replace(frame, columns=[*names, *(column for column in frame.columns if column not in own)])
    return long.without(set(range(len(keys))) - set(_latest(keys, people, context)))


def _is_text(column: RawColumn, context: Context) -> bool:
    cells = sample(column.cells, context.cells)
    return any(map(context.cells.is_text, cells)) and not context.cells.holds_scores(cells)


def _repeats(cells: Sequence[str]) -> bool:
    filled = [fold(cell) for cell in cells if cell]
    return len(set(filled)) < len(filled)


def _people(columns: list[RawColumn], rows: int, context: Context) -> tuple[RawColumn | None, list[str]]:
    """The column that tells most people apart, and a name for each row. Each nameless row is a person."""
    unnamed = context.rules.tables.forms.anonymous

    def names(column: RawColumn) -> list[str]:
        spelled: dict[str, str] = {}
        return [
            "" if is_one_of(cell, unnamed) else spelled.setdefault(fold(cell), cell) for cell in column.cells
        ]

    def fit(column: RawColumn) -> tuple[int, bool]:
        return len(set(names(column)) - {""}), "@" not in "".join(column.cells)

    best = max((column for column in columns if any(names(column))), key=fit, default=None)
    given = names(best) if best else [""] * rows
    return best, [name or f"response {row}" for row, name in enumerate(given, 1)]


def _latest(keys: Sequence[str], people: Sequence[str], context: Context) -> list[int]:
    """A form adds a row when somebody answers again."""
    last = {key: row for row, key in enumerate(keys)}
    if again := list(dict.fromkeys(people[row] for row, key in enumerate(keys) if last[key] != row)):
        context.doubt(f"{listing(again, most=5)} answered more than once, and the last answer counts.")
    return sorted(last.values())


def _named(people: Sequence[str], gaps: Sequence[str], context: Context) -> list[RawColumn]:
    """Each row gets a name of its own, so that all are read as one table, by the same words and scales."""
    spelled: dict[str, str] = {}
    ids, titles = [], []
    for person, gap in zip(people, gaps, strict=True):
        is_answer = bool(gap) and not is_weight_label(gap, context)
        titles.append(spelled.setdefault(gap.casefold(), gap))
        ids.append(f"{titles[-1]} from {person}" if is_answer else gap)
        if is_answer:
            context.answers[ids[-1]] = person, titles[-1]
    return [RawColumn("id", ids), RawColumn("title", titles), RawColumn("person", people)]
