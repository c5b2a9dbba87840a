"""Write a session together with its plan, its gaps and its corrections."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from trimtab.change.draft import Wait
from trimtab.change.edits import Content, Edit
from trimtab.change.inheritance import inherited, is_about
from trimtab.change.plans import Plan
from trimtab.change.status import PlanStatus
from trimtab.change.successors import copies
from trimtab.project.boards import usual_board
from trimtab.project.planning.site import Site
from trimtab.project.rules import Location, RulesArgument
from trimtab.ranking.board import Gap
from trimtab.wording import listing
from trimtab.workspace import files, stack_writer
from trimtab.workspace.boards import BOARDS
from trimtab.workspace.corrections import CORRECTIONS, correction_name
from trimtab.workspace.journal import Journal, next_journal, prune
from trimtab.workspace.plans import PLANS


def write_session(
    site: Site, name: str, stored: bytes, plan: Plan, edits: Sequence[Edit] = (), session: int | None = None
) -> bytes:
    """Make the edits and store the plan, whole or not at all. With its `session` it can be undone."""
    data = PLANS.encode(plan)
    finished = all(each.checkpoint == "passed" for each in plan.sessions)
    with site.store.locked():
        site.notes += stack_writer.recovered(site.root, site.rules)
        prune(site.root, site.rules.plans.undo_days)
        closed = with_gaps(site, plan, lambda gap: gap.closed or closing(name)) if finished else []
        moved = [] if session is None else _with_corrections(site, plan, session)
        every = [*edits, *moved, *closed, Edit(PLANS.path(name), Content(stored), Content(data))]
        journal = Journal(
            label=f"Session {session + 1} of the plan {name}" if session is not None else f"Saving {name}",
            session=session or 0,
            rewrites=tuple(stack_writer.rewrites_for(site.root, every)),
            folders=stack_writer.folders_of(site.root, (edit.path for edit in edits if edit.after is None)),
        )
        stack_writer.write_all(site.root, journal, None if session is None else next_journal(site.root, name))
    site.notes += [f"Closed on the board: {listing(plan.gaps)}."] if closed else []
    return data


def _with_corrections(site: Site, plan: Plan, session: int) -> list[Edit]:
    """The edits that hand the corrections about a removed asset to its successor."""
    steps = [step for step in plan.sessions[session].steps if step.action == "remove"]
    before = site.store.load_all(CORRECTIONS)[0] if steps else {}
    after = dict(before)
    for change in map(plan.change_of, steps):
        for name in [name for name, each in after.items() if is_about(each, change)]:
            if heir := inherited(after.pop(name), change):
                after.setdefault(correction_name(heir), heir)
    gone = [CORRECTIONS.path(name) for name in sorted(before.keys() - after.keys())]
    new = {
        CORRECTIONS.path(name): CORRECTIONS.encode(after[name])
        for name in sorted(after.keys() - before.keys())
    }
    return [
        *(Edit(path, Content(site.store.read(path) or b""), None) for path in gone),
        *(Edit(path, None, Content(data)) for path, data in new.items()),
    ]


def closing(name: str) -> str:
    """What a gap that this plan has closed gives as the reason."""
    return f"plan {name}"


def board_of(site: Site, plan: Plan) -> str:
    """The name of the board that has a plan's gaps."""
    return plan.board or usual_board(site.store.names(BOARDS))


def with_gaps(site: Site, plan: Plan, closed: Callable[[Gap], str]) -> list[Edit]:
    """The edit that closes or reopens a plan's gaps, if the board has them."""
    path = BOARDS.path(board_of(site, plan))
    data = site.store.read(path) if plan.gaps else None
    if data is None:
        return []
    board = BOARDS.decode(data, str(site.root / path))
    gaps = tuple(replace(gap, closed=closed(gap)) if gap.id in plan.gaps else gap for gap in board.gaps)
    after = Content(BOARDS.encode(replace(board, gaps=gaps)))
    return [] if gaps == board.gaps else [Edit(path, Content(data), after)]


@contextmanager
def editing(plan: PlanStatus, wait: Wait, *, stack: Location, rules: RulesArgument = None) -> Iterator[Path]:
    """The file to open for a person's part. A part of a split starts as a copy, and goes if it stays one."""
    site = Site(stack, rules)
    path = files.inside(site.root, wait.file)
    change = next(change for change in plan.changes if change.asset == wait.step.subject)
    part = next((each for each in change.successors if each.id == wait.file), None)
    if change.kind != "split" or part is None or os.path.lexists(path):
        yield path
        return
    found, tree = site.look()
    made = copies(found, tree, found.by_id[change.asset], part, site.rules)
    edits = [Edit(twin, None, content, like=old) for old, (twin, content) in made.items()]
    start = stack_writer.rewrites_for(site.root, edits)
    with site.store.locked():
        stack_writer.write_all(site.root, Journal(label=f"Starting {part.name}", rewrites=tuple(start)))
    try:
        yield path
    finally:
        with site.store.locked():
            if not stack_writer.changed_since(site.root, start):
                back = tuple(stack_writer.reversed_rewrites(start))
                stack_writer.write_all(site.root, Journal(label=f"Dropping {part.name}", rewrites=back))
