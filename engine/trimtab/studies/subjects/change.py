"""A proposed change: how near is it to another gate?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trimtab.change.score import Score, default_direction, is_discount, score, shown
from trimtab.rules import Rules
from trimtab.studies.results import EvidenceTable, SensitivityReport
from trimtab.studies.study import Study
from trimtab.studies.subject import (
    Description,
    ScenarioOutcome,
    StudyRun,
    StudyScenario,
    Subject,
    Sweep,
    no_baseline,
)
from trimtab.words import capitalized, count, listing

_DEPENDENTS, _MAGNITUDE = "dependents", "magnitude"


class Counts(NamedTuple):
    """The certain and the possible dependents of the asset."""

    certain: int
    possible: int


class ChangeReport(SensitivityReport, frozen=True, kw_only=True):
    gate: str
    arithmetic: str
    gates: dict[str, str]
    """Each scenario's gate."""
    nearness: str


class _Move(NamedTuple):
    scenario: StudyScenario
    words: str
    score: Score


def subject_for(study: Study, material: object) -> type[Subject]:
    return ChangeSubject


class ChangeSubject(Subject):
    implied_metric = "difference"
    keys = ("change",)
    output_name = "the impact"

    def __init__(self, study: Study, material: Counts | None, rules: Rules) -> None:
        super().__init__(study, material, rules)
        change = study.change
        if change is None or (material is None and change.dependents is None):
            remedy = "Under [change], give its magnitude, and its asset or its number of dependents."
            raise no_baseline("it proposes no change to an asset", "change", remedy)
        counts = material or Counts(change.dependents or 0, change.possible_dependents)
        self.score = score(
            counts.certain, change.magnitude, rules, direction=change.direction, source=change.source
        )
        self.baseline_output = float(self.score.effective_impact)
        self.conclusion = f"the gate is {self.score.gate}"
        self.notes += self.score.notes
        self._moves = {move.scenario.id: move for move in self._all_moves(counts.possible)}
        for move in self._moves.values():
            self.axes |= dict.fromkeys(move.scenario.values, "assumption")

    def _scored(self, dependents: int | None = None, magnitude: str = "", direction: str = "") -> Score:
        assert self.study.change is not None
        return score(
            self.score.dependents if dependents is None else dependents,
            magnitude or self.score.magnitude,
            self.rules,
            direction=direction or self.study.change.direction,
            source=self.score.source,
        )

    def _all_moves(self, possible: int) -> Iterator[_Move]:
        """An axis that cannot move is left out, as it would only dilute the verdict."""
        base, magnitudes = self.score, list(self.rules.magnitudes)
        for step, words in ((1, "one more dependent"), (-1, "one dependent fewer")):
            if (number := base.dependents + step) >= 0:
                yield _Move(
                    StudyScenario(f"dependents_{step:+}", {_DEPENDENTS: number}), words, self._scored(number)
                )
        at = magnitudes.index(base.magnitude)
        for name in (*magnitudes[at + 1 : at + 2], *magnitudes[:at][-1:]):
            scenario = StudyScenario(f"magnitude={name}", {_MAGNITUDE: name})
            yield _Move(scenario, f"scoring it as {name}", self._scored(magnitude=name))
        if base.direction is not None and is_discount(base.direction, self.rules):
            plain = default_direction(self.rules)
            scenario = StudyScenario("no discount", {"direction": plain})
            yield _Move(scenario, "losing the discount", self._scored(direction=plain))
        if possible:
            scenario = StudyScenario("with possible dependents", {"possible dependents": possible})
            words = f"counting {count(possible, 'possible dependent')}"
            yield _Move(scenario, words, self._scored(base.dependents + possible))

    def scenarios(self) -> Sequence[StudyScenario]:
        return [move.scenario for move in self._moves.values()]

    def evaluate(self, scenario: StudyScenario) -> ScenarioOutcome:
        score = self._moves[scenario.id].score
        changed = score.gate != self.score.gate
        return ScenarioOutcome(float(score.effective_impact), changed, f"{score.arithmetic}: {score.gate}")

    def _nearest(self, way: int) -> int | None:
        """The nearest number of dependents, up or down, with another gate. Gates rise with it, so bisect."""
        near = self.score.dependents
        far = near + int(self.rules.studies.search.widest) if way > 0 else 0
        if self._scored(far).gate == self.score.gate:
            return None
        while abs(far - near) > 1:
            middle = (near + far) // 2
            near, far = (middle, far) if self._scored(middle).gate == self.score.gate else (near, middle)
        return far

    def sweeps(self) -> dict[str, Sweep]:
        number, below, above = self.score.dependents, self._nearest(-1), self._nearest(1)
        differs = tuple(
            (turn, turn) for turn in (below, above) if turn is not None and abs(turn - number) == 1
        )
        return {_DEPENDENTS: Sweep(number, max(number - 1, 0), number + 1, below, above, differs)}

    def nearness(self, *, fixed_magnitude: bool = False) -> str:
        """One line: the nearest move to a stricter gate, and the nearest to a milder one."""
        gates, parts = list(self.rules.gates), []
        allowed = [
            m for m in self._moves.values() if not (fixed_magnitude and _MAGNITUDE in m.scenario.values)
        ]
        for way in (1, -1):
            here = gates.index(self.score.gate)
            moves = (m for m in allowed if (gates.index(m.score.gate) - here) * way > 0)
            if move := next(moves, None):
                parts.append((0, f"{move.words} makes it {self._label(move.score)}"))
            elif (turn := self._nearest(way)) is not None:
                distance = abs(turn - self.score.dependents)
                words = f"{distance:,} {'more' if way > 0 else 'fewer'} dependents make it"
                parts.append((distance, f"{words} {self._label(self._scored(turn))}"))
        line = "; ".join(text for _, text in sorted(parts, key=lambda part: part[0]))
        return f"{capitalized(line)}." if line else "No other gate is within reach."

    def _label(self, score: Score) -> str:
        return self.rules.gates[score.gate].label

    def describe(self, run: StudyRun) -> Description:
        base, moves = self.score, self._moves.values()
        report = ChangeReport(
            **run.common,
            gate=base.gate,
            arithmetic=base.arithmetic,
            gates={move.scenario.id: move.score.gate for move in moves},
            nearness=self.nearness(),
        )
        others = {move.score.gate: move.score for move in moves if move.score.gate != base.gate}
        findings = [
            f"The gate becomes {self._label(score)} with "
            f"{listing([move.words for move in moves if move.score.gate == gate], last='or')}."
            for gate, score in others.items()
        ]
        rows = tuple(
            (move.words, shown(move.score.effective_impact), self._label(move.score)) for move in moves
        )
        return Description(
            summary=f"{base.arithmetic}, so the gate is {self._label(base)}. {report.nearness}",
            report=report,
            findings=findings or [f"The gate stays {self._label(base)} in every scenario."],
            uncertainties=[
                "Only direct dependents count; what depends on them in turn is not in the impact."
            ],
            tables=[EvidenceTable("Gates", ("With", "impact", "gate"), "<><", rows)],
            thresholds=[rule.value for rule in self.rules.band_named("gates", base.gate).rules],
        )
