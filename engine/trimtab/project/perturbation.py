"""Rank gaps, and test the ranking against its weights. numpy is loaded by the first call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from trimtab.errors import InputError
from trimtab.project.boards import load_board
from trimtab.project.rules import Location, Rules, RulesArgument, rules_for
from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Method, Reading, Scaling
from trimtab.ranking.overrides import overridden
from trimtab.wording import listing

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from trimtab.ranking.perturbation import Perturbation
    from trimtab.tables.options import TableOptions

__all__ = [
    "board_at",
    "is_stored",
    "meets_verdict",
    "perturb",
    "perturb_files",
    "phrases",
    "short_names",
    "stability_of",
]

NEVER = "never"


def perturb(
    scores: ArrayLike | Mapping[str, Sequence[float]] | Mapping[str, Mapping[str, float]],
    weights: ArrayLike | Mapping[str, float],
    *,
    ids: Iterable[str] | None = None,
    criteria: Iterable[str] | None = None,
    normalize: bool = False,
    cost: Iterable[str | int] = (),
    scale: Scaling | None = None,
    method: Method | None = None,
    per: ArrayLike | None = None,
    renormalize: Reading | None = None,
    top: int | None = None,
    rules: RulesArgument = None,
) -> Perturbation:
    """Rank the rows of `scores` by `weights`, then move each weight and rank again.

    `scores` has a row for each gap and a column for each criterion. Mappings and data frames bring
    their own names; otherwise give `ids` and `criteria`, or get `gap_1` and `criterion_1` onwards.
    `cost` holds the names or column numbers (from 0) on which lower is better, and `per` a size for
    each gap to divide by. The other options are the flags of `trimtab perturb`, and the result has
    its JSON fields as attributes. Input that fails a gate raises `InputError`, a `ValueError`.
    """
    from trimtab.ranking.arrays import cost_names, labelled
    from trimtab.ranking.matrix import matrix_from
    from trimtab.ranking.perturbation import Perturbation

    in_force = rules_for(None, rules)
    table, gaps, frame = labelled(scores, weights, ids, criteria, per)
    costs = cost_names(cost, frame)
    frame = overridden(frame, cost=costs, scale=scale, method=method, renormalize=renormalize, top=top)
    try:
        matrix = matrix_from(table, frame, in_force, ids=gaps, names=gaps, normalize=normalize)
    except InputError as error:
        error.remedy = error.remedy.replace("--normalize", "normalize=True").replace("--cost", "cost=")
        raise
    return Perturbation(matrix, in_force)


def perturb_files(
    *files: Location,
    options: TableOptions | None = None,
    renormalize: Reading | None = None,
    top: int | None = None,
    rules: RulesArgument = None,
) -> Perturbation:
    """`perturb` on a table, a stored board or a folder's board. Several are one for each person.

    Their scores and weights are merged by the mean, and `people` says whether the differences matter.
    """
    from trimtab.project.tabular import TableOptions
    from trimtab.ranking.matching import spelled_alike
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
        for person, path in paths.items():
            board, notes = board_at(path, options, in_force)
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


def stability_of(board: Board, rules: Rules) -> Perturbation:
    """The stability of a board that is being edited: gaps that cannot be ranked yet are left out."""
    from trimtab.ranking.perturbation import perturb_board

    try:
        return perturb_board(board, rules, skip_unranked=True)
    except InputError as error:
        if "--" in error.remedy:  # the app has no flags
            error.remedy = "Correct the weights on the Gaps screen."
        raise


def meets_verdict(result: Perturbation, verdict: str) -> bool:
    """Whether the result has this verdict or a worse one. Nothing meets `never`."""
    if verdict == NEVER:
        return False
    try:
        return result.verdict.index <= result.rules.band_named("verdicts", verdict).index
    except InputError as error:
        error.place = "--fail-on"
        raise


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


def board_at(path: Path, options: TableOptions, rules: Rules) -> tuple[Board, tuple[str, ...]]:
    """A table's, a stored or a folder's board with the options applied, and the notes on reading it."""
    from trimtab.project.tabular import read_table

    if not is_stored(path):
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
    taken = ("weights", "normalize", "cost", "scale", "method", "per")
    unused = [
        f"--{f.replace('_', '-')}"
        for f in options.__struct_fields__
        if f not in taken and getattr(options, f)
    ]
    return board, (
        f"A stored board is not a table, so it takes no {listing(unused, last='or')}.",
    ) if unused else ()
