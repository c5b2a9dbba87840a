"""What each gap's intended change would take today, and that as a criterion's scores."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import asdict, replace

from trimtab.change.plan.model import Change, Plan
from trimtab.change.plan.planner import lay_out
from trimtab.change.proposals import Proposal, resolve
from trimtab.errors import InputError
from trimtab.ranking.board import Board, Gap, IntendedChange
from trimtab.review.plan_states import plan_state, unfinished_by_gap
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.words import count


class GapCost(msgspec.Struct, frozen=True, kw_only=True):
    """The gate and the sessions still to come, or the `problem` that keeps a change from being planned."""

    gate: str = ""
    sessions: int = 0
    approval: bool = False
    """Whether it still waits for one."""
    changes: tuple[Change, ...] = ()
    plan: str = ""
    begun: bool = False
    problem: str = ""

    @property
    def price(self) -> str:
        """`6 sessions and an approval`."""
        sessions = count(self.sessions, "more session" if self.begun else "session")
        return f"{sessions} and an approval" if self.approval else sessions


def cost_of_changes(changes: Iterable[IntendedChange], stack: Stack, rules: Rules) -> GapCost:
    try:
        resolved, _ = resolve(stack, None, [Proposal(**asdict(change)) for change in changes], rules)
        return _cost_of_plan(lay_out(stack, resolved, rules)[0], "", rules)
    except InputError as error:
        return GapCost(problem=str(error))


def gap_costs(
    gaps: Sequence[Gap],
    stack: Stack,
    plans: Mapping[str, Plan],
    rules: Rules,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, GapCost]:
    """By id, for each open gap with an intended change. One that has a plan costs what is left of that."""
    planned = unfinished_by_gap(plans)
    known: dict[tuple[IntendedChange, ...], GapCost] = {}
    costs = {}
    for done, gap in enumerate(gaps):
        if gap.closed or not gap.changes:
            continue
        if name := planned.get(gap.id):
            costs[gap.id] = _cost_of_plan(plans[name], name, rules)
            continue
        if gap.changes not in known:
            if progress:
                progress(done, len(gaps))
            known[gap.changes] = cost_of_changes(gap.changes, stack, rules)
        costs[gap.id] = known[gap.changes]
    return costs


def _cost_of_plan(plan: Plan, name: str, rules: Rules) -> GapCost:
    state = plan_state(plan, rules)
    if any(c.gate not in rules.gates or c.magnitude not in rules.magnitudes for c in plan.changes):
        return GapCost(plan=name, problem=f"the plan {name} was made under other rules.")
    return GapCost(
        gate=state.gate,
        sessions=state.sessions - state.done,
        approval=state.needs_approval,
        changes=plan.changes,
        plan=name,
        begun=state.done > 0,
    )


def with_costs(board: Board, costs: Mapping[str, GapCost]) -> Board:
    """The board with its computed criteria scored. A gap without a change keeps what people typed.

    A change that cannot be planned has no score, so that its gap is not ranked on a stale one.
    """
    names = [criterion.name for criterion in board.criteria if criterion.computed]

    def scored(gap: Gap) -> Gap:
        if (cost := costs.get(gap.id)) is None or not gap.changes:
            return gap
        scores = gap.scores | dict.fromkeys(names, float(cost.sessions))
        if cost.problem:
            scores = {name: score for name, score in scores.items() if name not in names}
        return gap if scores == gap.scores else replace(gap, scores=scores)

    gaps = tuple(map(scored, board.gaps)) if names else board.gaps
    return board if gaps == board.gaps else replace(board, gaps=gaps)
