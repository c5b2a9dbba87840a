"""The Health screen."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.api.align import ALIGNMENTS, Alignment
from trimtab.app_model.health import USUAL_LOGS, Finding, HealthFindings, health_findings, intended_changes
from trimtab.app_model.state import State
from trimtab.errors import CancelledError, InputError, TrimtabError
from trimtab_tui import tones
from trimtab_tui.dialogs.filter import Filter, matches
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens.health import context_rows, sections
from trimtab_tui.screens.health.sections import HealthRow
from trimtab_tui.screens.health.wizard import AlignmentWizard
from trimtab_tui.screens.no_stack import without_stack
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

SECTIONS = ("Findings", "Budget", "Ecosystem")
_EMPTY = {
    "Findings": "Nothing to fix: every listing fits, no reference dangles, and no description needs an edit.",
    "Budget": "The stack has no skills.",
}


class HealthView(View):
    about = (
        "What the stack's skills cost in every conversation, and what to put right, the worst first. "
        "Budget has each host's listing, what to trim, and what else is loaded. Ecosystem has what the "
        "team watches outside, and the log of how it has responded."
    )
    needs_stack = True

    def __init__(self, *, classes: str) -> None:
        super().__init__(classes=classes)
        self._headline = Page(classes="fit headline")
        self._list = Lines(on_move=self._moved)
        self._detail = Page()
        self._sections = Panel("", self._list, id="sections")
        self._cost = Page(classes="fit")
        cost = Panel("In every conversation", self._cost, classes="cost")
        self._side = Container(Panel("Details", self._detail, classes="details"), cost, classes="side")
        self._panels = Container(self._sections, self._side, classes="panels")
        self._health_findings: HealthFindings | None = None
        self._rows: list[HealthRow] = []
        self._logs: Path | None = None
        """The folder of logs that the person has named. It is never stored."""
        self._readings = 0
        self._to_calls = False
        """Whether the cursor is to go to the calls once they are counted."""
        self._section, self._query = SECTIONS[0], ""
        self._places: dict[str, tuple[str, int]] = {}
        self._wizards: dict[str, AlignmentWizard] = {}
        """Those that were left unfinished, by the open signal that they answer; "" for a new one."""

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._panels)

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("health",) if self._health_findings else ("health.empty",)

    @property
    def subject(self) -> str:
        return f"finding {self.finding.title}" if self.finding else ""

    @property
    def finding(self) -> Finding | None:
        """The finding that has focus."""
        return self._row.finding

    def show(self, state: State) -> None:
        stack, log = state.stack, state.all(ALIGNMENTS)
        if stack is not None:
            inputs = (id(stack), stack, log, state.rules, state.today, self._logs, self._readings)
            logs = self._logs
            self.derive(
                "checkup",
                inputs,
                lambda progress: health_findings(
                    state.root, stack, log, state.rules, state.today, logs, progress
                ),
                self._arrived,
                failed=self._without_logs if logs else None,
                counting="reading logs" if logs else "",
            )
        self._arrived(self._health_findings)

    def reveal(self, finding: str = "", **others: Any) -> None:
        """Go to a finding by its key."""
        self._section, self._query = SECTIONS[0], ""
        self._places[self._section] = finding, 0
        self._draw()

    def why_not(self, action: str) -> str:
        finding, stack = self.finding, self.state.stack
        if action in ("open", "explain") and not self._row.detail:
            return "There is nothing in this list."
        if action == "edit" and not self._row.place[0]:
            return "This has no line in a file."
        if action == "plan" and not (
            finding and stack and intended_changes(finding, stack, self.state.rules)
        ):
            return "This asks for no change to an asset."
        return ""

    def action_open(self) -> None:
        row, state = self._row, self.state
        alignment = state.get(ALIGNMENTS, row.alignment) if row.alignment else None
        if alignment and alignment.plan:
            self.go("plan", plan=alignment.plan)
        elif row.starts_alignment and not state.read_only:
            self.action_align()
        elif row.finding and row.finding.assets and not alignment:
            self.go("stack", asset=row.finding.assets[0])
        else:
            self.action_explain()

    def action_explain(self) -> None:
        self.explain(self._row.explanation(self.state.rules))

    def action_edit(self) -> None:
        file, line = self._row.place
        self.shell.open_editor(Path(file), line)

    def action_usage(self) -> None:
        field = Field("folder", "Folder", str(self._logs or USUAL_LOGS), replace=True)
        intro = [
            "Count the calls in Claude Code's logs. Only counts and dates are taken, and none is stored."
        ]
        self.ask(Form("What was never called", [field], self._log_folder, intro=intro), self._read_logs)

    def _log_folder(self, values: Values) -> Path:
        typed = values["folder"].strip()
        folder = self.state.root / os.path.expanduser(typed)  # noqa: PTH111 - pathlib raises on an unknown ~name
        if not typed or not os.path.exists(folder):  # noqa: PTH110 - and in a closed folder
            raise InputError("There is no such folder", remedy=f"They are usually in {USUAL_LOGS}.")
        return folder

    def _read_logs(self, folder: Path) -> None:
        self._logs, self._readings = folder, self._readings + 1
        self._section, self._query = SECTIONS[1], ""
        self._to_calls = True
        self.show(self.state)

    def _without_logs(self, error: TrimtabError) -> None:
        self._logs = None
        if not isinstance(error, CancelledError):
            self.say(str(error), tones.BAD)
        self.show(self.state)

    def action_plan(self) -> None:
        if self.finding and self.state.stack:
            self.go("plan", changes=intended_changes(self.finding, self.state.stack, self.state.rules))

    def action_align(self) -> None:
        """Answer the open signal that has focus, go on with a draft, or begin anew."""
        state, row = self.state, self._row
        if state.stack is None:
            return
        stored = state.get(ALIGNMENTS, row.alignment) if row.alignment else None
        name = row.alignment if stored and stored.is_open else ""
        wizard = self._wizards.get(name)
        if wizard is None or not wizard.has_draft:
            draft = stored if stored and name else Alignment(date=state.today, trigger=row.trigger, source="")
            wizard = self._wizards[name] = AlignmentWizard(self, state.stack, draft, name)
        wizard.start_on(state.stack)

    def action_next_section(self, step: int = 1) -> None:
        self._go_to_section(SECTIONS.index(self._section) + step)

    def action_previous_section(self) -> None:
        self.action_next_section(-1)

    def action_next_kind(self) -> None:
        headings = (at for at, row in enumerate(self._rows) if at > self._list.cursor and not row.detail)
        self._list.move_to(next(headings, 0))

    def action_filter(self) -> None:
        self.ask(Filter(self._query, self._filter))

    def action_clear(self) -> None:
        self._filter("")

    def action_rescan(self) -> None:
        self.shell.shared_scan.rescan()
        self.say("Scanning again.")

    @property
    def _row(self) -> HealthRow:
        return self._rows[self._list.cursor] if self._health_findings and self._rows else HealthRow(Text())

    def _go_to_section(self, index: int) -> None:
        self._section, self._query = SECTIONS[index % len(SECTIONS)], ""
        self._draw()

    def _filter(self, query: str) -> None:
        self._query = query
        self._draw()

    def _moved(self, index: int) -> None:
        self._places[self._section] = self._row.key, index
        row, stack = self._row, self.state.stack
        finding = None if row.alignment else row.finding
        assets = sections.concerned(finding, stack, self.state.rules) if finding and stack else ()
        self._detail.write([*row.detail(), *assets] if row.detail else ())

    def _arrived(self, found: HealthFindings | None) -> None:
        state = self.state
        # Rules that were edited a moment ago may no longer have the statuses of the last checkup.
        self._health_findings = found if found and state.stack and found.rules == state.rules else None
        if self._to_calls and found and found.health.logs:
            self._places[SECTIONS[1]], self._to_calls = ("", 0), False
        self._draw()

    def _draw(self) -> None:
        state, found = self.state, self._health_findings
        self._panels.display = found is not None
        if found is None:
            self._headline.write(without_stack(state, self.key_for("health.empty", "rescan")))
            return
        self._headline.write(sections.headline(found.health, state.rules))
        self._cost.write(context_rows.cost(found.health))
        self._show_tabs(found)
        self._rows = rows = list(self._rows_of(found, self._section, self._query))
        # A finding that was put right is gone, and the one that took its line is the next to look at.
        key, index = self._places.get(self._section, ("", 0))
        self._list.show(
            len(rows),
            lambda at, _: rows[at].line,
            selectable=lambda at: rows[at].detail is not None,
            cursor=next((at for at, row in enumerate(rows) if key and row.key == key), index),
            empty="Nothing passes the filter. Escape clears it."
            if self._query
            else _EMPTY.get(self._section, ""),
        )
        self._side.display = bool(rows)
        self._moved(self._list.cursor)

    def _rows_of(self, found: HealthFindings, section: str, query: str = "") -> Iterable[HealthRow]:
        state = self.state
        if section == "Findings":
            lists = (found.findings, found.minor)
            return sections.finding_rows(
                *([f for f in some if matches(query, f.title, f.key)] for some in lists)
            )
        rows: Iterable[HealthRow] = chain(
            context_rows.usage_rows(found),
            context_rows.listing_rows(found, state.rules, self.key_for("health", "usage")),
            sections.budget_rows(found, state.rules),
            context_rows.note_rows(found.health),
        )
        if section == "Ecosystem":
            log, damaged = state.all(ALIGNMENTS), state.damaged(ALIGNMENTS)
            rows = sections.ecosystem_rows(found, log, damaged, state.rules, self.key_for("health", "align"))
        return (row for row in rows if not query or (row.detail and matches(query, row.line.plain)))

    def _show_tabs(self, found: HealthFindings) -> None:
        needs_a_look = found.health.alignment_due or self.state.damaged(ALIGNMENTS)
        marks = {"Findings": f" {len(found.findings):,}", "Ecosystem": " !" if needs_a_look else ""}
        labels = [name + marks.get(name, "") for name in SECTIONS]
        self._sections.offer(labels, SECTIONS.index(self._section), self._go_to_section)
        self._sections.entitle(f"/{self._query}" if self._query else "")
