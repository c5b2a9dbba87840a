"""The list of studies, and the result of the one under the cursor."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from trimtab.app_model import studies
from trimtab.app_model.state import slug
from trimtab.app_model.studies import RUNS, STUDIES, Assessment, Study
from trimtab.errors import TrimtabError
from trimtab_tui.dialogs.filter import Filter, matches
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens import lead_warnings
from trimtab_tui.screens.studies import panels, rows
from trimtab_tui.screens.studies.forms import StudyForms
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.studies.results import ScenarioResult

_ABOUT_A_RESULT = ("next_view", "previous_view", "explain", "keep", "filter")


class StudiesView(View):
    about = (
        "A study moves the things that a conclusion rests on, and shows which of them it hangs on. "
        "Pick a study; its answer is above, and its charts and scenarios below. It runs again whenever its "
        "board, its table or the rules change."
    )
    scopes = ("studies",)

    def __init__(self, *, classes: str) -> None:
        super().__init__(classes=classes)
        self._list = Lines(on_move=self._moved)
        self._headline = Page(id="headline", classes="fit")
        self._panel, self._scenarios, self._findings = Page(), Lines(), Page()
        self._studies = Panel("Studies", self._list, id="studies")
        self._views = Panel("", self._panel, self._scenarios, id="views")
        self._panels = Horizontal(self._views, Panel("Findings", self._findings, id="findings"), id="panels")
        self._names: list[str] = []
        self._name_shown = self._view = self._query = ""
        self._runs: dict[str, tuple[tuple[object, ...], Assessment | TrimtabError]] = {}
        self._attempts: dict[str, int] = {}
        self._drafts: dict[str, Values] = {}
        self._result: Assessment | None = None
        self._listed: list[ScenarioResult] = []

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._studies, self._panels)

    @property
    def subject(self) -> str:
        study = self.state.get(STUDIES, self._name_shown) if self._name_shown else None
        return f"study {study.title or self._name_shown}" if study else ""

    def show(self, state: State) -> None:
        self._names = state.names(STUDIES)
        if self._name_shown not in self._names:
            self._name_shown = (
                self._names[min(self._list.cursor, len(self._names) - 1)] if self._names else ""
            )
        outcome = self._outcome(state) if self._names else None
        outcomes = {name: run[1] for name, run in self._runs.items() if run[0] == self._inputs(name, state)}
        self._list.show(
            len(self._names),
            partial(rows.row, self._names, state, outcomes),
            cursor=self._names.index(self._name_shown) if self._names else 0,
        )
        if isinstance(outcome, Assessment):
            self._result = studies.since(outcome, state.get(RUNS, self._name_shown))
            warnings = lead_warnings.worded(self, self._result.warnings)
            self._headline.write(
                panels.headline(self._result, warnings, state.damaged(RUNS).get(self._name_shown))
            )
        else:
            self._result, keys = None, partial(self.key_for, "studies")
            self._headline.write(rows.instead(outcome, keys) if self._names else rows.invitation(keys))
        self._draw()

    def reveal(self, study: str = "") -> None:
        self._select(study)

    def on_resize(self, event: events.Resize) -> None:
        self.call_after_refresh(self._draw)

    def _inputs(self, name: str, state: State) -> tuple[object, ...]:
        study = state.get(STUDIES, name)
        return (name, self._attempts.get(name), study and studies.run_inputs(study, state))

    def _outcome(self, state: State) -> Assessment | TrimtabError | None:
        """The result, or why there is none; None while it is on its way."""
        name = self._name_shown
        study = state.get(STUDIES, name)
        if study is None:
            return state.damaged(STUDIES).get(name)
        if studies.needs_stack(study):
            self.shell.shared_scan.need()
            if state.stack is None:
                return state.stack_problem
        inputs = self._inputs(name, state)
        if name in self._runs and self._runs[name][0] == inputs:
            return self._runs[name][1]

        def arrived(outcome: Assessment | TrimtabError) -> None:
            self._runs[name] = inputs, outcome
            self.show(self.state)

        work = partial(studies.run_stored, study, state)
        self.derive("study", inputs, work, arrived, failed=arrived, counting="assessing")
        return None

    def _draw(self, *, from_top: bool = False) -> None:
        result = self._result
        self._studies.display, self._panels.display = bool(self._names), result is not None
        if result is None:
            self._keep_focus()
            return
        views = panels.views(result, self.has_class("wide"))
        current = self._view if self._view in views else next(iter(views))
        drawing = views[current]
        self._views.offer(list(views), list(views).index(current), self._open_view)
        self._views.entitle(f"/{self._query}" if self._query and not drawing else "")
        self._views.counted = self._panel if drawing else self._scenarios
        self._panel.display, self._scenarios.display = drawing is not None, drawing is None
        self._findings.write(partial(panels.findings, result), keep_place=not from_top)
        if drawing:
            self._panel.write(drawing, keep_place=not from_top)
        else:
            found = (
                scenario_result
                for scenario_result in result.scenario_results
                if matches(self._query, scenario_result.scenario_id, scenario_result.evidence)
            )
            listed = self._listed = sorted(
                found, key=lambda result: (not result.conclusion_changed, not result.error)
            )
            self._scenarios.show(
                len(listed),
                lambda at, width: panels.scenario_row(listed[at], width),
                header=panels.scenario_header,
                cursor=0 if from_top else None,
                empty="No scenario matches.",
            )
        self._keep_focus()

    def _keep_focus(self) -> None:
        """The focus never stays on a panel that has gone out of view."""
        shown = self._panel if self._panel.display else self._scenarios
        focused = self.screen.focused
        if focused in (self._panel, self._scenarios):
            self.focus_on(shown if self._result else self._list)
        elif focused is self._findings and not (self._result and self.has_class("wide")):
            self.focus_on(self._list)

    def _moved(self, index: int) -> None:
        self._select(self._names[index])

    def _select(self, name: str) -> None:
        self._name_shown, self._query, self._view = name, "", ""
        self._panel.top = self._findings.top = self._scenarios.cursor = 0
        self.show(self.state)

    def why_not(self, action: str) -> str:
        if action not in ("add", "back") and not self._names:
            return f"There is no study yet. Press {self.key_for('studies', 'add')} to make one."
        if action in ("delete", "decide") and self.state.get(STUDIES, self._name_shown) is None:
            return f"Its file is damaged. Press {self.key_for('studies', 'edit')} to repair it."
        return "This study has no result yet." if action in _ABOUT_A_RESULT and not self._result else ""

    @property
    def _view_names(self) -> list[str]:
        return list(panels.views(self._result, self.has_class("wide"))) if self._result else []

    def action_next_view(self, step: int = 1) -> None:
        names = self._view_names
        self._open_view((names.index(self._view) if self._view in names else 0) + step)

    def _open_view(self, index: int) -> None:
        if names := self._view_names:
            self._view = names[index % len(names)]
            self._draw(from_top=True)

    def action_previous_view(self) -> None:
        self.action_next_view(-1)

    def action_explain(self) -> None:
        if self._result and self.screen.focused is self._scenarios and self._listed:
            self.explain(studies.explain_scenario(self._listed[self._scenarios.cursor], self._result))
        elif self._result:
            self.explain(studies.explain_verdict(self._result, self.state.rules))

    def action_filter(self) -> None:
        self._narrow(self._query)
        self.focus_on(self._scenarios)
        self.ask(Filter(self._query, self._narrow))

    def _narrow(self, query: str) -> None:
        self._view, self._query = panels.SCENARIOS, query
        self._draw(from_top=True)

    def action_back(self) -> None:
        if self._query:
            self._narrow("")
        else:
            self.focus_on(self._list)

    def action_run(self) -> None:
        self._attempts[self._name_shown] = self._attempts.get(self._name_shown, 0) + 1
        self.show(self.state)

    def action_add(self) -> None:
        StudyForms(self, self._add, self._drafts).add()

    def _add(self, study: Study) -> None:
        name = slug(study.title or study.subject, self._names)
        self.edit("add a study", STUDIES.put(name, study), RUNS.put(name, None))
        self._select(name)

    def action_edit(self) -> None:
        name, result = self._name_shown, self._result
        study = self.state.get(STUDIES, name)

        def edited(new: Study) -> None:
            # The run before the edit is kept, so that the next one says what the edit did.
            damaged = name in self.state.damaged(RUNS)
            runs = [RUNS.put(name, studies.saved_run(result))] if result and not damaged else []
            if new != study:
                self.edit("edit the study", STUDIES.put(name, new), *runs)

        if study is None or not StudyForms(self, edited, self._drafts).edit(studies.with_subject(study)):
            self.action_open()

    def action_open(self) -> None:
        self.shell.open_editor(self.state.root / STUDIES.path(self._name_shown))

    def action_delete(self) -> None:
        name = self._name_shown
        self.edit("delete the study", STUDIES.put(name, None), RUNS.put(name, None))
        self.say(f"Deleted. {self.key_for('shell', 'undo')} brings it back.")

    def action_keep(self) -> None:
        if self._result:
            self.edit("save the run", RUNS.put(self._name_shown, studies.saved_run(self._result)))
            self.say("Saved. Later runs will say what differs from this one.")

    def action_decide(self) -> None:
        name = self._name_shown

        def decided(values: Values) -> Study:
            return studies.with_decision(
                self.state.get(STUDIES, name), values["text"], values["owner"], self.state
            )

        form = Form("Record a decision", [Field("text", "Decision"), Field("owner", "Owner")], decided)
        self.ask(form, lambda study: self.edit("record a decision", STUDIES.put(name, study)))
