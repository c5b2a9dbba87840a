"""Rank the gaps in files, and test the ranking. numpy is loaded by the first call."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from trimtab.api.inputs.board_files import ballots_at, is_stored, short_names
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.errors import InputError
from trimtab.ranking.board import Reading
from trimtab.ranking.overrides import overridden
from trimtab.ranking.same_gaps import spelled_alike
from trimtab.tables.options import TableOptions
from trimtab.words import listing

if TYPE_CHECKING:
    from trimtab.ranking.perturbation import Perturbation


def perturb_files(
    *files: Location,
    options: TableOptions | None = None,
    renormalize: Reading | None = None,
    top: int | None = None,
    rules: RulesArgument = None,
) -> Perturbation:
    """Rank the gaps in files, then move each weight and rank again.

    Parameters
    ----------
    *files
        A table, a stored board or a folder. Several are one for each person, and their scores and weights
        are merged by the mean.
    options
        How to read a table, where it does not say.
    renormalize
        `"hold"` keeps a moved weight at its new value; `"rescale-all"` divides all by their sum. Default:
        the board's, else the rules'.
    top
        How many gaps will be picked. Default: the board's number, else the rules'.
    rules
        `Rules` to use as they are, or a file to lay over those of the first file's `.trimtab/`, else the
        working folder's.

    Returns
    -------
    Perturbation
        As from `perturb`. With several files, `people` says whether their differences matter.

    Raises
    ------
    InputError
        There is no file, one cannot be read, the files do not fit together, or a score or a weight fails a
        gate.
    """
    from trimtab.ranking.matrix import matrix_of
    from trimtab.ranking.people import compare_boards, merge_boards
    from trimtab.ranking.perturbation import Perturbation

    if not files:
        raise InputError("there is nothing to rank", remedy="Name a table, a stored board or a folder.")
    options = options or TableOptions()
    paths = dict(zip(short_names(files), map(Path, files), strict=True))
    in_force = rules_for(files[0], rules)
    boards, noted = {}, dict[str, list[str]]()
    try:
        for person, (board, notes) in ballots_at(paths, options, in_force).items():
            boards[person] = overridden(board, renormalize=renormalize, top=top)
            for note in notes:
                noted.setdefault(note, []).append(person)
        notes = tuple(n if len(who) == len(paths) else f"{listing(who)}: {n}" for n, who in noted.items())
        # A stored board is work in progress, where a table is handed in as finished.
        unfinished = all(map(is_stored, paths.values()))
        if len(boards) == 1:
            (board,) = boards.values()
            matrix = matrix_of(board, in_force, normalize=options.normalize, skip_unranked=unfinished)
            return Perturbation(matrix, in_force, notes=notes)
        boards = spelled_alike(boards)
        merged = merge_boards(boards, in_force, normalize=options.normalize)
        matrix = matrix_of(merged.board, in_force, skip_unranked=unfinished)
        people = compare_boards(boards, merged, matrix, in_force)
        return Perturbation(matrix, in_force, notes=notes + merged.notes, people=people)
    except InputError as error:
        error.file = str(paths.get(error.file, error.file)) or ", ".join(map(str, files))
        raise
