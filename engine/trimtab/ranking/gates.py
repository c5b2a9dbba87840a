"""What a board must meet before it is ranked. Each refusal gives its reason."""

import math
from collections import Counter
from collections.abc import Sequence

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.words import count, figure

# Weights are written in decimals, so their sum is judged without the binary noise beyond these.
_DECIMALS = 12


def checked_weights(
    names: Sequence[str], weights: Sequence[float], rules: Rules, *, normalize: bool = False
) -> tuple[float, ...]:
    """The weights scaled to exactly 1. With `normalize` they may be points with any total."""
    for name, weight in zip(names, weights, strict=True):
        if not 0 <= weight < math.inf:
            cause = "is negative" if math.isfinite(weight) else "is not a finite number"
            remedy = "Give a weight of 0 or more" + (", and mark a cost with --cost." if weight < 0 else ".")
            raise InputError(f"the weight {figure(weight)} {cause}", place=name, remedy=remedy)
    if not any(weights):
        raise InputError("every weight is 0", place="weights", remedy="Give at least one criterion a weight.")
    total, tolerance = sum(sorted(weights)), rules.scoring.weight_tolerance
    if not normalize and round(abs(total - 1), _DECIMALS) > tolerance:
        raise InputError(
            f"the weights sum to {figure(total)}, not to 1 ± {figure(tolerance)}",
            place="weights",
            remedy="Correct them, or scale them to 1 with --normalize.",
        )
    if total == math.inf:
        return checked_weights(names, [weight / len(weights) for weight in weights], rules, normalize=True)
    total = math.fsum(weights)
    return tuple(weight / total + 0.0 for weight in weights)


def check_size(gaps: int, criteria: int, rules: Rules) -> None:
    """Refuse a board that is too small for a verdict, or too wide."""
    if gaps < rules.board.min_gaps:
        raise InputError(
            f"a ranking needs at least {rules.board.min_gaps} gaps with all their scores, and there "
            f"{'is' if gaps == 1 else 'are'} {gaps}",
            remedy=f"Add or score {count(rules.board.min_gaps - gaps, 'more gap')}.",
        )
    fewest = rules.perturbation.min_scenarios
    if 2 * criteria < fewest:
        raise InputError(
            f"a verdict needs at least {fewest} scenarios, hence {math.ceil(fewest / 2)} criteria, and there "
            f"{'is' if criteria == 1 else 'are'} {criteria}",
            remedy="Add a criterion.",
        )
    if criteria > rules.board.max_criteria:
        raise InputError(
            f"there are {criteria:,} criteria, and at most {rules.board.max_criteria:,} are taken",
            remedy="Put the gaps in rows and the criteria in columns, or raise board.max_criteria.",
        )


def check_open(gaps: int, closed: int) -> None:
    if closed and closed == gaps:
        cause = f"{'the only gap is' if gaps == 1 else f'all {gaps:,} gaps are'} closed"
        raise InputError(cause, remedy="Add a gap, or open one again.")


def check_distinct(names: Sequence[str], what: str) -> None:
    """Refuse a name that is used twice, since results are keyed by name."""
    if len(set(names)) < len(names):
        name, times = Counter(names).most_common(1)[0]
        raise InputError(f"the {what} {name} is used {times} times", remedy=f"Give each {what} only once.")


def check_method(method: str, scaling: str) -> None:
    if method == "product" and scaling == "minmax":
        raise InputError(
            "min-max scaling turns the lowest score into 0, and a product needs scores above 0",
            remedy="Leave the scaling out: a product does not depend on the columns' units.",
        )


def score_fault(score: float | None, *, is_size: bool, method: str) -> tuple[str, str] | None:
    """Why a cell keeps its gap from being ranked, and the way out."""
    if score is None:
        return "the score is missing", "Give every gap a score for every criterion."
    if not math.isfinite(score):
        return f"the score {score} is not a finite number", "Give a finite number."
    if score <= 0 and is_size:
        return f"the size is {figure(score)}, and totals are divided by it", "Give a size above 0."
    if score <= 0 and method == "product":
        return (
            f"the score is {figure(score)}, and a product needs scores above 0",
            "Raise it, or use the sum.",
        )
    return None
