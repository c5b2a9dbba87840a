"""A table of trials: each with an effect and its variance or standard error, or with 2×2 counts."""

from collections import Counter
from collections.abc import Callable, Sequence

import msgspec

from trimtab.rules import Rules
from trimtab.tables import intervals
from trimtab.tables.context import Context
from trimtab.tables.formats.sources import Source, read_grids
from trimtab.tables.gaps import check_names_differ
from trimtab.tables.grid import Grid
from trimtab.tables.layout.blocks import choose, split_tables
from trimtab.tables.layout.header import Frame, RawColumn, frame_of, sample
from trimtab.tables.layout.rows import without_asides, without_ignored
from trimtab.tables.normalize import BRACKETS, is_one_of, mentions
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import TableOptions
from trimtab.tables.scores import settle_decimal_mark
from trimtab.words import listing

_COUNTS = ("tpos", "tneg", "cpos", "cneg")
_FORMS: tuple[tuple[str, ...], ...] = (
    ("yi", "vi"),
    ("yi", "se"),
    _COUNTS,
    ("tpos", "ttotal", "cpos", "ctotal"),
)
_KEYS = tuple(dict.fromkeys(key for form in _FORMS for key in form))
_INTERVAL_FORMS = (
    *((effect, *ends) for effect in ("ratio", "yi") for ends in (("low", "high"), ("interval",), ("both",))),
)
"""`both` is an effect with its interval in one cell."""
Candidates = dict[str, list[RawColumn]]


class TrialRow(msgspec.Struct, frozen=True, kw_only=True):
    """It has `yi` and `vi`, or the four counts, or both. A standard error is already squared."""

    name: str
    line: int
    place: str
    yi: float | None = None
    vi: float | None = None
    tpos: float | None = None
    tneg: float | None = None
    cpos: float | None = None
    cneg: float | None = None
    extra: dict[str, str] = {}


class TrialTable(msgspec.Struct, frozen=True):
    """`columns` are the headings of each trial's `extra` cells, by which subgroups can be formed."""

    file: str
    trials: tuple[TrialRow, ...]
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    of_ratios: bool = False
    """Whether the table has ratios, whose logarithms are the trials' `yi`."""


def holds_trials(path: Source, options: TableOptions, rules: Rules) -> bool:
    """Whether a file has the headings of trials, or enough of them that nothing else can be meant."""
    context = Context(options, rules)
    tables = split_tables(read_grids(path, options, rules.tables), context.cells)
    if options.table is not None:
        tables = [choose(tables, options, lambda grid: 0).grid]
    rows = (row for grid in tables for row in _upright(grid, context).rows[: rules.tables.sample_rows])
    return any(
        heads_trials(row, context) or any(cell.casefold() in ("yi", "vi", *_COUNTS) for cell in row)
        for row in rows
    )


def read_trials(path: Source, options: TableOptions, rules: Rules) -> TrialTable:
    context = Context(options, rules)
    tables = split_tables(read_grids(path, options, rules.tables), context.cells)
    chosen = choose(tables, options, lambda grid: _has_headings(_upright(grid, context), context))
    grid = _upright(chosen.grid, context)
    if grid is not chosen.grid:
        context.notes.append("The trials were read from the columns.")
    frame = frame_of(grid, options, context.cells, context.notes, lambda row: heads_trials(row, context))
    frame = without_asides(without_ignored(frame, context), context)
    found = _measures(frame, context)
    others = [c for c in frame.columns if not any(c is used for used in found.values()) and any(c.cells)]
    found = intervals.split_ends(found)
    settle_decimal_mark(frame, list(found.values()), (), context)
    names = _names(frame, others, context)
    headings = list(dict.fromkeys(column.heading for column in found.values()))
    context.notes.append(f"Read {len(names):,} trials from the columns {listing(headings)}.")
    figures, of_ratios = [_figures(frame, row, name, found, context) for row, name in enumerate(names)], False
    if "low" in found:
        figures, of_ratios = intervals.with_variances(figures, found, frame, context)
    trials = [
        TrialRow(
            name=name,
            line=frame.lines[row],
            place=frame.place(row),
            extra={column.heading: column.cells[row] for column in others},
            **figures[row],
        )
        for row, name in enumerate(names)
    ]
    return TrialTable(
        grid.file, tuple(trials), tuple(c.heading for c in others), (*chosen.notes, *context.notes), of_ratios
    )


