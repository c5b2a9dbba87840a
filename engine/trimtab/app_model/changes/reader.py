"""What one person has read of a change, and what they have noted on it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from trimtab.app_model.changes.shown import ChangeEntry, FilePatch, ShownChange
from trimtab.checks.patches.file_patch import FileVersion
from trimtab.storage.personal import LineNote, PersonalStore, key_of

__all__ = ["LineNote", "PersonalReview"]

ReadState = Literal["unread", "read", "lapsed"]


class PersonalReview:
    """As it is on disk now. A mark is named by the content before the change and the content after it."""

    def __init__(self, root: Path, shown: ShownChange) -> None:
        self.store = PersonalStore(root, shown.range.branch)
        self._shown = shown
        self._names = {asset: _mark_name(asset, shown) for asset in shown.patches}
        self._load()

    def state_of(self, entry: ChangeEntry) -> ReadState:
        """`lapsed`: it was read, and has changed since."""
        unread = [asset for asset in entry.assets if self._names[asset] not in self._marks]
        if entry.assets and not unread:
            return "read"
        return "lapsed" if any(map(self._earlier_mark, unread)) else "unread"

    @property
    def read_count(self) -> int:
        return sum(name in self._marks for name in self._names.values())

    def mark(self, entry: ChangeEntry, *, read: bool) -> None:
        marks = {
            self._names[asset]: [patch.new for patch in self._shown.patches[asset] if patch.new]
            if read
            else None
            for asset in entry.assets
        }
        if not (read or self._shown.commit):
            # Or an earlier round would go on hiding a part of it.
            starts = tuple(name.partition("-")[0] for name in marks)
            marks |= {name: None for name in self._marks if name.startswith(starts)}
        self.store.mark(marks, self._shown.rules.review.patches.max_marks)
        self._load()

    def since_read(self, asset: str) -> tuple[FilePatch, ...] | None:
        """From what was read to what is there now; None unless its mark has lapsed."""
        mark = "" if self._names[asset] in self._marks else self._earlier_mark(asset)
        if not mark or (versions := self.store.as_read(mark)) is None:
            return None
        read, rules = {version.path: version for version in versions}, self._shown.rules.review.patches
        pairs = [(read.pop(patch.path, patch.old), patch.new) for patch in self._shown.patches[asset]]
        # An edit that was read and then taken back is news too.
        pairs += [(version, self._shown.version_now(version.path)) for version in read.values()]
        return (
            tuple(FilePatch(old, new, rules) for old, new in pairs if _content(old) != _content(new)) or None
        )

    def notes_on(self, patches: Iterable[FilePatch]) -> dict[str, LineNote]:
        """By name, each at the line where its text now stands; at line 0 if that text is gone."""
        by_path = {patch.path: patch for patch in patches}
        placed = {
            name: _placed(note, by_path[note.file])
            for name, note in self.notes.items()
            if note.file in by_path
        }
        # In one commit, a line that is not there belongs to another.
        return {
            name: note
            for name, note in placed.items()
            if note.line or not (note.quote and self._shown.commit)
        }

    def notes_in_files(self, files: Iterable[str]) -> dict[str, LineNote]:
        wanted = set(files)
        return {name: note for name, note in self.notes.items() if note.file in wanted}

    def current_notes(self) -> dict[str, LineNote]:
        """Those on this change: on its files, or on a caller's line."""
        shown = self._shown
        patches = [patch for patches in shown.patches.values() for patch in patches]
        others = {path for paths in shown.other_files for path in paths if path}
        if self.notes_in_files(others):
            patches += shown.other_patches
        files = [
            file
            for change in shown.result.changes
            for file in (change.file, *(c.file for c in change.callers))
        ]
        found = self.notes_in_files(files) | self.notes_on(patches)
        return dict(sorted(found.items(), key=lambda named: (named[1].file, named[1].line)))

    def put_note(self, name: str, note: LineNote | None) -> str:
        """Its name, which a new note does not have yet. None deletes."""
        name = name or key_of(note)
        self.store.put_note(name, note)
        self._load()
        return name

    def _earlier_mark(self, asset: str) -> str:
        if self._shown.commit:  # a commit never changes, and a mark of the whole is of a later state
            return ""
        return self._latest.get(self._names[asset].partition("-")[0], "")

    def _load(self) -> None:
        marks = self.store.marks()
        self._marks, self._latest = set(marks), {name.partition("-")[0]: name for name in marks}
        self.notes = self.store.notes()


def _content(version: FileVersion | None) -> tuple[str, str, bool] | None:
    """The same for a file on disk and in a commit, whatever git does to its line ends."""
    if version is None:
        return None
    # A page on disk is not asked for its mode.
    runs = bool(version.executable) and not version.path.endswith(".md")
    return version.path, version.text.replace("\r\n", "\n") or version.digest, runs


def _mark_name(asset: str, shown: ShownChange) -> str:
    """The part before the hyphen stays the same from round to round."""
    after = ((patch.path, _content(patch.new)) for patch in shown.patches[asset])
    return f"{key_of(asset, shown.base_digests[asset])}-{key_of(*after)}"


def _placed(note: LineNote, patch: FilePatch) -> LineNote:
    if not note.line:
        return note
    lines = patch.sides[0 if note.removed else 1]
    places = (number for number, text in enumerate(lines, 1) if text == note.quote)
    return replace(note, line=min(places, key=lambda number: abs(number - note.line), default=0))
