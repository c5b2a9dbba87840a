"""Hold each scenario's ranking against the baseline, and keep what it shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from trimtab.ranking import phrases
from trimtab.ranking.correlation import Tau, kendall_taus, spearman_rhos
from trimtab.ranking.perturbation import Perturbation
from trimtab.sensitivity.agreement import leading
from trimtab.sensitivity.subject import Outcome, Scenario
from trimtab.sensitivity.subjects.ranking.methods import Scorer
from trimtab.sensitivity.subjects.ranking.report import DecisiveScore
from trimtab.sensitivity.subjects.ranking.variations import Reranked, among_the_rest

_AT_ONCE = 64
BOARD = "the board"


class Ledger:
    """Of the rankings themselves, only those by another method (`model`) or person (`weight`) are kept."""

    def __init__(self, base: Perturbation, scorer: Scorer, metric: str) -> None:
        self._base, self._scorer, self._metric = base, scorer, metric
        self.scenarios: list[Scenario] = []
        self.outcomes: dict[str, Outcome] = {}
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
        for dropped, alike in groupby(reranked, key=lambda each: each.dropped):
            while batch := list(islice(alike, _AT_ONCE)):
                self._enter(batch, dropped)
                yield len(self.scenarios)

    def _enter(self, batch: Sequence[Reranked], dropped: int | None) -> None:
        matrix, before = self._base.matrix, self._base.ranks[0]
        if dropped is not None:
            before = among_the_rest(before, dropped)
        ranks = np.array([each.ranks for each in batch])
        changed = ((ranks == 1) != (before == 1)).any(axis=1).tolist()
        measured = zip(batch, kendall_taus(before, ranks), spearman_rhos(before, ranks), changed, strict=True)
        for each, tau, rho, differs in measured:
            leaders = np.flatnonzero(each.ranks == 1)
            if dropped is not None:
                leaders += leaders >= dropped
            lead = leading(matrix.ids_at(leaders), self._base.titles)
            evidence = (
                f"{each.words}: {lead}; τ {phrases.correlation(tau.value)}, ρ {phrases.correlation(rho)}"
            )
            name = each.scenario.id
            self.scenarios.append(each.scenario)
            self.outcomes[name] = Outcome(tau.value if self._metric == "kendall" else rho, differs, evidence)
            self.taus[name] = tau
            for axis in each.scenario.values:
                self.kinds.setdefault(axis, each.kind)
                self.labels.setdefault(axis, each.label or f"the weight of {axis}")
            if each.cell is not None:
                self._note_if_decisive(each, each.cell, differs)
            elif each.label and each.kind in self.rankings:
                self.rankings[each.kind][name] = dict(zip(matrix.ids, each.ranks.tolist(), strict=True))

    def _note_if_decisive(self, each: Reranked, cell: tuple[int, int], changes_leader: bool) -> None:
        matrix, top = self._base.matrix, self._base.top
        was, now = self._base.ranks[0] <= top, each.ranks <= top
        if changes_leader or (was != now).any():
            enters, leaves = (tuple(matrix.ids_at(np.flatnonzero(m))) for m in (now & ~was, was & ~now))
            (value,) = each.scenario.values.values()
            gap, name = matrix.ids[cell[0]], self._scorer.columns[cell[1]].name
            score = float(self._scorer.table[cell])
            self.decisive.append(
                DecisiveScore(gap, name, score, float(value), enters, leaves, changes_leader)
            )
