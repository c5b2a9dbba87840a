"""All that the Plan screen shows: a plan to step through, and a proposal while it is being chosen."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from trimtab.api.apply import preview_next_session
from trimtab.api.inputs.board_names import usual_board
from trimtab.api.plan import PLANS, make_plan, save_new
from trimtab.api.plans.context import PlanContext
from trimtab.api.plans.outcome import outcome
from trimtab.api.plans.writes import board_of
from trimtab.app_model.explanation import Explanation
from trimtab.app_model.nearest_gate import gate_nearness
from trimtab.app_model.state import State, slug
from trimtab.change.impact import Impact, interface_parts, names
from trimtab.change.occurrences.decisions import with_decisions
from trimtab.change.occurrences.groups import grouped
from trimtab.change.occurrences.model import Occurrence, OccurrenceGroup
from trimtab.change.plan.model import Change, Plan
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.status import PlanOutcome
from trimtab.change.plan.step_previews import Hunk, StepPreview, preview
from trimtab.change.proposals import Proposal, assess_proposal
from trimtab.change.rewrite.draft import ManualStep
from trimtab.change.score import Score, is_cosmetic, rules_behind, score, shown
from trimtab.ranking.board import Gap
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.storage.boards import BOARDS
from trimtab.words import listing

__all__ = [
    "Hunk",
    "ImpactView",
    "PlanPreview",
    "StepPreview",
    "asset_choices",
    "impact_view",
    "is_cosmetic",
    "plan_preview",
    "save_plan",
    "with_decision",
]

_NAMED = 16


class PlanPreview(msgspec.Struct, frozen=True, kw_only=True):
    """A plan with its next session previewed, and a preview of each step by session."""

    outcome: PlanOutcome
    previews: tuple[tuple[StepPreview, ...], ...]
    files: tuple[tuple[str, ...], ...]
    """What each applied session changed."""
    asides: tuple[tuple[str, ...], ...]
    """For each change, its impact without the source and how near another gate is; then the first alone."""
    begun: bool
    reach: tuple[str, ...]
    """The impact map of the changes at the plan's gate, in words. An approval is given on it."""
    explanation: Explanation
    gaps: tuple[Gap, ...]
    """Those that the plan closes. They say what a person's edit is for."""
    progress: Progress


class ImpactView(msgspec.Struct, frozen=True, kw_only=True):
    """A proposal's impact, with its map by name, and the parts of the asset that are frozen and free."""

    impact: Impact
    nearness: str
    direct: tuple[str, ...]
    frozen: tuple[str, ...]
    free: tuple[str, ...]


def asset_choices(stack: Stack) -> dict[str, str]:
    """What to call each asset, by id, so that no other fits."""
    uses = Counter(name for asset in stack.assets for name in set(asset.names))
    return {asset.id: asset.name if uses[asset.name] == 1 else asset.id for asset in stack.assets}


def save_plan(state: State, proposals: Sequence[Proposal], gaps: Sequence[str] = ()) -> str:
    """Save a new plan under a free name, such as `rename-verify`, and return that."""
    context = PlanContext(state.root, state.rules)
    record = make_plan(context.root, context.look()[0], proposals, context.rules, gaps=gaps)
    if gaps and state.board_name != usual_board(state.names(BOARDS)):
        record = replace(record, board=state.board_name)
    name = slug(f"{record.changes[0].kind} {record.changes[0].name}", context.store.names(PLANS))
    save_new(context, name, record)
    return name


def impact_view(stack: Stack, proposal: Proposal, rules: Rules) -> ImpactView:
    impact = assess_proposal(stack, proposal, rules)
    frozen, free = interface_parts(stack.by_id[impact.asset], rules)
    return ImpactView(
        impact=impact,
        nearness=gate_nearness(
            impact.score,
            rules,
            possible=len(impact.possible_dependents),
            fixed_magnitude=proposal.kind != "change",
        ),
        direct=tuple(names(stack, impact.dependents)),
        frozen=frozen,
        free=free,
    )


def plan_preview(
    root: Path, plan: str | tuple[Proposal, ...], rules: Rules, *, read_only: bool = False
) -> PlanPreview:
    """A saved plan by its name, or the plan that some proposals would make, against the files as they are."""
    context = PlanContext(root, rules, read_only=read_only)
    if isinstance(plan, str):
        return _plan_preview(context, *preview_next_session(context, plan))
    stack, tree = context.look()
    progress = Progress(make_plan(root, stack, plan, rules), stack, tree, rules)
    return _plan_preview(context, outcome(context, None, progress), progress)


