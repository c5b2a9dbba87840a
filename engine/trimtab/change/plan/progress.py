"""How far a plan has come, read from the tree."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from trimtab.change.edits import fingerprint_at
from trimtab.change.impact import short_name
from trimtab.change.occurrences.model import Found, OccurrenceAction
from trimtab.change.occurrences.plan_search import PlanSearch, PlanSearches, with_decisions_applied
from trimtab.change.plan.model import ABSENT, Change, Decision, Outcome, Plan, Session, Step
from trimtab.change.rewrite.deprecation_notice import is_marked
from trimtab.rules import Rules
from trimtab.stack import text
from trimtab.stack.formats import is_within
from trimtab.stack.model import Reference, Skipped, Stack
from trimtab.stack.resolve.unproven import missing
from trimtab.stack.trees import Tree, read_or_none


class Progress:
    """A plan held against one state of the stack."""

    def __init__(
        self, plan: Plan, stack: Stack, tree: Tree, rules: Rules, searches: PlanSearches | None = None
    ) -> None:
        self.plan, self.stack, self.tree, self.rules = plan, stack, tree, rules
        self.searches = searches or PlanSearches(plan.changes, stack, tree, rules)
        self.changes = {change.asset: change for change in plan.changes}
        self.predecessors = {
            successor.id: change.asset
            for change in plan.changes
            if change.is_copied or change.kind == "split"
            for successor in change.successors
        }
        self._fingerprints: dict[str, str] = {}
        self._left: dict[str, dict[str, list[Reference]]] = {}

    def with_plan(self, plan: Plan) -> "Progress":
        """Another state of the plan, against the same files."""
        return Progress(plan, self.stack, self.tree, self.rules, self.searches)

    def after(self, plan: Plan, stack: Stack, tree: Tree, changed: Iterable[str]) -> "Progress":
        """The progress once some paths have changed. Only those are searched again."""
        return Progress(plan, stack, tree, self.rules, self.searches.after(stack, tree, changed))

    def afresh(self) -> "Progress":
        """The same, but that it keeps nothing from the search of an earlier tree."""
        return (
            self if self.searches.earlier is None else Progress(self.plan, self.stack, self.tree, self.rules)
        )

    @cached_property
    def searched(self) -> list[tuple[PlanSearch, list[Found]]]:
        """Each search, with what the plan does with its occurrences."""
        finished = {change.asset for change in self.plan.changes if self.is_finished(change)}
        decisions, renamed = self.plan.decisions, self.predecessors
        return [
            (search, with_decisions_applied(search, decisions, renamed, self.stack, finished))
            for search in self.searches.all
        ]

    @cached_property
    def occurrences(self) -> list[Found]:
        """Every place that spells a name which the plan changes, each once."""
        listed = (found for _, found in self.searched)
        every = sorted(chain(*listed), key=lambda found: (found.file, found.start, found.action != "rewrite"))
        places: dict[tuple[str, int], Found] = {}
        for found in every:
            if not found.has_copy:
                places.setdefault((found.file, found.start), found)
        return list(places.values())

    def occurrences_of(self, change: Change, *, copied: bool = False) -> list[Found]:
        """With `copied`, also those in the old asset's files after the bridge."""
        return [
            found
            for search, listed in self.searched
            if change in search.changes
            for found in listed
            if (found.asset or found.source) == change.asset and (copied or not found.has_copy)
        ]

    def texts_left(self, asset: str) -> list[Found]:
        """The words that a replaced text has yet to rewrite in an asset; with "", outside the assets."""
        return self._texts_left.get(asset, [])

    @cached_property
    def _texts_left(self) -> dict[str, list[Found]]:
        left: dict[str, list[Found]] = {}
        for found in self.occurrences if self.plan.texts else ():
            if found.action == "rewrite":
                left.setdefault(found.source, []).append(found)
        return left

    def decisions_with(self, chosen: Iterable[Found], action: OccurrenceAction) -> tuple[Decision, ...]:
        """The plan's decisions, and one for each of these in place of any earlier."""
        places = {(found.file, found.start, found.asset) for found in chosen}
        new = [
            search.decision(found, action)
            for search, listed in self.searched
            for found in listed
            if (found.file, found.start, found.asset) in places
        ]
        kept = {(one.name, one.file, one.at): one for one in (*self.plan.decisions, *new)}
        return tuple(kept.values())

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Each checkpoint. One that passed is pending again if the tree no longer shows its steps."""
        return tuple(
            "pending" if session.checkpoint == "passed" and not self._holds(session) else session.checkpoint
            for session in self.plan.sessions
        )

    @property
    def next_session(self) -> int | None:
        return next((index for index, outcome in enumerate(self.outcomes) if outcome != "passed"), None)

    def _holds(self, session: Session) -> bool:
        return all(self.is_done(step, session) for step in session.steps)

    @cached_property
    def unread(self) -> list[Skipped]:
        """What cannot be read and the plan needs: a caller of what goes away may be anywhere."""
        anywhere = any(change.kind != "change" for change in self.plan.changes)
        watched = self._seen_under.keys() | self.plan.seen.keys()
        unsearched = (item for search in self.searches.all for item in search.findings.unreadable.items())
        unscanned = [
            skipped
            for skipped in self.stack.skipped
            if (skipped.reason.startswith("unreadable") and (anywhere or skipped.path in watched))
            or (skipped.reason.startswith("larger") and skipped.path in self._stepped)
        ]
        return sorted({*unscanned, *(Skipped(path, cause) for path, cause in unsearched)})

    @cached_property
    def _stepped(self) -> set[str]:
        return {step.asset for session in self.plan.sessions for step in session.steps}

    def is_unread(self, asset: str) -> bool:
        """Whether it may be there, or have more to it, in what could not be read."""
        return any(
            is_within(asset, skipped.path) or self._owns(asset, skipped.path) for skipped in self.unread
        )

    def is_by_hand(self, step: Step) -> bool:
        """Whether a step needs a person's judgment."""
        change = self.changes[step.subject]
        if not change.departs:
            return step.action not in ("mark", "verify") and not change.texts
        if step.action == "bridge":
            return change.kind == "split" or self.watches_successor(change)
        return step.action == "migrate" and change.successor is None

    def watches_successor(self, change: Change) -> bool:
        """Whether it is a merge whose old asset had lines of its own when it was planned."""
        return change.kind == "replace" and change.successors[0].id in self.plan.seen

    def is_done(self, step: Step, session: Session) -> bool:
        change = self.changes[step.subject]
        if self.unread and self.is_unread(step.asset):
            return session.checkpoint == "passed"
        if change.texts:
            return not self.texts_left(step.asset)
        if not change.departs:
            return self._is_done_in_place(step, session, change)
        gone = change.asset not in self.stack.by_id
        if step.action == "migrate":
            return not self.left_in(step)
        if step.action == "mark":
            return gone or self.is_marked(change)
        if step.action == "bridge":
            made = all(self._exists(successor.id) for successor in change.successors)
            # Where nothing is created, the bridge is the notice and the registries' entries.
            recorded = gone or self.is_marked(change) or session.checkpoint != "pending"
            return made and (recorded or change.kind == "split")
        return gone and not self.references_left(change)

    def _exists(self, asset: str) -> bool:
        return asset in self.stack.by_id or self.is_finished(
            self.changes.get(self.predecessors.get(asset, ""))
        )

    def is_finished(self, change: Change | None) -> bool:
        """Whether the change's last checkpoint has passed and the asset has not come back since."""
        if change is None or (change.departs and change.asset in self.stack.by_id):
            return False
        return self.plan.sessions[self.sessions_of(change)[-1]].checkpoint == "passed"

    def _is_done_in_place(self, step: Step, session: Session, change: Change) -> bool:
        if step.action == "mark":
            return self.is_marked(change) or self.is_finished(change)
        if step.action == "verify":
            earlier = self.sessions_of(change)[:-1]
            return all(self.plan.sessions[index].checkpoint == "passed" for index in earlier)
        if step.action == "remove" and self.is_marked(change):
            return False
        return self.has_had_its_edit(step, session)

    def has_had_its_edit(self, step: Step, session: Session) -> bool:
        """Whether a person has edited the step's asset, or said that it needs no edit."""
        if step.checked_by or (step.asset not in self.stack.by_id and step.asset not in self.predecessors):
            return True
        if session.checkpoint != "passed" and not session.files:
            return bool(self.edited_files(step.asset))
        made = [(path, before) for path, before, _ in session.changed_files() if self._owns(step.asset, path)]
        return not made or any(self.fingerprint(path) != before for path, before in made)

    def is_marked(self, change: Change) -> bool:
        return is_marked(text.decode(read_or_none(self.tree, change.asset) or b""), change)

    def sessions_of(self, change: Change) -> list[int]:
        return self._sessions[change.asset]

    @cached_property
    def _sessions(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {asset: [] for asset in self.changes}
        for index, session in enumerate(self.plan.sessions):
            for subject in {step.subject for step in session.steps}:
                found[subject].append(index)
        return found

    def covered(self, step: Step) -> set[str]:
        """The assets that one migration moves: a dependent, with its predecessor or its successors."""
        asset = self.stack.by_id.get(step.asset)
        return {
            step.asset,
            self.predecessors.get(step.asset, step.asset),
            *(asset.successors if asset else ()),
        }

    def left_in(self, step: Step) -> list[Reference]:
        """The references that a migration has yet to move. One that only a correction adds takes a word."""
        by_source = self._by_source(self.changes[step.subject])
        found = [
            reference for source in sorted(self.covered(step)) for reference in by_source.get(source, ())
        ]
        return [reference for reference in found if reference.line or not step.checked_by]

    def references_left(self, change: Change) -> list[Reference]:
        """What certainly names the old asset in other assets."""
        return [
            reference for found in self._by_source(change).values() for reference in found if reference.line
        ]

    def _by_source(self, change: Change) -> dict[str, list[Reference]]:
        if change.asset not in self._left:
            left = self._left[change.asset] = {}
            for reference in self._naming(change):
                left.setdefault(reference.source, []).append(reference)
        return self._left[change.asset]

    def _naming(self, change: Change) -> Iterator[Reference]:
        if change.asset not in self.stack.by_id:
            named = [] if self.is_finished(change) else list(self._dangling(change))
        else:
            named = [
                found for found in self.stack.references_to(change.asset) if found.certainty == "certain"
            ]
        if change.successor and change.asset in self.stack.by_id:
            own = {"", change.asset, change.successor.id}
            listed = (found for found in self.occurrences_of(change) if found.action == "rewrite")
            # A denial holds both names until REMOVE, so no migration takes it.
            called = (found for found in listed if not (found.is_link or found.is_setting))
            yield from (found.reference for found in called if found.source not in own)
            yield from (reference for reference in named if not reference.line)
            return
        left = [found for found in self.occurrences_of(change) if found.action == "leave"] if named else []
        if change.asset not in self.stack.by_id:
            left = [found for found in left if found.decided]
        for reference in named:
            if not any(
                one.file == reference.file and reference.start <= one.start < reference.end for one in left
            ):
                yield reference

    def _dangling(self, change: Change) -> Iterator[Reference]:
        own = posixpath.dirname(change.asset) if self._is_folder(change.asset) else change.asset
        names = {change.name, posixpath.basename(own)}
        for reference in missing(self.stack):
            if reference.former == change.asset or not names.isdisjoint(reference.name.split("/")):
                yield reference

    def fingerprint(self, path: str) -> str:
        if path not in self._fingerprints:
            self._fingerprints[path] = fingerprint_at(self.tree, path)
        return self._fingerprints[path]

    def edited_files(self, asset: str, *, new_too: bool = True) -> list[str]:
        """An asset's files that differ from what the plan last saw, with those that came or went."""
        paths = {asset} & self.plan.seen.keys()
        if self._is_folder(asset):
            paths |= self._seen_under.get(posixpath.dirname(asset), set())
            paths = {path for path in paths if self.stack.owners.get(path, asset) == asset}
        if new_too and asset in self.stack.by_id:
            paths.update(self.stack.by_id[asset].files)
        return sorted(path for path in paths if self.fingerprint(path) != self.plan.seen.get(path, ABSENT))

    @cached_property
    def _seen_under(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for path in self.plan.seen:
            folder = path
            while folder := posixpath.dirname(folder):
                found.setdefault(folder, set()).add(path)
        return found

    def _is_folder(self, asset: str) -> bool:
        """Whether an asset, which may be gone, is a skill, and so owns its folder."""
        if asset in self.stack.by_id:
            return self.stack.by_id[asset].kind == "skill"
        return posixpath.basename(asset).casefold() == "skill.md"

    def _owns(self, asset: str, path: str) -> bool:
        return path == asset or (self._is_folder(asset) and path.startswith(f"{posixpath.dirname(asset)}/"))

    def name_of(self, asset: str) -> str:
        """An asset's name, also before it comes and after it has gone."""
        if asset in self.stack.by_id:
            return short_name(self.stack.by_id[asset].name)
        known = {
            successor.id: successor.name for change in self.plan.changes for successor in change.successors
        }
        return short_name(self.changes[asset].name if asset in self.changes else known.get(asset, asset))
