"""Columns that are headed just Effort, Cost or the like, and do not say which way is better."""

from trimtab.rules import Rules
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import sample
from trimtab.tables.layout.headings import only_of
from trimtab.tables.normalize import BRACKETS, fold, mentions
from trimtab.words import quoted


def spot_costs(columns: list[Column], context: Context) -> tuple[str, ...]:
    """Mark those that hold amounts as costs, and name those with bare scores, which may run either way."""
    unsure = []
    for column in having(columns, "criterion"):
        if column.cost is not None:
            continue
        if not is_headed_as_cost(column.name, context.rules):
            unsure += [column.name] if _may_ask_for_cost(column.name, context) else []
        elif held := _amounts_in(column, context):
            column.cost = True
            context.notes.append(
                f"{column.name} holds {held}, so it was read as a cost: lower is better. "
                f"--benefit {quoted(column.name)} says otherwise."
            )
        elif column.numeric:
            unsure.append(column.name)
    return tuple(unsure)


def is_headed_as_cost(name: str, rules: Rules) -> bool:
    words = rules.tables.costs
    return only_of(name, words.qualifiers + words.units, words.headings)


def _may_ask_for_cost(question: str, context: Context) -> bool:
    """A form's heading is a whole question, such as `How much effort is it?` or `Rank these`."""
    tables = context.rules.tables
    is_cost_like = mentions(question, tables.costs.headings + tables.forms.ranking)
    return (
        context.written_by == "form" and is_cost_like and not mentions(question, tables.marks.not_cost_like)
    )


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
