"""A ranking's stability: the results of its scenarios, with the sentences that report them."""

from functools import cached_property

from trimtab.ranking import summary
from trimtab.ranking.board import Board
from trimtab.ranking.matrix import matrix_of
from trimtab.ranking.scenario_results import ScenarioResults
from trimtab.rules import Rules

_FIELDS = (
    *("baseline_ranking", "perturbation_scenarios", "min_kendall_tau", "stability_verdict"),
    *("sensitive_dimensions", "summary", "baseline_ranks", "rank_ranges", "leader_changes"),
    *("leader_intervals", "shortlist", "top", "tied_at_cut", "leader_flips", "shortlist_flips", "weights"),
    *("totals", "titles", "dominated", "method", "scaling", "renormalize", "other_reading_verdict"),
    *("influence", "dominating", "score_ranges", "warnings", "people", "notes"),
)


class Perturbation(ScenarioResults):
    """A ranking and its stability, with the fields of `trimtab perturb --json` as attributes."""

    def __repr__(self) -> str:
        return f"<Perturbation: {self.summary}>"

    def json_fields(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in _FIELDS}

    @cached_property
    def sentences(self) -> list[str]:
        """On the shortlist, on the leader, and on the verdict. The `warnings` come before them."""
        return summary.sentences(self)

    @property
    def summary(self) -> str:
        return " ".join([*self.warnings, *self.sentences])

    @property
    def evidence(self) -> str:
        """What the verdict rests on, as a clause."""
        return summary.evidence(self)

    @property
    def recipe(self) -> str:
        return summary.recipe(self)

    @cached_property
    def headline(self) -> str:
        """The verdict and the nearest danger in one short line."""
        return summary.headline(self)

    @cached_property
    def notes(self) -> list[str]:
        return [*self.board_notes, *summary.cautions(self)]


def perturb_board(
    board: Board,
    rules: Rules,
    *,
    normalize: bool = False,
    skip_unranked: bool = False,
    notes: tuple[str, ...] = (),
) -> Perturbation:
    """Hold a board to the gates, and try its ranking in every scenario."""
    return Perturbation(
        matrix_of(board, rules, normalize=normalize, skip_unranked=skip_unranked), rules, notes=notes
    )
