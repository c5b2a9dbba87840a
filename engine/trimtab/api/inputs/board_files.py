"""The board in a table, a stored file or a folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from trimtab.api.inputs.boards import load_board
from trimtab.api.inputs.rules import Location, Rules
from trimtab.api.inputs.tables import TableReading, read_table
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.ranking.overrides import overridden
from trimtab.storage.boards import BOARDS, table_board_name
from trimtab.storage.kinds import FOLDER
from trimtab.tables.cells import CellReader
from trimtab.words import listing, quoted

if TYPE_CHECKING:
    from trimtab.tables.options import TableOptions


def is_stored(path: Path) -> bool:
    """Whether a path names a board of a `.trimtab` folder, and not a table."""
    return path.is_dir() or path.suffix == ".toml"


def source_name(path: Location) -> str:
    """How a message names a file."""
    return "standard input" if str(path) == "-" else str(path)


def short_names(files: Sequence[Location]) -> list[str]:
    """Each file's shortest name that tells it from the others."""
    paths = [Path(file) for file in files]
    places = [path.resolve() for path in paths]
    if twice := [path for path, place in zip(paths, places, strict=True) if places.count(place) > 1]:
        raise InputError("it is named twice", file=twice[0], remedy="Give one table for each person.")
    stems = [path.stem or place.name for path, place in zip(paths, places, strict=True)]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


class Boards(NamedTuple):
    """One for each person: a file's own, or each of those in a form's responses."""

    boards: dict[str, Board]
    files: dict[str, Path]
    notes: tuple[str, ...]
    unfinished: bool
    """Whether gaps may lack scores: a stored board is work in progress, and so is a tracker's export."""


def edited_note(path: Location) -> tuple[str, ...]:
    """What to say if the app has a board that began as this table."""
    table = Path(path)
    stored = table.parent / FOLDER / BOARDS.folder / f"{table_board_name(table)}.toml"
    if str(path) == "-" or not os.path.isfile(stored):  # noqa: PTH113 - unlike Path's, it never raises
        return ()
    return (
        f"This is the table, without the edits made to it in the app. For those, name {quoted(str(stored))}.",
    )


@contextmanager
def naming_edits(path: Location) -> Iterator[tuple[str, ...]]:
    """Gives the note on an edited board, and adds it to a refusal, since that board may be the way out."""
    note = edited_note(path)
    try:
        yield note
    except InputError as error:
        if note and note[0] not in error.remedy:
            error.remedy = f"{error.remedy.rstrip('.')}. {note[0]}"
        raise


def table_at(path: Location, options: TableOptions, rules: Rules, *, strict: bool = True) -> TableReading:
    """A table as a command reads it."""
    with naming_edits(path) as note:
        reading = read_table(path, options=options, strict=strict, rules=rules)
    return replace(reading, notes=(*reading.notes, *note))


def _readings(paths: Mapping[str, Path], options: TableOptions, rules: Rules) -> list[TableReading]:
    """A column that one person left empty is a criterion if it is another's."""
    is_alone = len(paths) == 1
    readings = [_ballot_at(path, options, rules, is_alone) for path in paths.values()]
    criteria = {name.casefold() for reading in readings for name in reading.board.columns}
    for at, path in enumerate(paths.values()):
        lacking = criteria - set(map(str.casefold, readings[at].board.columns))
        uses = readings[at].choices.columns
        if empty := [
            use.heading for use in uses if use.detail == "empty" and use.heading.casefold() in lacking
        ]:
            readings[at] = _ballot_at(path, replace(options, keep=(*options.keep, *empty)), rules, is_alone)
    return readings


def _ballot_at(path: Path, options: TableOptions, rules: Rules, is_alone: bool) -> TableReading:
    """Among several people's boards a blank is an abstention, and no fault."""
    if is_stored(path):
        board, notes = board_at(path, options, rules)
        return TableReading(file=str(path), board=board, notes=notes, unfinished=True)
    reading = table_at(path, options, rules, strict=is_alone)
    blanks = CellReader(rules.tables).is_missing
    faults = tuple(problem for problem in reading.problems if not (problem.gap and blanks(problem.text)))
    with naming_edits(path):
        return replace(reading, problems=faults).checked()


def boards_at(files: Sequence[Location], options: TableOptions, rules: Rules) -> Boards:
    """The boards in these files. A note that is not on all of them says whose it is."""
    paths = dict(zip(short_names(files), map(Path, files), strict=True))
    boards, sources, noted = dict[str, Board](), dict[str, Path](), dict[str, list[str]]()
    readings = _readings(paths, options, rules)
    for (name, path), reading in zip(paths.items(), readings, strict=True):
        for person, board in (reading.people or {name: reading.board}).items():
            is_taken = bool(reading.people) and (person in boards or person in paths)
            own = f"{person} ({name})" if is_taken and len(paths) > 1 else person
            boards[own], sources[own] = board, path
        for note in reading.notes:
            noted.setdefault(note, []).append(name)
    return Boards(
        boards,
        sources,
        tuple(note if len(who) == len(paths) else f"{listing(who)}: {note}" for note, who in noted.items()),
        all(reading.unfinished for reading in readings),
    )


def board_at(path: Location, options: TableOptions, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    """A table's, a stored or a folder's board with the options applied, and the notes on reading it."""
    if not isinstance(path, Path) or not is_stored(path):
        reading = table_at(path, options, rules)
        return reading.board, reading.notes
    board = overridden(
        load_board(path, rules),
        weights=options.weights,
        cost=options.cost,
        benefit=options.benefit,
        scale=options.scale,
        method=options.method,
        per=options.per,
    )
    taken = ("weights", "normalize", "cost", "benefit", "scale", "method", "per", "sizes")
    unused = [
        f"--{f.replace('_', '-')}"
        for f in options.__struct_fields__
        if f not in taken and getattr(options, f)
    ]
    return board, (
        f"A stored board is not a table, so it takes no {listing(unused, last='or')}.",
    ) if unused else ()
