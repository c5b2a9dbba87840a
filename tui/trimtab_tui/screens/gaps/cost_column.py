"""The column with each gap's gate and number of sessions."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.project.costing import GapCost
    from trimtab.ranking.board import Gap
    from trimtab.rules import Rules

_LONGEST_GATE = 12


def gate_tone(gate: str, rules: "Rules") -> str:
    gates = list(rules.gates)
    return tones.grade(gates.index(gate), len(gates)) if gate in gates else tones.MUTED


class CostColumn:
    """Its width does not depend on the costs, so that nothing moves when the scan arrives."""

    def __init__(self, costs: Mapping[str, "GapCost"], today: Collection[str], rules: "Rules") -> None:
        self._costs, self._today, self._rules = costs, today, rules
        self.width = max(len("sessions"), min(max(map(cell_len, rules.gates)), _LONGEST_GATE)) + len("● 9 ")
        self.fits_from = 4 * self.width

    def cell(self, gap: "Gap", here: bool) -> Text:
        """The mark of the best next session, the gate, and the sessions within the cursor's brackets."""
        cost = self._costs.get(gap.id) if gap.changes else None
        if cost is None:
            gate, sessions = Text(), ""
        elif cost.problem:
            gate, sessions = tones.text(("stale", tones.BAD)), "✗"
        else:
            gate, sessions = tones.text((cost.gate, gate_tone(cost.gate, self._rules))), f"{cost.sessions}"
        left, right = "[]" if here else "  "
        number = tones.text((left, tones.KEY), sessions or " ", (right, tones.KEY))
        mark = ("●" if gap.id in self._today else " ", tones.GOOD)
        return tones.text(mark, tones.cell(gate, self.width - 1 - number.cell_len), number)
