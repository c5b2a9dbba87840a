"""Rank gaps, and test the ranking against its weights. numpy is loaded by the first call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from trimtab.api.inputs.rules import Rules, RulesArgument, rules_for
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
    scores: ArrayLike | Mapping[str, Sequence[float]] | Mapping[str, Mapping[str, float]],
    weights: ArrayLike | Mapping[str, float],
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
    """Rank the rows of `scores` by `weights`, then move each weight and rank again.

    `scores` has a row for each gap and a column for each criterion. Mappings and data frames bring
    their own names; otherwise give `ids` and `criteria`, or get `gap_1` and `criterion_1` onwards.
    `cost` holds the names or column numbers (from 0) on which lower is better, and `per` a size for
    each gap to divide by. The other options are the flags of `trimtab perturb`, and the result has
    its JSON fields as attributes. Input that fails a gate raises `InputError`, a `ValueError`.
    """
    from trimtab.ranking.arrays import cost_names, labelled
    from trimtab.ranking.matrix import matrix_from
    from trimtab.ranking.perturbation import Perturbation

    in_force = rules_for(None, rules)
    table, gaps, frame = labelled(scores, weights, ids, criteria, per)
    costs = cost_names(cost, frame)
    frame = overridden(frame, cost=costs, scale=scale, method=method, renormalize=renormalize, top=top)
    try:
        matrix = matrix_from(table, frame, in_force, ids=gaps, names=gaps, normalize=normalize)
    except InputError as error:
        error.remedy = error.remedy.replace("--normalize", "normalize=True").replace("--cost", "cost=")
        raise
    return Perturbation(matrix, in_force)


def stability_of(board: Board, rules: Rules) -> Perturbation:
    """The stability of a board that is being edited: gaps that cannot be ranked yet are left out."""
    from trimtab.ranking.perturbation import perturb_board

    try:
        return perturb_board(board, rules, skip_unranked=True)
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
