"""From a file to a board, step by step: the table, its header, its orientation, its rows, its columns."""

from functools import partial
from typing import Literal

import msgspec

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Criterion, Method, Reading, Scaling, Size, with_doubt
from trimtab.ranking.formula import method_of
from trimtab.ranking.scales import inferred_scale
from trimtab.rules import Rules
from trimtab.tables import blanks, costs, notes, sizes, trials, weights
from trimtab.tables.context import Context, one_named
from trimtab.tables.formats.sources import Source, read_grids
from trimtab.tables.gaps import build_gaps, read_columns, without_nameless
from trimtab.tables.grid import RAISE_LIMIT, Grid
from trimtab.tables.layout import responses, schemes, totals, trackers
from trimtab.tables.layout.blocks import Chosen, choose, label, split_tables
from trimtab.tables.layout.columns import Column, columns_of, having, named
from trimtab.tables.layout.groups import with_flat_weights
from trimtab.tables.layout.header import Frame, frame_of, label_columns
from trimtab.tables.layout.orientation import oriented, widened
from trimtab.tables.layout.roles import assign_roles
from trimtab.tables.layout.rows import set_apart, without_ignored
from trimtab.tables.normalize import matching
from trimtab.tables.options import Orientation, TableOptions
from trimtab.tables.result import TableReading
from trimtab.tables.scores import Scores, settle_decimal_mark
from trimtab.toml_files import convert
from trimtab.words import figure

_HEADER_CHOICES = 12


