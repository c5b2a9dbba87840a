"""Rank the gaps in files, and test the ranking. numpy is loaded by the first call."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from trimtab.api.inputs.board_files import boards_at, is_stored, source_name
from trimtab.api.inputs.rules import Location, Rules, RulesArgument, rules_for
from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Reading
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.overrides import overridden
from trimtab.ranking.same_gaps import spelled_alike
from trimtab.tables.options import TableOptions
from trimtab.words import count, listing, quoted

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
        are merged by the mean, as are those in a form's responses.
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
    in_force = rules_for(files[0], rules)
    sources: dict[str, Path] = {}
    try:
        read = boards_at(files, options, in_force)
        sources = read.files
        boards = {who: overridden(own, renormalize=renormalize, top=top) for who, own in read.boards.items()}
        if len(boards) == 1:
            (board,) = boards.values()
            _check_sized(board, files[0], in_force)
            matrix = matrix_of(board, in_force, normalize=options.normalize, skip_unranked=read.unfinished)
            return Perturbation(matrix, in_force, notes=read.notes)
        boards = spelled_alike(boards)
        merged = merge_boards(boards, in_force, normalize=options.normalize)
        matrix = matrix_of(merged.board, in_force, skip_unranked=read.unfinished)
        people = compare_boards(boards, merged, matrix, in_force)
        return Perturbation(matrix, in_force, notes=(*read.notes, *merged.notes), people=people)
    except InputError as error:
        error.file = str(sources.get(error.file, error.file)) or ", ".join(map(source_name, files))
        raise


def _check_sized(board: Board, file: Location, rules: Rules) -> None:
    """A tracker's export often has one score and an estimate, which give an order but no verdict."""
    if not board.sizes or len(board.criteria) != 1 or rules.perturbation.min_scenarios <= 2:
        return
    score, size = board.criteria[0].name, board.sizes[0].name
    order = [phrases.quoted(board.gaps[index].name) for index in live_ranks(board, rules).order]
    closed = sum(bool(gap.closed) for gap in board.gaps)
    without = f", without {count(closed, 'closed gap')}," if closed else ""
    ranked = f"By {score} alone{without} the order is {listing(order, most=5)}. " if order else ""
    command = f"trimtab pick {quoted(str(file))} --budget {quoted(f'{size}=N')}"
    weigh = "Add a criterion" if is_stored(Path(file)) else f"Weigh the two with --cost {quoted(size)}"
    raise InputError(
        f"a verdict needs two criteria to move weight between, and {score} is the only one: {size} is a size",
        remedy=f"{ranked}{weigh}, or choose the best set for a budget: {command}",
    )
