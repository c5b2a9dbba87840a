"""From a pasted block of text to new gaps: a line each, or cells copied from a spreadsheet or a document."""

import msgspec

from trimtab.errors import InputError
from trimtab.ranking.board import Board, Gap
from trimtab.rules import Rules
from trimtab.tables.boards import board_in
from trimtab.tables.context import Context
from trimtab.tables.formats.markdown import list_item
from trimtab.tables.formats.sources import text_grids
from trimtab.tables.grid import Grid, collect
from trimtab.tables.normalize import matching
from trimtab.tables.options import TableOptions
from trimtab.tables.result import TableReading
from trimtab.words import listing

_FILE = "the pasted text"


def read_pasted(text: str, board: Board, rules: Rules) -> TableReading:
    """The gaps to add to a board. Scores go by heading if there are headings, else in the board's order.

    A table with headings that is pasted into an empty board brings its own criteria, weights and method.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    context = Context(TableOptions(criteria_in="columns"), rules)
    grid = _as_table(text, context)
    if grid is None:
        lines = (line.strip() for line in text.split("\n"))
        names = [item[1] if (item := list_item(line)) else line for line in lines if line]
        reading = TableReading(file=_FILE, board=Board(gaps=tuple(Gap(name, name) for name in names)))
    else:
        headed = _with_headings(grid, board, context)
        if headed is grid and not board.gaps:
            return board_in([grid], Context(TableOptions(), rules))
        reading = board_in([headed], context)
    return _fitted(reading, board)


def _as_table(text: str, context: Context) -> Grid | None:
    """Names may hold commas, so lines are cut into cells only where that gives scores."""
    try:
        grid = text_grids(text, _FILE, context.options, context.rules.tables)[0]
    except (InputError, IndexError):
        return None
    scored = sum(any(map(context.cells.is_score, row[1:])) for row in grid.rows)
    is_table = grid.kind != "list" and grid.separator != " " and scored * 2 >= len(grid.rows) > 0
    return grid if is_table else None


def _with_headings(grid: Grid, board: Board, context: Context) -> Grid:
    reader = context.cells
    if grid.headed or (not any(map(reader.is_score, grid.rows[0][1:])) and all(grid.rows[0][1:])):
        return grid
    first = min(at for row in grid.rows for at, cell in enumerate(row) if at and reader.is_score(cell))
    names = ["title"] if first == 1 else ["id", "title", "description"][:first]
    headings = [*names, *(f"column {at + 1}" for at in range(len(names), first)), *board.columns]
    headings += [f"column {at + 1}" for at in range(len(headings), grid.width)]
    context.options = msgspec.structs.replace(context.options, keep=tuple(headings[first : grid.width]))
    blank = Grid(file=_FILE, rows=[], lines=[], separator=grid.separator, headed=True)
    rows = [(0, headings[: grid.width]), *zip(grid.lines, grid.rows, strict=True)]
    return collect(blank, rows, context.rules.tables.limits)


def _fitted(reading: TableReading, board: Board) -> TableReading:
    """The gaps with the board's names for the criteria, and with ids that it does not have yet."""
    names = {name: found[0] for name in reading.board.columns if (found := matching(name, board.columns))}
    taken = {gap.id for gap in board.gaps}
    ids, gaps, renamed = {}, [], []
    for gap in reading.board.gaps:
        key, number = gap.id, 1
        while key in taken:
            number += 1
            key = f"{gap.id} ({number})"
        taken.add(key)
        ids[gap.id] = key
        if key != gap.id:
            renamed.append(gap.id)
        scores = {names[name]: score for name, score in gap.scores.items() if name in names}
        reasons = {names[name]: why for name, why in gap.rationales.items() if name in names}
        ranges = {names[name]: ends for name, ends in gap.ranges.items() if name in names}
        gaps.append(msgspec.structs.replace(gap, id=key, scores=scores, rationales=reasons, ranges=ranges))
    notes = [note for note in reading.notes if note.startswith(("Skipped", "In "))]
    if unknown := [name for name in reading.board.columns if name not in names]:
        notes.append(f"Skipped {listing(unknown, most=6)}: the board has no such criterion.")
    if renamed:
        notes.append(f"There already was {listing(renamed, most=3)}; the new ids end in a number.")
    problems = [
        msgspec.structs.replace(problem, gap=ids[problem.gap], criterion=names[problem.criterion])
        for problem in reading.problems
        if problem.gap and problem.text and problem.criterion in names
    ]
    new = Board(board.criteria, tuple(gaps), per=board.per)
    return TableReading(file=_FILE, board=new, notes=tuple(notes), problems=tuple(problems))
