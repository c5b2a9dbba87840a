"""The Changes screen's keys."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from trimtab.app_model.changes.explanations import explain_entry
from trimtab.app_model.changes.reader import LineNote, PersonalReview
from trimtab.app_model.changes.shown import (
    ALL,
    RECORDS,
    Caller,
    ChangeEntry,
    Commit,
    Declaration,
    RecordDraft,
    ShownChange,
)
from trimtab.app_model.changes.summary import summary_of
from trimtab.errors import InputError
from trimtab.words import count, listing
from trimtab_tui import tones
from trimtab_tui.screens.changes import dialogs
from trimtab_tui.screens.changes.panels import ChangesPanels
from trimtab_tui.screens.changes.record_form import record_form
from trimtab_tui.screens.changes.text import SHARED_LATER

_NAMES_SHOWN = 8
_NEED_A_CHECKOUT = {
    "approve": "Approving",
    "checked": "Checking callers",
    "record": "Recording",
    "lift": "Lifting a hold",
    "edit": "Editing",
}
_WRITE_THE_RECORD = ("approve", "checked", "record", "hold", "lift")
_NEED_AN_ASSET = ("approve", "checked", "hold")
_NEED_NO_ENTRY = ("commits", "next_commit", "previous_commit", "summary")


class ChangesView(ChangesPanels):
    about = (
        "A branch, or your edits since the last commit, checked just as trimtab check does in CI. "
        "The riskiest asset comes first: ✗ fails the check or breaks a caller, and ! needs a look. "
        f"Read marks and notes are yours alone, and a mark lapses when its asset changes. {SHARED_LATER}"
    )
    main_actions = ("read", "note", "approve", "hold", "commits", "edit", "summary")
    _came_from_plan = False

    @property
    def scopes(self) -> tuple[str, ...]:
        guide = self.shell.review_guide
        # Once all is read, the key that marks goes on to the meeting's next step.
        is_done = guide.active and guide.meeting.review.step == "changes" and self._next_unread(0) is None
        own = ("changes",) if is_done else ("changes.read", "changes")
        # A key that someone has bound under the older name wins over a newer default.
        taken = {key for action in self.shell.keys.table["diff"] for key in action.keys}
        clashes = any(
            taken.intersection(action.keys) for scope in own for action in self.shell.keys.table[scope]
        )
        return ("diff", *own) if clashes else (*own, "diff")

    def reveal(self, *, again: bool = False, afresh: bool = False) -> None:
        """Files may have changed in another window since this was last in view. `again` is from Plan."""
        self._came_from_plan = again
        if (again or afresh) and self._whole:
            self.action_again()

    @property
    def subject(self) -> str:
        entry = self._entry
        return f"the change to {_names(entry)}" if entry and entry.changes else "the current diff"

    def why_not(self, action: str) -> str:
        shown, entry = self._shown, self._entry
        if action in ("again", "base", "back"):
            return ""
        if shown is None:
            return "There is no change to show yet."
        if action in _NEED_NO_ENTRY:
            return ""
        if entry is None:
            return "No asset has changed."
        if action in _NEED_A_CHECKOUT and not shown.range.checked_out:
            return f"{_NEED_A_CHECKOUT[action]} needs the branch checked out: git switch {shown.range.branch}"
        if action in _WRITE_THE_RECORD and shown.commit and shown.range.checked_out:
            return f"The record is of the whole change, and {self.key_for('diff', 'back')} goes back to that."
        if action in _NEED_AN_ASSET and not entry.changes:
            return "Choose an asset first."
        if action == "approve" and entry.changes[0].status == "added":
            return "A new asset passes no gate, so it takes no approval. You can mark it as read, or hold it."
        if action == "lift" and not entry.holds:
            return "Nobody holds this."
        if action == "checked" and not self._to_check():
            return "No caller here waits to be checked."
        if action == "record" and all(
            change.status == "added" or change.plan for change in shown.result.changes
        ):
            return "New assets and a plan's steps need no record."
        return ""

    def action_read(self) -> None:
        _, own, entry = self._chosen
        was_read = own.state_of(entry) == "read"
        own.mark(entry, read=not was_read)
        self._draw()
        if was_read:
            return
        if (following := self._next_unread(self._list.cursor + 1)) is not None:
            self._list.move_to(following)
        else:
            self.say(
                f"Every asset is read. {self.key_for('changes', 'summary')} gives the summary.", tones.GOOD
            )

    def action_note(self) -> None:
        _, own, entry = self._chosen
        row, caller, by = self._patch.row, self._caller, self.state.person
        if caller:
            note = LineNote(file=caller.file, line=caller.line, quote=caller.quote, text="", by=by)
        elif self._patch.has_focus and row.patch:
            if row.note:
                self._ask_for_note(own.notes[row.note], row.note)
                return
            note = LineNote(file=row.patch.path, text="", by=by)
            if line := row.line:
                note = msgspec.structs.replace(
                    note, line=line.number, quote=line.text, removed=line.sign == "-"
                )
        elif entry.changes:
            note = LineNote(file=entry.changes[0].file, text="", by=by)
        else:
            raise InputError("A note goes on an asset or on a line", remedy="Choose one first.")
        self._ask_for_note(note)

    def action_approve(self) -> None:
        entry = self._chosen[2]
        intro = (
            f"You approve {_names(entry)} as it is now. A later change that is more than cosmetic voids that."
        )
        self._declare("Approve", [intro], Declaration(assets=entry.assets, approve=True), "Approved")

    def action_checked(self) -> None:
        shown, _, entry = self._chosen
        callers = self._to_check()
        names = listing([shown.name_of(asset) for asset in callers], most=_NAMES_SHOWN)
        said = Declaration(assets=entry.assets, checked=callers if self._caller else (ALL,))
        intro = f"You have read {names}, and the change to {_names(entry)} needs no edit there."
        self._declare("Callers checked", [intro], said, f"{count(len(callers), 'caller')} checked")

    def action_hold(self) -> None:
        shown, _, entry = self._chosen
        if shown.range.checked_out:
            intro = f"The check fails on {_names(entry)}, at every level, until someone lifts your hold."
            self._declare("Hold", [intro], Declaration(assets=entry.assets, hold=True), "Held")
        else:
            note = LineNote(file=entry.changes[0].file, text="", by=self.state.person, objection=True)
            intro = "Holding needs the branch checked out, so your objection goes into the summary instead."
            self._ask_for_note(note, intro=intro)

    def action_lift(self) -> None:
        holds = self._chosen[2].holds
        intro = [f"{hold.by} holds it: {hold.why}" for hold in holds]
        said = Declaration(assets=[hold.asset for hold in holds], lift=True)
        self._declare("Lift the hold", list(dict.fromkeys(intro)), said, "Lifted")

    def action_record(self) -> None:
        self.ask(record_form(self._recorded, self.state.person), lambda draft: self._save("Recorded", draft))

    def action_summary(self) -> None:
        whole = self._recorded
        self.ask(dialogs.summary_message(summary_of(whole, PersonalReview(self.state.root, whole))))

    def action_explain(self) -> None:
        shown, _, entry = self._chosen
        self.explain(explain_entry(entry, shown))

    def action_edit(self) -> None:
        shown, _, entry = self._chosen
        row, caller = self._patch.row, self._caller
        if caller:
            file, line = caller.file, caller.line
        elif self._patch.has_focus and row.patch:
            file, line = row.patch.path, row.patch.line_now(row.line) if row.line else 0
        elif entry.changes:
            file, line = shown.diff.by_id[entry.assets[0]].place
        elif entry.violations:
            file, line = entry.violations[0].file, entry.violations[0].line
        else:
            raise InputError("Choose a line first")
        if not (self.state.root / file).is_file():
            raise InputError("That file is gone, so there is nothing to edit")
        self.shell.open_editor(self.state.root / file, line)
        self.action_again()

    def action_commits(self) -> None:
        self._with_commits(
            lambda: self.ask(dialogs.commit_choice(self._commits, self._commit), self._read_commit)
        )

    def action_next_commit(self, step: int = 1) -> None:
        def move() -> None:
            stops = [None, *self._commits]
            at = stops.index(self._commit) if self._commit in stops else 0
            self._read_commit(stops[(at + step) % len(stops)])

        self._with_commits(move)

    def action_previous_commit(self) -> None:
        self.action_next_commit(-1)

    def action_open(self) -> None:
        shown, own, entry = self._chosen
        if caller := self._caller:
            notes = [
                note for note in own.notes.values() if (note.file, note.line) == (caller.file, caller.line)
            ]
            self.ask(dialogs.caller_message(caller, shown.around(caller), notes))
        elif not self._patch.has_focus:
            self.focus_on(self._patch)
            if self._patch.row.line is None and entry.changes:
                self._patch.go_to_edit(1)
        elif self._patch.row.line is None:
            self._patch.go_to_file(0)

    def action_leave(self) -> None:
        self.focus_on(self._list)

    def action_back(self) -> None:
        if self._entries and not self._list.has_focus:
            self.focus_on(self._list)
        elif self._commit:
            self._read_commit(None)
        elif self._came_from_plan:
            self.go("plan")

    def action_scroll_down(self) -> None:
        self._patch.scroll_by(max(1, self._patch.page // 2))

    def action_scroll_up(self) -> None:
        self._patch.scroll_by(-max(1, self._patch.page // 2))

    def action_next_edit(self, direction: int = 1) -> None:
        if not self._patch.go_to_edit(direction):
            raise InputError(f"No lines change {'below' if direction > 0 else 'above'} this")

    def action_previous_edit(self) -> None:
        self.action_next_edit(-1)

    def action_next_file(self, direction: int = 1) -> None:
        if not self._patch.go_to_file(direction):
            raise InputError(f"There is no file {'below' if direction > 0 else 'above'} this")

    def action_previous_file(self) -> None:
        self.action_next_file(-1)

    def action_whole_file(self) -> None:
        self._whole_files = not self._whole_files
        self._draw()

    def action_since_read(self) -> None:
        _, own, entry = self._chosen
        if own.state_of(entry) != "lapsed":
            raise InputError("This is all of it: you have not read an earlier version")
        self._all_rounds = not self._all_rounds
        self._draw()

    def action_find(self) -> None:
        self.ask(dialogs.entry_choice(self._entries), self._list.move_to)

    def action_again(self) -> None:
        self._asked += 1
        self.show(self.state)

    def action_base(self) -> None:
        def compare(chosen: tuple[str, str]) -> None:
            guide = self.shell.review_guide
            self._asked += 1
            self.shell.open_folder.set(base=chosen[0], head=chosen[1])
            if guide.active and not (self.state.read_only or guide.meeting.review.end):
                self.edit("choose the change to review", *guide.meeting.with_range(*chosen))

        self.ask(dialogs.range_form(*self._range), compare)

    @property
    def _chosen(self) -> tuple[ShownChange, PersonalReview, ChangeEntry]:
        assert self._shown and self._own and self._entry
        return self._shown, self._own, self._entry

    @property
    def _recorded(self) -> ShownChange:
        """The whole range under the records of this moment, which the panels may not show yet."""
        assert self._whole
        return self._whole.with_records(self.state.all(RECORDS))

    @property
    def _caller(self) -> Caller | None:
        callers = self._chosen[2].callers
        return callers[self._callers.cursor] if callers and self._callers.has_focus else None

    def _to_check(self) -> list[str]:
        """The dependent in focus, or else all whose call stands as it did."""
        entry, caller = self._chosen[2], self._caller
        dependents = {asset for change in entry.changes for asset in change.dependents}
        waiting = (
            other.asset for other in ([caller] if caller else entry.callers) if other.state == "unchanged"
        )
        return [asset for asset in dict.fromkeys(waiting) if asset in dependents]

    def _ask_for_note(self, note: LineNote, name: str = "", intro: str = "") -> None:
        own = self._chosen[1]
        there = (
            key
            for key, other in own.notes.items()
            if msgspec.structs.replace(other, text="", by=note.by) == note
        )
        name = name or next(there, "")
        note = own.notes.get(name, note)

        def save(words: str) -> None:
            if words or name:
                saved = own.put_note(name, msgspec.structs.replace(note, text=words) if words else None)
                self.show(self.state)
                self._patch.bring_into_view(saved)

        self.ask(dialogs.note_form(note, intro), save)

    def _declare(self, title: str, intro: Sequence[str], said: Declaration, done: str) -> None:
        said = replace(said, by=self.state.person)
        form = dialogs.declaration_form(title, intro, said, lambda filled: self._recorded.draft(filled))
        self.ask(form, lambda draft: self._save(done, draft))

    def _save(self, done: str, draft: RecordDraft) -> None:
        self.edit(f"the record ({done.lower()})", RECORDS.put(draft.name, draft.record))
        self.say(f"{done}. {self.key_for('shell', 'undo')} takes it back.", tones.GOOD)

    def _with_commits(self, then: Callable[[], object]) -> None:
        assert self._whole
        self._commits = self._whole.commits()
        if not any(commit.id for commit in self._commits):
            raise InputError(
                "There is no commit here", remedy=f"{self.key_for('diff', 'base')} chooses an earlier base."
            )
        then()

    def _read_commit(self, commit: Commit | None) -> None:
        self._commit = commit
        self.show(self.state)


def _names(entry: ChangeEntry) -> str:
    return listing([change.name for change in entry.changes], most=_NAMES_SHOWN)
