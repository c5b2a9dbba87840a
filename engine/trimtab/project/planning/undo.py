"""Take back a plan's last applied session, from its journal."""

from collections.abc import Iterable

from msgspec.structs import replace

from trimtab.change.edits import Content, Edit, as_diff
from trimtab.change.plans import Plan
from trimtab.change.progress import Progress
from trimtab.change.status import PlanOutcome
from trimtab.project.planning import outcome
from trimtab.project.planning.site import Site
from trimtab.project.planning.writes import closing, with_gaps
from trimtab.project.rules import Location, RulesArgument
from trimtab.wording import figure, listing
from trimtab.workspace.boards import BOARDS
from trimtab.workspace.journal import FileState, Journal, Rewrite, last_session
from trimtab.workspace.plans import PLANS
from trimtab.workspace.stack_writer import changed_since, reversed_rewrites, rewrites_for, state_at, write_all

_NAMED = 4


def undo(plan: str, *, stack: Location = ".", rules: RulesArgument = None) -> PlanOutcome:
    """Take back a saved plan's last applied session, byte for byte, unless a file has changed since."""
    site = Site(stack, rules)
    name, record, stored = site.load(plan)
    progress = site.progress(record)
    paths, journal = last_session(site.root, name)
    applied = _last_applied(progress)
    if applied > (journal.session if journal else -1):
        elsewhere = (
            f"Session {applied + 1} has no journal here: it was applied in another clone, or more than"
        )
        elsewhere += f" {figure(site.rules.plans.undo_days)} days ago. Revert its commit."
        return outcome(site, name, progress, blocked=elsewhere)
    if journal is None:
        return outcome(
            site, name, progress, blocked="No session has been applied, so there is nothing to undo."
        )
    number = journal.session + 1
    files = [each for each in journal.rewrites if not (BOARDS.name(each.path) or PLANS.name(each.path))]
    with site.store.locked():
        if changed := changed_since(site.root, files):
            blocked = f"Changed since session {number} was applied: {listing(changed, most=_NAMED)}."
            blocked += " Undoing it would lose that, so nothing was touched."
            return outcome(site, name, progress, blocked=blocked)
        back = reversed_rewrites(files)
        own = _own_files(site, name, record, stored, journal)
        spent = [Rewrite(path, state_at(site.root, path), None) for path in paths]
        label = f"Undoing session {number} of the plan {name}"
        write_all(site.root, Journal(label=label, rewrites=(*back, *own, *spent), folders=journal.folders))
    site.notes.clear()
    changed_then = record.sessions[journal.session].files if journal.session < len(record.sessions) else {}
    if theirs := sorted(changed_then.keys() - {each.path for each in files}):
        site.notes.append(f"What was edited by hand stays as it is: {listing(theirs, most=_NAMED)}.")
    return outcome(site, name, site.progress(site.load(name)[1]), diff=_diff(back), written=(number,))


def _last_applied(progress: Progress) -> int:
    """The last session whose edits the tree shows, whether or not its checkpoint passed; -1 if none."""
    return max(
        (
            index
            for index, session in enumerate(progress.plan.sessions)
            if progress.outcomes[index] == "passed" or (session.files and session.checkpoint != "passed")
        ),
        default=-1,
    )


def _own_files(site: Site, name: str, now: Plan, stored: bytes, journal: Journal) -> list[Rewrite]:
    """The plan and the board as they were, but for an approval or a score that they have gained since."""
    path = PLANS.path(name)
    data = next((each.before.data for each in journal.rewrites if each.path == path and each.before), stored)
    before = PLANS.decode(data, path)
    kept = replace(before, approved_by=now.approved_by, gaps=now.gaps)
    edits = [Edit(path, Content(stored), Content(data if kept == before else PLANS.encode(kept)))]
    boards = [each for each in journal.rewrites if BOARDS.name(each.path)]
    if boards and not changed_since(site.root, boards):
        return [*rewrites_for(site.root, edits), *reversed_rewrites(boards)]
    edits += with_gaps(site, now, lambda gap: "" if gap.closed == closing(name) else gap.closed)
    return rewrites_for(site.root, edits)


def _diff(rewrites: Iterable[Rewrite]) -> str:
    def content(state: FileState | None) -> Content | None:
        return Content(state.data, state.link) if state else None

    return as_diff(Edit(each.path, content(each.before), content(each.after)) for each in rewrites)
