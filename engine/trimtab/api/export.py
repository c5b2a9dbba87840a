"""Write a board as CSV or Markdown."""

import os
from pathlib import Path
from typing import cast

import msgspec

from trimtab.api.inputs.board_files import board_at, table_at
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableOptions
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.storage.files import replace_file, writing
from trimtab.tables.export import Format, blank_board, write_board
from trimtab.tables.formats.registry import (
    CSV,
    MARKDOWN,
    WRITTEN_FORMATS,
    WRITTEN_SUFFIXES,
    WRITTEN_TITLES,
    TextFormat,
    format_named_by,
)

__all__ = ["WRITTEN_FORMATS", "WRITTEN_SUFFIXES", "Export", "Format", "export", "export_board"]


class Export(msgspec.Struct, frozen=True):
    """What was written. `output` is None when the text was only returned."""

    output: str | None
    format: Format
    gaps: int
    criteria: int
    text: str
    notes: tuple[str, ...]


@at_stack_root
def export(
    path: Location = ".",
    *,
    output: Location | None = None,
    format: Format | None = None,
    blank: bool = False,
    options: TableOptions | None = None,
    rules: RulesArgument = None,
) -> Export:
    """A board as CSV or Markdown that reads back the same. A missing score stays an empty cell.

    Parameters
    ----------
    path
        A folder, a stored board or a table.
    output
        The file to write. Without it the text is only returned.
    format
        `"csv"` or `"markdown"`. Default: as the name of `output` says, or CSV without one.
    blank
        Leave out the scores and the closed gaps, so that each person can fill in a copy.
    options
        How to read a table, where it does not say.
    rules
        `Rules` to use as they are, or a file to lay over those of the path's `.trimtab/`, else the working
        folder's.

    Returns
    -------
    Export
        The `text`, its `format`, and the numbers of `gaps` and `criteria`.

    Raises
    ------
    InputError
        The board is empty or cannot be read, a score is mistyped (it would be lost), or `output` is the
        table being read, has a name that shows no format, or holds scores that `blank` would replace.
    StorageError
        `output` cannot be written.
    """
    source, in_force = Path(path), rules_for(path, rules)
    if output is not None and Path(output).exists() and source.exists() and source.samefile(output):
        raise InputError("this is the table that is being read", file=output, remedy="Name another --output.")
    if source.is_dir() or source.suffix == ".toml":
        board, notes = board_at(source, options or TableOptions(), in_force)
    else:
        reading = table_at(path, options or TableOptions(), in_force, strict=False)
        faults = tuple(problem for problem in reading.problems if problem.text or not problem.gap)
        board, notes = msgspec.structs.replace(reading, problems=faults).checked().board, reading.notes
    if blank and output is not None:
        _refuse_filled_in(Path(output), in_force)
    written = export_board(blank_board(board, in_force) if blank else board, output, in_force, format=format)
    return msgspec.structs.replace(written, notes=(*notes, *written.notes))


def export_board(
    board: Board, output: Location | None, rules: Rules, *, format: Format | None = None
) -> Export:
    """Write a board, whole or not at all."""
    if not board.gaps or not board.criteria:
        raise InputError("the board is empty", remedy="Add a gap and a criterion first.")
    form = _chosen_format(format, output)
    text, notes = write_board(board, form, rules)
    if output is not None:
        _write(Path(output), text.encode("utf-8" if text.isascii() else form.encoding))
    name = None if output is None else str(output)
    return Export(
        name, format or cast(Format, form.name), len(board.gaps), len(board.criteria), text, tuple(notes)
    )


def _refuse_filled_in(output: Path, rules: Rules) -> None:
    try:
        gaps = table_at(output, TableOptions(), rules, strict=False).board.gaps if output.is_file() else ()
    except InputError:
        return  # It is no table, so nobody's scores are lost.
    if any(gap.scores for gap in gaps):
        raise InputError("someone has filled this in", file=output, remedy="Name another file, or delete it.")


def _write(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        with writing(path):  # A pipe or a device is written to, never replaced.
            path.write_bytes(data)
    else:
        replace_file(Path(os.path.realpath(path)), data)


def _chosen_format(asked: Format | None, output: Location | None) -> TextFormat:
    if asked:
        # A caller that is not type-checked may spell it md.
        return WRITTEN_FORMATS.get(asked, MARKDOWN)
    form = CSV if output is None else format_named_by(Path(output))
    if isinstance(form, TextFormat) and form.write:
        return form
    remedy = f"End the name in {WRITTEN_SUFFIXES}."
    raise InputError(f"a board is written as {WRITTEN_TITLES}", file=output, remedy=remedy)
