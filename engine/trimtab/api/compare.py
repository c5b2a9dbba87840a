"""Compare rankings, or the boards that give them. numpy is loaded by the first call."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from trimtab.api.inputs.board_files import board_at, naming_edits, short_names
from trimtab.api.inputs.rules import Location, Rules, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableReading, read_ranking
from trimtab.errors import InputError
from trimtab.ranking.same_gaps import first_spelling
from trimtab.tables.options import TableOptions
from trimtab.words import listing

if TYPE_CHECKING:
    from trimtab.studies.agreement import RankingComparison

Given = Sequence[str] | Mapping[str, float]
"""Gaps from best to worst, or each gap's rank."""


class _Ranked(NamedTuple):
    ranks: Mapping[str, float]
    titles: Mapping[str, str]
    notes: Sequence[str] = ()
    file: str = ""


def compare(
    *rankings: Location | Given,
    top: int | None = None,
    options: TableOptions | None = None,
    rules: RulesArgument = None,
) -> RankingComparison:
    """τ, ρ and the large moves between each two rankings, and the conclusions that hold under all.

    Parameters
    ----------
    *rankings
        Each is a file with a ranking or a board, a folder, a list of gaps from best to worst, or a mapping
        from gap to rank.
    top
        How many gaps will be picked. Default: the rule `perturbation.top`.
    options
        How to read a table, where it does not say.
    rules
        `Rules` to use as they are, or a file to lay over those of the first file's `.trimtab/`, else the
        working folder's.

    Returns
    -------
    RankingComparison
        The `comparisons` of each pair, on the gaps that it shares and with those that `came` and `went`, and
        the conclusions that `converged` and `diverged`.

    Raises
    ------
    InputError
        There are fewer than two rankings, one cannot be read or lists a gap twice, they share fewer than two
        gaps, or `top` is below 1.
    """
    from trimtab.studies.agreement import agreement, with_differences

    if len(rankings) < 2:
        raise InputError("a comparison needs two rankings", remedy="Name another file.")
    if top is not None and top < 1:
        raise InputError(f"{top} is not allowed", place="top", remedy="Give a whole number from 1.")
    paths = [Path(ranking) if isinstance(ranking, str | PathLike) else None for ranking in rankings]
    in_force = rules_for(paths[0], rules)
    read = {
        name: _from_file(Path(given), options or TableOptions(), in_force)
        if isinstance(given, str | PathLike)
        else _from_values(given, name)
        for name, given in zip(_names(paths), rankings, strict=True)
    }
    whole, titles = _by_id(read)
    ranks = _shared(whole, read)
    titles = {gap: titles.get(gap, gap) for ranking in whole.values() for gap in ranking}
    found = agreement(ranks, combinations(ranks, 2), titles, top or in_force.perturbation.top, in_force)
    return replace(
        with_differences(found, whole, in_force),
        notes=tuple(f"{name}: {note}" for name, ranked in read.items() for note in ranked.notes),
    )


def _names(paths: Sequence[Path | None]) -> list[str]:
    """A file may be named twice, and a ranking given as values has only its number."""
    files = {path.resolve(): path for path in paths if path}
    short = dict(zip(files, short_names(list(files.values())), strict=True))
    names = [short[path.resolve()] if path else f"ranking {at}" for at, path in enumerate(paths, 1)]
    return [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]


def _from_values(given: Given, name: str) -> _Ranked:
    if isinstance(given, Mapping):
        if not all(map(isfinite, given.values())):
            raise InputError("a rank is not a finite number", place=name, remedy="Give each gap a rank.")
        return _Ranked({str(gap): rank for gap, rank in given.items()}, {})
    if twice := [str(gap) for gap, times in Counter(given).items() if times > 1]:
        raise InputError(f"{twice[0]} is listed twice", place=name, remedy="List each gap once.")
    return _Ranked({str(gap): rank for rank, gap in enumerate(given)}, {})


def _from_file(path: Path, options: TableOptions, rules: Rules) -> _Ranked:
    from trimtab.ranking.matrix import matrix_of

    if path.is_dir() or path.suffix == ".toml":
        board, notes = board_at(path, options, rules)
    else:
        with naming_edits(path) as edited:
            table = read_ranking(path, options=options, rules=rules)
        notes = (*table.notes, *edited)
        if not isinstance(table, TableReading):
            return _Ranked({row.name: row.rank for row in table.rows}, {}, notes, str(path))
        board = table.board
    try:
        matrix = matrix_of(board, rules, normalize=options.normalize, skip_unranked=True, for_verdict=False)
    except InputError as error:
        error.file = str(path)
        raise
    ranks = dict(zip(matrix.ids, matrix.ranks().tolist(), strict=True))
    return _Ranked(
        ranks, dict(zip(matrix.ids, matrix.names, strict=True)), (*notes, *matrix.notes), str(path)
    )


def _by_id(read: Mapping[str, _Ranked]) -> tuple[dict[str, dict[str, int]], dict[str, str]]:
    """The rankings by id. One may call a gap by the title that a board gives it, or in another case."""
    from trimtab.studies.agreement import among

    titles = {gap: title for ranked in reversed(list(read.values())) for gap, title in ranked.titles.items()}
    ids = {title: gap for gap, title in titles.items()} | {gap: gap for gap in titles}
    spelled = first_spelling([ids.get(gap, gap) for gap in ranked.ranks] for ranked in read.values())
    whole = {}
    for name, ranked in read.items():
        ranks = {spelled(ids.get(gap, gap)): rank for gap, rank in ranked.ranks.items()}
        if len(ranks) < max(2, len(ranked.ranks)):
            cause = "a ranking needs two or more different gaps"
            raise InputError(cause, file=ranked.file or name, remedy="List each gap once.")
        whole[name] = among(ranks, ranks)
    return whole, titles


def _shared(whole: Mapping[str, Mapping[str, int]], read: Mapping[str, _Ranked]) -> dict[str, dict[str, int]]:
    """The rankings of the gaps that all have."""
    from trimtab.studies.agreement import among

    names = list(whole)
    shared = set(whole[names[0]])
    for at, name in enumerate(names[1:], 1):
        shared &= whole[name].keys()
        if len(shared) < 2:
            cause = f"it shares {'only one gap' if shared else 'no gap'} with {listing(names[:at], most=3)}"
            remedy = "Give the gaps the same names in each, or choose the names with --name-column."
            raise InputError(cause, file=read[name].file or name, remedy=remedy)
    return {name: among(ranking, shared) for name, ranking in whole.items()}
