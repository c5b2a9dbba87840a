"""Write a session together with its plan, its gaps and its corrections."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from trimtab.api.inputs.board_names import usual_board
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.plans.context import PlanContext
from trimtab.change.edits import Content, Edit
from trimtab.change.occurrences.own_files import first_draft
from trimtab.change.plan.model import Plan
from trimtab.change.plan.status import PlanStatus
from trimtab.change.rewrite.corrections import inherited, is_about
from trimtab.change.rewrite.draft import ManualStep
from trimtab.ranking.board import Gap
from trimtab.storage import files, stack_writer
from trimtab.storage.boards import BOARDS
from trimtab.storage.corrections import CORRECTIONS, correction_name
from trimtab.storage.journal import Journal, next_journals, prune
from trimtab.storage.plans import PLANS
from trimtab.words import listing


def write_session(
    context: PlanContext,
    name: str,
    stored: bytes,
    plan: Plan,
    edits: Sequence[Edit] = (),
    session: int | None = None,
) -> bytes:
    """Make the edits and store the plan, whole or not at all. With its `session` it can be undone."""
    data = PLANS.encode(plan)
    finished = all(session.checkpoint == "passed" for session in plan.sessions)
    with context.store.locked():
        context.notes += stack_writer.recovered(context.root, context.rules)
        prune(context.root, context.rules.plans.undo_days)
        closed = with_gaps(context, plan, lambda gap: gap.closed or closing(name)) if finished else []
        moved = [] if session is None else _with_corrections(context, plan, session)
        every = [*edits, *moved, *closed, Edit(PLANS.path(name), Content(stored), Content(data))]
        journal = Journal(
            label=f"Session {session + 1} of the plan {name}" if session is not None else f"Saving {name}",
            session=session or 0,
            rewrites=tuple(stack_writer.rewrites_for(context.root, every)),
            folders=stack_writer.folders_of(
                context.root, (edit.path for edit in edits if edit.after is None)
            ),
        )
        stack_writer.write_all(
            context.root, journal, None if session is None else next(next_journals(context.root, name))
        )
    context.notes += [f"Closed on the board: {listing(plan.gaps)}."] if closed else []
    return data


def _with_corrections(context: PlanContext, plan: Plan, session: int) -> list[Edit]:
    """The edits that hand the corrections about a removed asset to its successor."""
    steps = [step for step in plan.sessions[session].steps if step.action == "remove"]
    before = context.store.load_all(CORRECTIONS)[0] if steps else {}
    after = dict(before)
    for change in map(plan.change_of, steps):
        for name in [name for name, correction in after.items() if is_about(correction, change)]:
            if heir := inherited(after.pop(name), change):
                after.setdefault(correction_name(heir), heir)
    after |= {correction_name(left): left for left in plan.sessions[session].left}
    gone = [CORRECTIONS.path(name) for name in sorted(before.keys() - after.keys())]
    new = {
        CORRECTIONS.path(name): CORRECTIONS.encode(after[name])
        for name in sorted(after.keys() - before.keys())
    }
    return [
        *(Edit(path, Content(context.store.read(path) or b""), None) for path in gone),
        *(Edit(path, None, Content(data)) for path, data in new.items()),
    ]


def closing(name: str) -> str:
    """What a gap that this plan has closed gives as the reason."""
    return f"plan {name}"


def board_of(context: PlanContext, plan: Plan) -> str:
    """The name of the board that has a plan's gaps."""
    return plan.board or usual_board(context.store.names(BOARDS))


def with_gaps(context: PlanContext, plan: Plan, closed: Callable[[Gap], str]) -> list[Edit]:
    """The edit that closes or reopens a plan's gaps, if the board has them."""
    path = BOARDS.path(board_of(context, plan))
    data = context.store.read(path) if plan.gaps else None
    if data is None:
        return []
    board = BOARDS.decode(data, str(context.root / path))
    gaps = tuple(replace(gap, closed=closed(gap)) if gap.id in plan.gaps else gap for gap in board.gaps)
    after = Content(BOARDS.encode(replace(board, gaps=gaps)))
    return [] if gaps == board.gaps else [Edit(path, Content(data), after)]


@contextmanager
def editing(
    plan: PlanStatus, wait: ManualStep, *, stack: Location, rules: RulesArgument = None
) -> Iterator[Path]:
    """The file to open for a person's part. A part of a split starts as a copy, and goes if it stays one."""
    context = PlanContext(stack, rules)
    path = files.inside(context.root, wait.file)
    change = next(change for change in plan.changes if change.asset == wait.step.subject)
    part = next((successor for successor in change.successors if successor.id == wait.file), None)
    if change.kind != "split" or part is None or os.path.lexists(path):
        yield path
        return
    found, tree = context.look()
    made = first_draft(found, tree, found.by_id[change.asset], part, context.rules)
    edits = [Edit(twin, None, content, like=old) for old, (twin, content) in made.items()]
    start = stack_writer.rewrites_for(context.root, edits)
    with context.store.locked():
        stack_writer.write_all(context.root, Journal(label=f"Starting {part.name}", rewrites=tuple(start)))
    try:
        yield path
    finally:
        with context.store.locked():
            if not stack_writer.changed_since(context.root, start):
                back = tuple(stack_writer.reversed_rewrites(start))
                stack_writer.write_all(context.root, Journal(label=f"Dropping {part.name}", rewrites=back))
