"""Write a board as CSV or Markdown."""

import os
from pathlib import Path

import msgspec

from trimtab.api.inputs.board_files import board_at
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableOptions, read_table
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.storage.files import replace_file, writing
from trimtab.tables.export import Format, write_board
from trimtab.tables.formats.sources import MARKDOWN_SUFFIXES


class Export(msgspec.Struct, frozen=True):
    """What was written. `output` is None when the text was only returned."""

    output: str | None
    format: Format
    gaps: int
    criteria: int
    text: str
    notes: tuple[str, ...]


def export(
    path: Location = ".",
    *,
    output: Location | None = None,
    format: Format | None = None,
    options: TableOptions | None = None,
    rules: RulesArgument = None,
) -> Export:
    """A folder's board, or a table's, as CSV or Markdown that reads back the same.

    The format follows the name of `output`. A missing score stays an empty cell; a mistyped one is
    refused, since it would be lost. The table that is read is never written.
    """
    source, in_force = Path(path), rules_for(path, rules)
    if output is not None and Path(output).exists() and source.exists() and source.samefile(output):
        raise InputError("this is the table that is being read", file=output, remedy="Name another --output.")
    if source.is_dir() or source.suffix == ".toml":
        board, notes = board_at(source, options or TableOptions(), in_force)
    else:
        reading = read_table(path, options=options, strict=False, rules=in_force)
        faults = tuple(problem for problem in reading.problems if problem.text or not problem.gap)
        board, notes = msgspec.structs.replace(reading, problems=faults).checked().board, reading.notes
    written = export_board(board, output, in_force, format=format)
    return msgspec.structs.replace(written, notes=(*notes, *written.notes))


def export_board(
    board: Board, output: Location | None, rules: Rules, *, format: Format | None = None
) -> Export:
    """Write a board, whole or not at all."""
    if not board.gaps or not board.criteria:
        raise InputError("the board is empty", remedy="Add a gap and a criterion first.")
    format = format or ("csv" if output is None else _format_of(Path(output)))
    text, notes = write_board(board, format, rules)
    if output is not None:
        # Without the byte-order mark, Excel takes UTF-8 for its own code page.
        _write(Path(output), text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8"))
    name = None if output is None else str(output)
    return Export(name, format, len(board.gaps), len(board.criteria), text, tuple(notes))


def _write(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        with writing(path):  # A pipe or a device is written to, never replaced.
            path.write_bytes(data)
    else:
        replace_file(Path(os.path.realpath(path)), data)


def _format_of(path: Path) -> Format:
    if path.suffix.lower() in MARKDOWN_SUFFIXES:
        return "markdown"
    if path.suffix.lower() == ".csv":
        return "csv"
    raise InputError(
        "a board is written as CSV or Markdown", file=path, remedy="End the name in .csv or .md."
    )
