"""Choose the best set of gaps for a budget. numpy and scipy are loaded by the first call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.inputs.board_files import boards_at, source_name
from trimtab.api.inputs.rules import Location, Rules, RulesArgument, rules_for
from trimtab.errors import InputError
from trimtab.ranking.board import Board, Reading
from trimtab.ranking.overrides import overridden
from trimtab.ranking.pick import sentences
from trimtab.ranking.pick.budgets import COUNT, budget_columns, is_count, number_text, unit_of
from trimtab.ranking.pick.conditions import outside_needs, with_conditions, with_needs_met
from trimtab.ranking.same_gaps import spelled_alike
from trimtab.tables.cells import CellReader
from trimtab.tables.options import DecimalMark, TableOptions
from trimtab.words import listing, suggestion

if TYPE_CHECKING:
    from trimtab.ranking.pick.result import BestSet

__all__ = ["is_count", "number_text", "pick", "sentences", "typed_amount"]


def pick(
    *files: Location,
    budget: Mapping[str, float | str] | None = None,
    must: Iterable[str] = (),
    out: Iterable[str] = (),
    needs: Mapping[str, str | Iterable[str]] | None = None,
    one_of: Iterable[Iterable[str]] = (),
    met: Iterable[str] = (),
    why: Iterable[str] = (),
    options: TableOptions | None = None,
    renormalize: Reading | None = None,
    rules: RulesArgument = None,
) -> BestSet:
    """Choose the set of gaps with the highest sum of totals that fits the budgets, exactly.

    Parameters
    ----------
    *files
        A table, a stored board or a folder. Several are one for each person, and are merged by the mean.
    budget
        A limit for each column that is spending, such as `{"days": 30}` or `{"Estimate": "6w"}`. `"count"`
        limits how many gaps are taken. Default: the board's budgets.
    must, out
        Gaps that have to be in the set, and gaps that may not be. Here and below a gap goes by its id or its
        title, and the conditions add to the board's own.
    needs
        For a gap, the gaps without which it cannot be taken.
    one_of
        Groups of gaps, of each of which at most one is taken.
    met
        Needs that are no gap of the board, and count as met; or `"all"`. Any other such need is refused.
    why
        Gaps for which the result says what taking them would push out.
    options
        How to read a table, where it does not say.
    renormalize
        How a scenario moves the other weights, as in `perturb`.
    rules
        `Rules` to use as they are, or a file to lay over those of the first file's `.trimtab/`, else the
        working folder's.

    Returns
    -------
    BestSet
        The gaps that are `picked`, their `value`, and the `core` that every scenario keeps. While the solver
        runs, the process's standard output is shut off, since the solver would print to it.

    Raises
    ------
    InputError
        A file cannot be read, a column or a gap is unknown, or the conditions cannot be met.
    """
    if not files:
        raise InputError("there is nothing to pick from", remedy="Name a table, a stored board or a folder.")
    options, in_force = options or TableOptions(), rules_for(files[0], rules)
    try:
        board, notes = _read(files, replace(options, sizes=(*options.sizes, *(budget or ()))), in_force)
        board = overridden(board, renormalize=renormalize)
        if budget:
            board = replace(board, budgets=_limits(board, budget, options.decimal, in_force))
        pairs = [(gap, need) for gap, needed in (needs or {}).items() for need in _listed(needed)]
        board = with_conditions(board, must=must, out=out, needs=pairs, one_of=one_of)
        outside, board = outside_needs(board), with_needs_met(board, _listed(met))
        if gone := sorted(outside.keys() - outside_needs(board).keys()):
            notes.append(f"Counted as met: {listing(gone, most=12)}.")
        from trimtab.ranking.pick.result import BestSet

        return BestSet(board, in_force, normalize=options.normalize, notes=notes, why=_listed(why))
    except InputError as error:
        error.file = error.file or ", ".join(map(source_name, files))
        raise


def typed_amount(
    text: str,
    board: Board,
    column: str,
    rules: Rules,
    mark: DecimalMark | None = None,
    *,
    ranged: bool = False,
) -> list[float]:
    """`30`, `1.5k`, or `6w` where the column has a unit of time. If `ranged`, also the two ends of `2-5`."""
    from trimtab.tables.sizes import ends_in_unit, named_unit  # here and below: loads the table reader

    unit = unit_of(board, column) or named_unit(column, rules)
    ends = sorted(set(ends_in_unit(text.strip(), unit, CellReader(rules.tables), mark or "point")))
    if not ends or ends[0] < 0 or (len(ends) > 1 and not ranged):
        remedy = f"Give a number from 0, in {f'the unit {unit}' if unit else 'the unit of the column'}."
        raise InputError(f"{text[:40] or 'nothing'} is not an amount of {column}", remedy=remedy)
    return ends


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _read(files: tuple[Location, ...], options: TableOptions, rules: Rules) -> tuple[Board, list[str]]:
    from trimtab.ranking.people import merge_boards

    read = boards_at(files, options, rules)
    board, notes = next(iter(read.boards.values())), read.notes
    if len(read.boards) > 1:
        merged = merge_boards(spelled_alike(read.boards), rules, normalize=options.normalize)
        board, notes = merged.board, (*notes, *merged.notes)
    return board, list(notes)


def _limits(
    board: Board, budget: Mapping[str, float | str], mark: DecimalMark | None, rules: Rules
) -> dict[str, float]:
    from trimtab.tables.sizes import columns_named

    known, limits = budget_columns(board), dict[str, float]()
    for name, limit in budget.items():
        if (
            len(found := columns_named(name, [c for c in known if c != COUNT]) or columns_named(name, known))
            != 1
        ):
            raise InputError(f"there is no column {name}", place="budget", remedy=suggestion(name, known))
        if (column := found[0]) in limits:
            raise InputError(f"{column} has two limits", place="budget", remedy="Give it one.")
        limits[column] = (
            typed_amount(limit, board, column, rules, mark)[0] if isinstance(limit, str) else float(limit)
        )
    return limits
