"""Rank gaps, and test the ranking against its weights. numpy is loaded by the first call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from trimtab.api.inputs.rules import Rules, RulesArgument, rules_for
from trimtab.api.inputs.tables import TableOptions, read_table, record_table
from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Method, Reading, Scaling
from trimtab.ranking.overrides import overridden

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from trimtab.ranking.perturbation import Perturbation

__all__ = ["meets_verdict", "perturb", "phrases", "stability_of"]

NEVER = "never"


def perturb(
    scores: ArrayLike | Mapping[str, Any],
    weights: ArrayLike | Mapping[str, float] | None = None,
    *,
    ids: Iterable[str] | None = None,
    criteria: Iterable[str] | None = None,
    normalize: bool = False,
    cost: Iterable[str | int] = (),
    scale: Scaling | None = None,
    method: Method | None = None,
    per: ArrayLike | None = None,
    renormalize: Reading | None = None,
    top: int | None = None,
    rules: RulesArgument = None,
) -> Perturbation:
    """Rank gaps by their weighted scores, then move each weight and rank again.

    Parameters
    ----------
    scores
        A row for each gap and a column for each criterion. Mappings and data frames bring their own names.
        Without `weights`, it is a record with `weights` and a `scoring_matrix`, as a JSON file would hold.
    weights
        One for each criterion, in order or by name. They sum to 1.
    ids, criteria
        The names of the rows and of the columns. Default: `gap_1` and `criterion_1` onwards.
    normalize
        Scale the weights so that they sum to 1.
    cost
        The criteria on which lower is better, by name or by column number from 0.
    scale
        `"minmax"` puts each column on 0-1, and `"none"` takes the scores as they are.
    method
        Whether a total is the weighted `"sum"` or the weighted `"product"`.
    per
        A size for each gap, by which its total is divided.
    renormalize
        `"hold"` keeps a moved weight at its new value; `"rescale-all"` divides all by their sum. Default:
        the rules'.
    top
        How many gaps will be picked. Default: the rule `perturbation.top`.
    rules
        `Rules` to use as they are, or a file to lay over the packaged ones.

    Returns
    -------
    Perturbation
        The `baseline_ranking`, the `stability_verdict`, and the `perturbation_scenarios`.

    Raises
    ------
    InputError
        The shapes or the names do not fit, a score or a weight fails a gate, or an option is not allowed.
    """
    from trimtab.ranking.arrays import cost_names, labelled
    from trimtab.ranking.matrix import matrix_from
    from trimtab.ranking.perturbation import Perturbation, perturb_board

    in_force = rules_for(None, rules)

    def chosen(board: Board) -> Board:
        costs = cost_names(cost, board)
        return overridden(board, cost=costs, scale=scale, method=method, renormalize=renormalize, top=top)

    try:
        if weights is None:
            if not isinstance(scores, Mapping) or any(given is not None for given in (ids, criteria, per)):
                remedy = "Give weights, or only a record that has weights and a scoring_matrix."
                raise InputError("there are no weights", place="weights", remedy=remedy)
            reading = read_table(
                record_table(scores), options=TableOptions(normalize=normalize), rules=in_force
            )
            return perturb_board(chosen(reading.board), in_force, normalize=normalize, notes=reading.notes)
        table, gaps, frame = labelled(scores, weights, ids, criteria, per)
        matrix = matrix_from(table, chosen(frame), in_force, ids=gaps, names=gaps, normalize=normalize)
    except InputError as error:
        error.remedy = error.remedy.replace("--normalize", "normalize=True").replace("--cost", "cost=")
        raise
    return Perturbation(matrix, in_force)


def stability_of(board: Board, rules: Rules) -> Perturbation:
    """The stability of a board that is being edited, by its weights' shares and without the unranked gaps."""
    from trimtab.ranking.perturbation import perturb_board

    try:
        return perturb_board(board, rules, normalize=True, skip_unranked=True)
    except InputError as error:
        if "--" in error.remedy:  # the app has no flags
            error.remedy = "Correct the weights on the Gaps screen."
        raise


def meets_verdict(result: Perturbation, verdict: str) -> bool:
    """Whether the result has this verdict or a worse one. Nothing meets `never`."""
    if verdict == NEVER:
        return False
    try:
        return result.verdict.index <= result.rules.band_named("verdicts", verdict).index
    except InputError as error:
        error.place = "--fail-on"
        raise
