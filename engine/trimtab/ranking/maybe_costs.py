"""Criteria such as Effort that count as benefits only because nobody has said which way is better."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from trimtab.ranking.board import may_be_cost
from trimtab.ranking.matrix import Matrix, terms_of
from trimtab.rules import Rules
from trimtab.words import listing, quoted


def warnings(matrix: Matrix, rules: Rules, change_under: Callable[[Matrix], str]) -> list[str]:
    """A warning if the result hangs on them. `change_under` says how another matrix changes it, if at all."""
    unsure = [criterion.name for criterion in matrix.frame.criteria if may_be_cost(criterion)]
    if not unsure:
        return []
    for names in [unsure, *([name] for name in unsure if len(unsure) > 1)]:
        if change := change_under(_with_costs(matrix, names, rules)):
            flags = (" ".join(f"--{flag} {quoted(name)}" for name in names) for flag in ("cost", "benefit"))
            read = f"{listing(names)} {'was' if len(names) == 1 else 'were'} read as higher is better"
            return [f"{read}; if lower is, {change}. Say which with {' or '.join(flags)}."]
    return []


def _with_costs(matrix: Matrix, names: list[str], rules: Rules) -> Matrix:
    criteria = tuple(replace(c, cost=True) if c.name in names else c for c in matrix.frame.criteria)
    frame = replace(matrix.frame, criteria=criteria)
    scores = matrix.scores if matrix.per is None else np.column_stack([matrix.scores, matrix.per])
    return replace(matrix, frame=frame, terms=terms_of(scores, frame, rules))