def _plan_preview(context: PlanContext, previewed: PlanOutcome, progress: Progress) -> PlanPreview:
    plan, rules = progress.plan, context.rules
    board = context.store.load_all(BOARDS)[0].get(board_of(context, plan)) if plan.gaps else None
    gaps = tuple(gap for gap in (board.gaps if board else ()) if gap.id in plan.gaps)
    scores = [_scored(change, rules) for change in plan.changes]
    aside = cache(partial(_aside, rules=rules))  # Hundreds of changes may have a few scores between them.
    behind = {rule.key: rule for scored in scores for rule in rules_behind(scored, rules)}
    asides = [aside(scored, change.departs) for scored, change in zip(scores, plan.changes, strict=True)]
    maps = [
        [*_impact_map(change, progress, rules), near]
        for change, (near, *_) in zip(plan.changes, asides, strict=True)
    ]
    strictest = [change for change in plan.changes if change.gate == previewed.gate]
    records = [("", *change.record) if change.record else () for change in plan.changes]
    lines = [line for reach, record in zip(maps, records, strict=True) for line in (*reach, *record, "")]
    return PlanPreview(
        outcome=replace(
            previewed, waiting=tuple(_placed(w, gaps, progress.stack) for w in previewed.waiting)
        ),
        previews=tuple(
            tuple(preview(progress, step, session, rules) for step in session.steps)
            for session in plan.sessions
        ),
        files=tuple(tuple(session.files) for session in plan.sessions),
        asides=tuple(asides),
        begun=any(session.checkpoint == "passed" or session.files for session in plan.sessions),
        reach=tuple(line for change in strictest for line in _impact_map(change, progress, rules, _NAMED)),
        explanation=Explanation(plan.title, tuple(lines[:-1]), tuple(behind.values())),
        gaps=gaps,
        progress=progress,
    )


def with_decision(
    shown: PlanPreview, stored: Plan, action: Literal["rewrite", "leave"], row: Occurrence | OccurrenceGroup
) -> tuple[Plan, PlanPreview]:
    """The stored plan with a line or a group settled, and the preview with its list of occurrences so."""
    progress = shown.progress.with_plan(replace(shown.progress.plan, decisions=stored.decisions))
    if isinstance(row, Occurrence):
        decided = with_decisions(progress, action, [f"{row.file}:{row.line}:{row.column}"], ())
    else:
        decided = with_decisions(progress, action, (), [row.group])
    occurrences, groups = grouped(progress.with_plan(decided).occurrences, progress.rules.occurrences.groups)
    listed = replace(shown.outcome, occurrences=occurrences, groups=groups)
    return replace(stored, decisions=decided.decisions), replace(shown, outcome=listed)


def _placed(wait: ManualStep, gaps: Sequence[Gap], stack: Stack) -> ManualStep:
    """A person's edit opens where its gap was found, if that is in one of the asset's files."""
    for gap in gaps if wait.step.action == "change" else ():
        file, _, line = gap.source.rpartition(":")
        if line.isdecimal() and stack.owners.get(file) == wait.step.asset:
            return replace(wait, file=file, line=int(line))
    return wait


def _scored(change: Change, rules: Rules) -> Score:
    direction = change.direction if change.direction in rules.directions else None
    return score(change.dependents, change.magnitude, rules, direction=direction, source=change.source)


def _aside(scored: Score, departs: bool, rules: Rules) -> tuple[str, ...]:
    discounted = scored.effective_impact < scored.base_impact
    nearness = gate_nearness(scored, rules, fixed_magnitude=departs)
    undiscounted = f"({shown(scored.base_impact)} without the source)"
    return (f"{undiscounted} {nearness}", undiscounted) if discounted else (nearness,)


def _impact_map(change: Change, progress: Progress, rules: Rules, most: int | None = None) -> list[str]:
    steps = [step for session in progress.plan.sessions for step in session.steps if step.of == change.asset]
    asset = progress.stack.by_id.get(change.asset)
    reached = dict.fromkeys([*(step.asset for step in steps), *(asset.dependents if asset else ())])
    return [
        f"{change.title}: {change.arithmetic}.",
        f"The gate is {change.gate}: {rules.gates[change.gate].meaning}.",
        f"The tier is {rules.tiers[change.tier].label} ({change.tier}): {rules.tiers[change.tier].protocol}.",
        f"It reaches {listing(list(map(progress.name_of, reached)), most=most) or 'no other asset'}.",
    ]
