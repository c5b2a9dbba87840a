"""Hold each scenario's ranking against the baseline, and keep what it shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from trimtab.ranking import phrases
from trimtab.ranking.correlation import Tau, kendall_taus, spearman_rhos
from trimtab.ranking.perturbation import Perturbation
from trimtab.studies.agreement import leading
from trimtab.studies.subject import ScenarioOutcome, StudyScenario
from trimtab.studies.subjects.ranking.methods import Scorer
from trimtab.studies.subjects.ranking.report import DecisiveScore
from trimtab.studies.subjects.ranking.variations import Reranked, among_the_rest

_AT_ONCE = 64
BOARD = "the board"


class ScenarioLog:
    """Of the rankings themselves, only those by another method (`model`) or person (`weight`) are kept."""

    def __init__(self, base: Perturbation, scorer: Scorer, metric: str) -> None:
        self._base, self._scorer, self._metric = base, scorer, metric
        self.scenarios: list[StudyScenario] = []
        self.outcomes: dict[str, ScenarioOutcome] = {}
        self.taus: dict[str, Tau] = {}
        self.kinds: dict[str, str] = {}
        self.labels: dict[str, str] = {}
        self.decisive: list[DecisiveScore] = []
        self.rankings = {
            "model": {scorer.own.name: base.baseline_ranks},
            "weight": {BOARD: base.baseline_ranks},
        }

    def enter(self, reranked: Iterable[Reranked]) -> Iterator[int]:
        """Enter them a batch at a time, giving the count so far after each."""
        for dropped, alike in groupby(reranked, key=lambda reranked: reranked.dropped):
            while batch := list(islice(alike, _AT_ONCE)):
                self._enter(batch, dropped)
                yield len(self.scenarios)

    def _enter(self, batch: Sequence[Reranked], dropped: int | None) -> None:
        matrix, before = self._base.matrix, self._base.ranks[0]
        if dropped is not None:
            before = among_the_rest(before, dropped)
        ranks = np.array([reranked.ranks for reranked in batch])
        changed = ((ranks == 1) != (before == 1)).any(axis=1).tolist()
        measured = zip(batch, kendall_taus(before, ranks), spearman_rhos(before, ranks), changed, strict=True)
        for reranked, tau, rho, differs in measured:
            leaders = np.flatnonzero(reranked.ranks == 1)
            if dropped is not None:
                leaders += leaders >= dropped
            lead = leading(matrix.ids_at(leaders), self._base.titles)
            evidence = (
                f"{reranked.words}: {lead}; agreement τ {phrases.correlation(tau.value)}, "
                f"correlation ρ {phrases.correlation(rho)}"
            )
            name = reranked.scenario.id
            self.scenarios.append(reranked.scenario)
            self.outcomes[name] = ScenarioOutcome(
                tau.value if self._metric == "kendall" else rho, differs, evidence
            )
            self.taus[name] = tau
            for axis in reranked.scenario.values:
                self.kinds.setdefault(axis, reranked.kind)
                self.labels.setdefault(axis, reranked.label or f"the weight of {axis}")
            if reranked.cell is not None:
                self._note_if_decisive(reranked, reranked.cell, differs)
            elif reranked.label and reranked.kind in self.rankings:
                self.rankings[reranked.kind][name] = dict(
                    zip(matrix.ids, reranked.ranks.tolist(), strict=True)
                )

    def _note_if_decisive(self, reranked: Reranked, cell: tuple[int, int], changes_leader: bool) -> None:
        matrix, top = self._base.matrix, self._base.top
        was, now = self._base.ranks[0] <= top, reranked.ranks <= top
        if changes_leader or (was != now).any():
            enters, leaves = (tuple(matrix.ids_at(np.flatnonzero(m))) for m in (now & ~was, was & ~now))
            (value,) = reranked.scenario.values.values()
            gap, name = matrix.ids[cell[0]], self._scorer.columns[cell[1]].name
            score = float(self._scorer.table[cell])
            self.decisive.append(
                DecisiveScore(gap, name, score, float(value), enters, leaves, changes_leader)
            )
