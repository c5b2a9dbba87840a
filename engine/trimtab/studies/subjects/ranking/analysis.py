"""Rank the board again in every scenario, and hold each ranking against the baseline."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Board
from trimtab.ranking.perturbation import perturb_board
from trimtab.rules import Rules
from trimtab.studies.agreement import RankingComparison, RankingPair, agreement, compared, leading
from trimtab.studies.own_bands import OwnBands
from trimtab.studies.results import Charts, ScenarioResult
from trimtab.studies.study import Study
from trimtab.studies.subject import (
    Description,
    Progress,
    RunVerdict,
    ScenarioOutcome,
    StudyRun,
    StudyScenario,
    Subject,
    Sweep,
    no_baseline,
    no_results,
)
from trimtab.studies.subjects.ranking import report, variations
from trimtab.studies.subjects.ranking.methods import Scorer
from trimtab.studies.subjects.ranking.scenario_log import BOARD, ScenarioLog
from trimtab.studies.subjects.ranking.shares import RandomDraws
from trimtab.studies.subjects.ranking.variations import Reranked
from trimtab.studies.subjects.ranking.weights import weight_scenarios, weight_sweeps
from trimtab.words import suggestion


class RankingStudy(Subject):
    metrics = ("kendall", "spearman")
    implied_metric = "kendall"
    keys = ("board", "baseline_ranking", "vary", "top", "people", "axes", "scenarios", "uncertainty")
    rule_keys = ("perturbation.step",)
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
        self.drawing = RandomDraws(study, self.scorer, self.base.top)
        self.output_name = "the agreement τ" if study.metric == "kendall" else "the correlation ρ"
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
        self._weighted = list(weight_scenarios(study, self.base))
        self._weighed = [scenario.id for scenario, _ in self._weighted]
        self.log = ScenarioLog(self.base, self.scorer, study.metric)
        self.axes = self.log.kinds

    def prepare(self, progress: Progress) -> None:
        about = len(self._weighted) + len(self.tried) * (1 + 2 * len(self.scorer.columns))
        for done in self.log.enter(self._variations()):
            progress(done, max(done, about))

    def _variations(self) -> Iterator[Reranked]:
        yield from variations.by_weights(self.matrix, self._weighted)
        if "criteria" in self.vary:
            yield from variations.without_criteria(self.scorer)
        for variant, axis in self.variants.items():
            yield variations.by_variant(self.scorer, variant, axis)
        if "people" in self.vary:
            yield from variations.by_people(self.scorer, self.study.people)
        yield from variations.without_gaps(self.scorer, self.droppable)
        if "scores" in self.vary:
            yield from variations.single_scores(self.scorer, self.tried)

    def scenarios(self) -> Sequence[StudyScenario]:
        return self.log.scenarios

    def evaluate(self, scenario: StudyScenario) -> ScenarioOutcome:
        return self.log.outcomes[scenario.id]

    def label(self, axis: str) -> str:
        return self.log.labels[axis]

    def sweeps(self) -> dict[str, Sweep]:
        changed = {name for name in self._weighed if self.log.outcomes[name].changed}
        return weight_sweeps(self.base, [scenario for scenario, _ in self._weighted], changed)

    def discrete_axes(self) -> list[str]:
        return []

    def verdict(self, results: Sequence[ScenarioResult]) -> RunVerdict:
        """From the weight scenarios alone. The study's own bands, if any, name it."""
        least = min((self.log.taus[name] for name in self._weighed), key=lambda tau: tau.signed_square)
        band = self.rules.band("verdicts", least)
        own = OwnBands(self.study).label(min(self.log.outcomes[name].output or 0 for name in self._weighed))
        reason = (
            f"the smallest agreement τ of {len(self._weighed)} weight scenarios is "
            f"{phrases.correlation(least.value)}"
        )
        return RunVerdict(
            band.name, own or band.label, reason, tuple(reversed(self.rules.verdicts)), rules=band.rules
        )

    def _given_ranking(self) -> RankingPair | None:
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
        rankings = {"the given ranking": given, BOARD: {g: self.base.baseline_ranks[g] for g in given}}
        return compared("the given ranking", BOARD, rankings, self.rules) if given else None

    def _agreement(self, kind: str) -> RankingComparison | None:
        first, *others = rankings = self.log.rankings[kind]
        pairs = [(first, other) for other in others]
        return agreement(rankings, pairs, self.base.titles, self.base.top, self.rules) if others else None

    def describe(self, run: StudyRun) -> Description:
        shares = tuple(self.drawing.all(run.progress))
        found = report.RankingReport(
            **run.common,
            baseline_ranks=self.base.baseline_ranks,
            titles=self.base.titles,
            top=self.base.top,
            min_kendall_tau=min(self.log.taus[name].value for name in self._weighed),
            first_rank_share={row.id: row.shares[0] for row in shares[0].rows},
            first_rank_standard_error={row.id: row.standard_errors[0] for row in shares[0].rows},
            methods=self._agreement("model"),
            people=self._agreement("weight"),
            given_ranking=self.given,
            rank_reversals=tuple(
                variations.reversals(self.scorer, [self.scorer.own, *self.variants], self.droppable)
            ),
            decisive_scores=tuple(sorted(self.log.decisive, key=lambda score: not score.changes_leader)),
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
            warnings=self.base.warnings,
            findings=[
                *report.findings(found, "scores" in self.vary, bool(self.droppable)),
                *(s.sentence for s in shares),
            ],
            uncertainties=uncertainties,
            tables=list(report.tables(found)),
            charts=Charts(rank_shares=shares),
        )
