"""The Changes screen's three panels, and how they follow the range, the records and the disk."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal

from trimtab.app_model.changes.reader import PersonalReview
from trimtab.app_model.changes.shown import (
    RECORDS,
    ChangeEntry,
    Commit,
    FilePatch,
    ShownChange,
    read_change,
    stamps_of,
)
from trimtab.app_model.changes.summary import for_minutes
from trimtab.app_model.review_steps import ReviewedChange
from trimtab.errors import TrimtabError
from trimtab_tui import tones
from trimtab_tui.screens.changes import patch_rows, text
from trimtab_tui.screens.changes.patch_lines import PatchLines, PatchRow
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import State

_BORDERS = 2


class ChangesPanels(View):
    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._headline = Page(["Reading the change…"], classes="fit headline")
        self._list = Lines(on_move=lambda _: self._show_entry())
        self._patch, self._callers = PatchLines(), Lines()
        self._callers.cursor_needs_focus = True
        self._patch_frame = Panel("Diff", self._patch)
        self._lower = Panel("Callers", self._callers, classes="callers unused")
        entries = Panel("Changes", self._list, classes="entries")
        self._upper = Horizontal(entries, self._patch_frame, classes="upper unused")
        self._asked = 0
        self._stamps: dict[Path, object] = {}
        self._whole: ShownChange | None = None
        self._shown: ShownChange | None = None
        self._own: PersonalReview | None = None
        self._commit: Commit | None = None
        self._commits: list[Commit] = []
        self._other_patches: tuple[FilePatch, ...] | None = None
        self._whole_files = self._all_rounds = False
        self._drawn: object = None
        self._entries: list[ChangeEntry] = []

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._upper, self._lower)

    def show(self, state: "State") -> None:
        (base, head), rules = self._range, self.shell.open_folder.extra_rules
        self.shell.review_guide.reviewed = self._reviewed
        if (stamps := dict(stamps_of(self._stamps))) != self._stamps:
            self._stamps, self._asked = {**stamps}, self._asked + 1
        self.derive(
            "range",
            (base, head, state.rules, self._asked),
            lambda progress: read_change(state.root, base or None, head or None, rules, progress),
            self._take,
            failed=self._refuse,
            counting="reading the change",
        )
        if whole := self._whole:
            records, commit = state.all(RECORDS), self._commit
            self.derive(
                "shown",
                (whole, commit, records),
                lambda _: _prepared(whole.at(commit) if commit else whole.with_records(records)),
                self._arrive,
                failed=self._refuse,
            )
        if self._shown:
            self._own = PersonalReview(state.root, self._shown)
            self._draw()

    @property
    def _range(self) -> tuple[str, str]:
        """In a meeting, a follower sees the driver's, and the driver the one that the meeting last had."""
        state, guide = self.state, self.shell.review_guide
        own = state.base, state.head
        stored = (guide.meeting.review.base, guide.meeting.review.head) if guide.active else ("", "")
        return stored if any(stored) and (state.read_only or not any(own)) else own

    @property
    def _entry(self) -> ChangeEntry | None:
        return self._entries[self._list.cursor] if self._entries else None

    def _next_unread(self, start: int) -> int | None:
        entries, own = self._entries, self._own
        order = (*range(start, len(entries)), *range(start))
        return next(
            (at for at in order if own and entries[at].changes and own.state_of(entries[at]) != "read"), None
        )

    def _reviewed(self) -> ReviewedChange | None:
        if self._whole is None:
            return None
        whole = self._whole.with_records(self.state.all(RECORDS))
        return for_minutes(whole, PersonalReview(self.state.root, whole))

    def _take(self, whole: ShownChange) -> None:
        if self._whole and self._whole.range.title != whole.range.title:
            self._commit = None
        self._whole = whole
        self.show(self.state)

    def _arrive(self, shown: ShownChange) -> None:
        if self._whole is None:
            return
        before, entry, root = self._shown, self._entry, self.state.root
        self._shown, self._own, self._other_patches = shown, PersonalReview(root, shown), None
        stamps = stamps_of(shown.sources(root))
        self._stamps = {path: self._stamps.get(path, stamp) for path, stamp in stamps.items()}
        self.shell.open_folder.watch(stamps | stamps_of(self._own.store.folders))
        is_same = before and (before.range.title, before.commit) == (shown.range.title, shown.commit)
        self._entries = _in_order_of(self._entries if is_same else [], shown.entries)
        # One height for the whole change: laying the panels out again for each asset takes several frames.
        most_callers = max((len(other.callers) for other in self._entries), default=0)
        self._lower.styles.height = most_callers + _BORDERS
        self._lower.set_class(not most_callers, "unused")
        places = (
            at
            for at, other in enumerate(self._entries)
            if is_same and entry and other.kind == entry.kind and set(entry.assets[:1]) <= set(other.assets)
        )
        kept = next(places, None)
        first = next((at for at, other in enumerate(self._entries) if other.changes), 0)
        self._list.cursor = kept if kept is not None else self._next_unread(0) or first
        if kept is None:
            self._drawn = None
        self._draw()

    def _refuse(self, error: TrimtabError) -> None:
        self._whole = self._shown = self._commit = self._drawn = None
        self._entries = []
        cause = (
            error.cause if error.file == str(self.state.root) else f"{error.file}: {error.cause}".lstrip(": ")
        )
        again, base = (self.key_for("diff", action) for action in ("again", "base"))
        keys = f"Then press {again}; {base} chooses another base."
        self._headline.write(
            [tones.text((f"! No change to show: {cause}.", tones.WARN)), "", error.remedy, "", keys]
        )
        self._hide_panels()

    def _hide_panels(self) -> None:
        self._upper.add_class("unused")
        self._lower.add_class("unused")

    def _draw(self) -> None:
        shown, own, commits = self._shown, self._own, self._commits
        assert shown and own
        entries = self._entries
        rest = [] if entries else text.nothing_changed(shown, self.key_for)
        self._headline.write(lambda width: [*text.headline(shown, own, commits, width), *rest])
        files = [
            {patch.path for asset in entry.assets for patch in shown.patches[asset]} for entry in entries
        ]
        # Moving through the list asks for the same rows again.
        self._list.show(
            len(entries), cache(lambda at, width: text.entry_row(entries[at], files[at], own, width))
        )
        if entries:
            self._upper.remove_class("unused")
            self._show_entry(keep_place=self._drawn is not None)
        else:
            self._hide_panels()

    def _show_entry(self, *, keep_place: bool = False) -> None:
        shown, own, entry = self._shown, self._own, self._entry
        assert shown and own and entry
        if entry.kind == "files" and self._other_patches is None:
            self.derive("files", (shown,), lambda _: _prepared_files(shown), self._take_files)
        looks = (
            entry,
            own.notes,
            own.state_of(entry),
            self._whole_files,
            self._all_rounds,
            self._other_patches,
        )
        if looks == self._drawn:
            return
        self._drawn = looks
        self._patch_frame.entitle(text.entry_title(entry))
        self._patch.write(self._rows(entry, shown, own), keep_place=keep_place)
        self._lower.entitle(text.callers_title(entry.callers))
        self._callers.show(
            len(entry.callers),
            text.caller_rows(entry, shown, own),
            cursor=None if keep_place else 0,
            empty="Nothing calls it." if entry.changes else "Only assets have callers.",
        )

    def _take_files(self, read: tuple[ShownChange, tuple[FilePatch, ...]]) -> None:
        if read[0] is self._shown:
            self._other_patches = read[1]
            self._show_entry(keep_place=True)

    def _rows(self, entry: ChangeEntry, shown: ShownChange, own: PersonalReview) -> Iterator[PatchRow]:
        yield from patch_rows.lead(entry, shown, self.key_for)
        patches = [patch for asset in entry.assets for patch in shown.patches[asset]]
        if entry.kind == "files":
            patches = list(self._other_patches or ())
            yield from patch_rows.overview(patches)
        notes = own.notes_on(patches)
        if any((newer := {asset: own.since_read(asset) for asset in entry.assets}).values()):
            key = self.key_for("changes", "since_read")
            if self._all_rounds:
                yield PatchRow(f"This is all of it; {key} shows what is new since you read it.", tones.ACCENT)
            else:
                yield PatchRow(f"Below is only what is new since you read it; {key} shows all.", tones.ACCENT)
                patches = [patch for asset, since in newer.items() for patch in since or shown.patches[asset]]
                notes = own.notes_on(patches)
        yield from patch_rows.files(patches, notes, self.key_for, whole=self._whole_files)


def _in_order_of(earlier: list[ChangeEntry], entries: list[ChangeEntry]) -> list[ChangeEntry]:
    """An approval or a hold moves no row from under the reader. Other entries bring their own order."""
    places = {frozenset(entry.assets): at for at, entry in enumerate(earlier) if entry.changes}
    assets = [entry for entry in entries if entry.changes]
    if {frozenset(entry.assets) for entry in assets} != places.keys():
        return entries
    kept = iter(sorted(assets, key=lambda entry: places[frozenset(entry.assets)]))
    return [next(kept) if entry.changes else entry for entry in entries]


def _prepared(shown: ShownChange) -> ShownChange:
    """Check and group here, in the worker, so that drawing takes no time."""
    _ = shown.entries, shown.has_uncommitted_record
    return shown


def _prepared_files(shown: ShownChange) -> tuple[ShownChange, tuple[FilePatch, ...]]:
    _ = [patch.changed_lines for patch in shown.other_patches]
    return shown, shown.other_patches