class Settings(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a file says about its board beside the table. A flag outranks it."""

    title: str = ""
    method: Method | None = None
    scaling: Scaling | None = None
    per: str | None = None
    customary: Literal["RICE", "ICE", "WSJF"] | None = None
    renormalize: Reading | None = None
    top: int | None = None
    computed: dict[str, Literal["sessions"]] = {}
    keep: tuple[str, ...] = ()
    criteria_in: Orientation | None = None
    sizes: tuple[Size, ...] = ()
    budgets: dict[str, float] = {}


def read_board(path: Source, options: TableOptions, rules: Rules) -> TableReading:
    """The board in a file. Faults of single cells are listed; any other is raised."""
    return board_in(read_grids(path, options, rules.tables), Context(options, rules))


def board_in(grids: list[Grid], context: Context) -> TableReading:
    chosen = choose(split_tables(grids, context.cells), context.options, lambda grid: merit(grid, context))
    context.chose(
        tables=tuple(map(label, chosen.tables)),
        table=chosen.index + 1,
        lines=tuple(chosen.grid.lines[:_HEADER_CHOICES]),
    )
    try:
        return _read(chosen, context)
    except InputError as error:
        if len(chosen.tables) > 1 and context.options.table is None:
            error.remedy += (
                f" This is table {chosen.index + 1} of {len(chosen.tables):,}; --table chooses another."
            )
        raise


def merit(grid: Grid, context: Context) -> int:
    """How much a table looks like a board. Faults do not count, or a typo would make it lose to a legend."""
    trial = context.trial()
    most = context.rules.tables.sample_rows
    grid = msgspec.structs.replace(grid, rows=[*grid.rows[:most]], lines=[*grid.lines[:most]])
    try:
        frame, columns, _ = _laid_out(grid, trial)
        is_scheme = schemes.recognise(columns, grid.name, trial) is not None
    except InputError:
        numbers = sum(sum(map(trial.cells.is_number, row)) > 1 for row in grid.rows)
        return 3 if numbers > 1 else 0
    if trial.written_by:
        return 3
    scored = [column for column in having(columns, "criterion", "size") if column.scored]
    if len(scored) < 2 or len(frame.lines) < 2:
        return int(bool(scored))
    numeric = sum(column.numeric for column in scored) > 1
    decisive = is_scheme or any(column.weight for column in scored)
    if decisive:
        return 5 if numeric else 4
    if not numeric:
        return 2
    return 4 if any(column.numeric for column in having(columns, "total")) else 3


def _laid_out(grid: Grid, context: Context) -> tuple[Frame, list[Column], str]:
    """The gaps' rows, the columns with their roles, and the place of the weights if they have a row."""
    fit = partial(trackers.heads_export, context=context)
    frame = frame_of(grid, context.options, context.cells, context.notes, fit, fit_is_whole=True)
    frame = trackers.plainly_headed(frame)
    if trials.heads_trials([column.heading for column in frame.columns], context):
        context.doubt(
            "These are the headings of trials, which are not ranked but pooled: use trimtab assess."
        )
    _check_kept(frame, context)
    context.chose(header_line=frame.header_line)
    frame = _upright(frame, context)
    context.chose(criteria_in="columns" if frame.across is None else "rows")
    if len(frame.columns) > (most := context.rules.tables.limits.headings):
        remedy = f"If those are the gaps, use --criteria-in. {RAISE_LIMIT.format('headings')}"
        raise grid.refusal(f"the table has more than {most:,} {frame.noun}s of criteria", remedy)
    frame, about = set_apart(frame, context)
    columns = columns_of(frame, about, context)
    context.chose(columns=notes.uses_of(columns))
    weights.borrow_weights(columns, frame, context)
    assign_roles(columns, frame, context)
    if context.written_by == "tracker":
        trackers.without_counts(columns, context)
        frame = trackers.ready_to_score(frame, columns, context)
    context.chose(columns=notes.uses_of(columns))
    if "weight" not in about:
        return frame, columns, ""
    return frame, columns, about["weight"].place or "the document"


def _upright(frame: Frame, context: Context) -> Frame:
    """The frame with a row for each gap, or in a form's responses for each answer."""
    if frame.grid.settings.get("keep"):  # An export, whose names only look like something else.
        return oriented(without_ignored(frame, context), context)
    headings = [column.heading for column in frame.columns]
    # A form's gaps and criteria are parts of its headings, so they can be named only once those are split.
    early = [name for name in context.options.ignore if name in headings]
    later = [name for name in context.options.ignore if name not in headings]
    frame = without_ignored(frame, context, early)
    if answers := responses.as_answers(frame, context):
        context.options = msgspec.structs.replace(context.options, name_column=None)
        return widened(without_ignored(answers, context, later), context)
    frame = trackers.as_tracker(without_ignored(frame, context, later), context)
    return frame if context.written_by else oriented(with_flat_weights(frame, context), context)


def _check_kept(frame: Frame, context: Context) -> None:
    for name in context.options.keep if not frame.grid.settings.get("keep") else ():
        known = [text for column in label_columns(frame, context.cells) for text in column.cells if text]
        headings = [column.heading for column in frame.columns]
        if not matching(name, headings):
            one_named(name, [*headings, *known], "--keep", frame.grid.file)


def _read(chosen: Chosen, context: Context) -> TableReading:
    grid, asked = chosen.grid, context.options
    settings = convert(grid.settings, Settings, grid.file)
    context.options = options = msgspec.structs.replace(
        asked,
        per=asked.per or settings.per,
        keep=asked.keep + settings.keep,
        criteria_in=asked.criteria_in or settings.criteria_in,
        sizes=(*asked.sizes, *(size.name for size in settings.sizes)),
    )
    context.tables = chosen.tables
    frame, columns, weights_place = _laid_out(grid, context)
    numeric = [column.raw for column in having(columns, "criterion", "total") if column.numeric]
    settle_decimal_mark(frame, numeric, (column.weight for column in columns), context)
    context.settled = True
    scheme = schemes.recognise(columns, grid.name, context)
    added_up = schemes.added_up(columns, context) if scheme == "ICE" else None
    _apply_flags(columns, frame, context)
    sizes.take_named(columns, context)
    totals.spot_weighted_total(columns, context)
    totals.spot_total(columns, context)
    weights.drop_unweighted(columns, frame, context)
    sizes.spot_sizes(columns, context)
    maybe_costs = () if scheme or settings.keep else costs.spot_costs(columns, context)
    _check_headed(columns, frame)
    frame = without_nameless(frame, columns, context)
    criteria = _checked_criteria(columns, frame, context)
    shares, weight_sum = weights.shares_of(columns, frame, weights_place, context)
    valued = [column for column in criteria if not column.budgeted]
    if (
        len(valued) > 1
        and not scheme
        and options.weights is None
        and not any(column.weight for column in criteria)
    ):
        context.notes.append("The table has no weights, so they are equal; --weights gives others.")
    scores = read_columns(columns, context)
    method = options.method or settings.method or ("sum" if added_up else scheme and schemes.METHODS[scheme])
    customary = None if added_up else scheme or settings.customary
    board = Board(
        tuple(
            with_doubt(
                _criterion(column, share, scores[column], settings, context), column.name in maybe_costs
            )
            for column, share in zip(criteria, shares, strict=True)
        ),
        title=settings.title,
        method=method,
        scaling=options.scale or settings.scaling,
        per=next((column.name for column in having(columns, "size")), None),
        customary=customary if customary and not _departs(asked, customary) else None,
        renormalize=settings.renormalize,
        top=settings.top,
        budgets=settings.budgets,
    )
    gaps = build_gaps(frame, columns, scores, method_of(board, context.rules), context)
    board = sizes.with_sizes(
        msgspec.structs.replace(board, gaps=gaps), columns, frame, settings.sizes, context
    )
    if asked.weights is None and asked.scale != "minmax" and customary == board.customary:
        totals.check_totals(board, columns, frame, weight_sum, context)
    people: dict[str, Board] = {}
    if context.written_by == "form":
        board, people = blanks.by_person(board, context)
    elif context.written_by == "tracker":
        blanks.allow_unscored(board, grid.file, context)
    notes.warn(board, scores, context)
    # The names of a form's answers are no columns of its own, to show or to correct.
    uses = tuple(use for use in notes.uses_of(columns) if use.use != "name" or context.written_by != "form")
    context.chose(columns=uses, doubtful=context.doubtful or chosen.rivalled)
    return TableReading(
        file=grid.file,
        board=board,
        notes=(*chosen.notes, *notes.layout_notes(board, uses, frame, context), *context.notes),
        problems=tuple(context.problems),
        choices=context.choices,
        people=people,
        unfinished=context.written_by == "tracker",
    )


def _departs(asked: TableOptions, scheme: schemes.Name) -> bool:
    """Whether the flags make another total than the scheme's customary one."""
    return (
        asked.weights is not None
        or bool(asked.benefit)
        or asked.scale == "minmax"
        or asked.method not in (None, schemes.METHODS[scheme])
    )


def _apply_flags(columns: list[Column], frame: Frame, context: Context) -> None:
    options = context.options
    scored = having(columns, "criterion", "size")
    benefits = [named(scored, name, "--benefit", frame) for name in options.benefit]
    for column in benefits:
        column.cost = False
    for name in options.cost:
        if (column := named(scored, name, "--cost", frame)) in benefits:
            raise frame.grid.refusal(f"{column.name} is given as a cost and as a benefit", "Keep one flag.")
        column.cost = True
    if options.per:
        size = named(scored, options.per, "--per", frame)
        for column in having(columns, "size"):
            column.skip("--per names another size")
        size.role = "size"


def _check_headed(columns: list[Column], frame: Frame) -> None:
    for column in having(columns, "criterion"):
        if column.headless and not column.kept:
            remedy = f"Give it one, or leave it out with --ignore {column.name[1:-1]}."
            cause = f"a {frame.noun} of scores has no heading"
            raise frame.grid.refusal(cause, remedy, column.raw.line or frame.header_line, column.name[1:-1])


def _checked_criteria(columns: list[Column], frame: Frame, context: Context) -> list[Column]:
    criteria = having(columns, "criterion")
    if not criteria:
        remedy = "Add scores, or show the way with --header-line, --criteria-in, --separator or --keep."
        if context.written_by == "form":
            remedy = "Answer in numbers, or give each word its number in the rule tables.score_words."
        raise frame.grid.refusal(f"no {frame.noun} holds scores", remedy, frame.header_line)
    if not frame.lines:
        raise frame.grid.refusal(
            "it has criteria but no gaps",
            f"Give each gap a {'row' if frame.across is None else 'column'} of scores.",
            frame.header_line,
        )
    seen: dict[str, Column] = {}
    for column in having(columns, "criterion", "size"):
        name = column.name if column.kept else column.name.casefold()
        if seen.setdefault(name, column) is not column:
            line = column.raw.line or frame.header_line
            raise frame.grid.refusal(
                f"two {frame.noun}s are called {column.name}", "Rename or delete one.", line
            )
    return criteria


def _criterion(
    column: Column, weight: float, scores: Scores, settings: Settings, context: Context
) -> Criterion:
    scale, values = column.scale, scores.values.values()
    if scale and values and not scale[0] <= min(values) <= max(values) <= scale[1]:
        stray = min(values) if min(values) < scale[0] else max(values)
        span = f"{figure(scale[0])} to {figure(scale[1])}"
        context.doubt(f"{column.name} has a score of {figure(stray)}, so its scale of {span} was not used.")
        scale = None
    if not scale and scores.top and min(values, default=0) >= 0:
        scale = None if inferred_scale(values, context.rules)[1] == scores.top else (0, scores.top)
    return Criterion(
        column.name, weight, bool(column.cost), scale, column.description, settings.computed.get(column.name)
    )
