"""Columns that are headed just Effort, Cost or the like, and do not say which way is better."""

from collections.abc import Sequence

from msgspec.structs import replace

from trimtab.ranking.board import Board
from trimtab.ranking.live_ranks import live_ranks
from trimtab.rules import Rules
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import sample
from trimtab.tables.layout.headings import only_of
from trimtab.tables.normalize import BRACKETS, fold, mentions
from trimtab.words import LeadNote, listing, quoted


def spot_costs(columns: list[Column], context: Context) -> tuple[str, ...]:
    """Mark those that hold amounts as costs, and name those with bare scores, which may run either way."""
    words, unsure = context.rules.tables.costs, []
    for column in having(columns, "criterion"):
        if column.cost is not None or not only_of(
            column.name, words.qualifiers + words.units, words.headings
        ):
            continue
        if held := _amounts_in(column, context):
            column.cost = True
            context.notes.append(
                f"{column.name} holds {held}, so it was read as a cost: lower is better. "
                f"--benefit {quoted(column.name)} says otherwise."
            )
        elif column.numeric and not column.budgeted:
            unsure.append(column.name)
    return tuple(unsure)


def _amounts_in(column: Column, context: Context) -> str:
    """High effort is much effort, where an excellent price, or one of five stars, is a low one."""
    tables = context.rules.tables
    cells = list(filter(None, map(context.cells.read, sample(column.cells, context.cells))))
    if not column.numeric:
        amounts = {fold(word) for name in tables.costs.words for word in tables.score_words.get(name, ())}
        return "levels or sizes" if cells and all(cell.word in amounts for cell in cells) else ""
    units = [cell.unit for cell in cells if cell.unit]
    if not column.scale and not any(cell.top for cell in cells):
        units += BRACKETS.findall(column.name)
    has_unit = any(
        mentions(unit, tables.costs.units) or set(unit) & set(tables.costs.currencies) for unit in units
    )
    return "amounts with a unit" if has_unit else ""


def other_readings(board: Board, unsure: Sequence[str], rules: Rules) -> tuple[str, ...]:
    """A warning if the leader or the shortlist hangs on reading these criteria as higher is better."""
    if not unsure:
        return ()
    top = board.top or rules.perturbation.top
    leaders, shortlist = _first(board, top, rules)
    for names in [unsure, *([name] for name in unsure if len(unsure) > 1)]:
        criteria = tuple(replace(c, cost=True) if c.name in names else c for c in board.criteria)
        other_leaders, other_shortlist = _first(replace(board, criteria=criteria), top, rules)
        if other_leaders != leaders:
            change = (
                f"{listing(other_leaders, most=3)} {'leads' if len(other_leaders) == 1 else 'tie for first'}"
            )
        elif other_shortlist != shortlist:
            change = f"the top {top:,} are {listing(other_shortlist, most=5)}"
        else:
            continue
        flags = (" ".join(f"--{flag} {quoted(name)}" for name in names) for flag in ("cost", "benefit"))
        read = f"{listing(names)} {'was' if len(names) == 1 else 'were'} read as higher is better"
        return (LeadNote(f"{read}; if lower is, {change}. Say which with {' or '.join(flags)}."),)
    return ()


def _first(board: Board, top: int, rules: Rules) -> tuple[list[str], list[str]]:
    ranked = [(gap.name, rank) for gap, rank in zip(board.gaps, live_ranks(board, rules).ranks, strict=True)]
    return [name for name, rank in ranked if rank == 1], [
        name for name, rank in ranked if rank and rank <= top
    ]
