"""A plan's occurrences in one state of the stack, with people's decisions laid over them."""

import posixpath
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from trimtab.change.occurrences.finder import Findings, find_again, find_occurrences
from trimtab.change.occurrences.model import Beside, Found, OccurrenceAction
from trimtab.change.occurrences.subject import Subject, subjects_of
from trimtab.change.plan.model import Change, Decision
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.stack.trees import Tree

_DECIDED = {"rewrite": "a person has decided to rewrite it", "leave": "a person has decided to leave it"}


@dataclass(frozen=True)
class PlanSearch:
    """One subject's findings, with the changes that they serve."""

    subject: Subject
    changes: Sequence[Change]
    findings: Findings

    @property
    def name(self) -> str:
        return self.subject.names[0]

    @property
    def is_copied(self) -> bool:
        return bool(self.subject.moves) and not self.subject.merges

    def decision(self, found: Found, action: OccurrenceAction) -> Decision:
        return Decision(name=self.name, file=self.planned_path(found.file), at=found.key, action=action)

    def planned_path(self, file: str) -> str:
        """A copy's file goes by the path of its original, so that a decision holds for both."""
        for move in () if self.subject.merges else self.subject.moves:
            if file == move.new.id:
                return move.old.id
            if move.old.kind == "skill" and file.startswith(f"{move.new.folder}/"):
                return move.old.folder + file.removeprefix(move.new.folder)
        return file


class PlanSearches:
    """The searches of one tree, made when they are first needed."""

    def __init__(self, changes: Sequence[Change], stack: Stack, tree: Tree, rules: Rules) -> None:
        self._changes, self._on = changes, (stack, tree, rules)
        self.earlier: tuple[list[PlanSearch], frozenset[str]] | None = None
        """Those of an earlier tree, with the paths that have changed since."""

    @cached_property
    def all(self) -> list[PlanSearch]:
        if self.earlier is None:
            return [
                PlanSearch(subject, group, find_occurrences(subject, *self._on))
                for subject, group in subjects_of(self._changes, *self._on)
            ]
        searches, changed = self.earlier
        return [
            replace(search, findings=find_again(search.findings, changed, search.subject, *self._on))
            for search in searches
        ]

    def after(self, stack: Stack, tree: Tree, changed: Iterable[str]) -> "PlanSearches":
        later = PlanSearches(self._changes, stack, tree, self._on[2])
        earlier = (self.all, frozenset[str]()) if "all" in self.__dict__ else self.earlier
        later.earlier = earlier and (earlier[0], earlier[1].union(changed))
        return later


def with_decisions_applied(
    search: PlanSearch,
    decisions: Iterable[Decision],
    renamed: Mapping[str, str],
    stack: Stack,
    finished: Collection[str],
) -> list[Found]:
    """What the plan does with each occurrence.

    `renamed` gives the old id of each asset that the plan makes, and `finished` the changes that are over.
    """
    decided = {(one.file, one.at): one.action for one in decisions if one.name == search.name}
    released = not any(change.names for change in search.changes)
    going = _going(search, stack)
    listed = []
    for found in search.findings.found:
        action = decided.get((search.planned_path(found.file), found.key))
        action = action or decided.get((_before_rename(found.file, renamed, stack), found.key))
        if found.file in going and not search.is_copied:
            reason = "its file is deleted with the asset"
            found = replace(
                found, action="leave", reason=reason, form=("leave", reason, Beside()), mention=False
            )
            found = replace(found, scanned="", splices=None)
        elif action in ("rewrite", "leave") and found.asset not in finished:
            found = replace(found, action=action, reason=_DECIDED[action], decided=True, mention=False)
        elif found.asset in finished:
            found = _after_the_end(found, action)
        elif released and found.action == "ask":
            # The release planned to rewrite what its scan was certain of, and to leave the rest.
            called = found.blocks and (
                found.reference.cue not in ("", "learned") or found.reference.origin == "path"
            )
            found = replace(found, action="rewrite" if called else "leave")
            found = replace(found, form=(found.action, *found.form[1:]))
        listed.append(replace(found, has_copy=True) if found.file in going and search.is_copied else found)
    return listed


def _going(search: PlanSearch, stack: Stack) -> set[str]:
    """The old assets' files, but for those that have yet to be copied."""
    subject, files = search.subject, set[str]()
    for old in subject.olds:
        move = subject.move_of(old.id)
        if old.id in stack.by_id and (move is None or subject.merges or move.new.id in stack.by_id):
            files.update(old.files)
    return files


def _before_rename(file: str, renamed: Mapping[str, str], stack: Stack) -> str:
    """A caller may have been renamed by the same plan."""
    owner = stack.owners.get(file, "")
    if owner not in renamed or file == owner:
        return renamed.get(owner, file)
    return posixpath.dirname(renamed[owner]) + file.removeprefix(posixpath.dirname(owner))


def _after_the_end(found: Found, action: str | None) -> Found:
    """Without the asset the scan tells less, so the plan remembers which were asks."""
    if action == "ask":
        reason = found.reason if found.action == "ask" else "nobody has decided on it"
        return replace(found, action="ask", reason=reason, form=("ask", reason, Beside()), scanned="")
    if found.action == "leave" and action is None:
        return replace(found, scanned="")
    reason = _DECIDED["leave"] if action == "leave" else "the plan has ended, and left it"
    return replace(
        found,
        action="leave",
        reason=reason,
        form=("leave", reason, Beside()),
        scanned="",
        decided=action == "leave",
    )
