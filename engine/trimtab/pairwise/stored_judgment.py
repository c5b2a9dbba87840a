"""One person's judgment of two gaps as it is stored: from the first answer to the tie-break."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import Annotated

import msgspec
from msgspec.structs import replace

from trimtab.pairwise.answers import Answer, contenders, suggested_answer
from trimtab.pairwise.judgment import Judgment, TieError, judge_gaps
from trimtab.pairwise.scale import half_up
from trimtab.ranking.board import Board, Gap
from trimtab.ranking.board_edits import by_shares
from trimtab.ranking.gates import checked_weights
from trimtab.rules import Rules


class JudgmentOutcome(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The result as it was decided, under the weights of that day."""

    preferred: str
    factor: Annotated[float, msgspec.Meta(ge=1)]
    strength: str
    rationale: str


class StoredJudgment(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """It has an `outcome` once every criterion is answered and one gap is preferred."""

    board: str
    a: str
    b: str
    person: str
    lean: str | None = None
    answers: tuple[Answer, ...] = ()
    rationales: dict[str, str] = {}
    """The person's own words, by the gap that they argue for, so that none is shown for the other."""
    outcome: JudgmentOutcome | None = None

    def is_about(self, board: str, a: str, b: str) -> bool:
        return self.board == board and {self.a, self.b} == {a, b}

    def answered(self, answer: Answer) -> "StoredJudgment":
        answers = {other.criterion: other for other in (*self.answers, answer)}
        return replace(self, answers=tuple(answers.values()))

    def renamed(self, old: str, new: str) -> "StoredJudgment":
        """After a criterion's renaming. An answer left by a deleted criterion of that name goes."""
        kept = (answer for answer in self.answers if answer.criterion != new)
        return replace(
            self, answers=tuple(replace(a, criterion=new) if a.criterion == old else a for a in kept)
        )

    def leaning(self, gap: str) -> "StoredJudgment":
        return replace(self, lean=gap)

    def reasoned(self, gap: str, rationale: str) -> "StoredJudgment":
        """With the person's own rationale for preferring a gap. An empty one brings the draft back."""
        rationales = self.rationales | {gap: rationale.strip()}
        return replace(self, rationales={key: text for key, text in rationales.items() if text})


class CriterionStep(msgspec.Struct, frozen=True):
    """One criterion of the wizard."""

    criterion: str
    description: str
    weight: float
    hint: Answer | None
    answer: Answer | None


class JudgmentState(msgspec.Struct, frozen=True):
    """A judgment against today's board. `stored_judgment` is the record to store."""

    stored_judgment: StoredJudgment
    a: Gap
    b: Gap
    steps: tuple[CriterionStep, ...]
    judgment: Judgment | None
    tied: bool
    """Every criterion is answered, and only a lean can decide, or has."""

    @property
    def unanswered(self) -> list[int]:
        return [index for index, step in enumerate(self.steps) if step.answer is None]


def judgment_state_of(stored_judgment: StoredJudgment, board: Board, rules: Rules) -> JudgmentState:
    """What is answered, what the scores suggest, and the judgment once there is one."""
    board = by_shares(board)
    a, b = contenders(board, stored_judgment.a, stored_judgment.b, rules)
    weights = checked_weights([c.name for c in board.criteria], [c.weight for c in board.criteria], rules)
    # An answer beyond a scale that has since been shortened is asked again.
    given = {
        answer.criterion: answer
        for answer in stored_judgment.answers
        if answer.strength <= rules.pairwise.strongest
    }
    steps = tuple(
        CriterionStep(
            c.name, c.description, weight, suggested_answer(board, c, a, b, rules), given.get(c.name)
        )
        for c, weight in zip(board.criteria, weights, strict=True)
    )
    answers = [step.answer for step in steps if step.answer]
    judgment, tied, outcome = None, False, None
    if len(answers) == len(steps):
        try:
            judgment = judge_gaps(board, a.id, b.id, answers, rules)
        except TieError:
            tied = True
            if stored_judgment.lean:
                judgment = judge_gaps(board, a.id, b.id, answers, rules, lean=stored_judgment.lean)
    if judgment:
        rationale = stored_judgment.rationales.get(judgment.preferred_gap, judgment.overall_rationale)
        judgment = replace(judgment, overall_rationale=rationale)
        factor = float(f"{max(judgment.ratio, 1 / judgment.ratio):.12g}")
        outcome = JudgmentOutcome(judgment.preferred_gap, factor, judgment.preference_strength, rationale)
    return JudgmentState(replace(stored_judgment, outcome=outcome), a, b, steps, judgment, tied)


class TieBreak(msgspec.Struct, frozen=True):
    """What the stored judgments of two gaps come to. Neither is preferred where people cancel out."""

    preferred: str | None
    other: str | None
    people: tuple[str, ...]
    label: str
    rationale: str


def tie_break(
    stored_judgments: Iterable[StoredJudgment], board: str, a: str, b: str, rules: Rules
) -> TieBreak | None:
    """Everyone's finished judgments of two gaps, by geometric mean and then by number; None without any."""
    finished = [(s.person, s.outcome) for s in stored_judgments if s.outcome and s.is_about(board, a, b)]
    if not finished:
        return None
    people = tuple(sorted({person for person, _ in finished}))
    lead = fmean(math.log(outcome.factor) * (1 if outcome.preferred == a else -1) for _, outcome in finished)
    label = rules.band("pairwise.strengths", half_up(math.exp(abs(lead)), rules)).label
    if abs(lead) <= rules.pairwise.tie_tolerance:
        votes = Counter(outcome.preferred for _, outcome in finished)
        lead = votes[a] - votes[b]
    if not lead:
        return TieBreak(None, None, people, label, "Their judgments cancel out.")
    preferred, other = (a, b) if lead > 0 else (b, a)
    rationale = next((outcome.rationale for _, outcome in finished if outcome.preferred == preferred), "")
    return TieBreak(preferred, other, people, label, rationale)
