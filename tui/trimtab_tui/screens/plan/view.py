"""What a person can do with a plan: propose it, approve it, and take its next step with one key."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from trimtab.api.apply import ManualStep, apply
from trimtab.api.approve import approve
from trimtab.api.plan import PLANS, Occurrence, PlanOutcome, Proposal, proposal_from
from trimtab.api.plans.writes import editing
from trimtab.api.undo import undo
from trimtab.app_model.plan import save_plan, with_decision
from trimtab.errors import InputError, TrimtabError
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option, confirmation
from trimtab_tui.screens.plan import text
from trimtab_tui.screens.plan.panels import PlanPanels
from trimtab_tui.screens.plan.questions import Answers, Questions, approval_form
from trimtab_tui.screens.plan.wizard import proposal_form

if TYPE_CHECKING:
    from trimtab.ranking.board import IntendedChange


class PlanView(PlanPanels):
    about = (
        "A plan makes a change in sessions small enough to check. The right side shows what the session under"
        " the cursor will write; Enter applies it, whole or not at all. A step marked ✎ is yours, and Enter"
        " opens its file. Commit the plan with the stack, and anyone can go on with it."
    )

    @property
    def scopes(self) -> tuple[str, ...]:
        if self._occurrences.display:
            return ("plan.occurrences",)
        named = ["plan.named"] if self._walk and self._plan.occurrences else []
        if self._draft or self._walk is None:
            return ("plan.draft", *named, "plan.shown", "plan") if self._draft else ("plan",)
        presenting = ["plan.presenting"] if self._presenting else []
        begun = ["plan.begun"] if self._walk.begun else []
        return (*presenting, "plan.saved", *begun, *named, "plan.shown", "plan")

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
        if action in ("apply", "edit", "checked", "rewrite", "leave") and self._plan.next_session is None:
            return "This plan is finished"
        if action in ("rewrite", "leave") and self._draft:
            return "Save the plan first: it keeps your decisions"
        return ""

    def reveal(
        self,
        *,
        plan: str = "",
        changes: Sequence["IntendedChange"] = (),
        gaps: Sequence[str] = (),
        asset: str = "",
    ) -> None:
        proposals = tuple(map(proposal_from, changes))
        if plan:
            self._open(plan)
        elif not (proposals or asset):
            return
        elif self.state.stack is None:
            self._on_scan = lambda: self.reveal(changes=changes, gaps=gaps, asset=asset)
        elif self.state.read_only:
            self._drafted(proposals)
        elif gaps and proposals:
            self._save(proposals, gaps)
        elif proposals[1:]:
            self._drafted(proposals)
        else:
            self._propose((), proposals[0] if proposals else Proposal("change", asset))

    def _if_confirmed(self, question: Choice[bool], then: Callable[[], object]) -> None:
        self.ask(question, lambda yes: then() if yes else None)

    def _propose(self, others: tuple[Proposal, ...], start: Proposal) -> None:
        state = self.state
        assert state.stack is not None
        form = proposal_form(state.root, state.stack, state.rules, others, start)
        self.ask(form, lambda proposal: self._drafted((*others, proposal)))

    def action_propose(self) -> None:
        self._propose(self._draft, Proposal("change", ""))

    action_add = action_propose

    def action_discard(self) -> None:
        question = confirmation("Discard this plan?", ["It has not been saved."], "Discard it", "Keep it")
        self._if_confirmed(question, lambda: self._drafted(()))

    def action_keep(self) -> None:
        self._save(self._draft)

    def _save(self, proposals: Sequence[Proposal], gaps: Sequence[str] = ()) -> None:
        state = self.state
        self._tell(["Working out the plan…"])

        def saved(name: str) -> None:
            self._open(name)
            self.say(f"Saved as {PLANS.path(name)}")

        self.perform(lambda _: save_plan(state, proposals, gaps), saved, failed=self._read_again_after)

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
        self._if_confirmed(question, lambda: self.edit(f"delete the plan {name}", PLANS.put(name, None)))

    def action_diff(self) -> None:
        self.go("changes", again=True)

    def action_rescan(self) -> None:
        self.shell.shared_scan.rescan()

    def action_explain(self) -> None:
        if self._walk:
            self.explain(self._walk.explanation)

    def action_verify(self) -> None:
        self._evidence = not self._evidence
        self._show_place()

    def action_occurrences(self) -> None:
        self._show_occurrences(True)
        self._show_place()

    def action_steps(self) -> None:
        self._show_occurrences(False)
        self._show_place()

    def action_fold(self) -> None:
        self._occurrences.fold()

    def action_rewrite(self) -> None:
        if self._occurrences.is_open:
            self._settle("rewrite")
        else:
            self._occurrences.fold()
            self.say("Read its lines first. The same key then rewrites them all.")

    def action_leave(self) -> None:
        self._settle("leave")

    def _settle(self, action: Literal["rewrite", "leave"]) -> None:
        here, name = self._occurrences.here, self._name or ""
        if self._walk and here and (stored := self.state.get(PLANS, name)):
            what = f"{here.file}:{here.line}" if isinstance(here, Occurrence) else f"group {here.group}"
            decided, shown = with_decision(self._walk, stored, action, here)
            if decided != stored:
                self.edit(f"{action} {what}", PLANS.put(name, decided))
                self._walked(shown)
                self._fresh = False  # The list is up to date, but the diff is not yet.
            self._occurrences.move_on()

    def action_edit_line(self) -> None:
        if not isinstance(here := self._occurrences.here, Occurrence):
            raise InputError("This is a group", remedy="Go to one of its lines.")
        self.shell.open_editor((self.state.root / here.file).absolute(), here.line)
        self.shell.shared_scan.rescan()

    def action_present(self) -> None:
        self._panels.toggle_class("presenting")
        self._show_place()

    def action_approve(self) -> None:
        if self._walk:
            self.ask(approval_form(self._walk), lambda by: self._run(approve, by=by))

    def action_apply(self) -> None:
        unsettled = any(occurrence.blocks for occurrence in self._plan.occurrences)
        if not (self._fresh or unsettled):
            raise InputError("The diff is still being worked out", remedy="Read it first.")
        session, number = self._places[self._steps.cursor]
        if unsettled:
            self.action_occurrences()
            self.say("Settle the lines that say “ask now” first: each may be a real reference.", tones.WARN)
        elif self._plan.needs_approval:
            self.action_approve()
        elif session + 1 != self._plan.next_session:
            self._steps.move_to(self._due)
            self.say("Sessions go in order, and this one is next.")
        elif self._presenting and self._plan.sessions[session].steps[number + 1 :]:
            # The group sees each step before the session is applied.
            self._steps.move_to(self._steps.cursor + 1)
        elif self._plan.waiting:
            self.action_edit()
        else:
            Questions(self, self._plan, self._apply).begin()

    def _apply(self, answers: Answers, checked: Sequence[str] = ()) -> None:
        self._run(apply, write=True, checked=checked, **vars(answers))

    def _wait_here(self) -> ManualStep | None:
        session, number = self._places[self._steps.cursor]
        step = self._plan.sessions[session].steps[number]
        own = (
            manual_step
            for manual_step in self._plan.waiting
            if (manual_step.step.action, manual_step.step.asset) == (step.action, step.asset)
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
            self.shell.shared_scan.rescan()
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
        questions = Questions(self, self._plan, lambda answers: self._apply(answers, [wait.step.asset]))
        self._if_confirmed(question, lambda: questions.begin())

    def action_take_back(self) -> None:
        lines = ["Every file that Trimtab wrote in the last applied session goes back to what it was."]
        self._if_confirmed(
            confirmation("Take back the last session?", lines, "Take it back"),
            lambda: self._run(undo),
        )

    def _run(self, command: Callable[..., PlanOutcome], **options: Any) -> None:
        state, name = self.state, self._name

        def done(outcome: PlanOutcome) -> None:
            self.shell.shared_scan.rescan()
            self.say(*text.result(outcome, undone=command is undo))

        self.perform(
            lambda _: command(name, stack=state.root, rules=state.rules, **options),
            done,
            failed=self._read_again_after,
        )
        self._fresh = False

    def _read_again_after(self, error: TrimtabError) -> None:
        self.shell.shared_scan.rescan()
        self.shell.fail(error)
