"""Sessions and steps on one side, the diff or the checkpoint on the other, one key for the next step."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from trimtab.errors import InputError, TrimtabError
from trimtab.project.planning import PLANS, PlanOutcome, PlanStatus, Proposal, approve, plan, proposal_from
from trimtab.project.planning_steps import Wait, apply
from trimtab.project.planning_view import Walkthrough, draft_walkthrough, free_name, walkthrough
from trimtab.project.planning_writes import editing, undo
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option, confirmation
from trimtab_tui.screens.plan import text
from trimtab_tui.screens.plan.questions import Answers, Questions, approving
from trimtab_tui.screens.plan.wizard import proposing
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page

if TYPE_CHECKING:
    from trimtab.project.state import State
    from trimtab.ranking.board import IntendedChange


class PlanView(View):
    about = (
        "A plan makes a change in sessions small enough to check. The right side shows what the session under"
        " the cursor will write; Enter applies it, whole or not at all. A step marked ✎ is yours, and Enter"
        " opens its file. Commit the plan with the stack, and anyone can go on with it."
    )
    needs_stack = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._head = Page(classes="fit head")
        self._steps = Lines(on_move=lambda _: self._show_place(), classes="steps")
        self._detail = Page(classes="detail beside")
        self._panels = Horizontal(self._steps, self._detail, classes="panels")
        self._name: str | None = None
        self._draft: tuple[Proposal, ...] = ()
        self._walk: Walkthrough | None = None
        self._places: list[text.Place] = []
        self._asked_for: object = None
        self._fresh = self._evidence = False
        self._on_scan: Callable[[], object] | None = None

    def compose(self) -> ComposeResult:
        yield self._head
        yield self._panels

    @property
    def scopes(self) -> tuple[str, ...]:
        if self._draft or self._walk is None:
            return ("plan.draft", "plan") if self._draft else ("plan",)
        return ("plan.saved", *["plan.begun"] * self._walk.begun, "plan")

    @property
    def subject(self) -> str:
        return f"plan {self._walk.outcome.title}" if self._walk else ""

    def why_not(self, action: str) -> str:
        if action in ("propose", "add") and not (self.state.stack and self.state.stack.assets):
            return (
                "There are no assets to change here"
                if self.state.stack_problem
                else "The scan is still running"
            )
        if action == "open" and not set(self.state.names(PLANS)) - {self._name}:
            return "There is no other plan"
        if action in ("apply", "edit", "checked", "approve", "keep", "explain") and self._walk is None:
            return "There is no plan to show"
        if action in ("apply", "edit", "checked") and self._plan.next_session is None:
            return "This plan is finished"
        return ""

    def show(self, state: "State") -> None:
        if state.stack is None or not state.stack.assets:
            self._tell(text.no_stack(state))
            return
        if waiting := self._on_scan:
            self._on_scan = None
            self.shell.post(waiting)
        if self._name not in state.names(PLANS):
            unfinished = [
                n for n, each in state.all(PLANS).items() if each.sessions[-1].checkpoint != "passed"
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
            self.derive(
                "walkthrough",
                (object(),),
                lambda _: (
                    draft_walkthrough(state.root, draft, state.rules)
                    if draft
                    else walkthrough(state.root, name or "", state.rules)
                ),
                self._walked,
                failed=self._failed,
            )

    def reveal(
        self,
        *,
        plan: str = "",
        changes: Sequence["IntendedChange"] = (),
        gaps: Sequence[str] = (),
        asset: str = "",
    ) -> None:
        proposals = tuple(map(proposal_from, changes))
        known = (name for name, each in self.state.all(PLANS).items() if gaps and set(gaps) <= set(each.gaps))
        if name := plan or next(known, ""):
            self._open(name)
        elif self.state.stack is None:
            self._on_scan = lambda: self.reveal(changes=changes, gaps=gaps, asset=asset)
        elif gaps and proposals and not self.state.read_only:
            self._save((), gaps, proposals[0])
        elif proposals[1:]:
            self._drafted(proposals)
        else:
            self._propose((), proposals[0] if proposals else Proposal("change", asset))

    @property
    def _plan(self) -> PlanOutcome:
        assert self._walk is not None
        return self._walk.outcome

    def _tell(self, lines: Sequence[str | Text]) -> None:
        self._walk, self._panels.display = None, False
        self._head.write(lines)

    def _failed(self, error: TrimtabError) -> None:
        self._tell([tones.text((f"✗ {error}", tones.BAD))])

    def _walked(self, walk: Walkthrough) -> None:
        before, self._walk, self._fresh = self._walk, walk, True
        shown = walk.outcome
        self._places = [(n, k) for n, session in enumerate(shown.sessions) for k in range(len(session.steps))]
        moved = before is None or (before.outcome.name, before.outcome.next_session) != (
            shown.name,
            shown.next_session,
        )
        if not self._panels.display:
            self._panels.display = True
            self.focus_on(self._steps)
        places = self._places
        self._steps.show(
            len(places), lambda at, _: text.row(shown, places[at]), cursor=self._due if moved else None
        )
        self._show_place()

    @property
    def _due(self) -> int:
        return self._places.index(((self._plan.next_session or len(self._plan.sessions)) - 1, 0))

    def _show_place(self) -> None:
        if (walk := self._walk) is not None:
            at, rules = self._places[self._steps.cursor], self.state.rules
            self._head.write(lambda width: text.headline(walk, at, rules, width))
            self._detail.write(text.evidence(walk.outcome) if self._evidence else text.diff(walk, at))

    def _open(self, name: str) -> None:
        self._name, self._draft, self._evidence = name, (), False
        self.show(self.state)

    def _drafted(self, proposals: tuple[Proposal, ...]) -> None:
        self._draft, self._evidence = proposals, False
        self.show(self.state)

    def _propose(self, others: tuple[Proposal, ...], start: Proposal) -> None:
        state = self.state
        assert state.stack is not None
        form = proposing(state.root, state.stack, state.rules, others, start)
        self.ask(form, lambda proposal: self._drafted((*others, proposal)))

    def action_propose(self) -> None:
        self._propose(self._draft, Proposal("change", ""))

    action_add = action_propose

    def action_discard(self) -> None:
        question = confirmation("Discard this plan?", ["It has not been saved."], "Discard it", "Keep it")
        self.ask(question, lambda yes: yes and self._drafted(()))

    def action_keep(self) -> None:
        self._save(self._draft, (), self._draft[0])

    def _save(self, proposals: Sequence[Proposal], gaps: Sequence[str], first: Proposal) -> None:
        state = self.state
        name = free_name(first, state)

        def saved(_: PlanStatus) -> None:
            self._open(name)
            self.say(f"Saved as {PLANS.path(name)}")

        self.perform(
            lambda _: plan(proposals, gaps=gaps, save=name, stack=state.root, rules=state.rules), saved
        )

    def action_open(self) -> None:
        plans = self.state.all(PLANS)
        options = [
            Option(name, name, plans[name].title if name in plans else "damaged")
            for name in self.state.names(PLANS)
        ]
        self.ask(Choice("Open a plan", options), self._open)

    def action_delete(self) -> None:
        name = self._name or ""
        question = confirmation(
            f"Delete the plan {name}?", ["The stack's files stay as they are."], "Delete it"
        )
        self.ask(question, lambda yes: yes and self.edit(f"delete the plan {name}", PLANS.put(name, None)))

    def action_diff(self) -> None:
        self.go("diff", again=True)

    def action_rescan(self) -> None:
        self.shell.scanning.rescan()

    def action_explain(self) -> None:
        if self._walk:
            self.explain(self._walk.explanation)

    def action_verify(self) -> None:
        self._evidence = not self._evidence
        self._show_place()

    def action_approve(self) -> None:
        if self._walk:
            self.ask(approving(self._walk, self.state.person), lambda by: self._run(approve, by=by))

    def action_apply(self) -> None:
        if not self._fresh:
            raise InputError("The diff is still being worked out", remedy="Read it first.")
        if self._plan.needs_approval:
            self.action_approve()
        elif (
            self._steps.cursor < self._due
            or self._places[self._steps.cursor][0] + 1 != self._plan.next_session
        ):
            self._steps.move_to(self._due)
            self.say(
                f"Sessions go in order, and this one is next. {self.key_for('plan.saved', 'apply')} applies it."
            )
        elif self._plan.waiting:
            self.action_edit()
        else:
            Questions(self, self._plan, self._apply).begin()

    def _apply(self, answers: Answers) -> None:
        self._run(apply, write=True, **vars(answers))

    def _wait_here(self) -> Wait | None:
        session, number = self._places[self._steps.cursor]
        step = self._plan.sessions[session].steps[number]
        own = (
            each
            for each in self._plan.waiting
            if (each.step.action, each.step.asset) == (step.action, step.asset)
        )
        return (
            next(own, next(iter(self._plan.waiting), None))
            if session + 1 == self._plan.next_session
            else None
        )

    def action_edit(self) -> None:
        session, number = self._places[self._steps.cursor]
        root = self.state.root
        if wait := self._wait_here():
            with editing(self._plan, wait, stack=root, rules=self.state.rules) as path:
                self.shell.open_editor(path.absolute(), wait.line)
            self.shell.scanning.rescan()
        elif (path := root / self._plan.sessions[session].steps[number].asset).is_file():
            self.shell.open_editor(path.absolute())
        else:
            raise InputError("This step's file is not there")

    def action_checked(self) -> None:
        wait = self._wait_here()
        if wait is None or not wait.can_check:
            raise InputError("No step here waits for a person's word")
        lines = [f"The step is to {wait.task}." if wait.step.action == "migrate" else wait.task]
        question = confirmation("No further edit is needed?", lines, "Put my name to that, and go on")
        self.ask(question, lambda yes: yes and self._run(apply, write=True, checked=[wait.step.asset]))

    def action_take_back(self) -> None:
        lines = ["Every file that Trimtab wrote in the last applied session goes back to what it was."]
        self.ask(
            confirmation("Take back the last session?", lines, "Take it back"),
            lambda yes: yes and self._run(undo),
        )

    def _run(self, command: Callable[..., PlanOutcome], **options: Any) -> None:
        state, name = self.state, self._name

        def done(outcome: PlanOutcome) -> None:
            self._asked_for = None
            self.shell.scanning.rescan()
            self.say(*text.result(outcome, undone=command is undo))

        self._fresh = False
        self.perform(lambda _: command(name, stack=state.root, rules=state.rules, **options), done)