def _meaning(heading: str, context: Context) -> str:
    """`Effect (yi)` and `yi (log RR)` both mean yi."""
    words = context.rules.tables.trials
    for text in (heading, *BRACKETS.findall(heading)):
        for key in _KEYS:
            if text and is_one_of(text, getattr(words, key)):
                return key
    return ""


def heads_trials(row: list[str], context: Context) -> int:
    meanings = {_meaning(cell, context) for cell in row}
    if fit := sum(meanings >= set(form) for form in _FORMS):
        return fit
    words = context.rules.tables.trials
    meanings = {key for cell in row for key in intervals.meanings(cell, context)}
    has_ends = meanings >= {"low", "high"}
    if has_ends and any(mentions(cell, words.plainly_interval) for cell in row):
        return 1
    # A board may have an estimate with a low and a high end too.
    if any(is_one_of(cell, context.words.common_criteria) for cell in row):
        return 0
    if any(meanings >= set(form) for form in _INTERVAL_FORMS):
        return 1
    if not any(is_one_of(cell, words.signs) for cell in row):
        return 0
    has_interval = has_ends or ("interval" in meanings and any(map(intervals.states_level, row)))
    mentioned = {key for cell in row for key in _mentioned(cell, context)} | meanings
    return int(has_interval or bool(mentioned & {"se", "vi"} and mentioned & {"yi", "ratio"}))


def _has_headings(grid: Grid, context: Context) -> bool:
    return any(heads_trials(row, context) for row in grid.rows[: context.rules.tables.sample_rows])


def _upright(grid: Grid, context: Context) -> Grid:
    """The grid with a row for each trial."""
    if _has_headings(grid, context) or not heads_trials([row[0] for row in grid.rows[:50]], context):
        return grid
    rows = [list(cells) for cells in zip(*grid.rows, strict=True)]
    lines = [at for at, row in enumerate(rows, 1) if any(row)]
    return msgspec.structs.replace(
        grid, rows=list(filter(any, rows)), lines=lines, unit="column", breaks=frozenset()
    )


def _by_meaning(frame: Frame, meanings: Callable[[str], list[str]], context: Context) -> Candidates:
    """Where several columns could be one thing, those of text are out."""
    found: Candidates = {}
    for column in frame.columns:
        for key in meanings(column.heading):
            found.setdefault(key, []).append(column)
    return {
        key: [c for c in columns if any(map(context.cells.is_number, sample(c.cells, context.cells)))]
        or columns
        for key, columns in found.items()
    }


def _with_intervals(frame: Frame, context: Context) -> Candidates:
    found = _by_meaning(frame, lambda heading: intervals.meanings(heading, context), context)
    keys = next((keys for keys in (("low", "high"), ("interval",)) if all(key in found for key in keys)), ())
    if keys and not found.keys() & {"yi", "ratio"}:
        found |= intervals.effects_between({key: found[key][0] for key in keys}, frame, context)
    return found


def _mentioned(heading: str, context: Context) -> list[str]:
    """`MD (kg)` and `se_kg`. The standard error of a ratio may be on either scale, so that is none."""
    words = context.rules.tables.trials
    headings = {"se": words.se, "vi": words.vi, "yi": words.yi + words.difference}
    return [key for key, known in headings.items() if mentions(heading, known)][:1]


