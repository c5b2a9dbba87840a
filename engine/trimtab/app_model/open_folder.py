"""The opened folder: named edits with undo, kept in step with the disk and with other people."""

import tempfile
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from trimtab.app_model.state import State
from trimtab.errors import InputError, StorageError, TrimtabError
from trimtab.rules import Rules
from trimtab.rules.layers import TEAM_RULES as RULES_PATH
from trimtab.rules.layers import layer_rules, parse_layer, read_layers
from trimtab.storage import documents, files
from trimtab.storage.documents import ABSENT, StoredFile
from trimtab.storage.kinds import DocumentEdit
from trimtab.storage.merge import Side, merge
from trimtab.storage.store import ConflictError, Store
from trimtab.storage.team_rules import TEAM_RULES
from trimtab.storage.user_folders import user_folder

__all__ = ["ConflictError", "OpenFolder", "Side"]


@dataclass(frozen=True)
class _Step:
    """An edit, with the records that it replaced."""

    label: str
    before: tuple[DocumentEdit, ...]
    after: tuple[DocumentEdit, ...]


class OpenFolder:
    """Holds the current state. Edits are instant; `sync` does the slow part and may run in a thread."""

    def __init__(
        self, state: State, extra_rules: Path | None = None, clock: Callable[[], date] = date.today
    ) -> None:
        self.state = state
        self.extra_rules = extra_rules
        self._clock = clock
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._stamps: dict[str, documents.Stamp] = {}
        self._watched: dict[Path, documents.Stamp | None] = {}
        self._state_lock = threading.RLock()
        self._disk_lock = threading.RLock()

    def set(self, **fields: Any) -> None:
        """Change what is not stored, such as the scan or the board in view."""
        with self._state_lock:
            self.state = replace(self.state, revision=self.state.revision + 1, **fields)

    def edit(self, label: str, *edits: DocumentEdit) -> None:
        """Make one undoable edit. An edit that changes nothing is not remembered."""
        with self._state_lock:
            before = tuple(map(self._current, edits))
            if any(old.record != new.record for old, new in zip(before, edits, strict=True)):
                self._put(edits)
                self._done.append(_Step(label, before, edits))
                del self._done[: -self.state.rules.workspace.undo_steps]
                self._undone.clear()

    def undo(self) -> str:
        """Take back the last edit, keeping what others have done since; its label."""
        with self._state_lock:
            if not self._done:
                raise InputError("There is nothing to undo")
            step = self._done.pop()
            self._replay(step.label, step.after, step.before)
            self._undone.append(step)
            return step.label

    def redo(self) -> str:
        with self._state_lock:
            if not self._undone:
                raise InputError("There is nothing to redo")
            step = self._undone.pop()
            self._replay(step.label, step.before, step.after)
            self._done.append(step)
            return step.label

    def sync(self, *, prefer: Side | None = None, retry: bool = False) -> None:
        """Save what is unsaved, and take in what others have saved. A failure is kept in the state.

        After a failure nothing is saved until `retry`, or until `prefer` settles a conflict.
        """
        with self._disk_lock:
            state = self.state
            store = Store(state.root, state.rules)
            if state.saving_problem is None or retry or prefer:
                self._save(store, prefer)
            self._follow(store)
            watched = self._watched
            if (now := documents.stamps_of(watched)) != watched and watched is self._watched:
                self._watched = now
                self.set()
            if self._clock() != self.state.today:
                self.set(today=self._clock())

    def watch(self, stamps: dict[Path, documents.Stamp | None]) -> None:
        """From now on, `sync` gives a new revision when one of these files outside `.trimtab/` changes."""
        self._watched = stamps

    def save_elsewhere(self, folder: Path) -> None:
        """Write a copy of every document to another folder's `.trimtab/`, overwriting nothing."""
        state = self.state
        contents = {}
        for path, document in state.documents.items():
            if document.data is not None:
                contents[folder / path] = document.data
            elif document.kind:
                contents[folder / path] = document.kind.encode(document.record(document.kind, path))
        if taken := next((path for path in contents if path.exists()), None):
            raise StorageError("this file is already there", file=taken, remedy="Choose an empty folder.")
        for target, data in contents.items():
            files.replace_file(target, data)

    def rescue(self) -> Path:
        """Write a copy to the user's own folder, when there is nobody to ask where."""
        stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S")
        home = user_folder("state") or Path(tempfile.mkdtemp(prefix="trimtab-"))
        folder = home / "rescued" / f"{self.state.root.name}-{stamp}"
        self.save_elsewhere(folder)
        return folder

    def rules_with(self, team_rules: bytes | None) -> Rules:
        """The rules that would be in force if the team's file held these bytes."""
        team = [] if team_rules is None else [parse_layer(RULES_PATH, team_rules)]
        return layer_rules([*team, *read_layers(None, self.extra_rules)])

    def load_rules(self) -> None:
        """Read the rules again. If they are broken, the last good ones stay, and the state says so."""
        with self._state_lock:
            try:
                text = self.state.require(TEAM_RULES, RULES_PATH)
                rules = self.rules_with(text.text.encode() if text else None)
                self.set(rules=self.state.rules if rules == self.state.rules else rules, rules_problem=None)
            except InputError as error:
                self.set(rules_problem=error)

    def _current(self, put: DocumentEdit) -> DocumentEdit:
        return DocumentEdit(put.kind, put.path, self.state.require(put.kind, put.path))

    def _put(self, edits: Iterable[DocumentEdit]) -> None:
        if self.state.read_only:
            raise InputError("This window only follows along", remedy="Open it without --read-only to edit.")
        changed = {put.path: _document(put) for put in edits}
        self._take(changed, {}, edited=True)

    def _take(self, current: dict[str, StoredFile], stored: dict[str, StoredFile], **fields: Any) -> None:
        state = self.state
        self.state = replace(
            state,
            documents={**state.documents, **current},
            stored={**state.stored, **stored},
            revision=state.revision + bool(current),
            **fields,
        )
        if RULES_PATH in current:
            self.load_rules()

    def _replay(self, label: str, start: tuple[DocumentEdit, ...], end: tuple[DocumentEdit, ...]) -> None:
        edits = []
        for old, new in zip(start, end, strict=True):
            record, conflicts = merge(old.record, new.record, self._current(old).record, old.kind.keyed)
            if conflicts:
                raise InputError(f"Someone has changed that since, so this step is skipped: {label}")
            edits.append(replace(new, record=record))
        self._put(edits)

    def _save(self, store: Store, prefer: Side | None) -> None:
        state, problem = self.state, None
        for path in state.unsaved:
            mine, base = state.documents[path], state.stored.get(path, ABSENT)
            kind = mine.kind or base.kind
            if kind is None:
                continue
            try:
                sent = mine.record(kind, path)
                record, data = store.save_at(
                    kind, path, sent, base=base.record(kind, path), base_data=base.data, prefer=prefer
                )
            except TrimtabError as error:
                problem = problem or error
                continue
            saved = ABSENT if record is None else StoredFile(data, kind, record)
            with self._state_lock:
                now = self.state.documents[path]
                if now is mine and record is sent:
                    # Nothing that a screen shows has changed, so the revision stands.
                    self._take({}, {path: saved})
                    self.state = replace(self.state, documents={**self.state.documents, path: saved})
                elif now is mine:
                    self._take({path: saved}, {path: saved})
                else:
                    rebased = merge(sent, now.record(kind, path), record, kind.keyed)[0]
                    self._take({path: _document(DocumentEdit(kind, path, rebased))}, {path: saved})
        if problem or state.saving_problem:
            with self._state_lock:
                self.state = replace(self.state, saving_problem=problem)

    def _follow(self, store: Store) -> None:
        stamps = documents.stamps(store.root)
        changed = documents.read_changed(store, self.state.stored, self._stamps, stamps)
        for path, document in changed.items():
            if kind := self.state.stored.get(path, ABSENT).kind:
                document.prepare(kind, path)
        with self._state_lock:
            # An unsaved document meets the other version when it is saved, which merges the two.
            waiting = set(self.state.unsaved)
            taken = {path: document for path, document in changed.items() if path not in waiting}
            self._stamps = {path: stamp for path, stamp in stamps.items() if path not in waiting}
            if taken:
                self._take(taken, taken)


def _document(put: DocumentEdit) -> StoredFile:
    return ABSENT if put.record is None else StoredFile(None, put.kind, put.record)
