"""The board in a table, a stored file or a folder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.inputs.boards import load_board
from trimtab.api.inputs.rules import Location, Rules
from trimtab.api.inputs.tables import read_table
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.ranking.overrides import overridden
from trimtab.tables.cells import CellReader
from trimtab.words import listing

if TYPE_CHECKING:
    from trimtab.tables.options import TableOptions


def is_stored(path: Path) -> bool:
    """Whether a path names a board of a `.trimtab` folder, and not a table."""
    return path.is_dir() or path.suffix == ".toml"


def short_names(files: Sequence[Location]) -> list[str]:
    """Each file's shortest name that tells it from the others."""
    paths = [Path(file) for file in files]
    places = [path.resolve() for path in paths]
    if twice := [path for path, place in zip(paths, places, strict=True) if places.count(place) > 1]:
        raise InputError("it is named twice", file=twice[0], remedy="Give one table for each person.")
    stems = [path.stem or place.name for path, place in zip(paths, places, strict=True)]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


def _ballot_at(path: Path, options: TableOptions, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    """One of several people's boards, in which a blank is an abstention and no fault."""
    if is_stored(path):
        return board_at(path, options, rules)
    reading = read_table(path, options=options, strict=False, rules=rules)
    blanks = CellReader(rules.tables).is_missing
    faults = tuple(problem for problem in reading.problems if not (problem.gap and blanks(problem.text)))
    return replace(reading, problems=faults).checked().board, reading.notes


def ballots_at(
    paths: Mapping[str, Path], options: TableOptions, rules: Rules
) -> dict[str, tuple[Board, tuple[str, ...]]]:
    """Each person's board and notes. A column that one left empty is a criterion if it is another's."""
    if len(paths) == 1:
        return {person: board_at(path, options, rules) for person, path in paths.items()}
    read = {person: _ballot_at(path, options, rules) for person, path in paths.items()}
    criteria = {name.casefold() for board, _ in read.values() for name in board.columns}
    for person, path in paths.items():
        if not is_stored(path) and (lacking := criteria - set(map(str.casefold, read[person][0].columns))):
            uses = read_table(path, options=options, strict=False, rules=rules).choices.columns
            empty = [
                use.heading for use in uses if use.detail == "empty" and use.heading.casefold() in lacking
            ]
            read[person] = _ballot_at(path, replace(options, keep=(*options.keep, *empty)), rules)
    return read


def board_at(path: Location, options: TableOptions, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    """A table's, a stored or a folder's board with the options applied, and the notes on reading it."""
    if not isinstance(path, Path) or not is_stored(path):
        reading = read_table(path, options=options, rules=rules)
        return reading.board, reading.notes
    board = overridden(
        load_board(path, rules),
        weights=options.weights,
        cost=options.cost,
        scale=options.scale,
        method=options.method,
        per=options.per,
    )
    taken = ("weights", "normalize", "cost", "scale", "method", "per", "sizes")
    unused = [
        f"--{f.replace('_', '-')}"
        for f in options.__struct_fields__
        if f not in taken and getattr(options, f)
    ]
    return board, (
        f"A stored board is not a table, so it takes no {listing(unused, last='or')}.",
    ) if unused else ()
