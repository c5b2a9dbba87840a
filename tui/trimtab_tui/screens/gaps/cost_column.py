"""The column with each gap's gate and number of sessions."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.api.inputs.costs import GapCost
    from trimtab.ranking.board import Gap
    from trimtab.rules import Rules

_LONGEST_GATE = 12
_NARROW = 5


def gate_tone(gate: str, rules: "Rules") -> str:
    gates = list(rules.gates)
    return tones.grade(gates.index(gate), len(gates)) if gate in gates else tones.MUTED


class CostColumn:
    """Its widths do not depend on the costs, so that nothing moves when the scan arrives."""

    def __init__(self, costs: Mapping[str, "GapCost"], today: Collection[str], rules: "Rules") -> None:
        self._costs, self._today, self._rules = costs, today, rules
        worded = max(len("sessions"), min(max(map(cell_len, rules.gates)), _LONGEST_GATE)) + len("● 9 ")
        self.widths = worded, _NARROW

    def legend(self, width: int) -> str:
        """The gates that each sign stands for, where the column has only signs."""
        by_sign = groupby(self._rules.gates, lambda gate: tones.SIGNS[gate_tone(gate, self._rules)])
        return "  ".join(f"{sign} {'/'.join(gates)}" for sign, gates in by_sign) if width == _NARROW else ""

    def headings(self, width: int) -> tuple[str, str]:
        """For the row of titles and the row of weights."""
        return (" gate", "") if width == _NARROW else (" gate", "sessions")

    def cell(self, gap: "Gap", width: int, here: bool) -> Text:
        """The mark of the best next session, the gate or its sign, and the sessions."""
        cost = self._costs.get(gap.id) if gap.changes else None
        if cost is None:
            gate, sign, sessions, tone = "", "", "", ""
        elif cost.problem:
            gate, sign, sessions, tone = "stale", "", "?", tones.BAD
        else:
            tone = gate_tone(cost.gate, self._rules)
            gate, sign, sessions = cost.gate, tones.SIGNS.get(tone, ""), f"{cost.sessions}"
        left, right = ((bracket, tones.KEY) for bracket in ("[]" if here else "  "))
        mark = ("●" if gap.id in self._today else " ", tones.GOOD)
        if width == _NARROW:
            inside = tones.cell(tones.text((sign, tone), sessions), width - 2)
            return tones.text(left if here else mark, inside, right)
        number = tones.text(left, sessions or " ", right)
        return tones.text(mark, tones.cell(gate, width - 1 - number.cell_len, tone), number)
