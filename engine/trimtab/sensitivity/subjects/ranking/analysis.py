"""Rank the board again in every scenario, and hold each ranking against the baseline."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Board
from trimtab.ranking.correlation import Tau, kendall_taus, spearman_rhos
from trimtab.ranking.perturbation import perturb_board
from trimtab.ranking.ranks import Ranks
from trimtab.rules import Rules
from trimtab.sensitivity.agreement import Comparison, RankingComparison, agreement, compared, leading
from trimtab.sensitivity.own_bands import OwnBands
from trimtab.sensitivity.results import Charts, ScenarioResult
from trimtab.sensitivity.study import Study
from trimtab.sensitivity.subject import (
    Description,
    Outcome,
    Progress,
    Run,
    Scenario,
    Subject,
    Sweep,
    Verdict,
    no_baseline,
    no_results,
)
from trimtab.sensitivity.subjects.ranking import report, variations
from trimtab.sensitivity.subjects.ranking.methods import Scorer
from trimtab.sensitivity.subjects.ranking.report import DecisiveScore
from trimtab.sensitivity.subjects.ranking.shares import Drawing
from trimtab.sensitivity.subjects.ranking.variations import Reranked
from trimtab.sensitivity.subjects.ranking.weights import weight_scenarios, weight_sweeps
from trimtab.wording import listing, suggestion


class RankingStudy(Subject):
    metrics = ("kendall", "spearman")
    implied_metric = "kendall"
    keys = ("board", "baseline_ranking", "vary", "top", "people", "axes", "scenarios", "uncertainty")
    baseline_output = 1.0

    def __init__(self, study: Study, material: Board | None, rules: Rules) -> None:
        super().__init__(study, material, rules)
        if material is None:
            raise no_baseline("it names no board", "board", 'Name a board or a table, as board = "main".')
        own = rules.studies.ranking
        board = replace(material, top=study.top or material.top)
        self.base = perturb_board(board, rules, skip_unranked=True)
        self.matrix = self.base.matrix
        self.scorer = Scorer(board, self.matrix, rules)
        self.drawing = Drawing(study, self.scorer, self.base.top)
        self.output_name = "τ" if study.metric == "kendall" else "ρ"
        self.conclusion = leading(self.base.leaders, self.base.titles)
        self.notes += self.base.notes
        self.vary = study.vary or (("weights", "people") if study.axes else own.vary)
        if "weights" not in self.vary and not study.axes:
            raise no_results("no weight is varied", "vary", 'Add "weights": they give a ranking its verdict.')
        self.tried: list[int] = self.base.order[: own.gaps_tried].tolist()
        self.droppable = (
            self.tried if "gaps" in self.vary and len(self.matrix.ids) > rules.board.min_gaps else []
        )
        self.variants = variations.other_variants(self.scorer, self.vary)
        for variant in list(self.variants):
            if obstacle := self.scorer.obstacle(variant):
                self.notes.append(f"Not tried: {variant.name}, as {obstacle}.")
                del self.variants[variant]
        self.given = self._given_ranking()
        self._scenarios: list[Scenario] = []
        self._outcomes: dict[str, Outcome] = {}
        self._labels: dict[str, str] = {}
        self._weighed: dict[str, Tau] = {}
        self._rankings = {
            "model": {self.scorer.own.name: self.base.baseline_ranks},
            "weight": {"the board": self.base.baseline_ranks},
        }
        self._decisive: list[DecisiveScore] = []

    def prepare(self, progress: Progress) -> None:
        for scenario, weights in weight_scenarios(self.study, self.base):
            words = listing(
                [
                    f"{n} {phrases.weight(self.base.weights[n])} → {phrases.weight(float(v))}"
                    for n, v in scenario.values.items()
                ]
            )
            self._weighed[scenario.id] = self._record(
                Reranked(scenario, "weight", "", words, self.matrix.ranks(weights))
            )
        most = len(self.tried) * (1 + 2 * len(self.scorer.columns))
        for done, each in enumerate(self._variations()):
            progress(min(done, most), most)
            self._record(each)
            if each.cell is not None:
                self._note_if_decisive(each, each.cell)
            elif each.kind in self._rankings:
                self._rankings[each.kind][each.scenario.id] = dict(
                    zip(self.matrix.ids, each.ranks.tolist(), strict=True)
                )

    def _variations(self) -> Iterator[Reranked]:
        if "criteria" in self.vary:
            yield from variations.without_criteria(self.scorer)
        for variant, axis in self.variants.items():
            yield variations.by_variant(self.scorer, variant, axis)
        if "people" in self.vary:
            yield from variations.by_people(self.scorer, self.study.people)
        yield from variations.without_gaps(self.scorer, self.droppable)
        if "scores" in self.vary:
            yield from variations.single_scores(self.scorer, self.tried)

    def _record(self, each: Reranked) -> Tau:
        before, ranks = self.base.ranks[0], each.ranks
        leaders = np.flatnonzero(ranks == 1)
        if each.dropped is not None:
            before, leaders = (
                variations.among_the_rest(before, each.dropped),
                leaders + (leaders >= each.dropped),
            )
        (tau,), (rho,) = kendall_taus(before, ranks[None]), spearman_rhos(before, ranks[None])
        lead = leading(self.base.named(leaders), self.base.titles)
        evidence = f"{each.words}: {lead}; τ {phrases.correlation(tau.value)}, ρ {phrases.correlation(rho)}"
        changed = bool(((before == 1) != (ranks == 1)).any())
        self._scenarios.append(each.scenario)
        self._outcomes[each.scenario.id] = Outcome(
            tau.value if self.study.metric == "kendall" else rho, changed, evidence
        )
        for axis in each.scenario.values:
            self.axes.setdefault(axis, each.kind)
            self._labels.setdefault(axis, each.label or f"weight of {axis}")
        return tau

    def _note_if_decisive(self, each: Reranked, cell: tuple[int, int]) -> None:
        before: Ranks = self.base.ranks[0]
        was, now = before <= self.base.top, each.ranks <= self.base.top
        changes_leader = self._outcomes[each.scenario.id].changed
        if changes_leader or (was != now).any():
            enters, leaves = (tuple(self.base.named(np.flatnonzero(m))) for m in (now & ~was, was & ~now))
            (value,) = each.scenario.values.values()
            gap, name = self.matrix.ids[cell[0]], self.scorer.columns[cell[1]].name
            score = float(self.scorer.table[cell])
            self._decisive.append(
                DecisiveScore(gap, name, score, float(value), enters, leaves, changes_leader)
            )

    def scenarios(self) -> Sequence[Scenario]:
        return self._scenarios

    def evaluate(self, scenario: Scenario) -> Outcome:
        return self._outcomes[scenario.id]

    def label(self, axis: str) -> str:
        return self._labels[axis]

    def sweeps(self) -> dict[str, Sweep]:
        weighed = [scenario for scenario in self._scenarios if scenario.id in self._weighed]
        return weight_sweeps(
            self.base, weighed, {name for name in self._weighed if self._outcomes[name].changed}
        )

    def discrete_axes(self) -> list[str]:
        return []

    def verdict(self, results: Sequence[ScenarioResult]) -> Verdict:
        """From the weight scenarios alone. The study's own bands, if any, name it."""
        least = min(self._weighed.values(), key=lambda tau: tau.signed_square)
        band = self.rules.band("verdicts", least)
        own = OwnBands(self.study).label(min(self._outcomes[name].output or 0 for name in self._weighed))
        reason = (
            f"the smallest τ of {len(self._weighed)} weight scenarios is {phrases.correlation(least.value)}"
        )
        return Verdict(
            band.name, own or band.label, reason, tuple(reversed(self.rules.verdicts)), rules=band.rules
        )

    def _given_ranking(self) -> Comparison | None:
        """The board against the ranking that the study brings along, over the gaps that it names."""
        ids = {name: gap for gap, name in self.base.titles.items()} | {gap: gap for gap in self.matrix.ids}
        given: dict[str, int] = {}
        for rank, name in enumerate(self.study.baseline_ranking, 1):
            if name not in ids or ids[name] in given:
                cause = f"{name} is listed twice" if name in ids else f"{name} is not a ranked gap"
                remedy = "List it once." if name in ids else suggestion(name, self.matrix.ids)
                raise InputError(cause, place="baseline_ranking", remedy=remedy)
            given[ids[name]] = rank
        if len(given) == 1:
            raise InputError("one gap is no ranking", place="baseline_ranking", remedy="List at least two.")
        if 0 < len(given) < len(self.matrix.ids):
            self.notes.append(f"The given ranking is compared over the {len(given):,} gaps that it names.")
        rankings = {"the given ranking": given, "the board": {g: self.base.baseline_ranks[g] for g in given}}
        return compared("the given ranking", "the board", rankings, self.rules) if given else None

    def _agreement(self, kind: str) -> RankingComparison | None:
        first, *others = rankings = self._rankings[kind]
        pairs = [(first, other) for other in others]
        return agreement(rankings, pairs, self.base.titles, self.base.top, self.rules) if others else None

    def describe(self, run: Run) -> Description:
        shares = tuple(self.drawing.all(run.progress))
        found = report.RankingReport(
            **run.common,
            baseline_ranks=self.base.baseline_ranks,
            titles=self.base.titles,
            top=self.base.top,
            min_kendall_tau=min(tau.value for tau in self._weighed.values()),
            first_rank_share={row.id: row.shares[0] for row in shares[0].rows},
            first_rank_standard_error={row.id: row.standard_errors[0] for row in shares[0].rows},
            methods=self._agreement("model"),
            people=self._agreement("weight"),
            given_ranking=self.given,
            rank_reversals=tuple(
                variations.reversals(self.scorer, [self.scorer.own, *self.variants], self.droppable)
            ),
            decisive_scores=tuple(sorted(self._decisive, key=lambda score: not score.changes_leader)),
        )
        uncertainties = [
            "The verdict and the fragility come from the weights alone; scores and methods do not count."
        ]
        if len(self.tried) < len(self.matrix.ids) and {"gaps", "scores"} & set(self.vary):
            uncertainties.append(f"Only the best {len(self.tried):,} gaps were dropped and rescored in turn.")
        if self.drawing.listed < len(self.matrix.ids):
            uncertainties.append(f"Shares are listed for the first {self.drawing.listed:,} ranks.")
        return Description(
            summary=report.summary(found, run, self.sweeps()),
            report=found,
            findings=[
                *report.findings(found, "scores" in self.vary, bool(self.droppable)),
                *(s.sentence for s in shares),
            ],
            uncertainties=uncertainties,
            tables=list(report.tables(found)),
            charts=Charts(rank_shares=shares),
        )
