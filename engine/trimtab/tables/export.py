"""A board as a table that reads back the same."""

import json
import math
from typing import Literal, get_args

import msgspec

from trimtab.errors import InputError
from trimtab.gap_fields import COLUMN_FIELDS, FieldKind, GapField
from trimtab.ranking.board import Board, Criterion, Gap, amount_of, may_be_cost, range_of, with_doubt
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.scales import effective_scale
from trimtab.rules import Rules
from trimtab.tables.boards import Settings, board_in
from trimtab.tables.context import Context
from trimtab.tables.costs import is_headed_as_cost
from trimtab.tables.formats.registry import TextFormat
from trimtab.tables.formats.sources import text_grids
from trimtab.tables.grid import SETTINGS_MARK, NumberCell, settle_digits
from trimtab.tables.normalize import fold, mentions
from trimtab.tables.options import TableOptions
from trimtab.words import listing

Format = Literal["csv", "markdown"]
"""The formats that have a writer, for the sake of type checkers."""


def write_board(board: Board, form: TextFormat, rules: Rules) -> tuple[str, list[str]]:
    """The text, and a note on whatever will not read back. The plainest text that does is chosen."""
    names = ("title", "method", "scaling", "per", "customary", "renormalize", "top", "sizes", "budgets")
    computed = {criterion.name: criterion.computed for criterion in board.criteria if criterion.computed}
    settings = Settings(computed=computed, **{name: getattr(board, name) for name in names})
    assert form.write, "only a format that has a writer is offered"
    write, rows = form.write, _rows(board, rules)
    text = write(rows, _settings_line(settings))
    differences = _differences(board, text, form, rules)
    if differences:
        # Some name looks like a total, a weight or a caption, so the reader is told that it is not.
        odd = [gap.id for gap in board.gaps if _is_odd(gap, rules)]
        rows = _rows(board, rules, results=False)
        settings = msgspec.structs.replace(settings, keep=(*board.columns, *odd), criteria_in="columns")
        text = write(rows, _settings_line(settings))
        differences = _differences(board, text, form, rules)
    if not differences:
        return text, []
    return text, [f"This will not read back exactly the same: {listing(differences, most=4)}."]


def blank_board(board: Board, rules: Rules) -> Board:
    """The open gaps for one person to score, without what would give anyone's scores away."""
    computed = {criterion.name for criterion in board.criteria if criterion.computed}
    closed = {gap.id for gap in board.gaps if gap.closed}
    gaps = tuple(
        msgspec.structs.replace(
            gap,
            scores={name: score for name, score in gap.scores.items() if name in computed and gap.changes},
            ranges={name: ends for name, ends in gap.ranges.items() if name in gap.sizes},
            needs=tuple(need for need in gap.needs if need not in closed),
            rationales={},
            changes=(),
            finding="",
        )
        for gap in board.gaps
        if not gap.closed
    )
    # A usual scale is stated, so that everyone scores on the same. A column's own range is no limit.
    scales = (effective_scale(criterion, board, rules) for criterion in board.criteria)
    criteria = tuple(
        msgspec.structs.replace(criterion, scale=scale)
        if scale in rules.board.inferred_scales and not (board.customary or criterion.computed)
        else criterion
        for criterion, scale in zip(board.criteria, scales, strict=True)
    )
    return msgspec.structs.replace(board, gaps=gaps, criteria=criteria)


def _is_odd(gap: Gap, rules: Rules) -> bool:
    words = rules.tables.headings
    labels = (
        *words.summary,
        *words.weight,
        *words.direction,
        *words.scale,
        *words.fields.get("description", ()),
    )
    return not gap.scores or mentions(gap.id, labels)


def _number(value: float | None) -> str:
    return "" if value is None else NumberCell(settle_digits(repr(float(value)).removesuffix(".0")))


def _score(gap: Gap, column: str) -> str:
    """A range has two dots, since a spreadsheet would make a date of 3-5."""
    ends = range_of(gap, column)
    return "..".join(map(_number, ends)) if ends else _number(amount_of(gap, column))


