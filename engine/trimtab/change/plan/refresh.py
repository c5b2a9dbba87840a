"""Keep a plan true over weeks: watch its files, and take in what has happened to the stack since."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from trimtab.change.budget import fit_session
from trimtab.change.plan.model import Change, Plan, Session, Step
from trimtab.change.plan.order import order_of
from trimtab.change.plan.planner import as_left, migration_load, movers, text_sessions
from trimtab.change.plan.progress import Progress
from trimtab.change.proposals import text_change
from trimtab.rules import Rules
from trimtab.words import listing

_NAMED = 4


def adapted(progress: Progress, rules: Rules) -> tuple[Progress, list[str]]:
    """The plan with a step for each dependent that has appeared, and a note for all that has changed."""
    notes = list(_changed_since(progress))
    if progress.plan.texts and (new := _new_with_text(progress)):
        progress = progress.with_plan(_with_text_changes(progress, new, rules))
        names = listing([progress.name_of(asset) for asset in new], most=_NAMED)
        notes.append(f"The plan has gained a step for {names}, where there is now a word to replace.")
    for change in progress.plan.changes:
        if (
            change.protocol == "alone"
            or change.texts
            or change.asset not in progress.stack.by_id
            or progress.is_finished(change)
        ):
            continue
        arrived = _arrivals(progress, change)
        for asset in arrived:
            plan = _with_migration(
                progress, change, Step(action="migrate", asset=asset, of=change.asset), rules
            )
            progress = progress.with_plan(plan)
        if arrived:
            names = listing([progress.name_of(asset) for asset in arrived], most=_NAMED)
            notes.append(
                f"New since planning: {names} also {'depends' if len(arrived) == 1 else 'depend'} on"
                f" {change.name}, so the plan has gained a migration for each. The gate stays {change.gate}."
            )
    return progress.with_plan(watching(progress)), notes


def watching(progress: Progress) -> Plan:
    """The plan with a fingerprint for each file that a coming step depends on and that has none yet."""
    seen = dict(progress.plan.seen)
    for session in progress.plan.sessions:
        for step in session.steps if session.checkpoint != "passed" else ():
            asset = progress.stack.by_id.get(step.asset)
            # A successor that is there unbidden must not pass for one that the plan made.
            if asset is None or asset.id in progress.predecessors:
                continue
            if progress.plan.texts:
                paths = {found.file for found in progress.texts_left(step.asset)}
            elif step.action == "migrate" and not progress.is_by_hand(step):
                paths = {reference.file for reference in progress.left_in(step)}
            else:
                paths = set() if asset.id in progress.plan.seen else set(asset.files)
            seen |= {path: progress.fingerprint(path) for path in paths - seen.keys()}
    return replace(progress.plan, seen=dict(sorted(seen.items())))


def _new_with_text(progress: Progress) -> list[str]:
    if progress.plan.sessions[-1].checkpoint == "passed":
        return []
    found = {found.source for found in progress.occurrences if found.action == "rewrite"}
    return sorted(found - progress.changes.keys() - {""})


def _with_text_changes(progress: Progress, assets: list[str], rules: Rules) -> Plan:
    """The sessions that have not begun are laid out again, with a change for each of these assets."""
    plan, first = progress.plan, progress.plan.changes[0]
    scored_as = first.magnitude, first.direction, first.source
    new = [
        text_change(progress.stack, asset, first.texts, first.protocol, scored_as, rules) for asset in assets
    ]
    kept = [session for session in plan.sessions if session.checkpoint == "passed" or session.files]
    begun = {step.asset for session in kept for step in session.steps}
    changes = {change.asset: change for change in (*plan.changes, *new)}
    coming = [asset for asset in changes if asset not in begun]
    order = order_of(progress.stack, progress.stack.by_id.keys() & coming)
    coming = [asset for asset in coming if asset not in progress.stack.by_id] + [*chain(*order.groups)]
    sessions = (*kept, *text_sessions([changes[asset] for asset in coming], rules))
    # An approval was given without these, so it does not cover one that needs its own.
    stands = not any(rules.gates[change.gate].approval for change in new)
    approved_by = plan.approved_by if stands else None
    return replace(plan, changes=tuple(changes.values()), sessions=sessions, approved_by=approved_by)


def _arrivals(progress: Progress, change: Change) -> list[str]:
    first = progress.sessions_of(change)[0]
    earlier = {
        other.asset: other
        for other in progress.plan.changes[: progress.plan.changes.index(change)]
        if progress.sessions_of(other)[-1] <= first
    }
    steps = [step for session in progress.plan.sessions for step in session.steps if step.of == change.asset]
    covered = {asset for step in steps for asset in progress.covered(step)}
    moving = as_left(sorted(movers(progress.stack, change)), earlier)
    new = [Step(action="migrate", asset=asset, of=change.asset) for asset in moving if asset not in covered]
    # One whose occurrences are all asked about or left has nothing to migrate.
    return [step.asset for step in dict.fromkeys(new) if not change.successor or progress.left_in(step)]


def _with_migration(progress: Progress, change: Change, step: Step, rules: Rules) -> Plan:
    plan, own = progress.plan, progress.sessions_of(change)
    if change.shares_session:
        session = plan.sessions[own[0]]
        before = [n for n, step in enumerate(session.steps) if step.subject == change.asset]
        at = max(
            (n + 1 for n in before if session.steps[n].action not in ("verify", "remove")), default=before[0]
        )
        return plan.with_session(
            own[0], replace(session, steps=(*session.steps[:at], step, *session.steps[at:]))
        )
    end = own[-1] if change.protocol == "stepwise" else own[-1] + 1
    for index in range(own[0] + 1, end):
        session = plan.sessions[index]
        if session.checkpoint == "pending" and all(step.action == "migrate" for step in session.steps):
            steps = (*session.steps, step)
            if fit_session((migration_load(step.asset, rules) for step in steps), rules).fits:
                return plan.with_session(index, replace(session, steps=steps))
    return replace(plan, sessions=(*plan.sessions[:end], Session(steps=(step,)), *plan.sessions[end:]))


def _changed_since(progress: Progress) -> Iterator[str]:
    edited: dict[str, None] = {}
    gone: dict[str, None] = {}
    for number, session in enumerate(progress.plan.sessions, 1):
        if session.checkpoint == "passed":
            if progress.outcomes[number - 1] != "passed":
                yield f"Session {number} had passed, but not all its steps are there now: it is due again."
            continue
        for step in (step for step in session.steps if not progress.is_unread(step.asset)):
            if step.asset not in progress.stack.by_id and step.asset not in progress.predecessors:
                leaves = step.asset in progress.changes and progress.changes[step.asset].departs
                gone |= {} if leaves else {step.asset: None}
            elif progress.changes[step.subject].departs and not progress.is_by_hand(step):
                whole = step.action != "migrate"
                edited |= dict.fromkeys(progress.edited_files(step.asset, new_too=whole))
    if edited:
        files = listing(list(edited), most=_NAMED)
        yield f"Changed since the plan last looked: {files}. The plan works from the new text."
    if gone:
        yield f"Gone since planning, so nothing is left to do there: {listing(list(gone), most=_NAMED)}."