def _forms_in(frame: Frame, context: Context) -> tuple[Candidates, list[tuple[str, ...]]]:
    """The forms that the headings fit, trying the surest way to read them first."""

    def fitting(found: Candidates, forms: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
        return [form for form in forms if all(key in found for key in form)]

    exact = _by_meaning(frame, lambda heading: [_meaning(heading, context)], context)
    ranged = _with_intervals(frame, context)
    interval = fitting(ranged, _INTERVAL_FORMS)[:1]
    # Beside a ratio, the standard error is that of its logarithm.
    is_ratio = any(
        "yi" in form and intervals.is_unnamed_ratio({key: ranged[key][0] for key in form}, context)
        for form in interval
    )
    if (forms := fitting(exact, _FORMS)) and not is_ratio:
        return exact, forms
    if interval:
        return ranged, interval
    loose = _by_meaning(frame, lambda heading: _mentioned(heading, context), context)
    return loose, fitting(loose, _FORMS)


def _measures(frame: Frame, context: Context) -> dict[str, RawColumn]:
    candidates, forms = _forms_in(frame, context)
    if not forms:
        remedy = (
            "It needs yi with vi or se (effect, variance, standard error), an effect with low and high, "
            "or tpos, tneg, cpos and cneg."
        )
        has = listing([column.heading for column in frame.columns], most=8)
        raise frame.grid.refusal(f"these are not the headings of trials: {has}", remedy, frame.header_line)
    found = {}
    for key in dict.fromkeys(key for form in forms for key in form):
        exact = [column for column in candidates[key] if column.heading.casefold() == key]
        columns = exact or candidates[key]
        if len(columns) > 1:
            cause = f"{listing([column.heading for column in columns])} could each be {key}"
            raise frame.grid.refusal(cause, "Leave out all but one with --ignore.", frame.header_line)
        found[key] = columns[0]
    if "vi" in found and "se" in found:
        context.notes.append(f"{found['se'].heading} is used only where {found['vi'].heading} is empty.")
    return found


def _names(frame: Frame, others: list[RawColumn], context: Context) -> list[str]:
    words = context.rules.tables.trials
    texts = [c for c in others if not all(map(context.cells.is_number, sample(c.cells, context.cells)))]
    called = [column for column in others if is_one_of(column.heading, words.name)]
    if context.options.name_column:
        likely = [frame.named(context.options.name_column, "--name-column")]
    else:
        likely = [c for c in called if c in texts] or [c for c in texts if c in frame.columns[:2]] or called
        likely = likely or [column for column in others if column is frame.columns[0]]
    if not likely:
        context.notes.append("No column names the trials, so they are numbered.")
        return [f"trial {number}" for number in range(1, len(frame.lines) + 1)]
    column = max(likely, key=lambda column: len(set(column.cells)) == len(column.cells))
    names = list(column.cells)
    if "" in names:
        remedy = "Give it one, or choose the names with --name-column."
        raise frame.refusal("this trial has no name", remedy, names.index(""), column)
    year = next((other for other in others if is_one_of(other.heading, words.year)), None)
    if year and len(set(names)) < len(names):
        names = [f"{name} {when}".strip() for name, when in zip(names, year.cells, strict=True)]
        context.notes.append(f"{column.heading} repeats, so the trials are named by it and {year.heading}.")
    key = next((other for other in called if len(set(other.cells)) == len(names)), None)
    if key and len(times := Counter(names)) < len(names):
        names = [
            f"{name} ({at})" if times[name] > 1 else name for name, at in zip(names, key.cells, strict=True)
        ]
        context.notes.append(f"Trials of the same name are told apart by {key.heading}.")
    check_names_differ(frame, names, "trial")
    return names


def _figures(
    frame: Frame, row: int, name: str, found: dict[str, RawColumn], context: Context
) -> dict[str, float]:
    values = {}
    for key, column in found.items():
        text = column.cells[row]
        if context.cells.is_missing(text):
            continue
        value = parse_number(text, context.mark)
        # 4/123 is more likely events out of a total than a fraction.
        if value is None or "/" in text or ":" in text or (key == "se" and not 0 < value < 1e150):
            cause = f"the {column.heading} of {name} is {text[:60]}, which is not a number"
            raise frame.refusal(cause + (" above 0" if key == "se" else ""), "Correct the cell.", row, column)
        values[key] = value
    if "low" in values and len({"%" in found[key].cells[row] for key in values}) > 1:
        cause = f"of the effect of {name} and its interval, only a part is in percent"
        raise frame.refusal(cause, "Write all three alike.", row, found["low"])
    error = values.pop("se", None)
    if error is not None:
        values.setdefault("vi", error * error)
    for group in "tc":
        if (size := values.pop(f"{group}total", None)) is not None and f"{group}pos" in values:
            if size < values[f"{group}pos"]:
                cause = f"{name} has more events than people"
                raise frame.refusal(cause, "Correct the cell.", row, found[f"{group}total"])
            values.setdefault(f"{group}neg", size - values[f"{group}pos"])
    forms = [
        form for form in (_FORMS if "low" not in found else [found]) if all(key in values for key in form)
    ]
    if not forms:
        empty = next(column for column in found.values() if context.cells.is_missing(column.cells[row]))
        remedy = "Fill it in, or leave the trial out with --ignore NAME."
        raise frame.refusal(f"{name} has no {empty.heading}", remedy, row, empty)
    return {key: values[key] for form in forms for key in form}
