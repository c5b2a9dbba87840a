"""A gap's intended change: from what a person typed, and explained."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from trimtab.app_model.explanation import Explanation
from trimtab.change.proposals import AT_ONCE_KINDS
from trimtab.errors import InputError
from trimtab.ranking import board_edits, phrases
from trimtab.ranking.board import Board, Criterion, Gap, IntendedChange
from trimtab.review.costs import GapCost
from trimtab.rules import Rules
from trimtab.storage.kinds import slug

__all__ = [
    "AT_ONCE_KINDS",
    "KINDS",
    "NONE",
    "PACES",
    "explain_cost",
    "typed_change",
    "with_change",
    "with_cost_criterion",
]

KINDS = ("change", "rename", "replace", "split", "remove", "move")
PACES = ("in steps", "at once")
NONE = "none"


def typed_change(values: Mapping[str, str], rules: Rules) -> IntendedChange | None:
    """The change in a form's fields, of which only those that its kind has are read."""
    kind = values["kind"]
    if kind == NONE:
        return None
    if not values["asset"]:
        raise InputError("name the asset", place="asset", remedy="Type a part of its name.")
    successors = tuple(filter(None, map(str.strip, values["successors"].split(","))))
    if kind in ("rename", "split") and len(successors) < (2 if kind == "split" else 1):
        wanted = "two new names or more, with commas" if kind == "split" else "the new name"
        raise InputError(f"give {wanted}", place="successors")
    if kind == "move" and not values["folder"]:
        raise InputError("name the folder that is to hold it", place="folder")
    if kind == "replace" and not values["existing"]:
        raise InputError("name the asset that takes its place", place="existing")
    direction = "" if values["direction"] == rules.plans.default_direction else values["direction"]
    single = {"replace": "existing", "move": "folder"}.get(kind)
    return IntendedChange(
        kind,  # type: ignore[arg-type]
        values["asset"],
        values["magnitude"] if kind == "change" else "",
        (values[single],) if single else successors if kind in ("rename", "split") else (),
        direction,
        values["source"] if direction else "",
        kind in AT_ONCE_KINDS and values.get("pace") == PACES[-1],
    )


def with_change(gap: Gap, at: int, change: IntendedChange | None) -> Gap:
    """The gap with its change at that place replaced, removed or, past the end, added."""
    return replace(gap, changes=(*gap.changes[:at], *filter(None, [change]), *gap.changes[at + 1 :]))


def with_cost_criterion(board: Board, rules: Rules) -> Board:
    """The board with the number of sessions as one more criterion, which gets an equal share."""
    criterion = Criterion(
        slug("sessions", {name.casefold() for name in board.columns}),
        board_edits.equal_share(board),
        cost=True,
        description="How many sessions the intended change takes. Without one, type an estimate.",
        computed="sessions",
    )
    return board_edits.with_criterion(board, None, criterion, rules)


def explain_cost(gap: Gap, cost: GapCost | None, rules: Rules) -> Explanation:
    title = f"The cost of {phrases.shortened(gap.name)}"
    if cost is None:
        why = "It is closed." if gap.closed else "The stack has not been read." if gap.changes else ""
        return Explanation(title, (why or "It has no intended change, so it has no gate and no sessions.",))
    if cost.problem:
        return Explanation(title, (f"Its change cannot be planned: {cost.problem}",))
    keys = [f"magnitudes.{c.magnitude}.{key}" for c in cost.changes for key in ("value", "budget")]
    keys += [f"directions.{c.direction}.multiplier" for c in cost.changes if c.direction in rules.directions]
    behind = (*map(rules.rule, dict.fromkeys(keys)), *rules.band_named("gates", cost.gate).rules)
    return Explanation(title, tuple(_cost_lines(cost, rules)), behind)


def _cost_lines(cost: GapCost, rules: Rules) -> Iterator[str]:
    gate = rules.gates[cost.gate]
    yield f"It takes {cost.price}" + (f", by the plan {cost.plan}." if cost.plan else ".")
    yield f"{gate.label}: {gate.meaning}."
    for change in cost.changes:
        yield from ("", f"{change.title}, of tier {change.tier}", f"  {change.arithmetic}: {change.gate}")
    yield ""
    yield (
        "The best next session is the set of gaps with the highest total whose changes fit one session's "
        "budget together, and wait for no approval."
    )
