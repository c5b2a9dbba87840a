"""What the reader says about a finished board: what it did with each column, and what looks odd."""

from msgspec.structs import replace

from trimtab.ranking.board import Board
from trimtab.ranking.formula import method_of, scaling_of
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import Column, having
from trimtab.tables.layout.header import Frame
from trimtab.tables.normalize import mentions
from trimtab.tables.result import ColumnUse
from trimtab.tables.scores import Scores
from trimtab.words import count, figure, listing, quoted

_SHOWN = 8
_FOLD = {10.0: "tenfold"}


def uses_of(columns: list[Column]) -> tuple[ColumnUse, ...]:
    def use(column: Column) -> ColumnUse:
        match column.role:
            case "id" | "title":
                return ColumnUse(
                    column.name, "name", column.role if len(having(columns, "id", "title")) > 1 else ""
                )
            case "criterion" | "size":
                return ColumnUse(column.name, column.role)
            case "amount":
                return ColumnUse(column.name, "size", "for a budget")
            case "field":
                return ColumnUse(column.name, "text", column.detail)
            case "rationale":
                return ColumnUse(column.name, "text", f"reasons for {column.detail}")
            case _:
                return ColumnUse(
                    column.name, "skipped", "a total" if column.role == "total" else column.detail
                )

    return tuple(
        replace(use(column), cells=tuple(column.cells[:_SHOWN]))
        for column in columns
        if (any(column.cells) or not column.headless) and column.role != "person"
    )


def layout_notes(board: Board, uses: tuple[ColumnUse, ...], frame: Frame, context: Context) -> list[str]:
    criteria = [criterion.name + (" (a cost)" if criterion.cost else "") for criterion in board.criteria]
    names = [use.heading for use in uses if use.use == "name"]
    named = f" named by {listing(names)}" if frame.across is None and context.written_by != "form" else ""
    gaps = count(len(board.gaps), "gap")
    notes = [f"Read {gaps}{named}, with the criteria as {frame.noun}s: {listing(criteria, most=12)}."]
    if texts := [use.heading for use in uses if use.use == "text"]:
        notes.append(f"Kept as text: {listing(texts, most=12)}.")
    if board.sizes:
        notes.append(f"Kept as sizes, for a budget: {listing([size.name for size in board.sizes], most=12)}.")
    skipped = [f"{use.heading[:60]} ({use.detail})" for use in uses if use.use == "skipped"]
    if context.written_by == "tracker":
        # Of an export's many columns, only those that hold numbers could have been criteria.
        numbers = [
            u.heading[:60] for u in uses if u.use == "skipped" and any(map(context.cells.is_number, u.cells))
        ]
        among = f", among them {listing(numbers, most=12)}" if numbers else ""
        others = f" Skipped {count(len(skipped), 'column')}{among}. --keep NAME scores on one."
        notes.append(f"Read as a tracker's export.{others if skipped else ''}")
    elif skipped:
        plural = "s" if len(skipped) > 1 else ""
        notes.append(
            f"Skipped the {frame.noun}{plural} {listing(skipped, most=20)}. --keep NAME scores on one."
        )
    return notes


def warn(board: Board, scores: dict[Column, Scores], context: Context) -> None:
    """Note what would make the ranking mislead although every cell was read."""
    scores = {column: found for column, found in scores.items() if not column.budgeted}
    unmarked = [column for column in scores if column.role == "criterion" and column.cost is None]
    unmarked = [column for column in unmarked if not mentions(column.name, context.marks.not_cost_like)]
    if not board.customary and (
        costly := [column.name for column in unmarked if mentions(column.name, context.marks.cost_like)]
    ):
        looks = "looks like a cost, but was" if len(costly) == 1 else "look like costs, but were"
        flag = quoted(costly[0])
        context.notes.append(
            f"{listing(costly, most=6)} {looks} read as higher is better. If lower is, add --cost {flag}."
        )
    spans = {
        column.name: max(found.values.values()) - min(found.values.values())
        for column, found in scores.items()
        if column.role == "criterion" and found.values
    }
    spans = {name: span for name, span in spans.items() if span}
    ratio = context.rules.tables.range_ratio
    summed = method_of(board, context.rules) == "sum" and scaling_of(board, context.rules) == "none"
    if spans and summed and not board.customary and max(spans.values()) > ratio * min(spans.values()):
        times = _FOLD.get(ratio, f"{figure(ratio)}-fold")
        wide, narrow = max(spans, key=spans.__getitem__), min(spans, key=spans.__getitem__)
        context.notes.append(
            f"The columns' ranges differ more than {times}, so {wide} drowns {narrow}. "
            "Put them on one scale with --scale minmax, and mark where lower is better with --cost NAME."
        )
