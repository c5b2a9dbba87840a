"""Weights from many judgments, by one person or several, with how consistent they are."""

from collections.abc import Mapping
from itertools import combinations

import msgspec
import numpy as np

from trimtab.errors import InputError
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.completion import complete
from trimtab.pairwise.consistency import (
    DIGITS,
    Revision,
    consistency_index,
    consistency_ratio,
    preference_cycles,
    random_index,
    revisions,
)
from trimtab.pairwise.people import Consensus, combine, consensus
from trimtab.ranking.ranks import ranks_of
from trimtab.rules import Rules
from trimtab.words import count, figure, listing

_MOST_NAMED = 8


class Estimate(msgspec.Struct, frozen=True, gc=False):
    """The ratio of a over b that completes the matrix where nobody was asked."""

    a: str
    b: str
    value: float


class PersonalWeights(msgspec.Struct, frozen=True):
    """One person's own result. The weights are None while their judgments do not connect all items."""

    name: str
    judgments: int
    weights: dict[str, float] | None
    cr: float | None


class Priorities(msgspec.Struct, frozen=True):
    """Weights that sum to 1, in the items' input order. `cr` is None while nothing tests the judgments."""

    weights: dict[str, float]
    ranks: dict[str, int]
    priorities: str
    lambda_max: float
    ci: float
    ri: float
    random_index: str
    cr: float | None
    cr_acceptable: bool | None
    summary: str
    revision_suggestions: tuple[Revision, ...]
    cycles: tuple[tuple[str, ...], ...]
    completed: tuple[Estimate, ...]
    people: tuple[PersonalWeights, ...] = ()
    agreement: Consensus | None = None
    notes: tuple[str, ...] = ()


def weigh(comparisons: Comparisons, rules: Rules) -> Priorities:
    """The priorities of connected judgments, and what to revisit if they do not fit together."""
    _check_connected(comparisons)
    items, settings = comparisons.items, rules.pairwise
    completed = complete(comparisons)
    weights = completed.priorities(settings.priorities)
    cr = consistency_ratio(completed, rules) if comparisons.redundant else None
    acceptable = None if cr is None else round(cr, DIGITS) <= settings.max_cr
    with np.errstate(over="ignore"):  # a long chain of huge ratios can imply one beyond the largest float
        ratios = np.exp(completed.log_matrix).tolist()
    estimates = tuple(
        Estimate(items[i], items[j], ratios[i][j])
        for i, j in combinations(range(len(items)), 2)
        if (i, j) not in comparisons.ratios
    )
    notes = []
    if estimates:
        notes.append(
            f"{len(estimates):,} of {count(comparisons.pairs, 'pair')} had no judgment. Completing the table "
            f"to fit best {'makes the inconsistency a lower bound' if cr else 'fills them in'}."
        )
    return Priorities(
        weights=dict(zip(items, weights.tolist(), strict=True)),
        ranks=dict(zip(items, ranks_of(weights, rules.scoring.tie_tolerance).tolist(), strict=True)),
        priorities=settings.priorities,
        lambda_max=completed.lambda_max,
        ci=consistency_index(completed),
        ri=random_index(len(items), rules),
        random_index=_random_index_used(len(items), rules),
        cr=cr,
        cr_acceptable=acceptable,
        summary=consistency_words(cr, rules),
        revision_suggestions=revisions(comparisons, completed, rules) if acceptable is False else (),
        cycles=preference_cycles(comparisons, rules),
        completed=estimates,
        notes=tuple(notes),
    )


def weigh_together(people: Mapping[str, Comparisons], rules: Rules) -> Priorities:
    """The weights of everyone's combined judgments, each person's own, and how far they agree."""
    together = weigh(combine(people), rules)
    if len(people) == 1:
        return together
    personal = tuple(_personal(name, comparisons, rules) for name, comparisons in people.items())
    notes = [
        f"{weights.name}'s own judgments are inconsistent (CR {weights.cr:.3f}), which combining can hide."
        for weights in personal
        if weights.cr is not None and round(weights.cr, DIGITS) > rules.pairwise.max_cr
    ]
    return msgspec.structs.replace(
        together, people=personal, agreement=consensus(people, rules), notes=(*together.notes, *notes)
    )


def consistency_words(cr: float | None, rules: Rules) -> str:
    if cr is None:
        return "Consistency is not yet tested: no answer checks another."
    limit = rules.pairwise.max_cr
    # Enough decimals that a CR over the limit never reads as equal to it.
    decimals = next((d for d in range(3, DIGITS) if (round(cr, d) > limit) == (cr > limit)), 3)
    if round(cr, DIGITS) <= limit:
        return f"The answers fit together: inconsistency (CR) {cr:.{decimals}f}, within {figure(limit)}."
    return f"The answers conflict: inconsistency (CR) {cr:.{decimals}f}, above {figure(limit)}."


def _personal(name: str, comparisons: Comparisons, rules: Rules) -> PersonalWeights:
    if not comparisons.connected:
        return PersonalWeights(name, len(comparisons.ratios), None, None)
    completed = complete(comparisons)
    weights = zip(comparisons.items, completed.priorities(rules.pairwise.priorities).tolist(), strict=True)
    cr = consistency_ratio(completed, rules) if comparisons.redundant else None
    return PersonalWeights(name, len(comparisons.ratios), dict(weights), cr)


def _check_connected(comparisons: Comparisons) -> None:
    groups = [[comparisons.items[index] for index in group] for group in comparisons.groups()]
    if len(groups) > 1:
        named = listing([f"({listing(group, most=_MOST_NAMED)})" for group in groups], most=_MOST_NAMED)
        raise InputError(
            f"the judgments do not connect all items, so they give no ranking; the groups are {named}",
            remedy=f"Compare items of different groups, such as {groups[0][0]} with {groups[1][0]}.",
        )


def _random_index_used(size: int, rules: Rules) -> str:
    name = rules.pairwise.random_index
    return name if size <= len(rules.pairwise.random_indices[name]) + 2 else "fitted"
