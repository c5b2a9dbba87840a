"""What the reader says about a finished board: what it did with each column, and what looks odd."""

from msgspec.structs import replace

from trimtab.ranking.board import Board
from trimtab.ranking.formula import method_of, scaling_of
from trimtab.tables.context import Context
from trimtab.tables.folding import mentions
from trimtab.tables.header import Frame
from trimtab.tables.reading import ColumnUse
from trimtab.tables.scores import Scores
from trimtab.tables.slots import Slot, having
from trimtab.wording import count, figure, listing

_SHOWN = 8
_FOLD = {10.0: "tenfold"}


def uses_of(slots: list[Slot]) -> tuple[ColumnUse, ...]:
    def use(slot: Slot) -> ColumnUse:
        match slot.role:
            case "id" | "title":
                return ColumnUse(
                    slot.name, "name", slot.role if len(having(slots, "id", "title")) > 1 else ""
                )
            case "criterion" | "size":
                return ColumnUse(slot.name, slot.role)
            case "field":
                return ColumnUse(slot.name, "text", slot.detail)
            case "rationale":
                return ColumnUse(slot.name, "text", f"reasons for {slot.detail}")
            case _:
                return ColumnUse(slot.name, "skipped", "a total" if slot.role == "total" else slot.detail)

    return tuple(
        replace(use(slot), cells=tuple(slot.column.cells[:_SHOWN]))
        for slot in slots
        if any(slot.column.cells) or not slot.column.headless
    )


def layout_notes(board: Board, uses: tuple[ColumnUse, ...], frame: Frame) -> list[str]:
    criteria = [criterion.name + " (a cost)" * criterion.cost for criterion in board.criteria]
    names = [use.heading for use in uses if use.use == "name"]
    named = f" named by {listing(names)}" if frame.across is None else ""
    gaps = count(len(board.gaps), "gap")
    notes = [f"Read {gaps}{named}, with the criteria as {frame.noun}s: {listing(criteria, most=12)}."]
    if texts := [use.heading for use in uses if use.use == "text"]:
        notes.append(f"Kept as text: {listing(texts, most=12)}.")
    if skipped := [f"{use.heading[:60]} ({use.detail})" for use in uses if use.use == "skipped"]:
        plural = "s" * (len(skipped) > 1)
        notes.append(
            f"Skipped the {frame.noun}{plural} {listing(skipped, most=20)}. --keep NAME scores on one."
        )
    return notes


def warn(board: Board, scores: dict[Slot, Scores], context: Context) -> None:
    """Note what would make the ranking mislead although every cell was read."""
    unmarked = [slot for slot in scores if slot.role == "criterion" and slot.cost is None]
    if not board.customary and (
        costly := [slot.name for slot in unmarked if mentions(slot.name, context.marks.cost_like)]
    ):
        looks = "looks like a cost, but was" if len(costly) == 1 else "look like costs, but were"
        flag = f'"{costly[0]}"' if " " in costly[0] else costly[0]
        context.notes.append(
            f"{listing(costly, most=6)} {looks} read as higher is better. If lower is, add --cost {flag}."
        )
    spans = {
        slot.name: max(found.values.values()) - min(found.values.values())
        for slot, found in scores.items()
        if slot.role == "criterion" and found.values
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
