"""The column with each gap's gate and number of sessions."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.api.inputs.costs import GapCost
    from trimtab.ranking.board import Gap
    from trimtab.rules import Rules

_LONGEST_GATE = 12
_SESSIONS = len("sessions")


def gate_tone(gate: str, rules: "Rules") -> str:
    gates = list(rules.gates)
    return tones.grade(gates.index(gate), len(gates)) if gate in gates else tones.MUTED


class CostColumn:
    """Its widths do not depend on the costs, so that nothing moves when the scan arrives."""

    def __init__(self, costs: Mapping[str, "GapCost"], today: Collection[str], rules: "Rules") -> None:
        self._costs, self._today, self._rules = costs, today, rules
        self.widths = _SESSIONS + min(max(map(cell_len, rules.gates)), _LONGEST_GATE) + 2, _SESSIONS

    def heading(self, width: int) -> Text:
        return tones.cell("sessions  gate" if width > _SESSIONS else "sessions", width, tones.STRONG)

    def cell(self, gap: "Gap", width: int, here: bool) -> Text:
        """The sessions, whether the gap is in the best next one, and the gate where there is room."""
        cost = self._costs.get(gap.id) if gap.changes else None
        if cost is None:
            sessions, aside, gate = "", ("", ""), ("", "")
        elif cost.problem:
            sessions, aside, gate = "", ("stale", tones.BAD), ("", "")
        else:
            sessions, aside = f"{cost.sessions}", ("today" if gap.id in self._today else "", tones.GOOD)
            gate = f"  {cost.gate}", gate_tone(cost.gate, self._rules)
        left, right = ((bracket, tones.KEY) for bracket in ("[]" if here else "  "))
        number = tones.cell(tones.text(left, sessions or " ", right, aside), _SESSIONS)
        return tones.text(number, tones.cell(tones.text(gate), width - _SESSIONS))
