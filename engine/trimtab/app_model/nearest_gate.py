"""How near a scored change is to another gate."""

from trimtab.change.score import Score
from trimtab.rules import Rules
from trimtab.studies.study import ProposedChange, Study
from trimtab.studies.subjects.change import ChangeSubject, Counts


def gate_nearness(score: Score, rules: Rules, *, possible: int = 0, fixed_magnitude: bool = False) -> str:
    """One line, such as `One dependent fewer makes it Document.`

    `possible` counts the possible dependents. A rename or a removal has a `fixed_magnitude`.
    """
    change = ProposedChange(score.magnitude, direction=score.direction or "", source=score.source)
    subject = ChangeSubject(Study(change=change), Counts(score.dependents, possible), rules)
    return subject.nearness(fixed_magnitude=fixed_magnitude)