def _cell(field: GapField, gap: Gap) -> str:
    value = getattr(gap, field.name)
    if not value:
        return ""
    match field.kind:
        case "text":
            return str(value)
        case "flag":
            return field.name
        case "list":
            # A lone item with a comma in it needs the semicolon too.
            return "; ".join(value) + (";" if "," in "".join(value) else "")
        case "records":
            return msgspec.json.encode(value).decode()


def _rows(board: Board, rules: Rules, *, results: bool = True) -> list[list[str]]:
    gaps, criteria = board.gaps, board.criteria
    heading = {field: words[0] for field, words in rules.tables.headings.fields.items() if words}
    columns = [("gap", [gap.id for gap in gaps])]
    if any(gap.title != gap.id or not gap.scores for gap in gaps):
        columns = [("id", columns[0][1]), ("title", [gap.title for gap in gaps])]
    blank = [""] * (len(columns) - 1)
    columns += [(name, [_score(gap, name) for gap in gaps]) for name in board.columns]
    columns += [(size.name, [_score(gap, size.name) for gap in gaps]) for size in board.sizes]
    standing = live_ranks(board, rules)
    if results and any(standing.ranks) and not {"total", "rank"} & set(map(fold, board.columns)):
        totals = [
            total if total is None or not math.isfinite(total) else float(f"{total:.6g}")
            for total in standing.totals
        ]
        columns += [("total", list(map(_number, totals))), ("rank", list(map(_number, standing.ranks)))]
    fields = sorted(COLUMN_FIELDS.values(), key=lambda field: get_args(FieldKind).index(field.kind))
    more = [
        (heading.get(field.column, field.column), [_cell(field, gap) for gap in gaps]) for field in fields
    ]
    more += [(f"{name} rationale", [gap.rationales.get(name, "") for gap in gaps]) for name in board.columns]
    columns += [(name, cells) for name, cells in more if any(cells)]
    about = {
        "weight": [_number(criterion.weight) for criterion in criteria],
        "direction": [_direction(criterion, rules) for criterion in criteria],
        "scale": [" to ".join(map(_number, criterion.scale or ())) for criterion in criteria],
        "description": [with_doubt(criterion, False).description for criterion in criteria],
    }
    rows = [[name for name, _ in columns]]
    rows += [[label, *blank, *cells] for label, cells in about.items() if any(cells)]
    rows += map(list, zip(*(cells for _, cells in columns), strict=True))
    return [row + [""] * (len(columns) - len(row)) for row in rows]


def _direction(criterion: Criterion, rules: Rules) -> str:
    if criterion.cost:
        return "cost"
    return "benefit" if is_headed_as_cost(criterion.name, rules) and not may_be_cost(criterion) else ""


def _settings_line(settings: Settings) -> str:
    given = msgspec.to_builtins(settings)
    return f"{SETTINGS_MARK} {json.dumps(given)}".replace(">", "\\u003e") if given else ""


def _differences(board: Board, text: str, form: TextFormat, rules: Rules) -> list[str]:
    try:
        grids = text_grids(text, f"export{form.suffixes[0]}", TableOptions(), rules.tables)
        back = board_in(grids, Context(TableOptions(), rules)).board
    except InputError as error:
        return [error.cause]
    # Whether a criterion may be a cost is worked out again on each reading.
    criteria = [with_doubt(criterion, False) for criterion in back.criteria]
    found = [f"the criterion {c.name}" for c in board.criteria if with_doubt(c, False) not in criteria]
    read = {gap.id: gap for gap in back.gaps}
    found += [f"the gap {gap.id}" for gap in board.gaps if not _is_same(read.get(gap.id), gap)]
    if not found and msgspec.structs.replace(back, gaps=board.gaps, criteria=board.criteria) != board:
        return ["the board's options"]
    return found


def _is_same(read: Gap | None, gap: Gap) -> bool:
    """A range's middle is worked out again, and may differ in its last digit."""
    if read is None or not (gap.ranges or read.ranges):
        return read == gap
    cells = [{name: _score(one, name) for name in (*one.scores, *one.sizes)} for one in (read, gap)]
    rest = msgspec.structs.replace(read, scores=gap.scores, sizes=gap.sizes, ranges=gap.ranges)
    return cells[0] == cells[1] and rest == gap
