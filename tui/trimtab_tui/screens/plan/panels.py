"""Sessions and steps on one side, and the diff or the checkpoint on the other."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from trimtab.api.plan import PLANS, PlanOutcome, Proposal
from trimtab.app_model.plan import PlanPreview, plan_preview
from trimtab.errors import TrimtabError
from trimtab_tui import tones
from trimtab_tui.screens.plan import text
from trimtab_tui.screens.plan.occurrence_list import OccurrenceList
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import State


class PlanPanels(View):
    """Shows the open plan, or one that is not saved yet, and reads it again whenever the stack is scanned."""

    needs_stack = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._head = Page(classes="fit head")
        self._steps = Lines(on_move=lambda _: self._show_place())
        self._detail = Page()
        self._detail_panel = Panel("", self._detail, classes="detail")
        self._panels = Horizontal(
            Panel("Sessions and steps", self._steps, classes="steps"), self._detail_panel, classes="panels"
        )
        self._occurrences = OccurrenceList(classes="occurrences")
        self._occurrences.display = False
        self._name: str | None = None
        self._draft: tuple[Proposal, ...] = ()
        self._walk: PlanPreview | None = None
        self._places: list[text.Place] = []
        self._asked_for: object = None
        self._fresh = self._evidence = False
        self._on_scan: Callable[[], object] | None = None

    def compose(self) -> ComposeResult:
        yield self._head
        yield self._panels
        yield self._occurrences

    @property
    def plan_name(self) -> str:
        """The saved plan that is shown, or nothing."""
        return "" if self._draft else self._name or ""

    @property
    def subject(self) -> str:
        stored = self.state.get(PLANS, self.plan_name) if self.plan_name else None
        shown = self._walk.outcome if self._walk else stored
        return f"plan {shown.title}" if shown else ""

    def show(self, state: "State") -> None:
        if state.stack is None or not state.stack.assets:
            self._tell(text.no_stack(state))
            return
        if waiting := self._on_scan:
            self._on_scan = None
            self.shell.post(waiting)
        if self._name not in state.names(PLANS):
            unfinished = [
                n for n, plan in state.all(PLANS).items() if plan.sessions[-1].checkpoint != "passed"
            ]
            self._name = next(iter(unfinished or state.names(PLANS)), None)
        name, draft = self._name, self._draft
        if not draft and name is None:
            self._tell(text.welcome(self.key_for("plan", "propose"), self.key_for("plan", "diff")))
            return
        # A saved plan is read again when the scan is, which follows each change of its file.
        inputs = (
            id(state.stack),
            state.stack,
            state.rules,
            draft or (name, state.stored.get(PLANS.path(name or ""))),
        )
        if inputs != self._asked_for:
            self._asked_for, self._fresh = inputs, False
            if self._walk is None or self._walk.outcome.name != (None if draft else name):
                self._tell(["Working out the plan…"])
            self.derive(
                "walkthrough",
                (object(),),
                lambda _: plan_preview(
                    state.root, draft or name or "", state.rules, read_only=state.read_only
                ),
                self._walked,
                failed=self._failed,
            )

    @property
    def _plan(self) -> PlanOutcome:
        assert self._walk is not None
        return self._walk.outcome

    def _tell(self, lines: Sequence[str | Text]) -> None:
        self._walk, self._panels.display, self._occurrences.display = None, False, False
        self._head.write(lines)

    def _failed(self, error: TrimtabError) -> None:
        message = str(error).removeprefix(f"{self.state.root}{os.sep}")
        self._tell([tones.text((f"✗ {message}", tones.BAD))])

    def _walked(self, walk: PlanPreview) -> None:
        before, self._walk, self._fresh = self._walk, walk, True
        shown = walk.outcome
        self._places = [(n, k) for n, session in enumerate(shown.sessions) for k in range(len(session.steps))]
        moved = before is None or (before.outcome.name, before.outcome.next_session) != (
            shown.name,
            shown.next_session,
        )
        if self._occurrences.display:
            self._occurrences.show(shown)
        elif not self._panels.display:
            self._show_occurrences(False)
        places = self._places
        widest = text.widest_row(shown, places)
        self._steps.show(
            len(places),
            lambda at, width: text.row(shown, places[at], roomy=width >= widest),
            cursor=self._due if moved else None,
        )
        self._show_place()

    def _show_occurrences(self, shown: bool) -> None:
        """Put the list of occurrences in the place of the sessions, or the other way round."""
        self._occurrences.display, self._panels.display = shown, not shown
        if shown:
            self._occurrences.show(self._plan, anew=True)
        self.focus_on(self._occurrences.lines if shown else self._steps)

    @property
    def _due(self) -> int:
        return self._places.index(((self._plan.next_session or len(self._plan.sessions)) - 1, 0))

    @property
    def _presenting(self) -> bool:
        return self._panels.has_class("presenting")

    def _show_place(self) -> None:
        if (walk := self._walk) is not None:
            at, rules = self._places[self._steps.cursor], self.state.rules
            alone = self._presenting
            listed = self._occurrences.display
            key = "" if listed else self.key_for("plan.named", "occurrences")
            self._head.write(
                lambda width: [
                    *text.headline(walk, at, rules, width, brief=alone or listed),
                    *(() if alone else text.occurrence_count(walk.outcome, key)),
                ]
            )
            self._detail_panel.entitle("Verification" if self._evidence else f"Session {at[0] + 1}")
            if self._evidence:
                self._detail.write(lambda width: text.evidence(walk.outcome, width))
            else:
                self._detail.write(lambda width: text.diff(walk, at, width, alone=alone))

    def _open(self, name: str) -> None:
        self._name, self._draft, self._evidence = name, (), False
        self.show(self.state)

    def _drafted(self, proposals: tuple[Proposal, ...]) -> None:
        self._draft, self._evidence = proposals, False
        self.show(self.state)
