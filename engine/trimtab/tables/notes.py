"""What the reader says about a finished board: what it did with each column, and what looks odd."""

from msgspec.structs import replace

from trimtab.ranking.board import Board
from trimtab.ranking.formula import method_of, scaling_of
from trimtab.tables.context import Context
from trimtab.tables.layout.columns import ColumnInfo, having
from trimtab.tables.layout.header import Frame
from trimtab.tables.normalize import mentions
from trimtab.tables.result import ColumnUse
from trimtab.tables.scores import Scores
from trimtab.words import count, figure, listing

_SHOWN = 8
_FOLD = {10.0: "tenfold"}


def uses_of(column_infos: list[ColumnInfo]) -> tuple[ColumnUse, ...]:
    def use(column_info: ColumnInfo) -> ColumnUse:
        match column_info.role:
            case "id" | "title":
                return ColumnUse(
                    column_info.name,
                    "name",
                    column_info.role if len(having(column_infos, "id", "title")) > 1 else "",
                )
            case "criterion" | "size":
                return ColumnUse(column_info.name, column_info.role)
            case "field":
                return ColumnUse(column_info.name, "text", column_info.detail)
            case "rationale":
                return ColumnUse(column_info.name, "text", f"reasons for {column_info.detail}")
            case _:
                return ColumnUse(
                    column_info.name,
                    "skipped",
                    "a total" if column_info.role == "total" else column_info.detail,
                )

    return tuple(
        replace(use(column_info), cells=tuple(column_info.column.cells[:_SHOWN]))
        for column_info in column_infos
        if any(column_info.column.cells) or not column_info.column.headless
    )


def layout_notes(board: Board, uses: tuple[ColumnUse, ...], frame: Frame) -> list[str]:
    criteria = [criterion.name + (" (a cost)" if criterion.cost else "") for criterion in board.criteria]
    names = [use.heading for use in uses if use.use == "name"]
    named = f" named by {listing(names)}" if frame.across is None else ""
    gaps = count(len(board.gaps), "gap")
    notes = [f"Read {gaps}{named}, with the criteria as {frame.noun}s: {listing(criteria, most=12)}."]
    if texts := [use.heading for use in uses if use.use == "text"]:
        notes.append(f"Kept as text: {listing(texts, most=12)}.")
    if skipped := [f"{use.heading[:60]} ({use.detail})" for use in uses if use.use == "skipped"]:
        plural = "s" if len(skipped) > 1 else ""
        notes.append(
            f"Skipped the {frame.noun}{plural} {listing(skipped, most=20)}. --keep NAME scores on one."
        )
    return notes


def warn(board: Board, scores: dict[ColumnInfo, Scores], context: Context) -> None:
    """Note what would make the ranking mislead although every cell was read."""
    unmarked = [
        column_info for column_info in scores if column_info.role == "criterion" and column_info.cost is None
    ]
    if not board.customary and (
        costly := [
            column_info.name
            for column_info in unmarked
            if mentions(column_info.name, context.marks.cost_like)
        ]
    ):
        looks = "looks like a cost, but was" if len(costly) == 1 else "look like costs, but were"
        flag = f'"{costly[0]}"' if " " in costly[0] else costly[0]
        context.notes.append(
            f"{listing(costly, most=6)} {looks} read as higher is better. If lower is, add --cost {flag}."
        )
    spans = {
        column_info.name: max(found.values.values()) - min(found.values.values())
        for column_info, found in scores.items()
        if column_info.role == "criterion" and found.values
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
