"""The Gaps screen's part of the loop: findings in, intended changes, and plans out."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from trimtab.errors import CancelledError, InputError
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.screens.gaps.score_input import ScoreInput

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.ranking.board import Board
    from trimtab.stack.model import Stack


_NO_STACK = "This needs a stack, and none has been read here. The Stack screen says why."


class PlanActions(ScoreInput):
    _waiting: Callable[[], object] | None = None

    def show(self, state: "State") -> None:
        super().show(state)
        if state.stack and (action := self._waiting):
            self._waiting = None
            self.shell.then(action)
        elif self._waiting and self._lacks_stack:
            self._waiting = None
            self.say(_NO_STACK, tones.WARN)

    def take_key(self, key: str) -> bool:
        # Whoever has pressed another key has moved on, and would be surprised by the action later.
        self._waiting = None
        return super().take_key(key)

    @property
    def _lacks_stack(self) -> bool:
        problem = self.state.stack_problem
        return problem is not None and not isinstance(problem, CancelledError)

    def why_not(self, action: str) -> str:
        if action == "plan_session" and not (self.session and self.session.gaps):
            return "No gap fits one session yet. A gap needs its scores and an intended change."
        if action == "count_sessions" and any(criterion.computed for criterion in self.state.board.criteria):
            return "The number of sessions is a criterion already."
        needs_stack = action in ("plan", "intend", "intend_more", "from_findings", "count_sessions")
        if needs_stack and self._lacks_stack:
            return _NO_STACK
        return super().why_not(action)

    def action_from_findings(self) -> None:
        """Done at once rather than in a thread, so that scores which are typed ahead find their rows."""
        from trimtab.app_model.findings import findings_in, with_suggestions  # loads the scanner

        stack, state = self._stack_for(self.action_from_findings), self.state
        if stack is None:
            return
        board = with_suggestions(state.board, findings_in(state, stack), stack, state.rules)
        if not (added := len(board.gaps) - len(state.board.gaps)):
            raise InputError("The stack has no finding that is not a gap already")
        self.change(f"add {count(added, 'finding')}", board)
        if state.board.gaps:
            self.go_to_gap(len(state.board.gaps))
        self.say(
            f"Added {count(added, 'gap')}. Scores marked * are only suggested: type over them.", tones.GOOD
        )

    def action_intend(self, *, new: bool = False, then_plan: bool = False) -> None:
        from trimtab_tui.screens.gaps.change_form import ask_for_change  # loads the planner

        gap = self.state.board.gaps[self._gap()]

        def intended(board: "Board") -> None:
            self.change(f"set the change of {gap.name}", board)
            if name := self.plan_name:
                self.say(f"The plan {name} stands as it was made. Delete it to plan anew.", tones.WARN)
            elif then_plan and (changes := next(other for other in board.gaps if other.id == gap.id).changes):
                self.go("plan", changes=changes, gaps=(gap.id,))

        if stack := self._stack_for(partial(self.action_intend, new=new, then_plan=then_plan)):
            ask_for_change(self, gap, stack, intended, new=new)

    def action_intend_more(self) -> None:
        self.action_intend(new=True)

    def action_plan(self) -> None:
        gap = self.state.board.gaps[self._gap()]
        if gap.closed:
            raise InputError(f"This gap is closed ({gap.closed})", remedy="Reopen it in its form first.")
        if name := self.plan_name:
            self.go("plan", plan=name)
        elif gap.changes:
            self.go("plan", changes=gap.changes, gaps=(gap.id,))
        elif self.state.read_only:
            raise InputError("This gap has no intended change to plan")
        else:
            self.action_intend(then_plan=True)

    def action_plan_session(self) -> None:
        if session := self.session:
            costs = self.shell.gap_sync.costs
            plans = {costs[gap].plan for gap in session.gaps if gap in costs}
            if len(plans) == 1 and (name := plans.pop()):
                self.go("plan", plan=name)
            else:
                self.go("plan", changes=session.changes, gaps=session.gaps)

    def action_count_sessions(self) -> None:
        from trimtab.app_model.intended_changes import with_cost_criterion  # loads the planner

        self.change("add sessions as a criterion", with_cost_criterion(self.state.board, self.state.rules))
        self.grid.place(column=len(self.state.board.criteria) - 1)
        self.say("Sessions now count as a cost. Type an estimate for a gap that has no change.")

    def _stack_for(self, action: Callable[[], object]) -> "Stack | None":
        """The stack; or while it is being read, None, and the action runs when it has arrived."""
        if self.state.stack is None:
            self._waiting = action
            (self.shell.shared_scan.rescan if self.state.stack_problem else self.shell.shared_scan.need)()
            self.say("Reading the stack first…")
        return self.state.stack
