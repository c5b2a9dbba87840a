"""Make a plan."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from trimtab.api.inputs.boards import load_board
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import PlanContext
from trimtab.change.occurrences.model import Occurrence, OccurrenceGroup
from trimtab.change.plan.checkpoints import old_faults
from trimtab.change.plan.merge_lines import with_merges_watched
from trimtab.change.plan.model import Change, Plan
from trimtab.change.plan.planner import gate_of, lay_out
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.refresh import watching
from trimtab.change.plan.status import PlanOutcome, PlanStatus, status_of
from trimtab.change.proposals import AT_ONCE_KINDS, Proposal, assess_proposal, resolve
from trimtab.errors import InputError
from trimtab.ranking.board import IntendedChange
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.stack.trees import FolderTree, Tree
from trimtab.storage.journal import kept_journals
from trimtab.storage.plans import PLANS
from trimtab.words import suggestion

__all__ = [
    "PLANS",
    "Change",
    "Cost",
    "Occurrence",
    "OccurrenceGroup",
    "Plan",
    "PlanOutcome",
    "PlanStatus",
    "Proposal",
    "assess_proposal",
    "cost_of",
    "make_plan",
    "plan",
    "proposal_from",
]

Proposed = Proposal | IntendedChange


class Cost(msgspec.Struct, frozen=True):
    """What some changes would take."""

    gate: str
    sessions: int
    approval: bool
    changes: tuple[Change, ...]


def proposal_from(change: Proposed) -> Proposal:
    return Proposal(**asdict(change))


def cost_of(stack: Stack, changes: Iterable[Proposed], rules: Rules) -> Cost:
    """The gate and the number of sessions, without reading a file. Raises `InputError` as `plan` would."""
    resolved, _ = resolve(stack, None, [proposal_from(change) for change in changes], rules)
    laid, _ = lay_out(stack, resolved, rules)
    gate = gate_of(laid, rules)
    return Cost(
        gate, len(laid.sessions), any(change.needs_approval(rules) for change in laid.changes), laid.changes
    )


def make_plan(
    root: Path, stack: Stack, changes: Iterable[Proposed], rules: Rules, *, gaps: Sequence[str] = ()
) -> Plan:
    """A plan's record for a stack that has been scanned. Nothing is written."""
    proposals = [proposal_from(change) for change in changes]
    return _made(root, stack, FolderTree(root), proposals, rules, gaps)[0].plan


def _made(
    root: Path, stack: Stack, tree: Tree, proposals: Sequence[Proposal], rules: Rules, gaps: Sequence[str]
) -> tuple[Progress, list[str]]:
    changes, notes = resolve(stack, tree, proposals, rules, root)
    laid, more = lay_out(stack, changes, rules)
    laid = replace(laid, gaps=tuple(dict.fromkeys(gaps)), old_faults=old_faults(stack, changes, rules))
    progress = Progress(laid, stack, tree, rules)
    progress = progress.with_plan(with_merges_watched(progress, rules))
    return progress.with_plan(watching(progress)), notes + more


@at_stack_root
def plan(
    changes: Iterable[Proposal] = (),
    *,
    gaps: Sequence[str] = (),
    direction: str | None = None,
    source: str | None = None,
    at_once: bool = False,
    save: str | None = None,
    stack: Location = ".",
    rules: RulesArgument = None,
) -> PlanStatus:
    """Plan changes in the fewest sessions. No asset is edited.

    Parameters
    ----------
    changes
        The changes, each a `Proposal`.
    gaps
        The ids of gaps on the board whose intended changes are planned too. The last checkpoint closes
        them.
    direction, source
        The direction of every change and the guidance that it cites, in place of their own.
    at_once
        Make each rename, move and merge, and all replaced text, in one session. See `Proposal.at_once`.
    save
        Save the plan under this name.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.

    Returns
    -------
    PlanStatus
        The scored `changes`, the strictest `gate`, and the `sessions` with their steps.

    Raises
    ------
    InputError
        There is no change, a name is unknown, a gap is closed or has no intended change, the changes cannot
        be made alone or together, or another plan has the name.
    StorageError
        The plan cannot be written.
    """
    context = PlanContext(stack, rules)
    if save is not None:
        PLANS.path(save)
    given = {key: value for key, value in (("direction", direction), ("source", source)) if value}
    proposals = [replace(proposal, **given) for proposal in (*changes, *_intended(context, gaps))]
    proposals = _at_once(proposals) if at_once else proposals
    found, tree = context.look()
    if proposals and not found.assets:
        remedy = "Run it in the stack's root, or give --stack DIR."
        raise InputError("there are no agents, skills or prompts here", file=stack, remedy=remedy)
    progress, notes = _made(context.root, found, tree, proposals, context.rules, gaps)
    record = progress.plan
    notes += _in_other_plans(context, record, save)
    if save is not None:
        save_new(context, save, record)
    return status_of(progress, save, context.rules, context.notes + notes)


def _at_once(proposals: list[Proposal]) -> list[Proposal]:
    if proposals and not any(proposal.kind in AT_ONCE_KINDS for proposal in proposals):
        remedy = "It goes with --rename, --move, --replace and --replace-text."
        raise InputError("--at-once does not fit a change that a person writes", remedy=remedy)
    return [replace(proposal, at_once=proposal.kind in AT_ONCE_KINDS) for proposal in proposals]


def _intended(context: PlanContext, gaps: Sequence[str]) -> list[Proposal]:
    on_board = {gap.id: gap for gap in load_board(context.root, context.rules).gaps} if gaps else {}
    for gap in gaps:
        if gap not in on_board:
            raise InputError(f"the board has no gap {gap}", remedy=suggestion(gap, on_board))
        if on_board[gap].closed:
            raise InputError(f"the gap {gap} is closed", remedy="Reopen it on the board first.")
        if not on_board[gap].changes:
            remedy = (
                "Give it one in the app, or plan with --change, --rename, --replace, --split or --remove."
            )
            raise InputError(f"the gap {gap} has no intended change", remedy=remedy)
    return [proposal_from(change) for gap in gaps for change in on_board[gap].changes]


def _in_other_plans(context: PlanContext, record: Plan, name: str | None) -> list[str]:
    assets = {change.asset for change in record.changes}
    return [
        f"The unfinished plan {other} changes {change.name} too."
        for other, stored in context.store.load_all(PLANS)[0].items()
        if other != name and stored.sessions[-1].checkpoint != "passed"
        for change in stored.changes
        if change.asset in assets
    ]


def save_new(context: PlanContext, name: str, record: Plan) -> None:
    def created(stored: Plan | None) -> Plan:
        if stored is not None and stored != record:
            remedy = "Save under another name, or delete that file if its plan is not needed."
            raise InputError(
                f"there is already a plan {name}", file=context.root / PLANS.path(name), remedy=remedy
            )
        for stale in kept_journals(context.root, name):
            stale.unlink()
        return record

    context.store.update(PLANS, name, created)
