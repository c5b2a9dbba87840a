"""Compare rankings, or the boards that give them. numpy is loaded by the first call."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from trimtab.api.inputs.board_files import board_at, short_names
from trimtab.api.inputs.rules import Location, Rules, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableReading, read_ranking
from trimtab.errors import InputError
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
        The `comparisons` of each pair, and the conclusions that `converged` and `diverged`.

    Raises
    ------
    InputError
        There are fewer than two rankings, one cannot be read or lists a gap twice, their gaps differ, or
        `top` is below 1.
    """
    from trimtab.studies.agreement import agreement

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
    ranks, titles = _shared(read)
    found = agreement(ranks, combinations(ranks, 2), titles, top or in_force.perturbation.top, in_force)
    return replace(
        found, notes=tuple(f"{name}: {note}" for name, ranked in read.items() for note in ranked.notes)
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
    elif isinstance(table := read_ranking(path, options=options, rules=rules), TableReading):
        board, notes = table.checked().board, table.notes
    else:
        return _Ranked({row.name: row.rank for row in table.rows}, {}, table.notes, str(path))
    try:
        matrix = matrix_of(board, rules, normalize=options.normalize, skip_unranked=True)
    except InputError as error:
        error.file = str(path)
        raise
    ranks = dict(zip(matrix.ids, matrix.ranks().tolist(), strict=True))
    return _Ranked(
        ranks, dict(zip(matrix.ids, matrix.names, strict=True)), (*notes, *matrix.notes), str(path)
    )


def _shared(read: Mapping[str, _Ranked]) -> tuple[dict[str, dict[str, int]], dict[str, str]]:
    """The rankings by id, as 1, 2, 2, 4. One may call a gap by the title that a board gives it."""
    titles = {gap: title for ranked in reversed(list(read.values())) for gap, title in ranked.titles.items()}
    ids = {title: gap for gap, title in titles.items()} | {gap: gap for gap in titles}
    given = {
        name: {ids.get(gap, gap): rank for gap, rank in ranked.ranks.items()} for name, ranked in read.items()
    }
    (first_name, first), *_ = given.items()
    ranks = {}
    for name, ranking in given.items():
        where = read[name].file or name
        if len(ranking) < max(2, len(read[name].ranks)):
            raise InputError(
                "a ranking needs two or more different gaps", file=where, remedy="List each gap once."
            )
        lacking, extra = ([gap for gap in a if gap not in b] for a, b in ((first, ranking), (ranking, first)))
        if lacking or extra:
            faults = [
                f"{verb} {listing(gaps, most=5)}"
                for verb, gaps in (("lacks", lacking), ("adds", extra))
                if gaps
            ]
            remedy = "Rank the same gaps in each, or leave one out of a table with --ignore NAME."
            raise InputError(f"beside {first_name} it {listing(faults)}", file=where, remedy=remedy)
        order = sorted(ranking.values())
        ranks[name] = {
            gap: bisect_left(order, ranking[gap]) + 1 for gap in sorted(ranking, key=ranking.__getitem__)
        }
    return ranks, {gap: titles.get(gap, gap) for gap in first}
