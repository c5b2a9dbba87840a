"""A new subject is one module in `subjects/`, and nothing else has to know of it."""

import sys

from tests.engine.studies.builders import WORKED_TABLE
from trimtab.api.assess import assess
from trimtab.studies import subjects

BEST_SCORE = """
from trimtab.studies.results import SensitivityReport
from trimtab.studies.subject import Description, ScenarioOutcome, StudyScenario, Subject

def subject_for(study, material):
    return BestScore

class BestScore(Subject):
    implied_metric, keys, conclusion = "difference", ("board", "top"), "some gap has the top importance"

    def __init__(self, study, board, rules):
        super().__init__(study, board, rules)
        self.scores = {gap.id: gap.scores["importance"] for gap in board.gaps[: study.top]}
        self.axes, self.baseline_output = dict.fromkeys(self.scores, "analysis"), max(self.scores.values())

    def scenarios(self):
        return [StudyScenario(f"without {gap}", {gap: True}) for gap in self.axes]

    def evaluate(self, scenario):
        best = max(score for gap, score in self.scores.items() if gap not in scenario.values)
        return ScenarioOutcome(best, best < self.baseline_output, "")

    def describe(self, run):
        return Description(summary=self.conclusion, report=SensitivityReport(**run.common))
"""


def test_a_fifth_subject_gets_its_board_its_flags_and_a_whole_report(rules, tmp_path, monkeypatch):
    (tmp_path / "best_score.py").write_text(BEST_SCORE)
    (tmp_path / "plain.csv").write_text(WORKED_TABLE)
    monkeypatch.setattr(subjects, "__path__", [*subjects.__path__, str(tmp_path)])
    result = assess(tmp_path / "plain.csv", subject="best-score", top=4, rules=rules)
    del sys.modules[f"{subjects.__name__}.best_score"]
    assert (result.stability_verdict, result.fragility_index) == ("sensitive", (1 + 1 / 4) / 2)
    assert (result.charts.tornado.bars[0].axis, result.dominant_drivers[0].effect) == ("gap_002", 2)
