"""The edits of one change in one session, gathered against one scan."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from trimtab.change.edits import Content, Edit, Splice, spliced
from trimtab.change.plan.model import Step
from trimtab.change.rewrite.list_entries import ListEntry, entry_of
from trimtab.change.rewrite.successors import content_at
from trimtab.stack import text
from trimtab.stack.model import Reference, Stack
from trimtab.stack.resolve.unproven import missing
from trimtab.stack.trees import Tree


class ManualStep(msgspec.Struct, frozen=True, kw_only=True):
    """A person's part: what to do, and in which file."""

    step: Step
    file: str
    line: int = 1
    task: str
    can_check: bool = False
    """Whether a person's word that it needs no further edit is enough."""


class EditDraft:
    def __init__(self, stack: Stack, tree: Tree) -> None:
        self.stack, self.tree = stack, tree
        self.waits: list[ManualStep] = []
        self.notes: list[str] = []
        self._splices: dict[str, list[Splice]] = defaultdict(list)
        self._whole: dict[str, tuple[Content | None, str]] = {}
        self._read: dict[str, Content | None] = {}

    def content(self, path: str) -> Content | None:
        if path not in self._read:
            self._read[path] = content_at(self.tree, path)
        return self._read[path]

    def text(self, path: str) -> str:
        content = self.content(path)
        return text.decode(content.data) if content else ""

    def splice(self, path: str, splices: Iterable[Splice]) -> None:
        self._splices[path] += splices

    def put(self, path: str, content: Content | None, like: str = "") -> None:
        """Create, replace or delete a whole file."""
        self._whole[path] = content, like

    def neighbours(self, reference: Reference) -> list[Reference]:
        """The other assets' names in the same file."""
        found = (*self.stack.references_from(reference.source), *missing(self.stack))
        return [other for other in found if other.file == reference.file and other.target != reference.target]

    def entry(self, reference: Reference) -> ListEntry | None:
        kind = self.stack.by_id[reference.target].kind
        return entry_of(self.text(reference.file), reference, kind, self.neighbours(reference))

    def edits(self) -> list[Edit]:
        after = dict(self._whole)
        for path, splices in self._splices.items():
            if path not in after and (before := self.content(path)):
                after[path] = Content(text.encode(spliced(self.text(path), splices), before.data)), ""
        edits = (Edit(path, self.content(path), *after[path]) for path in after)
        return [edit for edit in edits if edit.before != edit.after]
