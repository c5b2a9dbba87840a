"""How near a scored change is to another gate."""

from trimtab.change.scoring import Score
from trimtab.rules import Rules
from trimtab.sensitivity.study import ProposedChange, Study
from trimtab.sensitivity.subjects.change import Change, Counts


def gate_nearness(score: Score, rules: Rules, *, possible: int = 0) -> str:
    """One line, such as `One dependent fewer makes it document.` `possible` counts possible dependents."""
    change = ProposedChange(score.magnitude, direction=score.direction or "", source=score.source)
    return Change(Study(change=change), Counts(score.dependents, possible), rules).nearness()
