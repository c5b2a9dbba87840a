"""The loop's two ends that no screen owns: a finding becomes a gap, and each gap's cost stays live."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from trimtab.app_model import review_steps
from trimtab.app_model.gaps import phrases
from trimtab_tui import tones
from trimtab_tui.overlays.overlay import Overlay
from trimtab_tui.shell.jobs import Progress
from trimtab_tui.shell.protocols import Shell

if TYPE_CHECKING:
    from trimtab.api.inputs.costs import GapCost
    from trimtab.app_model.state import State

_WITH_FINDINGS = ("stack", "health")


class GapSync(Overlay):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.costs: Mapping[str, GapCost] = {}
        """By gap id. Empty until the stack has been scanned."""
        self._seen: object = None

    @property
    def scopes(self) -> tuple[str, ...]:
        """Only where there are findings, so that no other screen's help begins with a key that cannot run."""
        return ("loop",) if self.shell.current in _WITH_FINDINGS else ()

    def why_not(self, action: str) -> str:
        if self.shell.view.finding is None:
            return "No finding has focus. The Health screen lists them."
        return ""

    def action_gather(self) -> None:
        from trimtab.app_model.findings import with_finding  # loads the scanner

        state, finding = self.state, self.shell.view.finding
        if finding is None or state.stack is None:
            return
        board, index = with_finding(state.board, finding, state.stack, state.rules)
        name = phrases.quoted(board.gaps[index].name)
        if board is state.board:
            self.say(f"It is already a gap: {name}", tones.WARN)
            return
        self.edit(f"make a gap of {finding.title}", *state.put_board(board))
        if len(board.gaps) > len(state.board.gaps):
            self.say(f"Added to the Gaps screen, to be scored: {name}", tones.GOOD)
        else:
            self.say(f"Its gap was closed, and is open again: {name}", tones.GOOD)

    def keep_costs(self, state: "State") -> None:
        """Work the costs out again when a change, a plan, the stack or the rules are new."""
        if self._seen == (seen := (state.revision, self.shell.current)):
            return
        self._seen, board, stack = seen, state.board, state.stack
        changing = [gap for gap in board.gaps if gap.changes and not gap.closed]
        computed = any(criterion.computed for criterion in board.criteria)
        if changing and (computed or self.shell.current == "gaps"):
            self.shell.shared_scan.need()
        if not self.costs and not (changing and stack):
            return
        plans = review_steps.board_plans(state, state.board_name)

        def work(progress: Progress) -> "dict[str, GapCost]":
            from trimtab.api.inputs.costs import gap_costs  # loads the planner

            return gap_costs(changing, stack, plans, state.rules, progress) if stack else {}

        def done(costs: "dict[str, GapCost]") -> None:
            from trimtab.api.inputs.costs import CostedBoards

            self.costs = costs
            self.shell.open_folder.set(computed=CostedBoards(costs) if computed else None)

        changes = [(gap.id, gap.changes) for gap in changing]
        self.derive("costs", (changes, computed, id(stack), stack, plans, state.rules), work, done)
