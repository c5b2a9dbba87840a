"""From a file to a board."""

import json
from os import PathLike
from pathlib import Path

from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.rules import Rules
from trimtab.tables.delimited import read_delimited
from trimtab.tables.numbers import parse_number
from trimtab.tables.options import TableOptions
from trimtab.tables.reading import Problem, TableReading


def read_board(path: str | PathLike[str], options: TableOptions, rules: Rules) -> TableReading:
    text, problems = Path(path).read_text(), []
    if text.startswith("{"):
        data = json.loads(text)
        weights = data["weights"]
        records = data.get("records") or [{"id": k, "scores": v} for k, v in data["score_matrix"].items()]
        gaps = [
            Gap(
                r["id"],
                r.get("title", r["id"]),
                incomplete=r.get("status") == "incomplete",
                scores=r["scores"],
            )
            for r in records
        ]
    else:
        grid = read_delimited(text.split("\n"), str(path), options.separator, rules.tables)
        names, gaps = grid.rows[0][1:], []
        weights = dict(zip(names, map(float, grid.rows[1][1:]), strict=True))
        for line, (gap, *cells) in zip(grid.lines[2:], grid.rows[2:], strict=True):
            scores = {}
            for name, cell in zip(names, cells, strict=True):
                if (value := parse_number(cell)) is not None:
                    scores[name] = value
                    continue
                cause, place = f"{gap} has no {name}", grid.place(line, name)
                problems.append(
                    Problem(
                        gap=gap, criterion=name, text=cell, line=line, place=place, cause=cause, remedy=""
                    )
                )
            gaps.append(Gap(gap, gap, scores=scores))
    criteria = tuple(Criterion(n, w, n in options.cost) for n, w in (options.weights or weights).items())
    board = Board(criteria, tuple(gaps), method=options.method, scaling=options.scale)
    return TableReading(file=str(path), board=board, problems=tuple(problems))
