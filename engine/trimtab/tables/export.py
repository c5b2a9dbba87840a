"""A board as CSV or Markdown that reads back the same, and whose names stay text in a spreadsheet."""

import csv
import io
import json
import math
import re
from typing import Literal

import msgspec

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Gap
from trimtab.ranking.live_ranks import live_ranks
from trimtab.rules import Rules
from trimtab.tables.boards import Settings, board_in
from trimtab.tables.context import Context
from trimtab.tables.formats.sources import text_grids
from trimtab.tables.grid import SETTINGS_MARK, settle_digits
from trimtab.tables.normalize import fold, mentions
from trimtab.tables.options import TableOptions
from trimtab.words import harmless, listing

Format = Literal["csv", "markdown"]
_FORMULA = re.compile(r"'*[-=+@]")
_SPECIAL = re.compile(r"^[-=:+]|[\\|*`<\[\]&~]|(?<![^\W_])_|_(?![^\W_])")
_TEXT_FIELDS = ("description", "domain", "source", "evidence", "context", "closed", "finding")


class Number(str):
    """A cell that is meant as a number, so that its minus sign is no formula."""


def write_board(board: Board, form: Format, rules: Rules) -> tuple[str, list[str]]:
    """The text, and a note on whatever will not read back. The plainest text that does is chosen."""
    names = ("title", "method", "scaling", "per", "customary", "renormalize", "top")
    computed = {criterion.name: criterion.computed for criterion in board.criteria if criterion.computed}
    settings = Settings(computed=computed, **{name: getattr(board, name) for name in names})
    rows = _rows(board, rules)
    write = _as_csv if form == "csv" else _as_markdown
    text = write(rows, settings)
    differences = _differences(board, text, form, rules)
    if differences:
        # Some name looks like a total, a weight or a caption, so the reader is told that it is not.
        odd = [gap.id for gap in board.gaps if _is_odd(gap, rules)]
        rows = _rows(board, rules, results=False)
        text = write(
            rows, msgspec.structs.replace(settings, keep=(*board.columns, *odd), criteria_in="columns")
        )
        differences = _differences(board, text, form, rules)
    return text, [
        f"This will not read back exactly the same: {listing(differences, most=4)}."
    ] if differences else []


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
    return "" if value is None else Number(settle_digits(repr(float(value)).removesuffix(".0")))


def _rows(board: Board, rules: Rules, *, results: bool = True) -> list[list[str]]:
    gaps, criteria = board.gaps, board.criteria
    heading = {field: words[0] for field, words in rules.tables.headings.fields.items() if words}
    columns = [("gap", [gap.id for gap in gaps])]
    if any(gap.title != gap.id or not gap.scores for gap in gaps):
        columns = [("id", columns[0][1]), ("title", [gap.title for gap in gaps])]
    blank = [""] * (len(columns) - 1)
    columns += [(name, [_number(gap.scores.get(name)) for gap in gaps]) for name in board.columns]
    standing = live_ranks(board, rules)
    if results and any(standing.ranks) and not {"total", "rank"} & set(map(fold, board.columns)):
        totals = [
            total if total is None or not math.isfinite(total) else float(f"{total:.6g}")
            for total in standing.totals
        ]
        columns += [("total", list(map(_number, totals))), ("rank", list(map(_number, standing.ranks)))]
    texts = {field: [getattr(gap, field) for gap in gaps] for field in _TEXT_FIELDS}
    texts["status"] = ["incomplete" if gap.incomplete else "" for gap in gaps]
    # A lone asset with a comma in its name needs the semicolon too.
    texts["assets"] = ["; ".join(gap.assets) + (";" if "," in "".join(gap.assets) else "") for gap in gaps]
    texts["changes"] = [msgspec.json.encode(gap.changes).decode() if gap.changes else "" for gap in gaps]
    more = [(heading.get(field, field), cells) for field, cells in texts.items()]
    more += [(f"{name} rationale", [gap.rationales.get(name, "") for gap in gaps]) for name in board.columns]
    columns += [(name, cells) for name, cells in more if any(cells)]
    about = {
        "weight": [_number(criterion.weight) for criterion in criteria],
        "direction": ["cost" if criterion.cost else "" for criterion in criteria],
        "scale": [" to ".join(map(_number, criterion.scale or ())) for criterion in criteria],
        "description": [criterion.description for criterion in criteria],
    }
    rows = [[name for name, _ in columns]]
    rows += [[label, *blank, *cells] for label, cells in about.items() if any(cells)]
    rows += map(list, zip(*(cells for _, cells in columns), strict=True))
    return [row + [""] * (len(columns) - len(row)) for row in rows]


def _settings_line(settings: Settings) -> str:
    given = msgspec.to_builtins(settings)
    return f"{SETTINGS_MARK} {json.dumps(given)}".replace(">", "\\u003e") if given else ""


def _as_csv(rows: list[list[str]], settings: Settings) -> str:
    def guarded(cell: str) -> str:
        if isinstance(cell, Number):
            return cell
        text = harmless(cell).strip()
        return f"'{text}" if _FORMULA.match(text) else text

    class Quoting(csv.excel):
        lineterminator = "\n"

    lines = io.StringIO()
    plain, quoting = csv.writer(lines, Quoting), csv.writer(lines, Quoting, quoting=csv.QUOTE_ALL)
    for row in [*rows, *([[line]] if (line := _settings_line(settings)) else [])]:
        cells = list(map(guarded, row))
        # A spreadsheet that splits at semicolons or tabs must not find a formula after one.
        (quoting if re.search(r"[;\t|]", "".join(cells)) else plain).writerow(cells)
    return lines.getvalue()


def _as_markdown(rows: list[list[str]], settings: Settings) -> str:
    def escaped(cell: str) -> str:
        if isinstance(cell, Number):
            return cell
        return _SPECIAL.sub(r"\\\g<0>", harmless(cell).strip()).replace("\n", "<br>").replace("│", "&#9474;")

    rule = [
        "---:" if any(isinstance(row[at], Number) for row in rows[:50]) else "---"
        for at in range(len(rows[0]))
    ]
    lines = [
        f"| {' | '.join(cells)} |"
        for cells in (map(escaped, rows[0]), rule, *(map(escaped, row) for row in rows[1:]))
    ]
    if line := _settings_line(settings):
        lines += ["", f"<!-- {line} -->"]
    return "\n".join(lines) + "\n"


def _differences(board: Board, text: str, form: Format, rules: Rules) -> list[str]:
    try:
        grids = text_grids(text, "export.csv" if form == "csv" else "export.md", TableOptions(), rules.tables)
        back = board_in(grids, Context(TableOptions(), rules)).board
    except InputError as error:
        return [error.cause]
    found = [f"the criterion {c.name}" for c in board.criteria if c not in back.criteria]
    read = {gap.id: gap for gap in back.gaps}
    found += [f"the gap {gap.id}" for gap in board.gaps if read.get(gap.id) != gap]
    return found or (["the board's options"] if back != board else [])
