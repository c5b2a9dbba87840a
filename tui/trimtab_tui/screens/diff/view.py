"""The current diff: what changed and what that breaks on one side, the lines or the way out on the other."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from trimtab.api.check import CheckedChange, Violation
from trimtab.app_model.diff import RECORDS, CurrentDiff, RecordDraft, current_diff
from trimtab.errors import TrimtabError
from trimtab_tui import tones
from trimtab_tui.dialogs.form import Field, Form
from trimtab_tui.screens.diff import text
from trimtab_tui.screens.diff.form import record_form
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page

if TYPE_CHECKING:
    from trimtab.app_model.state import State

Row = CheckedChange | Violation | str


class DiffView(View):
    about = (
        "Your edits since the last commit, held to the method just as trimtab check holds them in CI. "
        "Each changed asset has the magnitude that its lines show, and a gate. "
        "A record, drafted from the diff, is all that an honest change needs; commit it with the change."
    )
    needs_stack = True
    scopes = ("diff",)

    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._headline = Page(["Reading the diff…"], classes="fit headline")
        self._list = Lines(on_move=lambda _: self._show_detail(), classes="rows")
        self._detail = Page(classes="detail under")
        self._base: str | None = None
        self._asked = 0
        self._read: CurrentDiff | None = None
        self._current: CurrentDiff | None = None
        self._rows: list[Row] = []

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._list, self._detail)

    def show(self, state: "State") -> None:
        base, root, rules = self._base, state.root, state.rules
        if state.stack or state.stack_problem:
            self.derive(
                "diff",
                (base, rules, id(state.stack), self._asked),
                lambda progress: current_diff(root, rules, base=base, progress=progress),
                self._take,
                failed=self._refuse,
                counting="reading the diff",
            )
        if read := self._read:
            records = state.all(RECORDS)
            self.derive("verdict", (read, records), lambda _: _judged(read.with_records(records)), self._draw)

    def reveal(self, *, again: bool = False) -> None:
        """Files may have changed in another window since this was last in view."""
        if again:
            self.action_again()

    @property
    def subject(self) -> str:
        row = self._row
        return f"the change to {row.name}" if isinstance(row, CheckedChange) else "the current diff"

    def why_not(self, action: str) -> str:
        if action in ("record", "explain", "edit") and not self._rows:
            return "No asset has changed."
        if action == "record" and all(
            row.status == "added" or row.plan for row in self._rows if isinstance(row, CheckedChange)
        ):
            return "New assets and a plan's steps need no record."
        return ""

    def action_record(self) -> None:
        assert self._current
        self.ask(record_form(self._current), self._save)

    def action_explain(self) -> None:
        current, row = self._current, self._row
        if current and isinstance(row, CheckedChange):
            self.explain(current.explain_change(row.asset))
        elif current and isinstance(row, Violation):
            self.explain(current.explain_violation(current.result.violations.index(row)))

    def action_edit(self) -> None:
        row = self._row
        if isinstance(row, str) or not (self.state.root / row.file).is_file():
            raise TrimtabError("That file is gone, so there is nothing to edit")
        self.shell.open_editor(self.state.root / row.file, row.line if isinstance(row, Violation) else 0)

    def action_again(self) -> None:
        self._asked += 1
        self.show(self.state)

    def action_base(self) -> None:
        hint = "A branch, tag or commit, such as origin/main. Leave it empty for the last commit."
        field = Field("base", "Base", self._base or "", hint, replace=True)
        self.ask(Form("Compare with", [field], lambda values: values["base"]), self._compare_with)

    def action_back(self) -> None:
        self.go("plan")

    @property
    def _row(self) -> Row:
        return self._rows[self._list.cursor] if self._rows else ""

    def _compare_with(self, base: str) -> None:
        self._base = base or None
        self.action_again()

    def _save(self, draft: RecordDraft) -> None:
        self.edit("record the change", RECORDS.put(draft.name, draft.record))
        self.say("Recorded in .trimtab/records. Commit it with the change.", tones.GOOD)

    def _take(self, read: CurrentDiff) -> None:
        self._read = read
        self.show(self.state)

    def _refuse(self, error: TrimtabError) -> None:
        self._read = self._current = None
        cause = (
            error.cause if error.file == str(self.state.root) else f"{error.file}: {error.cause}".lstrip(": ")
        )
        again, base = (self.key_for("diff", action) for action in ("again", "base"))
        keys = f"Then press {again}; {base} chooses another base."
        self._fill([], [tones.text((f"! No diff to show: {cause}.", tones.WARN)), "", error.remedy, "", keys])

    def _draw(self, current: CurrentDiff) -> None:
        if self._read is None:
            return
        self._current, result = current, current.result
        headline: list[str | Text] = [*text.headline(current, self.key_for("diff", "record"))]
        rows: list[Row] = [
            *result.violations,
            *sorted(result.changes, key=lambda change: -change.effective_impact),
        ]
        if not rows:
            headline += [
                "",
                *text.nothing_changed(current, *(self.key_for("diff", k) for k in ("again", "base"))),
            ]
        self._fill(rows, headline)

    def _fill(self, rows: list[Row], headline: list[str | Text]) -> None:
        self._rows = rows
        self._headline.write(headline)
        self._list.display = self._detail.display = bool(rows)
        self._list.show(len(rows), self._line)
        self._show_detail()

    def _line(self, index: int, width: int) -> Text:
        row = self._rows[index]
        if isinstance(row, Violation):
            return text.violation_row(row, width)
        assert self._current and isinstance(row, CheckedChange)
        return text.change_row(row, self._current, width)

    def _show_detail(self) -> None:
        current, row = self._current, self._row
        if current and isinstance(row, CheckedChange):
            self._detail.write(text.change_detail(row, current))
        elif current and isinstance(row, Violation):
            self._detail.write(text.violation_detail(row, current))


def _judged(current: CurrentDiff) -> CurrentDiff:
    """Work out the result here, in the worker, so that drawing it takes no time."""
    _ = current.result
    return current
